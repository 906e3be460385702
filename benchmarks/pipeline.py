"""Items through three function stages, beside a bare loop of the same reads, writes and renames."""

import json
import os
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import moollm_nb
from benchmarks.measuring import least, report, report_cost

ROOMS = ("a", "b", "c", "out")


def step(item: dict[str, int]) -> dict[str, int]:
    return {"n": item["n"] + 1}


def lay_out(root: Path) -> None:
    for room, onward in zip(ROOMS, (*ROOMS[1:], ""), strict=True):
        (root / room / "inbox").mkdir(parents=True)
        (root / room / "ROOM.yml").write_text(f"exits: {{next: ../{onward}}}" if onward else "")


def fill(root: Path, items: int) -> None:
    for n in range(items):
        (root / f"a/inbox/{n:06}.json").write_text(json.dumps({"n": n}))


def ours(items: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder, "source"))
        with moollm_nb.play(Path(folder, "source"), into=Path(folder, "copy")) as me:
            fill(me.world.root, items)
            for room in ROOMS[:3]:
                me.stage(room)(step)
            start = time.perf_counter()
            me.do("run")
            took = time.perf_counter() - start
            assert len(os.listdir(me.world.root / "out/inbox")) == items
            return took


def bare(items: int) -> float:
    with tempfile.TemporaryDirectory() as root:
        lay_out(Path(root))
        fill(Path(root), items)
        start = time.perf_counter()
        for room, onward in pairwise(ROOMS):
            for name in sorted(os.listdir(f"{root}/{room}/inbox")):
                with open(f"{root}/{room}/inbox/{name}", "rb") as file:
                    output = json.dumps(step(json.loads(file.read())))
                with open(f"{root}/staged", "wb") as file:
                    file.write(output.encode())
                os.rename(f"{root}/staged", f"{root}/{onward}/inbox/{name}")
                os.unlink(f"{root}/{room}/inbox/{name}")
        return time.perf_counter() - start


def main() -> None:
    trials = (partial(each, items) for items in (10_000, 1000) for each in (ours, bare))
    large, large_loop, small, small_loop = least(3, *trials)
    report_cost("10,000 items / a bare loop", large, large_loop, at_most=5)
    report_cost("an item, at 10,000 / at 1,000", large / 10_000, small / 1000, at_most=1)
    report("the same, for the bare loop", f"{large_loop / small_loop / 10:.2f}x")
