"""Tidies inputs that the native module doesn't read in place, such as lists and masked arrays."""

import numbers
import operator
import os
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._native import UNREACHED, Grid
from gridwave._xarray import NOWHERE, Layout, to_grid, unlabelled

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]


class OffMapError(IndexError, ValueError):
    """An index off the map. Indexing should raise IndexError, and other places raise ValueError."""


def _is_labelled_or_lazy(value: object) -> bool:
    """Whether `value` is xarray's or Dask's, told without importing either."""
    return any(base.__module__.split(".")[0] in ("xarray", "dask") for base in type(value).__mro__)


def labelled_grid(
    value: object, costs: bool, cells: tuple[Any, ...], place: tuple[Any, ...]
) -> Grid | None:
    """The Grid of a `DataArray`, or None for any other array. The tuples hold Grid's options."""
    if not _is_labelled_or_lazy(value):
        return None
    names = "table", "wall", "solid", "cell_size", "transform", "crs"
    options = {name: v for name, v in zip(names, cells + place, strict=True) if v is not None}
    make: Any = Grid.from_classes if "table" in options else Grid.from_costs if costs else Grid
    return to_grid(value, make, **options)


def map_arrays(
    value: object, wall: object, solid: object, costs: bool
) -> tuple[Array, Mask | None, Mask | None]:
    """A map as booleans (True is open) or costs, then the masks of its walls and solid walls."""
    if isinstance(value, str | os.PathLike):
        raise TypeError("`grid` must be an array: gw.load reads a file, gw.Grid.from_text a string")
    if isinstance(value, Grid):
        # Reading it as an array would lose its cell size and coordinates.
        raise TypeError("this is a Grid already: edit it, or pass its .to_mask() or .to_costs()")
    cells, no_data = _split(value, "grid")
    if cells.ndim not in (2, 3):
        shapes = "two dimensions, (rows, cols), or three, (layers, rows, cols)"
        raise _bad("grid", f"has shape {cells.shape}, but a map has {shapes}")
    if costs and cells.dtype == bool:
        raise TypeError("costs must be numbers, not booleans: pass a mask to gw.Grid")

    walls = None if wall is None else _matching(cells, wall, "wall")
    solids = _either(no_data, None if solid is None else _matching(cells, solid, "solid"))
    if walls is None or costs:
        return cells, walls, solids
    if cells.dtype.kind == "f":
        walls = walls | (cells == np.inf)
        solids = _either(solids, np.isnan(cells))
    return ~walls, None, solids


def places(value: object, name: str, layout: Layout = NOWHERE, ndim: int = 2) -> Array:
    """Several places, as a boolean mask or as an int64 array with a row for each cell."""
    if isinstance(value, tuple) and len(value) == ndim and all(map(_is_vector, value)):
        # With two cells in it, np.nonzero's (rows, cols) would pass for two pairs.
        raise _bad(name, "looks like (rows, cols) from np.nonzero: pass the mask or np.argwhere's")
    if isinstance(value, Iterator | AbstractSet):
        value = list(value)
    cells, masked = _split(unlabelled(value, layout, name), name)
    if cells.dtype == bool and cells.ndim > 0:
        return cells if masked is None else cells & ~masked
    if cells.shape in ((0,), (0, ndim)):
        return np.empty((0, ndim), np.int64)
    if cells.dtype.kind == "f" and cells.shape[-1:] == (2,) == (ndim,):
        raise float_cells(name, repr(value) if cells.size == 2 else f"{cells.dtype} pairs")
    if cells.dtype.kind not in "iu" or cells.ndim == 0:
        given = type(value).__name__ if cells.ndim == 0 else f"{cells.dtype} of shape {cells.shape}"
        form = "(row, col) pairs" if ndim == 2 else "(layer, row, col) triples"
        raise TypeError(f"`{name}` must be integer {form} or a boolean mask, not {given}")
    if masked is not None:
        raise _bad(name, "has masked coordinates")
    if cells.max(initial=0) > np.iinfo(np.int64).max:
        raise _bad(name, f"has the index {cells.max()}, which is off the map")
    return cells.astype(np.int64)


def spots(value: object) -> list[object]:
    """Places for a schedule, which knows no map: texts, lists of cells, or a mask's indices."""
    if isinstance(value, Iterator | AbstractSet):
        value = list(value)
    parts = value if isinstance(value, list | tuple) and value else [value]
    if all(isinstance(part, str) for part in parts):
        return list(parts)
    if hasattr(value, "__geo_interface__") or hasattr(value, "coords") or isinstance(value, dict):
        raise _bad(
            "place", "has coordinates, but a schedule knows no map: give cells or a plain mask"
        )
    width = 3 if _split(value, "place")[0].shape[-1:] == (3,) else 2
    cells = places(value, "place", ndim=width)
    if cells.dtype == bool and cells.ndim in (2, 3):
        return [(np.flatnonzero(cells).tolist(), cells.shape)]
    if cells.dtype == bool or cells.ndim > 2 or cells.shape[-1] != width:
        raise _bad("place", f"has shape {cells.shape}: give cells, or a mask of the map's shape")
    return [cells.reshape(-1, width).tolist()]


def float_cells(name: str, given: str) -> TypeError:
    """The error for floats in a cell's place, which are most often map coordinates."""
    return TypeError(
        f"`{name}` takes integer (row, col) pairs, not {given}: grid.cell(xy) gives the cell "
        "at a point in the map's coordinates, and int() makes an index of a whole float"
    )


