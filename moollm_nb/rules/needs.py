"""Needs, as in The Sims: full is content, and they drain as time passes."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records
from moollm_nb.world.dialects import values

USUAL_DECAY = 0.05  # Of a full need, each tick.
USUAL_RELIEF = 0.3  # Of a full need, where `satisfies` gives no amount.
TICKS_A_PAGE = 200

Levels = dict[str, float]


class Page(Struct, frozen=True):
    """One character's needs over some ticks. Pages keep each file small."""

    levels: dict[int, Levels] = {}


def full(turn: Turn) -> float:
    """Needs run to 10, or to 100 if any has been above 10, unless `needs_max` says."""
    declared = turn.actor.needs_max
    is_large = turn.mind.needs_run_to_100 or any(level > 10 for level in turn.actor.needs.values())
    return declared if declared > 0 else 100 if is_large else 10


def reliefs(turn: Turn, satisfies: Mapping[str, float | None]) -> Levels:
    """How much an action gives to each need that the actor has."""
    amounts = {need: amount for need, amount in satisfies.items() if need in turn.actor.needs}
    return {
        need: full(turn) * USUAL_RELIEF if amount is None else amount
        for need, amount in amounts.items()
    }


def appeal(turn: Turn, satisfies: Mapping[str, float | None]) -> Iterator[tuple[str, float]]:
    """The emptier the need and the more it is given, the higher: up to 200 for all of one."""
    for need, amount in reliefs(turn, satisfies).items():
        level, most = turn.actor.needs[need], full(turn)
        lack = min(max(1 - level / most, 0), 1)
        yield (
            f"{need} is {level:g} of {most:g}, and gets {amount:g}",
            round(200 * lack * amount / most, 1),
        )


def change(turn: Turn, amounts: Levels) -> None:
    if not amounts or turn.actor.sheet.document.broken:
        return
    most, actor = full(turn), turn.actor
    if most == 100:
        turn.remember(needs_run_to_100=True)
    for need, amount in amounts.items():
        level = min(max(actor.needs[need] + amount, 0), most)
        turn.set(actor.sheet, (*actor.needs_keys, need), values.tidy(level))


def decay(turn: Turn) -> None:
    rates = {need: turn.actor.decay_of(need) for need in turn.actor.needs}
    usual = full(turn) * USUAL_DECAY
    change(turn, {need: -(usual if rate is None else rate) for need, rate in rates.items()})


def note(turn: Turn, tick: int) -> None:
    key = f"{turn.actor_file}.{tick // TICKS_A_PAGE}"
    page = records.load(turn.files, "needs", key, Page)
    records.save(turn.files, "needs", key, Page(page.levels | {tick: turn.actor.needs}))


def history(turn: Turn, now: int) -> dict[int, Levels]:
    """The latest few hundred ticks."""
    keys = (f"{turn.actor_file}.{now // TICKS_A_PAGE - back}" for back in (1, 0))
    pages = (records.load(turn.files, "needs", key, Page) for key in keys)
    return {tick: row for page in pages for tick, row in page.levels.items()} | {
        now: turn.actor.needs
    }
