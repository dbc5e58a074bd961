//! Telling a building from the paper around it.

use super::Exit;
use super::leak::find_leak;
use crate::error::short;
use crate::grid::{Bitmap, Regions};
use crate::memory::{collect, zeroed};
use crate::sorting::sort;
use crate::{Cell, Error, ErrorKind, Grid, Result};

impl Grid {
    /// The map with every *outside* cell made a wall. Those are the open cells that `edge` reaches without
    /// crossing an exit or a link. `edge` is usually the map's [border](Grid::border), and its walls are
    /// ignored.
    ///
    /// A room or a floor is never outside. If the edge reaches one, or the end of a link, or if an exit has no
    /// inside beside it, the error says where the plan leaks.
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
        let exits = self.group_exits(exits)?;
        let outside = Outside::new(self, &exits, edge)?;
        outside.check_leaks(&exits)?;
        self.with_all(false, &outside.cells)
    }

    /// Whether the map shows open ground and not a building, so that it has no [inside](Grid::inside). That is
    /// so if `edge` reaches every side of every exit without passing through a room.
    pub fn is_open_ground(&self, exits: &[Cell], edge: &[Cell]) -> Result<bool> {
        let exits = self.group_exits(exits)?;
        let outside = Outside::new(self, &exits, edge)?;
        let mut beside = exits.iter().flat_map(|exit| outside.beside(exit));
        Ok(beside.all(|cell| outside.holds(cell)) && outside.find_room(&exits)?.is_none())
    }

    fn link_ends(&self) -> impl Iterator<Item = Cell> {
        (self.links().iter()).flat_map(|link| [link.from(), link.to()])
    }

    /// The cells where stairs arrive: the ends of the links, and the cells around each end that is a wall. A
    /// stair that can't be used still shows where people go.
    pub(super) fn landings(&self) -> impl Iterator<Item = Cell> {
        self.link_ends().flat_map(move |end| {
            let around = self.terrain().layout.neighbours(end);
            around.filter(move |_| !self.is_open(end)).chain([end])
        })
    }
}

/// The cells that the edge of a plan reaches without crossing an exit or a link.
pub(super) struct Outside<'a> {
    pub plan: &'a Grid,
    /// The plan with walls in its exits, and no links.
    pub shut: Grid,
    /// The cells of the edge that are open on the plan, in row order.
    pub edge: Vec<Cell>,
    pub cells: Bitmap,
}

impl<'a> Outside<'a> {
    pub fn new(plan: &'a Grid, exits: &[Exit], edge: &[Cell]) -> Result<Self> {
        let mut open = Bitmap::of_open_cells(plan.terrain())?;
        (exits.iter().flat_map(Exit::cells)).for_each(|&cell| open.remove(cell));
        for &cell in edge {
            plan.check_on_map("cell of the edge", cell)?;
        }
        let shut = plan.redrawn(&open)?;
        let mut edge = collect(edge.iter().copied().filter(|&cell| plan.is_open(cell)))?;
        sort(&mut edge);
        let cells = reached(&Regions::of_cells(&open, false)?, &edge)?;
        Ok(Self {
            plan,
            shut,
            edge,
            cells,
        })
    }

    pub fn holds(&self, cell: Cell) -> bool {
        self.cells.holds(cell)
    }

    /// The open cells that touch an exit. A cell is listed once for each cell of the exit that it touches.
    pub fn beside(&self, exit: &Exit) -> impl Iterator<Item = Cell> {
        let layout = self.plan.terrain().layout;
        let around = (exit.cells().iter()).flat_map(move |&cell| layout.neighbours(cell));
        around.filter(|&cell| self.shut.is_open(cell))
    }

    /// Refuses a plan in which something that must be indoors is outside: the end of a link, both sides of
    /// an exit, a room, or a whole floor.
    pub fn check_leaks(&self, exits: &[Exit]) -> Result<()> {
        let (plan, layout) = (self.plan, self.plan.terrain().layout);
        if let Some(end) = plan.landings().find(|&cell| self.holds(cell)) {
            let subject = format!("a link ends outside, at {}", layout.name(end));
            return self.refuse(subject, &[end]);
        }
        let mut open_ends = collect(plan.link_ends().filter(|&end| plan.is_open(end)))?;
        sort(&mut open_ends);
        for exit in exits {
            let beside = collect(self.beside(exit))?;
            let is_link_end = |cell: &Cell| open_ends.binary_search(cell).is_ok();
            let is_cut_off = !beside.is_empty() && beside.iter().all(|&cell| self.holds(cell));
            if is_cut_off && !exit.cells().iter().any(is_link_end) {
                let name = layout.name(exit.cell());
                let subject = format!("the exit at {name} has no inside beside it");
                return self.refuse(subject, &beside);
            }
        }
        if let Some(cell) = self.find_room(exits)? {
            let subject = format!("the room at {} would count as outside", layout.name(cell));
            return self.refuse(subject, &[cell]);
        }
        for layer in (0..plan.layers()).filter(|_| plan.layers() > 1) {
            let rows = layout.layer_around(layer * plan.layer_rows());
            let cells = rows.flat_map(|row| (0..plan.cols()).map(move |col| (row, col)));
            let mut open = cells.filter(|&cell| plan.is_open(cell)).peekable();
            if let Some(&first) = open.peek()
                && open.all(|cell| self.holds(cell))
            {
                let subject = format!("all of layer {layer} would count as outside");
                return self.refuse(subject, &[first]);
            }
        }
        Ok(())
    }

    /// The error that names the gap through which the edge reaches some cells.
    fn refuse(&self, subject: String, cells: &[Cell]) -> Result<()> {
        let layout = self.plan.terrain().layout;
        let (gap, width) = find_leak(self.plan, &self.shut, &self.edge, cells)?;
        let width = match (width * 100.0).round() / 100.0 {
            f64::INFINITY => String::new(),
            rounded => format!(", which is about {} wide", short(rounded)),
        };
        let message = format!(
            "{subject}: the plan leaks to the map's edge at {}{width}; if that is a door, make it an exit, or else close it with a wall. To count every open cell, set ",
            layout.name(gap)
        );
        let error = Error::new(ErrorKind::Option, message).naming("outside", " to none");
        Err(layout.blame(gap, error.about("outside")))
    }
}

/// The cells of the regions that hold any of `starts`.
pub(super) fn reached(regions: &Regions, starts: &[Cell]) -> Result<Bitmap> {
    let mut is_reached = zeroed::<bool>(regions.count)?;
    (starts.iter().filter_map(|&cell| regions.of(cell)))
        .for_each(|region| is_reached[region] = true);
    regions.cells(&is_reached)
}
