"""Time: needs drain, and characters act for themselves."""

from collections.abc import Callable
from math import ceil
from time import monotonic

from moollm_nb.commands.reply import Block, Folded, Plot, Reply, Table
from moollm_nb.commands.session import Session
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import clock, needs, needs_history
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import Character

EVENTS_SHOWN = 12
EVENTS_FOLDED = 500
ROWS_SHOWN = 12
LONG_TICK = 5000  # Ticks, times characters.
SECONDS_BETWEEN_UPDATES = 0.2


@command("tick [COUNT]")
def tick(turn: Turn, ticks: int | None) -> Reply:
    """Let one tick of time pass, or N ticks. One UNDO takes them all back."""
    events = clock.advance(turn, ticks or 1, _progress_of(turn, ticks or 1))
    rows = tuple((str(e.tick), e.who, e.what) for e in events[-EVENTS_SHOWN - EVENTS_FOLDED :])
    headings, earlier, latest = ("Tick", "Who", "What"), rows[:-EVENTS_SHOWN], rows[-EVENTS_SHOWN:]
    folded = Folded(f"{len(events) - len(latest):,} earlier events", (Table(headings, earlier),))
    return Reply(
        f"It is tick {clock.now(turn)}.",
        folded if earlier else "",
        Table(headings, latest) if latest else "",
        value=events,
    )


def _progress_of(turn: Turn, ticks: int) -> Callable[[int], None] | None:
    """Return what shows a TICK's progress, if it is long. Its size decides, so a rerun is alike."""
    if ticks * max(len(turn.atlas.characters()), 10) < LONG_TICK:
        return None
    show, shown_at = turn.state(Session).progress, 0.0

    def on_progress(done: int) -> None:
        nonlocal shown_at
        if done == ticks or monotonic() > shown_at + SECONDS_BETWEEN_UPDATES:
            shown_at = monotonic()
            show(done, ticks)

    return on_progress


@command("needs [ANYBODY]", reads=True)
def show_needs(turn: Turn, who: Character | None) -> Reply:
    """Plot a character's needs over time, with a table. With no name, plot everybody's."""
    needy = [each for each in ([who] if who else turn.atlas.characters()) if each.needs]
    if not needy:
        raise CommandError(
            f"{who.name} has no needs." if who else "No character has a needs field."
        )
    pasts = {each.id: needs_history.latest(turn.taken_by(each), clock.now(turn)) for each in needy}
    blocks = (block for each in needy for block in _chart(turn.taken_by(each), pasts[each.id]))
    return Reply(*blocks, value=pasts)


def _chart(turn: Turn, past: dict[int, needs.Levels]) -> tuple[Block, ...]:
    names = list(turn.actor.needs)
    series = tuple(
        (need, tuple((t, row[need]) for t, row in past.items() if need in row)) for need in names
    )
    ticks = list(past)[:: -ceil(len(past) / ROWS_SHOWN)][::-1]
    rows = tuple(
        (str(t), *(f"{past[t][need]:g}" if need in past[t] else "" for need in names))
        for t in ticks
    )
    return Plot(f"{turn.actor.name}'s needs", series, needs.full(turn)), Table(
        ("Tick", *names), rows
    )
