// The console's own pane: the stack, the description, the transcript and the command line.

import { html, liveView } from "./base.js";
import { CommandLine } from "./command_line.js";
import { addCell, fullScreenButton, paneTabs } from "./desk.js";

const WELCOME = "Type a command, such as help, or click something on the floor.";

function stackTrail({ watch }) {
  const trail = html("ol", { class: "moollm-trail", "aria-label": "Stack" });
  const frame = ({ name, locals }) => html("li", { title: `locals: ${locals || "none"}` }, name);
  watch("stack", (frames) => {
    trail.replaceChildren(...frames.map(frame));
    trail.scrollLeft = trail.scrollWidth;
  });
  const label = html("b", {}, "Stack");
  return html("div", { class: "moollm-stack moollm-quiet" }, label, trail, fullScreenButton());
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
    const echo = command && html("div", { class: "moollm-echo", title: command }, command);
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
  log.addEventListener("load", showLatest, true); // A picture has no height until then.
  const resizing = new ResizeObserver(showLatest);
  resizing.observe(log);
  return { log, close: () => resizing.disconnect() };
}

function progressBar({ watch }) {
  const [bar, words] = [html("progress", { "aria-label": "Progress" }), html("span")];
  const row = html("div", { class: "moollm-progress moollm-quiet" }, bar, words);
  watch("progress", ([done, total]) => {
    row.hidden = done === undefined;
    if (row.hidden) return;
    [bar.max, bar.value] = [Math.max(total, 1), done];
    words.textContent = `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  });
  return row;
}

/** Send what is typed or pasted anywhere in this pane to the command line. */
function typeInto(box, event) {
  const { key, ctrlKey, metaKey, target } = event;
  const isText = ctrlKey || metaKey ? key === "v" : key.length === 1;
  if (isText && !(key === " " && target.matches("button, summary, [role=button]"))) box.focus();
}

export default liveView("console", (view) => {
  const { model, body } = view;
  const [line, tabs, { log, close }] = [new CommandLine(view), paneTabs(view), transcript(view)];
  function hear(message) {
    if (message.words) line.hear(message);
    if (message.show) tabs.show(message.show);
    if (message.cell && body.isConnected) {
      message.outcome ??= addCell(model, body, message.cell); // Once, however many views hear it.
      log.lastChild.firstChild.after(html("div", { class: "moollm-quiet" }, message.outcome));
    }
  }
  body.append(tabs.element, stackTrail(view), description(view), log);
  body.append(progressBar(view), line.element);
  body.tabIndex = -1;
  body.addEventListener("keydown", (event) => typeInto(line.box, event));
  model.on("msg:custom", hear);
  return () => {
    model.off("msg:custom", hear);
    close();
  };
});
