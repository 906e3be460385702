// Runs the game's Python away from the page, which stays responsive while a command runs.

const plainFetch = fetch.bind(globalThis); // Python's loader counts what `fetch` itself brings.
const parts = { python: { loaded: 0, total: 0 }, world: { loaded: 0, total: 0 } };

let settings, site, python, game;
let messages = []; // From the widgets, held until what they show has been saved.

function tellProgress(part, progress) {
  parts[part] = progress;
  const sum = (key) => parts.python[key] + parts.world[key];
  if (parts.python.total) postMessage({ progress: { loaded: sum("loaded"), total: sum("total") } });
}

async function startPython() {
  const { loadPyodide } = await import(new URL(settings.loader, site));
  return loadPyodide({ onProgress: (progress) => tellProgress("python", progress) });
}

async function fetchWorld() {
  const response = await plainFetch(new URL(settings.world, site));
  if (!response.ok) throw new Error(`Could not fetch ${settings.world} (${response.status}).`);
  let loaded = 0;
  const write = ({ length }) => tellProgress("world", { loaded: (loaded += length), total: settings.size });
  await response.clone().body.pipeTo(new WritableStream({ write }));
  return response.arrayBuffer();
}

/** Take a widget's message. Word that a command has begun, or is getting on, need not wait. */
function post(text) {
  const message = JSON.parse(text);
  const { content, state } = message.data;
  const isPassing = message.type === "comm_msg" && (content?.receipt?.means !== undefined || state?.progress);
  if (isPassing && game) postMessage({ messages: [message] });
  else messages.push(message);
}

function takeChanges() {
  const files = game.files.take();
  const changes = { files: files.toJs(), notes: game.console.notes() };
  files.destroy();
  return changes;
}

async function open({ files = [], notes = "" }) {
  const [pyodide, world] = await Promise.all([python, files.length > 0 ? null : fetchWorld()]);
  postMessage({ progress: {} });
  const folder = `/games/${settings.name}`;
  if (world) pyodide.unpackArchive(world, "zip", { extractDir: folder });
  const { PageGame } = pyodide.pyimport("moollm_nb.widgets.page_game");
  try {
    game = PageGame(folder, pyodide.toPy(files), notes, post);
  } catch (error) {
    throw Object.assign(error, { isOpening: files.length > 0 });
  }
  postMessage({ messages: messages.splice(0), root: game.root_id });
}

function deliver(id, content) {
  game.deliver(id, JSON.stringify(content));
  const onlyAsks = content.envelope?.knock || "complete" in content;
  postMessage({ changes: !onlyAsks && takeChanges(), messages: messages.splice(0) });
}

onmessage = async ({ data }) => {
  try {
    if (data.load) {
      [settings, site] = [data.load, data.site];
      await (python = startPython());
    } else if (data.open) await open(data.open);
    else if (data.download) postMessage({ notebook: game.as_notebook() });
    else deliver(data.id, data.content);
  } catch (error) {
    console.error(error);
    const why = String(error.message).trim().split("\n").at(-1); // Python's is a whole traceback.
    postMessage({ failure: { why: why.replace(/^moollm_nb\S+: /, ""), isOpening: error.isOpening } });
  }
};
