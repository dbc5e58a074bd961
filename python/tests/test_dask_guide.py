"""The examples of docs/dask.md and of the docstring run, and write what they should."""

import doctest
import pathlib
import re
import subprocess
import sys

import dask.array as da
import numpy as np
import rioxarray
import xarray as xr

import gridwave as gw
import gridwave.dask

GUIDE = (pathlib.Path(__file__).parents[2] / "docs/dask.md").read_text("utf-8")


def blocks(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL))


def test_the_sessions():
    for text in (blocks("pycon"), gridwave.dask.distance.__doc__):
        examples = doctest.DocTestParser().get_doctest(text, {}, "dask", None, 0)
        result = doctest.DocTestRunner().run(examples)
        assert result.attempted > 0
        assert result.failed == 0


def write_geotiff(path, cells, no_data):
    rows, cols = cells.shape
    coords = {"y": 4_000_005 - 10.0 * np.arange(rows), "x": 500_005 + 10.0 * np.arange(cols)}
    raster = xr.DataArray(cells, coords).rio.write_crs(32633).rio.write_nodata(no_data)
    raster.rio.to_raster(path)


def test_the_scripts(tmp_path):
    random = np.random.default_rng(0)
    costs = random.uniform(1, 9, (150, 400))
    friction = random.integers(0, 5, (40, 60), np.uint8)
    towns = random.random(friction.shape) < 0.002
    da.from_array(costs, chunks=128).to_zarr(tmp_path / "costs.zarr")
    write_geotiff(tmp_path / "friction.tif", friction, 0)
    write_geotiff(tmp_path / "towns.tif", towns.astype(np.uint8), None)

    # A test opens no dashboard.
    script = blocks("python").replace(
        "Client(", 'Client(host="127.0.0.1", dashboard_address=None, '
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)

    for name, size in (("distance.zarr", 10), ("reach.zarr", 1)):
        expected = gw.distance(costs, [(120, 340)], moves=8, cell_size=size).values
        np.testing.assert_array_equal(da.from_zarr(tmp_path / name), expected)
    grid = gw.Grid.from_costs(friction, wall=0, cell_size=10)
    expected = gw.distance(grid, towns, moves=8, limit=240).values
    stored = xr.open_zarr(tmp_path / "minutes.zarr", decode_coords="all").distance
    np.testing.assert_array_equal(stored, expected)
    with rioxarray.open_rasterio(tmp_path / "minutes.tif", masked=True) as written:
        np.testing.assert_array_equal(written[0].fillna(np.inf), expected)
        assert stored.rio.crs == written.rio.crs == "EPSG:32633"
        assert written.rio.bounds() == (500_000, 3_999_610, 500_600, 4_000_010)
