// The lines under a view that say what it is waiting for, and what it could not do.

import { html } from "./elements.js";

const QUICK = 300; // Milliseconds. A command that is done sooner is never shown as busy.
const PATIENCE = 1500; // And for a message that is no command.
const MOST_UNDONE = 20;
const UNDONE = {
  withdrawn: "Withdrawn",
  unsent: "Not run, as the kernel did not answer",
  unanswered: "The kernel did not answer, so this may not have run",
};

export class Activity {
  busy = html("div", { class: "moollm-busy", role: "status" });
  undone = html("div", { class: "moollm-notice moollm-undone", role: "status" });
  rows = new Map(); // By request. A row is kept, so that its button keeps the focus.

  constructor(body) {
    this.body = body;
  }

  show(outbox) {
    clearTimeout(this.timer);
    const commands = outbox.requests.filter((each) => each.words);
    const requests = commands.length > 0 ? commands : outbox.requests.slice(0, 1);
    const [first] = requests;
    const early = first ? first.at + (first.words ? QUICK : PATIENCE) - performance.now() : 0;
    if (early > 0) this.timer = setTimeout(() => this.show(outbox), early);
    const shown = requests.filter((each) => early <= 0 || this.rows.has(each));
    for (const [request, row] of this.rows) {
      if (shown.includes(request)) continue;
      if (row.contains(document.activeElement)) this.refocus();
      row.remove();
      this.rows.delete(request);
    }
    for (const request of shown) this.showRow(request, outbox, request === first);
    this.body.ariaBusy = shown.length > 0;
  }

  showRow(request, outbox, isFirst) {
    const { words, stage, means, isStopping } = request;
    if (!this.rows.has(request)) {
      const stop = { class: "moollm-button", onclick: () => outbox.stop(request) };
      const parts = [html("code", { title: words }, words), html("span"), html("button", stop, "Stop")];
      this.rows.set(request, this.busy.appendChild(html("div", {}, parts)));
    }
    const [, state, button] = this.rows.get(request).children;
    const canStop = { held: true, sent: words && outbox.link.kernel }[stage];
    button.hidden = !(stage === "running" ? outbox.link.canStop(means) : canStop);
    button.disabled = Boolean(isStopping);
    const { waiting, unstoppable } = outbox.link.wording;
    let text = isFirst ? waiting : "Waiting its turn…";
    if (stage === "running") text = "Running…";
    if (stage === "running" && button.hidden) text += ` ${unstoppable}`;
    else if (isStopping) text = "Stopping…";
    if (state.textContent !== text) state.textContent = text;
  }

  /** Keys must not fall through to the notebook when the button that had them goes. */
  refocus() {
    const control = "textarea, input:not([type=search]), [tabindex], button:enabled";
    const boxes = this.body.querySelector("textarea, input:not([type])");
    (boxes ?? this.body.querySelector(control))?.focus({ preventScroll: true });
  }

  tell({ words }, why) {
    if (!words) return;
    this.undone.append(html("div", {}, `${UNDONE[why]}: `, html("code", {}, words)));
    if (this.undone.childElementCount > MOST_UNDONE) this.undone.firstChild.remove();
  }

  close() {
    clearTimeout(this.timer);
  }
}

/** Lift the notices of a view whose foot is below the window's. Returns how to stop. */
export function keepInSight(notices, frame) {
  function lift() {
    if (!notices.textContent) return;
    notices.style.translate = "";
    const scroller = frame.closest(".jp-WindowedPanel-outer");
    const edge = Math.min(innerHeight, scroller?.getBoundingClientRect().bottom ?? Infinity) - 8;
    const { top, bottom } = notices.getBoundingClientRect();
    const rise = Math.min(bottom - edge, top - frame.getBoundingClientRect().top);
    if (rise > 0) notices.style.translate = `0 ${-rise}px`;
  }
  const resizing = new ResizeObserver(lift);
  resizing.observe(notices);
  document.addEventListener("scroll", lift, true);
  return () => {
    resizing.disconnect();
    document.removeEventListener("scroll", lift, true);
  };
}
