//! What may make a check's figures mislead.

use gridwave::{Cell, ExitLoad, Link, Moves};

use super::EgressAnswer;
use crate::Answer;
use crate::text::measured;

/// No door is narrower than this, in metres.
const LEAST_DOOR: f64 = 0.4;

/// An exit is drawn past its door if less than this share of it lies beside the inside.
const LEAST_OPENING: f64 = 0.7;

/// The most exits, and the most stairs, that are named.
const MOST_NAMED: usize = 12;

impl EgressAnswer<'_> {
    pub(super) fn doubts(&self) -> impl Iterator<Item = String> {
        let exits = (1..)
            .zip(self.check.exits())
            .filter_map(|(number, load)| self.of_exit(number, load));
        let stairs = self
            .map()
            .grid
            .links()
            .iter()
            .filter_map(|link| self.of_stair(link));
        let costs = (self.map().grid.has_costs())
            .then(|| "Each length is multiplied by the map's costs".into());
        (exits.take(MOST_NAMED).chain(stairs.take(MOST_NAMED)))
            .chain(self.of_verdict())
            .chain(costs)
    }

    /// An exit's width sets its queue, whatever the door is like.
    fn of_exit(&self, number: usize, load: &ExitLoad) -> Option<String> {
        let (width, opening) = (load.exit().width(), self.opening(load.exit().cells()));
        let [wide, open] = [width, opening].map(measured);
        match load.area() {
            0.0 => Some(format!("The walker does not fit in exit {number}")),
            _ if width < LEAST_DOOR => Some(format!(
                "Exit {number} is only {wide} m wide; give a door from wall to wall, and block a crack in the drawing"
            )),
            _ if opening > 0.0 && opening < LEAST_OPENING * width => Some(format!(
                "Exit {number} is {wide} m wide, but only {open} m of it lies beside the inside; draw it in the doorway"
            )),
            _ => None,
        }
    }

    /// The width of the parts of an exit from which a step leads inside.
    fn opening(&self, cells: &[Cell]) -> f64 {
        let inside = self.check.inside();
        let leads_in = |&&(row, col): &&Cell| {
            let beside = [
                (row.wrapping_sub(1), col),
                (row + 1, col),
                (row, col.wrapping_sub(1)),
                (row, col + 1),
            ];
            let is_on_floor = |next: Cell| inside.position(next).0 == inside.position((row, col)).0;
            (beside.into_iter()).any(|next| {
                inside.is_open(next) && is_on_floor(next) && cells.binary_search(&next).is_err()
            })
        };
        let parts = inside.group_exits(&Vec::from_iter(cells.iter().filter(leads_in).copied()));
        parts.iter().flatten().map(|part| part.width()).sum()
    }

    fn of_stair(&self, link: &Link) -> Option<String> {
        let counted = self.check.field().grid();
        let end = [link.from(), link.to()]
            .into_iter()
            .find(|&end| !counted.is_open(end))?;
        let why = match self.map().grid.is_open(end) {
            true => "too near a wall",
            false => "blocked",
        };
        Some(format!(
            "The stair at {} is unused, since it is {why}",
            self.name(end)
        ))
    }

    fn of_verdict(&self) -> Option<String> {
        let (limit, exact) = (self.request.max_travel?, self.check.route().cost());
        let is_close = self.check.area_over() > Some(0.0) && exact <= limit;
        (is_close && self.request.options.moves == Some(Moves::ANY)).then(|| {
            format!("The route from the farthest point is {} m, so the excess is within the method's error", measured(exact))
        })
    }
}
