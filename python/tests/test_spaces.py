"""Links, floors, voxels and hexagons, beside SciPy's search of a graph that is built here."""

import copy
import itertools
import pickle

import dask.array as da
import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csgraph

import gridwave as gw
import gridwave.dask

SPACES = [
    ((6, 7), {}),
    ((3, 4, 5), {}),
    ((1, 4, 5), {"moves": 8}),
    *(((4, 3, 5), {"moves": moves}) for moves in (6, 18, 26)),
    *(((6, 7), {"hex": layout}) for layout in ("odd-r", "even-r", "odd-q", "even-q")),
    ((2, 5, 4), {"hex": "even-q"}),
]
each_space = pytest.mark.parametrize(("shape", "options"), SPACES, ids=str)


def hex_centre(cell, layout):
    along, across = cell[-2:][::-1] if layout.endswith("r") else cell[-2:]
    return np.array([along + (across % 2 == layout.startswith("odd")) / 2, across * 3**0.5 / 2])


def length(a, b, is_open, options):
    """The length of the move from one cell to another, or +inf if there is none."""
    moves, step = options.get("moves", 4), np.abs(np.subtract(a, b))
    if moves in (4, 8) and a[:-2] != b[:-2]:
        return np.inf
    if layout := options.get("hex"):
        gap = np.linalg.norm(hex_centre(a, layout) - hex_centre(b, layout))
        return 1 if np.isclose(gap, 1) else np.inf
    box = tuple(slice(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True))
    fits = step.max() == 1 and step.sum() <= {4: 1, 6: 1, 8: 2, 18: 2, 26: 3}[moves]
    return step.sum() ** 0.5 if fits and is_open[box].all() else np.inf


class World:
    """A seeded map with links, and the cost of each move between its open cells."""

    def __init__(self, shape, options, seed):
        rng = np.random.default_rng(seed)
        costs = np.where(rng.random(shape) < 0.2, np.inf, rng.integers(1, 2 + seed % 2 * 5, shape))
        is_open = np.isfinite(costs)
        self.grid = gw.Grid(costs if seed % 2 else is_open)
        self.cells = [tuple(cell) for cell in np.argwhere(is_open).tolist()]
        self.burns = np.full((len(self.cells),) * 2, np.inf)
        for (i, a), (j, b) in itertools.permutations(enumerate(self.cells), 2):
            self.burns[i, j] = length(a, b, is_open, options)
        self.moves = self.burns * np.add.outer(costs[is_open], costs[is_open]) / 2
        for _ in range(5):
            i, j = rng.choice(len(self.cells), 2, replace=False)
            cost, one_way, fire = int(rng.integers(4)), *(rng.random(2) < 0.5).tolist()
            self.grid.link(self.cells[i], self.cells[j], cost, one_way, fire)
            for graph in [self.moves, self.burns][: 1 + fire]:
                for move in [(i, j), (j, i)][: 2 - one_way]:
                    graph[move] = min(graph[move], cost)
        self.far = all_pairs(self.moves)

    def of(self, array):
        values = np.array([array[cell] for cell in self.cells], float)
        return np.where(values == gw.UNREACHED, np.inf, values)

    def cost(self, route):
        steps = [self.cells.index(cell) for cell in route.cells]
        return self.moves[steps[:-1], steps[1:]].sum()


def all_pairs(graph):
    return csgraph.dijkstra(csgraph.csgraph_from_dense(graph, null_value=np.inf))


