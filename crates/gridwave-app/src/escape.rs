//! Escapes, of one walker or of everyone.

use std::borrow::Cow;
use std::path::Path;

use gridwave::{Cell, Escape, Outcome, Route, Slack};
use gridwave_io::{Layer, Result, Shape, bail, memory};
use gridwave_picture::Picture;
use serde::Serialize;

use crate::json::{Cells, Centres, Number};
use crate::options::{with_given, with_options};
use crate::polled::feed;
use crate::route::{links_taken, spending};
use crate::text::{counted, rounded};
use crate::{Answer, Basemap, Medium, Progress, SearchOptions, Style};

pub struct EscapeRequest {
    pub map: Basemap,
    pub options: SearchOptions,
    /// Without a start, only the slack can be asked for.
    pub start: Option<Cell>,
    pub fires: Vec<Cell>,
    /// Without exits, the walker steps off the map.
    pub exits: Option<Vec<Cell>>,
    pub arrival: Option<Vec<f64>>,
    pub speed: Option<f64>,
    pub fire_speed: Option<f64>,
    pub delay: Option<f64>,
    pub safest: bool,
    pub breaks: Option<u64>,
}

impl EscapeRequest {
    pub fn query<'a>(&'a self, progress: Progress<'a>) -> Result<Escape<'a>> {
        let query = match self.start {
            Some(start) => Escape::new(&self.map.grid, start),
            None => Escape::everyone(&self.map.grid),
        };
        let mut query = feed(&self.fires, progress, |fires| query.fires(fires))?;
        if let Some(exits) = &self.exits {
            query = feed(exits, progress, |exits| query.exits(exits))?;
        }
        Ok(with_given!(
            with_options!(query.safest(self.safest), self.options, progress),
            arrival: self.arrival.as_deref(),
            speed: self.speed,
            fire_speed: self.fire_speed,
            delay: self.delay,
            breaks: self.breaks,
        ))
    }
}

/// What becomes of someone in an open cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Safe,
    /// There is a way out, but not in time.
    Trapped,
    Sealed,
}

impl Fate {
    #[inline]
    pub fn of(slack: &Slack, cell: Cell) -> Option<Fate> {
        Some(match slack.get(cell)? {
            _ if slack.is_safe(cell) => Fate::Safe,
            f64::NEG_INFINITY => Fate::Sealed,
            _ => Fate::Trapped,
        })
    }
}

pub struct EscapeAnswer<'a> {
    pub request: &'a EscapeRequest,
    pub outcome: Option<&'a Outcome>,
    /// If a picture or a file needs the slack and this is `None`, it is solved then.
    pub slack: Option<&'a Slack>,
    /// Whether reports count the fates in `slack`.
    pub counts_everyone: bool,
    /// Whether a GIF shows the fire as it spreads, and not the slack.
    pub animates: bool,
    /// The number that data files hold in place of an infinite slack, with its sign.
    pub infinity: Option<f64>,
}

#[derive(Serialize)]
struct EscapeReport<'a> {
    #[serde(flatten)]
    everyone: Option<FateCounts>,
    #[serde(flatten)]
    walker: Option<WalkerReport<'a>>,
}

#[derive(Serialize)]
struct FateCounts {
    safe: usize,
    trapped: usize,
    sealed: usize,
}

#[derive(Serialize)]
struct WalkerReport<'a> {
    escaped: bool,
    time: Option<Number>,
    route: Cells<'a>,
    broken: Cells<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<&'a [usize]>,
    slack: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    route_xy: Option<Centres<'a>>,
}

