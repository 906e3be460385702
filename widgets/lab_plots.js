// The lab's plots. Each has its lines' latest values above it, and a mark where a slider moved.

import { html, svg } from "./base.js";

const MARGINS = { left: 38, right: 10, top: 6, bottom: 16 };

/** Write a number briefly. */
export function figure(number, digits = 3) {
  const notation = Math.abs(number) >= 1e5 ? "compact" : "standard";
  const isWhole = Math.abs(number) >= 1000 && notation === "standard";
  const maximumSignificantDigits = isWhole ? 5 : digits;
  return number.toLocaleString("en", { notation, maximumSignificantDigits });
}

export function plotPanel() {
  const element = html("div", { class: "moollm-lab-plots" });
  const advice = "Nothing to plot. Name something, as in: %room lab food=fridge.food";
  let redraw = () => {};
  const sizes = new ResizeObserver(() => redraw());
  sizes.observe(element);

  function show(frame, setup) {
    redraw = () => show(frame, setup);
    if (element.querySelectorAll("figure").length !== frame.plots.length || !element.firstChild) {
      const figures = frame.plots.map(() => html("figure", {}, html("figcaption"), svg("svg")));
      element.replaceChildren(...figures);
      if (!figures.length) element.append(html("p", { class: "moollm-quiet" }, advice));
    }
    let count = 0;
    frame.plots.forEach(([title, named], index) => {
      const [caption, drawing] = element.children[index].children;
      const colourOf = (name) =>
        setup.named.includes(name) ? name : setup.colours[count++ % setup.colours.length];
      const lines = named.map(([name, points]) => ({ name, points, colour: colourOf(name) }));
      caption.replaceChildren(html("b", {}, title), ...lines.map((line) => key(line, title)));
      const least = title === setup.needs ? setup.full : 0;
      drawing.replaceChildren(...chart(lines, frame, least, drawing.getBoundingClientRect()));
    });
  }

  return { element, show, stop: () => sizes.disconnect() };
}

function key({ name, points, colour }, title) {
  const words = `${name === title ? "" : name} ${figure(points.at(-1)[1])}`;
  return html("span", {}, html("i", { style: `background: ${colour}` }), words);
}

/** Return the least round number that is not below a positive one. */
function roundUp(number) {
  const unit = 10 ** Math.floor(Math.log10(number));
  return unit * [1, 1.5, 2, 3, 4, 5, 6, 8, 10].find((each) => unit * each >= number * (1 - 1e-9));
}

function* chart(lines, { first, tick, marks }, leastTop, { width, height }) {
  if (!width) return;
  const levels = lines.flatMap(({ points }) => points.map(([, level]) => level));
  const [lowest, highest] = [Math.min(...levels), Math.max(...levels, leastTop)];
  const low = lowest < 0 ? -roundUp(-lowest) : 0;
  const high = highest > 0 ? roundUp(highest) : low ? 0 : 1;
  const span = roundUp(Math.max(20, tick - first));
  const { left, right, top, bottom } = MARGINS;
  const x = (at) => left + ((width - left - right) * (at - first)) / span;
  const y = (level) => top + ((height - top - bottom) * (high - level)) / (high - low);
  const text = (words, at) => svg("text", { "text-anchor": "end", ...at }, words);

  for (const level of [low, low && high ? 0 : (low + high) / 2, high]) {
    yield svg("path", { class: "moollm-lab-rule", d: `M${left} ${y(level)}H${width - right}` });
    yield text(figure(level), { x: left - 5, y: y(level) + 4 });
  }
  yield text(`${first}`, { x: left, y: height - 3, "text-anchor": "start" });
  yield text(`tick ${first + span}`, { x: width - right, y: height - 3 });
  for (const [at] of marks) {
    yield svg("path", { class: "moollm-lab-mark", d: `M${x(at)} ${top}V${height - bottom}` });
  }
  for (const { points, colour } of lines) {
    const path = points.map(([at, level]) => `${x(at).toFixed(1)},${y(level).toFixed(1)}`);
    const [cx, cy] = path.at(-1).split(",");
    yield svg("polyline", { points: path.join(" "), stroke: colour });
    yield svg("circle", { cx, cy, r: 2.5, fill: colour });
  }
  for (const [at, name, value] of marks.slice(-1)) {
    const words = `${name} = ${value}`;
    const half = 3.2 * words.length; // About half its width. It keeps clear of the ticks' labels.
    const middle = Math.max(left + 24 + half, Math.min(x(at), width - right - 62 - half));
    if (width > 2 * half + 130) yield text(words, { x: middle, y: height - 3, "text-anchor": "middle" });
  }
}
