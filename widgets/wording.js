// A thing's icon and its name, as the pie and the inventory show them.

import { html } from "./base.js";

const SMALLEST_LETTERS = 10; // In pixels.

/** Make the picture that stands for a thing, or else its emoji, if it has either. */
export function iconOf({ icon, picture }) {
  if (picture) return html("img", { class: "moollm-icon", src: picture, alt: "" });
  return icon && html("span", { class: "moollm-icon", "aria-hidden": "true" }, icon);
}

/**
 * Fit an element's `data-words` to the box that its styles allow. Lines end only between words.
 * The letters shrink first, and then words are left off the end.
 */
export function fitWords(element) {
  const words = element.dataset.words.split(" ");
  const write = (count) => {
    const shown = words.slice(0, count).map((word) => html("span", {}, word));
    if (count < words.length) shown.at(-1).append("…");
    element.replaceChildren(...shown.flatMap((word) => [" ", word]).slice(1));
  };
  const overflows = () =>
    element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 2;
  element.style.fontSize = "";
  const largest = parseFloat(getComputedStyle(element).fontSize);
  for (let count = Math.min(words.length, 16); count > 0; count--) {
    write(count);
    for (let size = largest; size >= SMALLEST_LETTERS + (count > 2); size--) {
      element.style.fontSize = `${size}px`;
      if (!overflows()) return;
    }
  }
}
