"""Boxes of cells, arrays that know their place, and the cuts between chunks.

Everything is in the whole raster's coordinates.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Index = tuple[int, int]
"""A chunk's place among the chunks."""

MARGIN = 4
"""How many cells of its neighbours a chunk is solved with.

The result would be exact with only as many as one move crosses. With a few more, a route that
weaves along the cut between two chunks is found in one visit, and not in one for each crossing.
"""


class Box(NamedTuple):
    """A rectangle of cells; `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def overlap(self, other: Box) -> Box | None:
        top, bottom = max(self.top, other.top), min(self.bottom, other.bottom)
        if top >= bottom:
            return None
        left, right = max(self.left, other.left), min(self.right, other.right)
        return Box(top, left, bottom, right) if left < right else None

    def grown(self, cells: int) -> Box:
        return Box(self.top - cells, self.left - cells, self.bottom + cells, self.right + cells)

    def rim(self, width: int) -> list[Box]:
        """Disjoint boxes that cover the cells at most `width` deep."""
        top, left, bottom, right = self
        if min(self.shape) <= 2 * width:
            return [self]
        return [
            Box(top, left, top + width, right),
            Box(bottom - width, left, bottom, right),
            Box(top + width, left, bottom - width, left + width),
            Box(top + width, right - width, bottom - width, right),
        ]


@dataclass(frozen=True, eq=False)
class Patch:
    """The values of the cells in a box."""

    box: Box
    values: NDArray[Any]

    def __getitem__(self, part: Box) -> NDArray[Any]:
        top, left = self.box.top, self.box.left
        return self.values[part.top - top : part.bottom - top, part.left - left : part.right - left]

    def shifted(self, cols: int) -> Patch:
        top, left, bottom, right = self.box
        return Patch(Box(top, left + cols, bottom, right + cols), self.values) if cols else self

    def within(self, box: Box) -> Patch | None:
        """A view of the part that lies in `box`."""
        part = self.box.overlap(box)
        return None if part is None else Patch(part, self[part])


def total_bytes(patches: Sequence[Patch]) -> int:
    return sum(patch.values.nbytes for patch in patches)


def recut(chunks: Sequence[Sequence[int]], wraps: bool) -> tuple[tuple[int, ...], ...]:
    """New chunk sizes, each at least a margin thick.

    On a map that wraps, they are also narrow enough that a chunk's two margins never meet.
    """
    heights, widths = map(_thickened, chunks)
    cols = sum(widths)
    if not wraps or max(widths) + 2 * MARGIN < cols:
        return heights, widths
    if cols > 4 * MARGIN + 1:
        return heights, (cols // 2, cols - cols // 2)
    return (sum(heights),), (cols,)


def _thickened(sizes: Sequence[int]) -> tuple[int, ...]:
    merged = [0]
    for size in sizes:
        if merged[-1] >= MARGIN:
            merged.append(0)
        merged[-1] += size
    if merged[-1] < MARGIN:
        merged[-2:] = [sum(merged[-2:])]
    return tuple(merged)


class Layout:
    """Where a raster is cut into chunks, none of them empty. If it `wraps`, its sides meet."""

    def __init__(self, heights: Sequence[int], widths: Sequence[int], wraps: bool = False) -> None:
        # A single chunk is joined to itself by the engine.
        self._wraps = wraps and len(widths) > 1
        self._row_cuts = [0, *accumulate(map(int, heights))]
        self._col_cuts = [0, *accumulate(map(int, widths))]
        self._down, self._across = len(heights), len(widths)

    def __len__(self) -> int:
        return self._down * self._across

    def __iter__(self) -> Iterator[Index]:
        return product(range(self._down), range(self._across))

    def box(self, index: Index) -> Box:
        i, j = index
        rows, cols = self._row_cuts, self._col_cuts
        return Box(rows[i], cols[j], rows[i + 1], cols[j + 1])

    def frame(self, index: Index) -> Box:
        """The chunk with its margin, which ends where the chunks next to it do."""
        i, j = index
        rows, cols = self._row_cuts, self._col_cuts
        wide = self.box(index).grown(MARGIN)
        return Box(
            max(wide.top, rows[max(i - 1, 0)]),
            wide.left if self._wraps else max(wide.left, cols[max(j - 1, 0)]),
            min(wide.bottom, rows[min(i + 2, self._down)]),
            wide.right if self._wraps else min(wide.right, cols[min(j + 2, self._across)]),
        )

    def neighbours(self, index: Index) -> list[tuple[Index, int]]:
        """The chunks around this one, each with the columns that shift it across the seam."""
        i, j = index
        rows = range(max(i - 1, 0), min(i + 2, self._down))
        cols = [col for col in (j - 1, j, j + 1) if self._wraps or 0 <= col < self._across]
        return [
            ((row, col % self._across), col // self._across * self._col_cuts[-1])
            for row, col in product(rows, cols)
            if (row, col) != index
        ]

    def group(self, cells: NDArray[np.int64]) -> dict[Index, NDArray[np.intp]]:
        """For each chunk that holds any of `cells`, their positions in that array."""
        i = np.searchsorted(self._row_cuts, cells[:, 0], side="right") - 1
        j = np.searchsorted(self._col_cuts, cells[:, 1], side="right") - 1
        numbers = i * self._across + j
        order = np.argsort(numbers, kind="stable")
        found, firsts = np.unique(numbers[order], return_index=True)
        return {
            divmod(int(number), self._across): positions
            for number, positions in zip(found, np.split(order, firsts[1:]), strict=True)
        }
