"""Cells that a solve starts from, each with its value."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._geometry import Patch
from gridwave.dask._terrain import Terrain


@dataclass(frozen=True, eq=False)
class Seeds:
    """An ``(n, 2)`` array of cells of the whole raster, and their ``n`` values."""

    cells: NDArray[np.int64]
    values: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, which: NDArray[Any]) -> Seeds:
        return Seeds(self.cells[which], self.values[which])

    @property
    def nbytes(self) -> int:
        return self.cells.nbytes + self.values.nbytes


NO_SEEDS = Seeds(np.empty((0, 2), np.int64), np.empty(0))


def join(parts: Iterable[Seeds]) -> Seeds:
    parts = [NO_SEEDS, *parts]
    return Seeds(
        np.concatenate([part.cells for part in parts]),
        np.concatenate([part.values for part in parts]),
    )


def pick(patch: Patch, chosen: NDArray[np.bool_]) -> Seeds:
    """The chosen cells of a patch, with their values."""
    rows, cols = np.divmod(np.flatnonzero(chosen), chosen.shape[1])
    cells = np.column_stack([rows + patch.box.top, cols + patch.box.left])
    return Seeds(cells, patch.values[rows, cols])


class Marks:
    """The open cells that a mask picks.

    A list of them could be far larger than the chunk, so a solve starts from their outline alone,
    and the cells inside are set to 0 afterwards.
    """

    def __init__(self, terrain: Terrain, chunk: Patch, mask: NDArray[Any]) -> None:
        self._box = chunk.box
        self._picked = np.logical_and(np.ma.filled(mask, False), terrain.is_open(chunk.values))

    def __bool__(self) -> bool:
        return bool(self._picked.any())

    def outline(self, reach: int) -> Seeds:
        """The picked cells from which a move may lead to one that isn't."""
        inner = self._picked
        for _ in range(reach):
            columns = inner[:-2] & inner[1:-1] & inner[2:]
            inner = columns[:, :-2] & columns[:, 1:-1] & columns[:, 2:]
        outer = self._picked.copy()
        outer[reach:-reach, reach:-reach] &= ~inner
        return pick(Patch(self._box, np.broadcast_to(0.0, outer.shape)), outer)

    def fill_in(self, field: Patch) -> None:
        np.copyto(field[self._box], 0, where=self._picked)
