// A room's chat: who is about, what has been said, a box to type in, and how a shell joins.

import { html, liveView } from "./base.js";

const MOST_ROWS = 2500; // While the reader is scrolled back, later lines wait rather than pile up.
const RUN_SECONDS = 120; // One speaker's lines this close together go under one name.
const CLOCK = new Intl.DateTimeFormat([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat([], { dateStyle: "full" });
const HUES = [260, 25, 150, 305, 65, 200, 350, 115];

const hues = new Map();

/** A speaker's hue comes from their name, unless someone else has it and another is free. */
function colourOf(agent) {
  if (!hues.has(agent)) {
    const hash = [...agent].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 7);
    const choices = HUES.map((_, step) => HUES[(hash + step) % HUES.length]);
    const taken = hues.size < HUES.length ? [...hues.values()] : [];
    hues.set(agent, choices.find((hue) => !taken.includes(hue)));
  }
  return `--hue: ${hues.get(agent)}`;
}

/** The log knows people by ids. Returns how to label one, and keeps the labels up to date. */
function labeller({ body, watch }) {
  const names = new Map(); // The kernel sends only those of its page, and older rows may remain.
  const nameOf = (id) => names.get(id) ?? id;
  function relabel(element) {
    const id = element.dataset.agent;
    element.textContent = nameOf(id);
    element.title = nameOf(id) === id ? id : `${nameOf(id)}, whose id in the log is ${id}`;
    return element;
  }
  watch("names", (latest) => {
    const changed = Object.entries(latest).filter(([id, name]) => names.get(id) !== name);
    for (const [id, name] of changed) names.set(id, name);
    if (changed.length) body.querySelectorAll("[data-agent]").forEach(relabel);
  });
  return (id, attributes = {}) => relabel(html("span", { ...attributes, "data-agent": id }));
}

function highlighted(text, query) {
  if (!query) return [text];
  const phrase = new RegExp(`(${query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(phrase).map((part, place) => (place % 2 ? html("mark", {}, part) : part));
}

const dateOf = (line) => (line?.at == null ? null : new Date(line.at * 1000));

function whisperNote({ to, open }, label) {
  const targets = to.split(", ").flatMap((id, place) => [place && ", ", label(id)]);
  const audience = open && " · every human here can read it";
  return html("span", { class: "moollm-chat-to" }, "whispers to ", targets, audience);
}

function row(line, before, { me, query, label }) {
  const date = dateOf(line);
  const newDay = date && date.toDateString() !== dateOf(before)?.toDateString();
  const spoken = line.kind === "msg";
  const sameSpeaker = spoken && before?.kind === "msg" && before.agent === line.agent;
  const classes = [
    "moollm-chat-line",
    `moollm-chat-${["msg", "system", "gift"].includes(line.kind) ? line.kind : "meta"}`,
    line.to && "moollm-chat-whisper",
    line.agent === me && "moollm-chat-mine",
    sameSpeaker && !newDay && line.at - before.at < RUN_SECONDS && "moollm-chat-run",
  ];
  const element = html(
    "div",
    { class: classes.filter(Boolean).join(" "), style: colourOf(line.agent) },
    newDay && html("div", { class: "moollm-chat-day" }, DAY.format(date)),
    html("time", { title: date?.toLocaleString() }, date && CLOCK.format(date)),
    label(line.agent, { class: "moollm-chat-who" }),
    html(
      "span",
      { class: "moollm-chat-text" },
      !spoken && html("span", { class: "moollm-chat-kind" }, line.kind),
      line.to && whisperNote(line, label),
      highlighted(line.text, query),
      line.source && html("span", { class: "moollm-chat-source" }, line.source),
    ),
  );
  return Object.assign(element, { line });
}

/** Make a function that does the work at once, but rests for several times as long as it took. */
function sparingly(work) {
  let restedAt = 0;
  let due = false;
  function run() {
    const began = performance.now();
    due = false;
    work();
    const rest = () => (restedAt = performance.now() + 6 * (performance.now() - began));
    rest();
    requestAnimationFrame(rest); // By then the page has been laid out, which costs the most.
  }
  return () => {
    if (due) return;
    due = true;
    const rest = restedAt - performance.now();
    if (rest > 0) setTimeout(run, rest);
    else run();
  };
}

/** Below the lines: whoever is speaking, with their words so far, or else why nobody is. */
function floor({ model, watch, label }) {
  const element = html("div", { class: "moollm-chat-floor" });
  const dots = html("span", { class: "moollm-chat-dots", "aria-label": "is typing" }, "•••");
  const speaker = ([who, words]) =>
    html(
      "div",
      { class: "moollm-chat-line moollm-chat-typing", style: colourOf(who) },
      html("time"),
      label(who, { class: "moollm-chat-who" }),
      html("span", { class: "moollm-chat-text" }, words, dots),
    );
  function draw() {
    const mood = model.get("mood");
    const note = mood ? [html("div", { class: "moollm-chat-mood" }, mood)] : [];
    element.replaceChildren(...model.get("typing").map(speaker), ...note);
  }
  watch("typing", draw);
  watch("mood", draw);
  return element;
}

/** The lines. It keeps to the newest, unless the reader has scrolled back. */
function transcript({ model, watch, label }) {
  const button = (name, onclick, words) =>
    html("button", { class: `moollm-button moollm-chat-${name}`, onclick }, words);
  const earlier = button("earlier", () => model.send({ before: first() }), "Show earlier");
  const unread = button("unread", () => follow());
  earlier.hidden = unread.hidden = true;
  const note = html("div", { class: "moollm-chat-note moollm-quiet" });
  const rows = html("div", { role: "log", "aria-label": "Messages" });
  const below = floor({ model, watch, label });
  const about = { class: "moollm-chat-pane", tabindex: 0 };
  const pane = html("div", about, earlier, note, rows, below);
  let page = { lines: [] };
  let following = true;
  let scrolling = 0;
  let scrolledTo = 0; // Where following last left the pane. The end may have moved on since.
  let lastRead = -1;

  const first = () => rows.firstChild?.line.number ?? Infinity;
  const last = () => rows.lastChild?.line.number ?? -1;
  const newest = () => page.lines.at(-1)?.number ?? -1;
  const atEnd = () => pane.scrollHeight - pane.scrollTop - pane.clientHeight < 8;

  function build(lines, before) {
    const reader = { me: model.get("room").me, query: page.query, label };
    return lines.map((line, place) => row(line, lines[place - 1] ?? before, reader));
  }

  /** Add the lines that join on below. After a burst there is a gap, and none do. */
  function addBelow() {
    const later = page.lines.filter((line) => line.number > last());
    if (later[0]?.number === last() + 1) rows.append(...build(later, rows.lastChild?.line));
  }

  function offerEarlier() {
    earlier.hidden = !(rows.firstChild && !page.query && first() > page.oldest);
    earlier.disabled = false;
  }

  function addAbove() {
    const top = rows.firstChild;
    const lines = page.lines.filter((line) => line.number <= first());
    if (!top || lines.length < 2) return;
    const height = pane.scrollHeight;
    const scrolled = pane.scrollTop;
    top.replaceWith(...build(lines));
    offerEarlier();
    pane.scrollTop = scrolled + pane.scrollHeight - height;
  }

  function follow() {
    following = true;
    addBelow();
    if (last() !== newest()) rows.replaceChildren(...build(page.lines));
    while (rows.firstChild && first() < page.lines[0].number) rows.firstChild.remove();
    lastRead = newest();
    unread.hidden = true;
    offerEarlier();
    // Measuring now would lay out the whole page twice.
    scrolling ||= requestAnimationFrame(() => {
      scrolling = 0;
      pane.scrollTop = pane.scrollHeight;
      scrolledTo = pane.scrollTop;
    });
  }

  function hold() {
    if (rows.childElementCount < MOST_ROWS) addBelow();
    earlier.disabled = first() <= page.oldest; // Hiding it would move the lines.
    const count = newest() - lastRead;
    unread.hidden = count <= 0;
    unread.textContent = `↓ ${count.toLocaleString()} new message${count === 1 ? "" : "s"}`;
  }

  function summary() {
    const count = newest() + 1;
    if (!page.query) return count || !("edition" in page) ? "" : "Nothing has been said here yet.";
    const shown = count > page.lines.length ? `; these are the last ${page.lines.length}` : "";
    return `${count.toLocaleString()} ${count === 1 ? "match" : "matches"}${shown}`;
  }

  function noteScroll() {
    if (scrolling || !pane.clientHeight) return; // A hidden pane has no position.
    if (!atEnd()) following &&= pane.scrollTop >= scrolledTo;
    else if (!following) follow();
  }

  function draw() {
    const next = model.get("page");
    const another = next.edition !== page.edition || next.query !== page.query;
    page = { lines: [], ...next };
    // A search is run afresh, and finds less if the log has been cut.
    const afresh = another || newest() < last();
    if (afresh) rows.replaceChildren();
    note.textContent = summary();
    addAbove();
    if (following || afresh) follow();
    else hold();
  }

  watch("page", sparingly(draw));
  pane.addEventListener("scroll", noteScroll);
  const resizing = new ResizeObserver(() => following && follow());
  resizing.observe(pane);
  resizing.observe(below);
  const element = html("div", { class: "moollm-chat-transcript" }, pane, unread);
  return { element, follow, close: () => resizing.disconnect() };
}

function header({ model, watch, label }) {
  const title = html("span", { class: "moollm-heading" });
  const active = html("ul", { class: "moollm-chat-active", "aria-label": "Active now" });
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
  let pause;
  search.value = model.get("page").query ?? "";
  search.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => model.send({ search: search.value }), 200);
  });
  const chip = (agent) =>
    html("li", { style: colourOf(agent), title: "Spoke in the last two minutes" }, label(agent));
  watch("room", (room) => (title.textContent = room.title));
  watch("active", (agents) => active.replaceChildren(...agents.map(chip)));
  function endSearch() {
    clearTimeout(pause);
    search.value = ""; // The kernel ends its own when it is given something to say.
  }
  return { element: html("header", {}, title, active, search), endSearch };
}

function composer({ model, watch }, onSent) {
  const box = html("textarea", { rows: 1, "aria-label": "Message" });
  const note = html("div", { class: "moollm-chat-warning", role: "status" });
  let sent = "";
  function say() {
    if (!box.value.trim()) return;
    [sent, box.value] = [box.value, ""];
    model.send({ say: sent });
    warnOfWhispers();
    onSent();
  }
  function warnOfWhispers() {
    note.textContent = /^\s*\/\s*wh/i.test(box.value) ? model.get("room").whispering : "";
  }
  function invite() {
    const { me, whispering } = model.get("room");
    const hint = whispering ? ", or /whisper NAME …" : "";
    box.title = `Say something as ${model.get("names")[me] ?? me}${hint}`;
    box.placeholder = model.get("framed") ? box.title : "Say something"; // A pane is narrow.
  }
  box.addEventListener("input", warnOfWhispers);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    say();
  });
  watch("room", invite);
  watch("names", invite);
  watch("error", (error) => error && (box.value ||= sent)); // What was refused is not lost.
  const send = html("button", { class: "moollm-button", onclick: say }, "Send");
  return html("div", { class: "moollm-chat-composer" }, box, send, note);
}

function shellLines({ watch }) {
  function shellLine(name, label) {
    const code = html("code");
    async function copy() {
      getSelection().selectAllChildren(code); // For the reader to copy, where a page may not.
      await navigator.clipboard?.writeText(code.textContent).catch(() => {});
    }
    watch("room", (room) => (code.textContent = room[name]));
    const button = { class: "moollm-button", title: `Copy the line to ${name}`, onclick: copy };
    return [html("span", {}, label), code, html("button", button, "Copy")];
  }
  const about = { "aria-label": "Join from a shell" };
  const footer = html("footer", about, shellLine("listen", "Listen"), shellLine("speak", "Speak"));
  watch("room", (room) => (footer.style.display = room.listen ? "" : "none")); // A browser has none.
  return footer;
}

function drawChat(parts) {
  const view = { ...parts, label: labeller(parts) };
  const [top, lines] = [header(view), transcript(view)];
  function showOwnLine() {
    top.endSearch();
    lines.follow();
  }
  view.body.append(top.element, lines.element, composer(view, showOwnLine), shellLines(view));
  return lines.close;
}

export default liveView("chat", drawChat);
