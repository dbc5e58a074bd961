"""Loading, saving and pictures, and the `gridwave` command."""

import io
import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import gridwave as gw

PLAN = "#######\n#S...F#\n#.###.#\n#....E#\n#######\n"
ASC = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 0\ncellsize 30\nNODATA_value -1\n1 -1 2\n4 5 6\n"


def command(*arguments, **options):
    line = [sys.executable, "-m", "gridwave", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=False, **options)


def results():
    grid = gw.Grid.from_text(PLAN)
    fire = {"fires": [(1, 5)], "exits": [(3, 5)], "fire_speed": 0.25}
    field = gw.distance(grid, (3, 5))
    return {
        "field": field,
        "flee": field.flee(),
        "route": gw.route(grid, (1, 1), (3, 5)),
        "escape": gw.escape(grid, (1, 1), **fire),
        "no escape": gw.escape(grid, (1, 1), delay=99, **fire),
        "everyone": gw.escape_everyone(grid, **fire),
    }


def test_results_show_as_pictures(tmp_path):
    for name, result in results().items():
        result.save(tmp_path / "picture.png")
        assert (tmp_path / "picture.png").read_bytes() == result._repr_png_(), name
        assert len(Image.open(tmp_path / "picture.png").convert("RGB").getcolors(10**6)) > 3, name
    assert Image.open(io.BytesIO(gw.Grid.from_text(PLAN)._repr_png_())).format == "PNG"


def test_an_escape_is_animated(tmp_path):
    results()["escape"].save(tmp_path / "escape.gif")
    with Image.open(tmp_path / "escape.gif") as animation:
        assert animation.n_frames > 3


@pytest.mark.parametrize("extension", ["npy", "csv", "txt", "asc", "tif"])
def test_a_field_is_saved_as_the_command_saves_it(tmp_path, extension):
    (tmp_path / "map.asc").write_text(ASC)
    flags = {"values": "-o", "nearest": "--nearest", "directions": "--directions"}
    outputs = [word for part, flag in flags.items() for word in (flag, f"{part}.{extension}")]
    assert command("distance", "map.asc", "--to", "0,0", *outputs, cwd=tmp_path).returncode == 0
    field = gw.distance(gw.load(tmp_path / "map.asc"), (0, 0))
    for part in flags:
        ours = tmp_path / f"ours.{extension}"
        field.save(ours, part)
        assert ours.read_bytes() == (tmp_path / f"{part}.{extension}").read_bytes(), part


def test_routes_and_slack_are_saved(tmp_path):
    made, file = results(), tmp_path / "result.npy"
    for name, expected in [
        ("route", made["route"].cells),
        ("escape", made["everyone"].slack),
        ("everyone", made["everyone"].slack),
    ]:
        made[name].save(str(file))
        assert_array_equal(np.load(file), expected, name)


def test_an_infinite_slack_may_have_a_finite_stand_in(tmp_path):
    grid, fire = gw.Grid.from_text("...#.#.."), {"fires": (0, 0), "exits": [(0, 2), (0, 7)]}
    for result in gw.escape(grid, (0, 1), **fire), gw.escape_everyone(grid, **fire):
        result.save(tmp_path / "a.npy", infinity=99)
        assert_array_equal(np.load(tmp_path / "a.npy"), [[0, 1, 2, np.nan, -99, np.nan, 99, 99]])
        for name, infinity in ("a.npy", 2), ("a.npy", np.nan), ("a.png", 99):
            with pytest.raises(ValueError, match="infinity"):
                result.save(tmp_path / name, infinity=infinity)


def test_one_band_of_several(tmp_path):
    Image.fromarray(np.array([[[1, 2, 3], [4, 5, 6]]], np.uint8)).save(tmp_path / "bands.tif")
    assert gw.load(tmp_path / "bands.tif", band=2).to_costs().tolist() == [[2, 5]]
    done = command("distance", tmp_path / "bands.tif", "--band", 3, "--to", "0,0")
    assert done.stdout.split() == ["0", "4.5"]
    with pytest.raises(ValueError, match="band"):
        gw.load(tmp_path / "bands.tif", band=4)


def test_refused_saves_leave_files_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.asc").write_text(ASC)
    field = gw.distance(gw.load("map.asc"), (0, 0))
    monkeypatch.chdir(tmp_path.parent)
    for name, part, error in [
        ("map.asc", "values", ValueError),
        ("field.xyz", "values", ValueError),
        ("field.npy", "slack", ValueError),
        ("field.png", "directions", ValueError),
        ("missing/field.npy", "values", FileNotFoundError),
    ]:
        with pytest.raises(error):
            field.save(tmp_path / name, part)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("map.asc", ASC)]


def test_load_options(tmp_path):
    table, image = tmp_path / "table.csv", tmp_path / "grey.png"
    table.write_text("1,0,2\n3,1,1\n")
    assert gw.load(table, wall=0, costs=True).to_costs().tolist() == [[1, np.inf, 2], [3, 1, 1]]
    assert gw.load(table, wall=np.array([0, 2, 3]), cell_size=2).to_mask().sum() == 3
    Image.fromarray(np.array([[0, 100, 255]], np.uint8)).save(image)
    assert gw.load(image).to_mask().tolist() == [[False, False, True]]
    assert gw.load(image, threshold=0.2).to_mask().tolist() == [[False, True, True]]
    for options, message in [
        ({}, "wall"),
        ({"max_cells": 5}, "max_cells"),
        ({"format": "x"}, "format"),
    ]:
        with pytest.raises(ValueError, match=message):
            gw.load(table, **options)
    with pytest.raises(FileNotFoundError, match=r"absent\.txt"):
        gw.load(tmp_path / "absent.txt")


def test_an_unknown_character_is_refused_until_the_walls_are_named():
    with pytest.raises(ValueError, match="X"):
        gw.Grid.from_text("..X")
    assert gw.Grid.from_text("..X", wall="#").to_mask().all()
    assert gw.Grid.from_text("..X", wall="X").to_mask().tolist() == [[True, True, False]]


def test_the_published_grass_example(data):
    grid = gw.load(data / "rasters/grass_cost.asc", costs=True, cell_size=1)
    field = gw.distance(grid, (4, 5), moves=8, corners="always")
    expected = gw.load(data / "rasters/grass_expected_8.asc", costs=True).to_costs()
    assert_allclose(np.floor(field.values + 0.5), expected)


def test_unknown_cells_of_a_ros_map(data):
    path = data / "ros/tb3_sandbox.yaml"
    assert gw.load(path, unknown="open").to_mask().sum() > gw.load(path).to_mask().sum() > 0


def test_the_command_gives_its_statuses():
    answered = command("route", "-", "--json", input="S.G\n")
    assert (answered.returncode, json.loads(answered.stdout)["cost"]) == (0, 2)
    assert command("route", "-", input="S#G\n").returncode == 1
    refused = command("route", "-", "--moves", "5", input="S.G\n")
    assert (refused.returncode, "--moves" in refused.stderr) == (2, True)
    assert command("--version").stdout.split() == ["gridwave", gw.__version__]
