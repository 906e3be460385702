// What is seen of a floor: the kernel's picture, with the drawing, the cursor and a sketch on it.

import { svg } from "./base.js";
import { FloorCamera } from "./floor_camera.js";
import { apart, isFreehand, isMovable } from "./gestures.js";
import { Ink } from "./ink.js";

const SNAP = 26; // Floor units, at the usual size. A pen is pulled less, so that it can draw near.
const PEN_SNAP = 15;
const TOKEN_REACH = 15; // From the centre of a token to just past its edge.

const onScreen = ([x, y]) => `${x},${-y}`;

export class FloorCanvas {
  scene = { spots: [] };
  artist = ""; // The address of the turtle that is drawing.
  dropped = null; // The address of what a hand has dragged, which need not glide there again.

  /** It fills `pane`. `isPan(press)` says whether a press of the main button may pan. */
  constructor(pane, askForWhole, isPan) {
    this.ink = new Ink(askForWhole, (pen) => this.carry(pen));
    [this.ground, this.backdrop, this.marks, this.sketches] = [1, 2, 3, 4].map(() => svg("g"));
    this.ring = svg("circle", { class: "moollm-ring" });
    this.icon = svg("text", { x: 15, y: -11 });
    this.cursor = svg("g", { class: "moollm-cursor" }, this.ring, this.icon);
    const layers = [this.ground, this.backdrop, this.ink.layer, this.sketches, this.marks];
    this.element = svg("svg", { "aria-hidden": "true" }, layers, this.cursor);
    this.camera = new FloorCamera(pane, this.element, isPan);
    pane.append(this.element);
  }

  /** The floor units in what is one unit of the usual room, seen whole. It shrinks with a zoom. */
  get grain() {
    return this.scene.unit / this.camera.closeness;
  }

  stop() {
    this.ink.stop();
    this.camera.stop();
  }

  markOf(address) {
    return [...this.marks.children].find((each) => each.dataset.address === address);
  }

  show(scene) {
    const before = this.scene;
    this.scene = scene;
    this.camera.cover(scene, scene.room === before.room);
    this.element.classList.toggle("moollm-unlit", scene.dark);
    this.element.classList.toggle("moollm-coloured", Boolean(scene.background));
    this.element.style.setProperty("--floor", scene.background || null);
    this.ground.innerHTML = scene.ground; // The kernel has escaped these.
    this.marks.innerHTML = scene.marks;
    if (scene.room === before.room) this.glide(before.spots);
  }

  /** Let whatever has moved slide from where it was. */
  glide(earlier) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const { address, at } of this.scene.spots) {
      const was = earlier.find((each) => each.address === address)?.at;
      const mark = this.markOf(address);
      if (!was || !mark || apart(was, at) === 0 || address === this.dropped) continue;
      const translate = [`${was[0] - at[0]}px ${at[1] - was[1]}px`, "0 0"];
      mark.animate({ translate }, { duration: 260, easing: "ease-out" });
    }
    this.dropped = null;
  }

  /** Keep the turtle at the tip of the line that it is drawing. */
  carry(pen) {
    const turtle = this.markOf(this.artist);
    if (!turtle) return;
    if (pen) for (const gliding of turtle.getAnimations()) gliding.cancel();
    turtle.style.transform = pen ? `translate(${pen[0]}px, ${pen[1]}px)` : "";
    turtle.firstChild.style.transform = pen ? `scale(${this.scene.unit}) rotate(${pen[2]}deg)` : "";
  }

  /** The floor's coordinates of a pointer, kept within the walls. */
  pointAt({ clientX, clientY }) {
    const toFloor = this.element.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toFloor);
    const wall = 200 * this.scene.unit;
    return [x, -y].map((part) => Math.max(-wall, Math.min(wall, part)));
  }

  /** The nearest point at which a dropped thing lies wholly inside the walls and their doors. */
  inside(at) {
    const { unit, scale } = this.scene;
    const furthest = Math.floor(190 * unit - TOKEN_REACH * scale);
    return at.map((part) => Math.round(Math.max(-furthest, Math.min(furthest, part))));
  }

  inWindow([x, y]) {
    return new DOMPoint(x, -y).matrixTransform(this.element.getScreenCTM());
  }

  /** The nearest spot that the tool is pulled to, or else the point itself. */
  snapped(at, tool) {
    const pulls = ({ kind }) => tool !== "eraser" && (tool !== "stamper" || kind === "card");
    const range = (spot) =>
      Math.max((tool === "pen" ? PEN_SNAP : SNAP) * this.grain, TOKEN_REACH * this.sizeOf(spot));
    const gap = (spot) => apart(spot.at, at) - (spot.kind === "door" ? 10 * this.scene.unit : 0);
    const near = this.scene.spots.filter((spot) => pulls(spot) && gap(spot) <= range(spot));
    return near.sort((a, b) => gap(a) - gap(b))[0] ?? { at };
  }

  sizeOf({ kind }) {
    return kind === "door" || kind === "turtle" ? this.scene.unit : this.scene.scale;
  }

  point(place, { tool, tools, eraser }) {
    this.cursor.style.display = place ? "" : "none";
    for (const mark of this.marks.children) {
      mark.classList.toggle("moollm-snapped", mark.dataset.address === (place?.address ?? null));
    }
    if (!place) return;
    const [x, y] = place.at;
    this.cursor.style.transform = `translate(${x}px, ${-y}px) scale(${this.grain})`;
    this.cursor.classList.toggle("moollm-snapped", Boolean(place.address));
    const loose = tool === "eraser" ? eraser * this.camera.closeness : 3;
    const radius = place.address ? 20 * Math.max(1, this.sizeOf(place) / this.grain) : loose;
    this.ring.style.r = `${radius}px`;
    this.icon.textContent = Object.fromEntries(tools)[tool];
  }

  /** Show what a drag will do. Returns the sketch, to be passed in again as the drag goes on. */
  sketch(places, { tool, colour, eraser }, sketch) {
    sketch ??= this.sketches.appendChild(svg("polyline", { class: `moollm-sketch-${tool}` }));
    const [first, last] = [places[0], places.at(-1)];
    const shown = isFreehand(tool) ? places : [first, last];
    sketch.setAttribute("points", shown.map((place) => onScreen(place.at)).join(" "));
    sketch.setAttribute("stroke-width", (tool === "eraser" ? 2 * eraser : 2) * this.scene.unit);
    sketch.style.setProperty("--pen", colour);
    if (tool === "selector" && isMovable(first)) {
      const [across, up] = [last.at[0] - first.at[0], last.at[1] - first.at[1]];
      this.markOf(first.address)?.style.setProperty("translate", `${across}px ${-up}px`);
      this.dropped = first.address;
    }
    return sketch;
  }

  rubOut(sketch) {
    sketch?.remove();
    for (const mark of this.marks.children) mark.style.translate = "";
  }
}
