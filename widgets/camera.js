// Panning and zooming a drawing behind a window.

const LEAST_DRAG = 5; // Pixels. A hand that moves less meant to click.
const LEGIBLE = 0.7; // A drawing that fits at this scale is shown whole.
const COMFORTABLE = 0.9;
const NARROW = 450; // Pixels. In such a window, seeing more is worth some legibility.
const CLOSEST_FIT = 1.25;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  drawing = null;
  moved = false; // Whether the reader has framed the drawing, so that we should leave it be.
  dragged = false; // Whether the last press became a drag.

  constructor(pane) {
    this.pane = pane;
    pane.addEventListener("pointerdown", (event) => this.grab(event));
    pane.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  get page() {
    return this.drawing.viewBox.baseVal;
  }

  /** Where the middle of a part of the drawing is in the window. */
  locate(part) {
    const { x, y, width, height } = part.getBBox();
    return [
      this.x + this.scale * (x + width / 2 - this.page.x),
      this.y + this.scale * (y + height / 2 - this.page.y),
    ];
  }

  pan(across, down) {
    const { clientWidth, clientHeight } = this.pane;
    const within = (value, extent, size) => Math.min(size - 60, Math.max(60 - extent, value));
    this.x = within(this.x + across, this.page.width * this.scale, clientWidth);
    this.y = within(this.y + down, this.page.height * this.scale, clientHeight);
    this.drawing.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
  }

  zoom(factor, [x, y] = [this.pane.clientWidth / 2, this.pane.clientHeight / 2]) {
    const scale = Math.min(3, Math.max(this.fittingScale() / 2, this.scale * factor));
    const ratio = scale / this.scale;
    this.scale = scale;
    this.moved = true;
    this.pan((x - this.x) * (1 - ratio), (y - this.y) * (1 - ratio));
  }

  fittingScale() {
    const { clientWidth, clientHeight } = this.pane;
    return Math.min(CLOSEST_FIT, clientWidth / this.page.width, clientHeight / this.page.height);
  }

  /** Show it all or, given a part to centre on, as much as stays readable. */
  frame(part) {
    const { clientWidth, clientHeight } = this.pane;
    const leeway = clientWidth < NARROW ? 0.7 : 1;
    const isTooSmall = part && this.fittingScale() < LEGIBLE * leeway;
    this.scale = isTooSmall ? COMFORTABLE * leeway : this.fittingScale();
    this.x = this.y = 0;
    const [x, y] = part ? this.locate(part) : [0, 0];
    this.moved = !part;
    this.settle(clientWidth / 2 - x, clientHeight / 2 - y);
  }

  /** Put a part in the middle of the window, near enough to be read. */
  centre(part) {
    const { clientWidth, clientHeight } = this.pane;
    this.scale = Math.max(this.scale, COMFORTABLE * (clientWidth < NARROW ? 0.8 : 1));
    this.moved = true;
    const [x, y] = this.locate(part);
    this.pan(clientWidth / 2 - x, clientHeight / 2 - y);
  }

  /** Pan, but leave no more of the window empty than must be. */
  settle(across, down) {
    const snug = (at, extent, size) =>
      extent <= size ? (size - extent) / 2 : Math.min(0, Math.max(size - extent, at));
    this.x = snug(this.x + across, this.page.width * this.scale, this.pane.clientWidth);
    this.y = snug(this.y + down, this.page.height * this.scale, this.pane.clientHeight);
    this.pan(0, 0);
  }

  /** Pan just enough to bring a part into view. */
  reveal(part) {
    const [x, y] = this.locate(part);
    const shortfall = (at, size, edge) => Math.max(edge, Math.min(size - edge, at)) - at;
    this.pan(
      shortfall(x, this.pane.clientWidth, 70 * this.scale),
      shortfall(y, this.pane.clientHeight, 30 * this.scale),
    );
  }

  grab(press) {
    if (press.button !== 0 || !this.drawing) return;
    this.dragged = false;
    let last = press;
    const held = new AbortController();
    const follow = (event) => {
      const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (!this.dragged && Math.hypot(across, down) < LEAST_DRAG) return;
      this.dragged = this.moved = true;
      last = event;
      if (this.drawing) this.pan(across, down);
    };
    window.addEventListener("pointermove", follow, { signal: held.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      window.addEventListener(end, () => held.abort(), { signal: held.signal });
    }
  }

  /** The wheel scrolls the notebook, unless the map has the focus or Ctrl is held. */
  wheel(event) {
    const wanted = event.ctrlKey || event.metaKey || this.pane.contains(document.activeElement);
    if (!wanted || !this.drawing) return;
    event.preventDefault();
    const { left, top } = this.pane.getBoundingClientRect();
    const notches = Math.max(-1, Math.min(1, event.deltaY / (event.deltaMode ? 3 : 60)));
    this.zoom(1.2 ** -notches, [event.clientX - left, event.clientY - top]);
  }
}
