// What is carried: a row for each thing, with a button for each thing to do with it.

import { html, liveView } from "./base.js";

function drawInventory({ body, watch, run }) {
  const button = (thing, { label, command, hint, on }) =>
    html(
      "button",
      {
        class: "moollm-button",
        title: hint || command,
        disabled: !on,
        "aria-label": `${label} ${thing}`,
        onclick: (event) => event.detail < 2 && run(command), // Rows move between two clicks.
      },
      label,
    );

  const row = ({ label, note, buttons }) =>
    html(
      "li",
      {},
      html(
        "span",
        { class: "moollm-thing" },
        html("strong", {}, label),
        note && html("span", { class: "moollm-quiet" }, note),
      ),
      html("span", { class: "moollm-buttons" }, buttons.map((each) => button(label, each))),
    );

  function section({ label, items, markup }) {
    if (!items) return Object.assign(html("div"), { innerHTML: markup }); // Escaped by the kernel.
    if (items.length === 0) return "";
    const heading = html("div", { class: "moollm-heading" }, label);
    return html("section", {}, heading, html("ul", { "aria-label": label }, items.map(row)));
  }

  body.tabIndex = -1;
  watch("sections", (sections) => {
    const buttons = () => [...body.querySelectorAll("button:enabled")];
    const place = buttons().indexOf(document.activeElement);
    const name = document.activeElement?.ariaLabel;
    body.replaceChildren(...sections.map(section));
    if (place < 0) return;
    const same = buttons().find((each) => each.ariaLabel === name);
    (same ?? buttons()[place] ?? buttons().at(-1) ?? body).focus({ preventScroll: true });
  });
}

export default liveView("inventory", drawInventory);
