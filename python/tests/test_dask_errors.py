"""Bad input to gridwave.dask is refused, in the whole raster's coordinates."""

import subprocess
import sys

import dask.array as da
import numpy as np
import pytest

import gridwave as gw
from gridwave.dask import distance

OPEN = da.ones((30, 40), dtype=bool, chunks=10)


def costs_with(value, cell=(27, 33)):
    """A wall keeps a wave from (0, 0) out of the chunk that holds `value`."""
    costs = np.ones((30, 40))
    costs[:, 5] = np.nan
    costs[cell] = value
    return da.from_array(costs, chunks=10)


def assert_names(cell, words, grid, sources, **options):
    with pytest.raises(ValueError, match=words) as raised:
        distance(grid, sources, **options).compute()
    assert raised.value.cell == cell
    assert str(cell) in str(raised.value)


@pytest.mark.parametrize("value", [-5, -np.inf])
def test_a_negative_cost_that_the_wave_never_reaches(value):
    assert_names((27, 33), "negative", costs_with(value), [(0, 0)])


def test_a_zero_needs_a_meaning():
    assert_names((27, 33), "wall=None", costs_with(0), [(0, 0)])


def test_a_cost_too_large_to_add_up():
    assert_names((27, 33), "too large", costs_with(1e308), [(25, 35)])


@pytest.mark.parametrize("cell", [(30, 0), (5, 40), (-1, 3)])
def test_a_source_off_the_map(cell):
    assert_names(cell, "off the map", OPEN, [(0, 0), cell])


def test_a_source_in_a_wall():
    assert_names((27, 33), "in a wall", costs_with(np.inf), [(0, 0), (27, 33)])


def test_a_distance_past_int32():
    row = da.ones((1, 30), dtype=bool, chunks=10)
    assert_names((0, 29), "int32", row, [(0, 0)], start_values=gw.UNREACHED - 29)


def test_a_chunk_that_is_not_what_its_array_promises():
    assert_names((0, 0), "promises bool", OPEN.map_blocks(np.float64, dtype=bool), [(0, 0)])


def test_a_mask_that_picks_only_walls():
    costs = costs_with(1)
    with pytest.raises(ValueError, match="no open cell"):
        distance(costs, da.isnan(costs))


def unreadable(block):
    raise AssertionError("a chunk was read before the arguments were checked")


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("moves", 6),
        ("corners", "one"),
        ("cost_model", "median"),
        ("travel", "around"),
        ("limit", np.nan),
        ("cell_size", -1),
        ("start_values", [1, 2]),
        ("start_values", np.nan),
        ("dtype", np.int8),
        ("wall", 0),
        ("progress", "yes"),
        ("sources", []),
        ("sources", [(1, 2, 3)]),
        ("sources", [(0.5, 1)]),
        ("sources", "edge"),
        ("sources", OPEN[1:]),
        ("sources", OPEN.astype(int)),
    ],
)
def test_a_bad_argument_is_named_before_any_chunk_is_read(option, value):
    grid = OPEN.map_blocks(unreadable, meta=np.empty((0, 0), bool))
    with pytest.raises((ValueError, TypeError), match=f"`{option}`"):
        distance(grid, **{"sources": [(0, 0)], option: value})


@pytest.mark.parametrize(
    ("grid", "kind", "words"),
    [
        (np.ones((3, 3)), TypeError, "use gridwave.distance"),
        (OPEN.astype(complex), TypeError, "complex"),
        (OPEN[0], ValueError, r"\(40,\)"),
        (OPEN[:0], ValueError, r"\(0, 40\)"),
        (OPEN[OPEN[:, 0]], ValueError, "compute_chunk_sizes"),
    ],
)
def test_a_bad_grid(grid, kind, words):
    with pytest.raises(kind, match=words):
        distance(grid, [(0, 0)])


def test_the_in_memory_functions_never_load_a_dask_array():
    lazy = OPEN.map_blocks(unreadable, meta=np.empty((0, 0), bool))
    for call in (
        lambda: gw.distance(lazy, [(0, 0)]),
        lambda: gw.distance(np.ones(lazy.shape, bool), lazy),
        lambda: gw.route(lazy, (0, 0), (1, 1)),
        lambda: gw.Grid(lazy),
    ):
        with pytest.raises(TypeError, match=r"gridwave\.dask"):
            call()


def test_dask_is_optional():
    script = """
import sys
sys.modules.update(dask=None, xarray=None, tqdm=None)
import gridwave
print(gridwave.distance([[True, True]], [(0, 0)]).values)
import gridwave.dask
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[[0 1]]\n"
    assert 'pip install "gridwave[dask]"' in done.stderr
