//! Clearance, size, wall distances and closest routes on maps in degrees, against brute force.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use super::for_flat_cases;
use super::random::Random;
use crate::{Cell, Distance, Grid, Moves, RouteQuery, Travel};

#[derive(Debug)]
struct Earth {
    latitudes: Vec<f64>,
    width: f64,
    cols: usize,
    /// The columns in 360°, if the map joins at its seam.
    period: Option<usize>,
    open: Vec<bool>,
}

impl Earth {
    fn new(random: &mut Random) -> Self {
        let (rows, cols) = (random.whole(2..=20), random.whole(4..=36));
        let period = random.pick(&[None, None, Some(cols), Some(cols - 1)]);
        // From cells of centimetres to a map of most of the earth.
        let span = random.pick(&[1e-5, 0.01, 0.3, 1.0, 20.0, 140.0, 180.0]);
        let width = period.map_or(span * random.real(0.5, 1.9) / cols as f64, |period| {
            360.0 / period as f64
        });
        let any = random.real(span - 90.0, 90.0);
        let (top, is_even) = (
            random.pick(&[90.0, span - 90.0, span / 2.0, any, any]),
            random.chance(0.6),
        );
        let mut latitudes = Vec::from_iter((0..rows).map(|row| {
            let share = row as f64 / (rows - 1) as f64;
            top - span * if is_even { share } else { share * share }
        }));
        if random.chance(0.3) {
            latitudes.reverse();
        }
        latitudes
            .iter_mut()
            .for_each(|at| *at = at.clamp(-90.0, 90.0));
        let walls = random.pick(&[0.0, 0.004, 0.02, 0.1, 0.5]);
        let (wall_row, wall_col) = (random.whole(0..=4 * rows), random.whole(0..=4 * cols));
        let is_open =
            |at: usize| !random.chance(walls) && at / cols != wall_row && at % cols != wall_col;
        let open = Vec::from_iter((0..rows * cols).map(is_open));
        Self {
            latitudes,
            width,
            cols,
            period,
            open,
        }
    }

    fn grid(&self) -> Grid {
        let mut grid = Grid::from_mask(self.latitudes.len(), self.cols, &self.open).unwrap();
        grid.set_latitudes(&self.latitudes, self.width).unwrap();
        assert_eq!(grid.wraps(), self.period.is_some());
        grid
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.open.len()).map(|at| (at / self.cols, at % self.cols))
    }

    fn walls(&self) -> Vec<Cell> {
        Vec::from_iter(
            self.cells()
                .filter(|&(row, col)| !self.open[row * self.cols + col]),
        )
    }

    fn metres(&self, a: Cell, b: Cell) -> f64 {
        geodesic(
            self.latitudes[a.0],
            self.latitudes[b.0],
            a.1.abs_diff(b.1) as f64 * self.width,
        )
    }

    fn to_nearest(&self, cell: Cell, others: &[Cell]) -> f64 {
        let all = others.iter().map(|&other| self.metres(cell, other));
        all.fold(f64::INFINITY, f64::min)
    }

    fn cell_size(&self, row: usize) -> (f64, f64) {
        let own = self.latitudes[row];
        let next = self.latitudes.get(row + 1).copied().unwrap_or_else(|| {
            let before = self.latitudes[row - 1];
            Some(2.0 * own - before)
                .filter(|next| next.abs() <= 90.0)
                .unwrap_or(before)
        });
        (geodesic(own, next, 0.0), geodesic(own, own, self.width))
    }
}

fn geodesic(from: f64, to: f64, east: f64) -> f64 {
    static EARTH: std::sync::LazyLock<Geodesic> = std::sync::LazyLock::new(Geodesic::wgs84);
    EARTH.inverse(from, 0.0, to, east)
}

/// Lengths are rounded to 33 binary digits, and the oracle's own are good to some nanometres.
fn agree(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1.3e-10 * a.min(b) + 2e-8
}

#[test]
fn wall_distances_are_the_shortest_geodesics() {
    for_flat_cases(150, 0, Earth::new, |earth| {
        let (walls, distances) = (earth.walls(), earth.grid().wall_distance().unwrap());
        // Measuring from every cell to every wall would take too long on the crowded maps.
        for (cell, distance) in earth.cells().zip(distances).step_by(1 + walls.len() / 10) {
            let expected = earth.to_nearest(cell, &walls);
            assert!(
                agree(distance, expected),
                "{distance}, not {expected}, at {cell:?}"
            );
        }
    });
}

