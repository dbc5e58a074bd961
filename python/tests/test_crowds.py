"""Crowds as users meet them: groups, results, files and pictures, in Python and in the command."""

import json
import pickle

import numpy as np
import pytest
from PIL import Image

import gridwave as gw

DOOR = "line:20,81:29,81"
HOUSE = """\
gridwave: 1
cell_size: 0.5
floors: [{map: ground.txt}, {map: first.txt}]
stairs: [{from: "1,1,1", to: "0,1,1", length: 6, width: 0.9}]
people:
  - {where: "box:1,1,1:1,4,8", count: 20, speed: [1, 1.3], delay: 2}
  - {where: [[0, 2, 4], "0,3,4"], count: 2, exit: 0}
"""


@pytest.fixture(scope="module")
def room():
    """8 by 5 m, with a door of 1 m."""
    cells = np.zeros((52, 82), bool)
    cells[1:-1, 1:-1] = cells[20:30, 81] = True
    return gw.Grid(cells, cell_size=0.1)


@pytest.fixture
def house(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wall, floor = "#" * 10 + "\n", "#........#\n"
    (tmp_path / "first.txt").write_text(wall + 4 * floor + wall)
    (tmp_path / "ground.txt").write_text(wall + floor + 2 * "#........E\n" + floor + wall)
    (tmp_path / "house.yaml").write_text(HOUSE)
    return gw.load("house.yaml")


def command(line, capfd):
    status = gw._native.run_command(["gridwave", *line.split()])
    return status, *capfd.readouterr()


def test_a_door_passes_people_at_its_rate(room):
    check = gw.egress(room, DOOR, people=100)
    assert check.time == pytest.approx(100 / (1.3 * 0.7), rel=0.1)
    assert check.time == check.times_out.max() == check.exits[0].time == check.run_times[0]
    worst = check.bottlenecks[0]
    assert (worst.kind, worst.people, worst.width) == ("exit", 100, pytest.approx(1))
    assert gw.egress(room, DOOR, people=100, boundary=0).time == pytest.approx(77, rel=0.1)
    assert gw.egress(room, DOOR, people=100, queues=False).time < 8


def test_a_door_that_is_lost_traps_its_queue(room, tmp_path):
    race = {"exits": DOOR, "until": 30, "people": 100, "speed": 1.2, "moves": 8}
    everyone = gw.escape_everyone(room, **race)
    assert everyone.people_safe == np.isfinite(everyone.times_out).sum() < 35
    assert everyone.people_safe + everyone.people_trapped == 100
    assert f"{everyone.people_trapped:.0f} trapped" in repr(everyone)
    assert gw.escape_everyone(room, **race, queues=False).people_safe == 100
    everyone.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    for part in [
        "verdict failed",
        "Bottlenecks",
        "Boundary layer",
        "Seed",
        "certifies no building",
    ]:
        assert part in page


def test_groups_keep_their_own_places_speeds_and_delays(room):
    corner = np.zeros(room.shape, bool)
    corner[:20, :20] = True
    groups = [
        {"where": corner, "count": 5, "speed": (0.9, 1.6), "delay": 50},
        {"where": "box:30,60:50,80", "count": 3, "speed": 0.5, "delay": [1, 2], "exit": 0},
    ]
    check = gw.egress(room, DOOR, people=groups)
    first, second = check.persons[:5], check.persons[5:]
    assert all(corner[one.start] and 0.9 <= one.speed <= 1.6 and one.time > 50 for one in first)
    assert [(one.group, one.speed, one.fate) for one in second] == [(1, 0.5, "safe")] * 3
    assert [one.time for one in check.persons] == check.times_out.tolist()


def test_the_seed_fixes_the_draws_and_runs_give_a_percentile(room):
    def times(**options):
        return gw.egress(room, DOOR, people=[{"count": 20, "delay": (0, 60)}], **options)

    assert np.array_equal(times(seed=3).times_out, times(seed=3).times_out)
    assert not np.array_equal(times(seed=3).times_out, times(seed=4).times_out)
    many = times(runs=20)
    assert many.time == sorted(many.run_times)[18]


@pytest.mark.parametrize(
    ("options", "error", "part"),
    [
        ({"people": [{"cuont": 1}]}, ValueError, "has the key 'cuont'"),
        ({"people": [{"count": 1}, {}]}, ValueError, r"people\[1\]` needs a count"),
        ({"people": [{"count": 1}, 5]}, TypeError, "a dict"),
        ({"people": [{"count": 1.5}]}, TypeError, "count"),
        ({"people": [{"count": 1, "speed": (1, 2, 3)}]}, TypeError, "low, high"),
        ({"people": [{"count": 1, "speed": (2, 1)}]}, ValueError, "speed"),
        ({"people": [{"count": 1, "exit": 1}]}, ValueError, "exit"),
        ({"people": [{"count": 1, "where": (0, 0)}]}, ValueError, "people"),
        ({"people": 5, "choice": "best"}, ValueError, "quickest"),
        ({"people": 5, "flow": 1, "queues": False}, ValueError, "turn `queues` on"),
        ({"runs": 5}, ValueError, "`runs` is for a crowd"),
    ],
)
def test_bad_people_are_refused(room, options, error, part):
    with pytest.raises(error, match=part):
        gw.egress(room, DOOR, **options)


def test_a_building_keeps_its_people_and_widths_in_a_pickle(house):
    copy = pickle.loads(pickle.dumps(house))
    assert copy.links == [gw.Stair((1, 1, 1), (0, 1, 1), 6, False, True, 0.9)]
    check = gw.egress(house)
    assert len(check.times_out) == 22
    assert np.array_equal(gw.egress(copy).times_out, check.times_out)
    assert (check.bottlenecks[0].kind, check.bottlenecks[0].width) == ("stair", 0.9)
    assert len(gw.egress(house, people=3).times_out) == 3


def test_the_command_gives_the_same_crowd(house, capfd, tmp_path):
    def plain(value):
        if isinstance(value, list | np.ndarray):
            return [plain(item) for item in value]
        if hasattr(value, "_asdict"):
            return {key: plain(item) for key, item in value._asdict().items() if item is not None}
        return list(value) if isinstance(value, tuple) else None if value == np.inf else value

    groups = [{"where": "box:1,1,1:1,4,8", "count": 25, "delay": [0, 9]}]
    (tmp_path / "groups.json").write_text(json.dumps(groups))
    options = {"people": groups, "seed": 7, "runs": 3, "choice": "quickest", "lose_each_exit": True}
    flags = "house.yaml --people groups.json --seed 7 --runs 3 --choice quickest --lose-each-exit"
    for words, result in [
        ("egress", gw.egress(house, **options)),
        ("escape --everyone --until 30", gw.escape_everyone(house, until=30, **options)),
    ]:
        report = json.loads(command(f"{words} {flags} --json", capfd)[1])
        for key in ["time", "times_out", "run_times", "bottlenecks", "exits"]:
            assert report[key] == plain(getattr(result, key)), key
        losses = [(loss["kind"], loss["people_sealed"]) for loss in report["without"]]
        assert losses == [(loss.kind, loss.people_sealed) for loss in result.without]
        assert losses == [("exit", 25), ("stair", 25)]


def test_the_command_says_what_becomes_of_the_crowd(house, capfd):
    _, out, _ = command("escape house.yaml --everyone --until 30", capfd)
    everyone = gw.escape_everyone(house, until=30)
    assert out.startswith(f"Of 22 people: {everyone.people_safe:.0f} safe")
    assert everyone.people_trapped > 0
    _, out, _ = command("escape house.yaml --everyone --until 30 --queues no", capfd)
    assert out.startswith("Of 22 people: 22 safe")
    for line, part in [
        ("egress ground.txt --waits waits.png", "--waits is for a crowd"),
        ("egress house.yaml --tracks tracks.csv", "here it can be .txt"),
        ("escape house.yaml --from 0,2,2 --seed 1", "--seed is for a crowd"),
    ]:
        status, _, err = command(line, capfd)
        assert (status, part in err) == (2, True), err


def test_tracks_stay_on_the_floor_and_end_when_people_are_out(room, tmp_path):
    check = gw.egress(room, DOOR, people=30)
    check.save_tracks(tmp_path / "tracks.txt", frame_rate=4)
    assert "# framerate: 4\n# id frame x/m y/m floor\n" in (tmp_path / "tracks.txt").read_text()
    person, frame, x, y, _ = np.loadtxt(tmp_path / "tracks.txt").T
    last = np.array([frame[person == one].max() / 4 for one in range(30)])
    assert np.all(np.abs(check.times_out - last - 0.125) <= 0.126)
    starts = np.array([one.start for one in check.persons])
    assert np.abs(np.c_[52 - 10 * y, 10 * x][frame == 0] - starts - 0.5).max() <= 0.51
    assert ((x >= 0.1) & (x <= 8.2) & (y >= 0.1) & (y <= 5.1)).all()


def test_the_curve_the_waits_and_the_animation(room, tmp_path):
    everyone = gw.escape_everyone(room, (25, 1), DOOR, fire_speed=0.4, people=40)
    everyone.save_curve(tmp_path / "curve.csv")
    time, inside, trapped = np.loadtxt(tmp_path / "curve.csv", delimiter=",", skiprows=1).T
    assert inside[1:].tolist() == [(everyone.times_out > at).sum() for at in time[1:]]
    assert (inside[0], inside[-1]) == (40, everyone.people_trapped) == (40, trapped[-1])
    everyone.save_waits(tmp_path / "waits.npy")
    assert np.nanmax(np.load(tmp_path / "waits.npy")) > 5

    everyone.save(tmp_path / "crowd.gif")
    with Image.open(tmp_path / "crowd.gif") as animation:
        assert 20 < animation.n_frames <= 161
    for save in (everyone.save_waits, everyone.save_curve):
        save(tmp_path / "picture.png", title="Ours")
        with Image.open(tmp_path / "picture.png") as picture:
            assert len(picture.getcolors(1 << 16)) > 10
    with pytest.raises(ValueError, match=r"can be \.png \.csv"):
        everyone.save_curve(tmp_path / "curve.npy")
    with pytest.raises(ValueError, match="no crowd"):
        gw.egress(room, DOOR).save_waits(tmp_path / "waits.png")


def test_a_long_run_reports_its_progress_and_can_be_stopped(room):
    def stop(done):
        if done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gw.egress(room, DOOR, people=100, runs=10_000, progress=stop)
