// Whether a view's kernel can be reached, and how to stop what it is doing.
// JupyterLab, Notebook 7 and Voilà let a widget see its kernel. Other front ends may not.

import { IN_JUPYTERLITE, IN_VOILA } from "./page.js";

const GONE = ["starting", "restarting", "autorestarting", "terminating", "dead"];
const WORDING = {
  waiting: "Waiting for the kernel…",
  unstoppable: `To stop it, ${IN_JUPYTERLITE ? "restart" : "interrupt"} the kernel.`,
  ended: "This view's world has been closed. Run the cell again to follow the current one.",
  dead:
    "The kernel has stopped, so this view is no longer live. " +
    "To revive it, run the notebook's cells again, down to this one.",
  lost:
    "The connection to the kernel is lost. This view will go on when it is back. " +
    "If it stays away, check that Jupyter is running, and reload the page.",
};
const FOR_A_VISITOR = {
  ended: "This view's world has been closed.",
  dead: "The server has ended this session. Reload the page to start again.",
  lost:
    "The connection to the server is lost. This view will go on when it is back. " +
    "If it stays away, reload the page to start again.",
};

export class KernelLink {
  isDead = false; // For good: a new kernel knows nothing of this view.

  constructor(model, element, onChange) {
    const own = model.widget_manager?.wording; // A published game has its own.
    this.wording = { ...WORDING, ...(IN_VOILA && FOR_A_VISITOR), ...own };
    this.model = model;
    const kernel = model.widget_manager?.kernel;
    this.kernel = kernel?.statusChanged?.connect ? kernel : null;
    const { statusChanged, connectionStatusChanged, disposed } = this.kernel ?? {};
    const signals = [statusChanged, connectionStatusChanged, disposed].filter(Boolean);
    const look = () => {
      // The widget manager gives this class to a widget that has no kernel behind it.
      this.isDead ||= element.classList.contains("jupyter-widgets-disconnected");
      this.isDead ||= Boolean(this.kernel?.isDisposed) || GONE.includes(this.kernel?.status);
    };
    let last;
    const hear = () => {
      look();
      if (this.state !== last) onChange((last = this.state));
    };
    look();
    last = this.state;
    for (const signal of signals) signal.connect(hear);
    model.on("comm_live_update", hear);
    this.close = () => {
      for (const signal of signals) signal.disconnect(hear);
      model.off("comm_live_update", hear);
    };
  }

  /** One of "live", "lost" (which may pass) and "dead". */
  get state() {
    if (this.isDead) return "dead";
    return this.kernel && this.kernel.connectionStatus !== "connected" ? "lost" : "live";
  }

  get isIdle() {
    return this.kernel?.status === "idle";
  }

  /** Say whether running work can be stopped from here, by the means that the kernel named. */
  canStop(means) {
    return Boolean(this.kernel && means) || means?.stop_work != null;
  }

  /** An interrupt reaches only the main thread. For any other, the kernel says what to send. */
  async stop({ code, stop_work }) {
    if (stop_work != null) this.model.send({ stop_work });
    else if (code) await this.kernel.requestExecute({ code, silent: true, stop_on_error: false }).done;
    else await this.kernel.interrupt();
  }
}
