"""Carries the wave from chunk to chunk, in rounds, until no edge improves.

This runs on the client, and all that lasts from one round to the next is kept here. So the loss
of a worker costs only the tasks that it was running.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gridwave.dask._geometry import Index, Patch
from gridwave.dask._problem import Problem
from gridwave.dask._progress import Meter
from gridwave.dask._runner import Runner
from gridwave.dask._seeds import Seeds, join, pick
from gridwave.dask._survey import Survey
from gridwave.dask._visit import Report, Visit

_VISITS_PER_THREAD = 4
"""A wider round keeps workers busy; a narrower one wastes less on values that will improve."""


@dataclass
class _Chunk:
    """A chunk that the wave has reached."""

    edge: list[Patch]
    """The best values yet of its outermost cells."""
    fences: list[Patch] = field(default_factory=list)
    seeds: list[Seeds] = field(default_factory=list)
    """What its next visit starts from."""


class Wave:
    """The search over chunks."""

    def __init__(self, problem: Problem, surveys: dict[Index, Survey]) -> None:
        self._problem = problem
        self._surveys = surveys
        self._reached: dict[Index, _Chunk] = {}
        self._waiting: dict[Index, float] = {}
        """For each chunk that needs a visit, its key: the least value of its seeds."""
        for index, sources in problem.sources.items():
            self._queue(index, sources)
        for index, survey in surveys.items():
            if survey.marked:
                self._reach(index)
                self._waiting[index] = 0.0

    def spread(self, runner: Runner, meter: Meter) -> dict[Index, list[Patch]]:
        """Returns the final values of the outermost cells of each chunk that is reached."""
        while self._waiting:
            chosen = self._choose(runner.threads())
            tasks = {index: self._task(index) for index in chosen}
            reports: dict[Index, Report] = runner.run("visit", tasks)
            # A chunk's own findings go first, so that it isn't visited again for what it knows.
            for index, report in reports.items():
                self._keep(index, report)
            for index, report in reports.items():
                self._pass_on(index, report)
                meter.cells_solved += report.cells_solved
                meter.bytes_moved += tasks[index][0].nbytes + report.nbytes
            meter.rounds += 1
            meter.visits += len(tasks)
            meter.reached, meter.waiting = len(self._reached), len(self._waiting)
            meter.report()
        return {index: chunk.edge for index, chunk in self._reached.items()}

    def _choose(self, threads: int) -> list[Index]:
        """The next round's chunks: lowest key first, but none that a neighbour may yet improve."""
        keys = self._waiting
        width = max(_VISITS_PER_THREAD * threads, len(keys) // 4)
        chosen: dict[Index, None] = {}
        for i, j in sorted(keys, key=keys.__getitem__):
            beside = (i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)
            if not any(n in chosen or keys.get(n, math.inf) < keys[i, j] for n in beside):
                chosen[i, j] = None
                if len(chosen) == width:
                    break
        return list(chosen)

    def _task(self, index: Index) -> tuple[Any, ...]:
        """Takes a chunk off the waiting list, and makes the task that visits it."""
        problem, chunk = self._problem, self._reached[index]
        frame = problem.layout.frame(index)
        margin = [
            part
            for neighbour, shift in problem.layout.neighbours(index)
            for patch in self._surveys[neighbour].rim
            if (part := patch.shifted(shift).within(frame))
        ]
        box, seeds = problem.layout.box(index), join(chunk.seeds)
        visit = Visit(problem.terrain, problem.solver, box, frame, margin, seeds, chunk.fences)
        chunk.seeds.clear()
        del self._waiting[index]
        needs_mask = self._surveys[index].marked and not chunk.fences
        return (visit, *problem.keys(index, with_mask=needs_mask))

    def _keep(self, index: Index, report: Report) -> None:
        chunk = self._reached[index]
        chunk.fences = report.fences
        for seam in report.seams:
            for side in chunk.edge:
                if part := side.box.overlap(seam.box):
                    np.minimum(side[part], seam[part], out=side[part])

    def _pass_on(self, index: Index, report: Report) -> None:
        layout = self._problem.layout
        for neighbour, shift in layout.neighbours(index):
            box = layout.box(neighbour)
            for seam in report.seams:
                if offer := seam.shifted(-shift).within(box):
                    self._offer(neighbour, offer)

    def _offer(self, index: Index, offer: Patch) -> None:
        """Queues a chunk for those of the offered values that improve its edge."""
        if index not in self._reached and offer.values.min() == math.inf:
            return
        for side in self._reach(index).edge:
            if part := offer.within(side.box):
                known = side[part.box]
                better = part.values < known
                if better.any():
                    np.minimum(known, part.values, out=known)
                    self._queue(index, pick(part, better))

    def _queue(self, index: Index, seeds: Seeds) -> None:
        self._reach(index).seeds.append(seeds)
        self._waiting[index] = min(self._waiting.get(index, math.inf), float(seeds.values.min()))

    def _reach(self, index: Index) -> _Chunk:
        if index not in self._reached:
            sides = self._problem.layout.box(index).rim(self._problem.solver.reach)
            self._reached[index] = _Chunk([Patch(s, np.full(s.shape, np.inf)) for s in sides])
        return self._reached[index]
