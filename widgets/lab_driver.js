// Asking the kernel for one thing at a time. The next ticks wait until the last have been drawn,
// so nothing piles up, and a cell that is run meanwhile gets its turn.

export const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 200, Infinity]; // Ticks a second.

const MOST_FRAMES = 20; // A second. Faster speeds take several ticks in a frame.
const MOST_TICKS_A_FRAME = 1000;
const PICTURE_AFTER = 400; // Milliseconds at rest before the saved picture is renewed.
const PICTURE_EVERY = 10000; // And how often it is renewed during play.

export class Driver {
  playing = false;
  speed = 5;
  achieved = Infinity; // Ticks a second, as last measured.
  queue = new Map(); // Requests by subject. A newer one takes the place of an older.
  steps = 0; // Presses of Step that are still to be carried out.
  sent = null;
  lastTicksAt = -Infinity;
  lastPictureAt = performance.now();
  isPictureStale = false;

  constructor(model, onChange) {
    Object.assign(this, { model, onChange });
  }

  toggle() {
    this.playing = !this.playing;
    this.measureAfresh();
    this.steps = 0;
    this.next();
  }

  step() {
    this.playing = false;
    this.steps = Math.min(this.steps + 1, 10);
    this.next();
  }

  reset() {
    this.playing = false;
    this.steps = 0;
    this.ask("reset", { reset: true });
  }

  setSpeed(speed) {
    this.speed = speed;
    this.measureAfresh();
    this.next();
  }

  ask(subject, request) {
    this.queue.set(subject, request);
    this.next();
  }

  isAsking(subject) {
    return this.queue.has(subject) || this.sent?.subject === subject;
  }

  /** Take the kernel's answer. A refusal stops the play, so that it can be read. */
  hear({ id, done }) {
    if (!this.sent || id !== this.sent.id) return;
    if (!done) [this.playing, this.steps] = [false, 0];
    this.isPictureStale = this.sent.subject !== "picture";
    if (this.playing && this.sent.subject === "ticks") this.measure();
    this.sent = null;
    this.later(0, () => (this.frame = requestAnimationFrame(() => this.next())));
  }

  measure() {
    const now = { at: performance.now(), tick: this.model.get("frame").tick };
    this.since ??= now;
    if (now.at - this.since.at < 1000) return;
    this.achieved = (1000 * (now.tick - this.since.tick)) / (now.at - this.since.at);
    this.since = now;
  }

  measureAfresh() {
    [this.achieved, this.since] = [Infinity, null];
  }

  stop() {
    this.playing = false;
    this.later(0, () => {});
  }

  next() {
    if (!this.sent) this.choose(performance.now());
    this.onChange();
  }

  choose(now) {
    const [waiting] = this.queue;
    const gap = 1000 / Math.min(this.speed, MOST_FRAMES);
    const picture = () => {
      this.lastPictureAt = performance.now();
      this.send("picture", { picture: true });
    };
    if (waiting) {
      this.queue.delete(waiting[0]);
      this.send(...waiting);
    } else if (this.steps) {
      this.steps -= 1;
      this.send("ticks", { ticks: 1 });
    } else if (!this.playing) {
      this.lastTicksAt = -Infinity;
      this.later(PICTURE_AFTER, () => this.isPictureStale && picture());
    } else if (this.isPictureStale && now - this.lastPictureAt > PICTURE_EVERY) {
      picture();
    } else if (now < this.lastTicksAt + gap) {
      this.later(this.lastTicksAt + gap - now, () => this.next());
    } else {
      const due = Math.round((this.speed * Math.min(now - this.lastTicksAt, 4 * gap)) / 1000);
      const isSlow = this.speed < MOST_FRAMES || this.lastTicksAt === -Infinity;
      this.lastTicksAt = now;
      this.send("ticks", { ticks: isSlow ? 1 : Math.min(due, MOST_TICKS_A_FRAME) });
    }
  }

  send(subject, request) {
    const id = Math.random().toString(36);
    this.sent = { subject, id };
    this.later(0, () => {});
    this.model.send({ ...request, id }).then((wasHeard) => wasHeard || this.giveUp());
  }

  /** Pause, as the kernel has not answered. */
  giveUp() {
    this.queue.clear();
    [this.sent, this.steps, this.isPictureStale] = [null, 0, false];
    this.stop();
    this.onChange();
  }

  /** Do one thing later, in place of whatever was to be done. */
  later(delay, act) {
    clearTimeout(this.timer);
    cancelAnimationFrame(this.frame);
    this.timer = setTimeout(act, delay);
  }
}
