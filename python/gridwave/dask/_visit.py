"""One visit of the wave to one chunk: the task that runs on a worker.

A field is the least of the fields of its seeds, so a later visit solves only from the edge cells
that have improved. Most such visits change a sliver along one side. Each side therefore has a
fence: a line of cells a little way in, too thick for a move to cross, whose values are kept
between visits. If the strip up to the fence is solved and no cell of the fence improves, no cell
behind it can.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._geometry import Box, Patch, total_bytes
from gridwave.dask._seeds import Marks, Seeds, join
from gridwave.dask._solver import Solver, as_floats
from gridwave.dask._terrain import Terrain

_STRIPS_PER_SIDE = 16
"""A fence stands this fraction of the way into its chunk."""


@dataclass(eq=False)
class Report:
    """What a visit found."""

    fences: list[Patch]
    """Top, bottom, left and right."""
    seams: list[Patch] = field(default_factory=list)
    """Values on the chunk's outermost cells, and on the cells just outside them."""
    cells_solved: int = 0

    @property
    def nbytes(self) -> int:
        return total_bytes(self.fences) + total_bytes(self.seams)


@dataclass(frozen=True, eq=False)
class Visit:
    """Solves a chunk and its margin from `seeds`."""

    terrain: Terrain
    solver: Solver
    box: Box
    frame: Box
    margin: list[Patch]
    seeds: Seeds
    """The chunk's sources on its first visit, and the cells of its edge that have improved."""
    fences: list[Patch]
    """Empty on the first visit."""

    @property
    def nbytes(self) -> int:
        return total_bytes(self.margin) + total_bytes(self.fences) + self.seeds.nbytes

    def __call__(self, cells: NDArray[Any], mask: NDArray[np.bool_] | None = None) -> Report:
        chunk = Patch(self.box, cells)
        return self._visit_again(chunk) if self.fences else self._visit_first(chunk, mask)

    def _visit_first(self, chunk: Patch, mask: NDArray[np.bool_] | None) -> Report:
        report = Report([Patch(box, np.full(box.shape, np.inf)) for *_, box in self._sides()])
        if mask is None:
            values = self._solve(chunk, self.frame, self.seeds, report)
        else:
            marks = Marks(self.terrain, chunk, mask)
            seeds = join([self.seeds, marks.outline(self.solver.reach)])
            values = self._solve(chunk, self.frame, seeds, report)
            marks.fill_in(values)
        self._record(values, report)
        return report

    def _visit_again(self, chunk: Patch) -> Report:
        # Copied, since Dask may run a task twice.
        report = Report([Patch(fence.box, fence.values.copy()) for fence in self.fences])
        if seeds := self._settle_strips(chunk, report):
            self._record(self._solve(chunk, self.frame, seeds, report), report)
        return report

    def _settle_strips(self, chunk: Patch, report: Report) -> Seeds:
        """Solves each side's strip until a fence improves, and returns the seeds that are left."""
        seeds = self.seeds
        for (axis, line, strip, _), fence in zip(self._sides(), report.fences, strict=True):
            on_side = abs(seeds.cells[:, axis] - line) < self.solver.reach
            if not on_side.any():
                continue
            values = self._solve(chunk, strip, seeds[on_side], report)
            if (as_floats(values[fence.box]) < fence.values).any():
                break
            self._record(values, report)
            seeds = seeds[~on_side]
        return seeds

    def _sides(self) -> Iterator[tuple[int, int, Box, Box]]:
        """For each side: the axis that is fixed along it, at what, its strip, and its fence."""
        box, frame, reach = self.box, self.frame, self.solver.reach
        down, across = (length // _STRIPS_PER_SIDE for length in box.shape)

        def rows(top: int, bottom: int) -> Box:
            return Box(max(top, frame.top), frame.left, min(bottom, frame.bottom), frame.right)

        def cols(left: int, right: int) -> Box:
            return Box(frame.top, max(left, frame.left), frame.bottom, min(right, frame.right))

        at = box.top + down
        yield 0, box.top, rows(frame.top, at + reach), rows(at, at + reach)
        at = box.bottom - reach - down
        yield 0, box.bottom - 1, rows(at, frame.bottom), rows(at, at + reach)
        at = box.left + across
        yield 1, box.left, cols(frame.left, at + reach), cols(at, at + reach)
        at = box.right - reach - across
        yield 1, box.right - 1, cols(at, frame.right), cols(at, at + reach)

    def _solve(self, chunk: Patch, window: Box, seeds: Seeds, report: Report) -> Patch:
        ground = self.terrain.assemble(window, [chunk, *self.margin])
        report.cells_solved += ground.values.size
        return self.solver.search(ground, seeds)

    def _record(self, values: Patch, report: Report) -> None:
        for fence in report.fences:
            if part := values.box.overlap(fence.box):
                np.minimum(fence[part], as_floats(values[part]), out=fence[part])
        for seam in self.box.grown(self.solver.reach).rim(2 * self.solver.reach):
            if part := values.box.overlap(seam):
                report.seams.append(Patch(part, as_floats(values[part])))
