"""Letting a line reach its magic as it was typed.

Left alone, IPython reads `%say where is it?` as a request for help on `it`, and takes a backslash
at the end for a line that goes on. `%say?` still asks for help.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from tokenize import TokenInfo
from typing import Self

from IPython.core.inputtransformer2 import HelpEnd, TokenTransformBase
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand

from moollm_nb.magics.vocabulary import MAGICS

MAGIC_LINE = re.compile(
    rf"(?P<before>[ \t]*(?:[\w.]+ *= *)?)%(?P<magic>{'|'.join(MAGICS)})[ \t]+(?P<text>.*)"
)
_HELP = ("pinfo", "pinfo2", "psearch")


class FreeTextLine(TokenTransformBase):
    """Turns one of our lines into a call. Working on tokens, it leaves Python's strings alone."""

    priority = HelpEnd.priority - 1

    @classmethod
    def find(cls, tokens_by_line: list[list[TokenInfo]]) -> Self | None:
        for first, *_ in filter(None, tokens_by_line):
            if MAGIC_LINE.match(first.line):
                return cls((first.start[0], 0))
        return None

    def transform(self, lines: list[str]) -> list[str]:
        row = self.start_line
        return [*lines[:row], MAGIC_LINE.sub(_as_call, lines[row], count=1), *lines[row + 1 :]]


def _as_call(line: re.Match[str]) -> str:
    text = line["text"].rstrip()
    return f"{line['before']}get_ipython().run_line_magic({line['magic']!r}, {text!r})"


@contextmanager
def free_text(shell: InteractiveShell) -> Iterator[None]:
    transformers = shell.input_transformer_manager.token_transformers
    transformers.append(FreeTextLine)
    with ExitStack() as until_the_cell_ends:
        if questions := _questions_in_running_cell(shell):
            until_the_cell_ends.enter_context(_recovering(shell, questions))
            shell.events.register("post_execute", until_the_cell_ends.close)
            until_the_cell_ends.callback(
                shell.events.unregister, "post_execute", until_the_cell_ends.close
            )
        yield
    transformers.remove(FreeTextLine)


def _questions_in_running_cell(shell: InteractiveShell) -> dict[int, str]:
    running = shell.displayhook.exec_result
    lines = running.info.raw_cell.lstrip().split("\n") if running else []
    return {
        number: line.strip()
        for number, line in enumerate(lines, start=1)
        if MAGIC_LINE.match(line) and line.rstrip().endswith("?")
    }


@contextmanager
def _recovering(shell: InteractiveShell, questions: dict[int, str]) -> Iterator[None]:
    """The cell that loads us was translated before we came, its questions into calls for help.

    So for that one cell, a call for help from one of those lines runs the line as it was typed.
    """

    def stand_in_for(give_help: Callable[[str], object]) -> Callable[[str], object]:
        def stand_in(topic: str) -> None:
            caller = sys._getframe(2)  # Past run_line_magic, to the cell.
            if question := questions.get(caller.f_lineno):
                exec(MAGIC_LINE.sub(_as_call, question), caller.f_globals, caller.f_locals)
            else:
                give_help(topic)

        return no_var_expand(stand_in)

    table = shell.magics_manager.magics["line"]
    originals = {name: shell.find_line_magic(name) for name in _HELP}  # type: ignore[no-untyped-call]
    table.update({name: stand_in_for(magic) for name, magic in originals.items()})
    yield
    table.update(originals)
