"""The JupyterLite site for a folder of notebooks: JupyterLite's own build, then our additions."""

import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Collection
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from moollm_nb.publishing import runtime, wheels
from moollm_nb.publishing.choosing import Chosen
from moollm_nb.publishing.runtime import Runtime, checksum
from moollm_nb.publishing.wheels import Wheel
from moollm_nb.world.errors import CommandError

LITE_VERSION = "0.8.8"
LITE_DOWNLOAD = 9_000_000  # The bytes of JupyterLite that opening a notebook fetches, roughly.

_KERNEL = "@jupyterlite/pyodide-kernel-extension"
KERNEL_NEEDS = ("micropip", "piplite", "ipykernel", "pyodide-kernel", "comm", "ipython", "jedi")
_WIDGETS = ("anywidget", "jupyterlab-widgets", "sidecar")
_ADDONS = {"static", "lite", "federated_extensions", "settings", "icons", "mimetypes"}
_EXTENSION = [Path(__file__).with_name(each) for each in ("lite_extension.js", "drive_in_page.js")]
_STARTUP = "/lib/python3.14/site-packages/moollm_nb/publishing/lite_startup.py"


def check_installed() -> None:
    """Refuse to go on without the very JupyterLite that `lite_extension.js` is written for."""
    needed = ("jupyterlite-core", "jupyterlite-pyodide-kernel")
    for name in needed:
        found = next((each.version for each in metadata.distributions(name=name)), None)
        if found != LITE_VERSION:
            pins = " ".join(f"{each}=={LITE_VERSION}" for each in needed)
            raise CommandError(
                f"Publishing notebooks needs the extra `publish`, but {name} is "
                f"{f'at {found}' if found else 'not installed'}. "
                f"Run: {sys.executable} -m pip install {pins}"
            )


def write(site: Path, chosen: Chosen, pyodide: Path | None, imports: Collection[str]) -> Runtime:
    """Write the site in an empty folder."""
    for path in (*chosen.files, *chosen.folders):
        if "%" in path:
            raise CommandError(f"JupyterLite cannot open {path}, for the % in it. Rename it.")
    kernel = kernel_extension()
    its_wheels = [Wheel.read(each) for each in (kernel / "static/pypi").glob("*.whl")]
    stand_ins = [each for each in its_wheels if each.name in KERNEL_NEEDS]
    _build_jupyterlite(site, kernel)
    packages = ["moollm-nb", "anywidget", "sidecar", *KERNEL_NEEDS]
    python = runtime.write(site, packages, pyodide, extra=stand_ins, imports=imports)
    _configure(site, python, _write_extension(site, chosen))
    return python


def kernel_extension() -> Path:
    """Return the folder of the Pyodide kernel's JupyterLab extension."""
    files = metadata.files("jupyterlite-pyodide-kernel") or []
    about = next(each for each in files if each.as_posix().endswith(f"{_KERNEL}/package.json"))
    return Path(about.locate()).resolve().parent


def _build_jupyterlite(site: Path, kernel: Path) -> None:
    """Run `jupyter lite build`, where neither the user's settings nor their extensions reach it.

    The widgets' extensions come out of the wheels that the site carries, so the two sides match.
    """
    addons = metadata.entry_points(group="jupyterlite.addon.v0").names
    with tempfile.TemporaryDirectory() as scratch:
        extensions = [kernel]
        for wheel in map(Wheel.read, wheels.fetch_pinned()):
            if wheel.name in _WIDGETS:
                zipfile.ZipFile(io.BytesIO(wheel.data)).extractall(scratch)
        for pattern in ("[!@]*", "@*/*"):
            extensions += Path(scratch).glob(f"*.data/data/share/jupyter/labextensions/{pattern}")
        lite = Path(scratch, "lite")
        lite.mkdir()
        settings = {
            "apps": ["lab"],
            "output_dir": str(site),
            "no_sourcemaps": True,
            "ignore_sys_prefix": True,
            "federated_extensions": list(map(str, extensions)),
            "disable_addons": sorted(addons - _ADDONS),
        }
        config = lite / "jupyter_lite_config.json"
        config.write_text(json.dumps({"LiteBuildConfig": settings}), "utf-8")
        others = {k: v for k, v in os.environ.items() if not k.startswith("JUPYTERLITE_")}
        done = subprocess.run(
            [sys.executable, "-m", "jupyterlite_core", "build", f"--config={config}"],
            cwd=lite,
            env=others | {"JUPYTER_NO_CONFIG": "1", "PYTHONUTF8": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    if done.returncode:
        said = b"\n".join(done.stdout.splitlines()[-10:]).decode(errors="replace")
        raise CommandError(f"JupyterLite could not build the site. It said:\n{said}")


def _write_extension(site: Path, chosen: Chosen) -> dict[str, str]:
    """Copy the chosen files, and write the extension that lists them. Return its description."""
    for path in ("", *chosen.folders):
        (site / "files" / path).mkdir()
    files: dict[str, dict[str, Any]] = {}
    for path in chosen.files:
        data = (chosen.root / path).read_bytes()
        (site / "files" / path).write_bytes(data)
        changed = datetime.fromtimestamp((chosen.root / path).stat().st_mtime, UTC).isoformat()
        files[path] = {"size": len(data), "edition": checksum(data), "changed": changed}
    listing = {
        "files": list(files.items()),
        "folders": chosen.folders,
        "changed": max(each["changed"] for each in files.values()),
        "first": chosen.notebooks[0],
    }
    source = "\n".join(each.read_text("utf-8") for each in _EXTENSION)
    code = f"{{\nconst SITE = {json.dumps(listing)};\n\n{source}}}\n".encode()
    folder = site / "extensions" / "moollm-site"
    folder.mkdir()
    (folder / f"{checksum(code)}.js").write_bytes(code)
    return {"name": folder.name, "load": f"{checksum(code)}.js", "extension": "./extension"}


def _configure(site: Path, python: Runtime, extension: dict[str, str]) -> None:
    file = site / "jupyter-lite.json"
    whole = json.loads(file.read_bytes())
    config = whole["jupyter-config-data"]
    config["federated_extensions"].append(extension)
    config["exposeAppInBrowser"] = True
    config["settingsOverrides"] = {
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True}
    }
    config["litePluginSettings"] = {
        f"{_KERNEL}:kernel": {
            "pyodideUrl": f"./{python.loader}",
            "loadPyodideOptions": {"packages": python.packages, "env": {"PYTHONSTARTUP": _STARTUP}},
            "disablePyPIFallback": python.is_self_contained,
        }
    }
    file.write_text(json.dumps(whole, indent=2), "utf-8")
    # That file names all that changes between editions, so a cached copy of it will not do.
    reader = site / "config-utils.js"
    asking_again = b"fetch(liteUrl, { cache: 'no-cache' })"
    reader.write_bytes(reader.read_bytes().replace(b"fetch(liteUrl)", asking_again))
