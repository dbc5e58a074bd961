"""The same question gets the same answer, or the same refusal, from the command, Python and Dask.

`js/test/parity.test.ts` holds JavaScript against the command.
"""

import random
from functools import partial

import dask.array as da
import numpy as np
import pytest
import rasterio
import rioxarray
from rasterio import Affine

import gridwave as gw
import gridwave.dask

PLACES = [
    {},
    {"transform": Affine(30, 0, 500_000, 0, -30, 4_000_000), "crs": 32633},
    {"transform": Affine(30, 0, 500_000, 0, -10, 4_000_000), "crs": 32633},
    {"transform": Affine(30, 0, 1_000_000, 0, -30, 200_000), "crs": 2263},
    {"transform": Affine(100, 0, 1_200_000, 0, -100, 8_400_000), "crs": 3857},
    {"transform": Affine(0.01, 0, 10, 0, -0.01, 60), "crs": 4326},
]
ON_DASK = {
    "moves": [4, 8, 16],
    "corners": ["one", "always"],
    "diagonal": [1, 1.5, 3],
    "cost_model": ["enter"],
    "cell_size": [2, 0],
    "walk": ["tobler", "r.walk"],
    "limit": [5, 200, -1],
}
OF_MOVES = ON_DASK | {"moves": [4, 8, 16, "any"], "clearance": [0.5, 15], "size": [2], "snap": [40]}
QUESTIONS = {
    "distance": OF_MOVES,
    "slack": OF_MOVES | {"limit": [None], "speed": [1.1, 0], "fire_speed": [0.5], "breaks": [1]},
    "egress": {"moves": [8, 6], "cell_size": [0.3, 1], "clearance": [0.2], "min_gap": [0, 0.7, -1]},
}


def attempt(ask):
    try:
        values = np.asarray(ask())
    except ValueError:
        return None
    return np.where(values == gw.UNREACHED, np.inf, values)


def write_map(rng, seed):
    """A map in a file, and ways to hand it to Python."""
    cells = np.random.default_rng(seed).choice([1.0, 1, 1, 2, 5, 3, np.nan], (9, 11))
    cells[0, 0] = cells[8, 10] = 1
    if place := rng.choice(PLACES):
        with rasterio.open("map.tif", "w", "GTiff", 11, 9, 1, dtype="float64", **place) as file:
            file.write(cells, 1)
        return "map.tif", rioxarray.open_rasterio("map.tif").load()
    np.save("map.npy", cells)
    return "map.npy", cells


@pytest.mark.filterwarnings("ignore:.*snap")
@pytest.mark.parametrize("question", QUESTIONS)
def test_every_front_end_agrees(question, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answered = 0
    for seed in range(150):
        rng = random.Random(seed)
        path, array = write_map(rng, seed)
        choices = QUESTIONS[question].items()
        options = {name: rng.choice(values) for name, values in choices if rng.random() < 0.2}
        options = {name: value for name, value in options.items() if value is not None}
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        if "walk" in options:
            options["elevation"] = np.random.default_rng(seed).uniform(0, 3, (9, 11))
            np.save("heights.npy", options["elevation"])
            flags += ["--elevation", "heights.npy"]
        words, ask = {
            "distance": ("distance --to 0,0", lambda grid, **k: gw.distance(grid, (0, 0), **k)),
            "slack": (
                "escape --everyone --fire 8,10 --exit 0,0",
                lambda grid, **k: gw.slack(grid, (8, 10), (0, 0), **k),
            ),
            "egress": (
                "egress --exit 0,0 --outside none",
                lambda grid, **k: gw.egress(grid, (0, 0), outside="none", **k).values,
            ),
        }[question]
        status = gw._native.run_command(["gridwave", *words.split(), path, *flags, "-o", "out.npy"])
        expected = None if status == 2 else attempt(lambda: np.load("out.npy"))
        answered += expected is not None

        doors = {"file": (ask, gw.load(path)), "array": (ask, array)}
        if question == "distance" and all(
            value in ON_DASK.get(name, []) for name, value in options.items() if name != "elevation"
        ):
            doors["Dask"] = (on_dask, array)
        for name, (call, grid) in doors.items():
            found = attempt(partial(call, grid, **options))
            note = f"seed {seed}, {name}, {path} {flags}"
            assert (found is None) == (expected is None), note
            if found is not None:
                np.testing.assert_allclose(found, expected, rtol=1e-9, err_msg=note)
    assert 30 < answered < 140


def on_dask(array, **options):
    chunked = array.chunk(5) if hasattr(array, "chunk") else da.from_array(array, 5)
    return gridwave.dask.distance(chunked, (0, 0), **options)


def test_a_mask_of_fires_that_covers_only_walls_is_refused():
    hall = np.array([[True, True, False]])
    with pytest.raises(ValueError, match="fire"):
        gw.escape(hall, (0, 0), ~hall, (0, 1))


def test_an_arrival_of_minus_infinity_burns_from_the_start():
    hall = np.ones((1, 3), bool)
    assert not gw.escape(hall, (0, 0), exits=(0, 2), arrival=[[np.inf, -np.inf, np.inf]])


def test_a_plan_with_no_scale_is_refused():
    with pytest.raises(ValueError, match="cell_size"):
        gw.egress(np.ones((3, 3), bool), (0, 0), outside="none")


def test_a_range_is_travelled_from_its_source():
    assert gw.reach([[1, 9, 1]], (0, 0), 2, cost_model="enter")[0].tolist() == [[0, 0]]


def test_any_angle_is_refused_where_it_would_be_wrong():
    with pytest.raises(ValueError, match="cost_model"):
        gw.route([[100, 1], [1, 1]], (0, 0), (1, 1), moves="any", cost_model="enter")
    with pytest.raises(ValueError, match="16"):
        gw.distance(np.ones((9, 9), bool), (0, 0), moves="any", cell_size=(1, 5))
