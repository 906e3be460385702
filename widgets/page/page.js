// A published game's page: it starts Python in a worker, shows the console, and saves each move.

import { Host } from "./host.js";
import { Save, TakenOver } from "./saves.js";

const game = JSON.parse(document.body.dataset.game);
const find = (selector) => document.querySelector(selector);
const site = new URL(".", location.href);
const save = new Save(`moollm-nb ${site.pathname} ${game.name}`);
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const host = new Host((id, content) => worker.postMessage({ id, content }));

let edition = game.edition; // Of the world that is being played, which may be an earlier one.
let isSaving = true;
let hasStopped = false;
let asked = Promise.resolve(); // One question at a time.

/** Put a question in a dialog, and return the index of the answer. Escape gives the first. */
function ask(question, detail, ...answers) {
  return (asked = asked.then(() => showDialog(question, detail, answers)));
}

function showDialog(question, detail, answers) {
  const dialog = find("body > dialog");
  const button = (textContent, value) =>
    Object.assign(document.createElement("button"), { textContent, value });
  dialog.querySelector("h2").textContent = question;
  dialog.querySelector("p").textContent = detail;
  dialog.querySelector("form").replaceChildren(...answers.map(button));
  dialog.returnValue = "0";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(Number(dialog.returnValue))));
}

/** Stop the game, say why, and offer to open it again. */
async function stop(what, detail, ...answers) {
  if (hasStopped) return;
  hasStopped = true;
  worker.terminate();
  find("#loading")?.remove();
  while ((await ask(what, detail, ...answers)) === 1 && !(await mayStartAgain()));
  location.reload();
}

function fail({ why, isOpening }) {
  if (isOpening) return stop("Your saved game could not be opened", why, "Try again", "Start again");
  const [what, advice] = find("#loading")
    ? ["The game could not be loaded", "Check your connection, and try again."]
    : ["The game has stopped", "It will go on from the last move that was saved."];
  stop(what, `${advice}\n\n${why}`, "Try again");
}

/** Give up saving. A later save would be wrong, as it holds only what has changed since this. */
function cannotSave(error) {
  isSaving = false;
  if (error instanceof TakenOver) {
    stop("This game is now open in another tab", "Only one tab at a time can play it.", "Play here");
  } else {
    find("#note").textContent =
      "This browser will not let the game be saved. You can play on, " +
      "but what you do from here is lost when you close or reload the page.";
  }
}

/** Ask whether to erase the saved game. If the answer is yes, do so. */
async function mayStartAgain() {
  const detail = "Your game so far will be erased. This cannot be undone.";
  if (!(await ask("Start again?", detail, "Keep my game", "Erase it and start again"))) return false;
  worker.terminate();
  isSaving = false;
  if (save.database) await save.write({ afresh: true }).catch(cannotSave);
  return true;
}

/** Return the saved game to go on with. If the world has changed since, that is the player's choice. */
async function savedGame() {
  const saved = await save.open(cannotSave);
  if (saved.edition === game.edition) return saved;
  const detail =
    "You have a game in progress in an earlier version of it. " +
    "You can go on with that, or erase it and start the new version.";
  const answers = ["Go on with my game", "Erase it and start the new version"];
  const isDeclined = async () =>
    saved.declined === game.edition || !(await ask("This world has changed", detail, ...answers));
  if (saved.files.length > 0 && (await isDeclined())) {
    await save.write({ declined: game.edition }).catch(cannotSave);
    edition = saved.edition;
    find("#note").textContent ||=
      "You are playing an earlier version of this world. Start again to play the new one.";
    return saved;
  }
  await save.write({ afresh: true });
  return {};
}

function showProgress({ loaded, total }) {
  const bar = find("#loading progress");
  if (!bar) return;
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  if (loaded < total) Object.assign(bar, { max: total, value: loaded });
  else bar.removeAttribute("value");
  find("#loading p").textContent =
    loaded < total ? `Loading: ${megabytes(loaded)} of ${megabytes(total)} MB` : "Starting the game…";
}

function showConsole(id) {
  find("#loading").remove();
  host.draw(id, find("main"));
  find("#download").hidden = find("#start-again").hidden = false;
  if (!document.querySelector("dialog[open]")) focusCommandLine();
}

function focusCommandLine() {
  if (matchMedia("(pointer: coarse)").matches) return; // The keyboard would cover the game.
  find(".moollm-prompt textarea").focus();
}

function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: `${game.name}.ipynb` }).click();
  focusCommandLine();
}

/** Act on news from the worker. A move is saved before it is shown, so what was seen is kept. */
async function hear({ progress, changes, messages = [], root, notebook, failure }) {
  if (changes && isSaving) await save.write({ ...changes, edition }).catch(cannotSave);
  if (hasStopped) return;
  if (progress) showProgress(progress);
  for (const each of messages) await host.hear(each);
  if (root) showConsole(root);
  if (notebook) download(notebook);
  if (failure) fail(failure);
}

const theme = matchMedia("(prefers-color-scheme: light)");
theme.onchange = () => (document.body.dataset.jpThemeLight = theme.matches);
theme.onchange();

let heard = Promise.resolve(); // One piece of news at a time, in order.
worker.onmessage = ({ data }) => {
  heard = heard.then(() => hear(data)).catch((error) => fail({ why: error.message }));
};
worker.onerror = ({ message }) => fail({ why: message ?? "worker.js could not be fetched." });
find("#download").onclick = () => worker.postMessage({ download: true });
find("#start-again").onclick = async () =>
  (await mayStartAgain()) ? location.reload() : focusCommandLine();

worker.postMessage({ load: game, site: site.href });
worker.postMessage({ open: (await savedGame().catch(cannotSave)) ?? {} });
