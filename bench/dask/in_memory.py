"""Rasters that fit in memory: beside `gridwave.distance`, and beside xarray-spatial."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
import xarray as xr

import gridwave as gw
import gridwave.dask
from rasters import NOISE, PLAIN, SMOOTH, Array, source
from tables import SEARCH_HEADINGS, print_heading, print_row, search_columns


def best_times(repeats: int, *calls: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    """Each call's least time and its result. They take turns, so that drift hits them alike."""
    times, results = [np.inf] * len(calls), [None] * len(calls)
    for _ in range(repeats):
        for number, call in enumerate(calls):
            results[number] = None
            start = time.perf_counter()
            results[number] = call()
            times[number] = min(times[number], time.perf_counter() - start)
    return times, results


def solved(grid: da.Array, **options: Any) -> da.Array:
    return gridwave.dask.distance(grid, [source(len(grid))], **options)


def stored(grid: da.Array, **options: Any) -> Array:
    """Stores the result chunk by chunk in a new NumPy array."""
    field = solved(grid, **options)
    values = np.empty(field.shape, field.dtype)
    field.store(values, lock=False)
    return values


def computed(grid: da.Array, **options: Any) -> Array:
    """`compute` keeps every chunk, and then joins them on one thread."""
    values: Array = solved(grid, progress=False, **options).compute()
    return values


def beside_one_call(side: int, chunk: int) -> None:
    print_heading(
        f"{side}² in chunks of {chunk}², on the threaded scheduler; all use every core",
        ["raster", "in memory", "Dask, `store`", "Dask, `compute`", *SEARCH_HEADINGS],
    )
    for workload in (PLAIN, SMOOTH, NOISE):
        cells = workload.raster(side, chunk).compute()
        grid = da.from_array(cells, chunks=chunk, name=False)
        seen: list[gridwave.dask.Progress] = []
        (whole, *chunked), (expected, *results) = best_times(
            7 if workload is PLAIN else 2,
            partial(gw.distance, cells, [source(side)], moves=workload.moves),
            partial(stored, grid, moves=workload.moves, progress=seen.append),
            partial(computed, grid, moves=workload.moves),
        )
        if not all(np.array_equal(values, expected.values) for values in results):
            raise SystemExit(f"{workload.name}: the answers differ")
        times = [f"{whole:.3f} s", *(f"{each:.3f} s, {each / whole:.1f}×" for each in chunked)]
        print_row([workload.name, *times, *search_columns(seen[-1], side)])


def with_xarray_spatial(grid: da.Array, limit: float) -> Callable[[], Array]:
    from xrspatial import cost_distance

    marks = np.zeros(grid.shape, np.float32)
    marks[source(len(grid))] = 1
    coords = {name: np.arange(len(grid), dtype=float) for name in "yx"}
    sources, friction = (
        xr.DataArray(layer, coords, dims=("y", "x"))
        for layer in (da.from_array(marks, chunks=grid.chunks, name=False), grid)
    )
    return lambda: cost_distance(sources, friction, max_cost=limit, connectivity=8).values


def beside_xarray_spatial(side: int, chunk: int) -> None:
    print_heading(
        f"{side}² in chunks of {chunk}², {SMOOTH.name}, on the threaded scheduler",
        ["limit", "xarray-spatial", "gridwave.dask", "ratio"],
    )
    grid = SMOOTH.raster(side, chunk).persist()
    with_xarray_spatial(grid[:64, :64], np.inf)()  # Numba compiles on the first call.
    # With a limit that is less than a chunk, it can work chunk by chunk too.
    for limit in (np.inf, chunk / 2):
        (theirs, ours), (expected, values) = best_times(
            2,
            with_xarray_spatial(grid, limit),
            partial(computed, grid, moves=8, limit=limit),
        )
        # It gives float32, and NaN where we give +inf.
        if not np.allclose(np.fmin(values, limit), np.fmin(expected, limit), rtol=1e-5):
            raise SystemExit(f"limit {limit}: the answers differ")
        name = "none" if limit == np.inf else f"{limit:g}"
        print_row([name, f"{theirs:.2f} s", f"{ours:.3f} s", f"{theirs / ours:.1f}×"])
