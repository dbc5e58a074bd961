"""The first pass: checks every chunk, and keeps the cells along its sides."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._checksum import checksum
from gridwave.dask._errors import bad
from gridwave.dask._geometry import MARGIN, Box, Index, Patch, total_bytes
from gridwave.dask._ground import Peak, check_peaks, peaks
from gridwave.dask._marks import Marks
from gridwave.dask._problem import Problem
from gridwave.dask._progress import Meter
from gridwave.dask._runner import Runner
from gridwave.dask._seeds import NO_SEEDS, Seeds
from gridwave.dask._terrain import Terrain, cells_of

_CHUNKS_PER_THREAD = 16
"""Chunks are read in batches, so that progress shows, and an error comes soon."""


@dataclass(frozen=True)
class Survey:
    """What is known of a chunk without reading it again."""

    rim: list[Patch]
    """The input's cells that lie in the margins of its neighbours."""
    marked: bool
    """Whether the mask of sources picks any of its cells."""
    peaks: list[Peak]
    checksum: int
    """That of its cells, and of its mask if that is `marked`."""


def survey(problem: Problem, runner: Runner, meter: Meter) -> dict[Index, Survey]:
    """Surveys every chunk, and raises the first fault in the order of the chunks."""
    indices = list(problem.layout)
    size = _CHUNKS_PER_THREAD * runner.threads()
    surveys: dict[Index, Survey] = {}
    for first in range(0, len(indices), size):
        tasks = {
            index: (
                _Surveyor(
                    problem.terrain, problem.layout.box(index), problem.sources.get(index, NO_SEEDS)
                ),
                *problem.keys(index, with_mask=True),
            )
            for index in indices[first : first + size]
        }
        for index, found in runner.run("survey", tasks).items():
            if isinstance(found, ValueError):
                raise found
            surveys[index] = found
            meter.bytes_moved += total_bytes(found.rim)
        meter.checked = len(surveys)
        meter.report()
    if not problem.sources and not any(found.marked for found in surveys.values()):
        raise bad("sources", "the mask of `sources` picks no open cell; mark at least one")
    check_peaks(peak for found in surveys.values() for peak in found.peaks)
    return surveys


@dataclass(frozen=True, eq=False)
class _Surveyor:
    """The task that surveys one chunk."""

    terrain: Terrain
    box: Box
    sources: Seeds

    def __call__(
        self, cells: NDArray[Any], mask: NDArray[np.bool_] | None = None
    ) -> Survey | ValueError:
        # A fault is returned, since a task that raises leaves a traceback in its worker's log.
        if fault := self._wrong_kind(cells) or self._bad_cost(cells) or self._bad_source(cells):
            return fault
        chunk = Patch(self.box, cells)
        rim = [Patch(part, chunk[part].copy()) for part in self.box.rim(MARGIN)]
        marked = mask is not None and mask.any() and Marks(self.terrain, chunk, mask)
        return Survey(rim, bool(marked), peaks(chunk), checksum(cells, mask if marked else None))

    def _wrong_kind(self, cells: NDArray[Any]) -> ValueError | None:
        """Dask takes an array's shape and type on trust, from `map_blocks` for one."""
        expected = self.terrain.dtype
        fits = np.can_cast(cells.dtype, expected) and (cells.dtype == bool) == (
            expected.kind == "b"
        )
        if fits and cells.shape == self.box.shape:
            return None
        return bad(
            "grid",
            f"the chunk that starts at {{cell}} is {cells.dtype} of shape {cells.shape}, but its "
            f"Dask array promises {expected} of shape {self.box.shape}; correct the `dtype` or "
            "`chunks` that the array was made with",
            self.box[:2],
        )

    def _bad_cost(self, cells: NDArray[Any]) -> ValueError | None:
        if self.terrain.plain:
            return None
        costs = cells_of(self.terrain.read(cells))
        lowest = np.fmin.reduce(costs, axis=None)
        if lowest < 0:
            row, col = np.unravel_index(np.argmax(costs < 0), costs.shape)
            return bad(
                "grid",
                f"the cost at {{cell}} is {costs[row, col]:g}, but a cost must not be negative; "
                "if it stands for no data, pass it as `wall`",
                (self.box.top + int(row), self.box.left + int(col)),
            )
        if lowest == 0 and not self.terrain.allows_zero:
            row, col = np.unravel_index(np.argmax(costs == 0), costs.shape)
            return bad(
                "grid",
                "the array holds a 0 at {cell}, which is a wall to some tools and free ground to "
                "others; pass `array != 0` for a plain map, `wall=0` for costs among walls of 0, "
                "or `wall=None` for costs where 0 is free",
                (self.box.top + int(row), self.box.left + int(col)),
            )
        return None

    def _bad_source(self, cells: NDArray[Any]) -> ValueError | None:
        rows, cols = (self.sources.cells - self.box[:2]).T
        is_open = self.terrain.is_open(cells[rows, cols])
        if is_open.all():
            return None
        cell = self.sources.cells[np.argmin(is_open)]
        return bad("sources", "the source {cell} is in a wall; choose an open cell", cell)
