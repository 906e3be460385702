"""Playing a submission's commands in a fork of the teacher's world, as a game."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from moollm_nb.commands.scripts import commands_in
from moollm_nb.features.games import goals, scoring
from moollm_nb.grading.submissions import Script, scripts_in
from moollm_nb.player import Player, fork_of, session_of
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError

MOST_LINES = 10_000  # Of commands, in one submission.
MOST_SECONDS = 30


@dataclass
class Grade:
    """How a submission's game stood at its end, or why it could not be played."""

    submission: str
    problem: str = ""
    score: float | None = None
    outcome: str = ""
    goals: dict[str, bool] = field(default_factory=dict)
    moves: int | None = None
    refused: list[str] = field(default_factory=list)


class Grader:
    """Grades submissions against one world, which is only read."""

    def __init__(self, world: str, seed: int) -> None:
        self._start = fork_of(world)
        session = session_of(self._start)
        session.game, session.seed = True, seed
        self.goals = [each.id for each in session.read(goals.goals_of)]

    def grade(self, submission: str) -> Grade:
        with self._start.fork() as me:
            try:
                refused = _play(me, scripts_in(Path(submission).expanduser()))
            except CommandError as problem:
                return Grade(submission, str(problem))
            except OSError as error:
                return Grade(submission, f"It cannot be read: {error.strerror}.")
            return session_of(me).read(lambda turn: _grade_of(turn, submission, refused))


def _play(me: Player, scripts: list[Script]) -> list[str]:
    """Give each command, and return those that were refused."""
    if sum(map(len, scripts)) > MOST_LINES:
        raise CommandError(f"It has over {MOST_LINES:,} lines of commands.")
    deadline, refused = monotonic() + MOST_SECONDS, []
    for script in scripts:
        for _, command in commands_in(_until(deadline, script), session_of(me)):
            if not (_is_accepted(me, command) or _only_shows(me, command)):
                refused.append(command)
    return refused


def _until(deadline: float, lines: Script) -> Iterator[str]:
    for line in lines:
        if monotonic() > deadline:
            raise CommandError(f"Its commands were still running after {MOST_SECONDS} seconds.")
        yield line


def _is_accepted(me: Player, command: str) -> bool:
    try:
        return not isinstance(me.do(command).value, CommandError)
    except CommandError:
        return False


def _only_shows(me: Player, command: str) -> bool:
    """Say whether a line would change nothing anyway, as a lesson's EXPECT or a view would not."""
    verb = command.split()[0].lower()
    forms = session_of(me).vocabulary.forms.get(verb, ())
    return verb == "lab" or (bool(forms) and all(each.command.reads for each in forms))


def _grade_of(turn: Turn, submission: str, refused: list[str]) -> Grade:
    met = {goal.id: goals.is_met(turn, goal) for goal in goals.goals_of(turn)}
    now = scoring.progress(turn)
    return Grade(submission, "", scoring.score(turn), now.outcome, met, now.moves, refused)
