// Starts Pyodide with the site's own wheels. `runtime.py` puts the constant SITE before this text.

const WASM = "application/wasm";
const here = (path) => new URL(path, import.meta.url).href;

/** Do as Pyodide's own `loadPyodide` does, with every wheel loaded, and tell of the progress. */
export async function loadPyodide({ onProgress = tellThePage, ...options } = {}) {
  const home = here(SITE.pyodide);
  let fail; // Pyodide itself waits for ever if its WebAssembly does not come.
  const failure = new Promise((_, reject) => (fail = reject));
  const stopCounting = countDownloads((loaded) => onProgress({ loaded, total: SITE.total }), fail);
  try {
    const [runtime, lock] = await Promise.all([import(`${home}pyodide.mjs`), lockFile(home)]);
    const packages = Object.keys(SITE.wheels);
    const starting = runtime.loadPyodide({
      ...options,
      indexURL: home,
      packageBaseUrl: home,
      lockFileContents: lock,
      packages,
    });
    const pyodide = await Promise.race([starting, failure]);
    const missing = packages.filter((name) => !pyodide.loadedPackages[name]);
    if (missing.length) throw new Error(`Could not fetch ${missing.join(", ")}.`);
    return pyodide;
  } catch (error) {
    onProgress({ loaded: 0, total: SITE.total, error: error.message });
    throw error;
  } finally {
    stopCounting();
  }
}

/** Return Pyodide's list of packages, with the site's own in place of any of the same name. */
async function lockFile(home) {
  const lock = await (await fetch(`${home}pyodide-lock.json`)).json();
  for (const [name, entry] of Object.entries(SITE.wheels)) {
    lock.packages[name] = { ...entry, file_name: here(entry.file_name) };
  }
  return lock;
}

/** Count the bytes that Pyodide fetches, as it has no way to tell. Return a function that stops. */
function countDownloads(tell, fail) {
  const plainFetch = globalThis.fetch;
  let loaded = 0;
  const write = (chunk) => tell(Math.min((loaded += chunk.length), SITE.total));
  globalThis.fetch = async (...request) => {
    const name = String(request[0]).split("/").at(-1);
    if (!/\.(wasm|zip|whl)$/.test(name)) return plainFetch(...request);
    const giveUp = () => fail(new Error(`Could not fetch ${name}.`));
    const response = await plainFetch(...request).catch(giveUp);
    if (response?.ok) response.clone().body.pipeTo(new WritableStream({ write })).catch(giveUp);
    else giveUp();
    if (!name.endsWith(".wasm") || response?.headers.get("Content-Type") === WASM) return response;
    return new Response(response?.body, { headers: { "Content-Type": WASM } }); // An older host's.
  };
  tell(0);
  return () => (globalThis.fetch = plainFetch);
}

/** JupyterLite starts Python in a worker of its own, so its page listens on a channel. */
function tellThePage(progress) {
  (tellThePage.channel ??= new BroadcastChannel("moollm-loading")).postMessage(progress);
}
