"""Which of the files behind a view cannot be read as they were meant, and where."""

from collections.abc import Iterable, Iterator

from moollm_nb.commands.describe.rooms import warnings
from moollm_nb.render.text import block_text, one_line
from moollm_nb.rules import reach
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects.sheets import Sheet

MOST_SHOWN = 5


def around_the_player(turn: Turn) -> Iterator[Sheet]:
    """Yield the files of the room, the player, and what is in sight or carried."""
    yield turn.here.sheet
    yield from turn.atlas.containers_around(turn.here.path)
    yield from (each.sheet for each in (turn.actor, *reach.in_sight(turn), *reach.carried(turn)))


def faults_in(sheets: Iterable[Sheet]) -> list[str]:
    """Return a line for each broken file, in the words that LOOK uses."""
    broken = {each.file: each for each in sheets if each.document.broken}
    told = [block for each in [*broken.values()][:MOST_SHOWN] for block in warnings(each)]
    more = [f"And {len(broken) - MOST_SHOWN:,} more. LINT lists them all."]
    return [one_line(block_text(each), 400) for each in told] + more * (len(broken) > MOST_SHOWN)
