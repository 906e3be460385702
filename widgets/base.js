// What the front end of every live view shares: a frame, and the lines that report back.

import { followLinks } from "./links.js";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** Make an HTML element. A string child becomes text, so it needs no escaping. */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** Make an SVG element, in the same way. */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/**
 * Make an anywidget module from `draw({ model, body, watch, run })`, which fills `body` and may
 * return a function that cleans up. `watch(trait, show)` calls `show` now and at each change.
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
      onfocusin: claimKeys,
      onkeydown: claimKeys,
      onkeyup: claimKeys,
    });
    frame.append(body, ...reports(watch));
    el.append(frame);
    watch("framed", (framed) => frame.classList.toggle("moollm-framed", framed));
    watch("ended", (ended) => (body.inert = ended));
    const run = (command) => model.send({ command });
    const cleanUp = draw({ model, body, watch, run });
    followLinks(frame, run);
    return () => {
      for (const [event, listener] of watched) model.off(event, listener);
      cleanUp?.();
    };
  }
  return { render };
}

/** Keep the arrows and Enter from the notebook, but leave it Shift-Enter and Ctrl-S. */
function claimKeys(event) {
  const { currentTarget, target, type, key, shiftKey, ctrlKey, metaKey } = event;
  const claimed = target.matches("input, textarea") || !(shiftKey || ctrlKey || metaKey);
  currentTarget.toggleAttribute("data-lm-suppress-shortcuts", claimed);
  // The attribute is not always heeded, and then a bare letter inserts, cuts or converts a cell.
  const isPlain = !(ctrlKey || metaKey || key === "Escape" || (shiftKey && key === "Enter"));
  if (type === "keydown" && isPlain) event.stopPropagation();
}

function reports(watch) {
  const trouble = html("div", { class: "moollm-notice moollm-trouble", role: "status" });
  const ended = html("div", { class: "moollm-notice moollm-ended", role: "status" });
  const error = html("div", { class: "moollm-notice moollm-error", role: "alert" });
  const answer = html("div", { class: "moollm-answer jp-RenderedHTMLCommon", role: "status" });
  const closed = "This view's world has been closed. Run the cell again to follow the current one.";
  watch("trouble", (text) => (trouble.textContent = text));
  watch("ended", (over) => (ended.textContent = over ? closed : ""));
  watch("error", (text) => (error.textContent = text));
  watch("answer", (markup) => (answer.innerHTML = markup)); // The kernel has escaped it.
  return [trouble, ended, error, answer];
}