def floats(value: object, name: str, layout: Layout = NOWHERE) -> NDArray[np.float64]:
    """Numbers as a new float64 array in row order, with NaN where they are masked or no data."""
    given, masked = _split(unlabelled(value, layout, name), name)
    if given.dtype == bool:
        raise TypeError(f"`{name}` must hold numbers, not booleans")
    copy = given.astype(np.float64, order="C")
    if masked is not None:
        copy[masked] = np.nan
    if name == "arrival" and given.dtype.kind == "i" and given.dtype.itemsize == 4:
        # The times may be an integer field, where UNREACHED means never, not a very late time.
        copy[given == UNREACHED] = np.nan
    return copy


def spans(key: Sequence[Any], shape: tuple[int, ...]) -> list[tuple[int, int, int]]:
    """The first index, the step and the count of the layers, rows and columns that a key picks."""
    parts = [*key, *[slice(None)] * (len(shape) - len(key))]
    picked = [_span(part, size) for part, size in zip(parts, shape, strict=True)]
    if any(span and span[0] >= size for span, size in zip(picked, shape, strict=True)):
        raise OffMapError(f"the index {tuple(key)} is off the map, of shape {shape}")
    picked = [range(1), *picked][-3:]  # A flat map is one layer.
    return [(max(span.start, 0), span.step if len(span) > 1 else 1, len(span)) for span in picked]


def edit_values(
    key: Any, value: object, count: int, shape: tuple[int, ...]
) -> tuple[NDArray[np.float64], bool]:
    """A number for each cell of `grid[key] = value`, and whether they were booleans."""
    if isinstance(key, str):
        raise _bad("value", f"must be one value for {key!r}; list the cells to give each its own")
    parts = key if isinstance(key, tuple | list) and len(key) <= len(shape) else (key,)
    is_block = any(isinstance(part, slice) for part in parts)
    wanted = np.broadcast_to(0, shape)[tuple(parts)].shape if is_block else (count,)
    given, masked = _split(value, "value")
    numbers = given.astype(np.float64, copy=masked is not None)
    if masked is not None:
        numbers[masked] = np.nan
    try:
        flat = np.broadcast_to(numbers, wanted).ravel()
    except ValueError:
        complaint = f"has shape {given.shape}: give one value, or one for each cell, as {wanted}"
        raise _bad("value", complaint) from None
    return np.require(flat, requirements=["C", "A"]), given.dtype == bool


def _span(part: Any, size: int) -> range:
    ends = (part.start, part.stop) if isinstance(part, slice) else (operator.index(part),)
    if any(end is not None and end < 0 for end in ends):
        raise _bad("index", f"is never negative, but this one is {part}")
    return range(*part.indices(size)) if isinstance(part, slice) else range(ends[0], ends[0] + 1)


def _split(value: Any, name: str) -> tuple[Array, Mask | None]:
    """An array of booleans or real numbers, and its mask if anything is masked."""
    if _is_labelled_or_lazy(value) and getattr(value, "chunks", None) is not None:
        raise TypeError(
            f"`{name}` is a Dask array: use gridwave.dask, or load it yourself with .compute()"
        )
    try:
        # np.asarray would drop the masks of a list of masked rows.
        has_masked_rows = isinstance(value, list | tuple) and any(map(np.ma.isMA, value))
        array = np.ma.stack(value) if has_masked_rows else np.asanyarray(value)
    except ValueError as error:
        raise _bad(name, f"is not rectangular: {error}") from None
    if array.dtype == object and all(isinstance(item, numbers.Real) for item in array.flat):
        array = _from_objects(array, name)
    if array.dtype.kind not in "biuf":
        given = f"an array of {array.dtype}" if array.ndim else type(value).__name__
        raise TypeError(f"`{name}` must hold booleans or real numbers, not {given}")
    return np.asarray(array), np.ma.getmaskarray(array) if np.ma.is_masked(array) else None


def _from_objects(array: Array, name: str) -> Array:
    """Python numbers, such as integers past 64 bits, in a dtype of NumPy's."""
    if all(isinstance(item, bool) for item in array.flat):
        return array.astype(bool)
    try:
        return array.astype(np.float64)
    except OverflowError:
        raise _bad(name, "holds a number too large for a 64-bit float") from None


def _matching(cells: Array, values: object, name: str) -> Mask:
    """Where `cells` holds one of `values`, or `values` itself if that is a mask of the map."""
    given, _ = _split(list(values) if isinstance(values, AbstractSet) else values, name)
    if given.ndim > 1:
        if given.dtype != bool or given.shape != cells.shape:
            raise _bad(
                name,
                f"must be values or a boolean mask of the map's shape {cells.shape}, "
                f"not {given.dtype} of shape {given.shape}",
            )
        return given
    if cells.dtype.kind == "f":
        # In the map's own precision, or a float32 no-data value such as -3.4e38 would never match.
        with np.errstate(over="ignore"):
            given = given.astype(cells.dtype)
    found = np.zeros(cells.shape, bool)
    for value in given.flat:
        found |= np.isnan(cells) if np.isnan(value) else cells == value
    return found


def _either(first: Mask | None, second: Mask | None) -> Mask | None:
    if first is None or second is None:
        return second if first is None else first
    return first | second


def _is_vector(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 1


def _bad(name: str, complaint: str) -> ValueError:
    """A ValueError with the attributes that the native module gives its own."""
    error = ValueError(f"`{name}` {complaint}")
    vars(error).update(option=name, cell=None)
    return error
