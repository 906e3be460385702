// The map's search box, which suggests rooms as their names are typed.

import { html } from "./base.js";

const MOST_SUGGESTIONS = 8;

export class RoomSearch {
  id = `moollm-search-${Math.random().toString(36).slice(2)}`;
  rooms = []; // The path and the name of each room that may be suggested.
  matches = [];
  chosen = 0;
  isSettled = false; // Whether what the box holds has been looked up already.

  /** `open` is called as the box gets the focus, and `find` with a path or what was typed. */
  constructor({ open, find, leave }) {
    this.find = find;
    this.leave = leave;
    this.input = html("input", {
      type: "text",
      role: "combobox",
      placeholder: "Find a room",
      autocomplete: "off",
      spellcheck: "false",
      "aria-label": "Find a room",
      "aria-controls": this.id,
      "aria-expanded": "false",
      onfocus: open,
      onblur: () => this.show([]),
      oninput: () => (this.input.value ? this.suggest() : this.choose("")),
      onkeydown: (event) => this.type(event),
    });
    this.list = html("div", { id: this.id, class: "moollm-suggestions", role: "listbox" });
    this.element = html("div", { class: "moollm-room-search" }, this.input, this.list);
  }

  offer(rooms) {
    this.rooms = [...new Map(rooms)];
    if (this.input.matches(":focus") && !this.isSettled) this.suggest();
  }

  /** List the rooms that have every word typed: first by a whole name, then by a word's start. */
  suggest() {
    this.isSettled = false;
    const typed = plainWords(this.input.value);
    const words = typed.split(" ");
    const rank = ([path, name]) => {
      const own = [name, path.split("/").at(-1), path].map(plainWords);
      if (own.some((each) => each === typed || each === `the ${typed}`)) return 0;
      if (words.every((word) => ` ${own[0]} ${own[1]}`.includes(` ${word}`))) return 1;
      return words.every((word) => own.join(" ").includes(word)) ? 2 : null;
    };
    const ranked = this.rooms.map((room) => [rank(room), room]).filter(([at]) => at !== null);
    ranked.sort(([a, [pathA]], [b, [pathB]]) => a - b || pathA.length - pathB.length);
    this.show(typed ? ranked.slice(0, MOST_SUGGESTIONS).map(([, room]) => room) : []);
  }

  show(matches, chosen = 0) {
    [this.matches, this.chosen] = [matches, chosen];
    const option = ([path, name], index) =>
      html(
        "div",
        {
          id: `${this.id}-${index}`,
          role: "option",
          title: path,
          "aria-selected": String(index === chosen),
          onmousedown: (event) => event.preventDefault(), // The box keeps the focus.
          onclick: () => this.choose(path, name),
        },
        name,
        html("span", { class: "moollm-quiet" }, ` ${path}`),
      );
    this.list.replaceChildren(...matches.map(option));
    this.list.children[chosen]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-expanded", matches.length > 0);
    this.input.setAttribute("aria-activedescendant", this.list.children[chosen]?.id ?? "");
  }

  choose(path, name = path) {
    this.input.value = name;
    this.isSettled = true;
    this.show([]);
    this.find(path);
  }

  type(event) {
    const { key, shiftKey, isComposing } = event;
    const { matches, chosen, input } = this;
    const move = { ArrowDown: 1, ArrowUp: matches.length - 1 }[key];
    if (isComposing || shiftKey) return;
    if (move !== undefined && matches.length) this.show(matches, (chosen + move) % matches.length);
    else if (key === "Enter") this.choose(...(matches[chosen] ?? [input.value]));
    else if (key === "Escape" && input.value) this.choose("");
    else if (key === "Escape") this.leave();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** Write text in lower case, with no accents, and with one space for each run of other marks. */
function plainWords(text) {
  const bare = text.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  return bare.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}
