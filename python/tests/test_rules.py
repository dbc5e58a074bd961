"""Rules for one query, fences, joined edges, state and time, as Python and the command take them.

The library's own tests hold the searches against oracles. These check that each option arrives.
"""

import copy
import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
import shapely
from PIL import Image

import gridwave as gw
import gridwave.dask

POND = "S.~.G\n..~..\n....."
OUTLINE = [(0.9, 0.4), (-0.9, 0.4), (-0.9, -0.4), (0.9, -0.4)]


def room(rows=3, cols=5, **options):
    return gw.Grid(np.ones((rows, cols), bool), **options)


def pond():
    return gw.Grid.from_text(POND, wall="~")


def command(*words):
    words = [sys.executable, "-m", "gridwave", *map(str, words)]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def test_occupied_cells_and_zones_take_any_kind_of_place():
    mask = np.zeros((3, 5), bool)
    mask[:2, 2] = True
    for place in [[(0, 2), (1, 2)], {(0, 2), (1, 2)}, np.argwhere(mask), mask, "line:0,2:1,2"]:
        assert gw.route(room(), (0, 0), (0, 4), occupied=place).cost == 8
        assert gw.route(room(), (0, 0), (0, 4), stop_at=place).cost == 8
    assert gw.route(room(), (0, 0), (0, 4), occupied=[]).cost == 4
    assert [0, 2] in gw.reach(room(), (0, 0), 3, stop_at=mask)[0].tolist()
    assert [0, 2] not in gw.reach(room(), (0, 0), 3, occupied=mask)[0].tolist()


def test_a_table_of_costs_opens_a_wall_for_one_query():
    grid, swimmer = pond(), {"~": 2}
    assert gw.route(grid, "S", "G", cost_table=swimmer).cost == 5
    assert gw.route(grid, "S", "G").cost == 8
    assert gw.distance(grid, "~", cost_table=swimmer).sources == [(0, 2), (1, 2)]
    assert gw.route(grid, "S", "G", cost_table=swimmer, occupied="~").cost == 8
    with pytest.raises(ValueError, match="`cost_table` needs a map that was made from classes"):
        gw.route(room(), (0, 0), (0, 4), cost_table=swimmer)


@pytest.mark.parametrize("value", [7, 70_000, -3, 0.1])
def test_classes_are_kept_by_copies_and_pickles(value, tmp_path):
    classes = np.array([[[1, value, 1, value]]] * 2, np.float32)
    grid = gw.Grid.from_classes(classes, {1: 1, value: "wall"})
    grid[0, 0, 3] = False
    (tmp_path / "table.csv").write_text(f"class,cost\n{value},3\n")
    for same in [grid, grid.copy(), copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))]:
        for table in [{value: 3}, tmp_path / "table.csv"]:
            field = gw.distance(same, (0, 0, 0), moves=4, cost_table=table)
            assert field.values[0].tolist() == [[0, 2, 4, np.inf]]


def test_nothing_is_reached_from_no_sources():
    assert not gw.distance(room(), []).reached.any()
    assert not gw.distance(room(), np.zeros((3, 5), bool)).reached.any()
    assert gw.route(room(), (0, 0), []) is None
    assert gw.route(room(), (0, 0), (0, 4), limit=3) is None
    assert gw.routes(pond(), [(0, 2), (0, 0)], [(0, 0), (0, 1)])[0] is None


def test_fences_and_links_come_in_arrays_and_all_or_none():
    grid, west, east = room(), [(0, 1), (1, 1)], np.array([(0, 2), (1, 2)])
    grid.fence(west, east, [np.inf, 0.5])
    grid.fence((2, 2), (2, 1), 4, one_way=True)
    listed = [((0, 1), (0, 2), np.inf, False), ((1, 1), (1, 2), 0.5, False)]
    assert grid.fences == [*listed, gw.Fence((2, 2), (2, 1), 4, True)]
    assert gw.route(grid, (0, 0), (0, 4)).cost == 6.5
    for edit in [grid.fence, grid.unfence]:
        with pytest.raises(ValueError, match="share no side"):
            edit(west, [(0, 2), (1, 4)])
        assert grid.fences[:2] == listed
    assert grid.unfence(west, east) == 2
    with pytest.raises(ValueError, match="itself"):
        grid.link((0, 0), [(0, 4), (0, 0)], 1)
    grid.link((0, 0), [(0, 4), (2, 4)], [1, 2])
    assert [link.cost for link in grid.links] == [1, 2]
    with pytest.raises(ValueError, match="as many"):
        grid.link(west, [(0, 3)] * 3, 1)


