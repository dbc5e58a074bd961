"""A raster's heights, and its place on the Earth.

Heights travel with their cells, as one array of records, so that the wave need not know of them.
"""

from __future__ import annotations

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


@dataclass(frozen=True, eq=False)
class Globe:
    """Where a raster lies whose lengths are measured on the Earth."""

    latitudes: NDArray[np.float64]
    width: float
    wraps: bool

    @classmethod
    def of(cls, column: gridwave.Grid, cols: int) -> Globe | None:
        """From the raster's first column. A trial row tells whether its two sides meet."""
        if column._latitudes is None:
            return None
        latitudes, width = column._latitudes
        row = gridwave.Grid(np.ones((1, cols), bool))
        row._latitudes = [0.0], width
        assert row._latitudes is not None
        _, width = row._latitudes
        if (cols - 0.5) * width > 360:
            advice = "drop it, or use gridwave.distance on a map in memory"
            raise bad("grid", f"the map's last column repeats its first; {advice}")
        across = gridwave.route(row, (0, 0), (0, cols - 1))
        return cls(np.array(latitudes), width, across is not None and len(across.cells) < cols)


def prepared(ground: Patch, globe: Globe | None, cells: Any = None) -> gridwave.Grid:
    """A part of the raster as the engine takes it, maybe with other `cells`."""
    cells = cells_of(ground.values) if cells is None else cells
    grid = gridwave.Grid(cells) if cells.dtype == bool else gridwave.Grid.from_costs(cells)
    if globe is not None:
        rows = globe.latitudes[ground.box.top :][: grid.shape[0]]
        grid._latitudes = rows.tolist(), globe.width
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
    dtype = np.dtype([("cell", terrain.dtype_with_walls()), ("height", height)])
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
    """The lowest and the highest open cell of a chunk, if it has any heights."""
    if not chunk.values.dtype.names:
        return []
    ground = chunk.values["cell"]
    is_open = ground if ground.dtype == bool else np.isfinite(ground)
    heights = np.where(is_open, chunk.values["height"], np.nan)
    if np.isnan(heights).all():
        return []
    cells = (divmod(int(find(heights)), heights.shape[1]) for find in (np.nanargmin, np.nanargmax))
    top, left = chunk.box[:2]
    return [(float(heights[row, col]), top + row, left + col) for row, col in cells]


def check_peaks(found: Iterable[Peak]) -> None:
    """Lets the engine check the lowest and the highest height, and names the cell it refuses."""
    ordered = sorted(found)
    for height, row, col in dict.fromkeys(ordered[:1] + ordered[-1:]):
        try:
            gridwave.Grid([[True]], elevation=[[height]])
        except ValueError as error:
            raise relocated(error, Box(row, col, row + 1, col + 1)) from None
