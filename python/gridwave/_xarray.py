"""Reads an xarray `DataArray` as a map, and labels results like it.

The native module calls `to_grid` and `to_data_array`. Neither xarray nor Dask is
imported to recognise its arrays: whoever has one has imported it.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable

    from xarray import DataArray

    import gridwave

_NO_DATA_KEYS = ("_FillValue", "missing_value", "nodata")
_ANGLE_NAMES = {"lat", "latitude", "lon", "long", "longitude"}
_UNEVEN = 1e-3
"""How far, in cells, a coordinate may stray from its place; stored ones are often rounded."""


def is_data_array(obj: object) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(obj, xarray.DataArray)


def to_grid(obj: object, make: Callable[..., gridwave.Grid], **options: Any) -> gridwave.Grid:
    """Prepares a `DataArray` with `make`, which is `Grid` or `Grid.from_costs`."""
    raster = _in_memory(obj)
    labels = Labels.of(raster)
    options = {name: unlabelled(value, labels, name) for name, value in options.items()}
    if options.get("cell_size") is None:
        options["cell_size"] = cell_size_of(raster)
    grid = make(_masked(raster.values, no_data(raster)), **options)
    grid._labels = labels
    return grid


def to_data_array(values: Any, grid: gridwave.Grid) -> DataArray:
    """A field's values, labelled as its map was."""
    labels: Labels = grid._labels or Labels.of_transform(grid.transform, grid.shape)
    return labels.attach(values)


def _in_memory(obj: Any) -> DataArray:
    if is_data_array(obj) and obj.chunks is None:
        return as_raster(obj, "grid")
    if is_data_array(obj) or type(obj).__module__.startswith("dask.array"):
        raise TypeError(
            "`grid` is a Dask array, which may not fit in memory; use gridwave.dask.distance "
            "to solve it chunk by chunk, or load it first with .compute()"
        )
    raise TypeError(
        f"`grid` must be an array or a DataArray, not a {type(obj).__name__}; "
        "from a Dataset, choose one variable"
    )


@dataclass(frozen=True, eq=False)
class Labels:
    """The dimensions, coordinates and projection of a raster, without its cells."""

    dims: tuple[Hashable, ...]
    coords: dict[Hashable, Any]
    grid_mapping: str | None

    @classmethod
    def of(cls, raster: DataArray) -> Labels:
        mapping = raster.encoding.get("grid_mapping", raster.attrs.get("grid_mapping"))
        if mapping is None and "spatial_ref" in raster.coords:
            mapping = "spatial_ref"
        return cls(raster.dims, dict(raster.coords.variables), mapping)

    @classmethod
    def of_transform(cls, transform: tuple[float, ...] | None, shape: tuple[int, int]) -> Labels:
        """The centres of the cells, from a transform in GDAL's order."""
        if transform is None or transform[2] or transform[4]:
            return cls(("row", "col"), {}, None)
        left, width, _, top, _, height = transform
        y, x = (np.arange(length) + 0.5 for length in shape)
        return cls(("y", "x"), {"y": top + y * height, "x": left + x * width}, None)

    def attach(self, values: Any) -> DataArray:
        try:
            import xarray
        except ImportError as error:
            raise ImportError("to_xarray() needs xarray; run: pip install xarray") from error

        result = xarray.DataArray(values, coords=self.coords, dims=self.dims, name="distance")
        if self.grid_mapping in result.coords:
            result.encoding["grid_mapping"] = self.grid_mapping
        return result


def as_raster(array: DataArray, name: str) -> DataArray:
    """Drops leading dimensions of length 1, such as the band of a GeoTIFF."""
    for dim in array.dims:
        if array.ndim > 2 and array.sizes[dim] == 1:
            array = array.squeeze(dim)
    if array.ndim != 2:
        raise ValueError(
            f"`{name}` must have two dimensions, but has {dict(array.sizes)}; "
            "choose one layer with .isel() or .sel()"
        )
    return array


def unlabelled(value: Any, labels: Labels | None, name: str) -> Any:
    """The data of a labelled layer, such as a mask, in the map's order; else `value`."""
    if not is_data_array(value) or value.ndim < 2:
        return value
    layer = as_raster(value, name)
    # Numbers on other dimensions altogether may be a table of cells.
    if labels is not None and (layer.dtype == bool or set(layer.dims) & set(labels.dims)):
        layer = _aligned(layer, labels, name)
    return _masked(layer.values, no_data(layer)) if layer.chunks is None else layer.data


