// What is carried: a row for each thing, with a button for each thing to do with it.

import { html, liveView } from "./base.js";
import { iconOf } from "./wording.js";

function drawInventory({ model, body, watch, run }) {
  let opened = []; // The thing whose submenus are open, then their labels.

  /** A button, and after it those of its submenu while that is open. */
  function button(trail, { label, icon, command, hint, enabled, submenu }) {
    const path = [...trail, label];
    const isOpen = path.every((step, depth) => opened[depth] === step);
    function onclick({ detail }) {
      if (submenu.length > 0) {
        opened = isOpen ? trail : path;
        show(model.get("sections"));
      } else if (detail < 2) {
        opened = [];
        run(command); // Rows move after one click, so a second would hit another thing.
      }
    }
    const own = html(
      "button",
      {
        class: "moollm-button",
        title: hint || command,
        disabled: !enabled,
        "aria-label": [...path.slice(1), path[0]].join(" "),
        "aria-expanded": submenu.length > 0 && String(isOpen),
        onclick,
      },
      icon && `${icon} `,
      submenu.length > 0 ? `${label} ›` : label,
    );
    if (!isOpen || submenu.length === 0) return [own];
    const inner = submenu.flatMap((each) => button(path, each));
    return [own, html("span", { class: "moollm-buttons moollm-submenu" }, inner)];
  }

  const row = ({ label, note, buttons, ...sign }) =>
    html(
      "li",
      {},
      html(
        "span",
        { class: "moollm-thing" },
        iconOf(sign),
        html("strong", {}, label),
        note && html("span", { class: "moollm-quiet" }, note),
      ),
      html("span", { class: "moollm-buttons" }, buttons.flatMap((each) => button([label], each))),
    );

  function section({ label, items, markup }) {
    if (!items) return Object.assign(html("div"), { innerHTML: markup }); // Escaped by the kernel.
    if (items.length === 0) return "";
    const heading = html("div", { class: "moollm-heading" }, label);
    return html("section", {}, heading, html("ul", { "aria-label": label }, items.map(row)));
  }

  /** Redraw, keeping the focus on the same button or the one that takes its place. */
  function show(sections) {
    const buttons = () => [...body.querySelectorAll("button:enabled")];
    const place = buttons().indexOf(document.activeElement);
    const name = document.activeElement?.ariaLabel;
    body.replaceChildren(...sections.map(section));
    if (place < 0) return;
    const same = buttons().find((each) => each.ariaLabel === name);
    (same ?? buttons()[place] ?? buttons().at(-1) ?? body).focus({ preventScroll: true });
  }

  body.tabIndex = -1;
  watch("sections", show);
}

export default liveView("inventory", drawInventory);
