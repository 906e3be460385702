// What a gesture means, as a command line. A place is { at: [x, y] }, or a spot, which has more.

const MOST_STOPS = 400;
const WOBBLE = 14; // A hand that strays no further between two things meant a straight line.

export const apart = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);

const typed = (place) => place.typed ?? place.at.map(Math.round).join(",");

/** The command for a press that was let go where it began, or null if there is none to run. */
export function clickCommand(tool, place) {
  return tool === "selector" ? null : `click at ${typed(place)}`;
}

/** The command for a press that went through some places. Only a pen or an eraser minds the way. */
export function dragCommand(tool, places, unit) {
  if (tool === "selector" && !isMovable(places[0])) return null;
  const ends = [places[0], places.at(-1)];
  const joinsSpots = ends.every((place) => place.address);
  const isRuled = joinsSpots && straightened(places, WOBBLE * unit).length === 2;
  let [start, ...stops] = isFreehand(tool) && !isRuled ? places : ends;
  for (let slack = unit; stops.length > 1; slack *= 2) {
    [start, ...stops] = straightened([start, ...stops], slack);
    if (stops.length <= MOST_STOPS) break;
  }
  return `drag from ${typed(start)} to ${stops.map(typed).join(" then ")}`;
}

export const isFreehand = (tool) => tool === "pen" || tool === "eraser";
export const isMovable = (place) => Boolean(place.address) && place.kind !== "door";

/** Drop the places that stray less than `slack` from a straight line (Ramer, Douglas, Peucker). */
function straightened(places, slack) {
  const [first, last] = [places[0], places.at(-1)];
  const strays = places.map((place) => strayFrom(place.at, first.at, last.at));
  const furthest = strays.indexOf(Math.max(...strays));
  if (strays[furthest] <= slack) return [first, last];
  const before = straightened(places.slice(0, furthest + 1), slack);
  return [...before, ...straightened(places.slice(furthest), slack).slice(1)];
}

function strayFrom(point, [x, y], [toX, toY]) {
  const [dx, dy] = [toX - x, toY - y];
  const along = ((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(1, Math.max(0, along));
  return apart(point, [x + share * dx, y + share * dy]);
}
