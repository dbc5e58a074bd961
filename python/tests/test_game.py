"""The calls of a game loop."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import gridwave as gw

ROOM = np.random.default_rng(2).random((37, 53)) > 0.3
OPEN = np.argwhere(ROOM)
COSTS = np.where(ROOM, np.random.default_rng(3).uniform(1, 9, ROOM.shape), np.inf)


def test_every_search_snaps():
    hall = gw.Grid.from_text("##.....#")
    assert gw.route(hall, (0, 0), (0, 7), snap=2).cells[::4] == [(0, 2), (0, 6)]
    assert gw.routes(hall, [(0, 0)], [(0, 7)], snap=2)[0].cost == 4
    assert gw.distance(hall, [(0, 1)], snap=2, clearance=1).sources == [(0, 3)]
    assert gw.reach(hall, (0, 0), 1, snap=2)[0].tolist() == [[0, 2], [0, 3]]
    assert gw.escape(hall, (0, 4), [(0, 1)], [(0, 7)], snap=1).slack == 2
    assert (hall.snap((0, 0), 2), hall.snap((0, 0), 1.9)) == ((0, 2), None)
    with pytest.raises(ValueError, match="`snap`") as error:
        gw.route(hall, (0, 0), (0, 4), snap=1)
    assert error.value.cell == (0, 0)


def test_the_closest_route():
    hall = gw.Grid.from_text("...#.")
    route = gw.route(hall, (0, 0), (0, 4), closest=True)
    assert (route.cells[-1], route.complete) == ((0, 2), False)
    assert repr(route) == "<Route from (0, 0) to (0, 2), cost 2, incomplete>"
    assert gw.route(hall, (0, 0), (0, 2), closest=True).complete
    assert route._repr_png_() != gw.route(hall, (0, 0), (0, 2))._repr_png_()
    with pytest.raises(TypeError, match="closest"):
        gw.tradeoff(hall, (0, 0), (0, 4), closest=True)


def test_a_square_sees_the_eroded_map():
    room = np.random.default_rng(4).random((30, 40)) > 0.05
    fits = np.zeros_like(room)
    fits[:-2, :-2] = np.lib.stride_tricks.sliding_window_view(room, (3, 3)).all(axis=(2, 3))
    assert_array_equal(gw.Grid(room).with_size(3).to_mask(), fits)
    field, expected = gw.distance(room, "border", size=3), gw.distance(fits, "border")
    assert_array_equal(field.values, expected.values)
    assert_array_equal(field.flee().values, expected.flee().values)
    for other in ("clearance", "breaks"):
        with pytest.raises(ValueError, match=f"`size` does not combine with `{other}`"):
            gw.route(room, *field.sources[:2], size=3, **{other: 1})


@pytest.mark.parametrize("grid", [ROOM, COSTS, gw.Grid.from_costs(np.where(COSTS < 5, 0, COSTS))])
def test_next_step_agrees_with_directions(grid):
    field = gw.distance(grid, OPEN[::200], moves=8)
    steps = {cell: field.next_step(cell) for cell in np.ndindex(ROOM.shape)}
    for cell, step in steps.items():
        move = field.directions[cell]
        assert step == (tuple(cell + move) if move.any() else None)
    with pytest.raises(ValueError, match="off the"):
        field.next_step((37, 0))


@pytest.mark.parametrize("grid", [ROOM, COSTS])
def test_reach_lists_the_field(grid):
    options = {"start_values": [0, -2], "travel": "from", "cost_model": "enter"}
    field = gw.distance(grid, OPEN[[500, 900]], limit=12, **options)
    cells, values = gw.reach(grid, OPEN[[500, 900]], 12, **options)
    assert_array_equal(cells, np.argwhere(field.reached), strict=True)
    assert_array_equal(values, field.values[field.reached], strict=True)
    assert gw.reach(grid, OPEN[0], 1, start_values=5)[0].shape == (0, 2)


@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 3, "moves": 8, "closest": True}])
def test_routes_are_the_single_ones(options):
    grid, starts, goals = gw.Grid(ROOM), OPEN[:600], OPEN[::-1][:600]
    singles = [gw.route(grid, *pair, **options) for pair in zip(starts, goals, strict=True)]
    routes = gw.routes(grid, starts, goals, **options)
    assert [route and route.cells for route in routes] == [one and one.cells for one in singles]
    assert gw.routes(grid, [], []) == []
    with pytest.raises(ValueError, match="`goals` has 1 cell, but `starts` has 600"):
        gw.routes(grid, starts, goals[:1])
    with pytest.raises(ValueError, match="`starts` must list cells"):
        gw.routes(grid, ROOM, OPEN)


def test_regions_and_wall_distances_match_scipy():
    grid = gw.Grid(ROOM, cell_size=(2, 3))
    assert_array_equal(grid.region_labels(), ndimage.label(ROOM)[0] - 1, strict=True)
    slipping = grid.region_labels(moves=8, corners="always")
    assert_array_equal(slipping, ndimage.label(ROOM, np.ones((3, 3)))[0] - 1)
    assert_allclose(grid.wall_distance(), ndimage.distance_transform_edt(ROOM, (2, 3)), rtol=1e-14)
    assert np.isposinf(gw.Grid([[True]]).wall_distance()).all()


@pytest.mark.parametrize("key", [np.s_[2:5, 1:9:2], np.s_[2:5, 3], np.s_[3, :], np.s_[4:6], ROOM])
def test_an_array_of_values_is_assigned_as_in_numpy(key):
    for before in (ROOM, COSTS):
        grid, expected = gw.Grid(before), before.copy()
        values = np.resize(before[::-1], expected[key].shape)
        grid[key] = expected[key] = values
        assert_array_equal(np.asarray(grid), expected, strict=True)


def test_listed_cells_take_a_value_each_or_none_does():
    grid = gw.Grid.from_text("....")
    grid[[(0, 0), (0, 1), (0, 2)]] = [np.inf, 1, np.nan]
    assert not grid.has_costs
    for refused, complaint in (([2, -1], "0 or more"), ([2, 0], "could mean"), ([2] * 3, "shape")):
        with pytest.raises(ValueError, match=complaint):
            grid[[(0, 1), (0, 3)]] = refused
        assert_array_equal(grid.to_costs(), [[np.inf, 1, np.nan, 1]])
    grid[[(0, 3), (0, 3), (0, 0)]] = np.ma.array([5, 1, 7], mask=[False, False, True])
    assert_array_equal(grid.to_costs(), [[np.nan, 1, np.nan, 1]])


@pytest.mark.parametrize("before", [ROOM, COSTS])
def test_a_route_draws_the_map_as_it_was(before):
    grid, random, drawn = gw.Grid(before), np.random.default_rng(5), []
    for value in (False, True, np.nan, True, 4, False, 2):
        route = gw.route(grid, OPEN[700], OPEN[0], closest=True, snap=9, cell_size=(1, 2))
        drawn.append((route, route._repr_png_()))
        grid[random.integers(0, ROOM.shape, (random.choice([5, 40]), 2))] = value
    del grid
    assert all(route._repr_png_() == picture for route, picture in drawn)


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
def test_values_that_are_read_late_are_the_users_own(dtype):
    field, expected = (gw.distance(ROOM, OPEN[700], dtype=dtype) for _ in range(2))
    fled = field.flee()
    assert_array_equal(field.values, expected.values, strict=True)
    field.values[:] = 0
    assert_array_equal(field.nearest, expected.nearest)
    del field
    fled.values[:] = 0
    assert_array_equal(fled.directions, expected.flee().directions)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak memory as Linux counts it")
def test_routes_that_are_kept_hold_no_copy_of_the_map():
    resource = pytest.importorskip("resource")
    grid = gw.Grid.from_costs(np.ones((1000, 1000)))

    def frame(tower):
        grid[510, 400 + tower] = False
        return gw.route(grid, (500, 500), (520, 500), clearance=1 + tower % 2)

    routes = [frame(0), frame(1)]
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    routes += map(frame, range(2, 100))
    # A copy for each would take 800 MB.
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 50_000
    assert routes[0].cost == 20 < routes[-1].cost
