"""Time: needs drain, and characters act for themselves."""

from math import ceil

from moollm_nb.commands.reply import Block, Folded, Plot, Reply, Table
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import clock, needs
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import Character

EVENTS_SHOWN = 12
ROWS_SHOWN = 12


@command("tick [COUNT]")
def tick(turn: Turn, ticks: int | None) -> Reply:
    """Advance the world by one tick, or by N. It is seeded, and one UNDO takes it all back."""
    events = clock.advance(turn, ticks or 1)
    rows = tuple((str(each.tick), each.who, each.what) for each in events)
    headings, earlier, latest = ("Tick", "Who", "What"), rows[:-EVENTS_SHOWN], rows[-EVENTS_SHOWN:]
    return Reply(
        f"It is tick {clock.now(turn)}.",
        Folded(f"{len(earlier)} earlier events", (Table(headings, earlier[-500:]),))
        if earlier
        else "",
        Table(headings, latest) if latest else "",
        value=events,
    )


@command("needs [ANYBODY]")
def show_needs(turn: Turn, who: Character | None) -> Reply:
    """Plot a character's needs over time, with a table. Alone, everyone's who has any."""
    needy = [each for each in ([who] if who else turn.atlas.characters()) if each.needs]
    if not needy:
        raise CommandError(
            f"{who.name} has no needs." if who else "No character has a needs field."
        )
    pasts = {each.id: needs.history(turn.taken_by(each), clock.now(turn)) for each in needy}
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
