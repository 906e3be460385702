// A pie menu that pops up over the page, centred on what it belongs to.

import { html } from "./base.js";
import { Pie } from "./wheel.js";

export class Popup {
  element = html("div", { class: "moollm-pie moollm-popup", popover: "manual" });

  /** `home` gets the focus back when the menu closes. */
  constructor(run, home) {
    this.home = home;
    const choose = (command) => {
      this.close();
      run(command);
    };
    this.pie = new Pie(this.element, choose, () => this.close());
    this.pie.stage.addEventListener("blur", () => this.close(false));
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
    this.element.addEventListener("wheel", () => this.close(), { passive: true });
  }

  get isOpen() {
    return this.element.matches(":popover-open");
  }

  open(menu, { x, y }) {
    const within = (value, margin, size) => Math.max(margin, Math.min(size - margin, value));
    this.element.style.left = `${within(x, 220, innerWidth)}px`;
    this.element.style.top = `${within(y - 20, 150, innerHeight - 60) + 20}px`;
    if (!this.isOpen) this.element.showPopover();
    this.pie.open([menu]);
    this.pie.stage.focus({ preventScroll: true });
  }

  close(refocus = true) {
    if (!this.isOpen || this.closing) return;
    this.closing = true; // Moving the focus would close it a second time.
    if (refocus) this.home.focus({ preventScroll: true });
    this.element.hidePopover();
    this.closing = false;
  }

  /** A press that opened the menu is still down: it aims, and letting go chooses. */
  flick(event, isLetGo) {
    if (!this.isOpen) return;
    const direction = this.pie.pointedAt(event);
    if (isLetGo && direction !== null) this.pie.choose(direction);
    else this.pie.light(direction);
  }
}
