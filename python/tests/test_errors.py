"""Bad values raise ValueError and wrong types TypeError, with a message that says where."""

import errno
import os
import pickle

import numpy as np
import pytest

import gridwave as gw

ROOM = np.array([[True, True, False], [True, True, True]])
CALLS = {
    "distance": lambda grid, **options: gw.distance(grid, [(0, 0)], **options),
    "route": lambda grid, **options: gw.route(grid, (0, 0), (1, 1), **options),
    "tradeoff": lambda grid, **options: gw.tradeoff(grid, (0, 0), (1, 1), **options),
    "escape": lambda grid, **options: gw.escape(grid, (0, 0), **options),
    "slack": gw.slack,
    "escape_everyone": gw.escape_everyone,
}
every_search = pytest.mark.parametrize("search", CALLS.values(), ids=CALLS.keys())


@every_search
def test_bad_maps(search):
    for grid, error, message in [
        (np.ones(5, bool), ValueError, r"\(5,\)"),
        (np.ones((2, 3, 4, 5)), ValueError, r"\(2, 3, 4, 5\)"),
        (np.ones((0, 3), bool), ValueError, r"0\D+3"),
        (np.ones((3, 0)), ValueError, r"3\D+0"),
        ([[1, 2], [3]], ValueError, "rectangular"),
        ([[1, 1], [1, -np.inf]], ValueError, r"\(1, 1\)"),
        ([[1, 1], [0, 1]], ValueError, r"\(1, 0\).*Grid\(a, wall=0\).*from_costs\(a, wall=None\)"),
        ([[1, 10**400]], ValueError, "too large"),
        (np.ones((2, 2), complex), TypeError, "complex"),
        (np.ones((2, 2), "m8[s]"), TypeError, "timedelta"),
        ([["a", "b"]], TypeError, "real numbers"),
        ([[1, None]], TypeError, "object"),
        ("map.txt", TypeError, r"gw\.load"),
        (None, TypeError, "NoneType"),
    ]:
        with pytest.raises(error, match=message):
            search(grid)


@every_search
def test_bad_options(search):
    for option, value, error in [
        ("moves", 6, ValueError),
        ("moves", -4, ValueError),
        ("moves", "8", TypeError),
        ("diagonal", 1.5, ValueError),
        ("corners", "some", ValueError),
        ("corners", 1, TypeError),
        ("cost_model", "max", ValueError),
        ("cell_size", 0, ValueError),
        ("cell_size", (1, np.nan), ValueError),
        ("cell_size", "1", TypeError),
        ("clearance", -1, ValueError),
        ("clearance", 10**400, ValueError),
        ("threads", 0, ValueError),
        ("threads", -1, ValueError),
        ("threads", True, TypeError),
        ("progress", True, TypeError),
        ("mooves", 8, TypeError),
    ]:
        with pytest.raises(error, match=option):
            search(ROOM, **{option: value})


