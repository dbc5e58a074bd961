//! `Grid::visible`, against following each line of sight by itself.

use gridwave::{Cell, Fence, Grid, Hex, Moves, Wrap};

use super::{INF, plain};

/// A small map with walls, and maybe floors, fences of every kind and wrapped edges.
pub fn cluttered(rng: &mut fastrand::Rng, priced: bool) -> Grid {
    let (layers, rows, cols) = (rng.usize(1..=2), rng.usize(3..12), rng.usize(3..20));
    let share = rng.f64() * 0.35;
    let costs = Vec::from_iter((0..layers * rows * cols).map(|_| match rng.f64() < share {
        true => INF,
        false => [0.0, 1.0, 1.0, 2.5, 40.0][rng.usize(..5)],
    }));
    let mut grid = match priced {
        true => Grid::from_costs(layers * rows, cols, &costs),
        false => Grid::from_fn(layers * rows, cols, |(r, c)| costs[r * cols + c] < INF),
    }
    .unwrap();
    if layers > 1 {
        grid.set_floors(layers).unwrap();
    }
    let wraps = [
        None,
        None,
        Some(Wrap::Cols),
        Some(Wrap::Rows),
        Some(Wrap::Both),
    ];
    grid.set_wrap(wraps[rng.usize(..5)]).unwrap();
    for _ in 0..rng.usize(..2) * rows * cols / 4 {
        let from = (rng.usize(..layers * rows), rng.usize(..cols));
        if let Some(to) = moved(
            &grid,
            from,
            [[0, 1], [1, 0], [0, -1], [-1, 0]][rng.usize(..4)],
        ) {
            let fence = Fence::new(from, to).cost([INF, INF, 3.0][rng.usize(..3)]);
            grid.fence(fence.one_way(rng.usize(..4) == 0)).unwrap();
        }
    }
    grid
}

/// The cell at an offset, on the same floor and across any wrapped edge.
pub fn moved(grid: &Grid, cell: Cell, [down, right]: [i64; 2]) -> Option<Cell> {
    let (layer, row, col) = grid.position(cell);
    let along = |at: i64, length: usize, axis| match grid.wrap() {
        Some(wrap) if wrap == axis || wrap == Wrap::Both => {
            Some(at.rem_euclid(length as i64) as usize)
        }
        _ => usize::try_from(at).ok().filter(|&at| at < length),
    };
    let row = along(row as i64 + down, grid.layer_rows(), Wrap::Rows)?;
    let col = along(col as i64 + right, grid.cols(), Wrap::Cols)?;
    grid.cell_at(layer, row, col).ok()
}

/// Walks the cells under a line that passes every corner on the same side of it.
fn is_clear(grid: &Grid, from: Cell, [down, right]: [i64; 2], rows_first: bool) -> bool {
    let (mut here, mut rows, mut cols) = (from, 0, 0);
    while (rows, cols) != (down.abs(), right.abs()) {
        let (row_ends, col_ends) = ((2 * rows + 1) * right.abs(), (2 * cols + 1) * down.abs());
        let is_down = row_ends < col_ends || (row_ends == col_ends && rows_first);
        let step = if is_down {
            [down.signum(), 0]
        } else {
            [0, right.signum()]
        };
        (rows, cols) = (rows + step[0].abs(), cols + step[1].abs());
        let Some(next) = moved(grid, here, step).filter(|&next| grid.is_open(next)) else {
            return false;
        };
        if grid.fence_cost(here, next) == INF && grid.fence_cost(next, here) == INF {
            return false;
        }
        here = next;
    }
    true
}

#[test]
fn open_cells_see_each_other_along_clear_lines() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut grid = cluttered(&mut rng, false);
        let (height, width) = [(1.0, 1.0), (0.5, 0.75)][rng.usize(..2)];
        grid.set_cell_size(height, width).unwrap();
        let radius = [INF, INF, 0.0, 2.0, 5.0][rng.usize(..5)];
        let (rows, cols) = (grid.layer_rows() as i64, grid.cols() as i64);
        let all = (0..grid.rows()).flat_map(|row| (0..cols as usize).map(move |col| (row, col)));
        let open = Vec::from_iter(all.filter(|&cell| grid.is_open(cell)));
        let index = |(row, col): Cell| row * cols as usize + col;
        let views = Vec::from_iter(open.iter().map(|&eye| grid.visible(eye, radius).unwrap()));
        for (&eye, view) in open.iter().zip(&views).step_by(3) {
            let mut expected = vec![false; view.len()];
            for offset in (1 - rows..rows).flat_map(|y| (1 - cols..cols).map(move |x| [y, x])) {
                let is_near = (offset[0] as f64 * height).hypot(offset[1] as f64 * width) <= radius;
                if is_near
                    && [true, false]
                        .iter()
                        .any(|&side| is_clear(&grid, eye, offset, side))
                {
                    expected[index(moved(&grid, eye, offset).unwrap())] = true;
                }
            }
            for (&other, back) in open.iter().zip(&views) {
                let seen = [view[index(other)], back[index(eye)]];
                assert_eq!(
                    seen,
                    [expected[index(other)]; 2],
                    "{seed}: {eye:?}, {other:?}"
                );
            }
        }
    }
}

#[test]
fn every_wall_of_a_room_is_seen_and_nothing_behind_it() {
    let grid = plain(
        "###########/###########/##.......##/##.......##/##.......##/###########/###########",
    );
    for eye in (2..5).flat_map(|row| (2..9).map(move |col| (row, col))) {
        let is_room = |at: usize| (1..6).contains(&(at / 11)) && (1..10).contains(&(at % 11));
        let expected = Vec::from_iter((0..77).map(is_room));
        assert_eq!(grid.visible(eye, INF).unwrap(), expected, "{eye:?}");
    }
}

#[test]
fn sight_refuses_what_it_cannot_answer() {
    let grid = plain(".#");
    let hexagons = grid.with_moves(Moves::hex(Hex::OddR));
    assert_eq!(
        hexagons.visible((0, 0), 1.0).unwrap_err().option(),
        Some("hex")
    );
    assert_eq!(
        grid.visible((0, 0), f64::NAN).unwrap_err().option(),
        Some("radius")
    );
    assert_eq!(grid.visible((0, 1), 1.0).unwrap_err().cell(), Some((0, 1)));
}