@each_space
@pytest.mark.parametrize("seed", [0, 1])
def test_fields(shape, options, seed):
    world = World(shape, options, seed)
    sources = [world.cells[0], world.cells[-1]]
    away = gw.distance(world.grid, np.array(sources), travel="from", **options)
    np.testing.assert_allclose(world.of(away.values), world.far[[0, -1]].min(axis=0))
    field = gw.distance(world.grid, sources, **options)
    np.testing.assert_allclose(world.of(field.values), world.far[:, [0, -1]].min(axis=1))
    assert (field.sources, field.directions.shape) == (sources, (*shape, len(shape)))
    for cell in filter(field.reached.__getitem__, world.cells):
        route = field.route_from(cell)
        assert world.cost(route) == pytest.approx(field.values[cell])
        assert route.cells[-1] == sources[field.nearest[cell]]
        assert field.next_step(cell) == [*route.cells, None][1]
        walked = cell if 0 in route.links else field.next_step(cell) or cell
        assert tuple(cell + field.directions[cell]) == walked
    cells, values = gw.reach(world.grid, sources, 3, **options)
    np.testing.assert_array_equal(cells, np.argwhere(away.values <= 3))
    np.testing.assert_array_equal(values, away.values[away.values <= 3])
    fled = -1.2 * world.of(field.values)
    fled = (world.far + np.where(np.isfinite(fled), fled, np.inf)).min(axis=1)
    np.testing.assert_allclose(world.of(field.flee().values), fled, atol=1e-12)


@each_space
@pytest.mark.parametrize("seed", [2, 3])
def test_routes_and_regions(shape, options, seed):
    world = World(shape, options, seed)
    routes = gw.routes(world.grid, world.cells, world.cells[::-1], **options)
    expected = world.far[:, ::-1].diagonal()
    np.testing.assert_allclose([route.cost if route else np.inf for route in routes], expected)
    assert all(world.cost(route) == pytest.approx(route.cost) for route in routes if route)
    count, labels = csgraph.connected_components(np.isfinite(world.moves), directed=False)
    assert world.grid.regions(**options) == count
    np.testing.assert_array_equal(world.of(world.grid.region_labels(**options)), labels)


@each_space
@pytest.mark.parametrize("seed", [4, 5])
def test_escapes(shape, options, seed):
    world = World(shape, options, seed)
    fire = all_pairs(world.burns)[0] * 2
    expected = np.where(np.arange(len(fire)) == len(fire) - 1, fire, -np.inf)
    with np.errstate(invalid="ignore"):
        for _ in fire:
            best = np.nan_to_num(expected - world.moves, False, -np.inf, np.inf, -np.inf).max(1)
            expected = np.minimum(fire, np.maximum(expected, best))
    asked = {"fires": world.cells[0], "exits": world.cells[-1], "fire_speed": 0.5, **options}
    np.testing.assert_allclose(world.of(gw.slack(world.grid, **asked)), expected, atol=1e-9)
    safe = gw.escape_everyone(world.grid, **asked).safe
    for cell, slack in zip(world.cells, expected, strict=True):
        assert gw.escape(world.grid, cell, **asked).escaped == safe[cell] == (slack > 1e-9)


def test_arrays_of_a_stack_may_lie_in_any_order():
    costs = np.arange(1.0, 25).reshape(2, 3, 4)
    for given in (np.asfortranarray(costs), costs.astype(">i2"), costs.tolist()):
        np.testing.assert_array_equal(gw.Grid(given).to_costs(), costs)
    out = np.empty((2, 3, 4), order="F")
    field = gw.distance(costs, costs < 3, moves=6, start_values=-costs, out=out)
    assert (out[0, 0, 1], field.sources) == (-2, [(0, 0, 0), (0, 0, 1)])
    assert field.to_xarray().dims == ("layer", "row", "col")
    assert repr(field) == "<Field 2 x 3 x 4>"


def test_a_stack_is_edited_as_an_array_is():
    mask = np.ones((3, 4, 5), bool)
    grid = gw.Grid(mask)
    for key in [(1, 2, 3), np.s_[2, :, 1], np.s_[0, 1:3], np.s_[:1]]:
        mask[key] = grid[key] = np.arange(mask[key].size).reshape(mask[key].shape) % 2 == 1
        np.testing.assert_array_equal(grid.to_mask(), mask)
    grid["border"] = False
    assert (grid[1, 2, 3], grid[1, 1, 1], grid[1, 3, 1], grid[2, 0, 2]) == (0, 1, 0, 0)
    with pytest.raises(IndexError, match=r"\(0, 4, 0\) is off the map"):
        grid[0, 4, 0]


