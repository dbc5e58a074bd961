"""A robot of 1.2 × 0.5 m with 8 headings, beside SciPy's Dijkstra on the same lattice.

SciPy's graph is built beforehand, from masks that share no code with gridwave, and its search stops
at the route's cost, as if it knew the goal. gridwave's time is that of the whole call.
"""

import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse import csgraph

import gridwave as gw
from laps import best, report

AHEAD, ASIDE = 0.6, 0.25
TURN_COST = 0.4
HEADINGS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def covered(heading: tuple[int, int], side: float) -> NDArray[np.bool_]:
    """The cells around the robot that it overlaps: those that no side of either parts from it."""
    reach = math.ceil(math.hypot(AHEAD, ASIDE) / side) + 1
    down, right = np.mgrid[-reach : reach + 1, -reach : reach + 1] * side
    sin, cos = np.array(heading) / math.hypot(*heading)
    slanted = side / 2 * (abs(sin) + abs(cos))
    gaps = [
        abs(down) - side / 2 - AHEAD * abs(sin) - ASIDE * abs(cos),
        abs(right) - side / 2 - AHEAD * abs(cos) - ASIDE * abs(sin),
        abs(down * sin + right * cos) - slanted - AHEAD,
        abs(down * cos - right * sin) - slanted - ASIDE,
    ]
    return np.asarray(np.max(gaps, axis=0) < -1e-9)


def lattice(fits: NDArray[np.bool_], side: float) -> tuple[Any, NDArray[np.int32]]:
    """The graph of the poses that fit, and the number of each pose in it, or -1."""
    numbers = np.where(fits, np.cumsum(fits).reshape(fits.shape) - 1, -1).astype(np.int32)
    padded = np.pad(numbers, [(1, 1), (1, 1), (0, 0)], constant_values=-1)
    (rows, cols, _), edges = fits.shape, []
    for at, (down, right) in enumerate(HEADINGS):
        # The robot covers the cells beside a diagonal, so the corner rule needs no test.
        ahead = padded[1 + down : 1 + down + rows, 1 + right : 1 + right + cols, at]
        turns = [(numbers[..., (at + way) % 8], TURN_COST / 2) for way in (-1, 1)]
        for ends, cost in [(ahead, side * math.hypot(down, right)), *turns]:
            legal = fits[..., at] & (ends >= 0)
            edges.append((np.full(legal.sum(), cost), numbers[..., at][legal], ends[legal]))
    costs, starts, ends = map(np.concatenate, zip(*edges, strict=True))
    return sparse.csr_matrix((costs, (starts, ends)), shape=(fits.sum(),) * 2), numbers


def race(path: Path, count: int) -> None:
    grid = gw.load(path)
    walls, side = ~grid.to_mask(), grid.cell_size[0]
    masks = [~ndimage.binary_dilation(walls, covered(way, side)) for way in HEADINGS]
    fits = np.stack(masks, axis=-1)
    graph, numbers = lattice(fits, side)

    # Routes cross the map, from its left fifth to its right fifth.
    _, parts = csgraph.connected_components(graph, directed=False)
    roomy = fits.all(axis=-1) & (parts[numbers[..., 0]] == np.bincount(parts).argmax())
    cells, rng = np.argwhere(roomy), np.random.default_rng(0)
    left, right = np.quantile(cells[:, 1], [0.2, 0.8])
    starts = rng.choice(cells[cells[:, 1] < left], count)
    goals = rng.choice(cells[cells[:, 1] > right], count)

    outline = [(AHEAD, ASIDE), (-AHEAD, ASIDE), (-AHEAD, -ASIDE), (AHEAD, -ASIDE)]
    ours = partial(gw.route, grid, moves=8, footprint=outline, turn_cost=TURN_COST, threads=1)
    laps = []
    for start, goal in zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True):
        our_time, route = best(partial(ours, start, goal, heading=HEADINGS[0]))
        assert route is not None
        first, limit = numbers[start][0], route.cost * (1 + 1e-6)
        their_time, costs = best(partial(csgraph.dijkstra, graph, indices=first, limit=limit))
        assert math.isclose(costs[numbers[goal]].min(), route.cost, rel_tol=1e-9), (start, goal)
        laps.append((their_time, our_time))
    report(f"A robot with 8 headings, across {path.name}", "SciPy", laps)
