// A pie menu that pops up over the page, centred on what it belongs to.

import { html } from "./base.js";
import { Pie } from "./wheel.js";

export class Popup {
  element = html("div", { class: "moollm-pie moollm-popup", popover: "manual" });
  shift = [0, 0]; // How far it was moved to keep it on the screen.
  closing = false;

  /** `home` gets the focus back when the menu closes. */
  constructor(run, home) {
    this.home = home;
    const choose = (command) => {
      this.close();
      run(command);
    };
    this.pie = new Pie(this.element, choose, () => this.close());
    this.pie.dial.addEventListener("blur", () => this.close(false));
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
    this.element.addEventListener("wheel", () => this.close(), { passive: true });
  }

  get isOpen() {
    return this.element.matches(":popover-open");
  }

  open(menu, { x, y }) {
    const within = (value, margin, size) => Math.max(margin, Math.min(size - margin, value));
    const [left, top] = [within(x, Math.min(220, innerWidth / 2), innerWidth), within(y, 150, innerHeight)];
    this.shift = [left - x, top - y];
    Object.assign(this.element.style, { left: `${left}px`, top: `${top}px` });
    this.element.classList.toggle("moollm-low", top > innerHeight - 250);
    if (!this.isOpen) this.element.showPopover();
    this.pie.open([menu]);
    this.pie.dial.focus({ preventScroll: true });
  }

  close(refocus = true) {
    if (!this.isOpen || this.closing) return;
    this.closing = true; // Moving the focus would close it a second time.
    if (refocus) this.home.focus({ preventScroll: true });
    this.element.hidePopover();
    this.closing = false;
  }

  /** A press that opened the menu is still down: it aims, and letting go chooses. */
  flick({ clientX, clientY }, isLetGo) {
    if (!this.isOpen) return;
    const [across, down] = this.shift;
    const direction = this.pie.pointedAt({ clientX: clientX + across, clientY: clientY + down });
    if (isLetGo && direction !== null) this.pie.choose(direction);
    else this.pie.light(direction);
  }
}
