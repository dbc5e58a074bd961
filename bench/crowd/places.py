"""The places of the race, drawn in metres so that both programs get the same."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import box


@dataclass(frozen=True)
class Place:
    floor: shapely.Geometry
    exits: list[shapely.Polygon]
    start: shapely.Geometry
    people: int

    def cells(self, shape: shapely.Geometry, side: float) -> NDArray[np.bool_]:
        """The cells whose centres lie in a shape, on a raster with a rim of wall."""
        left, top, right, bottom = self.floor.bounds
        x = np.arange(left - side / 2, right + side, side)
        y = np.arange(top - side / 2, bottom + side, side)
        return np.asarray(shapely.contains_xy(shape, x[None, :], y[:, None]))


def hall() -> Place:
    """IMO's test 9: 1,000 people leave 30 by 20 m through four doors of 1 m."""
    room = box(0, 0, 30, 20)
    doors = [box(x, y, x + 1, y + 1) for y in (-1, 20) for x in (7, 22)]
    exits = [box(x, y, x + 1, y + 0.5) for y in (-1, 20.5) for x in (7, 22)]
    return Place(shapely.union_all([room, *doors]), exits, room, 1000)


def corner() -> Place:
    """RiMEA's test 15: 500 people walk round a corner that is 6 m wide."""
    floor = box(0, 0, 34, 6).union(box(28, 0, 34, 34))
    return Place(floor, [box(28, 33.5, 34, 34)], box(0, 0, 28, 6), 500)


def stadium(people: int) -> Place:
    """Stands of 500 seats, each with a gangway of 2 m. Two share a concourse and a 3 m exit."""
    across = math.ceil(math.sqrt(people / 1000))
    stands, others, exits = [], [], []
    for block in range(people // 1000):
        x, y = 34 * (block % across), 42 * (block // across)
        stands += [box(x, y, x + 22, y + 15), box(x, y + 26, x + 22, y + 41)]
        others += [box(x + 10, y + 15, x + 12, y + 26), box(x, y + 18, x + 28, y + 23)]
        others += [box(x + 28, y + 19, x + 30, y + 22)]
        exits += [box(x + 29.5, y + 19, x + 30, y + 22)]
        # A narrow walk joins the blocks, since JuPedSim needs one connected floor.
        others += [box(x - 2, y, x - 1, y + 42), box(x - 2, y + 20, x, y + 21)]
        others += [box(x - 2, y - 0.8, x + 33, y - 0.2), box(x - 2, y - 0.8, x - 1, y)]
    seats = shapely.union_all(stands)
    return Place(shapely.union_all([seats, *others]), exits, seats, people)


PLACES: dict[str, Callable[[], Place]] = {
    "hall": hall,
    "corner": corner,
    "stadium": lambda: stadium(5000),
    "big-stadium": lambda: stadium(50_000),
}
