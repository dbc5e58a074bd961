"""The table of options shows ranges and defaults that the library applies. They must agree."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest

import gridwave as gw

REFERENCE = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
OUT_OF_RANGE = {"0 or more": -1, "above 0": 0, "1 to 2": 2.5, "a count from 1": 0}
RANGES = dict(re.findall(r"^\| `(\w+)` \| (" + "|".join(OUT_OF_RANGE) + r") \|", REFERENCE, re.M))
PLAN = "########\n#...#..#\n#......E\n#.#....#\n########"
CALLS = {
    gw.distance: ([(1, 1)], {}, lambda field: field.values),
    gw.route: ((1, 1), {"goal": (2, 7)}, lambda route: route.cost),
    gw.escape: ((2, 3), {"fires": [(1, 1)], "exits": [(2, 7)]}, lambda out: (out.time, out.slack)),
    gw.egress: ([(2, 7)], {"people": 20}, lambda check: (check.time, check.walk_time, check.area)),
}


def ask(function, **options):
    place, needed, answer = CALLS[function]
    costs = gw.Grid.from_text(PLAN).to_costs() * np.arange(1, 9)
    grid = gw.Grid.from_costs(costs, cell_size=1, elevation=np.zeros(costs.shape))
    return answer(function(grid, place, **needed | options))


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {one.name: one.default for one in parameters if one.kind == one.KEYWORD_ONLY}


@pytest.mark.parametrize("function", CALLS)
def test_giving_a_shown_default_changes_nothing(function):
    shown = {name: value for name, value in keywords(function).items() if value is not None}
    assert shown
    for name, value in shown.items():
        np.testing.assert_array_equal(ask(function, **{name: value}), ask(function), name)


@pytest.mark.parametrize("function", CALLS)
def test_a_value_outside_its_shown_range_is_refused_by_name(function):
    names = RANGES.keys() & keywords(function).keys()
    assert len(names) >= 6
    for name in names:
        with pytest.raises(ValueError, match=f"`{name}`"):
            ask(function, **{"moves": 8, name: OUT_OF_RANGE[RANGES[name]]})
