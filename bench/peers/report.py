"""The benchmark's table and chart."""

import platform
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jobs import Job

TIMES = "\N{MULTIPLICATION SIGN}"
LABELS = {
    "grid_pathfinding": "grid_pathfinding (Rust)",
    "scipy": "SciPy",
    "pathfinding": "pathfinding (Rust)",
    "bracket-pathfinding": "bracket-pathfinding (Rust)",
}
CHARTED = ("City", "Smooth costs", "Dungeon", "Maze")
OURS, THEIRS, INK, FAINT = "#0b7a75", "#b9c2cc", "#1f2933", "#616e7c"


@dataclass(frozen=True)
class Results:
    times: list[tuple[Job, dict[str, float]]]
    versions: dict[str, str]
    city: str


def figure(number: float) -> str:
    """A number to about the precision that a timing has."""
    decimals = 0 if number >= 9.95 else 1 if number >= 0.95 else 2
    return f"{number:,.{decimals}f}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{figure(seconds * 1e6)} µs"


def processor() -> str:
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return name[1] if name else platform.processor() or platform.machine()


def machine() -> str:
    return (
        f"One thread of {processor()}, {platform.system()}, "
        f"Python {platform.python_version()}, NumPy {np.__version__}."
    )


def markdown(results: Results) -> str:
    def cell(name: str, times: dict[str, float]) -> str:
        if name not in times:
            return "\N{EN DASH}"
        if name == "gridwave":
            return duration(times[name])
        ratio = times[name] / times["gridwave"]
        text = f"{duration(times[name])} ({figure(ratio)}{TIMES})"
        return f"**{text}**" if ratio < 1 else text

    rows = [
        ["library", "version", *(f"{job.name}<br>{job.detail}" for job, _ in results.times)],
        ["---", "---", *["---:"] * len(results.times)],
    ]
    for name, version in results.versions.items():
        rows.append([LABELS.get(name, name), version, *(cell(name, t) for _, t in results.times)])
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"{table}\n{machine()} City map: {results.city}.\n"


def draw_chart(results: Results, path: Path) -> None:
    chart = Figure(figsize=(11, 6.6), dpi=150, facecolor="white")
    chart.subplots_adjust(left=0.185, right=0.985, top=0.79, bottom=0.03, wspace=0.62, hspace=0.3)
    chart.text(0.02, 0.945, "Time for a full distance field", size=17, weight="bold", color=INK)
    note = "One thread; shorter is better. In brackets, the time as a multiple of gridwave's."
    chart.text(0.02, 0.9, note, size=10.5, color=FAINT)
    charted = [(job, times) for job, times in results.times if job.name in CHARTED]
    for axes, (job, times) in zip(chart.subplots(2, 2).flat, charted, strict=True):
        draw_panel(axes, job, times, len(results.versions))
    path.parent.mkdir(exist_ok=True)
    chart.savefig(path, metadata={"Software": None} if path.suffix == ".png" else None)


def draw_panel(axes: Axes, job: Job, times: dict[str, float], slots: int) -> None:
    longest = max(times.values())
    for slot, (name, seconds) in enumerate(sorted(times.items(), key=lambda item: item[1])):
        ours = name == "gridwave"
        colour, weight = (OURS, "bold") if ours else (INK, "normal")
        label = duration(seconds)
        if not ours:
            label += f" ({figure(seconds / times['gridwave'])}{TIMES})"
        axes.barh(slot, seconds / longest, height=0.7, color=OURS if ours else THEIRS)
        for x, text, side in (
            (-0.03, LABELS.get(name, name), "right"),
            (seconds / longest + 0.025, label, "left"),
        ):
            axes.text(x, slot, text, ha=side, va="center", size=9.5, color=colour, weight=weight)
    title = axes.text(-0.03, -1.25, job.name, ha="right", size=11.5, weight="bold", color=INK)
    axes.text(0.01, title.get_position()[1], job.detail, size=10, color=FAINT)
    axes.set(xlim=(0, 1.5), ylim=(slots - 0.5, -0.5))
    axes.set_axis_off()
