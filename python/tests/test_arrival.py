"""Hazards that come as the frames of a simulation."""

import json
import pickle

import numpy as np
import pytest
import xarray as xr

import gridwave as gw

HALL = np.ones((1, 4), bool)
DEPTHS = np.array([[[0.7, 0.1, 0, 0]], [[0.2, 0.9, 0.5, np.nan]]])
TIMES = [10, 20]


def test_a_cell_is_lost_in_its_first_frame_past_the_limit():
    frames = np.random.default_rng(1).uniform(0, 30, (6, 2, 5, 7)).astype(np.float32)
    times, lost = np.arange(6) * 2.5, frames < 4
    expected = np.where(lost.any(axis=0), times[lost.argmax(axis=0)], np.inf)
    for given in (frames, list(frames), iter(frames)):
        smoke = gw.arrival_from(given, times, below=4)
        assert np.array_equal(smoke, expected)
        assert smoke.until == 12.5


def test_an_escape_takes_its_end_unless_another_is_given():
    water = gw.arrival_from(DEPTHS, TIMES, above=0.5)
    assert gw.escape(HALL, (0, 2), exits=(0, 3), arrival=water).slack == 19
    assert gw.escape(HALL, (0, 2), exits=(0, 3), arrival=water, until=50).slack == 49
    assert gw.slack(HALL, exits=(0, 3), arrival=np.asarray(water))[0, 2] == np.inf


def test_its_end_follows_what_is_done_to_it():
    water = gw.arrival_from(DEPTHS, TIMES, above=0.5)
    kept = [water.T, water[:, [0, 0, 1]], water.copy(), pickle.loads(pickle.dumps(water, 5))]
    assert [arrival.until for arrival in kept] == [20] * 4
    assert [(water - 5).until, (water / 10).until, np.minimum(water, water + 1).until] == [
        15,
        2,
        20,
    ]
    water -= 4
    assert (water[0, 0], water.until) == (6, 16)
    assert type(water < 3) is np.ndarray


def test_labelled_frames_keep_their_coordinates():
    axes = {"y": [1.5, 0.5], "x": [0.5, 1.5, 2.5]}
    street = xr.DataArray(np.ones((2, 3), bool), axes)
    depths = xr.DataArray(np.zeros((2, 2, 3)), {"time": TIMES, **axes})
    depths[0, 0, 0] = 1
    water = gw.arrival_from(depths, depths.time, above=0.5)
    slack = gw.slack(street, exits=(1, 2), arrival=water)
    assert (water.until, slack[0, 0], slack[1, 0]) == (20, 10, 18)
    with pytest.raises(ValueError, match="different 'y'"):
        gw.slack(street, exits=(1, 2), arrival=gw.arrival_from(depths.sortby("y"), TIMES, above=0))


@pytest.mark.parametrize(
    ("frames", "times", "limit", "part"),
    [
        (DEPTHS, TIMES, {}, "one limit"),
        (DEPTHS, TIMES, {"above": 1, "below": 2}, "one limit"),
        (DEPTHS, [20, 10], {"above": 1}, "must rise"),
        (DEPTHS, [10], {"above": 1}, "each of the 2 frames"),
        (DEPTHS[0], [10], {"above": 1}, "maps of one shape"),
        ([np.ones((2, 3)), np.ones((3, 2))], TIMES, {"above": 1}, "maps of one shape"),
        ([], [], {"above": 1}, "empty"),
    ],
)
def test_bad_frames_are_refused(frames, times, limit, part):
    with pytest.raises(ValueError, match=part):
        gw.arrival_from(frames, times, **limit)


def test_the_command_takes_a_file_for_each_frame(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    np.save("hall.npy", HALL)
    np.save("early.npy", DEPTHS[0])
    np.save("late.npy", DEPTHS[1])
    words = "gridwave escape hall.npy --exit 0,3 --frame late.npy=20 --frame early.npy=10 --json"
    for start, slack in [("0,0", 10), ("0,2", 19)]:
        assert gw._native.run_command([*words.split(), "--above=0.5", "--from", start]) == 0
        assert json.loads(capfd.readouterr().out)["slack"] == slack
    assert gw._native.run_command([*words.split(), "--from=0,0"]) == 2
    assert "--above" in capfd.readouterr().err
