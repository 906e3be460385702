"""Acting in a world from outside a notebook: opening it with fewer rights, and giving a line."""

import os
from dataclasses import dataclass
from typing import Any

from moollm_nb.commands import lines
from moollm_nb.commands.reply import Reply
from moollm_nb.player import Player, Result, open_world, session_of
from moollm_nb.rules.rights import Rights
from moollm_nb.world.errors import CommandError, harmless
from moollm_nb.world.opening import bundled_worlds


@dataclass(frozen=True)
class Answer:
    """What came of a line, whether or not it was refused."""

    result: Result  # All that there is to show but a refusal of the whole line.
    error: str = ""  # Why it, or the rest of it, was refused.
    choices: tuple[str, ...] = ()  # If the error is a question, a whole line for each answer.

    @property
    def refusal(self) -> str:
        """The error, unless the result tells of it already, and the lines that would answer it."""
        untold = [] if self.error in self.result.text else [self.error]
        asked = ["Give one of these:"] if self.choices else []
        return "\n".join([*untold, *asked, *(f"  {each}" for each in self.choices)])

    def to_dict(self) -> dict[str, Any]:
        outcome = {"ok": not self.error, "error": self.error or None, "choices": [*self.choices]}
        return self.result.to_dict() | outcome


def open_from_outside(
    world: str, player: str | None, seed: int, game: bool, author: bool
) -> Player:
    """Open a world in place, for a program that may use no model and, unless told, not build."""
    if world in bundled_worlds() and not os.path.exists(world):
        raise CommandError(
            f"There is no folder {world}, and a bundled world is never changed. "
            f"Make a copy with: moollm-nb play {world} --into {world}"
        )
    os.environ.pop("MOOLLM_IMAGE_MODEL", None)  # It is the one model that needs no choosing.
    me = open_world(world, player, seed, game)
    session_of(me).states.adopt({Rights: Rights(is_author=author, may_choose_a_model=False)})
    return me


def attempt(me: Player, line: str) -> Answer:
    """Run a line. A refusal is an answer too, as is an EXPECT that fails."""
    session = session_of(me)
    try:
        result = me.do(line)
        error = result.value if isinstance(result.value, CommandError) else ""
    except (CommandError, AssertionError) as refusal:
        result, error = Result(Reply(*session.take_notices())), harmless(str(refusal))
    question = session.states.get(lines.Memory).recalled.question if error else None
    choices = lines.lines_that_answer(question) if question else []
    return Answer(result, str(error), tuple(map(harmless, choices)))
