//! A route, step by step: what kind of move each is, and how much of a budget it has spent.

use gridwave::{Cell, Grid, Wrap};

use super::{Picture, Subject};

#[derive(Clone, Copy, PartialEq)]
pub enum StepKind {
    Walk,
    Jump,
    Link,
    /// A move between two layers of voxels.
    Climb,
    /// A move off one side of a map whose edges join, and in at the other.
    Wrap,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub from: Cell,
    pub to: Cell,
    pub kind: StepKind,
    /// The budget level that the step ends in.
    pub level: usize,
}

impl Step {
    /// The cells that the step enters: for a walk, all along its line, however long that is.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { from, to, kind, .. } = self;
        let count = match kind {
            StepKind::Walk => from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)),
            _ => 1,
        };
        (1..=count).map(move |done| {
            let share = done as f64 / count as f64;
            let part = |from: usize, to: usize| {
                (from as f64 * (1.0 - share) + to as f64 * share).round() as usize
            };
            (part(from.0, to.0), part(from.1, to.1))
        })
    }
}

/// Whether the move between two cells of one layer crosses an edge of the map.
pub fn is_wrapped(grid: &Grid, from: Cell, to: Cell) -> bool {
    let joins = |axis| {
        grid.wrap()
            .is_some_and(|wrap| wrap == axis || wrap == Wrap::Both)
    };
    let is_far = |gap: usize, length: usize| gap + 2 >= length && 2 * gap > length;
    (is_far(from.0.abs_diff(to.0), grid.layer_rows()) && joins(Wrap::Rows))
        || (is_far(from.1.abs_diff(to.1), grid.cols())
            && (joins(Wrap::Cols) || grid.latitudes().is_some() && grid.wraps()))
}

pub fn steps(picture: &Picture) -> impl Iterator<Item = Step> {
    let grid = picture.grid;
    let mut level = 0;
    (picture.route.windows(2).enumerate()).map(move |(index, ends)| {
        let (from, to) = (ends[0], ends[1]);
        let is_jump = picture.jumps_taken.binary_search(&index).is_ok();
        let kind = match picture.links_taken.binary_search(&index) {
            Ok(_) => StepKind::Link,
            _ if grid.position(from).0 != grid.position(to).0 => StepKind::Climb,
            _ if is_wrapped(grid, from, to) => StepKind::Wrap,
            _ if is_jump => StepKind::Jump,
            _ => StepKind::Walk,
        };
        if let Subject::Wave(_) = picture.subject {
            level += usize::from(is_jump || !grid.is_open(to));
        }
        Step {
            from,
            to,
            kind,
            level,
        }
    })
}
