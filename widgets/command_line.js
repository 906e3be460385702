// The console's command line, with its history and completions. It grows to hold a pasted program.

import { html } from "./base.js";

export class CommandLine {
  back = 0; // How many lines back in the history the box is.
  draft = ""; // What was in the box before going back.
  offer = null; // { stem, words, index }, while there are several completions.

  constructor({ model, watch }) {
    this.model = model;
    this.history = [...model.get("history")];
    this.choices = html("div", { class: "moollm-completions", role: "status" });
    this.box = html("textarea", {
      rows: 1,
      "aria-label": "Command",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      onkeydown: (event) => this.type(event),
      oninput: () => this.suggest(null),
      onblur: () => this.suggest(null),
    });
    const open = this.openProgram(watch);
    this.element = html("div", { class: "moollm-prompt" }, open, this.choices, this.box);
  }

  /** The lines of Logo that are waiting for their END or bracket. */
  openProgram(watch) {
    const lines = html("pre");
    const cancel = html("button", { class: "moollm-button", onclick: () => this.cancel() }, "Cancel");
    const says = html("span", { class: "moollm-quiet" }, "Waiting for END or ]");
    const open = html("div", { class: "moollm-unfinished", role: "status" });
    open.append(lines, html("div", {}, says, cancel));
    watch("unfinished", (text) => {
      [open.hidden, lines.textContent] = [!text, text];
      lines.scrollTop = lines.scrollHeight;
      this.box.placeholder = text ? "Go on, or Escape to cancel" : "Tab completes, ↑ recalls";
    });
    return open;
  }

  cancel() {
    this.model.send({ cancel: true });
    this.box.focus();
  }

  type(event) {
    const { key, shiftKey, isComposing } = event;
    if (isComposing || shiftKey) return;
    if (key === "Enter") this.enter();
    else if (key === "ArrowUp" && this.isOnFirstLine) this.recall(1);
    else if (key === "ArrowDown" && this.isOnLastLine) this.recall(-1);
    else if (key === "Tab" && this.box.value) this.complete(); // In an empty box, Tab moves on.
    else if (key === "Escape" && this.offer) this.suggest(null);
    else if (key === "Escape" && this.box.value) this.box.value = "";
    else if (key === "Escape") this.cancel();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  enter() {
    const line = this.box.value.trim();
    if (!line) return;
    this.history = [...this.history.filter((each) => each !== line), line];
    [this.box.value, this.back] = ["", 0];
    this.suggest(null);
    this.model.send({ typed: line });
  }

  recall(further) {
    if (this.back === 0) this.draft = this.box.value;
    this.back = Math.max(0, Math.min(this.history.length, this.back + further));
    this.box.value = this.back === 0 ? this.draft : this.history.at(-this.back);
    this.suggest(null);
  }

  get isOnFirstLine() {
    return !this.box.value.slice(0, this.box.selectionStart).includes("\n");
  }

  get isOnLastLine() {
    return !this.box.value.slice(this.box.selectionEnd).includes("\n");
  }

  /** The caret's line, as far as the caret. */
  get beforeCaret() {
    return this.box.value.slice(0, this.box.selectionStart).split("\n").at(-1);
  }

  set beforeCaret(text) {
    const caret = this.box.selectionStart;
    this.box.setRangeText(text, caret - this.beforeCaret.length, caret, "end");
  }

  complete() {
    if (!this.offer) return this.model.send({ complete: this.beforeCaret });
    const { stem, words, index } = this.offer;
    const next = (index + 1) % words.length;
    this.beforeCaret = stem + words[next];
    this.suggest({ stem, words, index: next });
  }

  /** Take the kernel's completions, unless the line has changed since they were asked for. */
  hear({ line, fragment, words }) {
    if (line !== this.beforeCaret || words.length === 0) return;
    const stem = line.slice(0, line.length - fragment.length);
    const shared = words.length === 1 ? `${words[0]} ` : sharedStart(words);
    if (shared.length >= fragment.length) this.beforeCaret = stem + shared;
    this.suggest(words.length > 1 ? { stem, words, index: -1 } : null);
  }

  suggest(offer) {
    this.offer = offer;
    const chip = (word, index) => {
      const onpointerdown = (event) => {
        event.preventDefault(); // The box keeps the focus.
        this.beforeCaret = `${offer.stem}${word} `;
        this.suggest(null);
      };
      return html("span", { "aria-current": index === offer.index && "true", onpointerdown }, word);
    };
    this.choices.replaceChildren(...(offer?.words.map(chip) ?? []));
    this.choices.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }
}

function sharedStart([first, ...others]) {
  let length = first.length;
  while (!others.every((word) => word.startsWith(first.slice(0, length)))) length -= 1;
  return first.slice(0, length);
}
