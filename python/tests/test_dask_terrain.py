"""16 moves, slopes and degrees on Dask, beside the same call in memory."""

import dask
import dask.array as da
import numpy as np
import pytest
import rioxarray
import xarray as xr

import gridwave as gw
import gridwave.dask

OPTIONS = [
    {"moves": 16},
    {"moves": 16, "cost_model": "enter", "travel": "from", "walk": "r.walk"},
    {"moves": 8, "corners": "always", "walk": "tobler"},
    {"max_slope": 0.4},
    {"moves": 8, "max_slope": 0.4},
]


@pytest.fixture(autouse=True)
def _on_one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def cuts(rng, length):
    """Uneven chunks, some of them one cell thick."""
    places = {0, length, *rng.integers(length, size=rng.integers(5)).tolist()}
    places |= {min(place + 1, length) for place in places if rng.random() < 0.3}
    return tuple(np.diff(sorted(places)).tolist())


def world(seed, shape):
    rng = np.random.default_rng(seed)
    heights = np.where(rng.random(shape) < 0.03, np.nan, rng.random(shape) * 7).astype(np.float32)
    is_open = rng.random(shape) > 0.15
    cells = np.where(is_open, rng.integers(1, 9, shape), np.inf) if seed % 2 else is_open
    listed = rng.permutation(np.argwhere(is_open & ~np.isnan(heights)))[:2]
    blob = np.zeros(shape, bool)
    blob[: shape[0] // 2 + 1, 3 : shape[1] // 2] = blob[tuple(listed[0])] = True
    chunks = tuple(cuts(rng, side) for side in shape)
    return cells, heights, [listed, blob, "border"][seed % 3], chunks


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_the_bits_are_those_in_memory(seed, options):
    cells, heights, sources, chunks = world(seed, [(45, 70), (70, 37), (1, 30)][seed // 2])
    options = options | {"cell_size": [10, (10, 7)][seed // 2 % 2]}
    if seed == 3:
        options |= {"start_values": [0.25, -3], "limit": 300}
    expected = gw.distance(cells, sources, elevation=heights, **options).values
    elevation = da.from_array(heights, 11) if seed % 2 else heights
    lazy = da.from_array(cells, chunks)
    found = gridwave.dask.distance(lazy, sources, elevation=elevation, **options)
    assert (found.chunks, found.dtype) == (chunks, expected.dtype)
    np.testing.assert_array_equal(found.compute(), expected)


@pytest.mark.parametrize("options", [{}, {"moves": 8}, {"moves": 16, "walk": "tobler"}], ids=str)
@pytest.mark.parametrize(("cols", "span"), [(72, 360), (12, 360), (20, 360), (40, 8)])
@pytest.mark.parametrize("seed", range(3))
def test_degrees_agree_across_the_seam(seed, cols, span, options):
    cells, heights, sources, chunks = world(seed, (34, cols))
    coords = {"lat": np.arange(82.5, -85, -5), "lon": (np.arange(cols) + 0.5) * span / cols}
    raster = xr.DataArray(cells, coords)
    elevation = xr.DataArray(np.nan_to_num(heights * 999, nan=-1), coords, attrs={"nodata": -1})
    expected = gw.distance(raster, sources, elevation=elevation, **options).values
    lazy = raster.chunk(dict(zip(coords, chunks if seed else (9, -1), strict=True)))
    found = gridwave.dask.distance(lazy, sources, elevation=elevation.T.chunk(9), **options)
    np.testing.assert_allclose(found.values, expected, rtol=1e-9)


def test_bad_heights_are_found_before_the_search():
    flat, heights = da.ones((9, 9), chunks=4), np.zeros((9, 9))
    with pytest.raises(ValueError, match="`elevation`"):
        gridwave.dask.distance(flat, (0, 0), walk="tobler")
    with pytest.raises(ValueError, match=r"`elevation` has shape \(8, 9\)"):
        gridwave.dask.distance(flat, (0, 0), elevation=heights[1:])
    heights[7, 5] = -32768
    with pytest.raises(ValueError, match=r"cell \(7, 5\) is -32768 m high"):
        gridwave.dask.distance(flat, (0, 0), elevation=heights, limit=1)
    heights[7, 5] = np.inf
    with pytest.raises(ValueError, match=r"inf in cell \(7, 5\)"):
        gridwave.dask.distance(flat, (0, 0), elevation=heights, limit=1)


def test_geometry_is_refused_by_name():
    coords = {"lat": np.arange(5.5, 0, -1), "lon": np.arange(0.5, 8)}
    raster = xr.DataArray(np.ones((6, 8)), coords)
    town = {"type": "Point", "coordinates": [6.2, 1.9]}
    with pytest.raises(ValueError, match="geometry"):
        gridwave.dask.distance(raster.chunk(4), town)


def test_a_walk_over_real_hills_is_grass_s(data):
    dem, expected = (
        rioxarray.open_rasterio(data / f"terrain/window_{name}.tif") for name in ("dem", "r.walk-k")
    )
    land, asked = xr.ones_like(dem, bool), {"moves": 16, "walk": "r.walk", "travel": "from"}
    in_memory = gw.distance(land, (60, 80), elevation=dem, **asked)
    on_dask = gridwave.dask.distance(land.chunk(50), (60, 80), elevation=dem.chunk(70), **asked)
    np.testing.assert_array_equal(on_dask, in_memory)
    np.testing.assert_allclose(on_dask, expected[0], rtol=1e-9)
