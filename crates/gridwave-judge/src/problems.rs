//! The table of problems.

use std::ops::RangeInclusive;

use crate::Question;
use crate::legend::{joined, spaced};
use crate::problem::Number::{Budget, Cols, Layers, Rows};
use crate::problem::{Limits, Problem, Series};

/// The simplest come first.
pub static PROBLEMS: &[Problem] = &[
    MAZE,
    FIELD,
    TOMATOES,
    TOMATO_STACK,
    DUNGEON,
    FIRE,
    FIRE_SERIES,
    FLOOD,
    ONE_BREAK,
    BREAKS,
    JUMPS,
    FEWEST_BREAKS,
    REGIONS,
    ROOMS,
    MIRRORS,
    KEYS,
    TOUR,
    FALLING_WALLS,
];

const fn flat(sides: RangeInclusive<usize>, budget: RangeInclusive<usize>) -> Limits {
    Limits {
        layers: 1..=1,
        sides,
        budget,
    }
}

const OPEN_CORNERS: &str = "0 open, 1 wall; both corners are open";

const MAZE: Problem = Problem {
    number: "2178",
    title: "The cells on a route through a maze",
    question: Question::Maze,
    wording: [
        "walk from the top left to the bottom right; there is always a way",
        "1 open, 0 wall",
        "the number of cells on the shortest route, with both ends",
    ],
    series: Series::One,
    header: &[&[Rows, Cols]],
    legend: joined(&["0", "1"]),
    limits: flat(2..=100, 0..=0),
};

const FIELD: Problem = Problem {
    number: "14940",
    title: "Every cell's steps to the goal",
    question: Question::Field,
    wording: [
        "walk from each cell to the goal",
        "1 open, 0 wall, 2 the one goal",
        "the map, spaced, with each cell's fewest steps; 0 for a wall, -1 for a cell with no route",
    ],
    series: Series::One,
    header: &[&[Rows, Cols]],
    legend: spaced(&["0", "1", "", "", "2"]),
    limits: flat(2..=1000, 0..=0),
};

const TOMATOES: Problem = Problem {
    number: "7576",
    title: "The days until every tomato is ripe",
    question: Question::Ripening,
    wording: [
        "each day, every ripe tomato ripens those beside it",
        "1 ripe, 0 unripe, -1 empty; there is at least one tomato",
        "the days until all are ripe, which may be 0; -1 if one never ripens",
    ],
    series: Series::One,
    header: &[&[Cols, Rows]],
    legend: spaced(&["-1", "0", "", "", "1"]),
    limits: flat(2..=1000, 0..=0),
};

const TOMATO_STACK: Problem = Problem {
    number: "7569",
    title: "The days until every tomato in a stack of boxes is ripe",
    wording: [
        "each day, every ripe tomato ripens those beside, above and below it",
        TOMATOES.wording[1],
        TOMATOES.wording[2],
    ],
    header: &[&[Cols, Rows, Layers]],
    limits: Limits {
        layers: 1..=100,
        ..flat(2..=100, 0..=0)
    },
    ..TOMATOES
};

const DUNGEON: Problem = Problem {
    number: "6593",
    title: "The minutes to the exit of a building with several floors",
    question: Question::Dungeon,
    wording: [
        "walk to the exit; a step, which may also go up or down a layer, takes a minute",
        ". open, # wall, S the one start, E the one exit",
        "a line for each map: \"Escaped in N minute(s).\" or \"Trapped!\"",
    ],
    series: Series::UntilZeros,
    header: &[&[Layers, Rows, Cols]],
    legend: joined(&["#", ".", "S", "E"]),
    limits: Limits {
        layers: 1..=30,
        ..flat(1..=30, 0..=0)
    },
};

const FIRE: Problem = Problem {
    number: "4179",
    title: "The time to escape a fire",
    question: Question::Fire,
    wording: [
        "step off the map; the fire spreads as fast as you walk, and you must be in each cell before it",
        ". open, # wall, J the one start, F any number of fires",
        "the fewest steps, with the one off the map, or \"IMPOSSIBLE\"",
    ],
    series: Series::One,
    header: &[&[Rows, Cols]],
    legend: joined(&["#", ".", "J", "", "F"]),
    limits: flat(1..=1000, 0..=0),
};

const FIRE_SERIES: Problem = Problem {
    number: "5427",
    title: "The time to escape a fire, on several maps",
    wording: [
        FIRE.wording[0],
        ". open, # wall, @ the one start, * any number of fires",
        "a line for each map: the fewest steps, with the one off the map, or \"IMPOSSIBLE\"",
    ],
    series: Series::Counted,
    header: &[&[Cols, Rows]],
    legend: joined(&["#", ".", "@", "", "*"]),
    ..FIRE
};

const FLOOD: Problem = Problem {
    number: "3055",
    title: "The time to reach a den ahead of a flood",
    question: Question::Flood,
    wording: [
        "walk to the den; water spreads as fast as you walk, and you must be in each cell before it",
        ". open, X rock, S the one start, D the one den, which water never enters, * any number of springs",
        "the fewest steps, or \"KAKTUS\"",
    ],
    series: Series::One,
    header: &[&[Rows, Cols]],
    legend: joined(&["X", ".", "S", "D", "*"]),
    limits: flat(1..=50, 0..=0),
};

