"""Editing, copying and pickling a Grid."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridwave as gw
import pages

ASC = (
    "ncols 3\nnrows 2\nxllcorner 0.1\nyllcorner 7\ncellsize 30\nNODATA_value -1\n1 -1 0.5\n4 5 6\n"
)


def test_edits_match_numpy():
    array = np.ones((6, 7), bool)
    grid = gw.Grid(array)
    for key, value in [
        ((1, 2), False),
        (np.s_[2:5, 3], False),
        (np.s_[3, ::2], np.False_),
        (np.s_[4:99, :2], False),
        (np.eye(6, 7, dtype=bool), False),
        ((np.int64(3), 3), True),
        ((1, 2), 1),
        (np.s_[4:], False),
        (np.s_[:], True),
        ((0, 0), np.array(False)),
    ]:
        grid[key] = array[key] = value
        assert_array_equal(grid, array, strict=True)
    assert (grid[1, 2], grid[0, 0]) == (True, False)
    assert_array_equal(gw.distance(grid, (0, 1)).values, gw.distance(array, (0, 1)).values)


def test_a_cost_turns_a_plain_map_into_a_cost_map():
    grid = gw.Grid([[True] * 4])
    grid[0, 1], grid[0, 2], grid[0, 3] = np.inf, np.nan, True
    assert not grid.has_costs
    grid[0, 0] = 2.5
    grid[0, 3] = 0
    assert_array_equal([grid[0, col] for col in range(4)], [2.5, np.inf, np.nan, 0])
    assert_array_equal(grid, [[2.5, np.inf, np.nan, 0]])


@pytest.mark.parametrize(
    ("key", "value", "error"),
    [
        ((0, 0), 0, ValueError),
        ((0, 0), -1, ValueError),
        ((0, 0), "#", TypeError),
        ((-1, 0), False, ValueError),
        (np.s_[-1:, 0], False, ValueError),
        ((2, 0), False, IndexError),
        ([(0, 0), (2, 0)], False, ValueError),
        (0, False, TypeError),
        (np.s_[[0, 0], [0, 1]], False, ValueError),
        (np.s_[(0, 0), (0, 1)], False, ValueError),
    ],
)
def test_a_refused_edit_changes_nothing(key, value, error):
    grid = gw.Grid(np.ones((2, 2), bool))
    with pytest.raises(error):
        grid[key] = value
    assert_array_equal(grid, np.ones((2, 2), bool), strict=True)


def test_the_solid_option_leaves_the_grid_alone():
    grid = gw.Grid.from_text(".#.\n.#.")
    assert gw.route(grid, (0, 0), (0, 2), breaks=1, solid=[(0, 1)], cell_size=2).broken == [(1, 1)]
    assert gw.route(grid, (0, 0), (0, 2), breaks=1).cost == 2


def test_the_border_takes_in_its_walls_for_solid_and_for_edits():
    grid = gw.Grid.from_text("###\n#.#\n###")
    assert gw.escape(grid, (1, 1), breaks=1)
    assert not gw.escape(grid, (1, 1), breaks=1, solid="border")
    grid["border"] = True
    assert grid.to_mask().all()


def test_false_is_a_wall_in_any_wrapping():
    grid = gw.Grid([[2, 2, 2, 2]])
    for col, value in enumerate([False, np.False_, np.array(False), np.array(0.0)]):
        grid[0, col] = value
    assert_array_equal(grid, [[np.inf, np.inf, np.inf, 0]])


def test_cell_size_can_be_set():
    grid = gw.Grid(np.ones((2, 2), bool), cell_size=5)
    assert grid.cell_size == (5, 5)
    grid.cell_size = 3, 4
    assert gw.distance(grid, (0, 0), moves=8).values.tolist() == [[0, 4], [3, 5]]


@pytest.mark.parametrize(
    "duplicate",
    [gw.Grid, gw.Grid.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))],
)
@pytest.mark.parametrize(
    ("text", "options"),
    [("S#X\n.FG", {"solid": "X", "cell_size": (2, 3)}), (ASC, {}), ("1 0\n2 3", {"costs": True})],
)
def test_a_duplicate_is_whole_and_separate(duplicate, text, options):
    grid = gw.Grid.from_text(text, **options)
    twin = duplicate(grid)
    assert_array_equal(twin.to_costs(), grid.to_costs())
    for name in "shape", "has_costs", "cell_size", "transform", "extent", "markers":
        assert getattr(twin, name) == getattr(grid, name)
    twin[0, 0] = False
    assert grid.to_mask()[0, 0]


def test_coordinates():
    grid = gw.Grid.from_text(ASC)
    assert (grid.cell_size, grid.transform) == ((30, 30), (0.1, 30, 0, 67, 0, -30))
    assert grid.extent == pytest.approx((0.1, 7, 90.1, 67))
    assert all(grid.cell(grid.xy(cell)) == cell for cell in np.ndindex(grid.shape))
    with pytest.raises(ValueError, match=r"\(2, 0\)"):
        grid.xy((2, 0))
    with pytest.raises(ValueError, match="no coordinates"):
        gw.Grid([[True]]).xy((0, 0))


def test_a_pickled_map_keeps_its_unit():
    grid = gw.load(pages.ROOT / "examples/workshop.yaml")
    routes = [
        gw.route(each, (31, 20), (31, 30)) for each in (grid, pickle.loads(pickle.dumps(grid)))
    ]
    assert routes[0]._repr_png_() == routes[1]._repr_png_()
