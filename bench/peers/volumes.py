"""Times full fields in a cube of voxels beside dijkstra3d, on one thread, and checks them."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from itertools import product
from math import hypot
from pathlib import Path
from typing import Any

import dijkstra3d
import numpy as np
from scipy import ndimage

import gridwave as gw
from entrants import with_infinity
from jobs import Array
from report import TIMES, duration, figure, machine

# dijkstra3d adds in float32.
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Volume:
    name: str
    cells: Array
    moves: int

    @property
    def start(self) -> tuple[int, ...]:
        return tuple(side // 2 for side in self.cells.shape)

    def with_gridwave(self) -> Array:
        options: dict[str, Any] = {"moves": self.moves, "threads": 1}
        if self.moves == 26:
            options.update(corners="always", cost_model="enter", travel="from")
        return gw.distance(self.cells, [self.start], **options).values

    def costs(self) -> Array:
        """The volume as dijkstra3d is quickest with it."""
        costs = np.where(self.cells, 1, np.inf) if self.cells.dtype == bool else self.cells
        return np.asfortranarray(costs, np.float32)

    def check(self, ours: Array, theirs: Array) -> None:
        ours = with_infinity(ours)
        if self.moves == 6:
            np.testing.assert_array_equal(ours, theirs)
            return
        # Its field takes every move's length for 1.
        assert (theirs <= ours * (1 + TOLERANCE)).all()
        assert (ours <= theirs * np.sqrt(3) * (1 + TOLERANCE)).all()
        np.testing.assert_allclose(ours, self.relaxed(ours), 1e-9)

    def relaxed(self, field: Array) -> Array:
        """Each voxel's best way in from a neighbour. Only the true field stays as it is."""
        padded, best = np.pad(field, 1, constant_values=np.inf), np.full(field.shape, np.inf)
        for step in filter(any, product((-1, 0, 1), repeat=3)):
            before = tuple(slice(1 + by, by - 1 or None) for by in step)
            np.minimum(best, padded[before] + np.float64(hypot(*step)) * self.cells, out=best)
        best[self.start] = 0
        return best


def all_volumes(side: int) -> list[Volume]:
    rng, shape = np.random.default_rng(6), (side,) * 3
    rubble = rng.random(shape, np.float32) >= 0.2
    rubble[(side // 2,) * 3] = True
    hills = ndimage.gaussian_filter(rng.random(shape, np.float32), 8)
    return [
        Volume("open", np.ones(shape, bool), 6),
        Volume("20% walls", rubble, 6),
        Volume("smooth costs", 1 + 9 * (hills - hills.min()) / np.ptp(hills), 26),
    ]


def timed(run: Callable[[], Array]) -> tuple[float, Array]:
    start = time.perf_counter()
    field = run()
    return time.perf_counter() - start, field


def bytes_per_voxel(volume: Volume) -> str:
    """The growth of the peak memory in a call, result included. Only Linux can tell."""
    if sys.platform != "linux":
        return "\N{EN DASH}"

    def kibibytes(key: str) -> int:
        return int(Path("/proc/self/status").read_text().split(f"{key}:")[1].split()[0])

    gw.release_scratch()
    Path("/proc/self/clear_refs").write_text("5")
    before = kibibytes("VmRSS")
    volume.with_gridwave()
    return figure((kibibytes("VmHWM") - before) * 1024 / volume.cells.size)


def row(volume: Volume, rounds: int) -> str:
    print(f"{volume.name}...", file=sys.stderr)
    memory, costs, ours, theirs = bytes_per_voxel(volume), volume.costs(), np.inf, np.inf
    for _ in range(rounds):
        taken, field = timed(volume.with_gridwave)
        ours = min(ours, taken)
        taken, other = timed(lambda: dijkstra3d.distance_field(costs, volume.start, volume.moves))
        theirs = min(theirs, taken)
    volume.check(field, other)
    times = f"{duration(ours)} | {duration(theirs)} ({figure(theirs / ours)}{TIMES})"
    return f"| {volume.name} | {volume.moves} | {times} | {memory} |\n"


def table(side: int, rounds: int) -> str:
    return (
        f"| {side}³ voxels | moves | gridwave | dijkstra3d {version('dijkstra3d')} "
        "| gridwave's bytes per voxel |\n| --- | ---: | ---: | ---: | ---: |\n"
        + "".join(row(volume, rounds) for volume in all_volumes(side))
        + f"\n{machine()}\n"
    )
