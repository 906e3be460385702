"""Each character's needs on each tick, as NEEDS plots them."""

from collections import defaultdict

from msgspec import Struct

from moollm_nb.rules import needs
from moollm_nb.rules.needs import Levels
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records

TICKS_A_PAGE = 200


class Page(Struct, frozen=True):
    """One character's needs over some ticks. Pages keep each file small."""

    levels: dict[int, Levels] = {}


class Notes:
    """Levels that have been noted during a TICK, and are yet to be written to their pages."""

    def __init__(self) -> None:
        self._by_page: defaultdict[tuple[str, int], dict[int, Levels]] = defaultdict(dict)

    def take(self, turn: Turn, tick: int) -> None:
        self._by_page[turn.actor_file, tick // TICKS_A_PAGE][tick] = needs.levels(turn)

    def save(self, turn: Turn) -> None:
        for (file, number), levels in self._by_page.items():
            earlier = _page(turn, file, number).levels
            records.save(turn.files, "needs", f"{file}.{number}", Page(earlier | levels))
        self._by_page.clear()


def latest(turn: Turn, now: int) -> dict[int, Levels]:
    """Return the actor's needs over the latest few hundred ticks."""
    pages = (_page(turn, turn.actor_file, now // TICKS_A_PAGE - back) for back in (1, 0))
    past = {tick: row for page in pages for tick, row in page.levels.items()}
    return past | {now: turn.actor.needs}


def _page(turn: Turn, file: str, number: int) -> Page:
    return records.load(turn.files, "needs", f"{file}.{number}", Page)
