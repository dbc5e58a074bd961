"""The lazy result: each chunk is solved on its own, from the final values of its edge."""

from __future__ import annotations

import uuid
from dataclasses import dataclass
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from gridwave.dask._geometry import Box, Index, Patch
from gridwave.dask._problem import Problem
from gridwave.dask._runner import as_layer
from gridwave.dask._seeds import NO_SEEDS, Marks, Seeds, join, pick
from gridwave.dask._solver import Solver
from gridwave.dask._survey import Survey, check_unchanged
from gridwave.dask._terrain import Terrain


def lazy_field(
    problem: Problem, surveys: dict[Index, Survey], edges: dict[Index, list[Patch]]
) -> da.Array:
    """One task for each chunk. A chunk that is not in `edges` is unreached, and is not read."""
    name = f"gridwave-distance-{uuid.uuid4().hex}"
    tasks: dict[Index, tuple[Any, ...]] = {}
    for index in problem.layout:
        box = problem.layout.box(index)
        if index in edges:
            sources = problem.sources.get(index, NO_SEEDS)
            known = surveys[index].checksum
            fill = _Fill(problem.terrain, problem.solver, box, edges[index], sources, known)
            tasks[index] = (fill, *problem.keys(index, with_mask=surveys[index].marked))
        else:
            tasks[index] = (partial(problem.solver.unreached, *box.shape),)
    graph = HighLevelGraph.from_collections(
        name, as_layer(name, tasks), dependencies=problem.arrays
    )
    return da.Array(graph, name, problem.grid.chunks, meta=np.empty((0, 0), problem.solver.dtype))


@dataclass(frozen=True, eq=False)
class _Fill:
    """The task that gives one chunk of the result."""

    terrain: Terrain
    solver: Solver
    box: Box
    edge: list[Patch]
    sources: Seeds
    checksum: int

    def __call__(self, cells: NDArray[Any], mask: NDArray[np.bool_] | None = None) -> NDArray[Any]:
        check_unchanged(self.box, self.checksum, cells, mask)
        seeds = [self.sources, *(pick(side, side.values < np.inf) for side in self.edge)]
        ground = Patch(self.box, self.terrain.read(cells))
        if mask is None:
            return self.solver.finish(ground, join(seeds))
        marks = Marks(self.terrain, Patch(self.box, cells), mask)
        values = self.solver.finish(ground, join([*seeds, marks.outline(self.solver.reach)]))
        marks.fill_in(Patch(self.box, values))
        return values
