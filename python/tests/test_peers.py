"""tcod, scikit-image and SciPy agree with gridwave on random maps."""

from itertools import product
from math import hypot

import numpy as np
import pytest
import tcod.path
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from skimage.graph import MCP_Geometric

import gridwave as gw


@pytest.fixture(params=range(25))
def rng(request):
    return np.random.default_rng(request.param)


def random_map(rng, largest=90):
    """A mask, and a few of its open cells."""
    shape = rng.integers(1, largest, 2)
    mask = rng.random(shape) >= rng.choice([0, 0.1, 0.3, 0.45])
    sources = np.unique(rng.integers(0, shape, (rng.integers(1, 5), 2)), axis=0)
    mask[tuple(sources.T)] = True
    return mask, sources


@pytest.mark.parametrize("diagonal", [None, 1, 1.5, 2])
def test_tcod(rng, diagonal):
    mask, sources = random_map(rng)
    starts = rng.integers(-20, 20, len(sources))
    options = {"moves": 8, "corners": "always", "diagonal": diagonal} if diagonal else {}
    for costs, grid in (mask.astype(np.int8), mask), (mask * rng.integers(1, 10, mask.shape), None):
        grid = gw.Grid.from_costs(costs, wall=0) if grid is None else grid
        # tcod's lengths are whole numbers, so it works in halves.
        theirs = tcod.path.maxarray(mask.shape, np.int32)
        theirs[tuple(sources.T)] = 2 * starts
        tcod.path.dijkstra2d(theirs, costs, 2, int(2 * (diagonal or 0)), out=theirs)
        ours = gw.distance(
            grid, sources, start_values=starts, cost_model="enter", travel="from", **options
        )
        assert_array_equal(ours.reached, theirs != gw.UNREACHED)
        assert_array_equal(2 * ours.values[ours.reached], theirs[ours.reached])


@pytest.mark.parametrize("cell_size", [(1, 1), (30, 30), (2, 0.7)])
@pytest.mark.parametrize("options", [{}, {"moves": 8, "corners": "always"}])
def test_scikit_image(rng, options, cell_size):
    mask, sources = random_map(rng)
    costs = np.where(mask, rng.uniform(0.1, 10, mask.shape), np.inf)
    theirs, _ = MCP_Geometric(costs, fully_connected=bool(options), sampling=cell_size).find_costs(
        sources
    )
    assert_allclose(
        gw.distance(costs, sources, cell_size=cell_size, **options).values, theirs, 1e-9
    )


def graph_of(costs, corners, cost_model):
    """Every move that the model allows, as SciPy's sparse graph."""
    is_open, index = np.pad(np.isfinite(costs), (0, 1)), np.arange(costs.size).reshape(costs.shape)
    edges = [(np.inf, 0, 0)]
    for (row, col), down, right in product(np.argwhere(is_open), (-1, 0, 1), (-1, 0, 1)):
        here, there = (row, col), (row + down, col + right)
        sides = int(is_open[row + down, col]) + int(is_open[row, col + right])
        needed = {None: 3, "never": 2, "one": 1, "always": 0}[corners] if down and right else 0
        if here != there and is_open[there] and sides >= needed:
            price = costs[there] if cost_model == "enter" else (costs[here] + costs[there]) / 2
            edges.append((price * hypot(down, right), index[here], index[there]))
    weights, tails, heads = zip(*edges, strict=True)
    return sparse.csr_matrix((weights, (tails, heads)), shape=(costs.size, costs.size))


@pytest.mark.parametrize("corners", [None, "never", "one", "always"])
def test_scipy(rng, corners):
    mask, sources = random_map(rng, largest=40)
    costs = np.where(mask, rng.choice([0, 0.5, 1, 7, 300], mask.shape), np.inf)
    cost_model, travel = rng.choice(["mean", "enter"]), rng.choice(["to", "from"])
    graph = graph_of(costs, corners, cost_model)
    theirs = csgraph.dijkstra(
        graph if travel == "from" else graph.T,
        indices=np.ravel_multi_index(sources.T, mask.shape),
        min_only=True,
    ).reshape(mask.shape)

    grid = gw.Grid.from_costs(costs)
    options = {"moves": 8 if corners else 4, "corners": corners, "cost_model": cost_model}
    assert_allclose(gw.distance(grid, sources, travel=travel, **options).values, theirs, 1e-9)
    if travel == "to":
        start = tuple(rng.choice(np.argwhere(mask)))
        route = gw.route(grid, start, sources, **options)
        assert (route.cost if route else np.inf) == pytest.approx(theirs[start], 1e-9)


def test_scipy_on_clearance_and_regions(rng):
    mask = rng.random((40, 50)) > 0.02
    radius, cell_size = rng.uniform(0, 5), rng.uniform(0.5, 2, 2)
    seen = gw.Grid(mask, cell_size=cell_size).with_clearance(radius)
    # At twice the resolution, a wall's square holds the point of it that is nearest to any centre.
    walls = np.zeros((81, 101), bool)
    walls[1::2, 1::2] = ~mask
    walls = ndimage.binary_dilation(walls, np.ones((3, 3)))
    to_face = ndimage.distance_transform_edt(~walls, cell_size / 2)[1::2, 1::2]
    assert_array_equal(seen, mask & (to_face >= radius))
    assert seen.regions() == ndimage.label(seen.to_mask())[1]
