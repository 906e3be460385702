"""PIE in a crowded room beside a smaller one, and what a kept Result holds beside what it shows."""

import gc
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import moollm_nb
from benchmarks.measuring import ADVENTURE_4, least, report, report_cost, seconds
from tests.worlds import write_files

KEPT = 40


def crowded_room(root: Path, things: int) -> Path:
    files = {
        "hall/ROOM.yml": "room:\n  name: Hall\n",
        "player.yml": "character:\n  name: Player\n  location: hall/\n",
    }
    offer = "  advertisements:\n    RING: {score: 50, do: [{say: Ding.}]}\n"
    for number in range(things):
        files[f"hall/bell-{number}.yml"] = f"object:\n  name: Bell {number}\n{offer}"
    return write_files(root, files)


def pie_cost(me: moollm_nb.Player) -> float:
    """Seconds for a PIE just after the room has changed, so that little of it is remembered."""
    me.do("get bell-0")
    me.do("drop bell-0")
    return seconds(lambda: me.do("pie").text)


def kept_result(me: moollm_nb.Player, line: str) -> tuple[float, int]:
    """Return the bytes that each kept Result holds, and the length of its text.

    The room changes between them, so they cannot all share one reading of it.
    """

    def result() -> moollm_nb.Result:
        me.do("get pebble")
        me.do("drop pebble")
        return me.do(line)

    shown = len(result().text)
    tracemalloc.start()
    kept = [result() for _ in range(KEPT)]
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    kept.clear()
    gc.collect()
    held -= tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / KEPT, shown


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        players = [
            moollm_nb.play(crowded_room(folder / str(n), n), into=folder / f"copy-{n}")
            for n in (1000, 100)
        ]
        costs = least(5, *(partial(pie_cost, me) for me in players))
        report_cost("PIE, 1,000 things / 100", *costs, at_most=15)
        me = moollm_nb.play(ADVENTURE_4, into=folder / "real")
        me.do("zoom in pub")
        me.do("create pebble")
        for line in ("look", "pie", "why pebble", "zoom out"):
            held, shown = kept_result(me, line)
            report(f"a kept {line.upper()} of the pub", f"{held:,.0f} bytes; it shows {shown:,}")
