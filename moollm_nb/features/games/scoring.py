"""The score and the ending: the steps `score:` and `end:`, and the record that they write."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from moollm_nb.extend import CommandError, Reply, Text, Title, Turn, after_command
from moollm_nb.features.games import goals
from moollm_nb.rules import hooks, templates
from moollm_nb.rules.owners import Owner
from moollm_nb.storage import records
from moollm_nb.world.conditions import Unknown
from moollm_nb.world.dialects import values, variables

VERDICTS = {"win": "You have won", "lose": "You have lost"}
WAYS_BACK = "You can look back, UNDO, or RESTORE a checkpoint."


class Progress(Struct, frozen=True, omit_defaults=True):
    """How one player's game stands. It is kept in the world, so UNDO takes it back."""

    points: float = 0  # From `score:` steps. Those of goals are added when it is read.
    outcome: str = ""
    last_words: str = ""
    moves: int = 0
    moves_in_the_dark: int = 0
    rooms_with_flames: tuple[str, ...] = ()  # Where a lamp is burning that is not carried.


def progress(turn: Turn) -> Progress:
    return records.load(turn.files, "games", turn.player_file, Progress)


def record(turn: Turn, **changes: Any) -> None:
    records.save(turn.files, "games", turn.player_file, structs.replace(progress(turn), **changes))


def score(turn: Turn) -> float:
    met = turn.as_played().mind.goals_met
    earned = sum(goal.points for goal in goals.goals_of(turn) if goal.id in met)
    return values.tidy(progress(turn).points + earned)


def outcome(turn: Turn) -> str | None:
    return progress(turn).outcome or None


def end(turn: Turn, how: str, last_words: str) -> None:
    """End the game. Of two endings in one command, the first stands."""
    if not outcome(turn):
        record(turn, outcome=how, last_words=last_words)


def gain(points: float) -> str:
    """Return a remark such as " (+10 points)", or nothing for no points."""
    return f" ({values.tidy(points):+,} point{'s' * (abs(points) != 1)})" if points else ""


def summary(turn: Turn) -> str:
    """Return the score in a sentence, with the most that goals give and the moves made."""
    most = values.tidy(sum(max(goal.points, 0) for goal in goals.goals_of(turn)))
    points, moves = score(turn), progress(turn).moves
    out_of = f" of {most:,}" if most and most >= points else ""
    taken = f", in {moves:,} move{'s' * (moves != 1)}" if turn.game else ""
    return f"Your score is {points:,}{out_of}{taken}."


@hooks.do_steps
def steps(_: Turn) -> Mapping[str, Callable[[Turn, Any, Owner], None]]:
    return {"score": _score_step, "end": _end_step}


def _score_step(turn: Turn, written: Any, owner: Owner) -> None:
    written = templates.whole_value(turn, written, owner)
    points = values.number(templates.filled(turn, values.text(written), owner))
    if points is None or values.number(total := progress(turn).points + points) is None:
        raise CommandError(f"{owner.sheet.file}: write it with a number, as in score: 10.")
    if points and turn.as_played().actor_file == turn.actor_file:  # Others earn the player nothing.
        record(turn, points=total)
        turn.tell(gain(points).strip())


def _end_step(turn: Turn, written: Any, owner: Owner) -> None:
    endings = {written: ""} if isinstance(written, str) else values.mapping(written)
    if len(endings) != 1 or (how := next(iter(endings))) not in VERDICTS:
        raise CommandError(
            f"{owner.sheet.file}: write it as end: {{win: TEXT}} or end: {{lose: TEXT}}."
        )
    end(turn, how, templates.filled(turn, values.prose(endings[how]), owner))


@hooks.condition_names
def names(turn: Turn) -> Mapping[str, Callable[[], object]]:
    return {"score": lambda: _score_unless_the_worlds_own(turn)}


def _score_unless_the_worlds_own(turn: Turn) -> object:
    """Return the score. A world that gives no points may have a field of that name instead."""
    with suppress(Unknown):
        if not progress(turn).points and not any(each.points for each in goals.goals_of(turn)):
            return variables.of_surroundings(turn.here, turn.atlas.adventure, "score")
    return score(turn)


@after_command
def announce_ending(turn: Turn) -> Reply | None:
    """Show the ending last of all, once the goals that the same command met have been counted."""
    if turn.is_nested or not (now := progress(turn)).outcome:
        return None
    if records.load(turn.files.before, "games", turn.player_file, Progress).outcome:
        return None
    verdict = Title(VERDICTS[now.outcome])
    return Reply(now.last_words, verdict, summary(turn), Text(WAYS_BACK, "aside"))
