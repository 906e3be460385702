// What a view has asked of the kernel, from the moment of asking until it is done.
//
// A message cannot be recalled once it is sent. So a command stays here until the kernel is free,
// which it shows by answering a knock. Any other message is harmless, and goes at once.

const GRACE = 2000; // Milliseconds for an answer to arrive, once the kernel has gone idle.

/** The words of a message that runs a command, or "" for any other message. */
function wordsOf({ command, typed, say, jump }) {
  return command ?? typed ?? say ?? (jump == null ? "" : `go to ${jump}`);
}

export class Outbox {
  // Oldest first. A request's stage is "held", "sent" or "running".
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
      else if (words) this.next(this.link.isIdle);
      else this.send(request);
      this.onChange();
    });
  }

  /** Send the next command if the kernel is free, and otherwise knock. */
  next(isFree) {
    const first = this.requests.find((each) => each.words);
    if (first?.stage !== "held" || this.knock || this.link.state !== "live") return;
    if (isFree) this.send(first);
    else this.post({}, { id: (this.knock = Math.random().toString(36)), knock: true });
  }

  send(request) {
    request.stage = "sent";
    this.post(request.message, { id: request.id, place: request.place });
  }

  /** A kernel that goes idle without having answered has never heard of this view. */
  post(message, envelope) {
    const status = ({ content }) => {
      if (content.execution_state === "idle") setTimeout(() => this.giveUp(envelope.id), GRACE);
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
      Object.assign(request, { stage: "running", means: receipt.means });
      if (request.isStopping) this.stop(request);
    }
    if (receipt.done) this.next(true);
    this.onChange();
  };

  /** Withdraw a command that is held, or stop one that has gone as soon as it runs. */
  stop(request) {
    if (request.stage === "held") this.settle(request, "withdrawn");
    else request.isStopping = true;
    if (request.stage === "running" && this.link.canStop(request.means)) {
      // What waits behind it was meant to follow from it.
      for (const each of this.held().reverse()) this.settle(each, "withdrawn");
      this.link.stop(request.means).catch(() => {
        Object.assign(request, { isStopping: false, means: null });
        this.onChange();
      });
    }
    this.onChange();
  }

  /** After a lost connection, a knock finds out which answers were lost with it. */
  resume() {
    this.overtaken = this.requests.filter((each) => each.stage !== "held");
    this.post({}, { id: (this.knock = Math.random().toString(36)), knock: true });
  }

  giveUp(id) {
    const request = this.requests.find((each) => each.id === id);
    if (id === this.knock) this.abandon();
    else if (request) {
      this.settle(request, "unanswered");
      this.next(false);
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

  held() {
    return this.requests.filter((each) => each.stage === "held");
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
