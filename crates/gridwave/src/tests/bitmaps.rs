//! The work on whole maps that takes many cells at a time, on maps that are several words and blocks wide.

use super::for_flat_cases;
use super::random::Random;
use crate::{Cell, Corners, Grid, Moves, tuning};

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    grid.terrain().layout.all_cells()
}

/// A long strip, or a stack of them, with anything from no wall to hardly any open cell.
fn strip(random: &mut Random) -> Grid {
    let (short, long) = (
        random.whole(1..=9),
        random.pick(&[63, 64, 65, 128, 150, 290]),
    );
    let (rows, cols) = random.pick(&[(short, long), (short, long), (long, short)]);
    let (layers, walls) = (
        random.whole(1..=2),
        random.pick(&[0, 1, 5, 50, 400, 900, 980]),
    );
    let mut grid = Grid::from_fn(layers * rows, cols, |_| random.whole(1..=1000) > walls).unwrap();
    grid.set_layers(layers).unwrap();
    grid.set_cell_size(1.0, random.pick(&[1.0, 1.0, 0.25, 3.0]))
        .unwrap();
    grid
}

/// How many rows and columns it is from a cell to each wall of its layer.
fn to_walls(grid: &Grid, walls: &[Cell], (row, col): Cell) -> Vec<(f64, f64)> {
    let layer = grid.terrain().layout.layer_around(row);
    let walls = walls.iter().filter(|wall| layer.contains(&wall.0));
    Vec::from_iter(walls.map(|wall| (wall.0.abs_diff(row) as f64, wall.1.abs_diff(col) as f64)))
}

#[test]
fn wall_distances_and_clearances_match_brute_force() {
    let make = |random: &mut Random| (strip(random), random.pick(&[0.7, 2.3, 9.1, 70.3, 140.3]));
    for_flat_cases(120, 1, make, |(grid, radius)| {
        let (walls, width) = (
            Vec::from_iter(cells(grid).filter(|&cell| !grid.is_open(cell))),
            grid.cell_size().1,
        );
        let (cleared, mut expected) = (grid.with_clearance(*radius).unwrap(), Vec::new());
        for cell in cells(grid) {
            let least = |inset: f64| {
                let square = |(down, across): (f64, f64)| {
                    (down - inset).max(0.0).powi(2) + ((across - inset).max(0.0) * width).powi(2)
                };
                to_walls(grid, &walls, cell)
                    .into_iter()
                    .map(square)
                    .fold(f64::INFINITY, f64::min)
                    .sqrt()
            };
            expected.push(least(0.0));
            assert_eq!(cleared.is_open(cell), least(0.5) >= *radius, "{cell:?}");
        }
        assert_eq!(
            cleared.open_count(),
            cells(grid).filter(|&cell| cleared.is_open(cell)).count()
        );
        tuning::each(|_| assert_eq!(grid.wall_distance().unwrap(), expected));
    });
}

/// Whether some cells are all open, or all walls, and lie in the layer of the row `top`.
fn is_all(grid: &Grid, open: bool, mut cells: impl Iterator<Item = Cell>, top: usize) -> bool {
    let layer = grid.terrain().layout.layer_around(top);
    cells.all(|cell| layer.contains(&cell.0) && cell.1 < grid.cols() && grid.is_open(cell) == open)
}

fn square((top, left): Cell, rows: usize, cols: usize) -> impl Iterator<Item = Cell> + Clone {
    (top..top + rows).flat_map(move |row| (left..left + cols).map(move |col| (row, col)))
}

#[test]
fn sizes_match_brute_force() {
    let make = |random: &mut Random| {
        let side = random.pick(&[2, 3, 7, 66, 130]);
        let few_walls =
            Grid::from_fn(side + 3, side + 9, |_| random.whole(0..=side * side) > 0).unwrap();
        (if side < 9 { strip(random) } else { few_walls }, side)
    };
    for_flat_cases(40, 1, make, |(grid, side)| {
        let fitted = grid.with_size(*side).unwrap();
        for cell in cells(grid) {
            let fits = cell.0 + side <= grid.rows()
                && is_all(grid, true, square(cell, *side, *side), cell.0);
            assert_eq!(fitted.is_open(cell), fits, "{cell:?}");
        }
    });
}

#[test]
fn a_wall_stays_where_a_square_or_two_neighbouring_discs_fit() {
    let make = |random: &mut Random| {
        let mut grid = strip(random);
        grid.set_cell_size(1.0, 1.0).unwrap();
        (grid, random.whole(1..=6))
    };
    for_flat_cases(150, 1, make, |&(ref grid, side)| {
        let disc = |corner: Cell| {
            let off = move |at: usize, first: usize| (at - first) as f64 + 0.5 - side as f64 / 2.0;
            square(corner, side, side).filter(move |cell| {
                off(cell.0, corner.0).hypot(off(cell.1, corner.1)) <= side as f64 / 2.0 - 0.25
            })
        };
        let has_disc = |corner: Cell| is_all(grid, false, disc(corner), corner.0);
        let (layout, mut open) = (grid.terrain().layout, vec![true; grid.rows() * grid.cols()]);
        for corner in cells(grid) {
            if is_all(grid, false, square(corner, side, side), corner.0) {
                square(corner, side, side).for_each(|cell| open[layout.index(cell)] = false);
            } else if side > 2 && has_disc(corner) && layout.neighbours(corner).any(has_disc) {
                disc(corner).for_each(|cell| open[layout.index(cell)] = false);
            }
        }
        assert_eq!(
            grid.with_min_wall(side as f64).unwrap().to_mask().unwrap(),
            open
        );
    });
}

#[test]
fn regions_match_flood_fills() {
    for_flat_cases(150, 1, strip, |grid| {
        let layout = grid.terrain().layout;
        for moves in [Moves::FOUR, Moves::EIGHT.corners(Corners::Always)] {
            let (mut labels, mut count) = (vec![-1; layout.cells()], 0);
            for seed in cells(grid) {
                let (mut pending, is_new) = (
                    vec![seed],
                    grid.is_open(seed) && labels[layout.index(seed)] < 0,
                );
                while let Some(cell) = pending.pop() {
                    if grid.is_open(cell) && labels[layout.index(cell)] < 0 {
                        labels[layout.index(cell)] = count;
                        let is_a_move = |next: &Cell| {
                            moves != Moves::FOUR || next.0 == cell.0 || next.1 == cell.1
                        };
                        pending.extend(layout.neighbours(cell).filter(is_a_move));
                    }
                }
                count += i32::from(is_new);
            }
            assert_eq!(grid.region_labels(moves), Ok(labels));
        }
    });
}