def test_fences_and_joined_edges_are_kept_or_refused():
    grid = room(wrap="cols")
    grid.fence((0, 4), (0, 0), 0.5, one_way=True)
    for same in [grid.copy(), pickle.loads(pickle.dumps(grid))]:
        assert (same.wrap, same.fences) == ("cols", grid.fences)
        assert gw.route(same, (0, 4), (0, 0)).cost == 1.5
    assert gw.route(np.ones((5, 5), bool), (0, 0), (4, 4), wrap="both").cost == 2
    with pytest.raises(ValueError, match="joined edges"):
        gridwave.dask.distance(grid, (0, 0))
    with pytest.raises(ValueError, match="`wrap`"):
        grid.wrap = "sides"


def test_many_walkers_on_floors():
    field = gw.distance(np.ones((2, 3, 5), bool), [(1, 0, 0)], moves=4)
    assert field.next_steps([(1, 0, 3), (0, 1, 1)]).tolist() == [[1, 0, 2], [0, 1, 1]]
    assert field.steer((1, -0.3, 3.2)).tolist() == [0, 0, -1]
    assert (field.steer([]).shape, field.next_steps([]).shape) == ((0, 3), (0, 3))
    for point in [(0, 2.6, 0), (0.5, 0, 0), (2, 0, 0), (0, 0)]:
        with pytest.raises(ValueError, match="point"):
            field.steer([point])


def test_sight_stays_on_its_floor():
    seen = gw.Grid(np.ones((2, 3, 5), bool), cell_size=2).visible((1, 0, 0), 4)
    assert (seen[0].sum(), seen[1].sum()) == (0, 6)
    with pytest.raises(ValueError, match="`hex`"):
        room().visible((0, 0), 3, hex="odd-r")


def test_a_route_tells_its_state():
    vault = gw.Grid.from_text("k.S.K.G", wall="#")
    route = gw.route(vault, "S", "G", keys={"iron": "k"}, doors={"iron": "K"})
    assert (route.cost, route.keys, route.headings, route.waits) == (8, ["iron"], None, None)
    route = gw.route(room(), (0, 0), (0, 1), turn_cost=2, heading=(1, 0), final_heading=(-1, 0))
    assert (route.cost, route.headings) == (5, [(1, 0), (-1, 0)])
    assert gw.route(room(), (0, 2), None, visit=[(0, 4), (0, 1)]).cost == 4
    assert gw.route(room(), (0, 2), (0, 2), via=[(0, 4), (0, 1)]).cost == 6
    with pytest.raises(ValueError, match="`via` is passed in order"):
        gw.route(room(), (0, 2), (0, 2), via=np.ones((3, 5), bool))


def test_a_footprint_may_be_geometry():
    bend = gw.Grid.from_text("#######\n#.....#\n#####.#\n#####.#\n#####.#\n#######")
    assert gw.route(bend, (1, 2), (3, 5)) is not None
    for outline in [OUTLINE, np.array(OUTLINE), shapely.Polygon(OUTLINE)]:
        assert gw.route(bend, (1, 2), (1, 4), footprint=outline).cost == 2
        assert gw.route(bend, (1, 2), (3, 5), footprint=outline) is None


