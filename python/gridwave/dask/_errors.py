"""Errors with the attributes of the native module's, in the whole raster's coordinates."""

from __future__ import annotations

from collections.abc import Iterable

from gridwave.dask._geometry import Box


def bad(option: str | None, message: str, cell: Iterable[int] | None = None) -> ValueError:
    """An error about `option`. The cell at fault takes the place of ``{cell}`` in the message."""
    place = None if cell is None else tuple(map(int, cell))
    error = ValueError(message if place is None else message.replace("{cell}", str(place)))
    vars(error).update(option=option, cell=place)
    return error


def relocated(error: ValueError, box: Box) -> ValueError:
    """The error of a solve of `box`, with its cell counted from the raster's corner."""
    cell = getattr(error, "cell", None)
    if cell is None:
        return error
    message = str(error).replace(str(cell), "{cell}")
    return bad(getattr(error, "option", None), message, (cell[0] + box.top, cell[1] + box.left))