def test_walls_are_measured_through_voxels_but_not_through_floors():
    grid = gw.Grid(np.ones((2, 1, 3), bool), cell_size=(4, 1, 3))
    grid[0, 0, 0] = False
    assert grid.wall_distance(moves=6)[1].tolist() == [[4, 5, 52**0.5]]
    assert np.isinf(grid.wall_distance(moves=4)[1]).all()
    assert grid.with_clearance(4, moves=6).to_mask().sum() == 2
    grid.cell_size = (1, 1, 3)
    assert [grid.snap((0, 0, 0), 3, moves=n) for n in (6, 4)] == [(1, 0, 0), (0, 0, 1)]


def test_links_are_listed_and_removed_and_results_keep_theirs():
    grid = gw.Grid.from_text(".#.")
    grid.link((0, 0), (0, 2), 3, one_way=True)
    assert grid.links == [gw.Link((0, 0), (0, 2), 3, one_way=True, fire=True)]
    field, route = gw.distance(grid, (0, 2)), gw.route(grid, (0, 0), (0, 2))
    picture = route._repr_png_()
    assert grid.unlink((0, 0), (0, 2)) == 1
    assert (grid.links, gw.route(grid, (0, 0), (0, 2))) == ([], None)
    grid[0, 1] = True
    assert (field.values.dtype, field.next_step((0, 0))) == (np.int32, (0, 2))
    assert route._repr_png_() == picture


@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda grid: pickle.loads(pickle.dumps(grid))])
def test_a_pickle_keeps_layers_and_links_whose_ends_are_walls(costs, clone):
    grid = gw.Grid.from_text("S.\n..\n..\n.G", layers=2, cell_size=(3, 2, 1))
    grid.link((0, 1, 1), (1, 0, 0), 2.5, fire=False)
    grid[0, 0, 1], grid[1, 0, 0] = 7 if costs else True, np.nan
    twin = clone(grid)
    for name in ("shape", "cell_size", "links", "markers"):
        assert getattr(twin, name) == getattr(grid, name)
    np.testing.assert_array_equal(twin.to_costs(), grid.to_costs())
    twin[1, 0, 0] = True
    assert gw.route(twin, (0, 0, 0), *twin.markers["goal"]).cost == 8.5


def test_a_pickle_of_a_later_version_is_refused():
    grid = gw.Grid([[True]])
    with pytest.raises(ValueError, match=r"version 99 .* upgrade"):
        grid.__setstate__(grid.__reduce__()[2] | {"version": 99})


