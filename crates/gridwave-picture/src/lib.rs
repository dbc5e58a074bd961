//! Pictures of maps and answers: PNG, GIF and terminal text.
//!
//! A [`Picture`] says what to show. It has `panels`, one for each layer and each stage of a wave,
//! and a `view` maps the cells of a panel to pixels. `scene` reduces the panels to at most one block
//! per pixel, so all later work follows the picture's size and not the map's. `figure` and
//! `terminal` draw a scene.

mod areas;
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
mod legend;
mod line;
mod links;
mod marks;
mod numbers;
mod overlay;
mod palette;
mod panels;
mod places;
mod reader;
mod relief;
mod scale;
mod scene;
mod terminal;
#[cfg(test)]
mod tests;
mod timeline;
mod trail;
mod view;
mod world;

use gridwave::{Cell, Field, Grid, Moves, Route, Slack, Values};
use gridwave_formats::progress::{Progress, UNWATCHED, poll};
use gridwave_formats::{Floor, Georef, Result};

pub use check::check_levels;
use figure::Figure;
pub use terminal::Colour;
use timeline::Timeline;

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
    /// Stage k holds each cell's cost with at most k breaks or jumps, or +∞, in row order.
    pub stages: Vec<Vec<f64>>,
    /// Whether the budget is of jumps, and not of breaks.
    pub jumps: bool,
}

