"""The jobs that every library is given, on maps made from fixed seeds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import gridwave as gw

Array = NDArray[Any]
Cell = tuple[int, int]


@dataclass(frozen=True)
class Job:
    """A full field from `start`, or with a `goal` one route. Diagonals may cut any corner."""

    name: str
    detail: str
    cells: Array
    start: Cell
    goal: Cell | None = None
    moves: int = 4
    model: Literal["mean", "enter"] = "mean"
    # Whether gridwave also gives each cell's next move, and whether it gets a prepared Grid.
    directions: bool = False
    prepared: bool = False

    @property
    def is_plain(self) -> bool:
        return bool(self.cells.dtype == bool)

    @property
    def adds_entered_cells(self) -> bool:
        """Whether a route costs the sum of the cells that it enters, as in most games."""
        return self.moves == 4 and (self.is_plain or self.model == "enter")

    def costs(self) -> Array:
        """The map as float64, with +inf in walls."""
        return np.where(self.cells, 1.0, np.inf) if self.is_plain else self.cells.astype(float)


def all_jobs(side: int, city_file: Path | None) -> list[Job]:
    town = gw.load(city_file).to_mask() if city_file else city(side)
    size = f"{side} \N{MULTIPLICATION SIGN} {side}"
    town_size = " \N{MULTIPLICATION SIGN} ".join(map(str, town.shape))
    centre, rooms, labyrinth = (side // 2, side // 2), dungeon(), maze(side // 2 - 1)
    square = central_cell(town)
    steps = gw.distance(town, square).values
    near = np.argwhere(steps == 50)
    goal = near[len(near) // 3]
    far = np.unravel_index(np.where(steps < town.size, steps, -1).argmax(), town.shape)
    return [
        Job("City", f"{town_size}, 4 moves", town, square),
        Job("City, diagonals", f"{town_size}, 8 moves", town, square, moves=8),
        Job("Flow field", "the city, 4 moves", town, square, directions=True),
        Job("Smooth costs", f"{size}, 8 moves", terrain(side), centre, moves=8),
        Job("Noisy costs", f"{size}, 4 moves", noise(side), centre, model="enter"),
        Job("Dungeon", "80 \N{MULTIPLICATION SIGN} 50, 4 moves", rooms, central_cell(rooms)),
        Job(
            "Maze",
            "{} \N{MULTIPLICATION SIGN} {}, 4 moves".format(*labyrinth.shape),
            labyrinth,
            (1, 1),
        ),
        Job("Short route", "50 steps in the city", town, square, (int(goal[0]), int(goal[1]))),
        Job(
            "Long route",
            "to the city's far end, 8 moves",
            town,
            square,
            (int(far[0]), int(far[1])),
            moves=8,
            prepared=True,
        ),
    ]


def central_cell(mask: Array) -> Cell:
    """The cell of the largest open region that is nearest to the middle of the map."""
    labels, _ = ndimage.label(mask)
    cells = np.argwhere(labels == np.bincount(labels[mask]).argmax())
    row, col = cells[np.abs(cells - np.array(mask.shape) // 2).sum(axis=1).argmin()]
    return int(row), int(col)


def city(side: int) -> Array:
    """Slanted blocks of buildings between streets, about a quarter of the ground built on."""
    rows, cols = np.indices((side, side))
    along, across = 0.94 * rows + 0.34 * cols, 0.94 * cols - 0.34 * rows + side
    is_built = np.random.default_rng(1).random((side, side)) < 0.6
    in_block = (along % 52 > 16) & (across % 38 > 14)
    open_ground: Array = ~(
        in_block & is_built[(along // 52).astype(int), (across // 38).astype(int)]
    )
    return open_ground


def terrain(side: int) -> Array:
    """Hills some tens of cells across, with costs from 1 to 10."""
    hills = ndimage.gaussian_filter(np.random.default_rng(2).random((side, side)), 16)
    costs: Array = 1 + 9 * (hills - hills.min()) / np.ptp(hills)
    return costs


def noise(side: int) -> Array:
    return np.random.default_rng(3).integers(1, 10, (side, side), dtype=np.uint8)


def dungeon(rows: int = 50, cols: int = 80) -> Array:
    """Rooms that don't overlap, each joined to the one before by a corridor with one bend."""
    rng = np.random.default_rng(4)
    rooms, corridors = np.zeros((2, rows, cols), bool)
    last = None
    for _ in range(60):
        height, width = rng.integers(6, 11, 2)
        top, left = rng.integers(1, rows - height), rng.integers(1, cols - width)
        if rooms[top - 1 : top + height + 1, left - 1 : left + width + 1].any():
            continue
        rooms[top : top + height, left : left + width] = True
        row, col = top + height // 2, left + width // 2
        if last is not None:
            corridors[min(row, last[0]) : max(row, last[0]) + 1, col] = True
            corridors[last[0], min(col, last[1]) : max(col, last[1]) + 1] = True
        last = row, col
    floor: Array = rooms | corridors
    return floor


def maze(side: int) -> Array:
    """Corridors one cell wide, dug depth first: the worst kind of map for gridwave's tiles."""
    rng = np.random.default_rng(5)
    dug = np.zeros((side, side), bool)
    dug[1, 1] = True
    trail = [(1, 1)]
    while trail:
        row, col = trail[-1]
        around = (row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)
        fresh = [(r, c) for r, c in around if 0 < r < side and 0 < c < side and not dug[r, c]]
        if not fresh:
            trail.pop()
            continue
        r, c = fresh[rng.integers(len(fresh))]
        dug[r, c] = dug[(row + r) // 2, (col + c) // 2] = True
        trail.append((r, c))
    return dug
