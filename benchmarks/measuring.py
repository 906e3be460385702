"""What the benchmarks share: taking turns, fresh processes, and the table."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

ADVENTURE_4 = Path(__file__).resolve().parents[2] / "shared" / "worlds" / "adventure-4"


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def least(rounds: int, *trials: Callable[[], float]) -> list[float]:
    """Each trial's least result. They take turns, so that a busy machine slows them alike."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [min(each) for each in zip(*results, strict=True)]


def afresh(function: Callable[..., Any], *arguments: object) -> Any:
    """Call a function in a new process, where nothing has been cached."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def report(name: str, figures: str, target: str = "", met: bool = True) -> None:
    verdict = ("met" if met else "MISSED") if target else ""
    print(f"  {name:36}{figures:58}{target:16}{verdict}".rstrip(), flush=True)


def report_cost(name: str, ours: float, baseline: float, at_most: float) -> None:
    figures = f"{ours / baseline:.2f}x ({ours * 1000:.2f} ms, beside {baseline * 1000:.2f})"
    report(name, figures, f"at most {at_most}x", ours <= at_most * baseline)
