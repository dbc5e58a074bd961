//! Thin strokes, and the walls that stay.

use super::for_flat_cases;
use super::random::Random;
use crate::{Cell, Grid, Moves};

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + Clone + use<> {
    let cols = grid.cols();
    (0..grid.rows()).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

/// A band of this thickness through the middle of a page.
fn band(thickness: f64, degrees: f64, shift: f64) -> Grid {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let off_line = |(row, col): Cell| (row as f64 - 30.0) * cos - (col as f64 - 30.0) * sin + shift;
    Grid::from_fn(61, 61, |cell| !(0.0..thickness).contains(&off_line(cell))).unwrap()
}

#[test]
fn a_wall_of_the_width_stays_shut_at_any_angle_and_a_thin_stroke_goes() {
    for width in [3.0, 4.0, 5.0, 6.0, 8.0] {
        for (degrees, shift) in
            (0..36).flat_map(|step| [0.1, 0.6].map(|shift| (f64::from(step) * 5.0, shift)))
        {
            // The page's edge cuts a slanted band to a point, so only its middle is looked at.
            let middle = |grid: &Grid| {
                Grid::from_fn(37, 37, |(row, col)| grid.is_open((row + 12, col + 12))).unwrap()
            };
            let thick = middle(
                &band(width + 0.5, degrees, shift)
                    .with_min_wall(width)
                    .unwrap(),
            );
            assert!(
                thick.regions(Moves::FOUR).unwrap() >= 2,
                "{width} at {degrees}°"
            );
            let thin = band(width - 2.0, degrees, shift)
                .with_min_wall(width)
                .unwrap();
            assert_eq!(thin.open_count(), 61 * 61, "{width} at {degrees}°");
        }
    }
}

#[test]
fn every_square_of_walls_stays_and_nothing_else_changes() {
    let make = |random: &mut Random| {
        let (rows, cols, layers) = (
            random.whole(1..=12),
            random.whole(1..=24),
            random.whole(1..=2),
        );
        let costs = (0..layers * rows * cols)
            .map(|_| random.pick(&[2.0, f64::NAN, f64::INFINITY, f64::INFINITY, f64::INFINITY]));
        let mut grid = Grid::from_costs(layers * rows, cols, &Vec::from_iter(costs)).unwrap();
        grid.set_layers(layers).unwrap();
        grid.set_cell_size(0.5, random.pick(&[0.5, 0.25])).unwrap();
        (grid, random.pick(&[0.0, 0.5, 0.7, 1.0, 1.5, 1e9]))
    };
    for_flat_cases(200, 1, make, |(grid, width)| {
        let thick = grid.with_min_wall(*width).unwrap();
        let (height, breadth) = grid.cell_size();
        let [rows, cols] =
            [height, breadth].map(|side| ((width / side).ceil() as usize).clamp(1, 30));
        for (top, left) in cells(grid) {
            let square =
                cells(&Grid::open(rows, cols).unwrap()).map(|(row, col)| (top + row, left + col));
            let is_wall = |cell: Cell| {
                cell.1 < grid.cols()
                    && cell.0 / grid.layer_rows() == top / grid.layer_rows()
                    && !grid.is_open(cell)
            };
            if square.clone().all(is_wall) {
                assert!(square.clone().all(|cell| !thick.is_open(cell)));
            }
            let cell = (top, left);
            assert_eq!(thick.is_solid(cell), grid.is_solid(cell));
            assert!(!grid.is_open(cell) || thick.cost(cell) == grid.cost(cell));
            assert!(*width < 1e9 || thick.is_open(cell) || grid.is_solid(cell));
        }
    });
}

#[test]
fn two_strokes_that_cross_leave_no_speck() {
    let cross = Grid::from_fn(9, 9, |(row, col)| row != 4 && col != 4).unwrap();
    assert_eq!(cross.with_min_wall(3.0).unwrap().open_count(), 81);
    assert_eq!(
        cross.with_min_wall(-1.0).unwrap_err().option(),
        Some("min_wall")
    );
}
