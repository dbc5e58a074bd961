//! Pictures of maps and answers: PNG, GIF and terminal text.
//!
//! A [`Picture`] says what to show. `scene` reduces it to at most one block per pixel, so all
//! later work follows the picture's size and not the map's. `figure` and `terminal` draw a scene.

mod canvas;
mod encode;
mod figure;
mod legend;
mod marks;
mod palette;
mod scale;
mod scene;
mod terminal;
#[cfg(test)]
mod tests;
mod timeline;
mod view;

use gridwave::{Cell, Field, Grid, Slack, Values};
use gridwave_io::progress::{Progress, UNWATCHED, poll};
use gridwave_io::{Result, bail, memory};

use figure::Figure;
pub use terminal::Colour;
use timeline::Timeline;
use view::View;

/// What a picture shows, and what is marked on it. Nothing is checked or drawn until
/// [`png`](Self::png), [`gif`](Self::gif) or [`terminal`](Self::terminal) is called.
pub struct Picture<'a> {
    grid: &'a Grid,
    subject: Subject<'a>,
    walkable: Option<&'a Grid>,
    verdicts: Option<&'a Slack>,
    reachable: Option<&'a Field<'a>>,
    progress: Progress<'a>,
    route: &'a [Cell],
    times: &'a [f64],
    start: Option<Cell>,
    sources: &'a [Cell],
    goals: &'a [Cell],
    exits: &'a [Cell],
    fires: &'a [Cell],
    unit: &'a str,
    title: &'a str,
}

enum Subject<'a> {
    Map,
    Field(Values<'a>),
    Slack { slack: &'a [f64], delay: f64 },
    Escape { fire_times: &'a [f64] },
}

impl<'a> Picture<'a> {
    /// The walls and costs alone.
    pub fn map(grid: &'a Grid) -> Self {
        Self {
            grid,
            subject: Subject::Map,
            walkable: None,
            verdicts: None,
            reachable: None,
            progress: UNWATCHED,
            route: &[],
            times: &[],
            start: None,
            sources: &[],
            goals: &[],
            exits: &[],
            fires: &[],
            unit: "",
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

    /// A route, empty if there is none. Its jumps and broken walls are read from its cells.
    pub fn route(grid: &'a Grid, cells: &'a [Cell]) -> Self {
        Self::map(grid).walker(cells, &[])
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

    /// Marks the exits. The default is the last cell of the walker's route.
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
        let figure = Figure::new(self, View::for_still(self.grid))?;
        encode::png(&figure.draw(&Timeline::new(self).last())?)
    }

    /// The bytes of a GIF file: an animation for an escape, and one frame for the rest.
    pub fn gif(&self) -> Result<Vec<u8>> {
        self.check()?;
        let moments = Timeline::new(self).moments();
        let view = match moments.len() {
            1 => View::for_still(self.grid),
            _ => View::for_animation(self.grid),
        };
        let figure = Figure::new(self, view)?;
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

    fn check(&self) -> Result<()> {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        let count = match self.subject {
            Subject::Map => rows * cols,
            Subject::Field(Values::Int(values)) => values.len(),
            Subject::Field(Values::Float(values))
            | Subject::Slack { slack: values, .. }
            | Subject::Escape { fire_times: values } => values.len(),
        };
        if count != rows * cols {
            bail!(
                Option,
                "cannot draw {count} values on a map of {rows} × {cols}: give one for each cell"
            );
        }
        if self
            .walkable
            .is_some_and(|seen| (seen.rows(), seen.cols()) != (rows, cols))
        {
            bail!(
                Option,
                "cannot draw the clearance of another map: it must be {rows} × {cols}"
            );
        }
        let places = [
            self.route,
            self.start.as_slice(),
            self.sources,
            self.goals,
            self.exits,
            self.fires,
        ];
        if let Some((row, col)) = places
            .into_iter()
            .flatten()
            .find(|cell| cell.0 >= rows || cell.1 >= cols)
        {
            bail!(
                Option,
                "cannot draw cell ({row}, {col}): it is off the map of {rows} × {cols}"
            );
        }
        self.check_times()?;
        memory::check_room(0)
    }

    fn check_times(&self) -> Result<()> {
        match self.subject {
            Subject::Slack { delay, .. } if !delay.is_finite() => bail!(
                Option,
                "cannot draw a `delay` of {delay}: it must be finite"
            ),
            Subject::Escape { .. }
                if self.times.len() != self.route.len()
                    || !self.times.iter().all(|time| time.is_finite())
                    || !self.times.is_sorted() =>
            {
                bail!(
                    Option,
                    "cannot draw the walker: give a finite time for each of its {} cells, in order",
                    self.route.len()
                )
            }
            _ => Ok(()),
        }
    }

    fn start_cell(&self) -> Option<Cell> {
        self.start.or(self.route.first().copied())
    }
}
