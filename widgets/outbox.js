// What a view has asked of the kernel, from the moment of asking until it is done.
//
// A message cannot be recalled once it is sent. So a command stays here until the kernel is free,
// which it shows by answering a knock. Any other message is harmless, and needs no knock.

import { IN_COLAB, IN_VOILA } from "./page.js";

const GRACE = 2000; // Milliseconds for an answer to arrive, once the kernel has gone idle.

/** The words of a message that runs a command, or "" for any other message. */
function wordsOf({ command, typed, say, jump }) {
  return command ?? typed ?? say ?? (jump == null ? "" : `go to ${jump}`);
}

export class Outbox {
  // Oldest first. A request's stage is "held", "sent" or "running". One that runs aside holds
  // up no other.
  requests = [];
  knock = null; // The id of the knock that has yet to be answered.
  overtaken = []; // Requests that went before it, over a connection that has since been lost.

  /** `onUndone(request, why)` hears of a request that was "withdrawn", "unsent" or "unanswered". */
  constructor(model, link, onChange, onUndone) {
    Object.assign(this, { model, link, onChange, onUndone });
    model.on("msg:custom", this.hear);
  }

  /** Take a message. The promise says whether the kernel dealt with it. */
  add(message) {
    return new Promise((resolve) => {
      const [id, words] = [Math.random().toString(36), wordsOf(message)];
      const place = this.model.get("place");
      const request = { id, message, words, place, resolve, stage: "held", at: performance.now() };
      this.requests.push(request);
      if (this.link.isDead) this.abandon();
      else this.next();
      this.onChange();
    });
  }

  /** Send what can go, in order. `free` is the kernel's receipt, if it has just said so. */
  next(free) {
    let isBusy = Boolean(this.knock) || this.link.state !== "live";
    for (const request of this.requests) {
      if (request.stage === "held") {
        if (request.words && isBusy) return;
        if (request.words && !free && !this.link.isIdle) return this.knockNow();
        request.stage = "sent";
        const { id, message, place, words } = request;
        this.post(message, { id, place, cells: words ? free?.cells : null });
      }
      isBusy ||= Boolean(request.words) && !request.aside;
    }
  }

  knockNow() {
    this.knock = Math.random().toString(36);
    this.post({}, { id: this.knock, knock: true });
  }

  /** A kernel that goes idle without having answered has never heard of this view. */
  post(message, envelope) {
    const status = ({ content }) => {
      const isAside = () => this.requests.some((each) => each.id === envelope.id && each.aside);
      // In Voilà it works on a thread. Colab says "idle" as soon as a message is delivered.
      if (content.execution_state !== "idle" || IN_VOILA || IN_COLAB) return;
      setTimeout(() => isAside() || this.giveUp(envelope.id), GRACE);
    };
    this.model.send({ ...message, envelope }, { iopub: { status } });
  }

  hear = ({ receipt }) => {
    if (!receipt) return;
    const request = this.requests.find((each) => each.id === receipt.id);
    if (receipt.id === this.knock) {
      this.knock = null;
      for (const each of this.overtaken.splice(0)) this.giveUp(each.id);
    } else if (!request) return;
    else if (receipt.done) this.settle(request);
    else {
      // A command comes back unrun if a cell got in between the knock and it.
      const { free, means, aside } = receipt;
      Object.assign(request, { stage: free ? "held" : "running", means, aside });
      if (free) request.id = Math.random().toString(36);
      if (request.isStopping) this.stop(request);
    }
    this.next(receipt.free && receipt);
    this.onChange();
  };

  /** Withdraw a command that is held, or stop one that has gone as soon as it runs. */
  stop(request) {
    if (request.stage === "held") this.settle(request, "withdrawn");
    else request.isStopping = true;
    if (request.stage === "running" && this.link.canStop(request.means)) {
      // What waits behind it was meant to follow from it.
      const behind = this.requests.filter((each) => each.words && each.stage === "held");
      for (const each of behind) this.settle(each, "withdrawn");
      this.link.stop(request.means).catch(() => {
        Object.assign(request, { isStopping: false, means: null });
        this.onChange();
      });
    }
    this.next();
    this.onChange();
  }

  /** After a lost connection, a knock finds out which answers were lost with it. */
  resume() {
    this.overtaken = this.requests.filter((each) => each.stage !== "held");
    this.knockNow();
  }

  giveUp(id) {
    const request = this.requests.find((each) => each.id === id);
    if (id === this.knock) this.abandon();
    else if (request) {
      this.settle(request, "unanswered");
      this.next();
      this.onChange();
    }
  }

  /** Give up on everything. */
  abandon() {
    this.knock = null;
    for (const each of [...this.requests]) {
      this.settle(each, each.stage === "held" ? "unsent" : "unanswered");
    }
    this.onChange();
  }

  settle(request, why) {
    this.requests = this.requests.filter((each) => each !== request);
    if (why) this.onUndone(request, why);
    request.resolve(!why);
  }

  close() {
    this.model.off("msg:custom", this.hear);
  }
}
