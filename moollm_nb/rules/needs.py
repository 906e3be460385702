"""Needs, as in The Sims: full is content, and they drain as time passes.

A long TICK changes every need on every tick. So the levels are held as numbers, and reach a
character's file only when something reads that file.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from moollm_nb.rules import templates
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.storage.yaml.drafts import NumberEdits
from moollm_nb.world.dialects import values
from moollm_nb.world.things import Character

USUAL_DECAY = 0.05  # Of a full need, each tick.
USUAL_RELIEF = 0.3  # Of a full need, where `satisfies` gives no amount.

Levels = dict[str, float]
Amounts = Mapping[str, float | None]


@dataclass(frozen=True)
class Body:
    """What stays the same about a character's needs while their levels change."""

    character: Character  # As it was last read, so its own levels may be out of date.
    full: float
    keys: Mapping[str, Keys]  # Where in its file each need is written.


def levels(turn: Turn) -> Levels:
    return _body_and_levels(turn)[1]


def full(turn: Turn) -> float:
    """Needs run to 10, or to 100 if any has been above 10, unless `needs_max` says."""
    return _body_and_levels(turn)[0].full


def appeal(turn: Turn, satisfies: Amounts) -> Iterator[tuple[str, float]]:
    """Yield the points that an action earns for each need, with the reason for them."""
    body, now = _body_and_levels(turn)
    for need, amount in _reliefs(body, satisfies).items():
        why = f"{need} is {now[need]:g} of {body.full:g}, and gets {amount:g}"
        yield why, _points(now[need], amount, body.full)


def points(turn: Turn, satisfies: Amounts) -> list[float]:
    """Return the points of `appeal`, without the reasons."""
    body, now = _body_and_levels(turn)
    reliefs = _reliefs(body, satisfies).items()
    return [_points(now[need], amount, body.full) for need, amount in reliefs]


def satisfy(turn: Turn, satisfies: Amounts) -> None:
    if satisfies:
        body, now = _body_and_levels(turn)
        _change(turn, body, now, _reliefs(body, satisfies))


def decay(turn: Turn) -> None:
    body, now = _body_and_levels(turn)
    _change(turn, body, now, {need: -_rate(turn, body, need) for need in now})


def _points(level: float, amount: float, most: float) -> float:
    """The emptier the need and the more it is given, the higher: up to 200 for all of one."""
    lack = min(max(1 - level / most, 0), 1)
    return round(200 * lack * amount / most, 1)


def _reliefs(body: Body, satisfies: Amounts) -> Levels:
    """Return how much an action gives to each need that the character has."""
    return {
        need: body.full * USUAL_RELIEF if amount is None else amount
        for need, amount in satisfies.items()
        if need in body.keys
    }


def _rate(turn: Turn, body: Body, need: str) -> float:
    rate = body.character.decay_rates[need]
    if isinstance(rate, str | dict):
        rate = values.number(templates.whole_value(turn, rate, turn.actor))
    return body.full * USUAL_DECAY if rate is None else rate


def _change(turn: Turn, body: Body, before: Levels, amounts: Levels) -> None:
    sheet = body.character.sheet
    if not amounts or sheet.document.broken:
        return
    after, numbers = before.copy(), {}
    for need, amount in amounts.items():
        level = values.tidy(min(max(before[need] + amount, 0), body.full))
        after[need], numbers[body.keys[need]] = float(level), level
    held = turn.files.held_numbers(sheet.file)
    if body.full == 100 and not held:
        turn.remember(needs_run_to_100=True)
    if sheet.file not in turn.files.touched():  # So a file that cannot be edited is refused now.
        need = next(iter(amounts))
        turn.set(sheet, (*body.character.needs_keys, need), numbers[body.keys[need]])
    edits = held or NumberEdits(turn.files.content(sheet.file) or b"", {})
    turn.files.hold_numbers(sheet.file, edits.with_more(numbers, (body, after)))


def _body_and_levels(turn: Turn) -> tuple[Body, Levels]:
    if held := turn.files.held_numbers(turn.actor_file):
        known: tuple[Body, Levels] = held.note
        return known
    actor = turn.actor
    is_large = turn.mind.needs_run_to_100 or any(level > 10 for level in actor.needs.values())
    most = actor.needs_max if actor.needs_max > 0 else 100 if is_large else 10
    keys = {need: actor.sheet.keys_to(*actor.needs_keys, need) for need in actor.needs}
    return Body(actor, most, keys), actor.needs
