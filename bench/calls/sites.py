"""The maps, with their places and arrays, drawn from a seed and saved for every front end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridwave as gw

Array = NDArray[Any]
Rng = np.random.Generator
SIZES = {"small": (50, 80), "large": (1024, 1024)}


@dataclass
class Site:
    cells: Array
    cell_size: float | None = None
    elevation: Array | None = None
    # The north edge and a cell's side.
    degrees: tuple[float, float] | None = None
    # The pairs of places that a link joins.
    links: list[tuple[str, str]] = field(default_factory=list)
    # With a table, the cells are classes.
    table: dict[int, float] | None = None
    # Each cell with the one to its right.
    fences: Array | None = None
    places: dict[str, Any] = field(default_factory=dict)


def city(rng: Rng, rows: int, cols: int) -> Array:
    """Slanted buildings on about a quarter of the ground."""
    plot = min(40, rows // 4)
    y, x = np.indices((rows, cols))
    turn, length, width = rng.random((3, rows // plot + 1, cols // plot + 1))[
        :, y // plot, x // plot
    ]
    down, right = y % plot / plot - 0.5, x % plot / plot - 0.5
    sin, cos = np.sin(np.pi * turn), np.cos(np.pi * turn)
    is_open: Array = abs(right * cos + down * sin) > 0.2 + 0.25 * length
    is_open |= abs(down * cos - right * sin) > 0.1 + 0.2 * width
    is_open[::plot] = is_open[:, ::plot] = True
    return is_open


def maze(rng: Rng, rows: int, cols: int) -> Array:
    """A depth-first maze with corridors one cell wide."""
    unseen = {(row, col) for row in range(0, rows, 2) for col in range(0, cols, 2)} - {(0, 0)}
    is_open, trail = np.zeros((rows, cols), bool), [(0, 0)]
    is_open[::2, ::2] = True
    for pick in rng.integers(12, size=2 * len(unseen)).tolist():
        row, col = trail[-1]
        around = (row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)
        if ways := [cell for cell in around if cell in unseen]:
            trail.append(cell := ways[pick % len(ways)])
            unseen.remove(cell)
            is_open[(row + cell[0]) // 2, (col + cell[1]) // 2] = True
        else:
            trail.pop()
    return is_open


def smooth(rng: Rng, rows: int, cols: int) -> Array:
    """Waves between 0 and 1, some tens of cells long."""
    y, x = np.indices((rows, cols))
    waves = [
        np.sin(down * y + right * x + 99 * phase)
        for down, right, phase in rng.normal(0, 0.05, (8, 3))
    ]
    total: Array = np.sum(waves, axis=0)
    total -= total.min()
    total /= total.max()
    return total


def costs(rng: Rng, rows: int, cols: int) -> Array:
    return np.asarray(1 + 6 * smooth(rng, rows, cols) + 2 * rng.random((rows, cols)))


def plan(rng: Rng, rows: int, cols: int) -> Site:
    """A building on a sheet of paper: rooms of 5 m, with a door in each wall, and two exits."""
    room = min(50, rows // 4)
    margin, door = room // 2, room // 4
    ys, xs = range(margin, rows - 2, room), range(margin, cols - 2, room)
    is_open = np.ones((rows, cols), bool)
    is_open[ys, xs[0] : xs[-1] + 1] = is_open[ys[0] : ys[-1] + 1, xs] = False
    for y in ys[:-1]:
        for x in xs[:-1]:
            down, right = rng.integers(1, room - door, 2)
            is_open[y + down : y + down + door, x] = x > margin
            is_open[y, x + right : x + right + door] = y > margin
    exits = [[y, margin + 2 + step] for y in (ys[0], ys[-1]) for step in range(door)]
    is_open[tuple(np.transpose(exits))] = True
    return Site(is_open, cell_size=5 / room, places={"goal": exits})


def fenced(rng: Rng, rows: int, cols: int) -> Site:
    """A city with a fence on one side in forty. Each has a price, so that no place is cut off."""
    cells = city(rng, rows, cols)
    return Site(cells, fences=np.argwhere(rng.random((rows, cols - 1)) < 0.05))


def stack(rng: Rng, layers: int, rows: int, cols: int) -> Array:
    return np.stack([city(rng, rows, cols) for _ in range(layers)])


SITES: dict[str, Callable[[Rng, int, int], Site]] = {
    "city": lambda *size: Site(city(*size)),
    "links": lambda *size: Site(city(*size), links=[("fire", "middle"), ("near", "aside")]),
    "noise": lambda rng, *shape: Site(rng.random(shape) > 0.25),
    "maze": lambda *size: Site(maze(*size)),
    "floors": lambda rng, rows, cols: Site(
        stack(rng, 4, rows // 2, cols // 2), links=[("near", "middle"), ("middle", "aside")]
    ),
    "voxels": lambda rng, rows, cols: Site(stack(rng, 16, rows // 4, cols // 4)),
    "costs": lambda *size: Site(costs(*size)),
    "hills": lambda *size: Site(costs(*size), cell_size=30, elevation=400 * smooth(*size)),
    "degrees": lambda *size: Site(costs(*size), degrees=(55, 0.01)),
    "plan": plan,
    "cover": lambda *size: Site(np.floor(1 + 3.9 * smooth(*size)), table={1: 1, 2: 2, 3: 4, 4: 8}),
    "fenced": fenced,
}
# How far each place is along every axis but the last, and along that.
SHARES = {
    "start": (0.1, 0.1),
    "goal": (0.9, 0.85),
    "fire": (0.15, 0.9),
    "middle": (0.5, 0.5),
    "aside": (0.95, 0.2),
}


def largest_region(is_open: Array) -> Array:
    labels = gw.Grid(is_open).region_labels(moves=4 if is_open.ndim == 2 else 6)
    return np.asarray(is_open & (labels == np.bincount(labels[is_open], minlength=1).argmax()))


def pick_places(rng: Rng, cells: Array, needs_room: bool) -> dict[str, Any]:
    """Places that can reach each other, perhaps even for a wide walker."""
    is_open = np.isfinite(cells) & (cells > 0)
    is_usable = largest_region(is_open)
    if needs_room:
        is_usable = largest_region(is_usable & (gw.Grid(is_open).wall_distance() > 1.5))
        is_usable[-1] = is_usable[:, -1] = False
    usable = np.argwhere(is_usable)

    def nearest(among: Array, point: Array) -> Any:
        # The right layer matters most, since a link must reach each one that is used.
        away = (among - point) * [1e4, 1, 1][-cells.ndim :]
        return among[np.square(away).sum(axis=1).argmin()].tolist()

    def at(down: float, right: float) -> Array:
        shares = [down] * (cells.ndim - 1) + [right] + rng.uniform(-0.04, 0.04, cells.ndim)
        return np.asarray(shares * cells.shape)

    places = {name: nearest(usable, at(*shares)) for name, shares in SHARES.items()}
    step = np.array([0, 9, 12][-cells.ndim :])
    places["near"] = nearest(usable, places["start"] + step)
    places["two"] = [places["goal"], places["aside"]]
    places["many"], places["others"] = rng.choice(usable, (2, 30), replace=False).tolist()
    places["key"], places["door"] = {"red": places["aside"]}, {"red": places["goal"]}
    places["gates"] = {"cells": places["others"], "start": 5, "end": 500}
    if len(walls := np.argwhere(~is_open)):
        places["wall"], places["walls"] = (
            nearest(walls, at(0.8, 0.8)),
            rng.choice(walls, 9).tolist(),
        )
    return places


def save_site(
    name: str, size: str, seed: int, folder: Path
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A map as the front ends are told of it, and the places and arrays that its cases may name."""

    def saved(part: str, array: Array) -> dict[str, Any]:
        path = folder / f"{name}-{size}-{part}.npy"
        np.save(path, array)
        return {"npy": str(path), "dtype": array.dtype.name}

    # Every map starts from the same seed, so that neighbouring cases share ground and places.
    site = SITES[name](np.random.default_rng(seed), *SIZES[size])
    rng, shape = np.random.default_rng(seed), site.cells.shape
    named = pick_places(rng, site.cells, name in ("city", "links", "fenced")) | site.places
    described: dict[str, Any] = {
        "cells": saved("cells", site.cells),
        "shape": shape,
        "cell_size": site.cell_size,
        "elevation": None if site.elevation is None else saved("elevation", site.elevation),
        "degrees": site.degrees,
        "links": [[named[one], named[other], 5] for one, other in site.links],
        "table": site.table,
        "fences": [] if site.fences is None else site.fences.tolist(),
    }
    if name == "city":
        named["steps"] = saved("steps", np.zeros(shape, np.int32))
        named["flood"] = saved("flood", 4 * sum(shape) * smooth(rng, *shape))
        named["offsets"] = saved("offsets", rng.integers(20, size=30).astype(float))
        lines = ["".join(row) for row in np.where(site.cells, ".", "@")]
        header = ["type octile", f"height {shape[0]}", f"width {shape[1]}", "map"]
        (path := folder / f"city-{size}.map").write_text("\n".join([*header, *lines, ""]))
        described["text"] = str(path)
    return described, named
