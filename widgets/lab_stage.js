// The lab's stage: the kernel's drawing of the rooms, with a token for each character on top.

import { html, svg } from "./base.js";
import { Camera } from "./camera.js";

const MOST_GLIDING = 300; // Characters. More than this jump from seat to seat.
const LEAST_SCALE = 0.3;
const MOVES = {
  ArrowLeft: (camera) => camera.settle(60, 0),
  ArrowRight: (camera) => camera.settle(-60, 0),
  ArrowUp: (camera) => camera.settle(0, 60),
  ArrowDown: (camera) => camera.settle(0, -60),
  "+": (camera) => camera.zoom(1.25),
  "=": (camera) => camera.zoom(1.25),
  "-": (camera) => camera.zoom(0.8),
  0: (camera) => camera.frame(),
};

/** `onChoose(name)` is called when a character is clicked. */
export function stagePanel(onChoose) {
  const element = html("div", { class: "moollm-lab-stage", role: "img", tabindex: 0 });
  const camera = new Camera(element);
  const sizes = new ResizeObserver(() => frame());
  sizes.observe(element);
  element.onkeydown = (event) => {
    const act = MOVES[event.key];
    if (!act || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act(camera);
  };
  const layer = svg("g");
  let [tokens, names, seats, followed] = [[], [], [], undefined];

  /** Show it all or, if a map would be too small to read, the rooms around the player's. */
  function frame() {
    if (!camera.drawing || !element.clientWidth) return;
    camera.frame(camera.fittingScale() < LEAST_SCALE && element.querySelector(".moollm-lab-room"));
  }

  function showRooms(drawing) {
    element.innerHTML = drawing; // The kernel has escaped it.
    camera.drawing = element.firstChild;
    camera.drawing.append(layer);
    frame();
  }

  function showTokens(looks) {
    names = looks.map(([name]) => name);
    tokens = looks.map(([name, emoji, colour]) =>
      svg(
        "g",
        { class: "moollm-lab-token", onclick: () => camera.dragged || onChoose(name) },
        svg("title", {}, name),
        svg("circle", { r: emoji ? 10 : 8.6, fill: emoji ? "transparent" : colour }),
        emoji
          ? svg("text", { "font-size": 15.5 }, emoji)
          : looks.length <= 40 && svg("text", { "font-size": 10, fill: "#fff" }, [...name][0]),
      ),
    );
    seat(seats, followed);
    layer.replaceChildren(...tokens);
    layer.classList.toggle("moollm-lab-gliding", tokens.length <= MOST_GLIDING);
    element.setAttribute("aria-label", `The rooms, with ${tokens.length} characters`);
  }

  function seat(newSeats, newFollowed) {
    [seats, followed] = [newSeats, newFollowed];
    tokens.forEach((token, index) => {
      const [x, y, size] = seats[index] ?? [0, 0, 0];
      const place = `translate(${x}px, ${y}px) scale(${size / 20})`;
      if (token.place !== place) token.style.transform = token.place = place;
      token.classList.toggle("moollm-lab-followed", names[index] === followed);
    });
  }

  return { element, showRooms, showTokens, seat, stop: () => sizes.disconnect() };
}
