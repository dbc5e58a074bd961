"""Places lie where pyproj puts them, and lengths are those on the ground, or it is an error."""

import json
import random

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import shapely
import xarray as xr
from pyproj.enums import PJType
from rasterio import Affine

import gridwave as gw
import gridwave.dask

EARTH = pyproj.Geod(ellps="WGS84")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def around(point, crs, side, cells=21, name="map.tif"):
    """Writes a flat raster whose middle cell is centred on a longitude and latitude."""
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*point)
    transform = Affine(side, 0, x - side * cells / 2, 0, -side, y + side * cells / 2)
    driver = "AAIGrid" if name.endswith(".asc") else "GTiff"
    place = {"transform": transform, "crs": rasterio.CRS.from_user_input(crs)}
    with rasterio.open(name, "w", driver, cells, cells, 1, dtype="uint8", **place) as file:
        file.write(np.ones((cells, cells), np.uint8), 1)
    return name


def picked(grid, geometry):
    return gw.distance(grid, geometry, limit=0).sources


READERS = {
    "GeoTIFF": lambda *place: gw.load(around(*place), cell_size=1),
    "Esri .prj": lambda *place: gw.load(around(*place, name="map.asc"), cell_size=1),
    "DataArray": lambda *place: gw.Grid(rioxarray.open_rasterio(around(*place)), cell_size=1),
}


def middle_of(crs):
    west, south, east, north = crs.area_of_use.bounds
    lon = (west + east + 360 * (east < west)) / 2
    return (lon + 180) % 360 - 180, (south + north) / 2


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_places_agree_with_pyproj_over_a_sweep_of_systems(read):
    systems = pyproj.database.query_crs_info("EPSG", PJType.PROJECTED_CRS)
    codes = random.Random(0).sample(sorted(int(each.code) for each in systems), 120)
    placed, misplaced = 0, []
    for code in [*codes, 2100, 3857, 5070, 5513, 6933, 27700]:
        crs = pyproj.CRS(code)
        point, side = middle_of(crs), 30 / crs.axis_info[0].unit_conversion_factor
        try:
            cells = picked(read(point, code, side), shapely.Point(point))
        except (ValueError, pyproj.ProjError, rasterio.errors.RasterioError):
            continue
        placed += 1
        misplaced += [(code, cells)] * (cells != [(10, 10)])
    assert misplaced == []
    assert placed > 70


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@pytest.mark.parametrize(
    ("point", "code"),
    [((10.75, 59.91), 3857), ((23.73, 37.98), 2100), ((-0.13, 51.51), 27700), ((5, 50), 6933)],
)
def test_common_systems_are_never_refused(read, point, code):
    assert picked(read(point, code, 50), shapely.Point(point)) == [(10, 10)]


def test_vectors_on_an_old_datum_are_shifted_or_refused():
    grid = gw.load(around((149.13, -35.28), 7855, 10, 101))
    point = pyproj.Transformer.from_crs(4326, 4202, always_xy=True).transform(149.13, -35.28)
    named = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::4202"}}
    try:
        cells = picked(grid, {"type": "Point", "coordinates": point, "crs": named})
    except ValueError as error:
        cells = [(50, 50)] * ("datum" in str(error))
    assert cells == [(50, 50)]


def test_a_polygon_on_the_far_side_of_the_earth_picks_nothing():
    grid = gw.load(around((-47.9, -15.8), 32723, 100))
    near, far = shapely.Point(-47.9, -15.8).buffer(0.002), shapely.box(125, -5, 140, 5)
    assert picked(grid, shapely.MultiPolygon([near, far])) == picked(grid, near)
    assert picked(grid, shapely.Point(-47.8998, -15.8).buffer(1e-5)) == [(10, 10)]


def test_edges_are_straight_in_longitude_and_latitude():
    state = shapely.box(-109.05, 37, -102.05, 41)
    grid = gw.load(around((-105.5, 39), 5070, 4000, 201))
    x, y = np.transpose([grid.xy(cell) for cell in np.ndindex(grid.shape)])
    lon, lat = pyproj.Transformer.from_crs(5070, 4326, always_xy=True).transform(x, y)
    found = gw.distance(grid, state, limit=0).reached.ravel()
    assert found[shapely.contains_xy(state.buffer(-0.002), lon, lat)].all()
    assert not found[~shapely.contains_xy(state.buffer(0.002), lon, lat)].any()


