"""The wheels that a site carries: some fetched with pip, and some packed from what is installed."""

import io
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import yaml
from platformdirs import user_cache_path

from moollm_nb.world.errors import CommandError

PINNED = Path(__file__).with_name("wheels.txt")
FOR_PYODIDE = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]

# What playing needs. The views also need anywidget, which brings IPython.
ENGINE_NEEDS = (
    *("beautifulsoup4", "cloudpickle", "graphviz", "markdown-it-py"),
    *("msgspec", "pathspec", "platformdirs", "pygments", "pyyaml"),
)

_PACKAGE = Path(__file__).resolve().parents[1]
_NOT_FOR_A_BROWSER = {"cli", "example_notebooks"}


@dataclass(frozen=True)
class Wheel:
    """A wheel in memory."""

    file_name: str
    data: bytes

    @classmethod
    def read(cls, file: Path) -> "Wheel":
        return cls(file.name, file.read_bytes())

    @property
    def name(self) -> str:
        return normal_name(self.file_name.split("-")[0])

    @property
    def version(self) -> str:
        return self.file_name.split("-")[1]

    def requires(self) -> list[str]:
        """Return the names of what it needs on any platform, its extras aside."""
        members = zipfile.Path(io.BytesIO(self.data)).iterdir()
        about = next(each for each in members if each.name.endswith(".dist-info"))
        lines = metadata.PathDistribution(about).requires or []
        return [normal_name(re.split(r"[^\w.-]", e)[0]) for e in lines if "extra ==" not in e]

    def modules(self) -> list[str]:
        """Return the top-level names that it lets Python import."""
        members = zipfile.ZipFile(io.BytesIO(self.data)).namelist()
        names = {each.split("/")[0].removesuffix(".py") for each in members}
        return sorted(filter(str.isidentifier, names))


def normal_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def gather(
    names: Iterable[str], extra: Iterable[Wheel] = (), without: Collection[str] = ()
) -> list[Wheel]:
    """Return the wheels of these packages, and of whatever they need that a browser can have."""
    known = {each.name: each for each in (*map(Wheel.read, fetch_pinned()), *_packed(), *extra)}
    found: dict[str, Wheel] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = known[name]
            waiting += (
                each for each in found[name].requires() if each in known and each not in without
            )
    return [found[name] for name in sorted(found)]


def fetch_pinned() -> list[Path]:
    """Return the cached files of the pinned wheels, after fetching any that are missing."""
    cache = user_cache_path("moollm-nb") / "wheels"
    pins = [line for line in PINNED.read_text("utf-8").splitlines() if not line.startswith("#")]

    def cached() -> dict[str, Path]:
        whole = filter(zipfile.is_zipfile, cache.glob("*-*.whl"))
        parts = {file: file.name.split("-") for file in whole}
        return {f"{normal_name(name)}=={number}": f for f, (name, number, *_) in parts.items()}

    files = cached()
    if missing := [pin for pin in pins if pin not in files]:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as arriving:  # No half wheel enters the cache.
            _download(missing, arriving)
            for file in Path(arriving).iterdir():
                file.replace(cache / file.name)
        files = cached()
    return [files[pin] for pin in pins]


def _download(pins: list[str], folder: str) -> None:
    if not find_spec("pip"):
        raise CommandError(f"Publishing needs pip. Run: {sys.executable} -m ensurepip")
    pip = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--no-input", "--no-deps"]
    command = [*pip, "--only-binary=:all:", *FOR_PYODIDE, f"--dest={folder}", *pins]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise CommandError(
            "pip could not fetch the packages that the site carries. The first publishing on a "
            "machine needs a package index. pip said:\n" + "\n".join(done.stderr.splitlines()[-5:])
        )


def _packed() -> list[Wheel]:
    """Pack this package as it is here, and PyYAML, which has no pure wheel but needs no C."""
    ours = {
        name: file
        for name, file in _files(_PACKAGE, "moollm_nb").items()
        if name.split("/")[1] not in _NOT_FOR_A_BROWSER
    }
    if not (_PACKAGE / "static").is_dir():  # In a clone the front end lies beside the package.
        ours |= _files(_PACKAGE.parent / "widgets", "moollm_nb/static")
    pure = {f"yaml/{each.name}": each for each in Path(yaml.__file__).parent.glob("*.py")}
    return [_pack("moollm_nb", ours, ENGINE_NEEDS), _pack("pyyaml", pure, ())]


def _files(folder: Path, called: str) -> dict[str, Path]:
    inside = {each.relative_to(folder): each for each in folder.rglob("*") if each.is_file()}
    return {
        f"{called}/{path.as_posix()}": file
        for path, file in inside.items()
        if not {"__pycache__", ".moollm"} & set(path.parts)
    }


def _pack(name: str, files: Mapping[str, Path], requires: Iterable[str]) -> Wheel:
    installed = metadata.distribution(name)
    about = f"{name}-{installed.version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {installed.version}"]
    contents: dict[str, bytes | str] = {path: file.read_bytes() for path, file in files.items()}
    contents[f"{about}/METADATA"] = "\n".join([*fields, *(f"Requires-Dist: {e}" for e in requires)])
    contents[f"{about}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    if licence := installed.read_text("licenses/LICENSE") or installed.read_text("LICENSE"):
        contents[f"{about}/LICENSE"] = licence
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(contents):  # With no dates, the same files make the same bytes.
            archive.writestr(zipfile.ZipInfo(path), contents[path], zipfile.ZIP_DEFLATED)
    return Wheel(f"{name}-{installed.version}-py3-none-any.whl", packed.getvalue())
