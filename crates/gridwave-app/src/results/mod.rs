//! The parts of every result, once. Python's attributes, JavaScript's objects and the JSON of the command
//! line are made from these at run time. Stubs, types and `docs/reference.md` are written by `tests/generated`.

mod tree;

use gridwave::{ExitLoad, Field, Headcount, Outcome, Room, Route, Slack};
use gridwave_formats::{Georef, Result, memory};

use tree::trees;
pub use tree::{Node, Part, Record, Tree, mask};

use crate::options::scope::{CLI, JS, PYTHON};
use crate::{EgressAnswer, Fate, RouteAnswer};

pub struct RouteParts<'a>(pub &'a Route, pub Option<&'a Georef>);
pub struct EscapeParts<'a>(pub &'a Outcome);
pub struct EvacuationParts<'a> {
    pub grid: &'a gridwave::Grid,
    pub slack: &'a Slack,
    pub people: Option<Headcount>,
}
pub struct ExitParts<'a>(&'a ExitLoad);
pub struct RoomParts<'a>(&'a Room);

trees! {
    RouteParts |&RouteParts(route, georef)| {
        /// The cells in order, both ends included.
        cells: Cells = route.cells();
        /// The cost of all its moves, break costs included.
        cost: Number = route.cost();
        /// Whether it ends at a goal. Only `closest` gives a route that doesn't.
        complete: Flag = route.complete();
        /// The walls that it enters, in order.
        broken: Cells = route.broken();
        /// How many knight's jumps it makes.
        jumps: Count = route.jumps() as u64;
        /// Each i where the move from cell i to the next is a link.
        links: Counts = route.links();
        /// The centres of its cells as (x, y), on a map with coordinates.
        xy: Points or Absent, not JS = georef.zip(Some(route.cells()));
    }
    // This is the JSON of the command. The other front ends return the route itself, or nothing.
    RouteAnswer |answer| {
        /// Whether a goal was reached.
        found: Flag = answer.found();
        /// With `closest`: whether the route only comes near a goal, in which case `found` is false.
        closest: Flag or Absent = answer.request.options.closest.map(|_| !answer.found());
        /// The route's cost.
        cost: Number or Null = answer.route.map(Route::cost);
        /// The route.
        route: Route or Null = answer.route;
        /// How many knight's jumps it makes.
        jumps: Count = answer.route.map_or(0, Route::jumps) as u64;
        /// With `tradeoff`: each budget at which a route first exists or gets cheaper, as an object of `budget` and `cost`.
        tradeoff: List<Offer> or Absent = answer.tradeoff.map(|offers| offers.iter().map(offer).collect());
    }
    EscapeParts |&EscapeParts(outcome)| {
        /// Whether the walker gets out.
        escaped: Flag = outcome.escaped();
        /// The moment at which the walker is out, delay included.
        time: Number or Null = outcome.time();
        /// The way to the exit, or to the border cell.
        route: Route or Null = outcome.route();
        /// When the walker is in each cell of the route.
        times: Numbers, not CLI = outcome.times();
        /// The walker gets out exactly when `delay` is below this.
        slack: Number = outcome.slack();
    }
    EvacuationParts |all @ &EvacuationParts { slack, people, .. }| {
        /// How long a walker in each cell may wait: infinity where some way out never burns, minus infinity where none leads out, and NaN in walls.
        slack: Raster, not CLI = slack.values().into();
        /// The cells from which a walker gets out. Use this and not the slack, whose comparison rounding can tip.
        safe: Mask, not CLI = all.mask(Fate::Safe)?;
        /// The cells that have a way out, but not in time.
        trapped: Mask, not CLI = all.mask(Fate::Trapped)?;
        /// The open cells that have no way out, fire or not.
        sealed: Mask, not CLI = all.mask(Fate::Sealed)?;
        /// How many cells are safe.
        safe: Count, not PYTHON, not JS = slack.safe() as u64;
        /// How many cells are trapped.
        trapped: Count, not PYTHON, not JS = slack.trapped() as u64;
        /// How many cells are sealed.
        sealed: Count, not PYTHON, not JS = slack.sealed() as u64;
        /// With `people`: how many get out.
        people_safe: Number or Absent = people.map(|count| count.safe);
        /// With `people`: how many have a way out, but not in time.
        people_trapped: Number or Absent = people.map(|count| count.trapped);
        /// With `people`: how many have no way out.
        people_sealed: Number or Absent = people.map(|count| count.sealed);
        /// With `people`: how many stand in a wall, too near one, or outside. They are in no other count.
        people_left_out: Number or Absent = people.map(|count| count.left_out);
    }
    EgressAnswer |answer @ &EgressAnswer { request, check }| {
        /// The longest way to an exit, from a cell that has one.
        farthest: Number = check.farthest();
        /// Where that way starts.
        farthest_cell: Cell = check.farthest_cell();
        /// That way. At any angle its cost is exact, and usually a little below `farthest`.
        route: Route = check.route();
        /// When someone from there is out who meets no queue, delay included.
        walk_time: Number = check.walk_time();
        /// Each cell's distance to its nearest exit. It is infinite where the cell is sealed or not counted.
        values: Raster, not CLI = floats(check.field())?.into();
        /// The open cells that are outside.
        outside: Mask, not CLI = mask(check.inside(), |cell| request.map.grid.is_open(cell) && !check.inside().is_open(cell))?;
        /// The area that is counted: inside, and with room for the walker.
        area: Number = check.area();
        /// The part of it that has no way out.
        area_sealed: Number = check.area_sealed();
        /// The open area that is outside, and so not counted.
        area_outside: Number = check.area_outside();
        /// The sealed parts that are 1 m² or more, or that fail the check, the largest first.
        sealed_rooms: List<Room> = records(answer.sealed_rooms().map(RoomParts))?;
        /// With `max_travel`: the counted area that is farther than that from an exit.
        area_over: Number or Absent = check.area_over();
        /// With `max_travel`: whether no way out is longer, and no sealed room fails.
        passed: Flag or Absent = check.passed();
        /// With `people`: when the last exit is clear.
        time: Number or Absent = check.time();
        /// With `people`: how many have no way out.
        people_sealed: Number or Absent = check.headcount().map(|count| count.sealed);
        /// With `people`: how many stand in a wall, too near one, or outside. They are in no other count.
        people_left_out: Number or Absent = check.headcount().map(|count| count.left_out);
        /// Each group of exit cells that touch, in the order in which they were given.
        exits: List<Exit> = records(check.exits().iter().map(ExitParts))?;
        /// Sentences on what is worth a look, such as an exit or a stair that no one can use.
        doubts: Texts = answer.doubts().collect();
    }
    ExitParts |&ExitParts(load)| {
        /// The cell in its middle.
        cell: Cell = load.exit().cell();
        /// Its width, or that of a narrower doorway just beside it.
        width: Number = load.exit().width();
        /// With `people`: how many use it.
        people: Number or Absent = load.people();
        /// With `people`: when it is clear.
        time: Number or Absent = load.time();
        /// The area for which it is the nearest exit.
        area: Number = load.area();
        /// The longest way to it from that area.
        farthest: Number = load.farthest();
    }
    RoomParts |&RoomParts(room)| {
        /// A cell in its middle.
        cell: Cell = room.cell();
        /// Its area.
        area: Number = room.area();
    }
}

impl EvacuationParts<'_> {
    fn mask(&self, fate: Fate) -> Result<Vec<u8>> {
        mask(self.grid, |cell| Fate::of(self.slack, cell) == Some(fate))
    }
}

fn records<'a>(trees: impl Iterator<Item = impl Tree<'a>>) -> Result<Vec<Node<'a>>> {
    trees
        .map(|tree| tree.record(CLI | PYTHON | JS).map(Node::Record))
        .collect()
}

fn offer<'a>(&(budget, cost): &(u64, f64)) -> Node<'a> {
    Node::Record(vec![
        ("budget", Node::Count(budget)),
        ("cost", Node::Number(cost)),
    ])
}

fn floats(field: &Field) -> Result<Vec<f64>> {
    let mut values = memory::zeroed(field.rows() * field.cols())?;
    for (row, line) in values.chunks_exact_mut(field.cols()).enumerate() {
        for (col, value) in line.iter_mut().enumerate() {
            *value = field.get((row, col)).unwrap_or(f64::INFINITY);
        }
    }
    Ok(values)
}
