"""Drawing speed beside jupyturtle with its animation off, and the cost of a stroke a command."""

import contextlib
import io
import tempfile
import time
import tracemalloc
from operator import itemgetter

import jupyturtle

import moollm_nb
from benchmarks.measuring import afresh, least, report, report_cost

GOING_BACK = ("timeline", "timeline 5", "restore start")


def ours(segments: int) -> float:
    with tempfile.TemporaryDirectory() as folder, moollm_nb.play("tour", into=folder) as me:
        me.do("enter workshop")
        me.do("ride turtle")
        me.do("fd 1")
        start = time.perf_counter()
        me.do(f"repeat {segments} [fd 100 rt 121]")
        return time.perf_counter() - start


def theirs(segments: int) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        turtle = jupyturtle.make_turtle(animate=False)
        start = time.perf_counter()
        for _ in range(segments):
            turtle.forward(100)
            turtle.right(121)
        turtle.draw()
        return time.perf_counter() - start


def stroke_by_stroke(strokes: int, in_a_fork: bool) -> tuple[float, dict[str, int]]:
    """Return the seconds to draw beside a wall, and the peak bytes of going back over it."""
    with tempfile.TemporaryDirectory() as folder, moollm_nb.play("tour", into=folder) as copy:
        me = copy.fork() if in_a_fork else copy
        for line in ("enter workshop", "ride turtle", "pu setxy 170 -40 pd fd 1", "timeline"):
            me.do(line)
        start = time.process_time()
        for _ in range(strokes):
            me.do("fd 20 rt 121.3")
        seconds = time.process_time() - start
        return seconds, {line: peak_bytes(me, line) for line in GOING_BACK}


def peak_bytes(me: moollm_nb.Player, line: str) -> int:
    tracemalloc.start()
    me.do(line)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def report_growth(few: int, in_a_fork: bool) -> None:
    runs = [afresh(stroke_by_stroke, strokes, in_a_fork) for strokes in (few, 10 * few) * 3]
    short, small = min(runs[::2], key=itemgetter(0))
    long, large = min(runs[1::2], key=itemgetter(0))
    name = f"{10 * few:,} strokes / {few}, {'fork' if in_a_fork else 'copy'}"
    report_cost(name, long, short, at_most=15)
    for line in GOING_BACK:
        ratio = large[line] / small[line]
        figures = f"{ratio:.2f}x ({large[line] / 1e6:.2f} MB, beside {small[line] / 1e6:.2f})"
        report(f"  peak of {line}", figures, "at most 15x", ratio <= 15)


def main() -> None:
    small, large, peer = least(9, lambda: ours(1000), lambda: ours(10_000), lambda: theirs(10_000))
    report_cost("10,000 segments / 1,000", large, small, at_most=11)
    report_cost("10,000 segments / jupyturtle", large, peer, at_most=1)
    for few in (100, 300):
        for in_a_fork in (False, True):
            report_growth(few, in_a_fork)
