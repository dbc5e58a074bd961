"""A field's parts, and that nothing done to its array can make them wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gridwave as gw

ROOM = np.random.default_rng(1).random((23, 41)) > 0.2
SOURCES = [(0, 0), (22, 40)]
ROOM[:3, :3] = ROOM[22, 40] = True
PARTS = {
    "reached": lambda field: field.reached,
    "nearest": lambda field: field.nearest,
    "directions": lambda field: field.directions,
    "route_from": lambda field: field.route_from((2, 2)).cells,
    "flee": lambda field: field.flee().values,
}
every_part = pytest.mark.parametrize("part", PARTS.values(), ids=PARTS.keys())
both_dtypes = pytest.mark.parametrize("dtype", [np.int32, np.float64])


@pytest.mark.parametrize(
    ("options", "dtype"),
    [
        ({}, np.int32),
        ({"moves": 8, "diagonal": 1}, np.int32),
        ({"start_values": [-3, 4.0]}, np.int32),
        ({"start_values": 0.5}, np.float64),
        ({"moves": 8}, np.float64),
        ({"cell_size": 2}, np.float64),
        ({"dtype": float}, np.float64),
    ],
)
def test_dtypes(options, dtype):
    field = gw.distance(ROOM, SOURCES, **options)
    assert field.values.dtype == dtype
    assert (field.values[~field.reached] == (2**31 - 1 if dtype == np.int32 else np.inf)).all()
    assert (field.reached.dtype, field.nearest.dtype) == (bool, np.int32)
    assert (field.directions.dtype, field.directions.shape) == (np.int8, (23, 41, 2))
    assert np.asarray(field) is field.values
    assert field.directions is field.directions


def test_directions_lead_to_the_nearest_source():
    field = gw.distance(ROOM, SOURCES, moves=8, start_values=[0, 5], limit=20)
    assert 100 < field.reached.sum() < ROOM.sum()
    for start in map(tuple, np.argwhere(field.reached)):
        walked = [start]
        while field.directions[walked[-1]].any():
            walked.append(tuple(np.add(walked[-1], field.directions[walked[-1]])))
        source = field.nearest[start]
        assert walked[-1] == field.sources[source]
        assert walked == field.route_from(start).cells
        assert field.route_from(start).cost + 5 * source == pytest.approx(field.values[start])
    assert field.route_from(np.argwhere(ROOM & ~field.reached)[0]) is None
    assert (field.nearest[~field.reached] == -1).all()


@pytest.mark.parametrize("factor", [1.2, 2])
def test_flee_solves_again_from_scaled_values(factor):
    field = gw.distance(ROOM, SOURCES)
    fled = field.flee(factor)
    expected = gw.distance(
        ROOM, field.reached, start_values=field.values * -float(factor), dtype=float
    )
    assert_allclose(fled.values, expected.values, rtol=1e-12)
    assert fled.sources[fled.nearest[2, 2]] == fled.route_from((2, 2)).cells[-1]


@every_part
@both_dtypes
def test_parts_stay_true_when_values_are_overwritten(part, dtype):
    field = gw.distance(ROOM, SOURCES, dtype=dtype)
    field.values[:] = field.values[::-1]
    assert_array_equal(part(field), part(gw.distance(ROOM, SOURCES)))


def test_a_flee_field_stays_true_too():
    fled, expected = (gw.distance(ROOM, SOURCES).flee() for _ in range(2))
    fled.values[:] = 0
    assert_array_equal(fled.directions, expected.directions)


def test_routes_stay_true_when_directions_are_overwritten():
    field = gw.distance(ROOM, SOURCES)
    field.directions[:] = 1
    assert field.route_from((0, 2)).cells == [(0, 2), (0, 1), (0, 0)]


@every_part
def test_parts_stay_true_when_the_inputs_change(part):
    array, grid, sources = ROOM.copy(), gw.Grid(ROOM), np.array(SOURCES)
    fields = gw.distance(array, sources), gw.distance(grid, sources)
    array[:] = grid[:, :] = False
    sources[:] = 1
    for field in fields:
        assert field.values[0, 1] == 1
        assert_array_equal(part(field), part(gw.distance(ROOM, SOURCES)))


@every_part
@both_dtypes
@pytest.mark.parametrize("order", ["C", "F", "strided"])
def test_out_receives_the_values(part, dtype, order):
    out = (
        np.zeros((23, 82), dtype)[:, ::-2]
        if order == "strided"
        else np.zeros((23, 41), dtype, order)
    )
    field, expected = gw.distance(ROOM, SOURCES, out=out), gw.distance(ROOM, SOURCES, dtype=dtype)
    assert field.values is out
    assert_array_equal(out, expected.values)
    assert_array_equal(part(field), part(expected))


@every_part
@both_dtypes
@pytest.mark.parametrize(
    "reuse",
    [
        lambda out: gw.distance(ROOM, SOURCES, out=out),
        lambda out: gw.distance(ROOM, [(1, 1)], out=out[::-1]),
        lambda out: out.__setitem__((1, 1), 7),
    ],
    ids=["search", "view", "write"],
)
def test_a_part_not_yet_made_raises_once_out_is_reused(part, dtype, reuse):
    out = np.zeros(ROOM.shape, dtype)
    field = gw.distance(ROOM, SOURCES, out=out)
    reuse(out)
    with pytest.raises(ValueError, match="reused"):
        part(field)


def test_a_part_already_made_outlives_out():
    out = np.zeros(ROOM.shape, np.int32)
    first = gw.distance(ROOM, SOURCES, out=out)
    directions = first.directions.copy()
    second = gw.distance(ROOM, [(1, 1)], out=out)
    assert_array_equal(first.directions, directions)
    with pytest.raises(ValueError, match="reused"):
        _ = first.nearest
    del first
    assert second.route_from((1, 2)).cells == [(1, 2), (1, 1)]


def test_out_may_be_a_memory_map(tmp_path):
    out = np.lib.format.open_memmap(tmp_path / "field.npy", "w+", np.int32, ROOM.shape)
    gw.distance(ROOM, SOURCES, out=out)
    out.flush()
    assert_array_equal(np.load(tmp_path / "field.npy"), gw.distance(ROOM, SOURCES).values)
