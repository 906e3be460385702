"""Exercises: check what should be so, and work through a world's goals."""

from dataclasses import dataclass, field

from moollm_nb.commands import slots
from moollm_nb.commands.describe.rooms import warnings
from moollm_nb.commands.reply import Checklist
from moollm_nb.extend import CommandError, NoMatch, Reply, Slot, Text, Turn, after_command, command
from moollm_nb.features.games import goals, scoring
from moollm_nb.features.games.dialect import Goal
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean, offer


@dataclass
class Hints:
    """How many hints this session has been given for each goal."""

    given: dict[str, int] = field(default_factory=dict)


def _goal_words(turn: Turn) -> list[str]:
    """Return what to type for each goal. An id may give the answer away, so a game has numbers."""
    every = enumerate(goals.goals_of(turn), start=1)
    return [str(number) if turn.game else goal.id for number, goal in every]


def _goal(turn: Turn, text: str) -> Goal:
    every = goals.goals_of(turn)
    for number, goal in enumerate(every, start=1):
        if values.slug(text) in (str(number), goal.id):
            return goal
    ids = _goal_words(turn)
    raise NoMatch(f'There is no goal "{text}".{did_you_mean(text, ids)}{offer("Goals", ids)}')


GOAL = Slot("GOAL", _goal, _goal_words)
CONDITION = Slot("CONDITION", slots.TEXT.read, most_words=None)


@command("expect CONDITION", reads=True)
def expect(turn: Turn, condition: str) -> Reply:
    """Check a condition, as in `expect has(lamp)`. If it fails, raise an AssertionError."""
    if remarks := goals.what_is_so_instead(turn, condition):
        raise _failure(f"Expected {condition}, but {'; '.join(remarks)}.".replace("?.", "?"))
    return Reply(Checklist(((condition, True),)), value=True)


@command("goals", reads=True)
def show_goals(turn: Turn) -> Reply:
    """List the world's goals, and tick those that you have met. `%room goals` keeps it live."""
    met = {goal: goals.is_met(turn, goal) for goal in goals.goals_of(turn)}
    faults = warnings(turn.atlas.adventure)
    if not met:
        return Reply(*faults, "This world sets no goals.", value={})
    return Reply(
        *faults,
        Checklist(tuple((_described(turn, goal), done) for goal, done in met.items())),
        Text(f"{sum(met.values())} of {len(met)} met.", "aside"),
        value={goal.id: done for goal, done in met.items()},
    )


@command("hint [GOAL]", reads=True)
def hint(turn: Turn, goal: Goal | None) -> Reply:
    """Get a hint for the first unmet goal, or for the one named. Ask again for a stronger hint."""
    every = goals.goals_of(turn)
    goal = goal or next((each for each in every if not goals.is_met(turn, each)), None)
    if goal is None:
        return Reply("Every goal is met." if every else "This world sets no goals.")
    if not goal.hints:
        raise CommandError(f"There are no hints for: {_described(turn, goal)}")
    so_far = turn.state(Hints).given
    given = so_far[goal.id] = min(so_far.get(goal.id, 0) + 1, len(goal.hints))
    heading = Text(f"{_described(turn, goal)} (hint {given} of {len(goal.hints)})", "aside")
    return Reply(heading, goal.hints[given - 1], value=goal.hints[given - 1])


@after_command
def announce_goals(turn: Turn) -> Reply | None:
    met = tuple(
        (f"Goal met: {_described(turn, goal)}{scoring.gain(goal.points)}", True)
        for goal in goals.note_those_met(turn)
    )
    return Reply(Checklist(met)) if met else None


def _described(turn: Turn, goal: Goal) -> str:
    """Return a goal's description. One that has none goes by its condition, unless in a game."""
    is_given_away = turn.game and goal.description == goal.condition
    return "A secret goal" if is_given_away else goal.description


def _failure(message: str) -> AssertionError:
    """Make a plain AssertionError, which graders know, that IPython shows as one line."""
    line = str(CommandError(message))
    error = AssertionError(line)
    vars(error)["_render_traceback_"] = _OneLine(f"AssertionError: {line}")
    return error


class _OneLine(str):
    def __call__(self) -> list[str]:
        return [str(self)]
