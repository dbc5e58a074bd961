"""Each option of routes and escapes reaches the library, which has the thorough tests."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridwave as gw

HALL = np.ones((1, 9), bool)
FIRE = {"fires": [(0, 0)], "exits": [(0, 8)]}


def test_several_goals():
    assert gw.route(HALL, (0, 5), [(0, 0), (0, 8)]).cells[-1] == (0, 8)


def test_break_cost():
    grid = gw.Grid.from_text(".#.\n.#.\n...")
    routes = [gw.route(grid, (0, 0), (0, 2), breaks=1, break_cost=price) for price in (3, 4)]
    assert [(route.cost, route.broken) for route in routes] == [(5, [(0, 1)]), (6, [])]


def test_tradeoff_of_jumps():
    grid = gw.Grid.from_text("..##.\n...#.")
    assert gw.tradeoff(grid, (0, 0), (1, 4), jumps=2) == [(1, 5), (2, 3)]
    assert gw.tradeoff(grid, (0, 0), (1, 4)) == []


@pytest.mark.parametrize(
    ("options", "time", "slack"),
    [
        ({}, 4, 4),
        ({"delay": 3.5}, 7.5, 4),
        ({"delay": 4}, None, 4),
        ({"speed": 0.5}, None, 0),
        ({"speed": 2}, 2, 4),
        ({"fire_speed": 0.5}, 4, 8),
        ({"cell_size": 2}, 8, 8),
        ({"arrival": [[np.nan] * 6 + [3, np.inf, 99]]}, 4, 1),
        ({"arrival": np.ma.masked_equal([[0] * 6 + [3, 0, 0]], 0)}, 4, 1),
    ],
)
def test_escape_options(options, time, slack):
    out = gw.escape(HALL, (0, 4), **FIRE, **options)
    assert (out.time, out.slack, bool(out)) == (time, slack, time is not None)
    assert (out.route is None) == (time is None)
    everyone = gw.escape_everyone(HALL, **FIRE, **options)
    assert (everyone.slack[0, 4], everyone.safe[0, 4]) == (slack, out.escaped)


def test_safest_takes_the_far_exit():
    hall = {"arrival": [[99, 99, 99, 99, 99, 99, 99, 99, 3]], "exits": [(0, 0), (0, 8)]}
    assert gw.escape(HALL, (0, 6), **hall).time == 2
    assert gw.escape(HALL, (0, 6), safest=True, **hall).time == 6


def test_breaking_out():
    cell = gw.Grid.from_text("###\n#.#\n###")
    assert gw.escape(cell, (1, 1)).slack == -np.inf
    out = gw.escape(cell, (1, 1), breaks=1, solid=[(0, 1), (1, 0), (1, 2)])
    assert (out.time, out.route.broken) == (2, [(2, 1)])
    assert gw.slack(cell, breaks=1)[1, 1] == np.inf


def test_everyone_agrees_with_each_escape():
    grid = np.random.default_rng(2).random((12, 15)) > 0.35
    fire = {"fires": np.argwhere(grid)[60], "fire_speed": 0.7, "moves": 8}
    everyone = gw.escape_everyone(grid, delay=2, **fire)
    slack = gw.slack(grid, **fire)
    assert type(slack) is np.ndarray
    assert_array_equal(slack, everyone.slack)
    assert_array_equal(np.isnan(slack), ~grid)
    kinds = np.array([everyone.safe, everyone.trapped, everyone.sealed])
    assert kinds.any(axis=(1, 2)).all()
    assert_array_equal(kinds.sum(axis=0), grid)
    for cell in map(tuple, np.argwhere(grid)):
        assert gw.escape(grid, cell, delay=2, **fire).escaped == everyone.safe[cell]


def test_an_integer_field_serves_as_arrival():
    grid = gw.Grid.from_text("....#.")
    arrival = gw.distance(grid, (0, 0)).values
    assert gw.escape(grid, (0, 1), exits=(0, 3), arrival=arrival).time == 2
    assert_array_equal(gw.slack(grid, arrival=arrival), gw.slack(grid, fires=(0, 0)))
