// The geometry of a pie: eight directions, counted clockwise from north, round a dead centre.

export const HUB = 52;
export const RIM = 108;

export const ARROWS = { ArrowUp: 0, ArrowRight: 2, ArrowDown: 4, ArrowLeft: 6 };
export const KEYPAD = { 8: 0, 9: 1, 6: 2, 3: 3, 2: 4, 1: 5, 4: 6, 7: 7 };

/** The point at a distance from the centre, in a direction that need not be whole. */
export function toward(direction, radius) {
  const angle = (direction * Math.PI) / 4;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

/** The direction of a point, however far out it is, or null in the dead centre. */
export function directionOf(x, y) {
  if (Math.hypot(x, y) < HUB) return null;
  return (Math.round((4 * Math.atan2(x, -y)) / Math.PI) + 8) % 8;
}

/** The SVG path of a slice. */
export function wedgeOutline(direction) {
  const inner = HUB + 4;
  const corner = (side, radius) => toward(direction + side * (0.5 - 2 / radius), radius).join(" ");
  return `M${corner(-1, inner)} L${corner(-1, RIM)} A${RIM} ${RIM} 0 0 1 ${corner(1, RIM)}
          L${corner(1, inner)} A${inner} ${inner} 0 0 0 ${corner(-1, inner)} Z`;
}

/** Where an arrow key leads among the directions in use. Up then Right stops at northeast. */
export function steer(used, from, arrow) {
  const turn = (a, b) => ((b - a + 12) % 8) - 4;
  if (from !== null && Math.abs(turn(from, arrow)) === 2) {
    const between = (from + turn(from, arrow) / 2 + 8) % 8;
    if (used.includes(between)) return between;
  }
  const distance = (direction) => Math.abs(turn(arrow, direction)) + (direction === from ? 0.5 : 0);
  return [...used].sort((a, b) => distance(a) - distance(b))[0] ?? null;
}
