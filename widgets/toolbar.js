// The cursor's tools, with the pen's colours and the stamper's cards.

import { html } from "./base.js";

const COLOURS = ["red", "orange", "green", "blue", "purple", "black"];

export function toolbar({ model, watch, run }) {
  const pick = (tool, load = "") => model.send({ tool, load });
  const toolButton = ([tool, icon], index) =>
    html(
      "button",
      {
        class: "moollm-button",
        title: `${tool} (${index + 1})`,
        "aria-label": tool,
        onclick: () => pick(tool),
      },
      icon,
      html("span", {}, tool),
    );
  const swatch = (colour) =>
    html("button", {
      class: "moollm-swatch",
      style: `--pen: ${colour}`,
      title: colour,
      "aria-label": colour,
      onclick: () => pick("pen", colour),
    });
  const tools = model.get("cursor").tools.map(toolButton);
  const swatches = html("span", { class: "moollm-swatches" }, COLOURS.map(swatch));
  const deck = html("select", {
    "aria-label": "Card to stamp",
    onchange: () => pick("stamper", deck.value),
  });
  const undo = html("button", { class: "moollm-button moollm-undo" }, "Undo");
  undo.onclick = () => run("undo");

  watch("cursor", ({ tool, colour, cards, card }) => {
    for (const each of tools) each.ariaPressed = each.ariaLabel === tool;
    for (const each of swatches.children) each.ariaPressed = each.ariaLabel === colour;
    swatches.hidden = tool !== "pen";
    deck.hidden = tool !== "stamper";
    const prompt = cards.length > 0 ? "Choose a card" : "No card at hand";
    const options = cards.map(([address, name]) => html("option", { value: address }, name));
    deck.replaceChildren(html("option", { value: "", disabled: "" }, prompt), ...options);
    deck.value = card;
  });
  const about = { class: "moollm-toolbar", role: "group", "aria-label": "Tools" };
  return html("div", about, tools, swatches, deck, undo);
}
