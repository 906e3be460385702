"""A game as a learning agent plays it: one move a step, with no going back, for a reward."""

from dataclasses import dataclass
from typing import NamedTuple

from moollm_nb.commands import hooks
from moollm_nb.commands.vocabulary import Command
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.games import goals, limits, scoring
from moollm_nb.storage import records

TIME_TRAVEL = ("undo", "redo", "checkpoint", "restore", "history", "timeline", "transcript")


@dataclass
class Stepping:
    """Whether the line under way is an agent's step."""

    is_on: bool = False

    def __deepcopy__(self, _: object) -> "Stepping":
        return Stepping()


class Standing(NamedTuple):
    """How an episode stands."""

    score: float
    earned: float  # The score, and 1 for each goal that is met and has no `points`.
    outcome: str | None  # To meet every goal is to win, unless an ending says otherwise.


def standing(turn: Turn) -> Standing:
    progress, every = scoring.progress(turn), goals.goals_of(turn)
    ids = turn.mind.goals_met if every else ()
    met = [goal for goal in every if goal.id in ids]
    return Standing(
        float(progress.points + sum(goal.points for goal in met)),
        float(progress.points + sum(goal.reward for goal in met)),
        progress.outcome or ("win" if every and len(met) == len(every) else None),
    )


@hooks.before_verb
def keep_a_step_to_one_move(turn: Turn, command: Command, _: list[object]) -> None:
    """Refuse what would let an agent be paid twice, or get round the limit on its steps."""
    if not (turn.is_players_move and turn.state(Stepping).is_on):
        return
    if limits.is_one_of(command, TIME_TRAVEL):
        raise CommandError(
            f"An episode only goes forward, so it has no {command.verbs[0].upper()}."
        )
    if turn.files.touched() and limits.takes_time(command):
        before = records.load(turn.files.before, "games", turn.player_file, scoring.Progress)
        if scoring.progress(turn).moves > before.moves:
            raise CommandError("A step is one move.")
