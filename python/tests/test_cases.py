"""Small cases that other path-finding tools get wrong. `/` separates rows."""

from math import sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import gridwave as gw

ENTER_FROM = {"cost_model": "enter", "travel": "from"}


def mask(rows):
    return np.array([[cell != "#" for cell in row] for row in rows.split("/")])


def corner_to_corner(rows, **options):
    grid = mask(rows)
    return gw.route(grid, (0, 0), np.subtract(grid.shape, 1), **options)


def cost(route):
    return None if route is None else route.cost


def test_costs_do_not_wrap():
    costs = np.array([[1, 200, 200, 1]], np.uint8)
    assert gw.distance(costs, [(0, 0)], **ENTER_FROM).values.tolist() == [[0, 200, 400, 401]]


def test_a_header_larger_than_its_file_is_refused():
    with pytest.raises(ValueError, match="65536"):
        gw.Grid.from_text("type octile\nheight 65536\nwidth 65536\nmap\n....\n")


@pytest.mark.parametrize("shape", [(1, 70000), (70000, 1)])
def test_thin_map(shape):
    grid, end = np.ones(shape, bool), np.subtract(shape, 1)
    assert gw.distance(grid, [(0, 0)]).values[-1, -1] == 69999
    assert gw.route(grid, (0, 0), end).cost == 69999


@pytest.mark.parametrize("breaks", [10**9, 10**30])
def test_memory_does_not_grow_with_the_budget(breaks):
    assert corner_to_corner(".#./###/.#.", breaks=breaks).cost == 4


def test_a_cell_is_visited_once_for_each_budget():
    assert [cost(corner_to_corner(".#.#/..#.", breaks=k)) for k in range(3)] == [None, 4, 4]
    assert [cost(corner_to_corner("..##./...#.", jumps=k)) for k in range(3)] == [None, 5, 3]


def test_the_heap_may_outgrow_the_map():
    field = gw.distance([[9, 50, 50], [5, 5, 9]], [(0, 1), (1, 1)], moves=8)
    assert_allclose(field.values, [[7 * sqrt(2), 0, 36.5], [5, 0, 7]], rtol=1e-12)


def test_rows_come_before_columns():
    assert gw.route(mask(".#./.#./..."), (0, 0), (0, 2)).cost == 6


def test_array_layout():
    costs = np.array([[1, 9, 2], [3, 4, 5]])
    spread = np.zeros((4, 9), int)
    spread[::2, ::3] = costs
    for given in costs, np.asfortranarray(costs), spread[::2, ::3]:
        field = gw.distance(given, [(0, 0)], **ENTER_FROM)
        assert field.values.tolist() == [[0, 9, 11], [3, 7, 12]]


def test_a_negative_cost_names_its_cell():
    with pytest.raises(ValueError, match=r"\(0, 1\)") as caught:
        gw.distance([[2, -5, 3]], [(0, 0)])
    assert caught.value.cell == (0, 1)


def test_no_data_is_not_a_cost():
    costs = [[0, 0, 0], [4, 9, 4]]
    for grid in gw.Grid.from_costs(costs, wall=0), np.ma.masked_equal(costs, 0):
        assert gw.route(grid, (1, 0), (1, 2), cost_model="enter").cost == 13


def test_routes_end_on_zero_costs():
    grid = gw.Grid.from_costs(np.zeros((3, 3)), wall=None)
    for route in gw.route(grid, (0, 0), (0, 2)), gw.distance(grid, [(0, 2)]).route_from((0, 0)):
        assert (route.cost, route.cells[0], route.cells[-1]) == (0, (0, 0), (0, 2))


@pytest.mark.parametrize(
    ("rows", "expected"), [(".#/..", [2, sqrt(2), sqrt(2)]), (".#/#.", [None, None, sqrt(2)])]
)
def test_corners(rows, expected):
    rules = "never", "one", "always"
    assert [cost(corner_to_corner(rows, moves=8, corners=rule)) for rule in rules] == expected


def test_start_is_goal():
    route = corner_to_corner(".")
    assert (route.cells, route.cost, bool(route)) == ([(0, 0)], 0, True)
    assert corner_to_corner(".#.") is None


def test_every_source_is_zero():
    assert gw.distance(mask("...."), [(0, 0), (0, 3)]).values.tolist() == [[0, 1, 1, 0]]
    table = np.array([[2, 2, 1]])
    assert gw.distance(gw.Grid(table, wall=0), table == 2).values.tolist() == [[0, 0, 1]]


def test_a_search_leaves_no_state():
    grid = gw.Grid(mask(".../##./..."))
    first = gw.distance(grid, [(0, 0)]).values
    kept = first.copy()
    assert [gw.route(grid, (0, 0), (2, 0)).cost for _ in range(2)] == [6, 6]
    assert gw.distance(grid, [(2, 0)]).values[0, 0] == 6
    assert (first == kept).all()


@pytest.fixture
def ros_map(tmp_path):
    Image.fromarray(mask(".../.#./.#.").astype(np.uint8) * 254).save(tmp_path / "map.pgm")
    (tmp_path / "map.yaml").write_text(
        "image: map.pgm\nresolution: 1\norigin: [0, 0, 0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    return gw.load(tmp_path / "map.yaml")


def test_the_y_axis_points_up(ros_map):
    route = gw.route(ros_map, ros_map.cell((0.5, 0.5)), ros_map.cell((2.5, 0.5)))
    assert (route.cost, route.xy[0], route.xy[-1]) == (6, (0.5, 0.5), (2.5, 0.5))


def test_a_point_off_the_map_gives_the_extent(ros_map):
    with pytest.raises(ValueError, match=r"-4.*\b0\b.*\b3\b"):
        ros_map.cell((-4, 0.5))


@pytest.mark.parametrize(
    ("rows", "time"),
    [
        ("J", 1),
        ("###/#J./###", 2),
        ("F##/#J./###", 2),
        ("##F/#J./###", None),
        ("##F/#J./#.#/#.#", 3),
        ("###./#J.#/...#/...#", 3),
    ],
)
def test_fire_counts_and_ties(rows, time):
    grid = gw.Grid.from_text(rows.replace("/", "\n"))
    out = gw.escape(grid, grid.markers["start"][0], fires=grid.markers["fire"])
    assert (out.time, out.escaped) == (time, time is not None)


def test_rounding_buys_no_break():
    route = corner_to_corner("....../....../....#./......", moves=8, breaks=1)
    assert (route.cost, route.broken) == (pytest.approx(2 + 3 * sqrt(2)), [])


def test_rounding_does_not_beat_the_fire():
    hall = {"fires": [(0, 0)], "exits": [(0, 3)], "cell_size": 0.1}
    assert not gw.escape(mask("......."), (0, 6), **hall).escaped
    assert gw.escape_everyone(mask("......."), **hall).trapped[0, 6]


def test_the_field_points_the_right_way():
    field = gw.distance([[9, 1, 1, 1]], [(0, 0), (0, 3)], cost_model="enter")
    assert field.values.tolist() == [[0, 2, 1, 0]]


def test_sweeps_do_not_stop_early():
    costs = [[9, 50, 1], [1, 50, 50], [1, 9, 50]]
    field = gw.distance(costs, [(2, 0)], moves=8, cell_size=(1, 2), **ENTER_FROM)
    assert field.values[1, 2] == pytest.approx(120.2, abs=0.05)
