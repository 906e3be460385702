"""What ten times the items cost, when they are thrown one by one and taken one by one by NEXT."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import moollm_nb
from benchmarks.measuring import least, report_cost
from moollm_nb import Player
from tests.worlds import write_files

WORLD = {
    "ADVENTURE.yml": "adventure:\n  name: Line\n",
    "player.yml": "character:\n  name: Player\n  location: a/\n",
    "a/ROOM.yml": "room:\n  exits: {east: ../b/}\n",
    "b/ROOM.yml": "room:\n  exits: {east: ../c/}\n",
    "c/ROOM.yml": "room:\n  name: C\n",
}
FEW, MANY = 100, 1000
Work = Callable[[Player, int], object]


def throw(me: Player, items: int) -> None:
    for n in range(items):
        me.throw(n, "east")


def throw_named(me: Player, items: int) -> None:
    for n in range(items):
        me.throw(n, "east", name=f"item{n}")


def fill(me: Player, items: int) -> None:
    throw(me, items)
    me.do("go east")


def fill_a_stage(me: Player, items: int) -> None:
    fill(me, items)
    me.stage("b")(lambda n: n + 1)


def drain(me: Player, items: int) -> None:
    values = [me.do("next").value for _ in range(items)]
    assert values[-1] - values[0] == items - 1


CASES: dict[str, tuple[Work | None, Work]] = {
    "throw": (None, throw),
    "throw, named": (None, throw_named),
    "NEXT": (fill, drain),
    "NEXT, a stage": (fill_a_stage, drain),
}


def cost(prepare: Work | None, work: Work, in_fork: bool, items: int) -> float:
    """Return the processor time that the work takes in a new world."""
    with tempfile.TemporaryDirectory() as folder:
        source = write_files(Path(folder, "source"), WORLD)
        with moollm_nb.play(source, into=Path(folder, "copy")) as player:
            me = player.fork() if in_fork else player
            if prepare:
                prepare(me, items)
            began = time.process_time()
            work(me, items)
            return time.process_time() - began


def main() -> None:
    for place, in_fork in (("a copy", False), ("a fork", True)):
        for name, case in CASES.items():
            many, few = least(3, *(partial(cost, *case, in_fork, n) for n in (MANY, FEW)))
            report_cost(f"{name}, in {place}", many, few, at_most=15)
