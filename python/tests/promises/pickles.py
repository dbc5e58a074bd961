"""Pickled grids of each kind, and all that a user can see of one."""

import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
import xarray as xr

import gridwave as gw

COSTS = np.array([[1, 2.5, np.inf], [0, np.nan, 4], [3, 0.1, 7]])
ROS_MAP = "image: room.pgm\nresolution: 0.05\norigin: [1, 2, 0.5]\n"
ROS_LEVELS = "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def store(folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="maps-") as scratch:
        grids = _from_arrays() | _from_files(Path(scratch))
    for name, grid in grids.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(grid))


def _from_arrays() -> dict[str, gw.Grid]:
    plan = np.array([[0, 1, 0], [0, 2, 0], [0, 0, 0]])
    coords = {"north": [25.0, 15.0, 5.0], "east": [110.0, 130.0, 150.0], "band": 1}
    return {
        "plain": gw.Grid(plan == 0),
        "solid_walls": gw.Grid(plan, wall=1, solid=2),
        "costs": gw.Grid.from_costs(COSTS),
        "cell_size": gw.Grid(plan == 0, cell_size=(2, 0.5)),
        "labels": gw.Grid.from_costs(xr.DataArray(COSTS, coords, ("north", "east"))),
    }


def _from_files(folder: Path) -> dict[str, gw.Grid]:
    header = "ncols 2\nnrows 2\nxllcorner 500\nyllcorner 0\ncellsize 10\n"
    (folder / "a.asc").write_text(header + "1 2\n3 4\n")
    (folder / "a.prj").write_text(rasterio.CRS.from_epsg(27700).to_wkt(version="WKT1_ESRI"))
    (folder / "room.pgm").write_text("P2 3 2 255 255 0 255 255 255 255\n")
    (folder / "room.yaml").write_text(ROS_MAP + ROS_LEVELS)
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 5e5, 0, -20, 4e6)}
    with rasterio.open(folder / "a.tif", "w", "GTiff", 3, 3, 1, dtype="float64", **place) as file:
        file.write(COSTS + 1, 1)
    return {
        "markers": gw.Grid.from_text("S.#G\n.F~E\n....", solid="~"),
        "ascii_grid": gw.load(folder / "a.asc"),
        "geotiff": gw.load(folder / "a.tif"),
        "rotated": gw.load(folder / "room.yaml"),
    }


def facts(folder: Path) -> set[str]:
    grids = {path.stem: pickle.loads(path.read_bytes()) for path in folder.glob("*.pickle")}
    return {f"{name}: {claim}" for name, grid in grids.items() for claim in describe(grid)}


def describe(grid: gw.Grid) -> Iterator[str]:
    for name in ("shape", "has_costs", "cell_size", "markers"):
        yield f"{name} is {getattr(grid, name)}"
    yield f"to_costs() is {grid.to_costs().tolist()}"
    field = gw.distance(grid, [(0, 0)])
    yield f"a field is {np.round(field.values, 9).tolist()}"
    if grid.transform is not None:
        yield f"transform is {grid.transform}"
        yield f"extent is {grid.extent}"
        with tempfile.TemporaryDirectory() as folder:
            field.save(Path(folder, "field.tif"))
            with rasterio.open(Path(folder, "field.tif")) as file:
                yield f"a saved field's EPSG code is {file.crs and file.crs.to_epsg()}"
    labelled = field.to_xarray()
    for axis, values in labelled.coords.items():
        yield f"a labelled field has {axis}{values.dims} = {values.values.tolist()}"
