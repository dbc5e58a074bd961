//! Which cells have a straight view of some others.

use super::inside::reached;
use crate::grid::{Bitmap, Regions, add_shifted};
use crate::memory::zeroed;
use crate::{Cell, Result};

pub(super) struct Views {
    /// The cells that see a target along their row or their column.
    pub straight: Bitmap,
    /// Those that see one along a diagonal, without cutting a corner.
    pub slanted: Bitmap,
}

impl Views {
    /// The targets must be open.
    pub fn new(open: &Bitmap, targets: &[Cell]) -> Result<Self> {
        let mut seeds = Bitmap::empty(open.layout)?;
        targets.iter().for_each(|&cell| seeds.insert(cell));
        let (mut straight, mut slanted) = (
            reached(&Regions::apart(open)?, targets)?,
            Bitmap::empty(open.layout)?,
        );
        for down in [-1, 1] {
            sweep(open, &seeds, [down, 0], &mut straight)?;
            sweep(open, &seeds, [down, -1], &mut slanted)?;
            sweep(open, &seeds, [down, 1], &mut slanted)?;
        }
        Ok(Self { straight, slanted })
    }
}

/// Adds to `seen` the cells that repeating one move leads to from the seeds.
fn sweep(
    open: &Bitmap,
    seeds: &Bitmap,
    [down, right]: [isize; 2],
    seen: &mut Bitmap,
) -> Result<()> {
    let (layout, words) = (open.layout, open.row(0).len());
    let (mut rays, mut moved) = (zeroed::<u64>(words)?, zeroed::<u64>(words)?);
    for step in 0..layout.rows {
        let row = if down > 0 {
            step
        } else {
            layout.rows - 1 - step
        };
        let is_first = step.is_multiple_of(layout.layer_rows());
        let (here, before) = (
            open.row(row),
            open.row(if is_first {
                row
            } else {
                row.wrapping_add_signed(-down)
            }),
        );
        // A ray needs the open cell straight ahead of where it was, and that straight behind where it lands.
        for (ray, open) in rays.iter_mut().zip(here) {
            *ray &= if is_first { 0 } else { *open };
        }
        moved.fill(0);
        add_shifted(&mut moved, &rays, right);
        let (seeds, seen) = (seeds.row(row), seen.row_mut(row));
        for at in 0..words {
            rays[at] = moved[at] & here[at] & before[at] | seeds[at];
            seen[at] |= rays[at];
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::graph::OFFSETS;

    #[test]
    fn views_match_rays_that_are_walked() {
        for seed in 0..60 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (rows, cols) = (rng.usize(1..20), rng.usize(1..140));
            let mut grid = Grid::from_fn(2 * rows, cols, |_| rng.u8(..12) > 0).unwrap();
            grid.set_layers(2).unwrap();
            let layout = grid.terrain().layout;
            let targets = Vec::from_iter(
                layout
                    .all_cells()
                    .filter(|&cell| grid.is_open(cell) && rng.u8(..40) == 0),
            );
            let views =
                Views::new(&Bitmap::of_open_cells(grid.terrain()).unwrap(), &targets).unwrap();
            let mut seen = vec![[false; 2]; layout.cells()];
            for (&target, [down, right]) in targets
                .iter()
                .flat_map(|target| OFFSETS.map(|way| (target, way)))
            {
                let step = |&cell: &Cell| {
                    let next = layout.moved(cell, [0, down, right])?;
                    let spanned = [next, (cell.0, next.1), (next.0, cell.1)];
                    spanned
                        .iter()
                        .all(|&cell| grid.is_open(cell))
                        .then_some(next)
                };
                for cell in std::iter::successors(Some(target), step) {
                    seen[layout.index(cell)][usize::from(down * right != 0)] = true;
                }
            }
            let found = layout
                .all_cells()
                .map(|cell| [views.straight.holds(cell), views.slanted.holds(cell)]);
            assert_eq!(Vec::from_iter(found), seen, "seed {seed}");
        }
    }
}
