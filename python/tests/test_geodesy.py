"""Lengths on rasters in degrees, and the places of vectors, against pyproj."""

import json
import subprocess
import sys

import numpy as np
import pytest

pyproj = pytest.importorskip("pyproj")
rasterio = pytest.importorskip("rasterio")

GEOD = pyproj.Geod(ellps="WGS84")
MOVES = [(0, 1), (1, 0), (1, 1), (-1, 1), (1, 2), (2, 1), (-1, 2), (-2, 1)]


def command(*args):
    line = [sys.executable, "-m", "gridwave", *map(str, args), "--json"]
    return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)


def write_ones(path, shape, transform, crs):
    layout = {"height": shape[0], "width": shape[1], "count": 1, "dtype": "uint8"}
    with rasterio.open(path, "w", transform=transform, crs=crs, **layout) as file:
        file.write(np.ones(shape, np.uint8), 1)


@pytest.mark.parametrize(
    ("top", "height", "width", "cols"),
    [
        pytest.param(0.25, 0.1, 0.1, 8, id="equator"),
        pytest.param(47.0, 1 / 3600, 1 / 1200, 8, id="oblong"),
        pytest.param(-33.0, -0.05, 0.05, 8, id="south-up"),
        pytest.param(90.0, 0.1, 0.1, 3600, id="north pole and seam"),
        pytest.param(-89.5, 0.1, 0.1, 3600, id="south pole and seam"),
        pytest.param(66.0, 0.1, 0.1, 3600, id="seam"),
    ],
)
def test_each_move_is_as_long_as_its_geodesic(top, height, width, cols, tmp_path):
    transform = rasterio.Affine(width, 0, -180, 0, -height, top)
    write_ones(tmp_path / "map.tif", (5, cols), transform, "EPSG:4326")
    # On a raster as wide as the world, these moves cross the seam.
    first = cols - 1 if cols == 3600 else 2
    cells = [(row, (first + step) % cols) for row in range(5) for step in range(3)]
    (tmp_path / "cells.csv").write_text("".join(f"{row},{col}\n" for row, col in cells))
    places = f"@{tmp_path / 'cells.csv'}"
    report = command(
        "matrix", tmp_path / "map.tif", "--moves", 16, "--from", places, "--to", places
    )

    centres = [rasterio.transform.xy(transform, *cell) for cell in cells]
    for row in range(5):
        for down, across in (move for move in MOVES if 0 <= row + move[0] < 5):
            one, other = 3 * row, 3 * (row + down) + across
            metres = GEOD.inv(*centres[one], *centres[other])[2]
            assert report["matrix"][one][other] == pytest.approx(metres, rel=1e-5)


@pytest.mark.parametrize(
    ("crs", "lon", "lat"),
    [("EPSG:32648", 104.9, 11.6), ("EPSG:5070", -77.4, 39.4), ("EPSG:3031", 166.7, -77.8)],
)
def test_points_come_in_and_routes_go_out_where_pyproj_puts_them(crs, lon, lat, tmp_path):
    projection = pyproj.Transformer.from_crs("EPSG:4326", crs, always_xy=True)
    x, y = projection.transform(lon, lat)
    write_ones(tmp_path / "map.tif", (9, 9), rasterio.Affine(5, 0, x - 17.5, 0, -5, y + 12.5), crs)
    (tmp_path / "start.csv").write_text(f"lon,lat\n{lon},{lat}\n")
    start, out = f"@{tmp_path / 'start.csv'}", tmp_path / "route.geojson"
    report = command("route", tmp_path / "map.tif", "--from", start, "--to", "8,8", "-o", out)

    assert report["route"][0] == [2, 3]
    line = np.array(json.loads(out.read_text())["features"][0]["geometry"]["coordinates"])
    back = np.column_stack(projection.transform(*line.T))
    np.testing.assert_allclose(back, report["route_xy"], rtol=0, atol=0.001)
