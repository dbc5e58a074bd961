"""A raster keeps its place, projection and scale through arrays, DataArrays and files."""

import pickle

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr
from rasterio import Affine

import gridwave as gw
import gridwave.dask
from gridwave import _crs

CELLS = np.int16([[100, 300, 100, 200], [100, -1, 500, 100], [200, 100, 100, 100]])
COSTS = np.where(CELLS < 0, np.nan, CELLS)
NORTH_UP = Affine(30, 0, 500_000, 0, -20, 4_000_000)
TRANSFORMS = {
    "north up": NORTH_UP,
    "south up": Affine(30, 0, 500_000, 0, 20, 4_000_000),
    "inexact": Affine(0.1, 0, 1e6 / 3, 0, -0.1, 1e7 / 7),
    "rotated": Affine(24, 12, 500_000, 18, -16, 4_000_000),
}
DEGREES = Affine(0.01, 0, 10, 0, -0.01, 60)
UTM = rasterio.CRS.from_epsg(32633)
HOMEMADE = rasterio.CRS.from_proj4("+proj=aea +lat_1=20 +lat_2=50 +lon_0=7 +datum=WGS84")

each_transform = pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
each_crs = pytest.mark.parametrize("crs", [UTM, HOMEMADE, None], ids=["EPSG", "homemade", "none"])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["in memory", "on Dask"])
def solve(request):
    if request.param == "in memory":
        return lambda grid, **options: gw.distance(grid, (0, 0), **options).to_xarray()
    return lambda grid, **options: gridwave.dask.distance(grid.chunk(2), (0, 0), **options)


def geotiff(transform=NORTH_UP, crs=UTM, scale=1.0, offset=0.0, cells=CELLS):
    place = {"transform": transform, "crs": crs, "nodata": -1}
    with rasterio.open("map.tif", "w", "GTiff", 4, 3, 1, dtype=cells.dtype, **place) as file:
        file.write(cells, 1)
        file.scales, file.offsets = [scale], [offset]
    return "map.tif"


def expected(costs=COSTS, size=(20, 30)):
    return gw.distance(costs, (0, 0), cell_size=size, moves=8).values


def saved_place(grid, name="field.tif", **options):
    gw.distance(grid, (0, 0), **options).save(name)
    with rasterio.open(name) as file:
        return file.transform, file.crs


@pytest.mark.parametrize("dtype", ["int16", "float32"])
@pytest.mark.parametrize("opening", [{}, {"masked": True}, {"mask_and_scale": True}])
@pytest.mark.parametrize(("scale", "offset"), [(0.01, 0), (1, 7), (-0.5, 300)])
def test_scale_and_offset_are_applied_once(solve, scale, offset, opening, dtype):
    path = geotiff(scale=scale, offset=offset, cells=CELLS.astype(dtype))
    found = solve(rioxarray.open_rasterio(path, **opening))
    np.testing.assert_allclose(found, expected(COSTS * scale + offset), rtol=1e-6)


def test_a_scaled_layer_is_unpacked_too():
    arrival = rioxarray.open_rasterio(geotiff(scale=0.5))
    slack = gw.slack(np.ones((3, 4), bool), exits=np.ones((3, 4), bool), arrival=arrival)
    assert slack[0, 0] == 50
    assert slack[1, 1] == np.inf


def test_floats_that_may_be_scaled_already_are_refused(solve):
    raster = rioxarray.open_rasterio(geotiff(scale=0.5), masked=True)
    with pytest.raises(ValueError, match="mask_and_scale"):
        solve(raster.where(raster > 0))


@each_crs
@each_transform
@pytest.mark.parametrize("parse_coordinates", [True, False])
def test_a_data_array_is_saved_where_it_lies(transform, crs, parse_coordinates):
    raster = rioxarray.open_rasterio(geotiff(transform, crs), parse_coordinates=parse_coordinates)
    assert saved_place(raster) == (transform, crs)


