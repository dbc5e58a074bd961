//! Plans that are drawn in metres, and then turned and cut into cells.

use std::ops::ControlFlow;

use gridwave::{Cell, Crowd, Egress, Grid, Group, People, Spot};

/// Its left, top, right and bottom.
pub type Rect = [f64; 4];

/// How a plan is cut: the side of a cell, and the degrees by which it is turned first.
#[derive(Clone, Copy, Debug)]
pub struct Cut(pub f64, pub f64);

pub const USUAL: Cut = Cut(0.1, 0.0);

pub struct Plan {
    pub grid: Grid,
    pub exits: Vec<Cell>,
    cut: Cut,
    /// Where the map's top left corner is, after the turn.
    corner: [f64; 2],
}

fn turned([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    [x * cosine - y * sine, x * sine + y * cosine]
}

fn holds([left, top, right, bottom]: Rect, [x, y]: [f64; 2]) -> bool {
    (left..right).contains(&x) && (top..bottom).contains(&y)
}

impl Plan {
    /// All but the rooms is wall. An exit is a line along a room's side, and its cells lie on both sides of that.
    pub fn new(rooms: &[Rect], exits: &[Rect], cut @ Cut(side, degrees): Cut) -> Self {
        let corners = rooms
            .iter()
            .flat_map(|&[l, t, r, b]| [[l, t], [r, t], [l, b], [r, b]]);
        let corners = Vec::from_iter(corners.map(|corner| turned(corner, degrees)));
        let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
        let corner = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min) - 3.0 * side);
        let size =
            |axis| ((along(axis).fold(f64::MIN, f64::max) - corner[axis]) / side) as usize + 4;
        let mut plan = Self {
            grid: Grid::open(size(1), size(0)).unwrap(),
            exits: Vec::new(),
            cut,
            corner,
        };
        let depth = side * if degrees == 0.0 { 1.0 } else { 1.5 };
        let exits =
            Vec::from_iter(
                exits
                    .iter()
                    .map(|&[left, top, right, bottom]| match left == right {
                        true => [left - 0.1 * side, top, left + depth - 0.1 * side, bottom],
                        false => [left, top - 0.1 * side, right, top + depth - 0.1 * side],
                    }),
            );
        plan.exits = exits.iter().flat_map(|&exit| plan.cells(exit)).collect();
        let is_open = |cell| {
            rooms
                .iter()
                .chain(&exits)
                .any(|&room| holds(room, plan.centre(cell)))
        };
        plan.grid = Grid::from_fn(size(1), size(0), is_open).unwrap();
        plan.grid.set_cell_size(side, side).unwrap();
        plan
    }

    /// The point of the drawing that is so many metres from the map's corner.
    pub fn point(&self, x: f64, y: f64) -> [f64; 2] {
        turned([x + self.corner[0], y + self.corner[1]], -self.cut.1)
    }

    pub fn centre(&self, (row, col): Cell) -> [f64; 2] {
        self.point(
            (col as f64 + 0.5) * self.cut.0,
            (row as f64 + 0.5) * self.cut.0,
        )
    }

    pub fn cell(&self, x: f64, y: f64) -> Cell {
        let [x, y] = turned([x, y], self.cut.1);
        let index = |at: f64| (at / self.cut.0 + 1e-6) as usize;
        (index(y - self.corner[1]), index(x - self.corner[0]))
    }

    pub fn cells(&self, rect: Rect) -> Vec<Cell> {
        let cols = self.grid.cols();
        let all = (0..self.grid.rows()).flat_map(|row| (0..cols).map(move |col| (row, col)));
        all.filter(|&cell| holds(rect, self.centre(cell))).collect()
    }

    pub fn group(&self, count: usize, rect: Rect) -> Group {
        Group::new(count).within(self.cells(rect))
    }

    pub fn query(&self) -> Egress<'_> {
        Egress::new(&self.grid)
            .outside(&[])
            .exits(self.exits.iter().copied())
    }

    pub fn crowd(&self, groups: &[Group]) -> Crowd {
        crowd(self.query().people(People::Groups(groups)))
    }
}

pub fn crowd(query: Egress) -> Crowd {
    query.run().unwrap().crowd().unwrap().clone()
}

pub fn watch(crowd: &Crowd, interval: f64, mut each: impl FnMut(f64, &[Spot])) {
    let mut each = |time, spots: &[Spot]| {
        each(time, spots);
        ControlFlow::Continue(())
    };
    crowd.replay(interval, &mut each).unwrap();
}

/// Checks that no one is ever in a wall, or moves faster than their speed, which passing a wall would take.
pub fn assert_walks(grid: &Grid, crowd: &Crowd, interval: f64) {
    let (mut last, (height, width)) = (vec![None::<Spot>; crowd.persons().len()], grid.cell_size());
    watch(crowd, interval, |time, spots| {
        let inside = crowd.times_out().iter().filter(|&&out| out > time);
        assert_eq!(spots.len(), inside.count(), "at {time}");
        for &spot in spots {
            let cell = grid.cell_at(
                spot.floor,
                (spot.y / height) as usize,
                (spot.x / width) as usize,
            );
            assert!(
                cell.unwrap() == spot.cell && grid.is_open(spot.cell),
                "{spot:?} at {time}"
            );
            let before = last[spot.person]
                .replace(spot)
                .filter(|_| grid.links().is_empty());
            let gone = before.map_or(0.0, |before| (spot.x - before.x).hypot(spot.y - before.y));
            let most = crowd.persons()[spot.person].speed * interval + 1e-3;
            assert!(gone <= most, "{before:?} to {spot:?} at {time}");
        }
    });
}
