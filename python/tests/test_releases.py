"""Programs and data from each release keep working. Additions pass; removals and changes fail."""

import ast
import copy
import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import gridwave as gw
import gridwave.dask
from promises import RELEASES, broken, command_line, pickles, read, signatures

FIRST = RELEASES / "5916a08"
each_release = pytest.mark.parametrize(
    "release", sorted(RELEASES.iterdir()), ids=lambda path: path.name
)


@pytest.fixture(scope="module")
def script():
    return command_line.completions()


@pytest.fixture(scope="module")
def answers():
    return command_line.answers()


@each_release
def test_python_signatures(release):
    assert broken(read(release / "python.txt"), signatures.facts()) == []


@each_release
def test_commands_and_flags(release, script):
    assert broken(read(release / "flags.txt"), command_line.flag_facts(script)) == []


@each_release
def test_json_keys_and_types(release, answers):
    assert broken(read(release / "json.txt"), command_line.json_facts(answers)) == []


@each_release
def test_pickled_grids_open_whole(release):
    assert broken(read(release / "pickles.txt"), pickles.facts(release)) == []


@each_release
def test_native_functions_obey_their_released_signatures(release, tmp_path):
    """Their signatures are written by hand, so each keyword is tried, with its default."""
    costs = np.array([[1, 2, 4], [8, 3, 1], [2, 5, 7]])
    (tmp_path / "map.txt").write_text("S.#\n..G")
    calls = {
        "distance": lambda **k: gw.distance(costs, (0, 0), **k).values,
        "route": lambda **k: gw.route(costs, (0, 0), (2, 2), **k).cost,
        "tradeoff": lambda **k: gw.tradeoff(costs > 0, (0, 0), (2, 2), **{"breaks": 1} | k),
        "escape": lambda **k: gw.escape(costs, (1, 2), [(2, 0)], [(0, 0)], **k).slack,
        "slack": lambda **k: gw.slack(costs, [(2, 0)], [(0, 0)], **k),
        "escape_everyone": lambda **k: gw.escape_everyone(costs, [(2, 0)], [(0, 0)], **k).safe,
        "load": lambda **k: gw.load(tmp_path / "map.txt", **k).to_costs(),
        "Grid.from_text": lambda **k: gw.Grid.from_text("S.#\n..G", **k).to_costs(),
        "Grid.regions": lambda **k: gw.Grid(np.eye(2, dtype=bool)).regions(**k),
    }
    facts = (release / "python.txt").read_text("utf-8")
    for name, call in calls.items():
        named = set(re.findall(rf"gridwave\.{name}: takes (\w+) by name", facts))
        placed = set(re.findall(rf"gridwave\.{name}: takes (\w+) at position", facts))
        defaults = dict(re.findall(rf"gridwave\.{name}: defaults (\w+) to (.*)", facts))
        assert named - placed
        for keyword in named - placed:
            given = {keyword: ast.literal_eval(defaults.get(keyword, "None"))}
            np.testing.assert_equal(call(**given), call(), f"{name}({given})")


# The rest proves that each guard can fail, and that additions pass.


@pytest.mark.parametrize(
    ("changed", "faults"),
    [
        (lambda grid, sources, *, limit=4, more=0: 0, []),
        (lambda grid, sources=None, *, limit=4: 0, []),
        (lambda grid, sources, *, limit=8: 0, ["lost: f: defaults limit to 4"]),
        (lambda grid, sources, *, limit=4, more: 0, ["new: f: requires more"]),
        (lambda grid, *, sources, limit=4: 0, ["lost: f: takes sources at position 1"]),
        (lambda grid, /, sources, *, limit=4: 0, ["lost: f: takes grid by name"]),
    ],
)
def test_a_changed_signature_is_caught(changed, faults, monkeypatch):
    def facts_with(function):
        monkeypatch.setattr(gridwave.dask, "distance", function)
        return {fact.replace("gridwave.dask.distance", "f") for fact in signatures.facts()}

    released = facts_with(lambda grid, sources, *, limit=4: 0)
    assert broken(released, facts_with(changed)) == faults


def test_a_lost_name_is_caught(monkeypatch):
    monkeypatch.delattr(gw, "release_scratch")
    monkeypatch.delattr(gw.Route, "jumps")
    assert broken(read(FIRST / "python.txt"), signatures.facts()) == [
        "lost: gridwave.Route.jumps: is a property",
        "lost: gridwave.release_scratch: is a function",
    ]


def test_a_keyword_lost_from_the_options_is_caught():
    stub = Path(gw.__file__).with_name("_native.pyi").read_text("utf-8")
    facts = [set(signatures.stub_facts(s)) for s in (stub, stub.replace("fire_speed", "pace"))]
    assert "lost: gridwave.slack: takes fire_speed by name" in broken(*facts)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("(scen)", "(scenarios)", "lost: gridwave scen: is a command"),
        ("--jumps=", "--leaps=", "lost: gridwave route --jumps: takes a value"),
        ("--costs[", "--costs=[", "lost: gridwave info --costs: takes no value"),
        ("*--wall=", "--wall=", "lost: gridwave route --wall: may be repeated"),
        ("(never one", "(never", "lost: gridwave route --corners: accepts one"),
        ("\n7576", "\n7577", "lost: gridwave judge argument 1: accepts 7576"),
        ("'::file", "':file", "new: gridwave judge: requires argument 2"),
    ],
)
def test_a_changed_flag_is_caught(script, old, new, fault):
    changed = command_line.flag_facts(script.replace(old, new))
    assert fault in broken(read(FIRST / "flags.txt"), changed)


@pytest.mark.parametrize(
    ("change", "faults"),
    [
        (lambda answer: answer.update(more=1), []),
        (lambda answer: answer.pop("jumps"), [".jumps is integer"]),
        (lambda answer: answer.update(found=1), [".found is boolean"]),
        (lambda answer: answer["route"][1].append(None), [".route[][] is integer"]),
        (lambda answer: answer["tradeoff"][0].pop("cost"), [".tradeoff[].cost is integer"]),
        (lambda answer: answer.update(schema=2), ["has status 0 and schema 1"]),
    ],
)
def test_changed_json_is_caught(answers, change, faults):
    call, changed = "route hall.txt --breaks 1 --tradeoff", copy.deepcopy(answers)
    change(changed[call][1])
    found = broken(read(FIRST / "json.txt"), command_line.json_facts(changed))
    assert found == [f"lost: {call}: {fault}" for fault in faults]


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("solid_walls", "to_costs()"),
        ("costs", "has_costs"),
        ("cell_size", "cell_size"),
        ("markers", "markers"),
        ("labels", "a labelled field has east"),
        ("rotated", "transform"),
        ("geotiff", "a saved field's EPSG code is 32633"),
        ("ascii_grid", "a saved field's EPSG code is 27700"),
    ],
)
def test_a_grid_that_opens_in_part_is_caught(name, fault, tmp_path):
    path = shutil.copytree(FIRST, tmp_path / "release") / f"{name}.pickle"
    path.write_bytes(pickle.dumps(gw.Grid(pickle.loads(path.read_bytes()).to_mask())))
    found = broken(read(FIRST / "pickles.txt"), pickles.facts(path.parent))
    assert any(line.startswith(f"lost: {name}: {fault}") for line in found)
