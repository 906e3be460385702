// The page's end of `drive_in_kernel.js`. `lite_site.py` adds this text to `lite_extension.js`.

/** Answer the kernels' requests about the drive, and tell them all of each change to it. */
function shareTheDrive(app, drive) {
  const { contents } = app.serviceManager;
  const news = new BroadcastChannel(`moollm-drive ${CONFIG.baseUrl}`);
  const removed = new RemovedFiles(drive);
  const writing = new Set(); // The paths that a kernel is saving, which are told of together.

  const entryOf = ({ path, type, last_modified }) => {
    return { path, isFolder: type === "directory", time: Date.parse(last_modified) || 0 };
  };

  async function published(folder) {
    const isHidden = await removed.test();
    const paths = [...SITE.folders, ...FILES.keys()];
    return paths.filter((path) => isWithin(path, folder) && !isHidden(path)).map(modelOf);
  }

  async function list() {
    const models = await published("");
    await drive.get(""); // By now, older editions of notebooks have been set aside.
    await (await drive.storage).iterate((model, path) => void models.push({ ...model, path }));
    return models.map(entryOf);
  }

  async function save({ by, gone, files }) {
    const [entries, all] = [[], new Set(gone)];
    const outermost = gone.filter((path) => !all.has(parentOf(path)));
    const failures = [];
    async function attempt(path, change) {
      writing.add(path);
      try {
        await change();
      } catch (error) {
        failures.push(`${path} could not be saved, and will be lost on reload: ${error.message}`);
      }
      writing.delete(path);
    }
    for (const [path, content] of files) {
      if (all.has(path)) await attempt(path, () => drive.delete(path)); // Its kind has changed.
      const as = content === null ? { type: "directory", format: "json" } : { format: "base64" };
      await attempt(path, async () => entries.push(entryOf(await drive.save(path, { ...as, content }))));
    }
    // What was moved is removed last, so that a page that closes meanwhile loses nothing.
    const kept = new Set(files.map(([path]) => path));
    for (const path of outermost.filter((each) => !kept.has(each))) {
      await attempt(path, () => drive.delete(path));
    }
    await removed.add(outermost);
    news.postMessage({ by, gone: outermost, entries });
    if (failures.length) {
      const message = failures[0].slice(0, 140);
      app.commands.execute("apputils:notify", { message, type: "error", options: { autoClose: false } });
    }
    return null;
  }

  function notebookOf(client) {
    const sessions = [...app.shell.widgets("main")].map((each) => each.sessionContext?.session);
    return sessions.find((each) => each?.kernel?.clientId === client)?.path ?? "";
  }

  const answers = { channel: () => news.name, list, save, notebookOf };
  const get = contents.get.bind(contents);
  contents.get = async (path, options) => {
    if (!path.startsWith("moollm:{")) return get(path, options);
    const [[name, argument]] = Object.entries(JSON.parse(path.slice("moollm:".length)));
    return { type: "file", format: "text", content: JSON.stringify(await answers[name](argument)) };
  };

  let telling = Promise.resolve();
  drive.fileChanged.connect((_, { type, oldValue, newValue }) => {
    if (writing.has((newValue ?? oldValue).path)) return;
    telling = telling.then(async () => {
      const gone = ["delete", "rename"].includes(type) ? [oldValue.path] : [];
      // Deleting something in the file browser brings it back as it was published.
      if (type === "delete") await removed.restore(oldValue.path);
      const models = [...(gone.length ? await published(gone[0]) : []), ...[newValue ?? []].flat()];
      news.postMessage({ gone, entries: models.map(entryOf) });
    });
  });
}

const isWithin = (path, folder) => !folder || path === folder || path.startsWith(`${folder}/`);

/** Hides the published files that Python has removed. Otherwise a lamp that was taken stays put. */
class RemovedFiles {
  constructor(drive) {
    this.store = drive.counters; // "Clear Browser Data" empties it, as it does the files.
    const [directory, contents] = [drive._getServerDirectory, drive._getServerContents];
    drive._getServerDirectory = async (path) => {
      const [isHidden, models] = await Promise.all([this.test(), directory(path)]);
      return new Map([...models].filter(([, model]) => !isHidden(model.path)));
    };
    drive._getServerContents = async (path, options) => {
      if (!isPublished(path)) return null;
      const isHidden = await this.test();
      const model = isHidden(path) ? null : await contents(path, options);
      if (model?.type !== "directory" || !model.content) return model;
      return { ...model, content: model.content.filter((each) => !isHidden(each.path)) };
    };
  }

  /** Return a function that says whether a published path is hidden. */
  async test() {
    const paths = await this.#paths();
    return (path) => paths.some((each) => isWithin(path, each));
  }

  async add(paths) {
    const more = paths.filter(isPublished);
    if (more.length) await this.#keep(new Set([...(await this.#paths()), ...more]));
  }

  async restore(folder) {
    await this.#keep((await this.#paths()).filter((path) => !isWithin(path, folder)));
  }

  async #paths() {
    return (await (await this.store).getItem("moollm-removed")) ?? [];
  }

  async #keep(paths) {
    await (await this.store).setItem("moollm-removed", [...paths]);
  }
}

const isPublished = (path) => FILES.has(path) || SITE.folders.includes(path);
