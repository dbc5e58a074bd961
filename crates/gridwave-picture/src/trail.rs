//! A route, step by step: what kind of move each is, and how much of a budget it has spent.

use gridwave::Cell;

use super::{Picture, Subject};

#[derive(Clone, Copy, PartialEq)]
pub enum Leg {
    Walk,
    Jump,
    Link,
    /// A move between two layers of voxels.
    Climb,
    /// A move off one side of a world map, and in at the other.
    Seam,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub from: Cell,
    pub to: Cell,
    pub leg: Leg,
    /// The stage of a wave that the step ends in.
    pub stage: usize,
}

impl Step {
    /// The cells that the step enters: for a walk, all along its line, however long that is.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { from, to, leg, .. } = self;
        let count = match leg {
            Leg::Walk => from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)),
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

pub fn steps(picture: &Picture) -> impl Iterator<Item = Step> {
    let mut stage = 0;
    (picture.route.windows(2).enumerate()).map(move |(index, ends)| {
        let (from, to) = (ends[0], ends[1]);
        let leg = match picture.links_taken.binary_search(&index) {
            Ok(_) => Leg::Link,
            Err(_) => leg(picture, from, to),
        };
        if let Subject::Wave(_) = picture.subject {
            stage += usize::from(leg == Leg::Jump || !picture.grid.is_open(to));
        }
        Step {
            from,
            to,
            leg,
            stage,
        }
    })
}

fn leg(picture: &Picture, from: Cell, to: Cell) -> Leg {
    let grid = picture.grid;
    match (from.0.abs_diff(to.0), from.1.abs_diff(to.1)) {
        _ if grid.position(from).0 != grid.position(to).0 => Leg::Climb,
        (..=1, ..=1) => Leg::Walk,
        (_, across @ 3..) if across + 2 >= grid.cols() && grid.wraps() => Leg::Seam,
        _ if picture.may_jump => Leg::Jump,
        _ => Leg::Walk,
    }
}
