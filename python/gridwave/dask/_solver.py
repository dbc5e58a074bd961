"""Calls the engine on a part of the raster, so that it rounds as it would on the whole.

A float field is the fixed point of one expression for a step, wherever the map is cut. But the
engine counts whole moves where it can, and scales them afterwards, which rounds differently. It
decides that from the start values, so the choice is made here once, for all chunks.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave.dask._errors import bad, relocated
from gridwave.dask._geometry import Box, Patch
from gridwave.dask._ground import Globe, prepared
from gridwave.dask._seeds import Seeds
from gridwave.dask._terrain import Terrain, cells_of

_TOLERANCE = 1e-9
"""As in the engine, lengths this close are equal, and a value this close to `limit` is in it."""


@dataclass(frozen=True, eq=False)
class Solver:
    """The rules of a search. Values are in its own units until `finish` scales them."""

    options: dict[str, Any]
    """The keywords for `gridwave.distance`, except `limit`."""
    dtype: np.dtype[Any]
    """The type of the result."""
    limit: float
    adds_lengths: bool
    """Whether to make the engine add floats on each chunk, as it would on the whole raster."""
    counts_steps: bool
    """Whether values are numbers of equally long steps."""
    scale: float = 1.0
    globe: Globe | None = None

    @property
    def reach(self) -> int:
        """The most rows or columns that a move crosses."""
        return 2 if self.options["moves"] == 16 else 1

    @classmethod
    def plan(
        cls,
        terrain: Terrain,
        globe: Globe | None,
        starts: NDArray[np.float64],
        dtype: Any,
        **options: Any,
    ) -> Solver:
        """Has the engine check the options, on a map of one cell."""
        plain = terrain.plain
        cell = prepared(Patch(Box(0, 0, 1, 1), np.ones((1, 1), terrain.dtype_with_walls())), globe)

        def result_type(starts: NDArray[np.float64], **changes: Any) -> np.dtype[Any]:
            sources, asked = np.zeros((len(starts), 2), np.int64), options | changes
            try:
                return gridwave.distance(cell, sources, start_values=starts, **asked).values.dtype
            except ValueError as error:
                # The error names the cell of this trial map, which means nothing to the user.
                message = str(error).replace(" (0, 0)", "")
                raise bad(getattr(error, "option", None), message) from None

        dtype = result_type(starts, dtype=dtype)
        integers = result_type(starts) == np.int32
        limit = options.pop("limit")
        limit = math.inf if limit is None else float(limit)
        has_slopes = options["walk"] is not None or options["max_slope"] is not None
        if not integers and (globe or has_slopes or options["moves"] == 16):
            # The engine never counts these moves.
            return cls(options, dtype, limit, False, False, globe=globe)
        height, width = gridwave.Grid(cell, cell_size=options["cell_size"]).cell_size
        square = abs(height - width) <= _TOLERANCE * max(height, width)
        uniform = square and result_type(np.zeros(1), cell_size=1) == np.int32
        if integers:
            return cls(options, dtype, _last_integer(limit), False, counts_steps=True)
        if uniform and not starts.any():
            steps = np.floor(_with_tolerance(limit) / height)
            return cls(options | {"cell_size": 1}, dtype, steps, False, True, scale=height)
        # With longer diagonals, the engine can recover the counts of moves from a chunk's seeds.
        adds_lengths = plain and square and (uniform or not _counts_moves(starts, options))
        return cls(options, dtype, limit, adds_lengths, counts_steps=False)

    def search(self, ground: Patch, seeds: Seeds) -> Patch:
        """The field of `seeds`, as int32 or float64."""
        return Patch(ground.box, self._solve(ground, seeds, None))

    def finish(self, ground: Patch, seeds: Seeds) -> NDArray[Any]:
        """The field of `seeds`, as the result holds it."""
        if not seeds:
            return self.unreached(*ground.box.shape)
        if self.dtype == np.float64:
            values = self._solve(ground, seeds, np.float64)
            return values if self.scale == 1 else np.multiply(values, self.scale, out=values)
        values = self._solve(ground, seeds, None)
        return values if values.dtype == np.int32 else _as_integers(Patch(ground.box, values))

    def unreached(self, rows: int, cols: int) -> NDArray[Any]:
        return np.full((rows, cols), _nothing(self.dtype), self.dtype)

    def _solve(self, ground: Patch, seeds: Seeds, dtype: Any) -> NDArray[Any]:
        cells, options = cells_of(ground.values), self.options
        # A value that would overflow now may yet be improved, so it must not be an error.
        fits = self.counts_steps and seeds.values.max() + cells.size < gridwave.UNREACHED
        if self.adds_lengths or (self.counts_steps and not fits):
            # These costs round as a plain map's moves do, and keep the engine in floats.
            cells = np.where(cells, np.float32(1), np.float32(np.inf))
            options = options | {"cost_model": "enter", "travel": "from"}
        # The engine refuses a negative limit that is below every start value.
        limit = max(self.limit, min(seeds.values.min(), 0))
        try:
            values = gridwave.distance(
                prepared(ground, self.globe, cells),
                seeds.cells - ground.box[:2],
                start_values=seeds.values,
                limit=limit,
                dtype=dtype,
                threads=1,
                **options,
            ).values
        except ValueError as error:
            raise relocated(error, ground.box) from None
        finally:
            # Dask's threads outlive the search, and it can neither count nor spill this memory.
            gridwave.release_scratch()
        if limit > self.limit or (self.counts_steps and not fits):
            last = self.limit if self.counts_steps else _with_tolerance(self.limit)
            values[values > last] = _nothing(values.dtype)
        return values


def _counts_moves(starts: NDArray[np.float64], options: dict[str, Any]) -> bool:
    """Whether these start values, tried in a walled-off cell, leave the engine counting moves."""
    cells = np.ones((64, 66), bool)
    cells[:, 64] = False

    def field(others: NDArray[np.float64]) -> NDArray[np.float64]:
        sources = [(0, 0)] + [(0, 65)] * len(others)
        values = gridwave.distance(cells, sources, start_values=[0, *others], **options).values
        return np.asarray(values[:, :64], np.float64)

    return np.array_equal(field(np.unique(starts)), field(np.zeros(0)))


def as_floats(values: NDArray[Any]) -> NDArray[np.float64]:
    """A copy of some of a field's values, with +inf where it is unreached."""
    # A column has a cache miss in every cell, so it is read only once.
    floats = values.astype(np.float64)
    if values.dtype == np.int32:
        floats[floats == gridwave.UNREACHED] = np.inf
    return floats


def _as_integers(field: Patch) -> NDArray[np.int32]:
    reached = np.isfinite(field.values)
    too_far = np.argwhere(reached & (field.values >= gridwave.UNREACHED))
    if len(too_far):
        raise bad(
            None,
            f"the distance of {{cell}} is past {gridwave.UNREACHED - 1}, the most that int32 "
            "holds; pass dtype=float, or a `limit`",
            too_far[0] + field.box[:2],
        )
    return np.where(reached, field.values, gridwave.UNREACHED).astype(np.int32)


def _nothing(dtype: np.dtype[Any]) -> float:
    return gridwave.UNREACHED if dtype == np.int32 else math.inf


def _last_integer(limit: float) -> float:
    """The largest integer within `limit`. The engine says whether the next one up still is."""
    below = float(np.floor(limit))
    if abs(below) >= gridwave.UNREACHED - 1:
        return below
    field = gridwave.distance([[True, True]], [(0, 0)], start_values=below, limit=limit)
    return below + 1 if field.reached[0, 1] else below


def _with_tolerance(limit: float) -> float:
    return limit + abs(limit) * _TOLERANCE
