// The floor, by mouse and by keyboard. A gesture is sketched here, and sent as a command line.

import { html, liveView } from "./base.js";
import { apart, clickCommand, dragCommand, isFreehand, isMovable } from "./gestures.js";
import { Popup } from "./popup.js";
import { zoomButtons, zoomByKey } from "./floor_camera.js";
import { FloorCanvas } from "./floor_canvas.js";
import { toolbar } from "./toolbar.js";

const STEPS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const STRIDE = 20;
const LEAST_STROKE = 4;
const KEYS =
  "Arrows move, N and P go to the next and previous thing, Enter clicks, " +
  "Space starts and ends a drag, M opens a menu, 1 to 5 choose a tool, " +
  "+ and - zoom, 0 shows all, Shift and arrows pan.";
const PANNING = "Drag the bare floor to pan.";
const PANNING_WITH_A_TOOL = "Hold Shift to pan.";
const ADVICE = {
  selector: "Click for a menu, or drag to move something.",
  pen: "Drag to draw. A line snaps to things at its ends.",
  eraser: "Drag across lines and links to rub them out.",
  linker: "Drag from one thing to another.",
  stamper: "Click to put a copy of the card in play.",
};

class Floor {
  at = [0, 0]; // Where the hand is. The cursor may have snapped away from it.
  place = null;
  drag = null; // { places, sketch, moved }, while the tool is held down.
  flicking = null; // Where the press that opened the menu began, until it is let go.
  flicked = null; // Where it was let go, if that was before the menu came.
  visited = null; // The address that N or P last went to.
  expected = new Map(); // What to do with the kernel's answer, by ticket.
  unanswered = 0; // Gestures, whose lines have been sketched already and need no tracing.

  constructor(model, run) {
    this.model = model;
    this.status = html("div", { class: "moollm-status moollm-quiet", role: "status" });
    this.pane = html("div", {
      class: "moollm-plan",
      tabindex: 0,
      role: "application",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.slide(event),
      onpointerup: (event) => this.letGo(event),
      onpointercancel: () => this.abandon(),
      onpointerleave: () => this.drag || this.popup.isOpen || this.rest(),
      oncontextmenu: (event) => event.preventDefault(),
      onkeydown: (event) => this.type(event),
      onblur: () => this.abandon(),
    });
    const redraw = () => model.send({ redraw: true });
    this.canvas = new FloorCanvas(this.pane, redraw, (press) => this.isPan(press));
    this.canvas.camera.onZoom = () => this.cursor.tool && this.settle();
    this.popup = new Popup(run, this.pane);
  }

  get cursor() {
    return this.model.get("cursor");
  }

  show(scene) {
    if (scene.room !== this.canvas.scene.room) {
      this.abandon();
      this.popup.close();
      this.place = null;
    }
    this.canvas.show(scene);
    this.pane.ariaLabel = `Floor of ${scene.name}. ${KEYS}`;
  }

  /** Follow the kernel's cursor, unless a hand is on the floor. */
  settle() {
    const isInUse = this.pane.matches(":hover, :focus") || this.popup.isOpen;
    if (isInUse && this.place) this.moveTo(this.at);
    else this.rest();
  }

  rest() {
    const { at, tool } = this.cursor;
    this.at = at ?? this.at;
    this.point(at && this.canvas.snapped(at, tool));
  }

  point(place) {
    this.place = place;
    this.canvas.point(place, this.cursor);
    const { name, kind, state } = place ?? {};
    const about = [kind === "door" ? `Door: ${name}` : name, state].filter(Boolean).join(", ");
    const forMouse = this.cursor.game ? "Click for a menu." : ADVICE[this.cursor.tool];
    const panning = this.cursor.tool === "selector" ? PANNING : PANNING_WITH_A_TOOL;
    const forZoom = this.canvas.camera.moved ? ` ${panning}` : "";
    const advice = this.pane.matches(":focus-visible") ? KEYS : forMouse + forZoom;
    const text = about || advice;
    if (this.status.textContent !== text) this.status.textContent = this.status.title = text;
  }

  moveTo(at) {
    const { drag, canvas } = this;
    const { tool } = this.cursor;
    this.at = at;
    const isDragging = drag && !this.cursor.game;
    if (isDragging) drag.moved ||= apart(drag.from, at) > LEAST_STROKE * canvas.grain;
    const isCarrying = drag?.moved && tool === "selector" && isMovable(drag.places[0]);
    const reached = { at: isCarrying ? canvas.inside(at) : at };
    this.point(isCarrying ? reached : canvas.snapped(at, tool));
    if (!isDragging) return;
    const [first] = drag.places;
    const isLeaving = drag.places.length === 1 && first === this.place;
    if (!drag.moved || (isLeaving && tool !== "selector")) return;
    if (tool === "selector" && !isMovable(first)) return;
    drag.places.push(reached);
    drag.sketch = canvas.sketch(this.trail(), this.cursor, drag.sketch);
  }

  /** The places dragged through. It snaps only at its ends, and not to what is being moved. */
  trail() {
    const { places } = this.drag;
    const { tool } = this.cursor;
    if (tool === "selector" || !this.place.address) return places;
    const isOnTheWay = (place) => this.canvas.snapped(place.at, tool) !== this.place;
    const last = isFreehand(tool) ? Math.max(0, places.findLastIndex(isOnTheWay)) : 0;
    return [...places.slice(0, last + 1), this.place];
  }

  begin() {
    this.drag = { from: this.at, places: [this.place], sketch: null, moved: false };
  }

