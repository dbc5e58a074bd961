"""Reads a `DataArray`'s cell size, origin and coordinate system from its labels.

Coordinates are read from `coords.variables`, since making a `DataArray` of each is far slower.
"""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from gridwave._crs import IDENTITY, WGS_84, Transform, to_wkt
from gridwave._native import Grid, _Frame

if TYPE_CHECKING:
    from collections.abc import Hashable

    from xarray import DataArray

UNEVEN = 1e-3
"""How far, in cells, a coordinate may stray from its place; stored ones are often rounded."""

_LONGITUDES, _LATITUDES = {"lon", "long", "longitude"}, {"lat", "latitude"}
_AXIS_NAMES = {
    "X": {"x", "east", "easting", "projection_x_coordinate", *_LONGITUDES},
    "Y": {"y", "north", "northing", "projection_y_coordinate", *_LATITUDES},
}
_METRES_IN = {
    **dict.fromkeys(("km", "kilometre", "kilometres", "kilometer", "kilometers"), "1000"),
    **dict.fromkeys(("ft", "foot", "feet"), "0.3048"),
    **dict.fromkeys(("mi", "mile", "miles"), "1609.344"),
    "cm": "0.01",
    "mm": "0.001",
}
_INDICES = (IDENTITY, (-0.5, 1.0, 0.0, -0.5, 0.0, 1.0))
"""The transforms of coordinates that only count the cells."""


def mapping_name(raster: DataArray) -> str | None:
    """The name of the coordinate that describes the projection, even if that has been dropped."""
    usual = "spatial_ref" if "spatial_ref" in raster.coords else None
    name: str | None = raster.encoding.get("grid_mapping", raster.attrs.get("grid_mapping", usual))
    return name


def _mapping(raster: DataArray) -> dict[Any, Any]:
    return _attrs(raster, mapping_name(raster))


def _attrs(raster: DataArray, name: Hashable) -> dict[Any, Any]:
    return raster.coords.variables[name].attrs if name in raster.coords else {}


def crs_of(raster: DataArray) -> str | None:
    """The coordinate system as WKT, if the labels name one."""
    mapping = _mapping(raster)
    for given in (mapping.get("spatial_ref"), mapping.get("crs_wkt"), raster.attrs.get("crs")):
        try:
            return to_wkt(given)
        except (TypeError, ValueError):
            continue
    return None


def transform_of(raster: DataArray) -> Transform | None:
    """Where the raster lies, if its cells are equal rectangles on a plane of x and y."""
    if raster.size == 0:
        return None
    stored = _stored_transform(raster)
    if stored is not None and _fits(stored, raster):
        found = stored
    elif {axis_of(raster, dim) for dim in raster.dims} == {"X", "Y"} or _plane_of(raster):
        try:
            found = _measured_transform(raster, stored)
        except ValueError:
            return None
    else:
        return None
    return None if found in _INDICES and not (crs_of(raster) or _plane_of(raster)) else found


def frame_of(raster: DataArray) -> _Frame | None:
    """The same, with its coordinate system."""
    transform = transform_of(raster)
    return None if transform is None else _Frame(raster.shape, transform, crs_of(raster))


def axis_of(raster: DataArray, dim: Hashable) -> str | None:
    """Whether a dimension runs along "X" or "Y", if its labels say."""
    attrs = _attrs(raster, dim)
    names = {str(name).lower() for name in (dim, attrs.get("axis"), attrs.get("standard_name"))}
    return next((axis for axis, known in _AXIS_NAMES.items() if names & known), None)


def _stored_transform(raster: DataArray) -> Transform | None:
    """The GeoTransform that GDAL's tools store with the projection, transposed if the array is."""
    try:
        x, a, b, y, d, e = map(float, _mapping(raster)["GeoTransform"].split())
    except (KeyError, ValueError, AttributeError):
        return None
    if not abs(a * b + d * e) < 1e-6 * np.hypot(a, d) * np.hypot(b, e):
        return None  # The cells are sheared.
    return (x, b, a, y, e, d) if axis_of(raster, raster.dims[0]) == "X" else (x, a, b, y, d, e)


