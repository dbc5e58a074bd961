"""Turns geometry into the GeoJSON text that the native module reads."""

import json
from collections.abc import Mapping
from typing import Any


def geojson(value: Any) -> str | None:
    """The text of a geometry, a collection or a list of them. None for any other kind of place."""
    parts = value if isinstance(value, list | tuple) else [value]
    if not parts or not all(map(_is_geometry, parts)):
        return None
    return "\n".join(json.dumps(_interface(part), default=_plain) for part in parts)


def _is_geometry(value: object) -> bool:
    # A GeoDataFrame computes the attribute whenever it is asked, so its class is asked first.
    has_interface = hasattr(type(value), "__geo_interface__") or hasattr(value, "__geo_interface__")
    return has_interface or (isinstance(value, Mapping) and "type" in value)


def _interface(value: Any) -> dict[str, Any]:
    found = dict(getattr(value, "__geo_interface__", value))
    # GeoPandas leaves its coordinate system out of the interface.
    if hasattr(crs := getattr(value, "crs", None), "to_wkt"):
        found["crs"] = crs.to_wkt()  # type: ignore[union-attr]
    return found


def _plain(value: Any) -> Any:
    """What JSON lacks, such as NumPy's numbers and the dates among a feature's properties."""
    if hasattr(value, "__geo_interface__") or isinstance(value, Mapping):
        return _interface(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