def _masked(cells: Any, missing: tuple[float, ...]) -> Any:
    if not missing:
        return cells
    return np.ma.masked_array(cells, np.logical_or.reduce([cells == value for value in missing]))


def _aligned(layer: DataArray, labels: Labels, name: str) -> DataArray:
    if set(layer.dims) != set(labels.dims):
        raise ValueError(
            f"`{name}` has the dimensions {layer.dims}, but the map has {labels.dims}; "
            "rename them, or pass its .data"
        )
    for dim in labels.dims:
        if dim in layer.coords and dim in labels.coords and not _same_places(layer, labels, dim):
            raise ValueError(
                f"`{name}` and the map have different {dim!r} coordinates; "
                "put it on the map's cells first, with .reindex_like() for one"
            )
    return layer.transpose(*labels.dims)


def _same_places(layer: DataArray, labels: Labels, dim: Hashable) -> bool:
    ours, theirs = np.asarray(labels.coords[dim]), layer[dim].values
    if ours.shape != theirs.shape or not {ours.dtype.kind, theirs.dtype.kind} <= set("iuf"):
        return np.array_equal(ours, theirs)
    ours = ours.astype(np.float64)
    step = np.ptp(ours) / max(len(ours) - 1, 1)
    return np.allclose(ours, theirs, rtol=0, atol=_UNEVEN * step)


def no_data(raster: DataArray) -> tuple[float, ...]:
    """The values that the raster's attributes declare to be no data."""
    if raster.dtype == bool:
        return ()
    declared = [raster.attrs[key] for key in _NO_DATA_KEYS if raster.attrs.get(key) is not None]
    values = {value for entry in declared for value in np.ravel(entry).tolist()}
    return tuple(v for v in values if isinstance(v, int | float) and not np.isnan(v))


def cell_size_of(raster: DataArray) -> tuple[float, float]:
    """The height and width of a cell, from the spacing of the coordinates."""
    _check_is_planar(raster)
    found = [_spacing(raster, dim) for dim in raster.dims if raster.sizes[dim] > 1]
    if not found:
        return 1.0, 1.0
    (height, height_error), (width, width_error) = found[0], found[-1]
    if abs(height - width) <= height_error + width_error:
        height = width = height if height_error <= width_error else width
    return height, width


def _check_is_planar(raster: DataArray) -> None:
    axes = [raster.coords[dim] for dim in raster.dims if dim in raster.coords]
    if not axes and any(c.ndim == 2 and c.dtype.kind == "f" for c in raster.coords.values()):
        raise ValueError(
            "the map has only two-dimensional coordinates, as a rotated or curvilinear raster "
            "does; reproject it to a regular grid, or pass `cell_size`"
        )
    mappings = [coord.attrs.get("grid_mapping_name") for coord in raster.coords.values()]
    units = {str(axis.name).lower(): str(axis.attrs.get("units", "")).lower() for axis in axes}
    if "latitude_longitude" in mappings or any(
        unit.startswith("deg") if unit else name in _ANGLE_NAMES for name, unit in units.items()
    ):
        raise ValueError(
            "the map's coordinates are in degrees, so its cells have no single size; "
            "reproject it, or pass `cell_size`"
        )


def _spacing(raster: DataArray, dim: Hashable) -> tuple[float, float]:
    """The step along `dim`, and how far the rounding of its coordinates leaves that in doubt."""
    stored = raster[dim].values
    if stored.dtype.kind not in "iuf":
        raise ValueError(
            f"the {dim!r} coordinates are {stored.dtype}, not lengths; pass `cell_size`"
        )
    places = stored.astype(np.float64)
    steps = len(places) - 1
    step = abs(float(places[-1] - places[0])) / steps
    rounding = 2 * float(np.spacing(np.abs(stored).max())) if stored.dtype.kind == "f" else 0.0
    stray = np.abs(places - np.linspace(places[0], places[-1], len(places))).max()
    if not (step > 0 and stray <= rounding + _UNEVEN * step):
        raise ValueError(
            f"the {dim!r} coordinates are not evenly spaced; "
            "resample the map to a regular grid, or pass `cell_size`"
        )
    # The shortest number that the coordinates allow: 0.1, not 0.10000000000582.
    error = rounding / steps
    candidates = (float(f"{step:.{digits}g}") for digits in range(1, 18))
    return next(short for short in candidates if abs(short - step) <= error), error
