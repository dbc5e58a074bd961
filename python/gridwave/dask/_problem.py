"""Checks the arguments of `distance`, and states them chunk by chunk."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from gridwave import Grid, _arrays, _vectors
from gridwave.dask._errors import bad
from gridwave.dask._geometry import Index, Layout, recut
from gridwave.dask._ground import Globe
from gridwave.dask._seeds import Seeds
from gridwave.dask._solver import Solver
from gridwave.dask._terrain import Terrain


class _Unset:
    def __repr__(self) -> str:
        return "<unset>"


UNSET: Any = _Unset()
"""The default of `wall`, for which None has a meaning."""


@dataclass(frozen=True, eq=False)
class Problem:
    """A raster, its sources and the rules of the search."""

    grid: da.Array
    layout: Layout
    terrain: Terrain
    solver: Solver
    sources: dict[Index, Seeds]
    """The sources that were given as cells."""
    mask: da.Array | None
    """The sources that were given as a mask, chunked as the grid is."""

    @classmethod
    def of(
        cls, grid: da.Array, terrain: Terrain, globe: Globe | None, sources: Any, **options: Any
    ) -> Problem:
        """Checks the sources and the options, and sorts the sources into their chunks."""
        wraps = globe is not None and globe.wraps
        if wraps or options["moves"] == 16:
            grid = grid.rechunk(recut(grid.chunks, wraps))
        places = _check_sources(sources, grid, wraps)
        starts = _check_starts(options.pop("start_values"), places)
        solver = Solver.plan(terrain, globe, starts, **options)
        layout = Layout(grid.chunks[0], grid.chunks[1], wraps)
        if isinstance(places, da.Array):
            return cls(grid, layout, terrain, solver, {}, places)
        seeds = Seeds(places, starts)
        by_chunk = {index: seeds[which] for index, which in layout.group(places).items()}
        return cls(grid, layout, terrain, solver, by_chunk, None)

    @property
    def arrays(self) -> list[da.Array]:
        return [self.grid] if self.mask is None else [self.grid, self.mask]

    def keys(self, index: Index, *, with_mask: bool) -> list[tuple[str, int, int]]:
        """Dask's keys for a chunk of the grid and, if wanted and there is one, of the mask."""
        return [(array.name, *index) for array in (self.arrays if with_mask else [self.grid])]


def check_flat(grid: object, moves: object, hex: object) -> None:
    """Refuses the maps that only `gridwave.distance` can search."""
    advice = "use gridwave.distance on a map in memory"
    if isinstance(grid, Grid) and grid.links:
        raise bad("grid", f"`grid` has links, which gridwave.dask can't follow; {advice}")
    if isinstance(grid, Grid) and (grid.fences or grid.wrap):
        what = "joined edges" if grid.wrap else "fences"
        raise bad("grid", f"`grid` has {what}, which gridwave.dask can't obey; {advice}")
    if isinstance(grid, da.Array | Grid) and len(grid.shape) == 3:
        stack = f"its shape is {grid.shape}, and gridwave.dask can't search a stack of layers"
        raise bad("grid", f"`grid` must have rows and columns only, but {stack}; {advice}")
    if isinstance(moves, int | np.integer) and moves in (6, 18, 26):
        raise bad("moves", f"`moves` of {moves} is for voxels, which gridwave.dask lacks; {advice}")
    if isinstance(moves, str) and moves == "any":
        inexact = "is not exact, so its chunks would not agree"
        raise bad("moves", f'`moves` of "any" {inexact}; give 16, or {advice}')
    if hex is not None:
        raise bad("hex", f"`hex` is not supported by gridwave.dask; {advice}")


def check_grid(grid: object) -> da.Array:
    """The raster, without any chunk of no cells."""
    if not isinstance(grid, da.Array):
        raise TypeError(
            f"`grid` must be a Dask array or a DataArray on one, but this {type(grid).__name__} "
            "has no chunks; open it with `chunks`, or use gridwave.distance"
        )
    if grid.dtype.kind not in "biuf":
        raise TypeError(f"`grid` must hold booleans or real numbers, not {grid.dtype}")
    _check_known_shape(grid, "grid")
    if grid.ndim != 2 or 0 in grid.shape:
        raise bad("grid", f"`grid` must have rows and columns, but its shape is {grid.shape}")
    filled = tuple(tuple(size for size in sizes if size) for sizes in grid.chunks)
    return grid.rechunk(filled)


