"""`gridwave.dask.distance`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import dask.array as da
import numpy as np
from numpy.typing import ArrayLike, DTypeLike

import gridwave
from gridwave import _coordinates, _xarray
from gridwave._native import _Frame
from gridwave.dask._ground import Globe, with_heights
from gridwave.dask._problem import UNSET, Problem, check_flat, check_grid, check_terrain
from gridwave.dask._progress import Progress, metered
from gridwave.dask._result import lazy_field
from gridwave.dask._runner import Runner
from gridwave.dask._survey import survey
from gridwave.dask._wave import Wave

if TYPE_CHECKING:
    from xarray import DataArray

Raster = TypeVar("Raster", da.Array, "DataArray")


def distance(
    grid: Raster,
    sources: Any,
    *,
    start_values: ArrayLike | None = None,
    travel: Literal["to", "from"] = "to",
    limit: float | None = None,
    dtype: DTypeLike | None = None,
    moves: int | None = None,
    hex: None = None,
    diagonal: float | None = None,
    corners: Literal["never", "one", "always"] | None = None,
    cost_model: Literal["mean", "enter"] = "mean",
    cell_size: float | tuple[float, float] | None = None,
    elevation: ArrayLike | None = None,
    walk: Literal["tobler", "r.walk"] | None = None,
    max_slope: float | None = None,
    wall: ArrayLike | None = UNSET,
    progress: bool | Callable[[Progress], object] | None = None,
) -> Raster:
    """The values of `gridwave.distance`, bit for bit, for a raster in chunks.

    The call itself checks every chunk and runs the search, on Dask's current scheduler, and keeps
    only the values along the chunks' edges. It returns a lazy array, chunked as `grid` is, that
    fills in each chunk when it is computed or stored. An input that has changed by then is an
    error.

    grid: a Dask array of booleans (True is open) or costs. A DataArray on one supplies the cell
        size and no-data, and gets a DataArray back. In degrees, values agree within 1e-9.
    sources: a (row, col), a sequence of them, a boolean mask (chunked or not), or "border".
    start_values: one number, or one for each listed source.
    elevation: the heights, as an array of the same shape, chunked or not.
    wall: the costs that are walls, as in `Grid.from_costs`; None for none. Unless it is given,
        a cost of 0 is refused.
    progress: True for a bar, False for none, or a function that gets a `Progress` after each
        round. By default a terminal or notebook gets a bar after a second.

    The other options are those of `gridwave.distance`. Links, layers and `hex` are refused.

        >>> import dask.array as da
        >>> import gridwave.dask
        >>> costs = da.full((2, 4), 2.0, chunks=2)
        >>> gridwave.dask.distance(costs, [(0, 0)]).compute()
        array([[0., 2., 4., 6.],
               [2., 4., 6., 8.]])
    """
    check_flat(grid, moves, hex)
    cells: Any = grid
    labels = frame = column = None
    no_data: tuple[float, ...] = ()
    if _xarray.is_data_array(cells):
        raster = _xarray.as_raster(cells, "grid")
        placing = _coordinates.placing(raster, cell_size)
        cell_size = placing.get("cell_size")
        if "transform" in placing:
            frame = _Frame(raster.shape, placing["transform"], placing["crs"])
            column = frame.column(cell_size)
            cell_size = None if column._latitudes else column.cell_size
        if column is not None and elevation is not None:
            # Slopes need metres, and only the coordinates can tell.
            level = np.zeros(column.shape)
            gridwave.distance(column, (0, 0), elevation=level, walk=walk, max_slope=max_slope)
        labels, no_data = _xarray.Labels.of(raster), _xarray.no_data(raster)
        cells = raster if raster.chunks is None else raster.data

    if moves is None:
        moves = 8 if walk is not None else 4 if column is None else column._moves
    array = check_grid(cells)
    terrain = check_terrain(array, wall, no_data)
    if elevation is not None:
        heights = _xarray.unlabelled(elevation, (labels, frame), "elevation")
        array, terrain = with_heights(array, terrain, heights)
    problem = Problem.of(
        array,
        terrain,
        None if column is None else Globe.of(column, array.shape[1]),
        _xarray.unlabelled(sources, (labels, frame), "sources"),
        start_values=start_values,
        dtype=dtype,
        travel=travel,
        limit=limit,
        moves=moves,
        diagonal=diagonal,
        corners=corners,
        cost_model=cost_model,
        cell_size=cell_size,
        walk=walk,
        max_slope=max_slope,
    )
    values: Any = _solve(problem, progress).rechunk(cells.chunks)
    result: Raster = values if labels is None else labels.attach(values)
    return result


def _solve(problem: Problem, progress: bool | Callable[[Progress], object] | None) -> da.Array:
    with metered(len(problem.layout), progress) as meter:
        runner = Runner(problem.arrays)
        surveys = survey(problem, runner, meter)
        edges = Wave(problem, surveys).spread(runner, meter)
    return lazy_field(problem, surveys, edges)
