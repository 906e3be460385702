// Keeping a view from acting on what was not meant, and from losing what was typed.

const BOXES = "textarea, input:not([type]), input[type=text], input[type=search]";
const STILL = 6; // Pixels that a pointer may stray during a click.

// Each view has its own copy of this module, so drafts are kept where the next view can find them.
const drafts = (globalThis[Symbol.for("moollm.drafts")] ??= new Map());

/** Return a function that says whether the event in hand is the second click of a double click. */
export function secondClicks(frame) {
  let second = null;
  let isInHand = false;
  frame.addEventListener("mousedown", (event) => (second = event.detail > 1 ? event : null), true);
  frame.addEventListener("pointerdown", () => (second = null), true);
  frame.addEventListener("keydown", () => (isInHand = false), true);
  for (const type of ["pointerup", "click"]) {
    const note = ({ clientX, clientY }) => {
      isInHand = second && Math.hypot(clientX - second.clientX, clientY - second.clientY) < STILL;
      setTimeout(() => (isInHand = false));
    };
    frame.addEventListener(type, note, true);
  }
  return () => Boolean(isInHand);
}

/** While `isCutOff()`, text can be edited, scrolled and copied, but nothing can be chosen or sent. */
export function refuseInput(body, isCutOff, onRefusal) {
  function refuse(event) {
    if (!isCutOff()) return;
    const { type, key, target, ctrlKey, metaKey, shiftKey } = event;
    const isInBox = target.matches(BOXES);
    const isOnlyMoving = ctrlKey || metaKey || shiftKey || key === "Tab" || key === "Escape";
    if (type === "keydown" ? isOnlyMoving || (isInBox && key !== "Enter") : isInBox) return;
    event.stopPropagation();
    if (type !== "pointerdown" || target.matches("input, select")) event.preventDefault();
    onRefusal();
  }
  for (const type of ["pointerdown", "click", "keydown"]) body.addEventListener(type, refuse, true);
}

/** What is typed in a view's boxes. A dead view hands it on to the next view of its kind. */
export class Drafts {
  last = null; // The box that a key was last pressed in.

  constructor(name, body) {
    Object.assign(this, { name, body });
    const note = ({ target }) => target.matches(BOXES) && (this.last = target);
    for (const type of ["input", "keydown"]) body.addEventListener(type, note, true);
  }

  /** Put a line that was never run back in its box, unless something newer is there. */
  giveBack({ typed, say }) {
    if (this.last) this.last.value ||= typed ?? say ?? "";
  }

  handOn() {
    for (const [key, box] of this.boxes()) if (box.value) drafts.set(key, box.value);
  }

  takeOver() {
    for (const [key, box] of this.boxes()) {
      box.value ||= drafts.get(key) ?? "";
      drafts.delete(key);
    }
  }

  boxes() {
    const boxes = [...this.body.querySelectorAll(BOXES)].filter((box) => box.type !== "search");
    return boxes.map((box) => [`${this.name} ${box.getAttribute("aria-label")}`, box]);
  }
}
