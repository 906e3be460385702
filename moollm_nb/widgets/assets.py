"""The front end's modules and styles, as text."""

import re
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+)\.js";$', re.MULTILINE)
_CSS_IMPORT = re.compile(r'^@import "\./([\w-]+\.css)";$', re.MULTILINE)


def script(name: str) -> str:
    """Return a module with its imports set in line, since a widget is sent one piece of text."""
    included = set()

    def inline(module: str) -> str:
        if module in included:
            return ""
        included.add(module)
        return _IMPORT.sub(lambda found: inline(found[1]), _read(f"{module}.js"))

    return inline(name)


def styles(name: str) -> str:
    """Return the styles that all views share, then those of one, with any that it imports."""
    return _read("base.css") + _CSS_IMPORT.sub(lambda found: _read(found[1]), _read(f"{name}.css"))


def _read(file: str) -> str:
    shipped = _PACKAGE / "static"
    folder = shipped if shipped.is_dir() else _PACKAGE.parent / "widgets"
    return (folder / file).read_text(encoding="utf-8")