@pytest.mark.parametrize(
    ("cut", "transform"),
    [
        (lambda r: r[0, 2:, 1:], Affine(30, 0, 500_030, 0, -20, 3_999_960)),
        (lambda r: r[0, ::2, ::2], Affine(60, 0, 499_985, 0, -40, 4_000_010)),
        (lambda r: r[0, ::-1], Affine(30, 0, 500_000, 0, 20, 3_999_940)),
        (lambda r: r[0].T, Affine(0, 30, 500_000, -20, 0, 4_000_000)),
        (lambda r: r[0, :, 2:].T, Affine(0, 30, 500_060, -20, 0, 4_000_000)),
    ],
)
def test_a_stale_stored_transform_yields_to_the_coordinates(cut, transform):
    assert saved_place(cut(rioxarray.open_rasterio(geotiff()))) == (transform, UTM)


def test_coordinates_that_place_nothing_give_no_transform():
    for coords in ({"y": [0, 1], "x": [0, 1]}, {"depth": [5, 10], "age": [20, 25]}):
        assert gw.Grid(xr.DataArray(np.ones((2, 2)), coords)).transform is None
    uneven = rioxarray.open_rasterio(geotiff()).isel(x=[0, 1, 3])
    assert gw.Grid(uneven, cell_size=1).transform is None


@each_crs
@each_transform
def test_a_loaded_map_gives_a_data_array_where_it_lies(transform, crs):
    result = gw.distance(gw.load(geotiff(transform, crs)), (0, 0)).to_xarray()
    assert result.rio.crs == crs
    assert result.rio.transform().almost_equals(transform, 1e-8)
    assert saved_place(gw.Grid.from_costs(result)) == (transform, crs)


def test_an_ascii_grid_keeps_its_projection_both_ways():
    assert saved_place(rioxarray.open_rasterio(geotiff()), "field.asc") == (NORTH_UP, UTM)
    assert gw.distance(gw.load("field.asc", costs=True), (0, 0)).to_xarray().rio.crs == UTM


@pytest.mark.parametrize("name", ["north up", "south up", "rotated"])
def test_without_coordinates_the_transform_gives_the_cell_size(solve, name):
    raster = rioxarray.open_rasterio(geotiff(TRANSFORMS[name]), parse_coordinates=False)
    np.testing.assert_array_equal(solve(raster), expected())
    np.testing.assert_array_equal(solve(raster[0].T), expected().T)


def test_without_coordinates_a_slice_is_not_put_at_the_origin(solve):
    raster = rioxarray.open_rasterio(geotiff(), parse_coordinates=False)
    with pytest.raises(ValueError, match="slice"):
        solve(raster[0, 1:])


def test_an_empty_slice_is_refused_for_its_shape(solve):
    with pytest.raises(ValueError, match="row"):
        solve(rioxarray.open_rasterio(geotiff()).load()[0, :0])


def test_a_single_row_takes_its_height_from_the_transform():
    assert gw.Grid(rioxarray.open_rasterio(geotiff())[0, 2:]).cell_size == (20, 30)


@pytest.mark.parametrize("parse_coordinates", [True, False])
def test_sheared_cells_have_no_size(solve, parse_coordinates):
    path = geotiff(Affine(30, 10, 0, 0, -20, 0))
    raster = rioxarray.open_rasterio(path, parse_coordinates=parse_coordinates)
    with pytest.raises(ValueError, match="sheared"):
        solve(raster)
    np.testing.assert_array_equal(solve(raster, cell_size=(20, 30), moves=8), expected())


def through_zarr(raster, **options):
    raster.rename("costs").to_zarr("map.zarr")
    return xr.open_zarr("map.zarr", **options).costs.load()


