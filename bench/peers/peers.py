"""Times gridwave beside its peers on one thread, checks their answers, and prints a table."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

import angles
import volumes
from entrants import ENTRANTS, Entry
from jobs import Job, all_jobs
from report import Results, draw_chart, markdown

HERE = Path(__file__).resolve().parent
DOCS = HERE.parents[1] / "docs"
CRATES = ("pathfinding", "bracket-pathfinding", "grid_pathfinding")

# The first two answer in float32, and dijkstra3d adds in it too. The third takes 99/70 for √2.
TOLERANCES = {"dijkstra3d": 1e-4, "xarray-spatial": 1e-6, "grid_pathfinding": 1e-4}

# Runs for so many seconds, and gives the best time and the answer.
Timer = Callable[[float], tuple[float, Any]]


def time_python(entry: Entry, seconds: float) -> tuple[float, Any]:
    best, begun = np.inf, time.perf_counter()
    while True:
        start = time.perf_counter()
        result = entry.run()
        end = time.perf_counter()
        best = min(best, end - start)
        if end - begun >= seconds:
            return best, entry.answer(result)
        del result


def time_rust(crate: str, job: Job, seconds: float) -> tuple[float, Any]:
    shape = job.cells.shape
    ends = [row * shape[1] + col for row, col in filter(None, (job.start, job.goal))]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "cells")
        job.costs().tofile(file)
        program = HERE / "rust/target/release/gridwave-peers"
        command = [program, crate, file, shape[1], job.moves, job.model, seconds, *ends]
        best = float(subprocess.check_output(list(map(str, command))))
        return best, np.fromfile(file).reshape(() if job.goal else shape)


def timers(job: Job) -> dict[str, Timer]:
    entries = {name: enter(job) for name, enter in ENTRANTS.items()}
    found: dict[str, Timer] = {
        name: partial(time_python, entry) for name, entry in entries.items() if entry
    }
    found["pathfinding"] = partial(time_rust, "pathfinding", job)
    # Its own documentation says that it is wrong on moves of unequal cost.
    if job.is_plain and job.moves == 4 and job.goal is None:
        found["bracket-pathfinding"] = partial(time_rust, "bracket-pathfinding", job)
    if job.goal is not None:
        found["grid_pathfinding"] = partial(time_rust, "grid_pathfinding", job)
    return found


def measure(job: Job, rounds: int, seconds: float) -> dict[str, float]:
    """Each library's best time. They take turns, so that a slow spell doesn't fall on one alone."""
    print(f"{job.name}...", file=sys.stderr)
    entered = timers(job)
    best = dict.fromkeys(entered, np.inf)
    _, expected = entered["gridwave"](0)
    for _ in range(rounds):
        for name, timer in entered.items():
            taken, answer = timer(seconds)
            best[name] = min(best[name], taken)
            tolerance = TOLERANCES.get(name, 1e-9)
            np.testing.assert_allclose(answer, expected, tolerance, err_msg=f"{name}, {job.name}")
    return best


def versions() -> dict[str, str]:
    lock = (HERE / "rust/Cargo.lock").read_text()
    crates = dict(re.findall(r'name = "(.+)"\nversion = "(.+)"', lock))
    return {name: version(name) for name in ENTRANTS} | {name: crates[name] for name in CRATES}


def rewrite_page(part: str, table: str) -> None:
    page = DOCS / "performance.md"
    opening, closing = f"<!-- {part} -->\n", f"<!-- end of {part} -->\n"
    before, rest = page.read_text("utf-8").split(opening)
    _, after = rest.split(closing)
    page.write_text(f"{before}{opening}{table}{closing}{after}", "utf-8")


def show(part: str, table: str, write: bool) -> None:
    print(table, end="")
    if write:
        rewrite_page(part, table)


def main() -> None:
    data = os.environ.get("GRIDWAVE_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--city",
        type=Path,
        metavar="MAP",
        help="the city map (default: $GRIDWAVE_DATA/movingai/Berlin_0_1024.map, or a made one)",
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the chart in this file")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--volumes", action="store_true", help="time voxels, and no flat map")
    part.add_argument("--angles", action="store_true", help="time fields at any angle only")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="small maps, to check the answers")
    mode.add_argument(
        "--write", action="store_true", help="rewrite docs/performance.md and its chart"
    )
    args = parser.parse_args()
    if args.volumes:
        show("volumes", volumes.table(side=32 if args.quick else 256, rounds=2), args.write)
        return
    if data and not args.city and not args.quick:
        args.city = Path(data, "movingai/Berlin_0_1024.map")
    if args.angles:
        show("angles", angles.table(384 if args.quick else 1024, args.city, rounds=5), args.write)
        return

    crate = HERE / "rust"
    build = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", "target"]
    subprocess.run(build, cwd=crate, check=True)
    side, rounds, seconds = (128, 2, 0.0) if args.quick else (1024, 3, 0.1)
    times = [(job, measure(job, rounds, seconds)) for job in all_jobs(side, args.city)]
    results = Results(times, versions(), args.city.stem if args.city else "generated")

    print(markdown(results), end="")
    if args.write:
        rewrite_page("results", markdown(results))
        draw_chart(results, DOCS / "images/peers.png")
    if args.chart:
        draw_chart(results, args.chart)


if __name__ == "__main__":
    main()
