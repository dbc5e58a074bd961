"""A raster's heights, and its place on the Earth.

Heights travel with their cells, as one array of records, so that the wave need not know of them.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave import _arrays
from gridwave.dask._errors import bad, relocated
from gridwave.dask._geometry import Box, Patch
from gridwave.dask._terrain import Terrain, cells_of

Peak = tuple[float, int, int]
"""A height, with its row and column."""


@dataclass(frozen=True)
class Globe:
    """Where a raster in degrees lies."""

    top: float
    height: float
    width: float
    wraps: bool

    @classmethod
    def of(cls, corner: gridwave.Grid, rows: int, cols: int) -> Globe | None:
        """Has the engine check a column and a row of the raster that starts with `corner`."""
        if corner._degrees is None:
            return None
        column, row = (gridwave.Grid(np.ones(shape, bool)) for shape in ((rows, 1), (1, cols)))
        column._degrees = row._degrees = corner._degrees
        across = gridwave.route(row, (0, 0), (0, cols - 1))
        return cls(*corner._degrees, wraps=across is not None and len(across.cells) < cols)


def prepared(ground: Patch, globe: Globe | None, cells: Any = None) -> gridwave.Grid:
    """A part of the raster as the engine takes it, maybe with other `cells`."""
    cells = cells_of(ground.values) if cells is None else cells
    grid = gridwave.Grid(cells) if cells.dtype == bool else gridwave.Grid.from_costs(cells)
    if globe is not None:
        grid._degrees = globe.top - ground.box.top * globe.height, globe.height, globe.width
    if ground.values.dtype.names:
        grid._set_heights(np.ascontiguousarray(ground.values["height"], np.float64))
    return grid


def with_heights(grid: da.Array, terrain: Terrain, elevation: Any) -> tuple[da.Array, Terrain]:
    """The raster as records of a cell and its height. A cell with no height is a wall."""
    if not isinstance(elevation, da.Array):
        elevation = da.from_array(_arrays.floats(elevation, "elevation"), name=False)
    if elevation.dtype.kind not in "iuf":
        raise TypeError(f"`elevation` must hold real numbers, not {elevation.dtype}")
    if elevation.shape != grid.shape:
        shapes = f"has shape {elevation.shape}, but the map has {grid.shape}"
        raise bad("elevation", f"`elevation` {shapes}")
    height = np.result_type(elevation.dtype, np.float32)
    dtype = np.dtype([("cell", terrain.roomy_dtype()), ("height", height)])
    layers = grid, elevation.rechunk(grid.chunks)
    records = da.map_blocks(_zipped, *layers, terrain, dtype, meta=np.empty((0, 0), dtype))
    return records, Terrain(dtype, (), terrain.allows_zero)


def _zipped(cells: Any, heights: Any, terrain: Terrain, dtype: np.dtype[Any]) -> NDArray[Any]:
    records = np.empty(cells.shape, dtype)
    records["cell"] = terrain.read(cells)
    records["height"] = np.ma.filled(heights.astype(dtype["height"], copy=False), np.nan)
    records["cell"][np.isnan(records["height"])] = False if terrain.plain else np.inf
    return records


def peaks(chunk: Patch) -> list[Peak]:
    """The lowest and the highest cell of a chunk, if it has any heights."""
    if not chunk.values.dtype.names or np.isnan(heights := chunk.values["height"]).all():
        return []
    cells = (divmod(int(find(heights)), heights.shape[1]) for find in (np.nanargmin, np.nanargmax))
    top, left = chunk.box[:2]
    return [(float(heights[row, col]), top + row, left + col) for row, col in cells]


def check_peaks(found: Iterable[Peak]) -> None:
    """Passes on what the engine says of the lowest and the highest cell of all."""
    ordered = sorted(found)
    for height, row, col in dict.fromkeys(ordered[:1] + ordered[-1:]):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                gridwave.Grid([[True]], elevation=[[height]])
            except ValueError as error:
                raise relocated(error, Box(row, col, row + 1, col + 1)) from None
        for warning in caught:
            warnings.warn(str(warning.message).replace("(0, 0)", f"{row, col}"), stacklevel=5)
