"""Runs tasks on some chunks, with whichever scheduler Dask is set to use."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from typing import Any

import dask
import dask.array as da
from dask.base import get_scheduler
from dask.core import get_dependencies
from dask.system import CPU_COUNT
from dask.task_spec import Task, TaskRef

from gridwave.dask._geometry import Index


def as_layer(name: str, tasks: dict[Index, tuple[Any, ...]]) -> dict[Any, Any]:
    """A graph, from tasks of the form ``(function, *keys of chunks)``."""
    return {
        (name, *index): Task((name, *index), function, *map(TaskRef, keys))
        for index, (function, *keys) in tasks.items()
    }


class Runner:
    """Optimises the inputs' graphs once, so that a round costs only what its own chunks do."""

    def __init__(self, arrays: Sequence[da.Array]) -> None:
        self._graph: dict[Any, Any] = {}
        for array in dask.optimize(*arrays):
            self._graph.update(array.__dask_graph__())
        self._get = get_scheduler(collections=arrays)

    def threads(self) -> int:
        """How many tasks can run at once. Asked each time, since a cluster may grow."""
        client = getattr(self._get, "__self__", None)
        if client is not None and hasattr(client, "nthreads"):
            return max(sum(client.nthreads().values()), 1)
        return int(dask.config.get("num_workers", None) or CPU_COUNT)

    def run(self, label: str, tasks: dict[Index, tuple[Any, ...]]) -> dict[Index, Any]:
        """Runs a task for each of some chunks, and returns their results."""
        name = f"gridwave-{label}-{uuid.uuid4().hex}"
        graph = as_layer(name, tasks)
        keys = list(graph)
        needed = [key for task in tasks.values() for key in task[1:]]
        while needed:
            key = needed.pop()
            # A key that has no task is that of a chunk persisted on the cluster.
            if key not in graph and key in self._graph:
                graph[key] = self._graph[key]
                needed.extend(get_dependencies(self._graph, key))
        return dict(zip(tasks, self._get(graph, keys), strict=True))
