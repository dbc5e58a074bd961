"""Reads the cells of a chunk as walls and costs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._geometry import Box, Patch


def cells_of(values: NDArray[Any]) -> NDArray[Any]:
    """The booleans or costs, without any heights that travel with them."""
    return values["cell"] if values.dtype.names else values


@dataclass(frozen=True)
class Terrain:
    """What a raster's numbers mean."""

    dtype: np.dtype[Any]
    walls: tuple[float, ...]
    """The values that are walls, besides NaN and +inf."""
    allows_zero: bool

    @property
    def plain(self) -> bool:
        return (self.dtype["cell"] if self.dtype.names else self.dtype).kind == "b"

    def read(self, cells: NDArray[Any]) -> NDArray[Any]:
        """Booleans, or costs with NaN or +inf in every wall. Copies only to put walls in."""
        if isinstance(cells, np.ma.MaskedArray):
            data, walls = cells.data, [np.ma.getmaskarray(cells)]
        else:
            data, walls = np.asarray(cells), []
        walls += [data == wall for wall in self.walls]
        if not walls:
            return data
        data = data.astype(self.dtype_with_walls())
        for wall in walls:
            np.putmask(data, wall, False if self.plain else np.inf)
        return data

    def is_open(self, cells: NDArray[Any]) -> NDArray[np.bool_]:
        cells = cells_of(self.read(cells))
        return cells if self.plain else np.isfinite(cells)

    def assemble(self, box: Box, patches: Iterable[Patch]) -> Patch:
        """The cells of `box`, read from patches that cover it between them."""
        whole = Patch(box, np.empty(box.shape, self.dtype_with_walls()))
        for patch in patches:
            if part := patch.box.overlap(box):
                whole[part][...] = self.read(patch[part])
        return whole

    def dtype_with_walls(self) -> np.dtype[Any]:
        """The smallest type that holds every cost exactly, and a wall."""
        holds_walls = self.plain or self.dtype.names
        return self.dtype if holds_walls else np.result_type(self.dtype, np.float32)
