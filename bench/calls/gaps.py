"""The tables, with the worst gaps first."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import geometric_mean

from cases import Case

# Two times of the same work differ by about this much.
NOISE = 1.03


@dataclass
class Row:
    case: Case
    size: str
    # The best time in seconds of each front end that has the call.
    times: dict[str, float]


# A case's name, a baseline's time, and the time that is compared with it.
Gap = tuple[str, float, float]


def figure(seconds: float) -> str:
    scale, unit = (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def table(title: str, columns: list[str], lines: Iterable[list[str]]) -> None:
    if body := [f"| {' | '.join(line)} |" for line in lines]:
        rule = "| --- |" + " ---: |" * (len(columns) - 1)
        print(f"\n### {title}\n\n| {' | '.join(columns)} |", rule, *body, sep="\n")


def worst_first(title: str, rivals: list[str], gaps: list[Gap], top: int) -> None:
    gaps = sorted(gaps, key=lambda gap: gap[1] / gap[2])
    lines = ([name, figure(base), figure(ours), f"{ours / base:.2f}"] for name, base, ours in gaps)
    table(title, ["case", *rivals, "times as long"], list(lines)[:top])


def between(rows: Iterable[Row], base: str, other: str) -> list[Gap]:
    both = (row for row in rows if {base, other} <= row.times.keys())
    return [(f"{row.case.name}, {row.size}", row.times[base], row.times[other]) for row in both]


def against_neighbours(rows: list[Row], end: str, top: int) -> None:
    times = {(row.case.name, row.size): row.times[end] for row in rows if end in row.times}
    gaps = [
        (f"{row.case.name}, {row.size} < {row.case.neighbour}", base, row.times[end])
        for row in rows
        if end in row.times and (base := times.get((row.case.neighbour or "", row.size)))
    ]
    worst_first(f"Each call against its neighbour, in {end}", ["neighbour", "call"], gaps, 3 * top)


def against_release(rows: list[Row], release: str) -> None:
    gaps = between(rows, release, "python")
    slower = [gap for gap in gaps if gap[2] > NOISE * gap[1]]
    worst_first(f"Slower than {release}", [release, "now"], slower, len(slower))
    starred = between((row for row in rows if row.case.is_starred), release, "python")
    lines = ([name, figure(then), figure(now), f"{then / now:.2f}"] for name, then, now in starred)
    table(f"Starred calls against {release}", ["case", release, "now", "times as quick"], lines)
    means = []
    for size in dict.fromkeys(row.size for row in rows):
        gains = [
            then / now
            for _, then, now in between(
                (row for row in rows if row.size == size), release, "python"
            )
        ]
        losses = sum(gain * NOISE < 1 for gain in gains)
        means.append([size, str(len(gains)), str(losses), f"{geometric_mean(gains):.2f}"])
    columns = ["size", "calls", "slower by over 3%", "times as quick, as a geometric mean"]
    table(f"All calls from Python against {release}", columns, means)


def report(
    rows: list[Row], ends: list[str], release: str | None, top: int, shows_all: bool
) -> None:
    for end in ends:
        if end not in ("rust", release):
            worst_first(f"{end} against rust", ["rust", end], between(rows, "rust", end), top)
    against_neighbours(rows, ends[0], top)
    if shows_all:
        lines = (
            [
                f"{row.case.name}, {row.size}",
                *(figure(row.times[end]) if end in row.times else "" for end in ends),
            ]
            for row in rows
        )
        table("Every call", ["case", *ends], lines)
    if release:
        against_release(rows, release)