def test_a_point_between_cells_goes_where_rasterio_puts_it_when_y_runs_down():
    grid = gw.Grid(np.ones((50, 50), bool), transform=(0, 32, 0, 0, 0, 32))
    assert grid.cell((352, 1216)) == (38, 11)


@pytest.mark.parametrize("west", [-180, 0])
@pytest.mark.parametrize("source", [(8, 0), (8, 35), (0, 17), (17, 18)])
def test_written_polygons_are_valid(tmp_path, west, source):
    world = gw.Grid(np.ones((18, 36), bool), transform=(west, 10, 0, 90, 0, -10), crs=4326)
    gw.distance(world, source).save("bands.geojson", levels=[2e6, 6e6, 15e6, 30e6])
    written = json.loads((tmp_path / "bands.geojson").read_text())
    shapes = [shapely.geometry.shape(each["geometry"]) for each in written["features"]]
    assert [shapely.is_valid_reason(shape) for shape in shapes] == ["Valid Geometry"] * 4
    assert shapely.box(-180, -90, 180, 90).covers(shapes).all()
    assert len(written.get("bbox", "none")) == 4


SOLVERS = {
    "file": lambda path: gw.distance(gw.load(path), (50, 50)).values,
    "DataArray": lambda path: gw.distance(rioxarray.open_rasterio(path), (50, 50)).values,
    "Dask": lambda path: gridwave.dask.distance(rioxarray.open_rasterio(path, chunks=40), (50, 50)),
}


@pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
@pytest.mark.parametrize("crs", [3857, 3395, 6933, 4087, 32632, 3035])
def test_lengths_are_those_on_the_ground(solve, crs):
    path = around((10.75, 59.91), crs, 100, 101)
    values, grid = np.asarray(solve(path)), gw.load(path, cell_size=1)
    to_degrees = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform
    for cell in [(50, 0), (0, 50), (100, 100)]:
        _, _, metres = EARTH.inv(*to_degrees(*grid.xy((50, 50))), *to_degrees(*grid.xy(cell)))
        assert values[cell] == pytest.approx(metres, rel=0.004)


@pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
def test_a_projection_that_shears_the_ground_is_refused(solve):
    path = around((100, 55), "+proj=sinu +R=6371007.181", 100, 101)
    with pytest.raises(ValueError, match="off those on the ground"):
        solve(path)
    assert gw.load(path, cell_size=100).cell_size == (100, 100)


def test_coordinates_that_are_not_metres_are_never_walked_as_metres(tmp_path):
    for dims in [("y", "x"), ("along", "across")]:
        axes = {dim: (dim, [0.0, 1, 2], {"units": "km"}) for dim in dims}
        flat = xr.DataArray(np.ones((3, 3)), axes, dims)
        with pytest.raises(ValueError, match="km"):
            gw.route(flat, (0, 0), (0, 2), walk="tobler", elevation=np.zeros((3, 3)))
        with pytest.raises(ValueError, match="km"):
            gridwave.dask.distance(flat.chunk(), (0, 0), walk="tobler", elevation=np.zeros((3, 3)))
    bare = xr.DataArray(np.ones((3, 3)), dims=("y", "x"))
    with pytest.raises(ValueError, match="'ft'"):
        gw.route(bare, (0, 0), (0, 2), walk="tobler", elevation=bare.assign_attrs(units="ft"))
    lon, lat = np.meshgrid([10.0, 10.1, 10.2], [60.0, 59.9, 59.8])
    with pytest.raises(ValueError, match="2-D"):
        gw.Grid(bare.assign_coords(lon=(bare.dims, lon), lat=(bare.dims, lat)))
    header = "ncols 3\nnrows 1\nxllcorner 10\nyllcorner 60\ncellsize 0.000833\n"
    (tmp_path / "heights.asc").write_text(header + "5 9 7")
    with pytest.raises(ValueError, match="degrees"):
        gw.load("heights.asc", elevation=True)


@pytest.mark.parametrize(("walk", "own_speed"), [("tobler", 1.39909), ("r.walk", 1 / 0.72)])
def test_with_a_walk_speed_is_metres_a_second_on_level_ground(walk, own_speed):
    beach = gw.Grid(np.ones((1, 12), bool), cell_size=10, elevation=np.zeros((1, 12)))
    for speed, seconds in [(1.1, 100), (None, 110 / own_speed)]:
        way = gw.escape(beach, (0, 0), exits=(0, 11), walk=walk, speed=speed)
        assert way.time == pytest.approx(seconds, rel=1e-4)
