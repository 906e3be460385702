// A pie menu. What counts is the direction from the centre, so a flick is as good as a click.

import { html, svg } from "./base.js";
import { ARROWS, KEYPAD, RIM, directionOf, steer, toward, wedgeOutline } from "./compass.js";
import { fitWords, iconOf } from "./wording.js";

const HELP = "Click or flick toward a slice, or use the arrow keys and Enter.";
const POINTS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const BACK = "The centre, or Escape, goes back.";

export class Pie {
  id = `moollm-pie-${Math.random().toString(36).slice(2)}`;
  trail = []; // The top menu, then each submenu that is open.
  aim = null; // The direction that is lit.
  steered = false; // Whether the arrow keys chose it.
  pressed = false;

  /** `dismiss` is called when nothing is chosen from the top menu. */
  constructor(body, run, dismiss = () => {}) {
    this.run = run;
    this.dismiss = dismiss;
    this.caption = html("div", { class: "moollm-caption" });
    this.dial = html("div", {
      class: "moollm-dial",
      role: "menu",
      tabindex: 0,
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.light(this.pointedAt(event)),
      onpointerup: (event) => this.release(event),
      onpointercancel: () => (this.pressed = false),
      onpointerleave: () => this.rest(),
      onclick: (event) => this.activate(event),
      onkeydown: (event) => this.type(event),
      onfocus: () => this.pressed || this.rest(),
      onblur: () => this.light(null),
    });
    body.append(this.dial, this.caption);
    new ResizeObserver(() => this.fit()).observe(this.dial);
  }

  get menu() {
    return this.trail.at(-1);
  }

  sliceAt(direction) {
    return this.menu.submenu.find((slice) => slice.direction === direction);
  }

  /** Take a new menu from the kernel, staying in the open submenu if it is still there. */
  update(top) {
    const [oldTop, ...opened] = this.trail;
    const aimedAt = oldTop && this.sliceAt(this.aim);
    this.trail = [top];
    for (const { label, direction } of oldTop?.label === top.label ? opened : []) {
      const again = this.sliceAt(direction);
      if (again?.label !== label || again.submenu.length === 0) break;
      this.trail.push(again);
    }
    this.draw();
    if (aimedAt && aimedAt.label === this.sliceAt(this.aim)?.label) this.light(this.aim);
    else this.rest();
  }

  draw() {
    const { label, submenu } = this.menu;
    const wedges = [0, 1, 2, 3, 4, 5, 6, 7].map((each) => wedge(each, this.sliceAt(each)));
    const wheel = svg("svg", { viewBox: `${-RIM} ${-RIM} ${2 * RIM} ${2 * RIM}` }, wedges);
    const back = this.trail.length > 1 && html("small", {}, "‹ back");
    const name = html("span", { "data-words": label }, label);
    const hub = html("div", { class: "moollm-hub" }, iconOf(this.menu), name, back);
    const face = html("div", { class: "moollm-wheel", "aria-hidden": "true" }, wheel, hub);
    this.dial.replaceChildren(face, ...submenu.map((slice) => sliceLabel(slice, this.id)));
    this.dial.ariaLabel = this.trail.map((menu) => menu.label).join(", ");
    this.fit();
  }

  fit() {
    for (const each of this.dial.querySelectorAll("[data-words]")) fitWords(each);
  }

  light(direction, steered = false) {
    const slice = this.sliceAt(direction);
    this.aim = slice ? direction : null;
    this.steered = steered;
    for (const part of this.dial.querySelectorAll("[data-direction]")) {
      part.classList.toggle("moollm-lit", Number(part.dataset.direction) === this.aim);
    }
    this.dial.classList.toggle("moollm-aimed", Boolean(slice?.enabled));
    if (slice) this.dial.setAttribute("aria-activedescendant", `${this.id}-${direction}`);
    else this.dial.removeAttribute("aria-activedescendant");
    this.caption.replaceChildren(...(slice ? explanation(slice) : [this.advice()]));
  }

  advice() {
    if (this.menu.submenu.length === 0) return "There is nothing to choose.";
    return this.trail.length > 1 ? BACK : HELP;
  }

  /** With the pointer away, the keyboard starts from the default. */
  rest() {
    const best = this.menu.submenu.find((slice) => slice.best);
    this.light(best && document.activeElement === this.dial ? best.direction : null);
  }

  /** A long label reaches into its neighbour's direction, and still stands for its own. */
  pointedAt({ clientX: x, clientY: y }) {
    const label = document.elementFromPoint(x, y)?.closest(".moollm-slice");
    if (label && this.dial.contains(label)) return Number(label.dataset.direction);
    const { left, top, width, height } = this.dial.getBoundingClientRect();
    return directionOf(x - left - width / 2, y - top - height / 2);
  }

  press(event) {
    if (event.button !== 0) return;
    this.pressed = true;
    this.dial.setPointerCapture(event.pointerId);
    this.light(this.pointedAt(event));
  }

