//! A picture's cells, reduced in one pass to the blocks of its panels and a scale to colour them by.

use gridwave_formats::progress::poll;
use gridwave_formats::{Result, memory};

use super::block::{Block, Census, Cover, Ground, Tally};
use super::canvas::one_line;
use super::exits::Doors;
use super::links::Badges;
use super::palette::{self, Rgb, mix};
use super::panels::Panels;
use super::reader::Reader;
use super::scale::Scale;
use super::timeline::Moment;
use super::view::View;
use super::{Picture, Subject, areas, relief};

/// This many values are enough to tell how all are spread.
const SAMPLE: usize = 8192;
const COST: &str = "Cost of a cell";
const UNITS_OF_TIME: [&str; 14] = [
    "s", "sec", "second", "seconds", "min", "mins", "minute", "minutes", "h", "hr", "hour",
    "hours", "day", "days",
];

/// How much a medium can show.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The most bands of a default scale.
    pub bands: usize,
    /// The width of a link's badge, in pixels.
    pub badge: f32,
}

pub struct Scene<'a> {
    pub picture: &'a Picture<'a>,
    pub reader: Reader<'a>,
    pub panels: Panels<'a>,
    pub view: View,
    pub badges: Badges,
    pub doors: Doors,
    pub census: Census,
    /// This is `None` if no cell has a value.
    pub scale: Option<Scale>,
    /// Whether every value is a whole number.
    pub whole: bool,
    /// The blocks of one panel after another.
    blocks: Vec<Block>,
}

