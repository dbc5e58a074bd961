"""Transforms and coordinate systems, between the forms that users have and the native module's.

gridwave has no database of coordinate systems, so it asks rasterio or pyproj for what needs one.
"""

from __future__ import annotations

import re
import tempfile
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from gridwave._native import Grid, distance

Transform = tuple[float, ...]
"""GDAL's six numbers: x, its steps along a row and down a column, then the same for y."""

IDENTITY: Transform = (0.0, 1.0, 0.0, 0.0, 0.0, 1.0)

WGS_84 = (
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]'
)

_WKT = re.compile(r"\s*[A-Z_]+\[.*\]\s*", re.DOTALL)
_WKT_1 = ("PROJCS[", "GEOGCS[", "COMPD_CS[", "LOCAL_CS[")


def to_transform(given: Any) -> Transform:
    """The `transform` option. An `Affine` holds its numbers in another order than GDAL's."""
    numbers = np.asarray(given.to_gdal() if hasattr(given, "to_gdal") else given)
    if numbers.shape != (6,) or numbers.dtype.kind not in "iuf":
        raise TypeError(f"`transform` must be an Affine or GDAL's six numbers, not {given!r}")
    return tuple(map(float, numbers))


def to_wkt(given: Any) -> str:
    """The `crs` option as WKT, in version 1 if it can be, since a .prj file takes no other."""
    crs = given.to_wkt() if hasattr(given, "to_wkt") else given
    if isinstance(crs, bool) or not isinstance(crs, str | int | np.integer):
        raise TypeError(f"`crs` must be an EPSG code, a text, a CRS or a Grid, not {given!r}")
    text = crs.strip() if isinstance(crs, str) else f"EPSG:{crs}"
    is_wkt = _WKT.fullmatch(text)
    if is_wkt and text.startswith(_WKT_1):
        return text
    try:
        if find_spec("rasterio"):
            import rasterio

            with rasterio.Env():
                return str(rasterio.CRS.from_user_input(text).to_wkt())
        if find_spec("pyproj"):
            import pyproj

            known = pyproj.CRS(text)
            return str(known.to_wkt("WKT1_GDAL") or known.to_wkt())
    except (ValueError, RuntimeError) as cause:
        error = ValueError(f"`crs` is not a known coordinate system: {cause}")
        vars(error).update(option="crs", cell=None)
        raise error from None
    if is_wkt:
        return text
    raise ImportError(f"to look up {text!r}, run: pip install pyproj; or give `crs` as WKT")


def wkt_of(grid: Grid) -> str | None:
    """A map's coordinate system, if it has one."""
    if grid._crs is None:
        return None
    text, _ = grid._crs
    if text is not None and _WKT.fullmatch(text):
        return text
    if not find_spec("rasterio"):
        warnings.warn("to keep the coordinate system, run: pip install rasterio", stacklevel=2)
        return None
    import rasterio

    # Only GDAL's database can turn a GeoTIFF's keys into WKT, so they go through a one-cell file.
    cell = Grid([[True]], cell_size=1, transform=grid.transform, crs=grid)
    with tempfile.TemporaryDirectory() as folder:
        distance(cell, (0, 0)).save(Path(folder, "crs.tif"))
        with rasterio.open(Path(folder, "crs.tif")) as file:
            return str(file.crs.to_wkt()) if file.crs else None
