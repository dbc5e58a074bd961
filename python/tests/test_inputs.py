"""Any ordinary array is a map, and places come in many forms."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridwave as gw

COSTS = np.random.default_rng(0).integers(1, 100, (19, 37))
MASK = COSTS > 20
MASK[0, 0] = True
NUMBERS = np.typecodes["AllInteger"] + np.typecodes["Float"]


def values(grid, sources=(0, 0), **options):
    return gw.distance(grid, sources, **options).values


def spread(array):
    return array.repeat(2, 0).repeat(3, 1)[::2, ::3]


def packed(array):
    """A field of records, which is neither aligned nor a whole number of items apart."""
    records = np.zeros(array.shape, [("flag", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "strided": spread,
    "reversed": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "packed": packed,
    "read-only": read_only,
    "masked": np.ma.array,
    "objects": lambda array: array.astype(object),
    "lists": np.ndarray.tolist,
}


@pytest.fixture(params=LAYOUTS.values(), ids=LAYOUTS.keys())
def layout(request):
    return request.param


def test_every_numeric_dtype_in_every_layout(layout):
    expected = values(COSTS.astype(float))
    for code in NUMBERS:
        given = layout(COSTS.astype(code))
        assert_array_equal(values(given), expected, code)
        assert_array_equal(given, COSTS, "the input was changed")
        assert_array_equal(gw.Grid(layout(MASK.astype(code)), wall=0).to_mask(), MASK, code)


def test_masks_and_places_in_every_layout(layout):
    assert_array_equal(gw.Grid(layout(MASK)).to_mask(), MASK)
    sources = COSTS > 95
    cells, starts = np.argwhere(sources), COSTS[sources] / 2
    expected = values(MASK, [tuple(cell) for cell in cells], start_values=list(starts))
    assert_array_equal(values(MASK, layout(sources), start_values=layout(COSTS / 2)), expected)
    if layout is not LAYOUTS["objects"]:
        for code in np.typecodes["AllInteger"]:
            given = layout(cells.astype(code))
            assert_array_equal(values(MASK, given, start_values=starts), expected, code)


def test_any_byte_but_zero_is_true():
    pillow_style = (MASK.astype(np.uint8) * 254).view(bool)
    assert_array_equal(values(pillow_style), values(MASK))


def test_broadcast_views_and_memory_maps(tmp_path):
    assert values(np.broadcast_to(2.0, (2, 3))).tolist() == [[0, 2, 4], [2, 4, 6]]
    assert values(np.broadcast_to(True, (2, 3))).tolist() == [[0, 1, 2], [1, 2, 3]]
    np.save(tmp_path / "costs.npy", COSTS)
    assert_array_equal(values(np.load(tmp_path / "costs.npy", mmap_mode="r")), values(COSTS))


@pytest.mark.parametrize("hidden", [0, -9999, 5])
def test_masked_is_a_wall_whatever_it_hides(hidden):
    masked = np.ma.array(np.where(MASK, COSTS, hidden), mask=~MASK)
    expected = values(np.where(MASK, COSTS, np.inf))
    assert_array_equal(values(masked), expected)
    assert_array_equal(values(list(masked)), expected)
    assert_array_equal(values(np.ma.array(np.ones_like(MASK), mask=~MASK)), values(MASK))


def test_no_data_never_breaks():
    def through(grid):
        return gw.route(grid, (0, 0), (0, 2), breaks=1, break_cost=0) is not None

    assert through([[1, np.inf, 1]])
    assert through(gw.Grid([[1, np.inf, 1]], wall=0))
    assert not through([[1, np.nan, 1]])
    assert not through(gw.Grid([[1, np.nan, 1]], wall=0))
    assert not through(np.ma.array([[True] * 3], mask=[[0, 1, 0]]))
    assert not through(gw.Grid([[1, 9, 1]], wall=0, solid=9))
    assert not through(gw.Grid.from_costs([[1, 9, 1]], solid=[8, 9]))


def test_wall_values():
    assert gw.Grid([[0, 1, 2, 3]], wall={1, 2}).to_mask().tolist() == [[True, False, False, True]]
    assert gw.Grid([[True, False]], wall=True).to_mask().tolist() == [[False, True]]
    assert gw.Grid(np.array([[241]], np.uint8), wall=-9999).to_mask().all()
    no_data = np.array([[1, -3.4e38]], np.float32)
    assert gw.Grid.from_costs(no_data, wall=-3.4e38).to_costs().tolist() == [[1, np.inf]]


@pytest.mark.parametrize(
    "sources",
    [
        (1, 2),
        [1, 2],
        np.array([1, 2]),
        [(np.int8(1), np.uint64(2))],
        ((1, 2),),
        {(1, 2)},
        [np.array([1, 2])],
        np.arange(6).reshape(2, 3) == 5,
        np.ma.array(np.ones((2, 3), bool), mask=np.arange(6) != 5),
    ],
)
def test_forms_of_one_source(sources):
    assert values(np.ones((2, 3), bool), sources).tolist() == [[3, 2, 1], [2, 1, 0]]


def test_sources_from_an_iterator():
    assert gw.distance(MASK, zip([0], [0], strict=True)).sources == [(0, 0)]


def test_a_mask_or_the_border_picks_only_open_cells():
    grid = gw.Grid.from_text("#...\n....\n....")
    everything = np.ones(grid.shape, bool)
    field = gw.distance(grid, everything, start_values=np.arange(12), clearance=1)
    assert field.sources[:3] == [(0, 2), (0, 3), (1, 2)]
    assert field.values[0].tolist() == [gw.UNREACHED, gw.UNREACHED, 2, 3]
    assert values(grid, "border")[1].tolist() == [0, 1, 1, 0]
    assert gw.route(grid, (1, 2), "border", clearance=1).cost == 1
    assert gw.escape(grid, (1, 2), exits=everything, clearance=1).time == 0


def test_fire_ignores_clearance():
    grid = gw.Grid.from_text("#....")
    fires = np.array([[True, True, False, False, False]])
    assert gw.escape(grid, (0, 2), fires, [(0, 4)], clearance=1).slack == 1