#[test]
fn a_disc_is_blocked_by_each_rectangle_that_it_overlaps() {
    let make = |random: &mut Random| {
        let earth = Earth::new(random);
        let (height, width) = earth.cell_size(random.whole(0..=earth.latitudes.len() - 1));
        let radius =
            random.pick(&[height, width.max(height / 50.0)]) * random.pick(&[1.0, 4.0, 30.0]);
        (earth, radius * random.real(0.1, 1.0))
    };
    for_flat_cases(300, 0, make, |(earth, radius)| {
        let (walls, inflated) = (earth.walls(), earth.grid().with_clearance(*radius).unwrap());
        for cell in earth.cells() {
            let (height, width) = earth.cell_size(cell.0);
            let overlaps = |wall: &Cell| {
                let across = wall.1.abs_diff(cell.1);
                let across = earth
                    .period
                    .map_or(across, |period| across.min(period - across));
                let [rise, run] =
                    [wall.0.abs_diff(cell.0), across].map(|gap| (gap as f64 - 0.5).max(0.0));
                (rise * height).hypot(run * width) < *radius
            };
            assert_eq!(
                inflated.is_open(cell),
                !walls.iter().any(overlaps),
                "at {cell:?}"
            );
        }
    });
}

#[test]
fn a_square_may_lie_across_the_seam() {
    let make = |random: &mut Random| (Earth::new(random), random.pick(&[2, 2, 3, 5, 9]));
    for_flat_cases(200, 0, make, |&(ref earth, side)| {
        let (walls, inflated) = (earth.walls(), earth.grid().with_size(side).unwrap());
        for (row, col) in earth.cells() {
            let holds = |wall: &Cell| {
                let east = (earth.period).map_or(wall.1.wrapping_sub(col), |period| {
                    (wall.1 + period - col) % period
                });
                wall.0.wrapping_sub(row) < side && east < side
            };
            let is_on_map = row + side <= earth.latitudes.len()
                && side <= earth.period.unwrap_or(earth.cols - col);
            assert_eq!(
                inflated.is_open((row, col)),
                is_on_map && !walls.iter().any(holds),
                "at {:?}",
                (row, col)
            );
        }
    });
}

#[test]
fn the_closest_route_ends_at_the_shortest_geodesic_from_a_goal() {
    let make = |random: &mut Random| {
        let mut earth = Earth::new(random);
        let cells = Vec::from_iter(earth.cells());
        let (start, most) = (random.pick(&cells), random.pick(&[1, 1, 3, 12]));
        let goals = random.some(&cells, 1..=most);
        for &(row, col) in goals.iter().filter(|_| random.chance(0.9)) {
            earth.open[row * earth.cols + col] = false;
        }
        earth.open[start.0 * earth.cols + start.1] = true;
        (
            earth,
            start,
            goals,
            random.pick(&[Moves::FOUR, Moves::EIGHT]),
        )
    };
    for_flat_cases(300, 0, make, |(earth, start, goals, moves)| {
        let grid = earth.grid().with_moves(*moves);
        let field = Distance::new(&grid)
            .sources([*start])
            .travel(Travel::From)
            .run()
            .unwrap();
        let reached = earth
            .cells()
            .filter_map(|cell| Some((field.get(cell)?, earth.to_nearest(cell, goals))));
        let reached = Vec::from_iter(reached);
        let least = reached
            .iter()
            .map(|cell| cell.1)
            .fold(f64::INFINITY, f64::min);

        let query = RouteQuery::to_any(&grid, *start, goals.iter().copied()).closest(true);
        let route = query.run().unwrap().unwrap();
        let gap = earth.to_nearest(*route.cells().last().unwrap(), goals);
        assert!(agree(gap, least), "{gap}, not {least}");
        assert_eq!(
            route.complete(),
            goals.iter().any(|&goal| field.get(goal).is_some())
        );
        let ties = reached
            .iter()
            .filter(|cell| cell.1 == gap && !route.complete());
        ties.for_each(|cell| assert!(route.cost() <= cell.0 * (1.0 + 1e-9) + 1e-7));
    });
}

/// Two cells tie for nearest to the goal, in different tiles. The route must end at the cheaper one,
/// although rounding can make the geodesic to it shorter than the chord that bounds its tile.
#[test]
fn a_closest_route_sees_ties_across_tiles() {
    for step in 1..40 {
        let size = f64::from(step) * 1e-6;
        let mut grid = Grid::from_fn(2, 32, |cell| cell != (1, 16)).unwrap();
        grid.set_degrees(60.0, size, size).unwrap();
        let query = RouteQuery::new(&grid, (1, 0), (1, 16)).closest(true);
        let route = query.run().unwrap().unwrap();
        assert_eq!(route.cells().last(), Some(&(1, 15)), "cells of {size}°");
    }
}