const ONE_BREAK: Problem = Problem {
    number: "2206",
    title: "The cells on a route that may break one wall",
    question: Question::Breaks,
    wording: [
        "walk from the top left to the bottom right, through one wall at most",
        OPEN_CORNERS,
        "the number of cells on the shortest route, with both ends, or -1",
    ],
    series: Series::One,
    header: &[&[Rows, Cols]],
    legend: joined(&["1", "0"]),
    limits: flat(1..=1000, 1..=1),
};

const BREAKS: Problem = Problem {
    number: "14442",
    title: "The cells on a route that may break K walls",
    wording: [
        "walk from the top left to the bottom right, through K walls at most",
        OPEN_CORNERS,
        ONE_BREAK.wording[2],
    ],
    header: &[&[Rows, Cols, Budget]],
    limits: flat(1..=1000, 1..=10),
    ..ONE_BREAK
};

const JUMPS: Problem = Problem {
    number: "1600",
    title: "The moves on a route with K knight's jumps",
    question: Question::Jumps,
    wording: [
        "go from the top left to the bottom right; up to K moves may be knight's jumps, which pass over walls",
        OPEN_CORNERS,
        "the fewest moves, or -1",
    ],
    series: Series::One,
    header: &[&[Budget], &[Cols, Rows]],
    legend: spaced(&["1", "0"]),
    limits: flat(1..=200, 0..=30),
};

const FEWEST_BREAKS: Problem = Problem {
    number: "1261",
    title: "The fewest walls to break",
    question: Question::FewestBreaks,
    wording: [
        "walk from the top left to the bottom right, through any walls, however long the way",
        OPEN_CORNERS,
        "the fewest walls on a route",
    ],
    header: &[&[Cols, Rows]],
    limits: flat(1..=100, 0..=0),
    ..ONE_BREAK
};

const REGIONS: Problem = Problem {
    number: "16946",
    title: "The room that opening each wall would make",
    question: Question::Regions,
    wording: [
        "for each wall, open it alone, and count the cells that can be reached from it, itself too",
        "0 open, 1 wall",
        "the map, joined, with the last digit of each wall's count, and 0 for an open cell",
    ],
    limits: flat(1..=1000, 0..=0),
    ..ONE_BREAK
};

const ROOMS: Problem = Problem {
    number: "2234",
    title: "The rooms of a castle whose walls stand between its cells",
    question: Question::Rooms,
    wording: [
        "find the rooms, of which there are at least two; then take away the one wall that makes the largest",
        "the sum for a cell's walls: 1 on its left, 2 above it, 4 on its right, 8 below it",
        "three lines: the number of rooms, the cells of the largest, and the same without that wall",
    ],
    series: Series::One,
    header: &[&[Cols, Rows]],
    legend: spaced(&[]),
    limits: flat(1..=50, 0..=0),
};

const MIRRORS: Problem = Problem {
    number: "6087",
    title: "The fewest mirrors to lead a laser between two cells",
    question: Question::Mirrors,
    wording: [
        "send a beam from one end to the other; it leaves in any of four directions, and a mirror turns it by a right angle",
        ". open, * wall, C the two ends; there is always a way",
        "the fewest mirrors",
    ],
    series: Series::One,
    header: &[&[Cols, Rows]],
    legend: joined(&["*", ".", "C", "C"]),
    limits: flat(1..=100, 0..=0),
};

const KEYS: Problem = Problem {
    number: "1194",
    title: "The moves out of a maze with keys and doors",
    question: Question::Keys,
    wording: [
        "walk to any exit; you take a key by entering its cell, keep it, and may then enter the doors of its letter",
        ". open, # wall, 0 the one start, 1 one exit or more, a to f any number of keys, A to F any number of doors",
        "the fewest moves, or -1",
    ],
    series: Series::One,
    header: &[&[Rows, Cols]],
    legend: joined(&[
        "#", ".", "0", "", "1", "a", "b", "c", "d", "e", "f", "A", "B", "C", "D", "E", "F",
    ]),
    limits: flat(1..=50, 0..=0),
};

const TOUR: Problem = Problem {
    number: "4991",
    title: "The moves for a robot to clean every dirty cell",
    question: Question::Tour,
    wording: [
        "visit all the dirty cells, in any order, and stop at the last",
        ". clean, x furniture, o the one start, * up to 10 dirty cells",
        "a line for each map: the fewest moves, or -1",
    ],
    series: Series::UntilZeros,
    header: &[&[Cols, Rows]],
    legend: joined(&["x", ".", "o", "", "*"]),
    limits: flat(1..=20, 0..=0),
};

const FALLING_WALLS: Problem = Problem {
    number: "16954",
    title: "Whether one can cross a board whose walls fall",
    question: Question::FallingWalls,
    wording: [
        "go from the bottom left to the top right; each second you stay, or step to any of eight cells that has no wall, and then every wall drops a row and must not land on you",
        ". open, # wall; the bottom left is open",
        "1 if there is a way, or 0",
    ],
    series: Series::One,
    header: &[],
    legend: joined(&["#", "."]),
    limits: flat(8..=8, 0..=0),
};
