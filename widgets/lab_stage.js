// The lab's stage: the kernel's drawing of the rooms, with a token for each character on top.

import { html, svg } from "./base.js";

const MOST_GLIDING = 300; // Characters. More than this jump from seat to seat.

/** `onChoose(name)` is called when a character is clicked. */
export function stagePanel(onChoose) {
  const element = html("div", { class: "moollm-lab-stage", role: "img" });
  const layer = svg("g");
  let [tokens, names, seats, followed] = [[], [], [], undefined];

  function showRooms(drawing) {
    element.innerHTML = drawing; // The kernel has escaped it.
    element.firstChild.append(layer);
  }

  function showTokens(looks) {
    names = looks.map(([name]) => name);
    tokens = looks.map(([name, emoji, colour]) =>
      svg(
        "g",
        { class: "moollm-lab-token", onclick: () => onChoose(name) },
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

  return { element, showRooms, showTokens, seat };
}