impl EscapeAnswer<'_> {
    pub fn route(&self) -> Option<&Route> {
        self.outcome?.route()
    }

    fn cells(&self) -> &[Cell] {
        self.route().map_or(&[], Route::cells)
    }

    fn counts(&self) -> Option<FateCounts> {
        let slack = self.slack.filter(|_| self.counts_everyone)?;
        let (safe, trapped, sealed) = (slack.safe(), slack.trapped(), slack.sealed());
        Some(FateCounts {
            safe,
            trapped,
            sealed,
        })
    }

    pub fn report(&self) -> impl Serialize {
        let shape = self.map().shape();
        let walker = self.outcome.map(|outcome| WalkerReport {
            escaped: outcome.escaped(),
            time: outcome.time().map(Number),
            route: Cells(shape, self.cells()),
            broken: Cells(shape, self.route().map_or(&[], Route::broken)),
            links: links_taken(self.map(), self.route()),
            slack: Number(outcome.slack()),
            route_xy: self
                .map()
                .georef()
                .map(|georef| Centres(georef, self.cells())),
        });
        let everyone = self.counts();
        EscapeReport { everyone, walker }
    }

    /// A line for everyone, a line for the walker, or both.
    pub fn summaries(&self) -> Vec<String> {
        let everyone = self.counts().map(|counts| {
            let (safe, trapped, sealed) = (counts.safe, counts.trapped, counts.sealed);
            let open = counted(safe + trapped + sealed, "open cell");
            format!("Of {open}: {safe} safe, {trapped} trapped, {sealed} sealed")
        });
        everyone
            .into_iter()
            .chain(
                self.outcome
                    .map(|outcome| verdict(outcome, self.map().shape())),
            )
            .collect()
    }

    fn solved_slack(&self, progress: Progress) -> Result<Cow<'_, Slack>> {
        Ok(match self.slack {
            Some(slack) => Cow::Borrowed(slack),
            None => Cow::Owned(self.request.query(progress)?.slack()?),
        })
    }
}

fn verdict(outcome: &Outcome, shape: Shape) -> String {
    let slack = rounded(outcome.slack());
    let (Some(time), Some(route)) = (outcome.time(), outcome.route()) else {
        return match outcome.slack() {
            f64::NEG_INFINITY => "No escape: no route leads out".into(),
            margin if margin > 0.0 => {
                format!("No escape: too late; the walker must leave before time {slack}")
            }
            _ => format!("No escape: the fire cuts off every route (slack {slack})"),
        };
    };
    let (time, exit) = (
        rounded(time),
        shape.position(route.cells()[route.cells().len() - 1]),
    );
    let text = format!("Escaped at time {time} through {exit:?}{}", spending(route));
    match outcome.slack() {
        f64::INFINITY => text + ", with a way out that never burns",
        _ => format!("{text}, slack {slack}"),
    }
}

impl Answer for EscapeAnswer<'_> {
    fn map(&self) -> &Basemap {
        &self.request.map
    }

    fn draw(&self, medium: Medium, style: &Style, progress: Progress) -> Result<Vec<u8>> {
        let (request, grid) = (self.request, &self.map().grid);
        let shows_fire = match medium {
            Medium::Png => false,
            Medium::Gif => self.animates,
            Medium::Terminal(..) => self.slack.is_none(),
        };
        let (fire_times, slack);
        let picture = if shows_fire {
            fire_times = request.query(progress)?.fire_times()?;
            Picture::escape(grid, &fire_times)
        } else {
            slack = self.solved_slack(progress)?;
            Picture::slack(grid, slack.values(), request.delay.unwrap_or(0.0)).verdicts(&slack)
        };
        let (walkable, summaries) = (request.options.walkable(grid)?, self.summaries());
        medium.render(
            with_given!(
                picture
                    .walker(self.cells(), self.outcome.map_or(&[], Outcome::times))
                    .clearance(&walkable)
                    .fires(&request.fires),
                steps_of: self.route(),
                start: request.start,
                exits: request.exits.as_deref(),
                title: summaries.first(),
                unit: request.options.walk.map(|_| "s"),
            ),
            self.map(),
            self.request.options.moves,
            style,
            progress,
        )
    }

    fn save_data(&self, path: &Path, progress: Progress) -> Result<()> {
        let slack = self.solved_slack(progress)?;
        let values = match self.infinity {
            Some(stand_in) => Cow::Owned(made_finite(slack.values(), stand_in)?),
            None => Cow::Borrowed(slack.values()),
        };
        let layer = Layer::slack(&self.map().grid, &values)?;
        self.map().save(layer, path, progress)
    }
}

fn made_finite(slack: &[f64], stand_in: f64) -> Result<Vec<f64>> {
    if !(stand_in > 0.0 && stand_in <= 1e30) {
        bail!(
            Option,
            "`infinity` must be a number above 0, and at most 1e30"
        );
    }
    let finite = slack.iter().filter(|value| value.is_finite());
    let largest = finite.fold(0.0, |most, value| value.abs().max(most));
    if largest >= stand_in {
        bail!(
            Option,
            "`infinity` would pass for a real slack; make it more than {}",
            rounded(largest)
        );
    }
    // Clamping leaves the NaN of a wall as it is.
    memory::collect(slack.iter().map(|value| value.clamp(-stand_in, stand_in)))
}
