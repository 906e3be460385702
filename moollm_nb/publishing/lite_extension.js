// The site's JupyterLab extension. `lite_site.py` puts the constant SITE before this text.

const CONFIG = JSON.parse(document.getElementById("jupyter-config-data").textContent);
const FILES = new Map(SITE.files);

const plugin = {
  id: "moollm-site:plugin",
  autoStart: true,
  activate(app) {
    const drive = app.serviceManager.contents._defaultDrive;
    servePublishedFiles(drive);
    const setAside = setAsideOlderNotebooks(drive);
    shareTheDrive(app, drive); // In `drive_in_page.js`.
    showProgress();
    app.restored.then(async () => {
      for (const [path, kept] of await setAside) {
        const message = `${path} has a new edition. What you had is now ${kept}.`;
        app.commands.execute("apputils:notify", { message, options: { autoClose: false } });
      }
      const asked = new URLSearchParams(location.search).has("path");
      if (!asked && ![...app.shell.widgets("main")].some((widget) => widget.context)) {
        app.commands.execute("docmanager:open", { path: SITE.first });
      }
      makeOneCurrent(app.shell);
    });
  },
};

// This is all that JupyterLab asks of a prebuilt extension.
(window._JUPYTERLAB ??= {})["moollm-site"] = {
  init() {},
  get: async () => () => ({ __esModule: true, default: plugin }),
};

/**
 * Give the focus to the document in sight, as soon as it will take it. JupyterLab tries once, maybe
 * before the cells are drawn, and with nothing current Shift+Enter and the Run menu do nothing.
 */
function makeOneCurrent(shell) {
  const trying = setInterval(() => {
    if (shell.currentWidget) return clearInterval(trying);
    if (document.activeElement !== document.body) return; // The reader is busy elsewhere.
    const shown = [...shell.widgets("main")].find((widget) => widget.isVisible);
    if (shown) shell.activateById(shown.id);
  }, 500);
}

const parentOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
const isNotebook = (path) => /\.ipynb$/i.test(path);

/**
 * Give the drive the published files, byte for byte. By itself it would decode text, rewrite JSON,
 * fail on JSON Lines, make a request for each folder, and use whatever the browser has cached.
 */
function servePublishedFiles(drive) {
  const listings = new Map(["", ...SITE.folders].map((path) => [path, new Map()]));
  for (const model of [...SITE.folders, ...FILES.keys()].map(modelOf)) {
    listings.get(parentOf(model.path)).set(model.name, model);
  }
  drive._getServerDirectory = async (path) => listings.get(path) ?? new Map();
  drive._getServerContents = async (path, options) => {
    const model = listings.get(parentOf(path))?.get(path.split("/").pop());
    if (!model || !options?.content) return model ?? null;
    if (model.type === "directory") return { ...model, content: [...listings.get(path).values()] };
    const address = path.split("/").map(encodeURIComponent).join("/");
    const response = await fetch(`${CONFIG.baseUrl}files/${address}?${model.edition}`);
    if (!response.ok) return null;
    if (isNotebook(path)) return { ...model, format: "json", content: await response.json() };
    return { ...model, format: "base64", content: await base64(await response.blob()) };
  };
}

function modelOf(path) {
  const { size = 0, edition, changed = SITE.changed } = FILES.get(path) ?? {};
  const type = !edition ? "directory" : isNotebook(path) ? "notebook" : "file";
  const times = { created: changed, last_modified: changed };
  const about = { name: path.split("/").pop(), path, type, size, edition, writable: true };
  return { ...about, ...times, mimetype: null, format: null, content: null };
}

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/**
 * Rename each saved notebook that hides a newer edition, and return the old and the new paths.
 * A saved notebook keeps the `edition` of the model that it was opened from.
 */
function setAsideOlderNotebooks(drive) {
  const storage = drive.storage;
  const renaming = storage.then(async (saved) => {
    const renamed = [];
    for (const path of [...FILES.keys()].filter(isNotebook)) {
      const { edition, ...model } = (await saved.getItem(path)) ?? {};
      if (!model.content || edition === FILES.get(path).edition) continue;
      let kept, number = 0;
      do kept = path.replace(/\.ipynb$/i, ` (yours${number++ ? ` ${number}` : ""})$&`);
      while (FILES.has(kept) || (await saved.getItem(kept)));
      await saved.setItem(kept, { ...model, path: kept, name: kept.split("/").pop() });
      await saved.removeItem(path);
      renamed.push([path, kept]);
    }
    return renamed;
  });
  const get = drive.get.bind(drive);
  drive.get = (...request) => renaming.catch(() => {}).then(() => get(...request));
  return renaming;
}

/** Show a bar while a kernel starts. `load_python.js` and `lite_startup.py` say how far it is. */
function showProgress() {
  const box = Object.assign(document.createElement("div"), { id: "moollm-loading", role: "status" });
  const [words, bar] = ["div", "progress"].map((tag) => document.createElement(tag));
  box.style.cssText = `position: fixed; z-index: 900; bottom: 48px; left: 50%; width: min(26em, 80vw);
    transform: translateX(-50%); padding: 12px 16px; border-radius: 6px;
    font: 14px/1.4 var(--jp-ui-font-family); color: var(--jp-ui-font-color1);
    background: var(--jp-layout-color1); box-shadow: var(--jp-elevation-z6)`;
  bar.style.width = "100%";
  bar.ariaLabel = "Loading Python";
  box.append(words, bar);
  box.onclick = () => box.remove(); // For a kernel that was shut down as it started.
  const megabytes = (bytes) => (bytes / 1e6).toFixed(0);
  new BroadcastChannel("moollm-loading").onmessage = ({ data }) => {
    if (data === "ready") return box.remove();
    const { loaded, total, error } = data;
    if (!box.isConnected && !document.hidden) document.body.append(box); // Other tabs hear too.
    bar.hidden = Boolean(error);
    if (error) {
      words.textContent = `Python could not start. Check the connection, and reload. (${error})`;
    } else if (loaded < total) {
      words.textContent = `Fetching Python: ${megabytes(loaded)} of ${megabytes(total)} MB`;
      bar.value = loaded / total;
    } else {
      words.textContent = "Starting Python. Cells that you run now will wait for it.";
      bar.removeAttribute("value");
    }
  };
}