  release(event) {
    if (!this.pressed) return;
    this.pressed = false;
    const direction = this.pointedAt(event);
    if (direction === null) this.cancel();
    else if (!this.sliceAt(direction)) this.dismiss();
    else this.choose(direction);
  }

  /** A screen reader activates an item with a click that no pointer made. */
  activate({ target, detail }) {
    const label = detail === 0 && target.closest(".moollm-slice");
    if (label) this.choose(Number(label.dataset.direction));
  }

  type(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key === "Enter" && event.shiftKey) return;
    const used = this.menu.submenu.map((slice) => slice.direction);
    if (key in ARROWS) this.light(steer(used, this.steered ? this.aim : null, ARROWS[key]), true);
    else if (key in KEYPAD) this.light(KEYPAD[key], true);
    else if (key === "Enter" || key === " ") event.repeat || this.choose(this.aim);
    else if (key === "Escape" || key === "Backspace") this.cancel();
    else if (key.length === 1) this.light(this.nextBeginning(key), true);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  nextBeginning(letter) {
    const begins = ({ label }) => label.toLowerCase().startsWith(letter.toLowerCase());
    const found = this.menu.submenu.filter(begins).map((slice) => slice.direction);
    return found[(found.indexOf(this.aim) + 1) % found.length] ?? this.aim;
  }

  choose(direction) {
    const slice = this.sliceAt(direction);
    if (!slice?.enabled) return;
    if (slice.submenu.length > 0) return this.open([...this.trail, slice]);
    if (slice.command) this.run(slice.command);
    if (this.trail.length > 1 && !this.menu.stays) this.open(this.trail.slice(0, 1));
    this.steered = false;
  }

  cancel() {
    const wasPressed = this.pressed;
    this.pressed = false;
    if (this.trail.length > 1 && !wasPressed) return this.open(this.trail.slice(0, -1));
    this.light(null);
    if (!wasPressed) this.dismiss();
  }

  open(trail) {
    this.trail = trail;
    this.draw();
    this.rest();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.dial.firstChild.animate({ scale: [0.8, 1], opacity: [0.3, 1] }, 130);
  }
}

function looks(slice) {
  if (!slice) return "moollm-vacant";
  if (!slice.enabled) return "moollm-disabled";
  return slice.best ? "moollm-best" : slice.submenu.length > 0 ? "moollm-opener" : "";
}

function wedge(direction, slice) {
  return svg(
    "g",
    { class: `moollm-wedge ${looks(slice)}`, "data-direction": direction },
    svg("path", { d: wedgeOutline(direction) }),
    slice ? marks(slice) : [],
  );
}

/** What is drawn on a slice: its compass point, picture or icon, and under that any score. */
function marks({ direction, compass, icon, picture, score }) {
  const [x, middle] = toward(direction, 82);
  const y = middle - (score === null ? 0 : 7);
  const point = compass && icon !== "🔒" && POINTS[direction];
  const size = point || /^[\p{L}\d]/u.test(icon) ? "" : score === null ? "large" : "small";
  return [
    picture
      ? svg("image", { href: picture, x: x - 17, y: y - 17, width: 34, height: 34 })
      : svg("text", { x, y, class: size && `moollm-${size}-icon` }, point || icon),
    score !== null && svg("text", { x, y: y + 18, class: "moollm-score" }, score),
  ];
}

/** Labels lie in five rows and grow away from the centre, so no two can meet. */
function sliceLabel(slice, id) {
  const { direction, label, score, best, hint, enabled, submenu } = slice;
  const [x, y] = toward(direction, RIM + (direction % 4 === 2 ? 12 : 24));
  const side = direction % 4 === 0 ? "middle" : x > 0 ? "right" : "left";
  const spoken = [label, score !== null && `score ${score}`, best && "default"];
  return html(
    "div",
    {
      id: `${id}-${direction}`,
      class: `moollm-slice moollm-${side} ${looks(slice)}`,
      style: `--x: ${Math.abs(x).toFixed()}px; --y: ${y.toFixed()}px`,
      role: "menuitem",
      "data-direction": direction,
      "aria-label": spoken.filter(Boolean).join(", "),
      "aria-description": hint,
      "aria-disabled": !enabled && "true",
      "aria-haspopup": submenu.length > 0 && "menu",
    },
    best && html("b", {}, "★"),
    html("span", { "data-words": label }, label),
    submenu.length > 0 && html("b", {}, "›"),
  );
}

function explanation({ label, score, best, enabled, hint, command, submenu }) {
  const facts = [score !== null && `score ${score}`, best && "default", !enabled && "unavailable"];
  const said = facts.filter(Boolean).map((fact) => ` · ${fact}`);
  const about = hint || command || submenu.map((each) => each.label).join(", ");
  return [html("strong", {}, label), ...said, html("div", {}, about)];
}
