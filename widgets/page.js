// What kind of page a view is in.

/** The settings that a Jupyter server writes into each of its pages. */
export const CONFIG = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");

/** A page of Voilà's has a kernel of its own, and no cells to run. */
export const IN_VOILA = Boolean(CONFIG.kernelId);

/** JupyterLite's kernel runs in the browser, and hears no interrupt while it works. */
export const IN_JUPYTERLITE = Boolean(CONFIG.litePluginSettings);

/** Colab draws each cell's output in a frame, and puts its own API there. */
export const IN_COLAB = Boolean(globalThis.google?.colab);
