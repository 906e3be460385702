"""What a big world and a long journal cost, beside a small world and an empty journal."""

import gc
import math
import tempfile
import tracemalloc
from functools import partial
from itertools import count
from pathlib import Path

import moollm_nb
from benchmarks.commands import lap, our_cost
from benchmarks.measuring import ADVENTURE_4, afresh, least, report, report_cost, seconds
from moollm_nb.player import session_of
from tests.worlds import write_files

WAYS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
STEPS_A_LAP = 6  # LOOK changes nothing.


def grid(root: Path, rooms: int) -> Path:
    """Rooms side by side in one folder, each with a thing, and a character in every tenth."""
    side = math.isqrt(rooms - 1) + 1
    spots = [divmod(number, side) for number in range(rooms)]
    names = {(x, y): f"room-{x}-{y}" for x, y in spots}
    files = {
        "ADVENTURE.yml": "adventure:\n  name: Grid\n",
        "player.yml": "character:\n  name: Player\n  location: room-4-4/\n",
        "room-4-4/lamp.yml": "object:\n  name: Lamp\n",
    }
    for (x, y), name in names.items():
        beyond = {way: names.get((x + dx, y + dy)) for way, (dx, dy) in WAYS.items()}
        exits = "".join(f"    {way}: ../{to}/\n" for way, to in beyond.items() if to)
        files[f"{name}/ROOM.yml"] = f"room:\n  name: Room {x} {y}\n  exits:\n{exits}"
        files[f"{name}/stone.yml"] = f"object:\n  name: Stone {x} {y}\n"
        if y % 10 == 4:
            files[f"{name}/guard.yml"] = f"character:\n  name: Guard {x} {y}\n  location: {name}/\n"
    return write_files(root, files)


def zoom_out(root: Path) -> float:
    """From the magic's first call until its picture is drawn, in a world that has been opened."""
    from moollm_nb.render.html import as_html
    from moollm_nb.widgets.map import MapView
    from moollm_nb.world.opening import BUNDLED

    def draw(me: moollm_nb.Player) -> None:
        view = MapView(session_of(me), "").start()
        as_html(view.picture())

    draw(moollm_nb.open_world(BUNDLED / "blank"))  # So that no import is timed.
    return seconds(partial(draw, moollm_nb.open_world(root)))


def fork_cost(me: moollm_nb.Player) -> float:
    return seconds(lambda: [me.fork() for _ in range(100)]) / 100


def memory(source: Path, steps: int) -> tuple[int, int]:
    """The bytes held after opening a copy and taking some steps, and the bytes in its journal."""
    with tempfile.TemporaryDirectory() as folder:
        moollm_nb.play("blank", into=Path(folder, "warm")).do("look")
        tracemalloc.start()
        me = moollm_nb.play(source, into=Path(folder, "copy"))
        our_cost(me, lap(), steps // STEPS_A_LAP + 1)
        me.do("history")
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
        return held, (me.world.root / ".moollm/journal.jsonl").stat().st_size


def report_growth(name: str, small: int, large: int) -> None:
    """Ten times the work. Its numbers and names are a digit longer, too."""
    figures = f"{large / small:.2f}x ({large / 1e6:.2f} MB, beside {small / 1e6:.2f})"
    report(name, figures, "about 10x", large <= 10.5 * small)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, copies = Path(name), count()
        sources = {rooms: grid(folder / str(rooms), rooms) for rooms in (100, 1000, 10_000)}

        def play(rooms: int) -> moollm_nb.Player:
            return moollm_nb.play(sources[rooms], into=folder / f"copy-{next(copies)}")

        big, old = play(10_000), play(100)
        our_cost(old, lap(), 10_000 // STEPS_A_LAP + 1)
        small, *others = least(
            9,
            lambda: our_cost(play(100), lap()),
            partial(our_cost, big, lap()),
            partial(our_cost, old, lap()),
        )
        report_cost("10,000 rooms / 100", others[0], small, at_most=1.5)
        report_cost("10,000 steps / none", others[1], small, at_most=1.5)
        for rooms, fork in ((100, old.fork()), (10_000, big.fork())):
            forking, command = least(9, partial(fork_cost, fork), partial(our_cost, fork, lap()))
            report_cost(f"a fork / a command, {rooms:,} rooms", forking, command, at_most=5)
        maps = (partial(afresh, zoom_out, root) for root in (sources[10_000], ADVENTURE_4))
        report_cost("%zoom_out, 10,000 / adventure-4", *least(5, *maps), at_most=2)

        few, many = (afresh(memory, sources[rooms], 0) for rooms in (1000, 10_000))
        report_growth("memory, 10,000 rooms / 1,000", few[0], many[0])
        few, many = (afresh(memory, sources[100], steps) for steps in (1000, 10_000))
        report_growth("memory, 10,000 steps / 1,000", few[0], many[0])
        report_growth("journal, 10,000 steps / 1,000", few[1], many[1])
