"""What Tab offers after a magic. It opens no world and writes nothing."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from IPython.core.completer import Completion
from IPython.core.interactiveshell import InteractiveShell

from moollm_nb.magics.free_text import MAGIC_LINE
from moollm_nb.magics.worlds import SUBCOMMANDS
from moollm_nb.world.errors import CommandError

Offer = tuple[str, list[str]]  # The text being typed, and what it could become.

_COMMAND_BEGUN_BY = {
    "room": "",
    "look": "look ",
    "pie": "pie ",
    "say": "say ",
    "throw": "throw ",
    "zoom_in": "zoom in ",
    "zoom_out": "zoom out ",
}


@contextmanager
def tab_completion(shell: InteractiveShell) -> Iterator[None]:
    """Answer before IPython's completer does, which is asked only when we have nothing to offer.

    A custom matcher will not do: in IPython 7 it sees one line, and cannot choose where words end.
    """
    completer: Any = shell.Completer
    usual_for_cell, usual_for_line = completer.completions, completer.complete

    def for_cell(text: str, offset: int) -> Iterable[Completion]:
        fragment, words = _offer_or_nothing(text[:offset])
        ours = [Completion(offset - len(fragment), offset, word, type="keyword") for word in words]
        return iter(ours) if ours else usual_for_cell(text, offset)

    def for_line(
        text: str | None = None, line_buffer: str | None = None, cursor_pos: int | None = None
    ) -> Offer:
        fragment, words = _offer_or_nothing((line_buffer or text or "")[:cursor_pos])
        return (fragment, words) if words else usual_for_line(text, line_buffer, cursor_pos)

    completer.completions, completer.complete = for_cell, for_line
    yield
    completer.completions, completer.complete = usual_for_cell, usual_for_line


def _offer_or_nothing(before_cursor: str) -> Offer:
    try:
        return _offer(before_cursor, before_cursor.rpartition("\n")[2])
    except CommandError:
        return "", []


def _offer(cell: str, line: str) -> Offer:
    if re.match(r"\s*%%room\s", cell) and not line.lstrip().startswith(("#", "%")):
        return _in_command(line.lstrip())
    typed = MAGIC_LINE.match(line.replace("%%room ", "%room ", 1))
    magic, text = typed.group("magic", "text") if typed else ("", "")
    if magic in _COMMAND_BEGUN_BY:
        return _in_command(_COMMAND_BEGUN_BY[magic] + text)
    if magic == "world":
        return _in_world(text)
    if magic == "chat":
        return _starting_with(text, _named_chats())
    return "", []


def _in_command(command: str) -> Offer:
    from moollm_nb.features.installed import rulebook
    from moollm_nb.player import current_or_none, session_of

    if player := current_or_none():
        return session_of(player).complete(command)
    verb, space, rest = command.partition(" ")
    if space:
        return _folders(rest) if verb.lower() == "enter" else ("", [])
    return _starting_with(verb, rulebook().vocabulary.forms)


def _in_world(text: str) -> Offer:
    from moollm_nb.world.opening import bundled_worlds

    name, space, rest = text.partition(" ")
    if not space:
        return _starting_with(name, SUBCOMMANDS)
    if (chosen := SUBCOMMANDS.get(name.lower())) is None:
        return "", []
    last_word = rest.rpartition(" ")[2]
    if last_word.startswith("-"):
        return _starting_with(last_word, (flag for flag in chosen.options if flag not in rest))
    wanted, typed = chosen.subject, rest.lstrip()
    if option := re.fullmatch(r"(?:.* )?(--[\w-]+)[= ] *(.*)", rest):
        wanted, typed = chosen.options.get(option[1], ""), option[2]
    fragment, words = _folders(typed) if wanted in ("SOURCE", "PATH", "DIR") else ("", [])
    if wanted == "SOURCE":
        words += _starting_with(fragment, bundled_worlds())[1]
    if "|" in wanted:
        fragment, words = _starting_with(typed, wanted.split("|"))
    if not words and not last_word and typed:
        return _starting_with("", (flag for flag in chosen.options if flag not in rest))
    return fragment, words


def _named_chats() -> list[str]:
    from moollm_nb.chat.files import log_path

    return [log.stem for log in Path(log_path("any")).parent.glob("*.log")]


def _folders(typed: str) -> Offer:
    path = typed.lstrip("\"'")
    parent, start = os.path.split(path)
    names = []
    with suppress(OSError), os.scandir(os.path.expanduser(parent) or ".") as entries:
        names = [each.name for each in entries if each.is_dir()]
    shown = (name for name in names if start or not name.startswith("."))
    return _starting_with(path, (f"{path.removesuffix(start)}{name}/" for name in shown))


def _starting_with(fragment: str, words: Iterable[str]) -> Offer:
    return fragment, sorted(word for word in words if word.lower().startswith(fragment.lower()))
