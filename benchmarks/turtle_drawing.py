"""Drawing speed, beside jupyturtle with its animation off."""

import contextlib
import io
import tempfile
import time

import jupyturtle

import moollm_nb
from benchmarks.measuring import least, report_cost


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


def main() -> None:
    small, large, peer = least(9, lambda: ours(1000), lambda: ours(10_000), lambda: theirs(10_000))
    report_cost("10,000 segments / 1,000", large, small, at_most=11)
    report_cost("10,000 segments / jupyturtle", large, peer, at_most=1)
