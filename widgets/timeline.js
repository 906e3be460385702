// A slider over the journal's steps, above the floor and the map as they were at that step.

import { html, liveView } from "./base.js";
import { CtrlWheelCamera, zoomButtons, zoomByKey } from "./floor_camera.js";
import { FloorCanvas } from "./floor_canvas.js";

/** A window on a picture of the past, which can be panned and zoomed but not played in. */
class PastPicture {
  constructor(kind) {
    this.pane = html("div", { class: `moollm-past ${kind}`, tabindex: 0, role: "img" });
    this.element = html("div", {}, this.pane);
  }

  use(camera, what) {
    this.camera = camera;
    this.pane.onkeydown = (event) => zoomByKey(camera, event);
    this.element.append(html("div", { class: "moollm-foot" }, zoomButtons(camera, what)));
  }
}

class PastFloor extends PastPicture {
  constructor() {
    super("moollm-plan");
    this.canvas = new FloorCanvas(this.pane);
    this.canvas.cursor.remove();
    this.use(this.canvas.camera, "floor");
  }

  show({ floor: { scene, backdrop, ink } }) {
    this.canvas.show(scene);
    this.canvas.backdrop.innerHTML = backdrop; // The kernel's own <image>.
    this.canvas.ink.change({ ...ink, serial: this.canvas.ink.serial + 1 }, false);
  }
}

class PastMap extends PastPicture {
  constructor() {
    super("moollm-pane");
    this.use(new CtrlWheelCamera(this.pane, () => this.camera.moved || this.reframe()), "map");
  }

  get here() {
    return this.pane.querySelector(".moollm-here");
  }

  show({ map }) {
    const { camera } = this;
    if (map === this.shown) return;
    this.pane.innerHTML = this.shown = map; // The kernel has escaped it.
    camera.drawing = this.pane.firstElementChild;
    if (!camera.moved) return this.reframe();
    camera.settle(0, 0);
    if (this.here) camera.reveal(this.here);
  }

  reframe() {
    if (this.camera.drawing && this.pane.clientWidth > 0) this.camera.frame(this.here);
  }
}

function drawTimeline({ model, body, watch }) {
  const slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  const [step, caption] = [html("strong"), html("span", { class: "moollm-quiet" })];
  const pictures = html("div", { class: "moollm-then" });
  const [floor, map] = [new PastFloor(), new PastMap()];
  const elementFor = (picture) => {
    if ("markup" in picture) {
      const other = html("div", { class: "moollm-markup" });
      return Object.assign(other, { innerHTML: picture.markup }); // The kernel has escaped it.
    }
    const past = picture.floor ? floor : map;
    past.pane.ariaLabel = picture.about;
    past.show(picture);
    return past.element;
  };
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
    const shown = moment.pictures.map(elementFor);
    for (const each of [...pictures.children]) if (!shown.includes(each)) each.remove();
    for (const [index, each] of shown.entries()) {
      if (each !== pictures.children[index]) pictures.insertBefore(each, pictures.children[index]);
    }
  });
  return () => [floor, map].forEach((each) => each.camera.stop());
}

export default liveView("timeline", drawTimeline);