@pytest.mark.parametrize(
    ("search", "options", "error", "message"),
    [
        ("distance", {"limit": np.nan}, ValueError, "limit"),
        ("distance", {"travel": "back"}, ValueError, "travel"),
        ("distance", {"start_values": [1, 2]}, ValueError, r"\(2,\).*\(1,\)"),
        ("distance", {"start_values": np.nan}, ValueError, "start"),
        ("distance", {"start_values": "1"}, TypeError, "start_values"),
        ("distance", {"start_values": 2**31 - 2}, ValueError, "21474836"),
        ("distance", {"dtype": np.uint8}, ValueError, "uint8"),
        ("distance", {"dtype": np.int32, "moves": 8}, ValueError, "dtype"),
        ("distance", {"out": np.zeros((3, 2))}, ValueError, r"\(3, 2\).*\(2, 3\)"),
        ("distance", {"out": np.zeros((2, 3), np.int64)}, TypeError, "int64"),
        ("distance", {"out": np.zeros((2, 3), np.int32), "moves": 8}, ValueError, "out"),
        ("distance", {"out": np.zeros((2, 3)), "dtype": np.int32}, ValueError, "dtype"),
        ("distance", {"out": np.broadcast_to(0.0, (2, 3))}, ValueError, "read-only"),
        ("distance", {"out": np.ma.zeros((2, 3))}, TypeError, "out"),
        ("distance", {"out": [[0] * 3] * 2}, TypeError, "list"),
        ("route", {"breaks": -1}, ValueError, "breaks"),
        ("route", {"breaks": 1.5}, TypeError, "breaks"),
        ("route", {"hex": "odd-r", "jumps": 1}, ValueError, "jumps"),
        ("route", {"solid": [(5, 5)]}, ValueError, r"\(5, 5\)"),
        ("escape", {"fires": [(0, 2)]}, ValueError, r"\(0, 2\)"),
        ("escape", {"exits": []}, ValueError, "exit"),
        ("escape", {"delay": -1}, ValueError, "delay"),
        ("escape", {"speed": 0}, ValueError, "speed"),
        ("escape", {"safest": "yes"}, TypeError, "safest"),
        ("escape", {"arrival": np.ones((3, 2))}, ValueError, r"\(3, 2\).*\(2, 3\)"),
        ("escape", {"arrival": ROOM}, TypeError, "arrival"),
        ("slack", {"breaks": 1, "fire_speed": 2}, ValueError, "fire_speed"),
    ],
)
def test_bad_options_of_one_search(search, options, error, message):
    with pytest.raises(error, match=message):
        CALLS[search](ROOM, **options)


@pytest.mark.parametrize(
    ("places", "error", "message"),
    [
        ([(2, 0)], ValueError, r"\(2, 0\)"),
        ([(0, 2)], ValueError, r"\(0, 2\)"),
        ([(0, -1)], ValueError, r"\(0, -1\)"),
        (np.array([[-1, 0]]), ValueError, r"\(-1, 0\)"),
        ([(10**30, 0)], ValueError, "off the"),
        (np.array([[2**64 - 1, 0]], np.uint64), ValueError, str(2**64 - 1)),
        (~ROOM, ValueError, "source|goal"),
        ([(0, 0, 0)], ValueError, r"\(1, 3\)"),
        (ROOM.T, ValueError, r"\(3, 2\).*\(2, 3\)"),
        (ROOM.astype(int), ValueError, "boolean"),
        (np.nonzero(np.eye(2)), ValueError, "nonzero"),
        ("edge", ValueError, "border"),
        ([(0.0, 1.0)], TypeError, "integer"),
        (None, TypeError, "NoneType"),
        (3, TypeError, "int"),
    ],
)
def test_bad_places(places, error, message):
    with pytest.raises(error, match=message):
        gw.distance(ROOM, places)
    with pytest.raises(error, match=message):
        gw.route(ROOM, (0, 0), places)


@pytest.mark.parametrize(
    ("cell", "error"),
    [
        ((0, -1), ValueError),
        ((9, 9), ValueError),
        ((0, 2), ValueError),
        ((0, 0, 0), ValueError),
        ((0.5, 0), TypeError),
        ((True, False), TypeError),
        (b"\0\0", TypeError),
        (None, TypeError),
    ],
)
def test_bad_cells(cell, error):
    with pytest.raises(error):
        gw.route(ROOM, cell, (0, 0))
    with pytest.raises(error):
        gw.escape(ROOM, cell)
    with pytest.raises(error):
        gw.distance(ROOM, (0, 0)).route_from(cell)


def test_an_error_keeps_its_cell_and_option_across_processes():
    with pytest.raises(ValueError, match="wall") as in_wall:
        gw.distance(ROOM, [(0, 2)])
    with pytest.raises(ValueError, match="limit") as bad_limit:
        gw.distance(ROOM, [(0, 0)], limit=np.nan)
    assert pickle.loads(pickle.dumps(in_wall.value)).cell == (0, 2)
    assert (bad_limit.value.option, bad_limit.value.cell) == ("limit", None)


