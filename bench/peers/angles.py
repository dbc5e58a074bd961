"""Times full fields at any angle beside scikit-fmm, on one thread, and compares their values."""

import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import skfmm

import gridwave as gw
from jobs import Array, Cell, central_cell, city, terrain
from report import TIMES, duration, figure, machine
from volumes import timed

# Nearer than this to the source, a share of the distance says little.
NEAR = 20

# Both fields are inexact, so they need only be this close on average.
TOLERANCE = 0.01


def with_gridwave(cells: Array, start: Cell) -> Array:
    return gw.distance(cells, [start], moves="any", threads=1).values


def with_scikit_fmm(cells: Array, start: Cell) -> Callable[..., Array]:
    """Its call, with the input prepared. It takes the order of the scheme."""
    level = np.ones(cells.shape)
    level[start] = 0
    if cells.dtype == bool:
        return partial(skfmm.distance, np.ma.MaskedArray(level, ~cells))
    return partial(skfmm.travel_time, level, 1 / cells)


def gaps(ours: Array, theirs: Array, start: Cell) -> Array:
    """How far gridwave's values are from the peer's, as shares of those."""
    theirs = np.ma.filled(theirs, np.inf)
    np.testing.assert_array_equal(np.isfinite(ours), np.isfinite(theirs))
    rows, cols = np.indices(ours.shape)
    is_far = np.isfinite(ours) & (np.hypot(rows - start[0], cols - start[1]) > NEAR)
    shares: Array = np.abs(ours[is_far] / theirs[is_far] - 1)
    return shares


def row(name: str, cells: Array, start: Cell, rounds: int) -> str:
    print(f"{name}...", file=sys.stderr)
    peer = with_scikit_fmm(cells, start)
    runs = [partial(with_gridwave, cells, start), partial(peer, order=2), partial(peer, order=1)]
    ours, *theirs = np.min([[timed(run)[0] for run in runs] for _ in range(rounds)], axis=0)
    shares = gaps(runs[0](), runs[1](), start)
    assert shares.mean() <= TOLERANCE, f"{name}: the fields are {shares.mean():.2%} apart"
    times = " | ".join(f"{duration(time)} ({figure(time / ours)}{TIMES})" for time in theirs)
    return f"| {name} | {duration(ours)} | {times} | {shares.mean():.2%}, {shares.max():.2%} |\n"


def table(side: int, city_file: Path | None, rounds: int) -> str:
    town = gw.load(city_file).to_mask() if city_file else city(side)
    return (
        f"| field at any angle | gridwave | scikit-fmm {version('scikit-fmm')} | with `order=1` "
        "| difference: mean, worst |\n| --- | ---: | ---: | ---: | ---: |\n"
        + row(city_file.stem if city_file else "generated city", town, central_cell(town), rounds)
        + row(f"smooth costs, {side}²", terrain(side), (side // 2, side // 2), rounds)
        + f"\n{machine()}\n"
    )