def test_a_schedule_takes_any_place_and_pickles():
    mask = np.zeros((3, 5), bool)
    mask[:, 2] = True
    for place in [mask, np.argwhere(mask), "line:0,2:2,2", ["box:0,2:1,2", "box:2,2:2,2"]]:
        schedule = gw.Schedule()
        schedule.block(place, 0, 6, every=10)
        schedule.block("border", 50)
        schedule.reserve(gw.route(room(), (2, 4), (2, 3)))
        for same in [schedule, pickle.loads(pickle.dumps(schedule))]:
            route = gw.route(room(), (0, 0), (0, 4), schedule=same, delay=1, limit=99)
            assert (route.cost, route.times[-1], sum(route.waits)) == (7, 8, 3)
            assert gw.route(room(), (0, 0), (2, 3), schedule=same, limit=99) is None
    make, arguments, state = schedule.__reduce__()
    with pytest.raises(ValueError, match="version 2"):
        make(*arguments).__setstate__(state | {"version": 2})


def test_a_schedule_of_the_first_format_opens():
    schedule = gw.Schedule()
    blocks = [
        ([(0, 1)], 0.0, 3.0, None),
        (([2], [1, 4]), 0.0, 5.0, None),
        ("border", 9.0, 10.0, None),
    ]
    schedule.__setstate__({"version": 1, "entries": [*blocks, ([(0, 3)], [20.0])]})
    assert gw.distance(room(1, 4), (0, 0), schedule=schedule).values.tolist() == [[0, 3, 5, 6]]


def test_results_and_copies_keep_a_schedule_as_it_was():
    hall, schedule = room(1, 4), gw.Schedule()
    schedule.block((0, 1), 0, 3)
    field, other = gw.distance(hall, (0, 0), schedule=schedule), schedule.copy()
    schedule.block((0, 2), 0)
    other.block((0, 3), 0, 9)
    field.values[:] = 0
    assert field.reached.all()
    assert gw.route(hall, (0, 0), (0, 3), schedule=schedule) is None
    assert gw.route(hall, (0, 0), (0, 3), schedule=other).cost == 9


@pytest.mark.parametrize(
    ("place", "times", "complaint"),
    [
        ((0, 9), (0,), "off the"),
        ((0, 0, 0), (0,), "schedule"),
        (np.ones((5, 3), bool), (0,), "shape"),
        ((0, -1), (0,), "negative"),
        ("k", (0,), "knows no map"),
        (shapely.Point(0, 0), (0,), "knows no map"),
        ((0, 1), (5, 2), "end"),
    ],
)
def test_a_bad_booking_is_refused(place, times, complaint):
    def attempt(schedule):
        schedule.block(place, *times)
        gw.route(room(), (0, 0), (0, 4), schedule=schedule)

    with pytest.raises(ValueError, match=complaint):
        attempt(gw.Schedule())


def test_a_route_across_a_joined_edge_is_not_drawn_across_the_map(tmp_path):
    for goal in [(4, 8), (8, 4)]:
        start = tuple(index % 8 for index in goal)
        gw.route(room(9, 9, wrap="both"), start, goal).save(tmp_path / "map.png", title=" ")
        with Image.open(tmp_path / "map.png") as image:
            pixels = np.asarray(image.convert("RGB"))
        floor = np.argwhere((pixels == (247, 246, 242)).all(axis=2))
        row, col = np.median(floor, axis=0).astype(int)
        assert (pixels[row - 40 : row + 40, col - 40 : col + 40, 0] > 150).all()


def test_a_schedule_is_animated(tmp_path):
    schedule = gw.Schedule()
    schedule.block("line:0,2:2,2", 0, 6)
    gw.route(room(), (0, 0), (0, 4), schedule=schedule).save(tmp_path / "walk.gif")
    gw.escape(room(), (0, 0), exits=(0, 4), schedule=schedule).save(tmp_path / "out.png")
    with Image.open(tmp_path / "walk.gif") as image:
        assert image.n_frames > 10


def timetable(*blocks):
    schedule = gw.Schedule()
    for block in blocks:
        schedule.block(*block)
    return schedule