@pytest.mark.parametrize(
    "reopen",
    [
        lambda path: through_zarr(rioxarray.open_rasterio(path)),
        lambda path: through_zarr(rioxarray.open_rasterio(path), decode_coords="all"),
        lambda path: through_zarr(rioxarray.open_rasterio(path, parse_coordinates=False)),
        lambda path: rioxarray.open_rasterio(path, parse_coordinates=False),
        lambda path: gw.distance(gw.load(path, cell_size=1), (0, 0)).to_xarray() + 1,
        lambda path: rioxarray.open_rasterio(path).drop_vars("spatial_ref").assign_attrs(crs=4326),
    ],
)
def test_degrees_are_never_taken_for_lengths(solve, reopen):
    path = geotiff(DEGREES, 4326)
    raster = reopen(path)
    if "spatial_ref" in raster.coords or "crs" in raster.attrs:
        metres = gw.distance(gw.Grid(np.ones((3, 4)), transform=DEGREES, crs=4326), (0, 0)).values
        np.testing.assert_allclose(
            solve(raster.copy(data=np.ones(raster.shape, int))), metres, 1e-9
        )
    else:
        with pytest.raises(ValueError, match="degrees"):
            solve(raster)
    assert solve(raster, cell_size=1)[0, 0] == 0


def test_metres_need_no_projection(solve):
    raster = through_zarr(rioxarray.open_rasterio(geotiff()))
    np.testing.assert_array_equal(solve(raster), expected())


@pytest.mark.parametrize("make", [gw.Grid, gw.Grid.from_costs])
@pytest.mark.parametrize("transform", [NORTH_UP, NORTH_UP.to_gdal()])
def test_an_array_takes_a_transform(make, transform):
    grid = pickle.loads(pickle.dumps(make(COSTS, transform=transform, crs=UTM)))
    assert (grid.cell_size, grid.xy((0, 1))) == ((20, 30), (500_045, 3_999_990))
    assert saved_place(grid) == (NORTH_UP, UTM)
    assert make(COSTS, cell_size=2, transform=transform).cell_size == (2, 2)


@pytest.mark.parametrize(
    "crs", [32633, "EPSG:32633", UTM, UTM.to_wkt(), pyproj.CRS(32633), pyproj.CRS(32633).to_wkt()]
)
@pytest.mark.parametrize("missing", ["nothing", "rasterio"])
def test_each_way_to_name_a_projection(crs, missing, monkeypatch):
    monkeypatch.setattr(_crs, "find_spec", lambda name: name != missing)
    grid = gw.Grid(COSTS, transform=NORTH_UP, crs=crs)
    assert saved_place(grid)[1] == saved_place(grid, "field.asc")[1] == UTM


def test_a_grid_lends_its_projection():
    loaded = gw.load(geotiff(crs=HOMEMADE))
    grid = gw.Grid(COSTS > 0, transform=loaded.transform, crs=loaded)
    assert saved_place(grid) == (NORTH_UP, HOMEMADE)


def test_without_a_database_a_projection_is_never_lost_in_silence(monkeypatch):
    monkeypatch.setattr(_crs, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match="pyproj"):
        gw.Grid(COSTS, transform=NORTH_UP, crs=32633)
    with pytest.warns(UserWarning, match="rasterio"):
        gw.distance(gw.load(geotiff()), (0, 0)).to_xarray()
    assert saved_place(gw.Grid(COSTS, transform=NORTH_UP, crs=UTM))[1] == UTM


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"crs": UTM}, ValueError, "transform"),
        ({"transform": (1, 2, 3)}, TypeError, "six numbers"),
        ({"transform": (0, 0, 0, 0, 0, -1)}, ValueError, "transform"),
        ({"transform": (np.nan, 1, 0, 0, 0, -1)}, ValueError, "finite"),
        ({"transform": (0, 30, 10, 0, 0, -20)}, ValueError, "sheared"),
        ({"transform": NORTH_UP, "crs": 4326}, ValueError, "cannot lie on the earth"),
        ({"transform": NORTH_UP, "crs": "EPSG:1"}, ValueError, "not a known"),
        ({"transform": NORTH_UP, "crs": 1.5}, TypeError, "crs"),
    ],
)
def test_bad_coordinates_are_refused(options, error, words):
    with pytest.raises(error, match=words):
        gw.Grid(COSTS, **options)


def test_what_has_coordinates_takes_no_others():
    with pytest.raises(ValueError, match="brings its own"):
        gw.Grid(xr.DataArray(COSTS), transform=NORTH_UP)
    with pytest.raises(TypeError, match="Grid already"):
        gw.Grid(gw.Grid(COSTS), transform=NORTH_UP)
