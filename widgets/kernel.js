// Whether a view's kernel can be reached, and how to stop what it is doing.
// JupyterLab and Notebook 7 let a widget see its kernel. Other front ends may not.

const GONE = ["starting", "restarting", "autorestarting", "terminating", "dead"];
const WORDING = {
  waiting: "Waiting for the kernel…",
  unstoppable: "To stop it, interrupt the kernel.",
};

export class KernelLink {
  isDead = false; // For good: a new kernel knows nothing of this view.

  constructor(model, element, onChange) {
    this.wording = model.widget_manager?.wording ?? WORDING; // A published game has its own.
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
    return Boolean(this.kernel && means);
  }

  /** An interrupt reaches only the main thread. For any other, the kernel gave us code to run. */
  async stop({ code }) {
    if (code) await this.kernel.requestExecute({ code, silent: true, stop_on_error: false }).done;
    else await this.kernel.interrupt();
  }
}
