"""Rasters that fit in memory: beside `gridwave.distance`, and beside xarray-spatial."""

import time
import warnings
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


def in_chunks(cells: Array, chunk: int, **options: Any) -> Array:
    """From one NumPy array to another, as the in-memory call goes."""
    grid = da.from_array(cells, chunks=chunk, name=False)
    field = gridwave.dask.distance(grid, [source(len(cells))], **options)
    values = np.empty(field.shape, field.dtype)
    field.store(values, lock=False)
    return values


def beside_one_call(side: int, chunk: int) -> None:
    print_heading(
        f"{side}² in chunks of {chunk}², on the threaded scheduler; both use every core",
        ["raster", "in memory", "on Dask", "ratio", *SEARCH_HEADINGS],
    )
    for workload in (PLAIN, SMOOTH, NOISE):
        cells = workload.raster(side, chunk).compute()
        seen: list[gridwave.dask.Progress] = []
        (whole, chunked), (expected, values) = best_times(
            5 if workload is PLAIN else 2,
            partial(gw.distance, cells, [source(side)], moves=workload.moves),
            partial(in_chunks, cells, chunk, moves=workload.moves, progress=seen.append),
        )
        if not np.array_equal(values, expected.values):
            raise SystemExit(f"{workload.name}: the answers differ")
        times = [f"{whole:.3f} s", f"{chunked:.3f} s", f"{chunked / whole:.1f}×"]
        print_row([workload.name, *times, *search_columns(seen[-1], side)])


def with_xarray_spatial(cells: Array, chunk: int, limit: float) -> Array:
    from xrspatial import cost_distance

    marks = np.zeros(cells.shape, np.float32)
    marks[source(len(cells))] = 1
    coords = {name: np.arange(len(cells), dtype=float) for name in "yx"}
    sources, friction = (
        xr.DataArray(da.from_array(layer, chunks=chunk, name=False), coords, dims=("y", "x"))
        for layer in (marks, cells)
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        values: Array = cost_distance(sources, friction, max_cost=limit, connectivity=8).values
    return values


def beside_xarray_spatial(side: int, chunk: int) -> None:
    print_heading(
        f"{side}² in chunks of {chunk}², {SMOOTH.name}, on the threaded scheduler",
        ["limit", "xarray-spatial", "gridwave.dask", "ratio"],
    )
    cells = SMOOTH.raster(side, chunk).compute()
    with_xarray_spatial(cells[:64, :64].copy(), 32, np.inf)  # Numba compiles on the first call.
    # With a limit that is less than a chunk, it can work chunk by chunk too.
    for limit in (np.inf, chunk / 2):
        (theirs, ours), (expected, values) = best_times(
            2,
            partial(with_xarray_spatial, cells, chunk, limit),
            partial(in_chunks, cells, chunk, moves=8, limit=limit, progress=False),
        )
        # It gives float32, and NaN where we give +inf.
        if not np.allclose(np.fmin(values, limit), np.fmin(expected, limit), rtol=1e-5):
            raise SystemExit(f"limit {limit}: the answers differ")
        name = "none" if limit == np.inf else f"{limit:g}"
        print_row([name, f"{theirs:.2f} s", f"{ours:.3f} s", f"{theirs / ours:.1f}×"])