def check_terrain(grid: da.Array, wall: Any, no_data: tuple[float, ...]) -> Terrain:
    """What the raster's numbers mean, given the `wall` option and its declared no-data."""
    if wall is UNSET or wall is None:
        return Terrain(grid.dtype, no_data, allows_zero=wall is None)
    if grid.dtype == bool:
        raise bad("wall", "`wall` applies to costs, but the map is boolean; False is its wall")
    values = np.asarray(list(wall) if isinstance(wall, set | frozenset) else wall)
    if values.dtype.kind not in "iuf" or values.ndim > 1:
        raise TypeError(f"`wall` must be a number, several numbers or None, not {wall!r}")
    return Terrain(grid.dtype, (*no_data, *np.ravel(values).tolist()), allows_zero=True)


def _check_sources(sources: Any, grid: da.Array, wraps: bool) -> da.Array | NDArray[np.int64]:
    """A mask that is chunked as `grid` is, or an ``(n, 2)`` array of cells on the map."""
    if isinstance(sources, str):
        if sources != "border":
            raise bad("sources", f'`sources` must be cells, a mask or "border", not {sources!r}')
        return _border(grid, wraps)
    if _vectors.geojson(sources) is not None:
        raise bad("sources", "gridwave.dask takes no geometry as `sources`; give cells or a mask")
    if not isinstance(sources, da.Array):
        sources = _arrays.places(sources, "sources")
        if sources.dtype != bool:
            return _check_cells(sources, grid.shape)
    elif sources.dtype != bool:
        raise TypeError(
            f"a chunked `sources` must be a boolean mask, not {sources.dtype}; try `sources != 0`"
        )
    _check_known_shape(sources, "sources")
    if sources.shape != grid.shape:
        raise bad("sources", f"`sources` has shape {sources.shape}, but the map has {grid.shape}")
    if isinstance(sources, da.Array):
        return sources.rechunk(grid.chunks)
    return da.from_array(sources, chunks=grid.chunks, name=False)


def _check_starts(start_values: Any, sources: da.Array | NDArray[np.int64]) -> NDArray[np.float64]:
    """A start value for each listed source, or a single 0 for a mask."""
    if isinstance(sources, da.Array):
        if start_values is not None:
            raise bad("start_values", "`start_values` needs `sources` as cells, not as a mask")
        return np.zeros(1)
    starts = _arrays.floats(0 if start_values is None else start_values, "start_values")
    if starts.shape not in ((), (len(sources),)):
        raise bad(
            "start_values",
            f"`start_values` has shape {starts.shape}; give one number, "
            f"or one for each of the {len(sources)} sources",
        )
    return np.broadcast_to(starts, len(sources))


def _border(grid: da.Array, wraps: bool) -> da.Array:
    rows, cols = (
        da.isin(da.arange(length, chunks=(sizes,)), [0, length - 1])
        for length, sizes in zip(grid.shape, grid.chunks, strict=True)
    )
    return rows[:, np.newaxis] | (cols & (not wraps))


def _check_cells(cells: NDArray[np.int64], shape: tuple[int, int]) -> NDArray[np.int64]:
    if cells.shape == (2,):
        cells = cells[np.newaxis]
    if cells.ndim != 2 or cells.shape[1] != 2:
        raise bad("sources", f"`sources` has shape {cells.shape}; cells need shape (n, 2)")
    if len(cells) == 0:
        raise bad("sources", "`sources` is empty; give at least one (row, col)")
    outside = ((cells < 0) | (cells >= shape)).any(axis=1)
    if outside.any():
        raise bad(
            "sources",
            f"the source {{cell}} is off the map, which has {shape[0]} rows and {shape[1]} "
            "columns; a cell is (row, col), counted from 0",
            cells[np.argmax(outside)],
        )
    return cells


def _check_known_shape(array: Any, name: str) -> None:
    if np.isnan(array.shape).any():
        raise bad(name, f"`{name}` has chunks of unknown size; call its .compute_chunk_sizes()")