impl<'a> Scene<'a> {
    /// A fire's scale stops at the time `end`.
    pub fn new(
        picture: &'a Picture<'a>,
        (panels, view): (Panels<'a>, View),
        detail: Detail,
        end: f64,
    ) -> Result<Self> {
        let overlap = (detail.badge / view.cell_side()).ceil() as usize - 1;
        let mut scene = Self {
            picture,
            reader: Reader::new(picture),
            blocks: memory::with_capacity(panels.count() * view.blocks())?,
            panels,
            view,
            badges: Badges::new(picture.grid, overlap)?,
            doors: Doors::new(picture)?,
            census: Census::default(),
            scale: None,
            whole: true,
        };
        for stage in scene.panels.stages.clone() {
            for layer in 0..picture.grid.layers() {
                scene.read_layer(stage, layer)?;
            }
        }
        if picture.grid.has_elevation() {
            scene.shade()?;
        }
        if let Subject::Areas { .. } = picture.subject {
            areas::tint(&mut scene.blocks, view)?;
        }
        let whole = (scene.values()).all(|value| scene.reader.shown(value).fract() == 0.0);
        scene.whole = whole;
        scene.scale =
            (scene.census.range).map(|range| scene.choose_scale(range, detail.bands, end));
        Ok(scene)
    }

    /// The key counts everyone's fate, so a slack is read even where it has no panel. The figure
    /// of one layer counts only that, and takes just the range of its scale from the others.
    fn read_layer(&mut self, stage: usize, layer: usize) -> Result<()> {
        let View { x, y, .. } = self.view;
        let top = layer * y.cells;
        let is_shown = self.panels.find(stage, (top, 0)).is_some();
        if !is_shown && self.picture.only_layer.is_some() {
            return self.widen_range(stage, top);
        } else if !is_shown && !matches!(self.picture.subject, Subject::Slack { .. }) {
            return Ok(());
        }
        let averaged = matches!(self.picture.subject, Subject::Map);
        let spans: Vec<_> = (0..x.blocks()).map(|block| x.cells_of(block)).collect();
        for block_row in 0..y.blocks() {
            poll(self.picture.progress, 0.0)?;
            let mut tallies = vec![Tally::default(); x.blocks()];
            for row in y.cells_of(block_row) {
                for (tally, span) in tallies.iter_mut().zip(&spans) {
                    for col in span.clone() {
                        let (ground, cover) = self.reader.cell(stage, (top + row, col));
                        tally.add(ground, cover);
                        self.census.add(ground, cover);
                    }
                }
            }
            if is_shown {
                (self.blocks).extend(tallies.iter().map(|tally| tally.finish(averaged)));
            }
        }
        Ok(())
    }

    fn widen_range(&mut self, stage: usize, top: usize) -> Result<()> {
        if let Some(known) = self.picture.range_of_all {
            self.census.range = known;
            return Ok(());
        }
        let (range, grid) = (self.census.range, self.picture.grid);
        let mut others = Census {
            range,
            ..Census::default()
        };
        for row in top..top + grid.layer_rows() {
            poll(self.picture.progress, 0.0)?;
            (0..grid.cols())
                .for_each(|col| others.add(self.reader.cell(stage, (row, col)).0, None));
        }
        self.census.range = others.range;
        Ok(())
    }

    fn shade(&mut self) -> Result<()> {
        let (view, grid) = (self.view, self.picture.grid);
        for layer in 0..grid.layers() {
            let top = layer * grid.layer_rows();
            for (panel, _) in self.panels.find_all((top, 0)) {
                let shades = relief::shades(grid, top, view)?;
                for (block, shade) in self.blocks[panel * view.blocks()..].iter_mut().zip(shades) {
                    block.shade = Some(shade);
                }
            }
        }
        Ok(())
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.blocks.iter().filter_map(|block| match block.ground {
            Ground::Value(value) => Some(value),
            _ => None,
        })
    }

    fn choose_scale(&self, (low, high): (f64, f64), bands: usize, end: f64) -> Scale {
        let (subject, whole) = (&self.picture.subject, self.whole);
        let ramp = match subject {
            Subject::Map => palette::COST,
            Subject::Escape { .. } => palette::FIRE,
            _ => palette::DISTANCE,
        };
        match (subject, self.picture.levels, self.census.least_positive) {
            (Subject::Slack { .. }, [], _) => {
                let below = (low < 0.0).then(|| -self.reader.shown(low));
                Scale::diverging(below, (high >= 0.0).then_some(high), whole, bands)
            }
            (Subject::Slack { .. }, levels, _) => Scale::chosen_around_zero(levels),
            (_, levels @ [_, ..], _) => Scale::chosen(levels, low, ramp),
            _ if self.picture.is_egress => match self.picture.limit {
                Some(limit) => Scale::against_limit(limit, high, whole, bands),
                None => Scale::linear(low, high, whole, bands, ramp),
            },
            (Subject::Escape { .. }, ..) => {
                Scale::linear(low.min(0.0), end.max(0.0), whole, bands, ramp)
            }
            (Subject::Map, _, Some(least)) if high > 50.0 * least => {
                Scale::logarithmic(low, least, high, bands, ramp)
            }
            _ => Scale::graded(low, &self.sample(high), whole, bands, ramp)
                .unwrap_or_else(|| Scale::linear(low, high, whole, bands, ramp)),
        }
    }

    /// Values from all over the picture, sorted, and then the highest.
    fn sample(&self, high: f64) -> Vec<f64> {
        // An odd stride is less likely to keep to the same columns.
        let stride = (self.values().count() / SAMPLE) | 1;
        let mut sample: Vec<f64> = self.values().step_by(stride).collect();
        sample.sort_unstable_by(f64::total_cmp);
        sample.push(high);
        sample
    }

    /// The blocks of a panel in row order, once everything has happened.
    pub fn blocks(&self, panel: usize) -> &[Block] {
        &self.blocks[panel * self.view.blocks()..][..self.view.blocks()]
    }

    /// The same at a moment: ground that a fire or a wave has yet to reach is floor.
    pub fn blocks_at(&self, panel: usize, moment: &Moment) -> impl Iterator<Item = Block> {
        let is_fire = matches!(self.picture.subject, Subject::Escape { .. });
        self.blocks(panel).iter().copied().map(move |mut block| {
            match block.ground {
                Ground::Value(time) | Ground::NoGain(time) if time > moment.time => {
                    block.ground = Ground::Floor
                }
                Ground::CutOff | Ground::PastLimit if moment.time.is_finite() => {
                    block.ground = Ground::Floor
                }
                Ground::Value(_) if is_fire => block.covers[Cover::Margin as usize] = 0,
                _ => {}
            }
            block
        })
    }

    /// Areas have borders. So do bands over hills, whose shading would blur their edges.
    pub fn has_borders(&self) -> bool {
        match self.picture.subject {
            Subject::Areas { .. } => true,
            Subject::Map => false,
            _ => self.picture.grid.has_elevation(),
        }
    }

    /// A border runs between two blocks of different zones.
    pub fn zone(&self, block: Block) -> Option<usize> {
        match (block.ground, &self.scale) {
            _ if !self.has_borders() => None,
            (Ground::Area { label, .. }, _) => Some(label as usize),
            (Ground::Value(value), Some(scale)) => Some(scale.band(value)),
            _ => None,
        }
    }

    pub fn colour(&self, block: Block, moment: &Moment) -> Rgb {
        let mut colour = match (block.ground, &self.scale) {
            (Ground::Value(time), _) if time > moment.front_since => match self.picture.subject {
                Subject::Escape { .. } => palette::FIRE_FRONT,
                _ => palette::WAVE_FRONT,
            },
            (Ground::Value(value), Some(scale)) => scale.colour(value),
            (Ground::NoGain(_), _) => palette::NO_GAIN,
            (Ground::Area { tint, .. }, _) => palette::tint(tint),
            (Ground::NeverBurns, _) => palette::NEVER_BURNS,
            (Ground::PastLimit, _) => palette::PAST_LIMIT,
            (Ground::CutOff, _) => palette::CUT_OFF,
            _ => palette::FLOOR,
        };
        if let Some(shade) = block.shade {
            colour = relief::shaded(colour, shade);
        }
        for cover in Cover::ALL {
            colour = match block.covers[cover as usize] {
                0 => colour,
                255 => cover.colour(),
                // Walls count for more than their area, or thin ones would fade from a shrunk map.
                share if matches!(cover, Cover::Wall | Cover::Erased) => mix(
                    colour,
                    cover.colour(),
                    (u16::from(share) * 255).isqrt() as u8,
                ),
                share => mix(colour, cover.colour(), share),
            };
        }
        colour
    }

    /// What the scale measures.
    pub fn caption(&self) -> String {
        let Picture { grid, unit, .. } = *self.picture;
        let arrives = format!("Time the {} arrives", self.picture.hazard);
        let name = match self.picture.subject {
            _ if !self.picture.quantity.is_empty() => self.picture.quantity,
            // The unit of a route's cost is not that of a cell's.
            Subject::Map if self.picture.start_cell().is_some() => return COST.to_owned(),
            Subject::Map => COST,
            Subject::Slack { delay: 0.0, .. } => "Slack",
            Subject::Slack { .. } => "Slack minus delay",
            Subject::Escape { .. } => &arrives,
            _ if self.picture.is_egress => "Way to the nearest exit",
            _ if UNITS_OF_TIME
                .iter()
                .any(|time| time.eq_ignore_ascii_case(unit)) =>
            {
                "Travel time"
            }
            _ if grid.has_costs() => "Accumulated cost",
            _ => "Distance",
        };
        match unit {
            "" => one_line(name, 60),
            unit => format!("{} ({})", one_line(name, 60), one_line(unit, 40)),
        }
    }
}
