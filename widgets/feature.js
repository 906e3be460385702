// A feature's own view: load its module, and have it draw each value that the kernel sends.

import { html, liveView } from "./base.js";

async function loadDrawing(script) {
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  try {
    const { default: draw } = await import(address);
    if (typeof draw !== "function") throw new Error("its default export must be a function");
    return draw;
  } finally {
    URL.revokeObjectURL(address);
  }
}

function drawFeature({ model, body, watch, run }) {
  const element = html("div");
  const notice = html("div", { class: "moollm-notice moollm-error", role: "alert" });
  const loading = loadDrawing(model.get("script"));
  body.append(html("style", {}, model.get("styles")), element, notice);
  watch("content", async ({ json, fault }) => {
    try {
      const draw = await loading;
      notice.textContent = fault ?? "";
      if (json) await draw({ element, data: JSON.parse(json), run });
    } catch (error) {
      notice.textContent = `This view's script failed. ${error}`;
    }
  });
}

export default liveView("feature", drawFeature);
