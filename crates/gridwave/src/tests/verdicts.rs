//! No building passes by a fault: not for being worse, nor through a crack, nor by counting as outside.

use super::for_flat_cases;
use super::random::Random;
use crate::{Cell, Egress, Grid, Link, Moves, People};

const SIDE: f64 = 0.2;
const MOVES: [Moves; 3] = [Moves::FOUR, Moves::EIGHT, Moves::SIXTEEN];

#[derive(Clone, Debug)]
struct Building {
    /// Two floors of rooms, with doors of any width, and maybe stairs.
    grid: Grid,
    exits: Vec<Cell>,
    people: Option<Vec<f64>>,
    moves: Moves,
    clearance: f64,
    max_travel: f64,
    ignores_sealed: bool,
}

impl Building {
    fn random(random: &mut Random) -> Self {
        let (room, down, across) = (9, random.whole(1..=2), random.whole(1..=3));
        let (rows, cols) = (down * room + 1, across * room + 1);
        let is_open = |(row, col): Cell| row % rows % room != 0 && col % room != 0;
        let mut grid = Grid::from_fn(2 * rows, cols, is_open).unwrap();
        grid.set_layers(2).unwrap();
        grid.set_cell_size(SIDE, SIDE).unwrap();
        for top in [0, rows]
            .into_iter()
            .flat_map(|top| (top..top + rows - 1).step_by(room))
        {
            for left in (0..cols - 1).step_by(room) {
                let mut width = || random.pick(&[0, 1, 2, 3, 4, 5, 5, 6, 6, 6]);
                let upper = (0..width())
                    .map(|at| (top, left + 2 + at))
                    .filter(|_| top % rows > 0);
                let side = (0..width())
                    .map(|at| (top + 2 + at, left))
                    .filter(|_| left > 0);
                upper
                    .chain(side)
                    .for_each(|door| grid.set_open(door, true).unwrap());
            }
        }
        let exits = Vec::from_iter((2..8).map(|col| (0, col)));
        exits
            .iter()
            .for_each(|&door| grid.set_open(door, true).unwrap());
        for _ in 0..random.pick(&[0, 1, 1, 2, 2]) {
            let (row, col) = (
                random.whole(0..=down - 1) * room + 4,
                random.whole(0..=across - 1) * room + 4,
            );
            grid.link(Link::new((row, col), (rows + row, col), 3.0))
                .unwrap();
        }
        let mut people = vec![0.0; 2 * rows * cols];
        people[(rows + 5) * cols + 5] = 1.0;
        Self {
            grid,
            exits,
            people: random.chance(0.4).then_some(people),
            moves: random.pick(&MOVES),
            clearance: random.pick(&[0.0, 0.1, 0.2]),
            max_travel: random.real(4.0, 16.0),
            ignores_sealed: random.chance(0.3),
        }
    }

    /// Whether the check passes, and the way out from each cell that it counts.
    fn check(&self) -> Option<(bool, Vec<Option<f64>>)> {
        let mut query = (Egress::new(&self.grid).exits(self.exits.iter().copied()))
            .moves(self.moves)
            .clearance(self.clearance)
            .max_travel(self.max_travel)
            .ignore_sealed(self.ignores_sealed);
        if let Some(people) = &self.people {
            query = query.people(People::PerCell(people));
        }
        let check = query.run().ok()?;
        let way = |cell| check.field().get(cell).unwrap_or(f64::INFINITY);
        let cells = self.grid.terrain().layout.all_cells();
        let ways = cells.map(|cell| check.field().grid().is_open(cell).then(|| way(cell)));
        Some((check.passed()?, ways.collect()))
    }

    /// With a wider walker, a blocked cell or doorway, or a stair that can't be used.
    fn worse(&self, random: &mut Random) -> Self {
        let mut worse = self.clone();
        let (row, col) = (
            random.whole(1..=self.grid.rows() - 1),
            random.whole(0..=self.grid.cols() - 1),
        );
        let blocked = match (random.whole(0..=3), self.grid.links().first()) {
            (0, Some(stair)) => vec![random.pick(&[stair.from(), stair.to()])],
            // Under `ignore_sealed`, a walled-up room or a small pocket is a shaft by the user's own word.
            _ if self.ignores_sealed => Vec::new(),
            (1, _) => vec![(row, col)],
            (2, _) => (1..self.grid.rows())
                .map(|row| (row, col / 9 * 9))
                .collect(),
            _ => {
                worse.clearance += random.real(0.05, 0.4);
                Vec::new()
            }
        };
        blocked
            .into_iter()
            .for_each(|cell| worse.grid.set_open(cell, false).unwrap());
        worse
    }
}

