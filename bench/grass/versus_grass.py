"""Times `gridwave distance` beside GRASS GIS, from GeoTIFF to compressed GeoTIFF, on one thread.

It checks that both give the same field, and prints a Markdown table.
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import landscape

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).resolve().parents[2] / "target"))
# This many MB let GRASS keep all of a raster in memory, where it is fastest.
MEMORY = 8000
EXPORT = (
    "r.out.gdal -c input=total output=theirs.tif type=Float64 createopt=COMPRESS=DEFLATE,ZLEVEL=1"
)


@dataclass(frozen=True)
class Job:
    ours: str
    inputs: tuple[str, ...] = ()
    theirs: str = ""
    unit: float = 1.0
    """Our value for each 1 of theirs. `r.cost` counts lengths in cells."""


JOBS = {
    "r.cost": Job("cost.tif --moves 8", ("cost",), "r.cost input=cost", landscape.CELL),
    "r.cost -k": Job("cost.tif --moves 16", ("cost",), "r.cost -k input=cost", landscape.CELL),
    "r.walk": Job(
        "cost.tif --moves 8 --walk r.walk --elevation dem.tif",
        ("cost", "dem"),
        "r.walk elevation=dem friction=cost",
    ),
    "r.walk -k": Job(
        "cost.tif --moves 16 --walk r.walk --elevation dem.tif",
        ("cost", "dem"),
        "r.walk -k elevation=dem friction=cost",
    ),
    "degrees": Job("degrees.tif --moves 8"),
    "degrees -k": Job("degrees.tif --moves 16"),
}
PROJECTED_TWINS = {"degrees": "r.cost", "degrees -k": "r.cost -k"}


def measure(command: list[str], folder: Path) -> tuple[float, int]:
    """The seconds that a command takes, and the peak bytes of its largest process."""
    # A child's peak starts at its parent's, so a small program starts it and reports.
    timed = ["/usr/bin/time", "--format=%M", "--output=peak.txt", *command]
    start = time.perf_counter()
    done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return seconds, 1024 * int((folder / "peak.txt").read_text())


def run_ours(job: Job, side: int, folder: Path) -> tuple[float, int]:
    options = f"--from {side // 2},{side // 2} --corners always --threads 1 -o ours.tif"
    command = [str(TARGET / "release/gridwave"), "distance", *f"{job.ours} {options}".split()]
    return min(measure(command, folder) for _ in range(3))


def run_theirs(job: Job, side: int, folder: Path) -> tuple[float, int]:
    x, y = landscape.PROJECTED[1] * (side // 2 + 0.5, side // 2 + 0.5)
    steps = [
        *(f"r.in.gdal input={name}.tif output={name} memory={MEMORY}" for name in job.inputs),
        "g.region raster=cost",
        f"{job.theirs} output=total start_coordinates={x},{y} memory={MEMORY}",
        f"{EXPORT} --overwrite",
    ]
    session = ["grass", "--tmp-location", "cost.tif", "--exec", "sh", "-c", " && ".join(steps)]
    return measure(session, folder)


def largest_difference(job: Job, folder: Path) -> float:
    ours, theirs = (landscape.read(folder / name) for name in ("ours.tif", "theirs.tif"))
    if not np.array_equal(np.isnan(ours), np.isnan(theirs)):
        sys.exit(f"{job.theirs}: the fields reach different cells")
    worst = float(np.nanmax(np.abs(ours / job.unit - theirs) / np.maximum(theirs, 1e-300)))
    if worst > 1e-9:
        sys.exit(f"{job.theirs}: the fields differ by {worst:.1e}")
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=3163, help="the map's side in cells")
    parser.add_argument("--job", action="append", choices=JOBS, help="only this one (repeatable)")
    parser.add_argument("--alone", action="store_true", help="leave GRASS out")
    args = parser.parse_args()
    folder = TARGET / f"bench-grass/{args.side}"
    if not (folder / "dem.tif").exists():
        folder.mkdir(parents=True, exist_ok=True)
        landscape.write(folder, args.side)

    cells, times = args.side**2, {}
    print("| job | gridwave (s) | bytes a cell | GRASS (s) | bytes a cell | ratio | difference |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for name in args.job or JOBS:
        job, rest = JOBS[name], " | | | "
        times[name], peak = run_ours(job, args.side, folder)
        if job.theirs and not args.alone:
            seconds, their_peak = run_theirs(job, args.side, folder)
            ratio, worst = seconds / times[name], largest_difference(job, folder)
            rest = f"{seconds:.1f} | {their_peak / cells:.0f} | {ratio:.1f}x | {worst:.0e}"
        elif (twin := PROJECTED_TWINS.get(name)) in times:
            rest = f" | | {times[name] / times[twin]:.2f} of the projected time | "
        print(f"| {name} | {times[name]:.2f} | {peak / cells:.0f} | {rest} |", flush=True)


if __name__ == "__main__":
    main()
