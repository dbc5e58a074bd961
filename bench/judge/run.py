#!/usr/bin/env python3
"""Times `gridwave judge` beside textbook C++ solutions, as whole processes, on 10^6 cells.

It builds both, checks that their outputs are the same bytes, and prints a Markdown table.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", HERE.parents[1] / "target"))
WORK = TARGET / "bench-judge"
SIDE = 1000

Board = list[list[str]]


def open_ground() -> Board:
    return [["."] * SIDE for _ in range(SIDE)]


def random_walls() -> Board:
    """30% walls, cleared around the corners and the centre so that no search ends at once."""
    rng = random.Random(1)
    board = [rng.choices("#.", weights=(3, 7), k=SIDE) for _ in range(SIDE)]
    for first in (0, SIDE // 2 - 5, SIDE - 10):
        for row in range(first, first + 10):
            board[row][first : first + 10] = "." * 10
    return board


def serpentine() -> Board:
    """One corridor, a cell wide, that winds through the whole map inside its outer ring."""
    board = open_ground()
    for turn, row in enumerate(range(2, SIDE - 2, 2)):
        board[row] = ["#"] * SIDE
        board[row][1 if turn % 2 else SIDE - 2] = "."
    return board


def spell(board: Board, symbols: str, between: str = "") -> str:
    """The input's text, with `symbols` for a wall, open ground and `F`."""
    table = str.maketrans("#.F", symbols)
    rows = (between.join(row).translate(table) + "\n" for row in board)
    return f"{SIDE} {SIDE}\n" + "".join(rows)


def field_input(board: Board) -> str:
    board[0][0] = "F"
    return spell(board, "012", " ")


def fire_input(board: Board) -> str:
    """A walled map with the fire in one corner, the door in the other, and the walker between."""
    for index in range(SIDE):
        board[0][index] = board[-1][index] = board[index][0] = board[index][-1] = "#"
    board[1][1], board[SIDE // 2 + 1][SIDE // 2], board[-1][-2] = "F", "J", "."
    return spell(board, "#.F")


def break_input(board: Board) -> str:
    return spell(board, "10F")


def stack_input(board: Board) -> str:
    """The same cells as a cube, with one ripe tomato in a corner."""
    board[0][0] = "F"
    words = [{"#": "-1", ".": "0", "F": "1"}[cell] for row in board for cell in row]
    rows = (" ".join(words[first : first + 100]) + "\n" for first in range(0, len(words), 100))
    return "100 100 100\n" + "".join(rows)


KINDS = {"open": open_ground, "30% walls": random_walls, "serpentine": serpentine}
PROBLEMS: dict[str, Callable[[Board], str]] = {
    "14940": field_input,
    "4179": fire_input,
    "2206": break_input,
    "16946": break_input,
    "7569": stack_input,
}
# A serpentine does not survive being cut into a cube.
ROWS = [(p, kind) for p in PROBLEMS for kind in KINDS if (p, kind) != ("7569", "serpentine")]


def build() -> None:
    """Builds the program and the baselines, and writes the inputs."""
    cargo = ["cargo", "build", "--quiet", "--release", "-p", "gridwave-cli"]
    subprocess.run(cargo, cwd=HERE, check=True)
    WORK.mkdir(parents=True, exist_ok=True)
    for problem in PROBLEMS:
        compiler = [os.environ.get("CXX", "g++"), "-O2", "-std=c++17"]
        subprocess.run([*compiler, HERE / f"{problem}.cpp", "-o", WORK / problem], check=True)
    for problem, kind in ROWS:
        input_path(problem, kind).write_text(PROBLEMS[problem](KINDS[kind]()))


def input_path(problem: str, kind: str) -> Path:
    return WORK / f"{problem}-{KINDS[kind].__name__}.txt"


def run_once(command: list[str], source: Path) -> tuple[float, bytes]:
    """Milliseconds from start to exit, from a file to a file as on a judge, and the output."""
    answer = WORK / "answer.txt"
    answer.unlink(missing_ok=True)
    with source.open("rb") as stdin, answer.open("wb") as stdout:
        start = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=stdout, check=True)
        elapsed = time.perf_counter() - start
    return elapsed * 1000, answer.read_bytes()


def compare(problem: str, kind: str, runs: int) -> tuple[float, float]:
    """The median times of C++ and gridwave, which take turns."""
    source = input_path(problem, kind)
    times = []
    for _ in range(runs):
        theirs, expected = run_once([str(WORK / problem)], source)
        ours, found = run_once([str(TARGET / "release/gridwave"), "judge", problem], source)
        if found != expected:
            sys.exit(f"the outputs for {source} differ")
        times.append((theirs, ours))
    return statistics.median(t for t, _ in times), statistics.median(t for _, t in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="3 runs of each, not 21")
    parser.add_argument("--no-build", action="store_true", help="time what the last run built")
    args = parser.parse_args()
    if not args.no_build:
        build()
    print("| problem | map | C++ (ms) | gridwave (ms) | ratio |")
    print("| --- | --- | ---: | ---: | ---: |")
    for problem, kind in ROWS:
        theirs, ours = compare(problem, kind, runs=3 if args.quick else 21)
        print(f"| {problem} | {kind} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
