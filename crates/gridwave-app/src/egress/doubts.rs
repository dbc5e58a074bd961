//! What a reader of a check should look at, though its figures allow for it.

use gridwave::{Egress, ExitLoad, Link, Moves};

use super::EgressAnswer;
use crate::Answer;
use crate::text::measured;

/// The most exits, and the most stairs, that are named.
const MOST_NAMED: usize = 12;

impl EgressAnswer<'_> {
    pub fn doubts(&self) -> impl Iterator<Item = String> {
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

    fn of_exit(&self, number: usize, load: &ExitLoad) -> Option<String> {
        let width = load.exit().width();
        match load.area() {
            0.0 => Some(format!("The walker does not fit in exit {number}")),
            _ if width < Egress::MIN_GAP * (1.0 - 1e-9) => Some(format!(
                "Exit {number} is only {} m wide; give a door from wall to wall",
                measured(width)
            )),
            _ => None,
        }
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
        let (limit, exact) = (self.request.options.max_travel?, self.check.route().cost());
        let is_close = self.check.area_over() > Some(0.0) && exact <= limit;
        (is_close && self.request.options.moves == Some(Moves::ANY)).then(|| {
            format!("The route from the farthest point is {} m, so the excess is within the method's error", measured(exact))
        })
    }
}