CHOICES = [
    ({"occupied": [(1, 1), (2, 3)]}, "--occupied 1,1 --occupied 2,3"),
    ({"stop_at": "line:1,4:3,4"}, "--stop-at line:1,4:3,4"),
    ({"cost_table": {"~": 2.5}}, "--cost-table ~=2.5"),
    ({"limit": 14}, "--limit 14"),
    ({"moves": 8}, "--moves 8"),
    ({"wrap": "rows"}, "--wrap rows"),
    ({"breaks": 1, "break_cost": 2}, "--breaks 1 --break-cost 2"),
    ({"turn_cost": 1.5, "heading": (-1, 0)}, "--turn-cost 1.5 --heading -1,0"),
    ({"final_heading": (0, -1)}, "--final-heading 0,-1"),
    ({"footprint": shapely.box(-0.45, -0.3, 0.45, 0.3)}, "--footprint 0.9x0.6"),
    ({"keys": {"a": "k"}, "doors": {"a": "box:0,6:4,6"}}, "--keys a=k --doors a=box:0,6:4,6"),
    ({"via": [(4, 1)]}, "--via 4,1"),
    ({"visit": [(0, 4), (4, 2)]}, "--visit 0,4 --visit 4,2"),
    ({"schedule": timetable(("line:0,5:4,5", 2, 9.5))}, "--schedule line:0,5:4,5=2..9.5"),
    ({"delay": 3}, "--delay 3"),
]


def test_the_command_agrees(tmp_path, capfd):
    (path := tmp_path / "map.txt").write_text("S..~....\n...~....\n.#......\n...~..#.\nk..~...G")
    answers = []
    for seed in range(200):
        rng, grid = random.Random(seed), gw.load(path, wall="~")
        picked = [choice for choice in CHOICES if rng.random() < 0.2]
        options = {name: value for given, _ in picked for name, value in given.items()}
        flags = [word for _, typed in picked for word in typed.split()]
        if rng.random() < 0.3:
            grid.fence([(1, 4), (2, 4)], [(1, 5), (2, 5)], 3)
            flags += ["--fence", "line:1,4:2,4", "line:1,5:2,5", "3"]
        status = gw._native.run_command(["", "route", str(path), "--wall=~", "--json", *flags])
        printed = capfd.readouterr().out
        try:
            route = gw.route(grid, "S", "G", **options)
        except ValueError:
            assert status == 2, flags
            continue
        assert status == (route is None), flags
        if route:
            theirs, ours = json.loads(printed), json.dumps([route.cells, route.times, route.keys])
            assert [theirs["route"], theirs["times"], theirs.get("keys", [])] == json.loads(ours)
            answers.append(route.cost)
    assert len(set(answers)) > 20


def test_the_command_reads_schedules_and_fences_from_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.txt").write_text("S...G\n##.##")
    (tmp_path / "gates.txt").write_text("# The gate opens late.\n\n0,3=0..4/100\n")
    (tmp_path / "fences.csv").write_text("from_row,from_col,to_row,to_col,cost\n0,1,0,2,inf\n")
    first = command("route", "map.txt", "--from", "0,3", "--to", "1,2", "--json")
    (tmp_path / "first.json").write_text(first.stdout)

    def cost(*flags):
        return json.loads(command("route", "map.txt", "--json", *flags).stdout)["cost"]

    assert cost("--schedule", "gates.txt", "--limit", 50) == 5
    assert cost("--schedule", "first.json", "--from", "0,1") == 4
    assert cost("--fences", "fences.csv") is None
    assert gw.load("map.txt", fences="fences.csv").fences == [((0, 1), (0, 2), np.inf, False)]
    (tmp_path / "gates.txt").write_text("0,3=0..4\n0,3=4\n")
    assert (
        "line 2: write PLACE=START..END"
        in command("route", "map.txt", "--schedule=gates.txt").stderr
    )


def test_a_class_of_numbers_is_not_taken_for_a_character(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.csv").write_text("1,44,1\n1,44,1\n")
    (tmp_path / "costs.csv").write_text("class,cost\n1,1\n44,wall\n")
    words = "route map.csv --from 0,0 --to 0,2 --json --cost-table costs.csv --cost-table 44=3"
    assert json.loads(command(*words.split()).stdout)["cost"] == 4


def test_an_edit_of_any_size_holds_for_a_swimmer_too():
    for key in [np.s_[:, 2], np.s_[0:1, 2], "~"]:
        grid = pond()
        grid[key] = False
        assert not gw.distance(grid, "S", cost_table={"~": 1}).reached[0, 2]
