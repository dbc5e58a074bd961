"""Pickled grids of each kind and a building file, and all that a user can see of one."""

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
BUILDING = {
    "ground.pgm": "P2 6 3 255\n0 0 255 255 100 100\n0 0 255 255 100 100\n255 255 255 0 0 150\n",
    "first.txt": "..##.\n..##.\n",
    "building.yaml": """\
gridwave: 1
cell_size: 0.5
min_wall: 0.9
threshold: 0.25
floors:
  - {name: ground, map: ground.pgm}
  - {name: första, map: first.txt}
stairs:
  - {from: "1,0,0", to: [0, 0, 2], length: 9.5}
  - {from: "1,1,4", to: "0,1,5", length: 4, fire: false}
exits: ["line:0,2,0:0,2,1"]
open: ["0,0,0"]
block: ["box:0,0,3:0,1,3"]
""",
}


def store(folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="maps-") as scratch:
        for name, text in BUILDING.items():
            for place in (folder, Path(scratch)):
                (place / name).write_text(text, "utf-8")
        grids = _from_arrays() | _from_files(Path(scratch))
    for name, grid in grids.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(grid))


def _from_arrays() -> dict[str, gw.Grid]:
    plan = np.array([[0, 1, 0], [0, 2, 0], [0, 0, 0]])
    coords = {"north": [25.0, 15.0, 5.0], "east": [110.0, 130.0, 150.0], "band": 1}
    linked = gw.Grid(np.stack([plan == 0, plan < 2]), cell_size=(3, 2, 1))
    linked.link((0, 0, 0), (1, 2, 2), 2.5, one_way=True, fire=False)
    return {
        "links": linked,
        "elevation": gw.Grid(plan == 0, elevation=np.nan_to_num(COSTS, nan=np.nan, posinf=9)),
        "degrees": gw.Grid(plan == 0, transform=(-180, 120, 0, 60, 0, -10), crs=4326),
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
        "image": gw.load(folder / "ground.pgm"),
        "floors": gw.load(folder / "building.yaml"),
    }


def facts(folder: Path) -> set[str]:
    grids = {path.stem: pickle.loads(path.read_bytes()) for path in folder.glob("*.pickle")}
    grids |= {path.name: gw.load(path) for path in folder.glob("*.yaml")}
    return {f"{name}: {claim}" for name, grid in grids.items() for claim in describe(grid)}


def describe(grid: gw.Grid) -> Iterator[str]:
    for name in ("shape", "has_costs", "cell_size", "markers", "links", "floors"):
        yield f"{name} is {getattr(grid, name)}"
    yield f"to_costs() is {grid.to_costs().tolist()}"
    if grid.elevation is not None:
        yield f"elevation is {grid.elevation.tolist()}"
    field = gw.distance(grid, np.argwhere(grid.to_mask())[:1], moves=4)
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
