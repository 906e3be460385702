"""The front end's modules and styles, as text."""

import re
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?:\{ ([^}]*) \};|(?=(?:async )?\w+\*? (\w+)))", re.MULTILINE)
_CSS_IMPORT = re.compile(r'^@import "\./([\w-]+\.css)";$', re.MULTILINE)


def script(name: str) -> str:
    """Return a module after all that it imports, since a widget is sent one piece of text.

    Each imported module is the body of a function, so that its names stay its own.
    """
    included: dict[str, str] = {}

    def include(found: re.Match[str]) -> str:
        names, module = found[1].replace(" as ", ": "), found[2]
        if module not in included:
            text = _read(f"{module}.js")
            exported = ", ".join(several or one for several, one in _EXPORT.findall(text))
            body = _EXPORT.sub("", _IMPORT.sub(include, text))
            included[module] = (
                f"const ${module} = (() => {{\n{body}return {{ {exported} }};\n}})();"
            )
        return f"const {names} = ${module};"

    main = _IMPORT.sub(include, _read(f"{name}.js"))
    return "\n".join([*included.values(), main])


def styles(name: str) -> str:
    """Return the styles that all views share, then those of one, with any that it imports."""
    return _read("base.css") + _CSS_IMPORT.sub(lambda found: _read(found[1]), _read(f"{name}.css"))


def _read(file: str) -> str:
    shipped = _PACKAGE / "static"
    folder = shipped if shipped.is_dir() else _PACKAGE.parent / "widgets"
    return (folder / file).read_text(encoding="utf-8")
