// The room graph. The kernel draws it; this moves about it and reports what is chosen.

import { html, liveView } from "./base.js";
import { Camera } from "./camera.js";
import { RoomSearch } from "./room_search.js";

const HEADINGS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const KEYS =
  "Arrows pick a room, Enter goes there, U unfolds it, / searches, + and - zoom, 0 shows all.";
const LEGEND = "Click a room to go there, drag to pan. ● who is there, × exits to nowhere";

class RoomMap {
  id = `moollm-map-${Math.random().toString(36).slice(2)}`;
  chart = {};
  picked = null; // The path of the room that the keyboard is on.
  anchor = null; // The path of the room that stays put when the drawing changes.
  size = null; // The width and height of the window, when the drawing was last placed in it.
  sought = null; // The path of a room to centre on, as soon as it is drawn.

  constructor(body, send) {
    this.send = send;
    this.pane = html("div", {
      class: "moollm-pane",
      tabindex: 0,
      role: "application",
      "aria-label": `Map. ${KEYS}`,
      onclick: (event) => this.click(event),
      onkeydown: (event) => this.type(event),
      onpointerover: ({ target }) => this.trace(target.closest(".moollm-room")),
      onpointerleave: () => this.trace(null),
    });
    this.camera = new Camera(this.pane);
    this.count = html("span", { class: "moollm-quiet moollm-count" });
    this.legend = html("div", { class: "moollm-quiet moollm-legend" });
    this.unfold = tool("Unfold all", "Unfold all", () => this.refold(false));
    this.fold = tool("Fold", "Fold far rooms", () => this.refold(true));
    this.lenses = [
      tool("★", "Find where you are", () => this.centre(this.chart.here)),
      tool("Fit", "Fit the whole map", () => this.camera.frame()),
      tool("−", "Smaller", () => this.camera.zoom(1 / 1.3)),
      tool("+", "Larger", () => this.camera.zoom(1.3)),
    ];
    this.search = new RoomSearch({
      open: () => {
        this.search.input.select();
        this.offer([]);
        send({ list: true });
      },
      find: (name) => this.find(name),
      leave: () => this.pane.focus(),
    });
    const title = html("span", { class: "moollm-heading" }, "Map");
    const lenses = html("div", { class: "moollm-lenses" }, this.lenses);
    const tools = [title, this.count, this.search.element, this.fold, this.unfold, lenses];
    body.append(html("div", { class: "moollm-tools" }, tools), this.pane, this.legend);
  }

  get rooms() {
    return [...this.pane.querySelectorAll(".moollm-room")];
  }

  room(path) {
    return this.rooms.find((each) => each.dataset.room === path);
  }

  /** Act on what the kernel says in answer to the search box. */
  hear({ rooms, found }) {
    if (rooms) this.offer(rooms);
    if (found) this.seek(found[0]);
  }

  offer(folded) {
    const drawn = this.rooms.map(({ dataset }) => [dataset.room, dataset.name]);
    this.search.offer([...drawn, ...folded]);
  }

  /** Look for a room. One that is drawn is centred at once, even if the kernel is busy. */
  find(name) {
    if (this.room(name)) this.centre(name);
    this.send({ find: name });
  }

  /** Centre on a room now if it is marked already, or else when the drawing comes that marks it. */
  seek(path) {
    const isMarked = this.chart.marked.includes(path) && this.pane.clientWidth > 0;
    this.sought = isMarked ? null : path;
    if (isMarked) this.centre(path);
  }

  centre(path) {
    const room = this.room(path);
    if (!room) return this.pane.querySelector(".moollm-sought")?.focus();
    this.camera.centre(room);
    this.size = [this.pane.clientWidth, this.pane.clientHeight];
    this.pick(room);
    this.trace(room);
  }

  /** Offer Fold only where it would take rooms away. */
  offerFold(unfolded = this.unfolded) {
    this.unfolded = unfolded;
    this.fold.hidden = !unfolded || !(this.chart.folds || this.chart.partial);
  }

  update(chart) {
    const before = this.chart;
    if (!before.marked) [this.sought] = chart.marked;
    this.chart = chart;
    this.count.textContent = `${chart.rooms} ${chart.rooms === 1 ? "room" : "rooms"}`;
    if (chart.partial) this.count.append(", the rest folded");
    this.unfold.hidden = !chart.partial;
    this.legend.textContent = chart.why ?? `${LEGEND}${chart.partial ? ", +N folded rooms" : ""}.`;
    for (const lens of this.lenses) lens.hidden = !chart.svg;
    this.pane.classList.toggle("moollm-outline", !chart.svg);
    if (!chart.svg) this.list(chart.outline);
    else if (chart.svg !== before.svg) this.draw(chart, chart.here !== before.here);
    this.offerFold();
    if (this.sought) this.seek(this.sought);
  }

