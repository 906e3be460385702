"""What a line means in a notebook and not to a session: a live view, or a variable to throw.

Both `%room` and the console ask here. Every command passes through, so views are imported late.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from IPython.core.getipython import get_ipython

from moollm_nb.commands import answers, interpreter, lines
from moollm_nb.commands.comments import uncommented
from moollm_nb.commands.parsing import Words
from moollm_nb.commands.vocabulary import view_name
from moollm_nb.features.installed import rulebook
from moollm_nb.player import Player, Result, session_of
from moollm_nb.rules import reach
from moollm_nb.world.errors import NoMatch

if TYPE_CHECKING:
    from moollm_nb.commands.session import Session
    from moollm_nb.widgets.view import View

LIVE_VIEWS = ("console", "floor", "goals", "timeline")


def live_view(line: str, player: Callable[[], Player]) -> View | None:
    """Make the view that a line asks for, unless the world has its own use for those words.

    `player` is called only if the line may be a view's, since that can open a world.
    """
    word = uncommented(line).lower()
    if word in LIVE_VIEWS and word not in player().here.exits:
        kind = getattr(import_module(f"moollm_nb.widgets.{word}"), f"{word.title()}View")
        view: View = kind(session_of(player()))
        return view
    lab = re.fullmatch(r"(?i)lab(?:\s+view)?(?:\s+(?!then\s|and\s)(.*))?", uncommented(line))
    if lab and not _means_something(session_of(player()), lab[0]):
        from moollm_nb.widgets.lab import LabView

        return LabView(player(), lab[1] or "")
    declared = rulebook().vocabulary.views.get(view_name(word))
    if declared and view_name(word) not in player().here.exits:
        from moollm_nb.widgets.feature import FeatureView

        return FeatureView(session_of(player()), declared)
    return None


def throw_variable(line: str, player: Player) -> Result | None:
    """Throw a notebook's variable, if the line is a THROW that names one and no thing."""
    found = re.fullmatch(r"(?i:throw)\s+(\w+)\s+(?:(?i:to|through)\s+)?(.+)", uncommented(line))
    variables = getattr(get_ipython(), "user_ns", {})
    if not found or found[1] not in variables:
        return None
    with suppress(NoMatch):
        session_of(player).read(lambda turn: reach.find(turn, found[1]))
        return None
    exit = Words(found[2].replace("\\ ", " ")).name(0)
    return player.throw(variables[found[1]], exit, found[1])


def _means_something(session: Session, line: str) -> bool:
    """Say whether a line is a command, or the answer to a question that has just been asked."""
    asked = session.states.get(lines.Memory).recalled.question
    if asked and session.read(lambda turn: answers.choices_meant(turn, asked, line)[0]):
        return True
    return bool(session.read(lambda turn: interpreter.reading(turn, line)))
