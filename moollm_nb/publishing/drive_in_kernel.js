// Keeps the notebook's drive in the kernel's memory. `lite_startup.py` runs this in the worker.
//
// JupyterLite's own drive asks the page about every `stat`, shows a write only once the file is
// closed, and cannot remove a published file. So we mount ordinary memory in its place. A file is
// fetched when it is first needed, and whatever has changed is saved when Python is idle.
// `drive_in_page.js` is the other end.

(FS, onEdit) => {
  const ROOT = "/drive";
  const SAVE_EVERY = 100; // Milliseconds.
  const api = FS.lookupPath(ROOT).node.mount.type.API;
  const us = crypto.getRandomValues(new Uint32Array(2)).join();
  const saved = new Map(); // What the drive has at each path: "folder", "unread", or a version.
  const unread = new Map(); // For each file that is not fetched yet, its path on the drive.

  /** Ask the page, and wait. The drive's requests are the only ones that a worker can wait for. */
  const ask = (request) =>
    JSON.parse(api.request({ method: "get", path: `moollm:${JSON.stringify(request)}` }).content);

  // The drive takes a % for an escape, so there a small percent sign stands for it.
  const onDrive = (path) => path.replaceAll("%", "\uFE6A");
  const inMemory = (path) => path.replaceAll("\uFE6A", "%");

  const versionOf = (node) => `${node.id} ${node.ctime} ${node.usedBytes}`;
  const nodeAt = (path) => FS.analyzePath(`${ROOT}/${path}`).object;

  /** Have a file's contents fetched when something first asks for them, or for their size. */
  function leaveUnread(node, path, time) {
    unread.set(node, path);
    saved.set(path, "unread");
    Object.assign(node, { atime: time, mtime: time, ctime: Date.now() });
    for (const key of ["contents", "usedBytes"]) {
      const get = () => (fetchFile(node), node[key]);
      const set = (value) => (fetchFile(node), (node[key] = value));
      Object.defineProperty(node, key, { get, set, configurable: true });
    }
  }

  function fetchFile(node) {
    const path = unread.get(node);
    const { data } = api.get(`${ROOT}/${onDrive(path)}`);
    delete node.contents, delete node.usedBytes;
    Object.assign(node, { contents: data, usedBytes: data.length });
    unread.delete(node);
    saved.set(path, versionOf(node));
  }

  /** Yield the path and the node of everything in a folder, each folder before what it holds. */
  function* walk(folder, prefix = "") {
    for (const [name, node] of Object.entries(folder.contents)) {
      yield [prefix + name, node];
      if (FS.isDir(node.mode)) yield* walk(node, `${prefix}${name}/`);
    }
  }

  /** Send the page whatever differs from the drive. */
  function save() {
    const [now, written] = [new Map(), []];
    for (const [path, node] of walk(nodeAt(""))) {
      if (FS.isDir(node.mode)) now.set(path, "folder");
      else if (unread.get(node) === path) now.set(path, "unread");
      else if (FS.isFile(node.mode)) now.set(path, versionOf(node));
      if (now.has(path) && now.get(path) !== saved.get(path)) written.push([path, node]);
    }
    const isGone = ([path, was]) =>
      !now.has(path) || (was === "folder") !== (now.get(path) === "folder");
    const gone = [...saved].filter(isGone).map(([path]) => onDrive(path));
    if (!gone.length && !written.length) return;
    const contentOf = (node) => (FS.isDir(node.mode) ? null : base64(node));
    const files = written.map(([path, node]) => [onDrive(path), contentOf(node)]);
    ask({ save: { by: us, gone, files } });
    saved.clear();
    for (const entry of now) saved.set(...entry);
  }

  function base64({ contents, usedBytes }) {
    const pieces = [];
    for (let at = 0; at < usedBytes; at += 0x8000) {
      const end = Math.min(at + 0x8000, usedBytes);
      pieces.push(String.fromCharCode(...new Uint8Array(contents.subarray(at, end))));
    }
    return btoa(pieces.join(""));
  }

  /** Follow what the editor, the file browser or another kernel has done to the drive. */
  function takeIn({ gone, entries }) {
    gone.map(inMemory).forEach(remove);
    for (const { isFolder, time, ...entry } of entries) {
      const path = inMemory(entry.path);
      const steps = path.split("/");
      for (let depth = 1; depth < steps.length + isFolder; depth++) {
        const folder = steps.slice(0, depth).join("/");
        if (saved.get(folder) === "folder") continue;
        remove(folder);
        FS.mkdir(`${ROOT}/${folder}`);
        saved.set(folder, "folder");
      }
      if (isFolder) continue;
      if (saved.get(path) === "folder") remove(path);
      leaveUnread(nodeAt(path) ?? FS.create(`${ROOT}/${path}`, 0o666), path, time);
    }
  }

  function remove(path) {
    const node = nodeAt(path);
    if (!node) return;
    const inside = FS.isDir(node.mode) ? [...walk(node, `${path}/`)] : [];
    for (const [each, { mode }] of [[path, node], ...inside].reverse()) {
      FS.isDir(mode) ? FS.rmdir(`${ROOT}/${each}`) : FS.unlink(`${ROOT}/${each}`);
      saved.delete(each);
    }
  }

  const news = new BroadcastChannel(ask({ channel: true }));
  news.onmessage = ({ data }) => {
    if (data.by === us) return;
    save();
    takeIn(data);
    onEdit();
  };
  const entries = ask({ list: true });
  FS.unmount(ROOT);
  FS.mount(FS.filesystems.MEMFS, {}, ROOT);
  takeIn({ gone: [], entries });
  setInterval(save, SAVE_EVERY);
  return { save, notebookOf: (client) => ask({ notebookOf: client }) };
};
