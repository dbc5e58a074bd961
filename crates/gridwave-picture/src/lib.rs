//! Pictures of maps and answers: PNG, GIF and terminal text.
//!
//! A [`Picture`] says what to show. It is drawn in three steps:
//!
//! 1. `panels` lays out one panel for each layer of the map and each budget level of a wave, and
//!    `view` maps the cells of a panel to pixels.
//! 2. `scene` merges the cells that share a pixel into one *block*. All later work therefore grows
//!    with the size of the picture, however large the map is.
//! 3. `figure` draws the scene as an image, or `terminal` as text. An animation draws it once for
//!    each snapshot of its `timeline`.

mod axes;
mod block;
mod canvas;
mod check;
mod encode;
mod exits;
mod figure;
mod ground;
mod hexagons;
mod key;
mod labels;
mod legend;
mod line;
mod links;
mod marks;
mod numbers;
mod options;
mod output;
mod overlay;
mod palette;
mod panels;
mod places;
mod reader;
mod relief;
mod scale;
mod scale_bar;
mod scene;
mod steps;
mod terminal;
#[cfg(test)]
mod tests;
mod timeline;
mod tints;
mod view;
mod world;

use gridwave::{Cell, Field, Grid, Moves, Slack, Values};
use gridwave_formats::progress::{Progress, UNWATCHED};
use gridwave_formats::{Floor, Georef};

pub use check::check_levels;
pub use terminal::Colour;

/// What a hazard is called until it is named.
pub const FIRE: &str = "fire";

/// What a picture shows, and what is marked on it. Nothing is checked or drawn until
/// [`png`](Self::png), [`gif`](Self::gif) or [`terminal`](Self::terminal) is called.
pub struct Picture<'a> {
    grid: &'a Grid,
    subject: Subject<'a>,
    animated: bool,
    moves: Moves,
    georef: Option<&'a Georef>,
    walkable: Option<&'a Grid>,
    inside: Option<&'a Grid>,
    drawn: Option<&'a Grid>,
    floors: &'a [Floor],
    only_layer: Option<usize>,
    /// The least and greatest value of all layers, if an earlier figure has found them.
    range_of_all: Option<Option<(f64, f64)>>,
    is_egress: bool,
    limit: Option<f64>,
    hazard: &'a str,
    verdicts: Option<&'a Slack>,
    reachable: Option<&'a Field<'a>>,
    progress: Progress<'a>,
    route: &'a [Cell],
    links_taken: &'a [usize],
    may_jump: bool,
    times: &'a [f64],
    start: Option<Cell>,
    sources: &'a [Cell],
    goals: &'a [Cell],
    exits: &'a [Cell],
    fires: &'a [Cell],
    levels: &'a [f64],
    quantity: &'a str,
    unit: &'a str,
    length_unit: &'a str,
    title: &'a str,
}

enum Subject<'a> {
    Map,
    Field(Values<'a>),
    Wave(&'a Wave),
    Areas {
        labels: &'a [i32],
        name: &'a dyn Fn(i32) -> String,
    },
    Slack {
        slack: &'a [f64],
        delay: f64,
    },
    Escape {
        fire_times: &'a [f64],
    },
}

/// The search for a route, as it spreads from the start.
pub struct Wave {
    /// Entry k holds each cell's cost with at most k breaks or jumps, or +∞, in row order.
    pub stages: Vec<Vec<f64>>,
    /// Whether the budget is of jumps, and not of breaks.
    pub jumps: bool,
}

impl<'a> Picture<'a> {
    fn new(grid: &'a Grid, subject: Subject<'a>) -> Self {
        Self {
            grid,
            subject,
            animated: false,
            moves: Moves::FOUR,
            georef: None,
            walkable: None,
            inside: None,
            drawn: None,
            floors: &[],
            only_layer: None,
            range_of_all: None,
            is_egress: false,
            limit: None,
            hazard: FIRE,
            verdicts: None,
            reachable: None,
            progress: UNWATCHED,
            route: &[],
            links_taken: &[],
            may_jump: true,
            times: &[],
            start: None,
            sources: &[],
            goals: &[],
            exits: &[],
            fires: &[],
            levels: &[],
            quantity: "",
            unit: "",
            length_unit: "",
            title: "",
        }
    }

    /// The walls and costs alone.
    pub fn map(grid: &'a Grid) -> Self {
        Self::new(grid, Subject::Map)
    }

    /// A distance field in contour bands. `values` are row-major.
    pub fn field(grid: &'a Grid, values: Values<'a>) -> Self {
        Self::new(grid, Subject::Field(values))
    }

    /// The distances to a plan's exits, with those over a `limit` set apart. Its route starts in the farthest cell.
    pub fn egress(grid: &'a Grid, values: Values<'a>, limit: Option<f64>) -> Self {
        Self {
            is_egress: true,
            limit,
            ..Self::field(grid, values)
        }
    }

    /// A route, empty if there is none. Its jumps and broken walls are read from its cells.
    pub fn route(grid: &'a Grid, cells: &'a [Cell]) -> Self {
        Self::map(grid).walker(cells, &[])
    }

    /// Catchments or regions. Cells with one label are an area, and a negative label is none.
    pub fn areas(grid: &'a Grid, labels: &'a [i32], name: &'a dyn Fn(i32) -> String) -> Self {
        Self::new(grid, Subject::Areas { labels, name })
    }

    /// Who is safe, trapped or sealed in when everyone leaves at `delay`, and by how much.
    pub fn slack(grid: &'a Grid, slack: &'a [f64], delay: f64) -> Self {
        Self::new(grid, Subject::Slack { slack, delay })
    }

    /// The spread of a fire. The GIF is animated; the other forms show its final state.
    pub fn escape(grid: &'a Grid, fire_times: &'a [f64]) -> Self {
        Self::new(grid, Subject::Escape { fire_times })
    }

    fn budget_levels(&self) -> usize {
        match self.subject {
            Subject::Wave(wave) => wave.stages.len(),
            _ => 1,
        }
    }

    fn start_cell(&self) -> Option<Cell> {
        self.start.or(self.route.first().copied())
    }
}
