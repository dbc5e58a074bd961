"""The first pass: checks every chunk, and keeps the cells along its sides."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._errors import bad
from gridwave.dask._geometry import MARGIN, Box, Index, Patch, total_bytes
from gridwave.dask._ground import Peak, check_peaks, peaks
from gridwave.dask._problem import Problem
from gridwave.dask._progress import Meter
from gridwave.dask._runner import Runner
from gridwave.dask._seeds import NO_SEEDS, Marks, Seeds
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
    """The checksum of its cells, and of its mask if it is `marked`."""


def survey(problem: Problem, runner: Runner, meter: Meter) -> dict[Index, Survey]:
    """Surveys every chunk, and raises the first fault in the order of the chunks."""
    indices = list(problem.layout)
    size = _CHUNKS_PER_THREAD * runner.threads()
    surveys: dict[Index, Survey] = {}
    for first in range(0, len(indices), size):
        tasks = {}
        for index in indices[first : first + size]:
            box, sources = problem.layout.box(index), problem.sources.get(index, NO_SEEDS)
            task = partial(_survey_chunk, problem.terrain, box, sources)
            tasks[index] = (task, *problem.keys(index, with_mask=True))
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


def _survey_chunk(
    terrain: Terrain, box: Box, sources: Seeds, cells: NDArray[Any], mask: Any = None
) -> Survey | ValueError:
    chunk = Patch(box, cells)
    try:
        _check_kind(terrain.dtype, chunk)
        _check_costs(terrain, chunk)
        is_open = terrain.is_open(cells[tuple((sources.cells - box[:2]).T)])
        if not is_open.all():
            cell = sources.cells[np.argmin(is_open)]
            raise bad("sources", "the source {cell} is in a wall; choose an open cell", cell)
    except ValueError as fault:
        # It is returned, since a task that raises leaves a traceback in its worker's log.
        return fault
    rim = [Patch(part, chunk[part].copy()) for part in box.rim(MARGIN)]
    marked = mask is not None and mask.any() and Marks(terrain, chunk, mask)
    return Survey(rim, bool(marked), peaks(chunk), checksum(cells, mask if marked else None))


def _check_kind(expected: np.dtype[Any], chunk: Patch) -> None:
    """Dask never checks that a chunk has the shape and type that, say, `map_blocks` declared."""
    dtype, shape = chunk.values.dtype, chunk.values.shape
    fits = np.can_cast(dtype, expected) and (dtype.kind == "b") == (expected.kind == "b")
    if not fits or shape != chunk.box.shape:
        raise bad(
            "grid",
            f"the chunk that starts at {{cell}} is {dtype} of shape {shape}, but its "
            f"Dask array promises {expected} of shape {chunk.box.shape}; correct the `dtype` or "
            "`chunks` that the array was made with",
            chunk.box[:2],
        )


def _check_costs(terrain: Terrain, chunk: Patch) -> None:
    if terrain.plain:
        return
    costs = cells_of(terrain.read(chunk.values))
    lowest = np.fmin.reduce(costs, axis=None)
    if lowest < 0 or (lowest == 0 and not terrain.allows_zero):
        cell = np.unravel_index(np.argmax(costs < 0 if lowest else costs == 0), costs.shape)
        negative = (
            f"the cost at {{cell}} is {costs[cell]:g}, but a cost must not be negative; "
            "if it stands for no data, pass it as `wall`"
        )
        zero = (
            "the array holds a 0 at {cell}, which is a wall to some tools and free ground to "
            "others; pass `array != 0` for a plain map, `wall=0` for costs among walls of 0, "
            "or `wall=None` for costs where 0 is free"
        )
        raise bad("grid", negative if lowest else zero, np.add(cell, chunk.box[:2]))


def checksum(*arrays: NDArray[Any] | None) -> int:
    """A number that stands for the values of a chunk's arrays, and for their masks."""
    total = 0
    for array in arrays:
        if array is not None:
            for part in (np.ma.getdata(array), np.ma.getmask(array)):
                total = zlib.crc32(np.ascontiguousarray(part).view(np.uint8).data, total)
    return total


def check_unchanged(box: Box, known: int, *arrays: NDArray[Any] | None) -> None:
    """Raises if a chunk has changed since its survey, which would mix two maps in one field."""
    if checksum(*arrays) != known:
        raise bad(
            "grid",
            "the chunk that starts at {cell} has changed since the search first read it; "
            "keep the input as it is until the result is computed, or call distance() again",
            box[:2],
        )
