"""A loop of look, get, go and drop, beside TextWorld's. Each reply is read as text."""

import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

import moollm_nb
from benchmarks.measuring import ADVENTURE_4, least, report, seconds
from moollm_nb.storage import disk_writing
from tests.worlds import write_files

LAPS = 50
TWO_ROOMS = {
    "hall/ROOM.yml": "room:\n  name: Hall\n  description: Hats\n  exits:\n    north: ../study/\n",
    "hall/lamp.yml": "object:\n  name: Lamp\n",
    "study/ROOM.yml": "room:\n  name: Study\n  description: Maps\n  exits:\n    south: ../hall/\n",
    "player.yml": "character:\n  name: Player\n  location: hall/\n",
}


def lap(thing: str = "lamp", out: str = "north", back: str = "south") -> list[str]:
    return [
        line
        for way in (out, back)
        for line in ("look", f"get {thing}", f"go {way}", f"drop {thing}")
    ]


def cost(do: Callable[[str], object], lines: Sequence[str], laps: int = LAPS) -> float:
    """Seconds a command."""
    return seconds(lambda: [do(line) for line in [*lines] * laps]) / len(lines) / laps


def our_cost(me: moollm_nb.Player, lines: Sequence[str], laps: int = LAPS) -> float:
    return cost(lambda line: me.do(line).text, lines, laps)


def without_swapping(me: moollm_nb.Player) -> float:
    """Seconds a command when a file is replaced by a plain rename, with no call through ctypes."""
    with patch.object(disk_writing, "replace_quickly", os.replace):
        return our_cost(me, lap())


def textworld_two_rooms(folder: Path) -> str:
    """Compile the same two rooms as TextWorld's own tutorial does it, and return the file."""
    import textworld

    maker = textworld.GameMaker()
    hall, study = maker.new_room("Hall"), maker.new_room("Study")
    maker.connect(hall.north, study.south)
    maker.set_player(hall)
    hall.add(maker.new(type="o", name="lamp"))
    return str(maker.compile(str(folder / "game.z8")))


def textworld_game(folder: Path) -> Callable[[str], str]:
    import textworld

    game = textworld.start(textworld_two_rooms(folder))
    game.reset()

    def do(line: str) -> str:
        return str(game.step(line)[0].feedback)

    replies = "".join(map(do, lap()))
    assert replies.count("You pick up the lamp") == replies.count("You drop the lamp") == 2
    return do


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = write_files(folder / "source", TWO_ROOMS)
        copy = moollm_nb.play(source, into=folder / "copy")
        in_place = moollm_nb.open_world(shutil.copytree(source, folder / "in-place"))
        tour = moollm_nb.play("tour", into=folder / "tour")
        real = moollm_nb.play(ADVENTURE_4, into=folder / "real")
        real.do("zoom in kitchen")
        real.do("create pebble")
        real.do("dig up Loft")
        theirs, *ours = least(
            9,
            partial(cost, textworld_game(folder), lap()),
            partial(our_cost, copy, lap()),
            partial(our_cost, copy.fork(), lap()),
            partial(without_swapping, copy),
            partial(our_cost, tour, lap()),
            partial(our_cost, tour.fork(), lap()),
            partial(our_cost, in_place, lap(), 10),
            partial(our_cost, real, lap("pebble", "up", "down"), 10),
            partial(our_cost, real.fork(), lap("pebble", "up", "down"), 10),
        )
    report("TextWorld", f"{1 / theirs:,.0f} a second")
    figures = [f"{1 / each:,.0f} a second, {theirs / each:.2f}x TextWorld" for each in ours]
    report("two rooms, play copy", figures[0], "at least 2x", theirs >= 2 * ours[0])
    report("two rooms, fork", figures[1], "at least 6x", theirs >= 6 * ours[1])
    others = (
        "two rooms, with no ctypes swap",
        "the tour, play copy",
        "the tour, fork",
        "two rooms, in place",
    )
    for name, figure in zip(
        (*others, "adventure-4, play copy", "adventure-4, fork"), figures[2:], strict=True
    ):
        report(name, figure)
