"""Any angle, plans as they are drawn, checks of a building, and escapes from it."""

import json
import pickle

import numpy as np
import pytest

import gridwave as gw
from pages import ROOT

EXAMPLE = ROOT / "examples/building/building.yaml"


@pytest.fixture(scope="module")
def building():
    return gw.load(EXAMPLE)


def test_any_angle_works_in_fields_routes_and_matrices():
    yard = np.ones((30, 41), bool)
    assert gw.route(yard, (0, 0), (29, 40), moves="any").cells == [(0, 0), (29, 40)]
    true = np.hypot(29, 40)
    assert true <= gw.distance(yard, (0, 0), moves="any").values[29, 40] < 1.015 * true
    assert gw.matrix(yard, [(0, 0)], [(29, 40)], moves="any")[0, 0] == pytest.approx(
        true, rel=0.015
    )
    yard[5:, 20] = False
    grid, way = gw.Grid(yard), gw.route(yard, (29, 0), (29, 40), moves="any")
    assert all(map(grid.is_clear, way.cells, way.cells[1:]))
    assert not grid.is_clear((29, 0), (29, 40))
    with pytest.raises(TypeError, match='"any"'):
        gw.distance(yard, (0, 0), moves="all")
    with pytest.raises(ValueError, match="16"):
        gw.escape(yard, (0, 0), moves="any")


def test_hand_calculations():
    corridor = gw.Grid(np.ones((20, 801), bool), cell_size=0.05)
    check = gw.egress(corridor, "line:0,0:19,0", outside="none", speed=1, people=100)
    assert (check.farthest, check.walk_time) == pytest.approx((40, 40))
    assert check.time == pytest.approx(100 / (1.3 * 0.7), rel=0.1)
    assert check.exits[0][:4] == ((9, 0), pytest.approx(1), 100, check.time)
    assert (check.passed, check.area_over, bool(check)) == (None, None, True)


def test_the_command_line_gives_the_same_check(building, capfd, tmp_path):
    check = gw.egress(building, max_travel=35, people=240, clearance=0.2)
    flags = ["--max-travel=35", "--people=240", "--clearance=0.2", "--json", f"-o{tmp_path}/a.npy"]
    assert gw._native.run_command(["gridwave", "egress", str(EXAMPLE), *flags]) == 1
    report = json.loads(capfd.readouterr().out)
    for key in ["farthest", "area", "area_sealed", "area_over", "passed", "time", "people_sealed"]:
        assert report[key] == getattr(check, key)
    assert report["exits"] == [e._asdict() | {"cell": list(e.cell)} for e in check.exits]
    assert report["route"] == [list(cell) for cell in check.route.cells]
    assert np.array_equal(np.load(tmp_path / "a.npy"), check.values)
    assert not check
    assert check.route.cost == pytest.approx(check.farthest, rel=0.015)


def test_each_exit_serves_the_area_that_is_nearest_to_it():
    hall = np.zeros((202, 302), bool)
    hall[1:-1, 1:-1] = True
    doors = ["line:0,60:0,79", "line:0,130:0,139", "line:150,301:169,301"]
    grid = gw.Grid(hall, cell_size=0.05)
    grid[doors] = True
    nearest = np.argmin([gw.distance(grid, door, moves="any").values for door in doors], axis=0)
    areas = np.bincount(nearest[grid.to_mask()]) * 0.05**2
    assert [e.area for e in gw.egress(grid, doors).exits] == pytest.approx(areas, rel=0.02)


def test_a_building_pickles_with_its_floors_and_exits(building):
    copy = pickle.loads(pickle.dumps(building))
    assert copy.floors == ["ground", "first"]
    with pytest.raises(ValueError, match="ceilings"):
        gw.distance(copy, (0, 199, 32), moves=6)
    assert gw.egress(copy).exits == gw.egress(building).exits


def test_lines_and_boxes_are_places(tmp_path):
    grid = gw.Grid(np.ones((3, 4), bool))
    grid["box:0,1:1,2"] = False
    assert gw.distance(grid, ["line:0,0:0,3", "box:2,3:2,3"]).sources == [(0, 0), (0, 3), (2, 3)]
    for place, part in [
        ("line:0,1:0,2", "all walls"),
        ("line:0,1:0,9", "off the map"),
        ("line:0,1", "line:A:B"),
        (["line:0,0:0,3", (2, 2)], "only texts"),
    ]:
        with pytest.raises(ValueError, match=part):
            gw.distance(grid, place)
    edited = gw.Grid.from_text("###\n...", open="line:0,0:0,2", block=[(0, 1), "1,1"])
    assert edited.to_mask().tolist() == [[True, False, True]] * 2


