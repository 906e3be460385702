// The goals, which tick themselves off, and a button that asks for a hint.

import { html, liveView } from "./base.js";

function drawGoals({ body, watch, run }) {
  const list = html("div", { "aria-live": "polite" });
  const hint = html("button", { class: "moollm-button", onclick: () => run("hint") }, "Hint");
  body.append(html("header", {}, html("div", { class: "moollm-heading" }, "Goals"), hint), list);
  watch("markup", (markup) => (list.innerHTML = markup)); // The kernel has escaped it.
}

export default liveView("goals", drawGoals);
