"""How each Python library does a job. One that can't compute the job's metric returns None.

gridwave is timed from the plain array. A peer gets its input in the dtype, order or graph that
suits it best before the clock starts, and its answer is put in a common form after it stops.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dijkstra3d
import numpy as np
import tcod.path
import xarray as xr
from scipy import sparse
from scipy.sparse import csgraph
from skimage.graph import MCP, MCP_Geometric
from xrspatial import cost_distance

import gridwave as gw
from jobs import Array, Job


@dataclass(frozen=True)
class Entry:
    run: Callable[[], Any]
    # Turns what `run` returns into a float field with +inf where unreached, or a route's cost.
    answer: Callable[[Any], Any] = np.asarray


def with_infinity(field: Array) -> Array:
    if field.dtype.kind == "f":
        return np.where(np.isnan(field), np.inf, field)
    return np.where(field == np.iinfo(field.dtype).max, np.inf, field)


def with_gridwave(job: Job) -> Entry:
    cells, start, goal = job.cells, job.start, job.goal
    if goal is not None and job.prepared:
        grid = gw.Grid(cells)
        return Entry(
            lambda: gw.route(grid, start, goal, moves=8, corners="always"), lambda r: r.cost
        )
    if job.directions:

        def flow() -> tuple[Array, Array]:
            field = gw.distance(cells, [start], threads=1)
            return field.values, field.directions

        return Entry(flow, lambda both: with_infinity(both[0]))
    if goal is not None:
        return Entry(lambda: gw.route(cells, start, goal, threads=1), lambda r: r.cost)
    if job.moves == 4 and job.model == "mean":
        return Entry(lambda: gw.distance(cells, [start], threads=1).values, with_infinity)
    options: dict[str, Any] = {"threads": 1}
    if job.moves == 8:
        options.update(moves=8, corners="always")
    if job.model == "enter":
        options.update(cost_model="enter", travel="from")
    return Entry(lambda: gw.distance(cells, [start], **options).values, with_infinity)


def with_tcod(job: Job) -> Entry | None:
    if not job.adds_entered_cells:
        return None
    cost = job.cells.astype(np.int8)
    if job.goal is not None:
        finder, ends = tcod.path.AStar(cost, diagonal=0), (*job.start, *job.goal)
        return Entry(lambda: finder.get_path(*ends), len)

    def run() -> Array:
        field = tcod.path.maxarray(cost.shape, np.int32)
        field[job.start] = 0
        return tcod.path.dijkstra2d(field, cost, 1, None, out=field)

    return Entry(run, with_infinity)


def with_scikit_image(job: Job) -> Entry:
    costs, goal = np.asfortranarray(job.costs()), job.goal
    kind = MCP if job.adds_entered_cells else MCP_Geometric
    # MCP charges for the start cell too.
    offset = costs[job.start] if kind is MCP else 0
    finder = kind(costs, fully_connected=job.moves == 8)
    if goal is not None:
        return Entry(lambda: finder.find_costs([job.start], [goal])[0], lambda f: f[goal] - offset)
    return Entry(lambda: finder.find_costs([job.start])[0], lambda field: field - offset)


def with_scipy(job: Job) -> Entry:
    graph, shape = as_graph(job), job.cells.shape
    start = int(np.ravel_multi_index(job.start, shape))
    if job.goal is not None:
        # The route's length is a limit that a user would have to guess.
        limit = np.inf if job.prepared else 100
        return Entry(
            lambda: csgraph.dijkstra(graph, indices=start, limit=limit),
            lambda field: field.reshape(shape)[job.goal],
        )

    def breadth_first() -> Array:
        order, parents = csgraph.breadth_first_order(graph, start)
        place = np.empty(len(parents), np.int32)
        place[order] = np.arange(len(order), dtype=np.int32)
        # A level ends before the first cell whose parent is not in an earlier level.
        children = np.bincount(place[parents[order[1:]]], minlength=len(order)).cumsum()
        ends = [0, 1]
        while ends[-1] < len(order):
            ends.append(1 + children.item(ends[-1] - 1))
        field = np.full(len(parents), np.inf)
        field[order] = np.repeat(np.arange(len(ends) - 1.0), np.diff(ends))
        return field

    if job.is_plain and job.moves == 4:
        return Entry(breadth_first, lambda field: field.reshape(shape))
    return Entry(lambda: csgraph.dijkstra(graph, indices=start), lambda f: f.reshape(shape))


def as_graph(job: Job) -> Any:
    costs = np.pad(job.costs(), 1, constant_values=np.inf)
    rows, cols = job.cells.shape
    steps = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if 0 < r * r + c * c <= job.moves // 4]
    here, edges = costs[1:-1, 1:-1].ravel(), []
    for down, right in steps:
        there = costs[1 + down : 1 + down + rows, 1 + right : 1 + right + cols].ravel()
        tails = np.flatnonzero(np.isfinite(here + there)).astype(np.int32)
        price = (here + there) / 2 if job.model == "mean" else there
        edges.append((price[tails] * np.hypot(down, right), tails, tails + down * cols + right))
    weights, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    return sparse.csr_array((weights, (tails, heads)), shape=(here.size, here.size))


def with_dijkstra3d(job: Job) -> Entry | None:
    start, goal = job.start, job.goal
    if job.is_plain and job.moves == 8 and goal is None:
        mask = np.asfortranarray(job.cells)
        return Entry(lambda: dijkstra3d.euclidean_distance_field(mask, start))
    if not job.adds_entered_cells:
        return None
    costs = np.asfortranarray(job.costs(), np.float32)
    if goal is not None:
        return Entry(
            lambda: dijkstra3d.dijkstra(
                costs, start, goal, connectivity=4, compass=True, compass_norm=1
            ),
            lambda route: len(route) - 1,
        )
    return Entry(lambda: dijkstra3d.distance_field(costs, start, connectivity=4))


def with_xarray_spatial(job: Job) -> Entry | None:
    if job.model == "enter" or job.goal is not None:
        return None
    rows, cols = job.cells.shape
    coords = {"y": np.arange(float(rows)), "x": np.arange(float(cols))}
    friction = xr.DataArray(job.costs(), coords, ("y", "x"), attrs={"res": (1.0, 1.0)})
    sources = xr.zeros_like(friction)
    sources[job.start] = 1
    return Entry(
        lambda: cost_distance(sources, friction, connectivity=job.moves),
        lambda field: with_infinity(field.values),
    )


# By the name of the distribution, which gives the version.
ENTRANTS: dict[str, Callable[[Job], Entry | None]] = {
    "gridwave": with_gridwave,
    "tcod": with_tcod,
    "scikit-image": with_scikit_image,
    "scipy": with_scipy,
    "dijkstra3d": with_dijkstra3d,
    "xarray-spatial": with_xarray_spatial,
}
