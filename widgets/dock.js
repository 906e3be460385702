// Tells the kernel whether this page can dock the console, and says where the console has gone.

import { html, liveView } from "./base.js";
import { CONFIG } from "./page.js";

const SIDECAR = "@jupyter-widgets/jupyterlab-sidecar";

/** Notebook 7 and Voilà load JupyterLab's extensions too, but lack the side bar for sidecar. */
function canDock() {
  const isInstalled = CONFIG.federated_extensions?.some(({ name }) => name === SIDECAR);
  return Boolean(isInstalled && document.querySelector(".jp-LabShell #jp-right-stack"));
}

/** Close what this notebook docked before. A kernel that was restarted could not do so. */
async function replaceDocked(model) {
  const [manager, id] = [model.widget_manager, model.get("sidecar_id")];
  if (!id) return;
  const docked = (globalThis.moollmDocked ??= new WeakMap());
  const [earlier, sidecar] = [docked.get(manager), await manager.get_model(id)];
  docked.set(manager, sidecar);
  if (earlier !== sidecar) earlier?.close(true);
}

/** This runs even if the cell is out of sight, and so has not been drawn. */
function initialize({ model }) {
  model.on("change:sidecar_id", () => replaceDocked(model));
  replaceDocked(model);
  if (!model.get("note")) model.send({ can_dock: canDock() });
}

function drawNote({ body, watch }) {
  const note = html("div", { class: "moollm-quiet", role: "status" });
  body.append(note);
  watch("note", (text) => (note.textContent = text || "The console opens once the kernel is free."));
}

export default { initialize, ...liveView("dock", drawNote) };
