//! The answer to an egress query.

use std::sync::Arc;

use super::{Exit, Room};
use crate::{Cell, Crowd, Field, Grid, Headcount, Loss, Route};

/// What an [`Egress`](crate::Egress) query found. Its cells are *counted* if they are inside, and the walker fits in them.
#[derive(Clone, Debug)]
pub struct EgressCheck {
    pub(super) field: Arc<Field<'static>>,
    pub(super) inside: Grid,
    pub(super) farthest: f64,
    pub(super) farthest_exit: usize,
    pub(super) route: Route,
    pub(super) walk_time: f64,
    pub(super) area: f64,
    pub(super) area_sealed: f64,
    pub(super) area_outside: f64,
    pub(super) area_over: Option<f64>,
    pub(super) sealed_rooms: Vec<Room>,
    pub(super) exits: Vec<ExitLoad>,
    pub(super) crowd: Option<Crowd>,
    pub(super) without: Vec<Loss>,
    pub(super) one_way_out: Option<(f64, Cell)>,
}

impl EgressCheck {
    pub(super) fn set_crowd(&mut self, crowd: Option<Crowd>) {
        for (load, used) in self
            .exits
            .iter_mut()
            .zip(crowd.iter().flat_map(Crowd::exits))
        {
            load.cleared = Some((used.people, used.time));
        }
        self.crowd = crowd;
    }

    /// Each cell's distance to its nearest exit. The open cells of [its map](Field::grid) are the counted ones.
    pub fn field(&self) -> &Field<'static> {
        &self.field
    }

    /// The map with every outside cell made a wall.
    pub fn inside(&self) -> &Grid {
        &self.inside
    }

    /// The longest way to an exit, from a cell that has one.
    pub fn farthest(&self) -> f64 {
        self.farthest
    }

    /// Where that way starts: the first such cell in row order.
    pub fn farthest_cell(&self) -> Cell {
        self.route.cells()[0]
    }

    /// The index in [`EgressCheck::exits`] of the exit nearest to the farthest cell.
    pub fn farthest_exit(&self) -> usize {
        self.farthest_exit
    }

    /// The way out from the farthest cell. At any angle its cost is its exact length, which is usually a little
    /// below [`EgressCheck::farthest`].
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// How long someone in the farthest cell takes to get out if there is no queue, delay included.
    pub fn walk_time(&self) -> f64 {
        self.walk_time
    }

    /// The area of the counted cells.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The counted area that has no way out.
    pub fn area_sealed(&self) -> f64 {
        self.area_sealed
    }

    /// The open area that is outside, and so not counted.
    pub fn area_outside(&self) -> f64 {
        self.area_outside
    }

    /// The counted area whose way out is longer than `max_travel`, if that was given.
    pub fn area_over(&self) -> Option<f64> {
        self.area_over
    }

    /// Whether no way out is longer than `max_travel`, if that was given, and no sealed room [fails](Room::fails).
    pub fn passed(&self) -> Option<bool> {
        let is_shut_in = self.sealed_rooms.iter().any(Room::fails);
        self.area_over.map(|area| area == 0.0 && !is_shut_in)
    }

    /// The parts that have no way out, the largest first.
    pub fn sealed_rooms(&self) -> &[Room] {
        &self.sealed_rooms
    }

    /// Each exit with its load, in the order in which the exits were given.
    pub fn exits(&self) -> &[ExitLoad] {
        &self.exits
    }

    /// When the last exit is clear, if `people` were given.
    pub fn time(&self) -> Option<f64> {
        self.crowd().map(Crowd::time)
    }

    /// What becomes of the `people`, if they were given. With no fire, no one is trapped.
    pub fn headcount(&self) -> Option<Headcount> {
        self.crowd().map(Crowd::headcount)
    }

    /// How they leave.
    pub fn crowd(&self) -> Option<&Crowd> {
        self.crowd.as_ref()
    }

    /// The check again with each exit, and then each link, shut in turn. It is empty without
    /// [`lose_each_exit`](crate::Egress::lose_each_exit).
    pub fn without(&self) -> &[Loss] {
        &self.without
    }

    /// The farthest that anyone must walk before they have two ways out that share no door, corridor, stair or
    /// exit, and where that walk starts. It is `None` without [`lose_each_exit`](crate::Egress::lose_each_exit).
    pub fn one_way_out(&self) -> Option<(f64, Cell)> {
        self.one_way_out
    }
}

/// An exit, and the part of a plan for which it is the nearest.
#[derive(Clone, Debug, PartialEq)]
pub struct ExitLoad {
    pub(super) exit: Exit,
    pub(super) area: f64,
    pub(super) farthest: f64,
    /// The people who use it, and when the last is through.
    pub(super) cleared: Option<(f64, f64)>,
}

impl ExitLoad {
    /// Its cells and its width.
    pub fn exit(&self) -> &Exit {
        &self.exit
    }

    /// The area that it serves.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The longest way to it from the area that it serves.
    pub fn farthest(&self) -> f64 {
        self.farthest
    }

    /// How many use it, if `people` were given.
    pub fn people(&self) -> Option<f64> {
        self.cleared.map(|cleared| cleared.0)
    }

    /// When the last of them is through, delay included, or 0 if no one comes.
    pub fn time(&self) -> Option<f64> {
        self.cleared.map(|cleared| cleared.1)
    }
}
