// The console's own pane: the stack, the description, the transcript and the command line.

import { html, liveView } from "./base.js";

const WELCOME = "Type a command, such as help, or click something on the floor.";

function stackTrail({ watch }) {
  const trail = html("ol", { class: "moollm-trail", "aria-label": "Stack" });
  const frame = ({ name, locals }) => html("li", { title: `locals: ${locals || "none"}` }, name);
  watch("stack", (frames) => {
    trail.replaceChildren(...frames.map(frame));
    trail.scrollLeft = trail.scrollWidth;
  });
  return html("div", { class: "moollm-stack moollm-quiet" }, html("b", {}, "Stack"), trail);
}

function description({ watch }) {
  const pane = html("div", {
    class: "moollm-description jp-RenderedHTMLCommon",
    role: "region",
    "aria-label": "Description",
  });
  watch("description", (markup) => (pane.innerHTML = markup)); // The kernel has escaped it.
  watch("stack", () => (pane.scrollTop = 0));
  return pane;
}

function transcript({ watch }) {
  const log = html("div", { class: "moollm-transcript", role: "log", "aria-label": "Transcript" });
  log.append(html("div", { class: "moollm-quiet" }, WELCOME));
  let last = -1;
  function entry({ command, reply, refusal }) {
    const answer = refusal
      ? html("div", { class: "moollm-notice moollm-error" }, refusal)
      : Object.assign(html("div", { class: "jp-RenderedHTMLCommon" }), { innerHTML: reply });
    const echo = html("div", { class: "moollm-echo", title: command }, command);
    return html("div", { class: "moollm-entry" }, echo, answer);
  }
  /** The top of the last reply, which may be longer than the pane. */
  const showLatest = () => (log.scrollTop = log.lastChild.offsetTop - 4);
  watch("transcript", (entries) => {
    log.append(...entries.filter((each) => each.number > last).map(entry));
    while (log.children.length > entries.length + 1) log.children[1].remove();
    last = entries.at(-1)?.number ?? last;
    showLatest();
  });
  const resizing = new ResizeObserver(showLatest);
  resizing.observe(log);
  return { log, close: () => resizing.disconnect() };
}

class CommandLine {
  back = 0; // How many lines back in the history the box is.
  draft = ""; // What was in the box before going back.
  offer = null; // { stem, words, index }, while there are several completions.

  constructor(model) {
    this.model = model;
    this.history = [...model.get("history")];
    this.choices = html("div", { class: "moollm-completions", role: "status" });
    this.box = html("input", {
      "aria-label": "Command",
      placeholder: "Tab completes, ↑ recalls",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      onkeydown: (event) => this.type(event),
      oninput: () => this.suggest(null),
      onblur: () => this.suggest(null),
    });
    this.element = html("div", { class: "moollm-prompt" }, this.choices, this.box);
  }

  type(event) {
    const { key, shiftKey, isComposing } = event;
    if (isComposing || shiftKey) return;
    if (key === "Enter") this.enter();
    else if (key === "ArrowUp" || key === "ArrowDown") this.recall(key === "ArrowUp" ? 1 : -1);
    else if (key === "Tab" && this.box.value) this.complete(); // In an empty box, Tab moves on.
    else if (key === "Escape" && this.offer) this.suggest(null);
    else if (key === "Escape") this.box.value = "";
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  enter() {
    const line = this.box.value.trim();
    if (!line) return;
    this.history = [...this.history.filter((each) => each !== line), line];
    [this.box.value, this.back] = ["", 0];
    this.suggest(null);
    this.model.send({ typed: line });
  }

  recall(further) {
    if (this.back === 0) this.draft = this.box.value;
    this.back = Math.max(0, Math.min(this.history.length, this.back + further));
    this.box.value = this.back === 0 ? this.draft : this.history.at(-this.back);
    this.suggest(null);
  }

  get beforeCaret() {
    return this.box.value.slice(0, this.box.selectionStart);
  }

  set beforeCaret(text) {
    this.box.setRangeText(text, 0, this.box.selectionStart, "end");
  }

  complete() {
    if (!this.offer) return this.model.send({ complete: this.beforeCaret });
    const { stem, words, index } = this.offer;
    const next = (index + 1) % words.length;
    this.beforeCaret = stem + words[next];
    this.suggest({ stem, words, index: next });
  }

  /** Take the kernel's completions, unless the line has changed since they were asked for. */
  hear({ line, fragment, words }) {
    if (line !== this.beforeCaret || words.length === 0) return;
    const stem = line.slice(0, line.length - fragment.length);
    const shared = words.length === 1 ? `${words[0]} ` : sharedStart(words);
    if (shared.length >= fragment.length) this.beforeCaret = stem + shared;
    this.suggest(words.length > 1 ? { stem, words, index: -1 } : null);
  }

  suggest(offer) {
    this.offer = offer;
    const chip = (word, index) => {
      const onpointerdown = (event) => {
        event.preventDefault(); // The box keeps the focus.
        this.beforeCaret = `${offer.stem}${word} `;
        this.suggest(null);
      };
      return html("span", { "aria-current": index === offer.index && "true", onpointerdown }, word);
    };
    this.choices.replaceChildren(...(offer?.words.map(chip) ?? []));
    this.choices.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }
}

function sharedStart([first, ...others]) {
  let length = first.length;
  while (!others.every((word) => word.startsWith(first.slice(0, length)))) length -= 1;
  return first.slice(0, length);
}

export default liveView("console", (view) => {
  const { model, body } = view;
  const [line, { log, close }] = [new CommandLine(model), transcript(view)];
  const hear = (completions) => line.hear(completions);
  body.append(stackTrail(view), description(view), log, line.element);
  model.on("msg:custom", hear);
  return () => {
    model.off("msg:custom", hear);
    close();
  };
});
