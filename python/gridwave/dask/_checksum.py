"""Notices an input that changes between the passes, which would mix two maps in one field."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.dask._errors import bad
from gridwave.dask._geometry import Box


def checksum(*layers: NDArray[Any] | None) -> int:
    """A number that stands for the values of a chunk's layers, and for their masks."""
    total = 0
    for layer in layers:
        if layer is not None:
            for part in (np.ma.getdata(layer), np.ma.getmask(layer)):
                total = zlib.crc32(np.ascontiguousarray(part).view(np.uint8).data, total)
    return total


def check_unchanged(box: Box, known: int, *layers: NDArray[Any] | None) -> None:
    """Raises unless a chunk is as it was when it was first read."""
    if checksum(*layers) != known:
        raise bad(
            "grid",
            "the chunk that starts at {cell} has changed since the search first read it; "
            "keep the input as it is until the result is computed, or call distance() again",
            box[:2],
        )
