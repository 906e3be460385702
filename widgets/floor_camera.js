// Panning and zooming a floor, and the buttons and keys that work any camera.

import { html } from "./base.js";
import { Camera } from "./camera.js";

const ZOOM_STEP = 1.4;
const PAN_STEP = 60; // Pixels.
const PAN_KEYS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [1, 0], ArrowRight: [-1, 0] };
const NATURAL = 2; // Pixels to a floor unit, when the camera's scale is 1.
const SEEN_MARGIN = 36; // Pixels that are kept between the keyboard's cursor and the window's edge.

/** A camera that leaves the wheel to the notebook, even with the focus, unless Ctrl is held. */
export class CtrlWheelCamera extends Camera {
  constructor(pane, onResize) {
    super(pane);
    this.sizeWatcher = new ResizeObserver(onResize);
    this.sizeWatcher.observe(pane);
  }

  wheel(event) {
    if (event.ctrlKey || event.metaKey) super.wheel(event);
  }

  stop() {
    this.sizeWatcher.disconnect();
  }
}

/** It sets the drawing's viewBox, so that the browser still maps a pointer to the floor. */
export class FloorCamera extends CtrlWheelCamera {
  reach = 1; // From the centre to the picture's edge, in floor units.
  size = 1; // How large things are drawn.
  seen = { across: 0, down: 0, side: 1 }; // The middle of the window, and its shorter side.
  held = false;
  onZoom = () => {};

  constructor(pane, drawing, isPan = () => true) {
    super(pane, () => this.restore());
    Object.assign(this, { drawing, isPan });
  }

  get page() {
    const side = (2 * this.reach * NATURAL) / this.size;
    return { x: 0, y: 0, width: side, height: side };
  }

  /** How many times closer it is than when the whole floor is shown. */
  get closeness() {
    return this.moved ? this.reach / (this.seen.side / 2) : 1;
  }

  get isPanning() {
    return this.held && this.dragged;
  }

  fittingScale() {
    return Math.min(this.pane.clientWidth, this.pane.clientHeight) / this.page.width;
  }

  /** Take in a new picture. In the same room, a reader who has zoomed keeps their place. */
  cover({ reach, scale }, isSameRoom) {
    Object.assign(this, { reach, size: scale, moved: this.moved && isSameRoom });
    this.restore();
  }

  frame() {
    this.moved = false;
    this.restore();
  }

  restore() {
    const { clientWidth, clientHeight } = this.pane;
    if (!this.moved) this.seen = { across: 0, down: 0, side: 2 * this.reach };
    const { across, down, side } = this.seen;
    const pixels = Math.min(clientWidth, clientHeight) / side;
    this.scale = (pixels * this.size) / NATURAL;
    this.x = clientWidth / 2 - pixels * (across + this.reach);
    this.y = clientHeight / 2 - pixels * (down + this.reach);
    this.pan(0, 0);
  }

  zoom(factor, around) {
    super.zoom(Math.max(factor, this.fittingScale() / this.scale), around);
  }

  /** Pan, but never so far that a wall comes away from the window's edge. */
  pan(across, down) {
    const { clientWidth, clientHeight } = this.pane;
    if (!clientWidth || !clientHeight) return; // It is not on the page yet.
    const before = this.seen.side;
    this.scale = Math.max(this.scale, this.fittingScale());
    const [pixels, extent] = [(this.scale * NATURAL) / this.size, this.page.width * this.scale];
    const snug = (at, size) =>
      extent <= size ? (size - extent) / 2 : Math.min(0, Math.max(size - extent, at));
    [this.x, this.y] = [snug(this.x + across, clientWidth), snug(this.y + down, clientHeight)];
    const [left, top] = [this.x, this.y].map((edge) => -this.reach - edge / pixels);
    const [width, height] = [clientWidth / pixels, clientHeight / pixels];
    this.seen = { across: left + width / 2, down: top + height / 2, side: Math.min(width, height) };
    this.moved = this.scale > 1.001 * this.fittingScale();
    this.drawing.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
    this.pane.classList.toggle("moollm-zoomed", this.moved);
    this.drawing.style.setProperty("--closeness", this.closeness.toFixed(2));
    if (!this.held && Math.abs(this.seen.side - before) > 0.01) this.onZoom();
  }

  /** The nearest point of the floor that is well within the window. */
  nearestSeen([x, y]) {
    if (!this.moved) return [x, y];
    const pixels = (this.scale * NATURAL) / this.size;
    const within = (part, middle, size) => {
      const spare = (size / 2 - SEEN_MARGIN) / pixels;
      return Math.max(middle - spare, Math.min(middle + spare, part));
    };
    const { across, down } = this.seen;
    return [within(x, across, this.pane.clientWidth), within(y, -down, this.pane.clientHeight)];
  }

  bringIntoView([x, y]) {
    const [[seenX, seenY], pixels] = [this.nearestSeen([x, y]), (this.scale * NATURAL) / this.size];
    this.pan((seenX - x) * pixels, (y - seenY) * pixels);
  }

  /** The middle button always pans. The main one does if no tool wants it. */
  grab(press) {
    const { button, clientX, clientY } = press;
    if (!this.moved || !(button === 1 || (button === 0 && this.isPan(press)))) return;
    if (button === 1) press.preventDefault();
    this.held = true;
    const released = new AbortController();
    const release = () => {
      this.held = false;
      released.abort();
    };
    for (const end of ["pointerup", "pointercancel"]) {
      window.addEventListener(end, release, { signal: released.signal });
    }
    super.grab({ button: 0, clientX, clientY });
  }
}

export function zoomButtons(camera, what) {
  const button = (text, name, keys, onclick) =>
    html(
      "button",
      { class: "moollm-button", title: `${name} (${keys})`, "aria-label": name, onclick },
      text,
    );
  return html(
    "span",
    { class: "moollm-zoom" },
    button("Fit", `Fit the whole ${what}`, "0", () => camera.frame()),
    button("−", `Smaller ${what}`, "-, or Ctrl and the wheel", () => camera.zoom(1 / ZOOM_STEP)),
    button("+", `Larger ${what}`, "+, or Ctrl and the wheel", () => camera.zoom(ZOOM_STEP)),
  );
}

/** Zoom or pan if a key asks for it, and say whether it did. */
export function zoomByKey(camera, event) {
  const { key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (key === "+" || key === "=") camera.zoom(ZOOM_STEP);
  else if (key === "-") camera.zoom(1 / ZOOM_STEP);
  else if (key === "0") camera.frame();
  else if (key in PAN_KEYS) camera.pan(...PAN_KEYS[key].map((part) => part * PAN_STEP));
  else return false;
  event.preventDefault();
  event.stopPropagation();
  return true;
}