def test_an_image_needs_a_cell_size_however_it_is_given():
    path, doors = EXAMPLE.with_name("ground.png"), ["line:189,32:210,32", "line:357,392:357,427"]
    plan = gw.load(path)
    with pytest.raises(ValueError, match="cell_size"):
        gw.egress(plan, doors)
    area = gw.egress(plan, doors, cell_size=0.05, min_wall=0.12).area
    assert gw.egress(gw.load(path, cell_size=0.05, min_wall=0.12), doors).area == area
    plan.cell_size = 0.05
    assert gw.egress(plan.with_min_wall(0.12), doors).area == area
    with pytest.raises(ValueError, match="leaks") as raised:
        gw.egress(plan, doors[0], min_wall=0.12)
    row, col = raised.value.cell
    assert 354 <= row <= 359
    assert 392 <= col <= 427


def test_an_escape_has_ignition_times_an_end_and_people(building, tmp_path):
    hall = np.ones((1, 7), bool)
    fires = [(0, 0), (0, 6)]
    assert gw.escape(hall, (0, 3), fires, (0, 6), fire_times=[10, 7.5]).slack == 4.5
    assert gw.escape(hall, (0, 3), fires, (0, 6), fire_times=10, until=9).slack == 6
    assert (
        gw.escape(hall, (0, 3), ["line:0,0:0,1", "box:0,6:0,6"], (0, 6), fire_times=[10, 7.5]).slack
        == 4.5
    )
    assert gw.slack(np.ones((3, 3), bool), "border", (1, 1), fire_times=4)[1, 1] == 5
    with pytest.raises(ValueError, match="one for each fire"):
        gw.escape(hall, (0, 3), fires, fire_times=[1, 2, 3])
    assert gw.escape_everyone(hall, (0, 0), (0, 6), people=7, queues=False).people_safe == 6

    everyone = gw.escape_everyone(building, until=30, people=240, moves=16, clearance=0.2)
    check = gw.egress(building, moves=16, clearance=0.2)
    assert np.array_equal(everyone.safe, check.values < 30)
    assert everyone.people_safe + everyone.people_trapped + everyone.people_sealed == pytest.approx(
        240
    )
    assert everyone.people_sealed == 0 < check.area_sealed
    everyone.save(tmp_path / "report.html", title="<Ours>")
    assert "<h1>&lt;Ours&gt;</h1>" in (tmp_path / "report.html").read_text()


@pytest.fixture
def hotel(data, tmp_path):
    floors = [{"map": str(data / f"floorplans/hotel_L{level}.png")} for level in (1, 2, 3)]
    stairs = [
        {"from": "1,520,535", "to": "0,560,570", "length": 9.5},
        {"from": "2,520,535", "to": "1,520,565", "length": 9.5},
    ]
    exits = ["line:0,725,280:0,725,450"]
    file = {"gridwave": 1, "cell_size": 0.05, "floors": floors, "stairs": stairs, "exits": exits}
    (tmp_path / "hotel.yaml").write_text(json.dumps(file))
    return gw.load(tmp_path / "hotel.yaml", min_wall=0.12)


def test_the_hotel_empties_at_the_pace_of_its_stair(hotel):
    for guests in (60, 300):
        people = [
            {"where": f"box:{floor},70,20:{floor},680,590", "count": guests} for floor in (1, 2)
        ]
        check = gw.egress(hotel, people=people)
        leaving = 2 * guests - check.people_sealed
        assert 0 < check.time - leaving / (1.01 * (1.1 - 0.3)) < 45
        assert check.bottlenecks[0].kind == "stair"


def test_every_bedroom_of_the_hotel_is_reached(hotel):
    bedrooms = [(row, 150) for row in (140, 225, 310, 395, 480)]
    bedrooms += [(145, 340), (230, 340), (480, 340), (480, 470)]
    bedrooms += [(650, col) for col in (130, 225, 310, 400, 485, 565)]
    rows, cols = np.transpose(bedrooms)

    check = gw.egress(hotel)
    assert np.isfinite(check.values[1:, rows, cols]).all()
    assert check.farthest_cell[0] == 2
    # Upstairs only the lifts and a cupboard are drawn with no door.
    upstairs = [room for room in check.sealed_rooms if room.cell[0] > 0]
    assert len(upstairs) == 6
    assert all(250 < room.cell[1] < 420 and 260 < room.cell[2] < 380 for room in upstairs)