#[test]
fn making_a_building_worse_never_turns_a_failure_into_a_pass() {
    let verdicts = std::cell::Cell::new([0; 2]);
    let make = |random: &mut Random| {
        let building = Building::random(random);
        let worse = building.worse(random);
        (building, worse)
    };
    for_flat_cases(600, 1, make, |(building, worse)| {
        let (passed, ways) = building.check().unwrap();
        let mut seen = verdicts.get();
        seen[usize::from(passed)] += 1;
        verdicts.set(seen);
        let Some((passes, worse_ways)) = worse.check() else {
            return;
        };
        let remaining = || ways.iter().zip(&worse_ways).filter_map(|(a, b)| a.zip(*b));
        assert!(remaining().all(|(was, is)| is >= was - 1e-9));
        // The one excuse is that every cell that was too far is one where this walker can't stand.
        let is_too_far = |way: f64| way.is_finite() && way > building.max_travel + 1e-6;
        let was_too_far = ways.iter().flatten().any(|&way| is_too_far(way));
        let is_excused = was_too_far && !remaining().any(|(was, _)| is_too_far(was));
        assert!(passed || !passes || is_excused);
    });
    let is_one_case = std::env::var("GRIDWAVE_SEED").is_ok();
    assert!(is_one_case || verdicts.get().iter().all(|&count| count > 50));
}

#[test]
fn a_gap_is_shut_exactly_if_it_is_narrower_than_the_least() {
    // Two walls reach in from opposite sides, so the only way through is between their ends.
    let make = |random: &mut Random| {
        let ends = [(); 2].map(|()| (random.whole(3..=12), random.whole(0..=15)));
        (
            ends,
            [(); 2].map(|()| random.pick(&[0.05, 0.1, 0.15])),
            random.real(0.0, 1.0),
        )
    };
    for_flat_cases(400, 1, make, |&([left, right], [height, width], least)| {
        let is_left = |(row, col): Cell| row == left.0 && col <= left.1;
        let is_right = |(row, col): Cell| row == right.0 && col >= right.1;
        let mut grid = Grid::from_fn(16, 16, |cell| !is_left(cell) && !is_right(cell)).unwrap();
        grid.set_cell_size(height, width).unwrap();
        let rise = left.0.abs_diff(right.0).saturating_sub(1) as f64 * height;
        let gap = rise.hypot(right.1.saturating_sub(left.1 + 1) as f64 * width);
        let is_joined = |grid: &Grid| {
            let labels = grid.region_labels(Moves::FOUR).unwrap();
            labels[0] == labels[255]
        };
        let shut = grid.with_min_gap(least).unwrap();
        assert_eq!(is_joined(&shut), is_joined(&grid) && gap >= least);
    });
}

/// A hall of 12 × 12 m on a sheet of 30 × 30, with an exit on the left, and whatever `is_drawn` adds.
fn hall(is_drawn: impl Fn(Cell) -> Option<bool>) -> crate::Result<f64> {
    let exits = (100..110).map(|row| (row, 40));
    let is_wall = |(row, col): Cell| {
        let is_within = |from, to| (from..=to).contains(&row) && (from..=to).contains(&col);
        is_within(40, 160) && !is_within(41, 159) && !exits.clone().any(|exit| exit == (row, col))
    };
    let mut grid = Grid::from_fn(300, 300, |cell| !is_drawn(cell).unwrap_or(is_wall(cell)))?;
    grid.set_cell_size(0.1, 0.1)?;
    Ok(Egress::new(&grid).exits(exits).run()?.area())
}

#[test]
fn a_caption_is_no_room_but_a_wing_with_an_open_door_is() {
    let bare = hall(|_| None).unwrap();
    // Rows of letters like a C, which hide most of the paper among them from the edge.
    let letters = hall(|(row, col)| {
        let (down, across) = (row % 25, col % 25);
        let is_stroke = down <= 20 && across <= 20 && (down % 20 == 0 || across == 0);
        ((50..150).contains(&row) && (175..275).contains(&col)).then_some(is_stroke)
    });
    assert!((letters.unwrap() - bare).abs() < 0.02 * bare);

    let wing = hall(|(row, col)| {
        let is_door = (70..80).contains(&row) && col == 160;
        (col == 100 && (40..160).contains(&row))
            .then_some(true)
            .or(is_door.then_some(false))
    });
    assert_eq!(
        wing.unwrap_err().cell().map(|gap| gap.1.abs_diff(160) <= 1),
        Some(true)
    );
}
