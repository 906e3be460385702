// A slider over the journal's steps, above the floor and the map as they were at that step.

import { html, liveView } from "./base.js";

function drawTimeline({ model, body, watch }) {
  const slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  const [step, caption] = [html("strong"), html("span", { class: "moollm-quiet" })];
  const pictures = html("div", { class: "moollm-then" });
  slider.oninput = () => model.send({ step: slider.valueAsNumber });
  body.append(slider, html("div", { role: "status" }, step, " ", caption), pictures);

  watch("latest", (latest) => {
    const wasAtEnd = !slider.max || slider.value === slider.max;
    slider.max = latest;
    if (wasAtEnd) slider.value = latest;
  });
  watch("moment", (moment) => {
    if (document.activeElement !== slider) slider.value = moment.step;
    step.textContent = `Step ${moment.step}`;
    caption.textContent = moment.caption;
    pictures.innerHTML = moment.pictures.join(""); // The kernel has escaped them.
  });
}

export default liveView("timeline", drawTimeline);
