// What the console does outside its own pane: tabs for the others, full screen, and adding a cell.

import { html } from "./base.js";

const PANES = ["Floor", "Map", "Inventory", "Chat"];

/** Tabs for the panes. The styles read which one is selected, and hide those not needed. */
export function paneTabs({ model, watch }) {
  const list = html("div", { role: "tablist", "aria-label": "Panes", onkeydown: step });
  const onclick = () => model.send({ dismiss: true });
  const close = html("button", { class: "moollm-button moollm-dismiss", onclick }, "✕");

  function show(name) {
    for (const tab of list.children) {
      tab.setAttribute("aria-selected", tab.textContent === name);
      tab.tabIndex = tab.textContent === name ? 0 : -1;
    }
  }
  function step({ key, target }) {
    const tabs = [...list.children].filter((each) => each.offsetParent);
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = by && tabs.at((tabs.indexOf(target) + by) % tabs.length);
    next?.focus();
    next?.click();
  }
  const tab = (name, at) =>
    html("button", { role: "tab", "data-pane": PANES[at] ?? "guest", onclick: () => show(name) }, name);
  watch("guest_name", (guest) => {
    list.replaceChildren(...[...PANES, guest].filter(Boolean).map(tab));
    close.hidden = !guest;
    close.ariaLabel = close.title = `Close ${guest}`;
    show(guest || PANES[0]);
  });
  return { element: html("div", { class: "moollm-tabs" }, list, close), show };
}

export function fullScreenButton() {
  function toggle({ currentTarget }) {
    if (document.fullscreenElement) document.exitFullscreen();
    else currentTarget.closest(".moollm-desk-space").requestFullscreen();
  }
  const icon = html("span", { class: "moollm-corners" });
  const names = { title: "Full screen", "aria-label": "Full screen" };
  const hidden = document.fullscreenEnabled ? false : "";
  return html("button", { class: "moollm-button", ...names, hidden, onclick: toggle }, icon);
}

/** Add a code cell below the one that holds `element`, or else last. Returns what to tell the user. */
export function addCell(model, element, source) {
  const notebook = model.widget_manager?.context?.model?.sharedModel;
  if (!notebook?.insertCell) return "Copy this into a cell: one cannot be added from here.";
  const own = element.closest(".jp-Cell")?.dataset.windowedListIndex;
  const at = own ? Number(own) + 1 : notebook.cells.length;
  notebook.insertCell(at, { cell_type: "code", source, metadata: { trusted: true } });
  return own ? "This is now a cell, below the console." : "This is now the notebook's last cell.";
}
