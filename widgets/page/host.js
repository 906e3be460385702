// Draws the widgets that Python has made, as Jupyter would: the views, and the boxes round them.

const WORDING = {
  waiting: "One moment…",
  unstoppable: "To stop it, reload the page.",
};

/** As much of anywidget's model as the views use. */
class Model {
  listeners = new Map(); // By event.
  widget_manager = { wording: WORDING };

  constructor(state, send) {
    Object.assign(this, { state, send });
  }

  get(trait) {
    return this.state[trait];
  }

  on(event, listener) {
    this.listeners.set(event, [...(this.listeners.get(event) ?? []), listener]);
  }

  off(event, listener) {
    this.listeners.set(event, this.listeners.get(event)?.filter((each) => each !== listener));
  }

  update(state) {
    Object.assign(this.state, state);
    for (const trait of Object.keys(state)) this.tell(`change:${trait}`);
  }

  tell(event, content) {
    for (const listener of this.listeners.get(event) ?? []) {
      try {
        listener(content);
      } catch (error) {
        reportError(error); // The other views must still hear.
      }
    }
  }
}

export class Host {
  widgets = new Map(); // By id: { model, element, cleanUp }.
  styles = new Set();

  /** `send(id, content)` takes a view's message to its widget. */
  constructor(send) {
    this.send = send;
  }

  /** Act on a message from Python. Wait for each before giving the next. */
  async hear({ type, id, data }) {
    if (type === "comm_open") return this.open(id, data.state);
    const { model, element, cleanUp } = this.widgets.get(id);
    if (type === "comm_close") {
      cleanUp?.();
      element.remove();
      this.widgets.delete(id);
    } else if (data.method === "custom") model.tell("msg:custom", data.content);
    else {
      model.update(data.state);
      if (data.state.children && element.isConnected) this.drawChildren(id);
    }
  }

  async open(id, state) {
    const widget = { model: new Model(state, (content) => this.send(id, content)) };
    widget.element = document.createElement("div");
    widget.element.classList.add(...(state._dom_classes ?? []));
    widget.element.classList.toggle("widget-box", "children" in state);
    this.widgets.set(id, widget);
    if (!state._esm) return;
    const address = URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" }));
    widget.view = (await import(address)).default;
    URL.revokeObjectURL(address);
    if (this.styles.has(state._css)) return;
    this.styles.add(state._css);
    document.head.append(Object.assign(document.createElement("style"), { textContent: state._css }));
  }

  /** Draw a widget at the end of an element, unless it is on the page already. */
  draw(id, parent) {
    const widget = this.widgets.get(id);
    if (widget.element.isConnected) return;
    parent.append(widget.element);
    widget.cleanUp = widget.view?.render({ model: widget.model, el: widget.element });
    this.drawChildren(id);
  }

  /** The console's boxes only gain a last child, or lose one because it has been closed. */
  drawChildren(id) {
    const { model, element } = this.widgets.get(id);
    for (const child of model.get("children") ?? []) {
      this.draw(child.replace("IPY_MODEL_", ""), element);
    }
  }
}
