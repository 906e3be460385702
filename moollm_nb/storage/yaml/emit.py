"""Data as YAML that a person would be glad to have written."""

import json
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

import yaml

from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml.loading import MAX_NESTING, typed

WIDTH = 88
_SHORT = 60
# Whatever is invisible, ends a line, or is used by repairs, is written as an escape.
_UNSEEN = (
    "\x00-\x09\x0b-\x1f\x7f-\xa0\u2002\u2003\u2007\u2009\u200b\u2028\u2029\u202f\u3000"
    "\ud800-\udfff\ufeff\ufffe\uffff\U00100000-\U0010ffff"
)
_NEEDS_ESCAPE = re.compile(f"[{_UNSEEN}]")
_NEEDS_ESCAPE_IN_1252 = re.compile(f"[{_UNSEEN}\u0100-\U0010ffff]")
_NOT_PLAIN = re.compile(r"""^[][{}\s"'*&!@`%|>#,?:]|^-(?:\s|$)|^---|^\.\.\.|:\s|\s#|[:\s]$|\n""")
_NOT_PLAIN_IN_FLOW = re.compile(r"[][{},?:]")


class Word(str):
    """Text such as `off`, to be left unquoted although a YAML 1.1 reader takes it for a boolean."""


def to_yaml(data: Any, comment: str = "") -> str:
    """A whole file: the comment, if any, and then the data in its own order."""
    remarks = [f"# {_NEEDS_ESCAPE.sub(' ', line)}".rstrip() for line in comment.splitlines()]
    data, emitter = as_data(data), Emitter()
    lines = (
        emitter.block(data) if data and isinstance(data, dict | list) else [emitter.inline(data)]
    )
    return "\n".join([*remarks, *lines]) + "\n"


def as_data(value: Any, depth: int = 0) -> Any:
    """A value as it will read back: tuples are lists, and keys and all other things are text."""
    if depth > MAX_NESTING:
        raise StorageError(f"The value goes deeper than the nesting limit of {MAX_NESTING} levels.")
    if isinstance(value, Mapping):
        return {str(key): as_data(part, depth + 1) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(part, depth + 1) for part in value]
    if value is None or isinstance(value, bool | Word):
        return value
    if isinstance(value, int):
        return int(value)
    return float(value) if isinstance(value, float) and isfinite(value) else str(value)


@dataclass(frozen=True)
class Emitter:
    """A way of writing YAML, so that new lines can match the file they join."""

    indent: str = "  "
    list_indent: str = "  "
    unicode: bool = True
    prose: bool = True  # Whether long text may go under a `|` or `>`.

    def block(self, value: dict[str, Any] | list[Any]) -> list[str]:
        """The lines of a map or list."""
        if isinstance(value, dict):
            return [line for key, part in value.items() for line in self.entry(key, part)]
        return [line for part in value for line in self.entry(None, part)]

    def entry(self, key: str | None, value: Any) -> list[str]:
        """The lines of a key and its value or, with no key, of a list item."""
        head, body = self.after_dash(value) if key is None else self.after_key(value)
        sign = "-" if key is None else f"{self.inline(key)}:"
        return [f"{sign} {head}" if head else sign, *body]

    def after_key(self, value: Any) -> tuple[str, list[str]]:
        """What follows a colon: the rest of that line, and the lines below."""
        if isinstance(value, str) and (prose := self._prose(value)):
            return prose[0], indented(self.indent, prose[1:])
        if _fits_a_line(value):
            return self.inline(value), []
        indent = self.indent if isinstance(value, dict) else self.list_indent
        return "", indented(indent, self.block(value))

    def after_dash(self, value: Any) -> tuple[str, list[str]]:
        """What follows a dash: the rest of that line, and the lines below."""
        if _fits_a_line(value):
            return self.after_key(value)
        head, *body = self.block(value)
        return head, indented("  ", body)

    def inline(self, value: Any, quote: str = "", in_flow: bool = False) -> str:
        """A value on one line. Text gets the quote asked for, or none if it needs none."""
        if isinstance(value, dict):
            return "{" + ", ".join(self.flow_entry(key, part) for key, part in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(self.flow_entry(None, part) for part in value) + "]"
        if isinstance(value, str):
            return self._text(value, quote, in_flow)
        if isinstance(value, float):
            return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))
        return json.dumps(value)

    def flow_entry(self, key: str | None, value: Any, quote: str = "") -> str:
        """A key and its value, or an item, for use between brackets."""
        written = self.inline(value, quote, in_flow=True)
        return written if key is None else f"{self.inline(key, quote, in_flow=True)}: {written}"

    @property
    def _needs_escape(self) -> re.Pattern[str]:
        return _NEEDS_ESCAPE if self.unicode else _NEEDS_ESCAPE_IN_1252

    def _text(self, text: str, quote: str, in_flow: bool) -> str:
        if quote != '"' and "\n" not in text and not self._needs_escape.search(text):
            if quote != "'" and _is_plain(text, in_flow):
                return text
            if quote == "'" or ('"' in text and "'" not in text):
                return "'" + text.replace("'", "''") + "'"
        return self._needs_escape.sub(_escape, json.dumps(text, ensure_ascii=False))

    def _prose(self, text: str) -> list[str] | None:
        """Several lines under a `|`, or one long line folded under a `>`, where that is exact."""
        if not self.prose or self._needs_escape.search(text):
            return None
        if "\n" in text:
            if text[0].isspace() or text.endswith("\n\n") or re.search(r" $", text, re.MULTILINE):
                return None
            return ["|" if text.endswith("\n") else "|-", *text.removesuffix("\n").split("\n")]
        if len(text) <= WIDTH or text.split() != text.split(" "):
            return None
        lines = textwrap.wrap(text, WIDTH - 8, break_long_words=False, break_on_hyphens=False)
        return [">-", *lines] if len(lines) > 1 else None


def indented(margin: str, lines: list[str]) -> list[str]:
    """The lines moved right, blank ones aside."""
    return [margin + line if line else line for line in lines]


def _fits_a_line(value: Any) -> bool:
    """Scalars, empty collections, and a few numbers such as a position."""
    if not isinstance(value, dict | list):
        return True
    if isinstance(value, dict) and len(value) == 1:
        return False
    parts = value.values() if isinstance(value, dict) else value
    return all(type(part) in (int, float) for part in parts) and len(str(value)) <= _SHORT


def _is_plain(text: str, in_flow: bool) -> bool:
    """Whether the text is still text without quotes, to us and to a YAML 1.1 reader."""
    if _NOT_PLAIN.search(text) or (in_flow and _NOT_PLAIN_IN_FLOW.search(text)):
        return False
    if isinstance(text, Word):
        return True
    others = yaml.SafeLoader.yaml_implicit_resolvers.get(text[:1], [])
    return isinstance(typed(text), str) and not any(form.match(text) for _, form in others)


def _escape(character: re.Match[str]) -> str:
    code = ord(character[0])
    if 0xD800 <= code <= 0xDFFF:
        return "\\uFFFD"  # Half a character has no spelling in YAML.
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"
