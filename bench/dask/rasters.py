"""Seeded rasters of any size, made chunk by chunk."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Workload:
    name: str
    moves: int
    dtype: type
    cells: Callable[[Array, Array, int], Array]
    """From a chunk's row numbers and column numbers, and the raster's side."""

    def raster(self, side: int, chunk: int) -> da.Array:
        numbers = da.arange(side, chunks=chunk)
        meta: Array = np.empty((0, 0), self.dtype)
        return da.blockwise(self.cells, "ij", numbers, "i", numbers, "j", side, None, meta=meta)


def source(side: int) -> tuple[int, int]:
    """Off the centre, and on no seam."""
    return side * 37 // 100, side * 42 // 100


def _hills(rows: Array, cols: Array, side: int, width: int) -> Array:
    """Random heights from 0 to 1, `width` cells apart, with straight slopes between them."""
    knots = np.random.default_rng(width).random((side // width + 2,) * 2, np.float32)
    (i, down), (j, across) = np.divmod(rows, width), np.divmod(cols, width)
    knots, i = knots[i[0] : i[-1] + 2], i - i[0]
    lines = knots[:, j] + (knots[:, j + 1] - knots[:, j]) * (across / width).astype(np.float32)
    heights: Array = np.diff(lines, axis=0)[i]
    heights *= (down / width).astype(np.float32)[:, np.newaxis]
    heights += lines[i]
    return heights


def _islands(rows: Array, cols: Array, side: int) -> Array:
    row, col = source(side)
    near_source = (abs(rows - row) < 100)[:, np.newaxis] & (abs(cols - col) < 100)
    is_open: Array = (_hills(rows, cols, side, 23) > 0.33) | near_source
    return is_open


def _smooth(rows: Array, cols: Array, side: int) -> Array:
    costs: Array = 1 + 4 * (_hills(rows, cols, side, 61) + _hills(rows, cols, side, 499))
    return costs


def _classes(rows: Array, cols: Array, side: int) -> Array:
    classes: Array = np.rint(_smooth(rows, cols, side)).astype(np.uint8)
    return classes


def _noise(rows: Array, cols: Array, side: int) -> Array:
    random = np.random.default_rng([rows[0], cols[0]])
    return 1 + 8 * random.random((len(rows), len(cols)), np.float32)


PLAIN = Workload("plain, a fifth walls, 4 moves", 4, bool, _islands)
SMOOTH = Workload("smooth costs from 1 to 9, 8 moves", 8, np.float32, _smooth)
NOISE = Workload("white-noise costs from 1 to 9, 8 moves", 8, np.float32, _noise)
CLASSES = Workload("nine classes of cost, 8 moves", 8, np.uint8, _classes)
