"""Seeded rasters for the benchmark: hills, and a friction with lakes and roads."""

from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray

Raster = NDArray[np.float64]

CELL = 30.0
NO_DATA = -9999.0
PROJECTED = ("EPSG:32611", rasterio.Affine(CELL, 0, 400_000, 0, -CELL, 3_900_000))
IN_DEGREES = ("EPSG:4326", rasterio.Affine(1 / 3600, 0, -118, 0, -1 / 3600, 35))


def noise(side: int, seed: int, steepness: float) -> Raster:
    """Noise with a mean of 0 and a deviation of 1. The steeper its spectrum, the smoother it is."""
    down, across = np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=(side, side)))
    # Features stop growing at about 300 cells, so every size of map has the same slopes.
    values = np.fft.irfft2(
        spectrum / np.hypot(np.hypot(down, across), 1 / 300) ** steepness, (side, side)
    )
    return np.asarray((values - values.mean()) / values.std(), dtype=np.float64)


def friction(side: int) -> Raster:
    """Costs from 1 to about 30. Lakes cover 5%, and winding roads that cost 0.3 bridge them."""
    costs = 1 + np.exp(0.5 + 0.7 * noise(side, 2, 1.2))
    costs[noise(side, 3, 2.0) > 1.645] = NO_DATA
    costs[np.abs(noise(side, 4, 4.0)) < 0.012] = 0.3
    costs[side // 2, side // 2] = 1
    return costs


def write(folder: Path, side: int) -> None:
    """Writes float32 GeoTIFFs, tiled and compressed as published rasters are."""
    costs = friction(side)
    rasters = {
        "cost": (costs, PROJECTED),
        "degrees": (costs, IN_DEGREES),
        "dem": (1500 + 250 * noise(side, 1, 2.0), PROJECTED),
    }
    layout = {"width": side, "height": side, "count": 1, "dtype": "float32", "nodata": NO_DATA}
    for name, (values, (crs, transform)) in rasters.items():
        options = {"crs": crs, "transform": transform, "tiled": True, "compress": "deflate"}
        with rasterio.open(folder / f"{name}.tif", "w", **layout, **options) as file:
            file.write(values.astype(np.float32), 1)


def read(path: Path) -> Raster:
    """A raster's values, with NaN for no-data."""
    with rasterio.open(path) as file:
        return np.asarray(file.read(1, masked=True).filled(np.nan), dtype=np.float64)
