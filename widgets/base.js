// What the front end of every live view shares: a frame, and the lines that report back.

import { Activity, keepInSight } from "./activity.js";
import { keepAsking } from "./colab.js";
import { html, svg } from "./elements.js";
import { Drafts, refuseInput, secondClicks } from "./guards.js";
import { KernelLink } from "./kernel.js";
import { followLinks } from "./links.js";
import { Outbox } from "./outbox.js";

export { html, svg };

const REPEATABLE = /^(undo|redo)$/; // Two quick clicks on these are meant as two.

/**
 * Make an anywidget module from `draw({ model, body, watch, run })`, which fills `body` and may
 * return a function that cleans up. `watch(trait, show)` calls `show` now and at each change.
 * `model.send` and `run` return a promise of whether the kernel dealt with the message.
 */
export function liveView(name, draw) {
  function render({ model, el }) {
    const watched = [];
    const watch = (trait, show) => {
      const listener = () => show(model.get(trait));
      model.on(`change:${trait}`, listener);
      watched.push([`change:${trait}`, listener]);
      listener();
    };
    const body = html("div", { class: "moollm-body" });
    const frame = html("div", {
      class: `moollm-view moollm-${name} tex2jax_ignore mathjax_ignore`,
      tabindex: -1, // So that a click anywhere in the view takes the keys from the notebook.
      onfocusin: claimKeys,
      onkeydown: claimKeys,
      onkeyup: claimKeys,
    });
    const drafts = new Drafts(name, body);
    const { send, notices, close } = connect({ model, el, frame, body, watch, drafts });
    frame.append(body, ...reports(watch, notices));
    el.append(frame);
    watch("framed", (framed) => frame.classList.toggle("moollm-framed", framed));
    const run = (command) => send({ command });
    const cleanUp = draw({ model: Object.assign(Object.create(model), { send }), body, watch, run });
    followLinks(frame, run);
    drafts.takeOver();
    const stopAsking = keepAsking(model, () => !model.get("framed") && name !== "console");
    return () => {
      for (const [event, listener] of watched) model.off(event, listener);
      stopAsking();
      close();
      cleanUp?.();
    };
  }
  return { render };
}

/** Join a view to its kernel. Returns how to send, and the notices that say how that is going. */
function connect({ model, el, frame, body, watch, drafts }) {
  const cutOff = html("div", { class: "moollm-notice moollm-ended", role: "status" });
  const activity = new Activity(body);
  const notices = html("div", { class: "moollm-state" }, cutOff, activity.undone, activity.busy);
  const letGo = keepInSight(notices, frame);
  const isSecondClick = secondClicks(frame);
  const link = new KernelLink(model, el, (state) => {
    if (state === "dead") outbox.abandon();
    if (state === "live") outbox.resume();
    showState();
  });
  const onUndone = (request, why) => {
    activity.tell(request, why);
    drafts.giveBack(request.message);
  };
  const outbox = new Outbox(model, link, () => activity.show(outbox), onUndone);
  const whyCutOff = () => link.wording[link.state] ?? (model.get("ended") ? link.wording.ended : "");

  function showState() {
    cutOff.textContent = whyCutOff();
    frame.classList.toggle("moollm-cut-off", Boolean(whyCutOff()));
  }

  function send(message) {
    const choice = message.command ?? message.jump;
    if (choice != null && !REPEATABLE.test(choice) && isSecondClick()) return Promise.resolve(false);
    if (link.state === "live" && (choice ?? message.typed ?? message.say)) {
      activity.undone.replaceChildren();
    }
    return outbox.add(message);
  }

  function close() {
    if (whyCutOff()) drafts.handOn();
    for (const each of [link, outbox, activity]) each.close();
    letGo();
  }

  watch("ended", showState);
  refuseInput(body, whyCutOff, () => cutOff.animate({ opacity: [0.2, 1] }, 400));
  return { send, close, notices };
}

/** Keep the arrows and Enter from the notebook, but leave it Shift-Enter and Ctrl-S. */
function claimKeys(event) {
  const { currentTarget, target, type, key, shiftKey, ctrlKey, metaKey } = event;
  const isSave = (ctrlKey || metaKey) && key?.toLowerCase() === "s";
  const claimed = target.matches("input, textarea") ? !isSave : !(shiftKey || ctrlKey || metaKey);
  currentTarget.toggleAttribute("data-lm-suppress-shortcuts", claimed);
  // The attribute is not always heeded, and then a bare letter inserts, cuts or converts a cell.
  const isPlain = !(ctrlKey || metaKey || key === "Escape" || (shiftKey && key === "Enter"));
  if (type === "keydown" && isPlain) event.stopPropagation();
}

function reports(watch, notices) {
  const trouble = html("div", { class: "moollm-notice moollm-trouble", role: "status" });
  const broken = html("div", { class: "moollm-notice moollm-broken", role: "status" });
  const error = html("div", { class: "moollm-notice moollm-error", role: "alert" });
  const answer = html("div", { class: "moollm-answer jp-RenderedHTMLCommon", role: "status" });
  watch("trouble", (text) => (trouble.textContent = text));
  watch("broken", (lines) => broken.replaceChildren(...lines.map((each) => html("div", {}, each))));
  watch("error", (text) => (error.textContent = text));
  watch("answer", (markup) => (answer.innerHTML = markup)); // The kernel has escaped it.
  return [trouble, notices, broken, error, answer];
}
