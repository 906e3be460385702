// Colab is reported to drop what a kernel's threads send, so there a view asks for it again.

import { IN_COLAB } from "./page.js";

const SOONEST = 100; // Milliseconds between two questions, when something has just happened.
const LATEST = 2000; // And when nothing has for a while.

/**
 * Keep asking, one question at a time, while the view is in sight. The answer covers every view,
 * so one that is part of another asks only after its own commands. Returns how to stop.
 */
export function keepAsking(model, isPart) {
  if (!IN_COLAB) return () => {};
  let [rest, timer, frame] = [SOONEST];
  const ask = () => model.send({ repeat: true });
  function hear({ receipt, repeated }) {
    if (!receipt && repeated == null) return;
    rest = receipt || repeated ? SOONEST : Math.min(2 * rest, LATEST);
    wait();
    if (isPart() && rest === LATEST) return;
    timer = setTimeout(() => (frame = requestAnimationFrame(ask)), rest);
  }
  function wait() {
    clearTimeout(timer);
    cancelAnimationFrame(frame);
  }
  model.on("msg:custom", hear);
  ask();
  return () => {
    model.off("msg:custom", hear);
    wait();
  };
}
