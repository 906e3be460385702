// The drawing on a floor. The kernel sends each change, and new lines are traced out over time.

import { svg } from "./base.js";

const PACE = 0.45; // Floor units a millisecond, for a drawing that is short enough.
const LONGEST_TRACING = 3000; // Milliseconds.
const LONGEST_WAITING = 10000; // The pauses that WAIT asks for are shortened to fit in this.

export class Ink {
  layer = svg("g", { class: "moollm-ink" });
  serial = null; // Of the last change that was made.
  waiting = []; // The lines that are still to be traced.
  pace = PACE;
  patience = 1; // The share of each pause that is kept.
  frame = null;

  /** `follow([x, y, heading])` is told where the pen is, in SVG's terms, and null when it stops. */
  constructor(askForWhole, follow) {
    this.askForWhole = askForWhole;
    this.follow = follow;
  }

  change({ serial, whole, at, remove, add, fresh }, animate, unit) {
    if (serial === this.serial) return;
    if (!whole && serial - 1 !== this.serial) return this.askForWhole();
    this.serial = serial;
    const lines = add.map(inkLine);
    const old = [...this.layer.children];
    if (whole || at < old.length) this.trace(Infinity);
    for (const line of whole ? old : old.slice(at, at + remove)) line.remove();
    const next = whole ? null : (old[at + remove] ?? null);
    for (const line of lines) this.layer.insertBefore(line, next);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (fresh && animate && !isStill) this.begin(lines, add, unit);
  }

  begin(lines, strokes, unit) {
    for (const [index, line] of lines.entries()) this.waiting.push(untraced(line, strokes[index]));
    const pauses = this.waiting.reduce((sum, each) => sum + each.pause, 0);
    this.patience = Math.min(1, LONGEST_WAITING / pauses);
    const length = this.waiting.reduce((sum, each) => sum + each.lengths.at(-1) - each.gone, 0);
    this.pace = Math.max(PACE * unit, length / LONGEST_TRACING);
    let then = performance.now();
    const step = () => {
      const now = performance.now();
      this.trace((now - then) * this.pace);
      then = now;
      if (this.waiting.length > 0) this.frame = requestAnimationFrame(step);
    };
    this.stop();
    step();
  }

  /** Move the pen on by a distance. */
  trace(distance) {
    let done = 0;
    for (const each of this.waiting) {
      const paused = Math.min(each.pause, distance / this.pace / this.patience);
      each.pause -= paused;
      if (each.pause > 0) {
        this.follow(showPart(each));
        break;
      }
      distance = Math.max(0, distance - paused * this.pace * this.patience);
      const left = each.lengths.at(-1) - each.gone;
      if (distance < left) {
        each.gone += distance;
        this.follow(showPart(each));
        break;
      }
      distance -= left;
      if (each.words.length > 1) each.line.setAttribute("points", each.words.join(" "));
      each.line.classList.remove("moollm-untraced");
      done += 1;
    }
    this.waiting.splice(0, done);
    if (this.waiting.length === 0) this.follow(null);
    this.layer.classList.toggle("moollm-tracing", this.waiting.length > 0);
  }

  stop() {
    cancelAnimationFrame(this.frame);
  }
}

/** Make a stroke's element. One that erases is wider, or a line's soft edge would be left. */
function inkLine([colour, width, points, { fill, text, erases } = {}]) {
  const [x, y] = points.split(/[ ,]/, 2);
  const line = text
    ? svg("text", { x, y, "font-size": width }, text)
    : svg("polyline", { points, stroke: colour });
  line.style.setProperty("--width", `${width * 1.15 + (erases ? 2 : 0)}px`);
  line.style.setProperty("--pen", colour);
  if (fill) line.style.setProperty("--fill", fill);
  if (erases) line.classList.add("moollm-erasing");
  return line;
}

/** Blank a line, and measure how far along it each of its points is. */
function untraced(line, [, width, path, { text, wait = 0 } = {}]) {
  const words = path.split(" ", text || !width ? 1 : undefined); // These appear all at once.
  const points = words.map((word) => word.split(",").map(Number));
  const lengths = [0];
  for (const [index, [x, y]] of points.slice(1).entries()) {
    lengths.push(lengths[index] + Math.hypot(x - points[index][0], y - points[index][1]));
  }
  if (words.length > 1) line.removeAttribute("points");
  line.classList.add("moollm-untraced");
  return { line, words, points, lengths, gone: 0, pause: (wait * 1000) / 60 };
}

function showPart({ line, words, points, lengths, gone }) {
  const next = lengths.findIndex((length) => length > gone);
  if (next < 1) return null;
  const [[x, y], [toX, toY]] = [points[next - 1], points[next]];
  const share = (gone - lengths[next - 1]) / (lengths[next] - lengths[next - 1]);
  const tip = [x + share * (toX - x), y + share * (toY - y)];
  if (gone > 0) line.setAttribute("points", [...words.slice(0, next), tip].join(" "));
  return [...tip, (Math.atan2(toX - x, y - toY) * 180) / Math.PI];
}