def test_a_grid_is_not_read_again_as_an_array():
    with pytest.raises(TypeError, match="Grid already"):
        gw.Grid(gw.Grid(ROOM, cell_size=30), solid=~ROOM)


def test_a_numpy_boolean_is_no_number():
    room = np.ones((3, 2), bool)
    with pytest.raises(TypeError, match="limit"):
        gw.distance(room, (0, 0), limit=np.True_)
    # Before NumPy 2.3 its booleans pass for indices, and so would these rows for cells.
    assert gw.distance(room, list(np.eye(3, 2, dtype=bool))).sources == [(0, 0), (1, 1)]


@pytest.mark.parametrize("cell", [(1.0, 1.0), [1, 0.5], np.array([1, 1], np.float32)])
def test_float_cells_point_to_grid_cell(cell):
    grid = gw.Grid(ROOM)
    for call in [
        lambda: gw.route(grid, cell, (0, 0)),
        lambda: gw.route(grid, (0, 0), cell),
        lambda: gw.distance(grid, [cell, cell, cell]),
        lambda: gw.escape(grid, (0, 0), fires=cell),
        lambda: grid[cell],
    ]:
        with pytest.raises(TypeError, match=r"grid\.cell\(xy\)"):
            call()


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_an_os_error_has_its_errno_and_filename(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    field = gw.distance(ROOM, (0, 0))
    for name, number in [
        ("absent/a.csv", errno.ENOENT),
        ("folder.csv", errno.EISDIR),
        ("loop.csv", errno.ELOOP),
        ("n" * 300 + ".csv", errno.ENAMETOOLONG),
    ]:
        for call in field.save, gw.load:
            with pytest.raises(type(OSError(number, "")), match="can't") as caught:
                call(tmp_path / name)
            assert (caught.value.errno, caught.value.filename) == (number, str(tmp_path / name))


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
@pytest.mark.parametrize("order", "CF")
def test_a_refused_call_leaves_the_earlier_field_in_its_out(dtype, order):
    out = np.zeros(ROOM.shape, dtype, order)
    field = gw.distance(ROOM, (0, 0), out=out)
    for source, options in [
        ((0, 2), {}),
        ((9, 9), {}),
        ((0, 1), {"threads": 0}),
        ((0, 1), {"limit": np.nan}),
        ((0, 1), {"start_values": np.inf}),
        ((0, 1), {"progress": 1}),
    ]:
        with pytest.raises((ValueError, TypeError)):
            gw.distance(ROOM, source, out=out, **options)
    assert field.route_from((1, 2)).cost == 3


def test_a_call_that_fails_after_writing_ends_the_earlier_field():
    out = np.zeros(ROOM.shape)
    field = gw.distance(ROOM, (0, 0), out=out)
    assert field.reached.sum() == 5
    with pytest.raises(ZeroDivisionError):
        gw.distance(ROOM, (0, 1), out=out, progress=lambda _: 1 / 0)
    with pytest.raises(ValueError, match="reused"):
        field.route_from((1, 2))


def test_required_arguments_may_be_named_and_must_all_be_given():
    hall = np.ones((1, 4), bool)
    keywords = {"goal": (0, 3), "start": (0, 1), "moves": 8}
    assert gw.route(hall, **keywords).cost == 2
    assert gw.distance(sources=(0, 0), grid=hall).values.tolist() == [[0, 1, 2, 3]]
    assert gw.reach(hall, (0, 0), limit=1)[1].tolist() == [0, 1]
    with pytest.raises(TypeError, match="missing required argument: 'goal'"):
        gw.route(hall, (0, 0), moves=8)
    with pytest.raises(TypeError, match="takes 2 positional arguments but 3"):
        gw.distance(hall, (0, 0), 8)
    with pytest.raises(TypeError, match="grid"):
        gw.distance(hall, (0, 0), grid=hall)