def _fits(transform: Transform, raster: DataArray) -> bool:
    """Whether the coordinates agree with a stored transform, which slicing leaves out of date."""
    x, a, b, y, d, e = transform
    near = UNEVEN * min(np.hypot(a, d), np.hypot(b, e))
    # The diagonal crosses every row and every column, so it is enough to check its cells.
    longest = max(raster.shape)
    row, col = (np.arange(longest) * length // longest for length in raster.shape)
    picks = dict(zip(raster.dims, (row, col), strict=True))
    names = {dim: axis_of(raster, dim) for dim in raster.dims} | {"xc": "X", "yc": "Y"}
    # With no coordinates, only the file's own shape shows that nothing was cut away.
    if not names.keys() & raster.coords.keys():
        return _is_whole(raster)
    for name in names.keys() & raster.coords.keys():
        given = raster.coords.variables[name]
        if names[name] is None or given.dtype.kind not in "iuf":
            return False
        found = given.values[tuple(picks[dim] for dim in given.dims)]
        start, across, down = (x, a, b) if names[name] == "X" else (y, d, e)
        if not np.abs(start + across * (col + 0.5) + down * (row + 0.5) - found).max() <= near:
            return False
    return True


def _is_whole(raster: DataArray) -> bool:
    whole = raster.encoding.get("original_shape") or _mapping(raster).get("shape")
    # rioxarray does not note the shape that it read, but it does note the file.
    if whole is None and "rasterio_dtype" in raster.encoding and "rasterio" in sys.modules:
        open_raster = sys.modules["rasterio"].open
        with suppress(KeyError, OSError), open_raster(raster.encoding["source"]) as file:
            whole = file.shape
    return whole is not None and sorted(tuple(whole)[-2:]) == sorted(raster.shape)


def _measured_transform(raster: DataArray, stored: Transform | None) -> Transform:
    if not all(dim in raster.coords for dim in raster.dims):
        raise ValueError("a dimension has no coordinates")
    edges, steps = [], []
    for dim, size in zip(raster.dims, _measured_size(raster, stored), strict=True):
        first, last = raster.coords.variables[dim].values[[0, -1]].astype(np.float64).tolist()
        rises = last > first or (last == first and axis_of(raster, dim) == "X")
        steps.append(size if rises else -size)
        edges.append(first - steps[-1] / 2)
    if axis_of(raster, raster.dims[0]) == "X":
        return edges[0], 0.0, steps[0], edges[1], steps[1], 0.0
    return edges[1], steps[1], 0.0, edges[0], 0.0, steps[0]


def placing(raster: DataArray, cell_size: Any) -> dict[str, Any]:
    """The options that give a Grid the raster's coordinates. A given `cell_size` is kept."""
    transform, crs = transform_of(raster), crs_of(raster)
    if cell_size is None and _is_in_degrees(raster, crs):
        if transform is None or transform[2] or transform[4]:
            raise ValueError(
                "the map's coordinates are in degrees, but are not even rows of latitude by "
                "columns of longitude; transpose or resample it, or pass `cell_size`"
            )
        return {"transform": transform, "crs": crs or WGS_84}
    if cell_size is None:
        own_size = _cell_size_of(raster)
        crs = crs or _plane_of(raster)
        cell_size = own_size if transform is None else None
    place = {} if transform is None else {"transform": transform, "crs": crs}
    return {"cell_size": cell_size} | place


def _plane_of(raster: DataArray) -> str | None:
    """A system that says only the unit of the coordinates, if their labels name one."""
    units = {str(_attrs(raster, dim).get("units", "")).lower() for dim in raster.dims}
    metres = _METRES_IN.get(units.pop()) if len(units) == 1 else None
    return metres and f'LOCAL_CS["plane",UNIT["unit",{metres}]]'


def _cell_size_of(raster: DataArray) -> tuple[float, float]:
    """The height and width of a cell, from the coordinates or else the stored transform."""
    stored = _stored_transform(raster)
    is_curvilinear = any(
        each.ndim == 2 and each.dtype.kind == "f" and axis_of(raster, name)
        for name, each in raster.coords.variables.items()
    )
    if is_curvilinear and all(_only_counts(raster, dim) for dim in raster.dims):
        raise ValueError(
            "the map's longitudes and latitudes are 2-D, and its sides only count its cells; "
            "reproject it to a regular grid, or pass `cell_size`"
        )
    if not any(dim in raster.coords for dim in raster.dims):
        is_placed = "GeoTransform" in _mapping(raster) or any(
            each.ndim == 2 and each.dtype.kind == "f" for each in raster.coords.variables.values()
        )
        if is_placed and (stored is None or not _fits(stored, raster)):
            raise ValueError(
                "the map has no coordinates along its sides, and is sheared, or may be a slice of "
                "a rotated or other raster; open it whole or with its coordinates, reproject it, "
                "or pass `cell_size`"
            )
    return _measured_size(raster, stored)


def _only_counts(raster: DataArray, dim: Hashable) -> bool:
    """Whether a dimension has no coordinates, or only the numbers of its cells."""
    if dim not in raster.coords:
        return True
    given = raster.coords.variables[dim]
    is_number = "units" not in given.attrs and given.dtype.kind in "iuf"
    return is_number and bool((np.diff(given.values) == 1).all())


def _measured_size(raster: DataArray, stored: Transform | None) -> tuple[float, float]:
    found = []
    for dim, place in zip(raster.dims, (2, 1), strict=True):
        if raster.sizes[dim] > 1 and dim in raster.coords:
            found.append(_spacing(raster, dim))
        elif stored is not None:
            found.append((float(np.hypot(stored[place], stored[place + 3])), 0.0))
        elif raster.sizes[dim] > 1:
            found.append((1.0, 0.0))
    if not found:
        return 1.0, 1.0
    (height, height_error), (width, width_error) = found[0], found[-1]
    if abs(height - width) <= height_error + width_error:
        height = width = height if height_error <= width_error else width
    return height, width


def _is_in_degrees(raster: DataArray, wkt: str | None) -> bool:
    """Whether the coordinates are longitude and latitude. Labels that leave a doubt are refused."""
    axes = [dim for dim in raster.dims if dim in raster.coords]
    mappings = {str(_attrs(raster, name).get("grid_mapping_name")) for name in raster.coords}
    crs = Grid([[True]], cell_size=1, transform=IDENTITY, crs=wkt)._crs
    angles = sum(_is_angle(raster, dim) for dim in axes)
    says_so = "latitude_longitude" in mappings or angles == 2
    is_denied = (says_so or angles) and not (says_so if crs is None else crs[1])
    if "rotated_latitude_longitude" in mappings or is_denied:
        raise ValueError(
            "the map's coordinates are labelled as degrees, but they are not plain "
            "longitude and latitude; reproject it, or pass `cell_size`"
        )
    if says_so or (crs is not None and crs[1]):
        return True
    name = mapping_name(raster)
    is_lost = name is not None and name not in raster.coords and crs is None
    if is_lost and all(_could_be_angle(raster, dim) for dim in axes):
        raise ValueError(
            f"the map has lost its projection, {name!r}, so its coordinates may be in degrees; "
            'open it with decode_coords="all", or pass `cell_size`'
        )
    return False


def _is_angle(raster: DataArray, dim: Hashable) -> bool:
    attrs = _attrs(raster, dim)
    if units := str(attrs.get("units", "")).lower():
        return units.startswith("deg")
    return bool({str(dim).lower(), attrs.get("standard_name")} & (_LONGITUDES | _LATITUDES))


def _could_be_angle(raster: DataArray, dim: Hashable) -> bool:
    axis, most = raster.coords.variables[dim], 91 if axis_of(raster, dim) == "Y" else 361
    is_bare_number = "units" not in axis.attrs and axis.dtype.kind in "iuf"
    return is_bare_number and bool(np.abs(axis.values).max(initial=0) <= most)


def _spacing(raster: DataArray, dim: Hashable) -> tuple[float, float]:
    """The step along `dim`, and the most by which rounded coordinates can make it wrong."""
    stored = raster.coords.variables[dim].values
    if stored.dtype.kind not in "iuf":
        raise ValueError(
            f"the {dim!r} coordinates are {stored.dtype}, not lengths; pass `cell_size`"
        )
    places = stored.astype(np.float64)
    steps = len(places) - 1
    step = abs(float(places[-1] - places[0])) / steps
    rounding = 2 * float(np.spacing(np.abs(stored).max())) if stored.dtype.kind == "f" else 0.0
    stray = np.abs(places - np.linspace(places[0], places[-1], len(places))).max()
    if not (step > 0 and stray <= rounding + UNEVEN * step):
        raise ValueError(
            f"the {dim!r} coordinates are not evenly spaced; "
            "resample the map to a regular grid, or pass `cell_size`"
        )
    # The shortest number that the coordinates allow: 0.1, not 0.10000000000582.
    error = rounding / steps
    candidates = (float(f"{step:.{digits}g}") for digits in range(1, 18))
    return next(short for short in candidates if abs(short - step) <= error), error
