"""The sources that a mask picks in one chunk."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._geometry import Patch
from gridwave.dask._seeds import Seeds, pick
from gridwave.dask._terrain import Terrain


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