impl<'a> Picture<'a> {
    /// The walls and costs alone.
    pub fn map(grid: &'a Grid) -> Self {
        Self {
            grid,
            subject: Subject::Map,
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

    /// A distance field in contour bands. `values` are row-major.
    pub fn field(grid: &'a Grid, values: Values<'a>) -> Self {
        let subject = Subject::Field(values);
        Self {
            subject,
            ..Self::map(grid)
        }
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
        let subject = Subject::Areas { labels, name };
        Self {
            subject,
            ..Self::map(grid)
        }
    }

    /// Who is safe, trapped or sealed in when everyone leaves at `delay`, and by how much.
    pub fn slack(grid: &'a Grid, slack: &'a [f64], delay: f64) -> Self {
        let subject = Subject::Slack { slack, delay };
        Self {
            subject,
            ..Self::map(grid)
        }
    }

    /// The spread of a fire. The GIF is animated; the other forms show its last moment.
    pub fn escape(grid: &'a Grid, fire_times: &'a [f64]) -> Self {
        let subject = Subject::Escape { fire_times };
        Self {
            subject,
            ..Self::map(grid)
        }
    }

    /// Adds a route, and the time at each of its cells. Only an escape needs the times.
    pub fn walker(self, cells: &'a [Cell], times: &'a [f64]) -> Self {
        Self {
            route: cells,
            times,
            ..self
        }
    }

    /// Tells the route's links and jumps from its walks. Without this, every long step is a jump.
    pub fn steps_of(self, route: &'a Route) -> Self {
        Self {
            links_taken: route.links(),
            may_jump: route.jumps() > 0,
            ..self
        }
    }

    /// Makes the GIF of a field show it spreading.
    pub fn animate(self) -> Self {
        let animated = matches!(self.subject, Subject::Field(_) | Subject::Wave(_));
        Self { animated, ..self }
    }

    /// Shows a route over the wave that found it, with a panel for each stage. The GIF is animated.
    pub fn wave(self, wave: &'a Wave) -> Self {
        let subject = Subject::Wave(wave);
        Self { subject, ..self }.animate()
    }

    /// The walker's moves, which say whether the cells are hexagons.
    pub fn moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Puts the map's coordinates on the axes, and adds a scale bar.
    pub fn georef(self, georef: &'a Georef) -> Self {
        let georef = Some(georef);
        Self { georef, ..self }
    }

    /// Names the unit of the coordinates and the cell size, and adds a scale bar.
    pub fn length_unit(self, length_unit: &'a str) -> Self {
        Self {
            length_unit,
            ..self
        }
    }

    /// Sets the edges of the bands. A value on an edge then belongs to the band below it.
    pub fn levels(self, levels: &'a [f64]) -> Self {
        Self { levels, ..self }
    }

    /// Names what the scale measures.
    pub fn quantity(self, quantity: &'a str) -> Self {
        Self { quantity, ..self }
    }

    /// Marks the start. The default is the route's first cell.
    pub fn start(self, cell: Cell) -> Self {
        Self {
            start: Some(cell),
            ..self
        }
    }

    /// Marks the sources of a field.
    pub fn sources(self, sources: &'a [Cell]) -> Self {
        Self { sources, ..self }
    }

    /// Marks the goals. The default is the route's last cell.
    pub fn goals(self, goals: &'a [Cell]) -> Self {
        Self { goals, ..self }
    }

    /// Marks the exits, once for all cells that touch. The default is the last cell of the walker's route.
    pub fn exits(self, exits: &'a [Cell]) -> Self {
        Self { exits, ..self }
    }

    /// Marks where the fire starts.
    pub fn fires(self, fires: &'a [Cell]) -> Self {
        Self { fires, ..self }
    }

    /// Tints the open cells that are blocked in `seen`, the map as an agent with a radius sees it.
    pub fn clearance(self, seen: &'a Grid) -> Self {
        Self {
            walkable: Some(seen),
            ..self
        }
    }

    /// Leaves blank the open cells that are walls in `inside`.
    pub fn inside(self, inside: &'a Grid) -> Self {
        let inside = Some(inside);
        Self { inside, ..self }
    }

    /// Tints the open cells that are walls in `drawn`, the map before its thin strokes went.
    pub fn as_drawn(self, drawn: &'a Grid) -> Self {
        let drawn = Some(drawn);
        Self { drawn, ..self }
    }

    /// Names the layers, and leaves their padding blank.
    pub fn floors(self, floors: &'a [Floor]) -> Self {
        Self { floors, ..self }
    }

    /// Names what spreads, if it is no fire.
    pub fn hazard(self, hazard: &'a str) -> Self {
        Self { hazard, ..self }
    }

    /// Takes who is safe from the library's own verdicts. Without them a slack within
    /// rounding of the delay is a tie with the fire.
    pub fn verdicts(self, slack: &'a Slack) -> Self {
        Self {
            verdicts: Some(slack),
            ..self
        }
    }

    /// Tells the cells past a field's limit, which have a value in `unlimited`, from those sealed off.
    pub fn past_limit(self, unlimited: &'a Field<'a>) -> Self {
        let reachable = Some(unlimited);
        Self { reachable, ..self }
    }

    /// Reports the progress of drawing to a callback, which may stop it.
    pub fn progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// Names the unit of the legend's numbers.
    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// Puts a title above the map. A terminal picture leaves it out.
    pub fn title(self, title: &'a str) -> Self {
        Self { title, ..self }
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.check()?;
        let timeline = Timeline::new(self);
        encode::png(&Figure::new(self, &timeline, false)?.draw(&timeline.last())?)
    }

    /// A PNG of each layer alone, all on one scale.
    pub fn figures(mut self) -> Result<Vec<Vec<u8>>> {
        self.check()?;
        let mut pngs = Vec::new();
        for layer in 0..self.grid.layers() {
            self.only_layer = Some(layer);
            let timeline = Timeline::new(&self);
            let figure = Figure::new(&self, &timeline, false)?;
            pngs.push(encode::png(&figure.draw(&timeline.last())?)?);
            self.range_of_all = Some(figure.scene.census.range);
        }
        Ok(pngs)
    }

    /// The bytes of a GIF file: an animation for an escape or a wave, and one frame for the rest.
    pub fn gif(&self) -> Result<Vec<u8>> {
        self.check()?;
        let timeline = Timeline::new(self);
        let figure = Figure::new(self, &timeline, timeline.is_animated())?;
        let moments = timeline.moments(&figure.scene);
        let frames = moments.iter().enumerate().map(|(done, moment)| {
            poll(self.progress, done as f64 / moments.len() as f64)?;
            Ok((figure.draw(moment)?, moment.centiseconds))
        });
        encode::gif(figure.size(), frames)
    }

    /// Text that fits in `columns` × `lines`, its key included, and ends with a newline.
    pub fn terminal(&self, columns: usize, lines: usize, colour: Colour) -> Result<String> {
        self.check()?;
        terminal::draw(self, columns.max(1), lines.max(1), colour)
    }

    fn stages(&self) -> usize {
        match self.subject {
            Subject::Wave(wave) => wave.stages.len(),
            _ => 1,
        }
    }

    fn start_cell(&self) -> Option<Cell> {
        self.start.or(self.route.first().copied())
    }
}