  finish() {
    const { places, sketch, moved } = this.drag;
    const trail = this.trail();
    this.drag = null;
    if (!moved || places.length === 1) return this.click(places[0]);
    this.gesture(dragCommand(this.cursor.tool, trail, this.canvas.grain), sketch);
  }

  abandon() {
    if (this.drag) this.canvas.rubOut(this.drag.sketch);
    this.drag = null;
  }

  click(place) {
    const command = clickCommand(this.cursor.tool, place);
    if (command) this.gesture(command);
    else this.openMenu(place);
  }

  gesture(command, sketch) {
    if (!command) return this.canvas.rubOut(sketch);
    this.unanswered += 1;
    this.ask({ command }, () => {
      this.unanswered -= 1;
      this.canvas.rubOut(sketch);
    });
  }

  openMenu({ address, at }) {
    if (!address) return;
    this.ask({ pie: address }, ({ menu }) => {
      this.popup.open(menu, this.canvas.inWindow(at));
      if (this.flicked) this.popup.flick(this.flicked, true); // The hand outran the kernel.
      this.flicked = null;
    });
  }

  ask(message, then) {
    const ticket = Math.random();
    this.expected.set(ticket, then);
    const unheard = () => message.command && this.hear({ ticket }); // Its sketch must go.
    this.model.send({ ...message, ticket }).then((wasHeard) => wasHeard || unheard());
  }

  hear(answer) {
    this.expected.get(answer.ticket)?.(answer);
    this.expected.delete(answer.ticket);
  }

  /** Whether a press would use no tool, so that it may pan. */
  isPan(press) {
    if (press.shiftKey) return true;
    const { tool, game } = this.cursor;
    const place = this.canvas.snapped(this.canvas.pointAt(press), tool);
    return tool === "selector" && (game || !isMovable(place));
  }

  press(event) {
    this.pane.setPointerCapture(event.pointerId);
    this.moveTo(this.canvas.pointAt(event));
    if (event.button === 0 && !event.shiftKey) this.begin();
    if (event.button !== 2) return;
    event.preventDefault(); // Or the floor would take the focus back from the menu.
    [this.flicking, this.flicked] = [[event.clientX, event.clientY], null];
    this.openMenu(this.canvas.snapped(this.at, "selector"));
  }

  slide(event) {
    if (this.flicking) this.popup.flick(event, false);
    else if (this.canvas.camera.isPanning) this.abandon();
    else if (!this.popup.isOpen) this.moveTo(this.canvas.pointAt(event));
  }

  letGo(event) {
    const isFlick = this.flicking && apart(this.flicking, [event.clientX, event.clientY]) > 30;
    this.flicking = null;
    if (isFlick && this.popup.isOpen) this.popup.flick(event, true);
    else if (isFlick) this.flicked = event;
    else if (this.canvas.camera.isPanning) this.abandon();
    else if (this.drag) this.finish();
  }

  type(event) {
    if (event.shiftKey && zoomByKey(this.canvas.camera, event)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const { key } = event;
    const [tool] = this.cursor.tools[Number(key) - 1] ?? [];
    if (!this.place) this.moveTo(this.at);
    if (key in STEPS) this.step(STEPS[key]);
    else if (key === "n" || key === "p") this.visit(key === "n" ? 1 : -1);
    else if (key === "m") this.openMenu(this.canvas.snapped(this.at, "selector"));
    else if ((key === "Enter" || key === " ") && this.drag) event.repeat || this.finish();
    else if (key === "Enter") event.repeat || this.click(this.place);
    else if (key === " ") event.repeat || this.begin();
    else if (key === "Escape" && this.drag) this.abandon();
    else if (key === "Escape") this.pane.blur();
    else if (tool && !this.drag) this.model.send({ tool, load: "" });
    else if (!zoomByKey(this.canvas.camera, event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  step(direction) {
    const { scene, grain, camera } = this.canvas;
    const within = (part) => Math.max(-200 * scene.unit, Math.min(200 * scene.unit, part));
    const from = this.drag ? this.at : camera.nearestSeen(this.at);
    this.moveTo(from.map((part, axis) => within(part + STRIDE * grain * direction[axis])));
    camera.bringIntoView(this.at);
  }

  visit(onward) {
    const { spots } = this.canvas.scene;
    const index = spots.findIndex((spot) => spot.address === this.visited);
    const next = spots.at((index < 0 && onward < 0 ? -1 : index + onward) % spots.length);
    if (!next) return;
    this.visited = next.address;
    this.moveTo(next.at);
    this.canvas.camera.bringIntoView(next.at);
  }
}

export default liveView("floor", ({ model, body, watch, run }) => {
  const floor = new Floor(model, run);
  const { canvas } = floor;
  const hear = (answer) => floor.hear(answer);
  const zooming = zoomButtons(canvas.camera, "floor");
  const foot = html("div", { class: "moollm-foot" }, floor.status, zooming);
  body.append(toolbar({ model, watch, run }), floor.pane, foot, floor.popup.element);
  body.toggleAttribute("data-jp-suppress-context-menu");
  model.on("msg:custom", hear);
  watch("scene", (scene) => {
    floor.show(scene);
    floor.settle();
  });
  watch("backdrop", (markup) => (canvas.backdrop.innerHTML = markup)); // The kernel's own <image>.
  watch("cursor", () => floor.settle());
  watch("ink", (change) => {
    canvas.carry(null);
    canvas.artist = change.by;
    canvas.ink.change(change, floor.unanswered === 0, model.get("scene").unit);
  });
  return () => {
    model.off("msg:custom", hear);
    canvas.stop();
  };
});
