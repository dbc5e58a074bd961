"""Timing a call, and printing the times of two rivals."""

import statistics
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# A call that takes this many seconds is steady enough to be timed once.
LONG = 0.1


def best(call: Callable[[], T]) -> tuple[float, T]:
    """The least time of a few runs, in seconds, and the answer."""
    times: list[float] = []
    while True:
        began = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - began)
        if len(times) == 3 or times[0] > LONG:
            return min(times), answer


def report(title: str, peer: str, laps: list[tuple[float, float]]) -> None:
    """Each lap is the peer's time and gridwave's."""
    print(f"\n### {title}\n\n| of {len(laps)} routes | {peer}, ms | gridwave, ms | ratio |")
    print("| --- | ---: | ---: | ---: |")
    rows = {
        "mean": tuple(map(statistics.fmean, zip(*laps, strict=True))),
        "median": tuple(map(statistics.median, zip(*laps, strict=True))),
        "the one with the least ratio": min(laps, key=lambda lap: lap[0] / lap[1]),
    }
    for name, (theirs, ours) in rows.items():
        print(f"| {name} | {1e3 * theirs:.2f} | {1e3 * ours:.2f} | {theirs / ours:.1f}× |")
