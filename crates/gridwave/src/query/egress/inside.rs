//! Telling a building from the paper around it.

use super::Exit;
use super::leak::find_leak;
use crate::error::short;
use crate::memory::{push, zeroed};
use crate::sorting::sort;
use crate::{Cell, Error, ErrorKind, Grid, Moves, Result};

impl Grid {
    /// The map with walls in all that is *outside*: the open cells that `edge` reaches without crossing an
    /// exit or a link. `edge` is mostly the map's [border](Grid::border), and its walls are ignored.
    ///
    /// An exit with no inside beside it, or a link that ends outside, is an error that says where the plan leaks.
    ///
    /// ```
    /// use gridwave::Grid;
    ///
    /// let plan = Grid::from_rows(&[".....", ".###.", ".#...", ".###."])?;
    /// assert_eq!(plan.inside(&[(2, 3)], &plan.border())?.open_count(), 2);
    /// assert!(plan.inside(&[(2, 4)], &plan.border()).is_ok());
    /// assert!(plan.inside(&[(0, 0)], &plan.border()).is_err());
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn inside(&self, exits: &[Cell], edge: &[Cell]) -> Result<Grid> {
        self.inside_of(&self.group_exits(exits)?, edge)
    }

    pub(super) fn inside_of(&self, exits: &[Exit], edge: &[Cell]) -> Result<Grid> {
        let (layout, mut open) = (self.terrain().layout, self.to_mask()?);
        for &cell in exits.iter().flat_map(Exit::cells) {
            open[layout.index(cell)] = false;
        }
        let mut shut = Grid::from_mask(layout.rows, layout.cols, &open)?;
        if self.is_stack() {
            shut.set_layers(self.layers())?;
        }
        let labels = shut.region_labels(Moves::FOUR)?;
        // Walls have the label -1, and so the first place.
        let region = |cell| (labels[layout.index(cell)] + 1) as usize;
        let mut reached = zeroed::<bool>((labels.iter().fold(-1, |a, &b| b.max(a)) + 2) as usize)?;
        for &cell in edge {
            self.check_on_map("cell of the edge", cell)?;
            reached[region(cell)] = shut.is_open(cell);
        }
        let is_outside = |cell| reached[region(cell)];
        let leak = |subject: String, cells: &[Cell]| -> Result<Grid> {
            Err(self.leaking(subject, find_leak(self, &shut, edge, cells)?))
        };

        if let Some(end) = self.landings().find(|&cell| is_outside(cell)) {
            return leak(
                format!("a link ends outside, at {}", layout.name(end)),
                &[end],
            );
        }
        let ends = self
            .links()
            .iter()
            .flat_map(|link| [link.from(), link.to()]);
        let mut open_ends = Vec::new();
        (ends.filter(|&end| self.is_open(end))).try_for_each(|end| push(&mut open_ends, end))?;
        sort(&mut open_ends);
        for exit in exits {
            let around = exit
                .cells()
                .iter()
                .flat_map(|&cell| layout.neighbours(cell));
            let mut beside = Vec::new();
            (around.filter(|&cell| shut.is_open(cell)))
                .try_for_each(|cell| push(&mut beside, cell))?;
            let is_link_end = |cell: &Cell| open_ends.binary_search(cell).is_ok();
            let is_cut_off = !beside.is_empty() && beside.iter().all(|&cell| is_outside(cell));
            if is_cut_off && !exit.cells().iter().any(is_link_end) {
                let name = layout.name(exit.cell());
                return leak(
                    format!("the exit at {name} has no inside beside it"),
                    &beside,
                );
            }
        }
        self.with_all(false, &is_outside)
    }

    /// The ends of the links, and the cells around each end that is blocked. A stair that can't be used
    /// still shows where people go.
    pub(super) fn landings(&self) -> impl Iterator<Item = Cell> {
        let ends = self
            .links()
            .iter()
            .flat_map(|link| [link.from(), link.to()]);
        ends.flat_map(move |end| {
            let around = self.terrain().layout.neighbours(end);
            around.filter(move |_| !self.is_open(end)).chain([end])
        })
    }

    fn leaking(&self, subject: String, (gap, width): (Cell, f64)) -> Error {
        let layout = self.terrain().layout;
        let width = match width {
            f64::INFINITY => String::new(),
            _ => format!(
                ", which is about {} wide",
                short((width * 100.0).round() / 100.0)
            ),
        };
        let message = format!(
            "{subject}: the plan leaks to the map's edge at {}{width}; if that is a door, make it an exit, or else close it with a wall. To count every open cell, set ",
            layout.name(gap)
        );
        let error = Error::new(ErrorKind::Option, message).naming("outside", " to none");
        layout.blame(gap, error.about("outside"))
    }
}
