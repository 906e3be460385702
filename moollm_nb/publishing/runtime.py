"""A site's Python: its wheels, Pyodide or Pyodide's address, and the module that starts them.

    runtime = write(site, ["moollm-nb"], pyodide=None)

and then, in a page or a module worker at the top of the site:

    const { loadPyodide } = await import(`./${runtime.loader}`);
    const pyodide = await loadPyodide({ onProgress: ({ loaded, total }) => ... });

Every path holds a version or a checksum, so that no browser's cache serves stale code.
"""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moollm_nb.publishing import wheels
from moollm_nb.publishing.wheels import Wheel
from moollm_nb.world.errors import CommandError

PYODIDE_VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
LOCK = "pyodide-lock.json"
# The bytes of the files that Pyodide starts with. `load_python.js` can count only the large two.
SIZES = {
    "pyodide.mjs": 17_758,
    "pyodide.asm.mjs": 1_250_259,
    "pyodide.asm.wasm": 9_597_892,
    "python_stdlib.zip": 2_545_550,
}

_LOADER = Path(__file__).with_name("load_python.js")


@dataclass(frozen=True)
class Runtime:
    """What `write` has put in a site."""

    loader: str  # The module's path from the top of the site.
    packages: list[str]  # All that it loads at the start.
    modules: frozenset[str]  # The top-level names that the site's own files let Python import.
    download: int  # The bytes that starting fetches, wherever from, before any compression.
    is_self_contained: bool  # Whether Pyodide is in the site too.


def write(
    site: Path,
    packages: Iterable[str],
    pyodide: Path | None,
    *,
    extra: Iterable[Wheel] = (),
    imports: Collection[str] = (),
    without: Collection[str] = (),
) -> Runtime:
    """Write `python/` in a site, with these packages and all that they need.

    With Pyodide's folder the site gets a copy, and whichever of its packages provide `imports`.
    Without, readers fetch Pyodide from its CDN, and any of its packages when they import one.
    """
    folder = site / "python"
    carried = wheels.gather(packages, extra, without)
    names = [each.name for each in carried]
    entries = {each.name: _write_wheel(folder, each, names) for each in carried}
    modules = {name for each in carried for name in each.modules()}
    home = CDN
    if pyodide:
        home = f"./pyodide-{PYODIDE_VERSION}/"
        modules |= _copy_pyodide(pyodide, folder / home, set(imports) - modules, names)
    wheel_bytes = sum(len(each.data) for each in carried)
    counted = wheel_bytes + SIZES["pyodide.asm.wasm"] + SIZES["python_stdlib.zip"]
    settings = json.dumps({"pyodide": home, "wheels": entries, "total": counted})
    code = f"const SITE = {settings};\n\n".encode() + _LOADER.read_bytes()
    loader = f"python/load-{checksum(code)}.js"
    (site / loader).write_bytes(code)
    download = wheel_bytes + sum(SIZES.values()) + len(code)
    return Runtime(loader, names, frozenset(modules), download, pyodide is not None)


def check_pyodide(folder: Path) -> None:
    """Refuse a folder that does not hold the version of Pyodide that the wheels are for."""
    advice = f"Run `npm install pyodide@{PYODIDE_VERSION}`, and give node_modules/pyodide."
    if not folder.is_dir():
        raise CommandError(f"There is no folder {folder}. {advice}")
    for name in (*SIZES, LOCK, "package.json"):
        if not (folder / name).is_file():
            raise CommandError(
                f"{folder} is not Pyodide {PYODIDE_VERSION}: it has no {name}. {advice}"
            )
    try:
        version = json.loads((folder / "package.json").read_bytes())["version"]
        json.loads((folder / LOCK).read_bytes())["packages"]
    except (ValueError, LookupError, TypeError):
        raise CommandError(f"The JSON files in {folder} are not Pyodide's. {advice}") from None
    if version != PYODIDE_VERSION:
        raise CommandError(f"{folder} holds Pyodide {version}, not {PYODIDE_VERSION}. {advice}")


def checksum(data: bytes) -> str:
    """Return a few letters for a file's name, which change when its contents do."""
    return hashlib.sha256(data).hexdigest()[:10]


def _write_wheel(folder: Path, wheel: Wheel, names: Sequence[str]) -> dict[str, object]:
    """Write a wheel, and return its entry for Pyodide's lock file."""
    path = f"{checksum(wheel.data)}/{wheel.file_name}"
    (folder / path).parent.mkdir(parents=True)
    (folder / path).write_bytes(wheel.data)
    return {
        "name": wheel.name,
        "version": wheel.version,
        "file_name": path,
        "sha256": hashlib.sha256(wheel.data).hexdigest(),
        "depends": [each for each in wheel.requires() if each in names],
        "imports": wheel.modules(),
        "install_dir": "site",
        "package_type": "package",
    }


def _copy_pyodide(source: Path, target: Path, imports: set[str], ours: list[str]) -> set[str]:
    """Copy the runtime, and the packages for `imports` that it has. Return their modules.

    The npm package has no packages. Pyodide's full distribution has them all.
    """
    lock = json.loads((source / LOCK).read_bytes())
    listed: dict[str, Any] = lock["packages"]
    here = {name: e for name, e in listed.items() if (source / e["file_name"]).is_file()}
    waiting = [name for name, entry in here.items() if imports & set(entry["imports"])]
    kept: dict[str, Any] = {}
    while waiting:
        name = wheels.normal_name(waiting.pop())
        if name in here and name not in kept and name not in ours:
            kept[name] = here[name]
            waiting += here[name]["depends"]
    target.mkdir()
    for name in (*SIZES, *(each["file_name"] for each in kept.values())):
        shutil.copyfile(source / name, target / name)
    (target / LOCK).write_text(json.dumps(lock | {"packages": kept}), "utf-8")
    return {module for each in kept.values() for module in each["imports"]}
