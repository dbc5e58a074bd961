"""From Zarr to Zarr, on a local cluster whose workers can't hold the raster."""

import multiprocessing
import os
import re
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import zarr
from distributed import Client, LocalCluster
from zarr.codecs import BloscCodec

import gridwave as gw
import gridwave.dask
from rasters import CLASSES, PLAIN, Workload, source
from tables import SEARCH_HEADINGS, print_heading, print_row, search_columns

WORKLOADS = {"plain": PLAIN, "costs": CLASSES}
WORKERS = 2
WORKER_MEMORY = "2 GiB"
CODEC = BloscCodec(cname="lz4", clevel=1, shuffle="shuffle")
WINDOW = 256


def store(array: da.Array, path: Path) -> None:
    target = zarr.create_array(
        path, shape=array.shape, chunks=array.chunksize, dtype=array.dtype, compressors=CODEC
    )
    array.store(target, lock=False)


def write_input(workload: Workload, side: int, chunk: int, path: Path) -> None:
    partial = path.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    store(workload.raster(side, chunk), partial)
    partial.rename(path)


def inputs(folder: Path, side: int, chunk: int) -> dict[str, Path]:
    """Makes those that are missing, in a process whose memory doesn't count as the client's."""
    paths = {name: folder / f"{name}-{side}-{chunk}.zarr" for name in WORKLOADS}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for name, path in paths.items():
            if not path.exists():
                pool.submit(write_input, WORKLOADS[name], side, chunk, path).result()
    return paths


def peak_memory() -> int:
    """This process's greatest resident size so far, in MiB. Linux only."""
    found = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) // 1024


def solve(given: Path, result: Path, moves: int) -> list[str]:
    """The table's columns, from a cluster that is started for this alone."""
    with (
        LocalCluster(
            host="127.0.0.1",
            dashboard_address=None,
            n_workers=WORKERS,
            threads_per_worker=1,
            memory_limit=WORKER_MEMORY,
        ) as cluster,
        Client(cluster) as client,
    ):
        processes = client.run(os.getpid)
        seen: list[gridwave.dask.Progress] = []
        start = time.perf_counter()
        grid = da.from_zarr(given)
        field = gridwave.dask.distance(grid, [source(len(grid))], moves=moves, progress=seen.append)
        searched = time.perf_counter()
        store(field, result)
        written = time.perf_counter()
        if client.run(os.getpid) != processes:
            raise SystemExit("a worker was restarted, perhaps for passing its memory limit")
        return [
            f"{searched - start:.1f} s",
            f"{written - searched:.1f} s",
            f"{max(client.run(peak_memory).values())} MiB",
            f"{peak_memory()} MiB",
            *search_columns(seen[-1], len(grid)),
        ]


def spot_check(given: Path, result: Path, moves: int) -> None:
    """Solves windows in memory, from the result's values on their rims, and compares the bits.

    One window is around the source, and the rest are where four chunks meet.
    """
    cells: Any = zarr.open_array(given, mode="r")
    values: Any = zarr.open_array(result, mode="r")
    side, chunk = cells.shape[0], cells.chunks[0]
    corners = np.random.default_rng(0).integers(1, side // chunk, (8, 2)) * chunk
    rim = np.pad(np.zeros((WINDOW - 2,) * 2, bool), 1, constant_values=True)
    for centre in [source(side), *map(tuple, corners)]:
        window = tuple(slice(at - WINDOW // 2, at + WINDOW // 2) for at in centre)
        found = values[window]
        starts = np.where(rim & (found != gw.UNREACHED), found, np.inf)
        if centre == source(side):
            starts[WINDOW // 2, WINDOW // 2] = 0
        seeds = starts < np.inf
        expected = gw.distance(cells[window], seeds, start_values=starts[seeds], moves=moves)
        if not np.array_equal(found, expected.values):
            raise SystemExit(f"{result.name} is wrong around {centre}")


def zarr_to_zarr(side: int, chunk: int, folder: Path) -> None:
    paths = inputs(folder, side, chunk)
    print_heading(
        f"{side}² from Zarr to Zarr in chunks of {chunk}², "
        f"on {WORKERS} workers of one thread and {WORKER_MEMORY}",
        ["raster", "search", "fill and write", "worker's peak", "client's peak", *SEARCH_HEADINGS],
    )
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        results = {name: Path(scratch, f"{name}.zarr") for name in WORKLOADS}
        for name, workload in WORKLOADS.items():
            print_row([workload.name, *solve(paths[name], results[name], workload.moves)])
        # Last, so that the chunks read here don't count toward the client's peak.
        for name, workload in WORKLOADS.items():
            spot_check(paths[name], results[name], workload.moves)
    print("\nThe spot checks agree.")