  list(outline) {
    const row = ([depth, path, line]) =>
      html("button", { class: "moollm-button", "data-room": path, style: `--in: ${depth}` }, line);
    this.camera.drawing = null;
    this.camera.dragged = false;
    this.pane.replaceChildren(...outline.map(row));
    for (const { classList, dataset } of this.pane.children) {
      classList.toggle("moollm-sought", this.chart.marked.includes(dataset.room));
    }
  }

  draw({ svg, here }, hasMoved) {
    const { camera } = this;
    const anchor = this.anchor ?? here;
    const was = this.pane.clientWidth > 0 && this.room(anchor) && camera.locate(this.room(anchor));
    const holdStill = was && (camera.moved || this.anchor);
    const oldPage = camera.drawing?.getAttribute("viewBox");
    this.pane.innerHTML = svg; // The kernel has escaped it.
    camera.drawing = this.pane.firstElementChild;
    this.pane.style.setProperty("--tall", `${camera.page.height}px`);
    this.rooms.forEach((room, index) => (room.id = `${this.id}-${index}`));
    if (holdStill && this.room(anchor)) {
      const [x, y] = camera.locate(this.room(anchor));
      camera.moved = true;
      if (camera.drawing.getAttribute("viewBox") === oldPage) camera.pan(was[0] - x, was[1] - y);
      else camera.settle(was[0] - x, was[1] - y);
      if (hasMoved) camera.reveal(this.room(here));
    } else this.reframe();
    this.anchor = null;
    this.pick(this.room(hasMoved ? here : this.picked) ?? this.room(here));
  }

  /** Keep the middle of the window on the same place, or else frame the drawing afresh. */
  resized() {
    const { camera, size: before } = this;
    const now = [this.pane.clientWidth, this.pane.clientHeight];
    if (now[0] === 0) return;
    this.size = now;
    if (!camera.moved) this.reframe();
    else if (before && camera.drawing) camera.pan(...now.map((at, n) => (at - before[n]) / 2));
  }

  reframe() {
    if (!this.camera.drawing || this.pane.clientWidth === 0) return;
    this.camera.frame(this.room(this.chart.here));
    if (this.sought) this.seek(this.sought);
  }

  click({ target }) {
    const part = target.closest("[data-room]");
    if (!part || this.camera.dragged) return;
    if (part.matches(".moollm-unfold")) this.unfoldAt(part.dataset.room);
    else this.send({ jump: part.dataset.room });
  }

  refold(fold) {
    this.camera.moved = false;
    this.send({ fold });
  }

  unfoldAt(path) {
    this.anchor = path;
    this.send({ unfold: path });
  }

  type(event) {
    if (!this.camera.drawing || event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key === "Enter" && event.shiftKey) return;
    if (key in HEADINGS) this.step(HEADINGS[key]);
    else if (key === "Enter" || key === " ") this.send({ jump: this.picked });
    else if (key === "u" || key === "U") this.unfoldAt(this.picked);
    else if (key === "+" || key === "=") this.camera.zoom(1.3);
    else if (key === "-") this.camera.zoom(1 / 1.3);
    else if (key === "/") this.search.input.focus();
    else if (key === "0") this.camera.frame();
    else if (key === "Escape") this.pane.blur();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Pick the nearest room that way, preferring one that is straight ahead. */
  step([across, down]) {
    const [fromX, fromY] = this.camera.locate(this.room(this.picked));
    const cost = (room) => {
      const [x, y] = this.camera.locate(room);
      const ahead = (x - fromX) * across + (y - fromY) * down;
      const aside = Math.abs((x - fromX) * down + (y - fromY) * across);
      return ahead > 5 ? ahead + 2.5 * aside : Infinity;
    };
    const thatWay = this.rooms.filter((room) => cost(room) < Infinity);
    const [next] = thatWay.sort((a, b) => cost(a) - cost(b));
    if (!next) return;
    this.pick(next);
    this.trace(next);
    this.camera.reveal(next);
  }

  pick(room) {
    this.picked = room.dataset.room;
    for (const each of this.rooms) each.classList.toggle("moollm-picked", each === room);
    this.pane.setAttribute("aria-activedescendant", room.id);
  }

  /** Light the links of one room, which a crowded map would hide. */
  trace(room) {
    for (const { classList, dataset } of this.pane.querySelectorAll(".moollm-link")) {
      classList.toggle("moollm-traced", [dataset.tail, dataset.head].includes(room?.dataset.room));
    }
  }
}

function tool(text, name, onclick) {
  return html("button", { class: "moollm-button", title: name, "aria-label": name, onclick }, text);
}

export default liveView("map", ({ model, body, watch }) => {
  const map = new RoomMap(body, (message) => model.send(message));
  watch("chart", (chart) => map.update(chart));
  watch("unfolded", (rooms) => map.offerFold(rooms));
  const hear = (message) => map.hear(message);
  model.on("msg:custom", hear);
  // The window has no size until it is on the page.
  const resizing = new ResizeObserver(() => map.resized());
  resizing.observe(map.pane);
  return () => {
    resizing.disconnect();
    model.off("msg:custom", hear);
  };
});
