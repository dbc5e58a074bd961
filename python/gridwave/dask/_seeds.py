"""Cells that a solve starts from, each with its value."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._geometry import Patch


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
    cells = np.empty((len(rows), 2), np.int64)
    cells[:, 0] = rows + patch.box.top
    cells[:, 1] = cols + patch.box.left
    return Seeds(cells, patch.values[rows, cols])
