// A game's save, in the browser's IndexedDB: the world's files by path, and a few facts.
//
// The tab that opened the game last owns the save, and a write by any other is refused. Web Locks
// would not do for this, as a page has none unless it was served over HTTPS.

const STORES = ["files", "facts"];

export class TakenOver extends Error {}

export class Save {
  owner = Math.random();

  constructor(name) {
    this.name = name;
    this.tabs = new BroadcastChannel(name);
  }

  /** Take the save over, and return its files and facts. */
  async open(onTakenOver) {
    const opening = indexedDB.open(this.name);
    opening.onupgradeneeded = () => STORES.forEach((each) => opening.result.createObjectStore(each));
    this.database = await resultOf(opening);
    const { files, facts, done } = this.begin();
    facts.put(this.owner, "owner");
    const [savedFiles, savedFacts] = await Promise.all([entriesOf(files), entriesOf(facts), done]);
    this.tabs.onmessage = () => this.write({}).catch(onTakenOver);
    this.tabs.postMessage("opened");
    return { ...Object.fromEntries(savedFacts), files: savedFiles };
  }

  /** Write changed files and facts, all or none. With `afresh`, they replace what was there. */
  async write({ files: changes = [], afresh = false, ...news }) {
    const { files, facts, done } = this.begin();
    const change = (owner) => {
      if (owner !== this.owner) throw new TakenOver();
      if (afresh) [files, facts].forEach((store) => store.clear());
      for (const [path, content] of changes) {
        if (content === "gone") files.delete(path);
        else files.put(content, path);
      }
      for (const [name, value] of Object.entries({ ...news, owner })) facts.put(value, name);
    };
    const abort = (error) => {
      if (!files.transaction.error) files.transaction.abort();
      throw error;
    };
    await Promise.all([resultOf(facts.get("owner")).then(change).catch(abort), done]);
  }

  begin() {
    const transaction = this.database.transaction(STORES, "readwrite");
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return { files: transaction.objectStore("files"), facts: transaction.objectStore("facts"), done };
  }
}

async function entriesOf(store) {
  const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(resultOf));
  return keys.map((key, at) => [key, values[at]]);
}

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
