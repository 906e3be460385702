"""Reading a line as the answer to "Which gem?"."""

import re
from typing import NamedTuple

from moollm_nb.commands import interpreter
from moollm_nb.commands.acting import quoted
from moollm_nb.commands.comments import uncommented
from moollm_nb.rules import reach
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


class Question(NamedTuple):
    """A command that was asked about, and the part of its line that has yet to run."""

    command: str
    wanted: str
    choices: tuple[str, ...]
    rest: str

    def with_choice(self, choice: str) -> str | None:
        """Return the command with a choice in it, or None if the player typed no such words."""
        if not self.wanted:
            return choice
        wanted = re.escape(self.wanted)
        typed = re.compile(rf'(?<!\S)(?:(?:the )?{wanted}|"{wanted}")(?![\w-])', re.IGNORECASE)
        found = typed.search(self.command, 1) or typed.search(self.command)
        if found is None:
            return None
        return self.command[: found.start()] + quoted(choice) + self.command[found.end() :]


def choices_meant(turn: Turn, question: Question, line: str) -> tuple[list[str], bool]:
    """Return the choices that a line could mean, and whether it means them all.

    A line that is a command in its own right is no answer, unless it is exactly one of the choices.
    """
    text, choices = uncommented(line).rstrip(".!").strip('"'), list(question.choices)
    if exact := [each for each in choices if each.lower() == text.lower()]:
        return [text] if text in exact else exact, False
    typed = _words(text) - reach.ARTICLES - {"one"}
    if not typed or interpreter.reading(turn, text):
        return [], False
    if typed <= {"both", "all", "of", "them"} and typed & {"both", "all"}:
        return choices, True
    names = {address: thing.name for address, thing in reach.within_reach(turn)}

    def words_for(choice: str) -> set[str]:
        address = choice if question.wanted else choice.split()[1]
        own = choice if question.wanted else choice.partition(" ")[2]
        return _words(f"{own} {question.wanted} {names.get(address, '')}")

    places = enumerate(zip(choices, ORDINALS, strict=False), start=1)
    by_place = [choice for number, (choice, word) in places if typed <= {word, str(number)}]
    return [each for each in choices if typed <= words_for(each)] or by_place, False


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", values.fold(text)))