def test_files_hold_the_arrays(tmp_path):
    np.save(tmp_path / "map.npy", np.ones((2, 3, 4), bool))
    header = "from_layer,from_row,from_col,to_layer,to_row,to_col,cost"
    (tmp_path / "links.csv").write_text(f"{header}\n0,0,0,1,2,3,4")
    field = gw.distance(gw.load(tmp_path / "map.npy", links=tmp_path / "links.csv"), (0, 0, 0))
    assert field.values[1, 0, 0] == 9
    for part in ("values", "nearest", "directions"):
        field.save(tmp_path / "out.npy", part)
        np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), getattr(field, part))
    route = field.route_from((1, 0, 0))
    route.save(tmp_path / "out.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), route.cells)


def test_a_wave_is_animated_only_when_asked(tmp_path):
    grid = gw.Grid.from_text("..#..\n..#..")
    for result in (
        gw.distance(grid, (0, 0), hex="odd-q"),
        gw.route(grid, (0, 0), (1, 4), breaks=1),
    ):
        for animate in (False, True):
            result.save(tmp_path / "wave.gif", animate=animate)
            with Image.open(tmp_path / "wave.gif") as image:
                assert (image.n_frames > 1) == animate
        with pytest.raises(ValueError, match="`animate` is for a GIF"):
            result.save(tmp_path / "wave.png", animate=True)


CUBE = np.arange(24).reshape(2, 3, 4) != 17
TOP = (0, 0, 0)


@pytest.mark.parametrize(
    ("call", "words", "cell"),
    [
        (lambda: gw.distance(CUBE, TOP), "`moves`", None),
        (lambda: gw.Grid(CUBE).regions(), "`moves` must be given", None),
        (lambda: gw.distance(CUBE, (1, 2), moves=6), r"as in \(0, 1, 2\)", (1, 2)),
        (lambda: gw.distance(CUBE, np.array([[1, 2]]), moves=6), r"\(n, 3\)", None),
        (lambda: gw.distance(CUBE, np.nonzero(~CUBE), moves=6), "np.nonzero", None),
        (lambda: gw.distance(CUBE, [(0, 3, 0)], moves=6), "off the map", (0, 3, 0)),
        (lambda: gw.distance(CUBE, (0, -1, 0), moves=6), r"\(0, -1, 0\)", None),
        (lambda: gw.route(CUBE, TOP, (1, 1, 1), moves=6), r"\(1, 1, 1\) is in a wall", (1, 1, 1)),
        (lambda: gw.route(CUBE, TOP, TOP, moves=26, corners="one"), "`corners`", None),
        (lambda: gw.route(CUBE, TOP, TOP, moves=6, hex="odd-r"), "`hex` .* `moves`", None),
        (lambda: gw.route(CUBE, TOP, TOP, hex="odd"), '"odd-r"', None),
        (lambda: gw.route(CUBE[0], (0, 0), (0, 1), moves=6), "`moves`", None),
        (lambda: gw.escape(CUBE, TOP, moves=6), "`exits`", None),
        (lambda: gw.Grid(CUBE * 1), r"\(1, 1, 1\) holds 0", (1, 1, 1)),
        (lambda: gw.Grid(CUBE * 2 - 1), r"\(1, 1, 1\)", (1, 1, 1)),
        (lambda: gw.Grid(CUBE, cell_size=(1, 2)), "a depth, a height and a width", None),
        (lambda: gw.Grid(CUBE[0], cell_size=(1, 2, 3)), "the map is flat", None),
        (lambda: gw.Grid(CUBE, transform=(0, 1, 0, 0, 0, -1)), "flat maps", None),
        (lambda: gw.Grid(CUBE).link(TOP, (1, 1, 1), 1), "wall", (1, 1, 1)),
        (lambda: gw.Grid(CUBE).link(TOP, (1, 1, 0), np.inf), "costs inf", TOP),
    ],
)
def test_mistakes_say_what_to_write(call, words, cell):
    with pytest.raises(ValueError, match=words) as caught:
        call()
    assert caught.value.cell == cell


def test_dask_names_what_it_lacks():
    flat, linked = da.ones((4, 4), chunks=2), gw.Grid(CUBE[0])
    linked.link((0, 0), (2, 2), 1)
    for grid, options, words in [
        (da.ones((2, 4, 4), chunks=2), {}, "a stack of layers"),
        (flat, {"moves": 26}, "voxels"),
        (flat, {"hex": "odd-r"}, "`hex`"),
        (flat, {"moves": "any"}, "give 16"),
        (linked, {}, "links"),
    ]:
        with pytest.raises(ValueError, match=words):
            gridwave.dask.distance(grid, (0, 0), **options)


def test_a_size_is_a_square_on_floors_and_a_cube_among_voxels():
    stack = gw.Grid(np.ones((3, 3, 3), bool))
    assert stack.with_size(2).to_mask().sum() == 12
    assert stack.with_size(2, moves=6).to_mask().sum() == 8
