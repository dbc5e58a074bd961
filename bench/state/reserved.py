"""A route among 500 reserved ones, beside the space-time A* of w9-pathfinding.

Both get the same reservations beforehand, forbid swaps, and must be able to stay at the goal.
Pairs with no route are left out, since that search would try every step up to its limit.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from w9_pathfinding import envs, mapf

import gridwave as gw
from laps import best, report

RESERVED = 500


def race(path: Path, count: int) -> None:
    grid, schedule = gw.load(path), gw.Schedule()
    world = envs.Grid(np.where(grid.to_mask(), 1, -1).tolist(), edge_collision=True)
    table, search = mapf.ReservationTable(world), mapf.SpaceTimeAStar(world)
    ours = partial(gw.route, grid, schedule=schedule, stay=True, threads=1)
    shuffled = np.random.default_rng(0).permutation(np.argwhere(grid.to_mask())).tolist()
    pairs = zip(map(tuple, shuffled[::2]), map(tuple, shuffled[1::2]), strict=False)
    routes: Iterator[gw.Route] = filter(None, (ours(*pair) for pair in pairs))

    for _ in range(RESERVED):
        route = next(routes)
        schedule.reserve(route)
        places = np.searchsorted(np.asarray(route.times), np.arange(route.cost + 1), "right") - 1
        track = [(col, row) for row, col in np.asarray(route.cells)[places].tolist()]
        table.add_path(track, reserve_destination=True)

    laps = []
    for _ in range(count):
        route = next(routes)
        start, goal = route.cells[0], route.cells[-1]
        our_time, _ = best(partial(ours, start, goal))
        # The route's own length is the tightest limit that the peer could be given.
        theirs = partial(search.find_path, start[::-1], goal[::-1], int(route.cost), table)
        their_time, found = best(theirs)
        assert len(found) - 1 == route.cost, (start, goal)
        laps.append((their_time, our_time))
    report(f"A route among {RESERVED} reserved ones, in {path.name}", "w9-pathfinding", laps)
