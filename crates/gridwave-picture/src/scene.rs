//! A picture's cells, reduced in one pass to the blocks of a view and a scale to colour them by.

use gridwave::{Cell, UNREACHED, Values};
use gridwave_io::progress::poll;
use gridwave_io::{Result, memory};

use super::palette::{self, Rgb, mix};
use super::scale::Scale;
use super::timeline::Moment;
use super::view::View;
use super::{Picture, Subject};

/// Without this bound, one huge slack or a late clock would round away every other cell's margin.
const WIDEST_TIE: f64 = 1e-6;

/// What the open ground of a cell or block shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Floor,
    NeverBurns,
    /// A field would reach the cell but for its limit.
    PastLimit,
    /// The cell is unreached, or sealed in.
    CutOff,
    Value(f64),
}

/// What may lie over the ground.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    /// Open, but too near a wall for the agent.
    Margin,
    Solid,
    Wall,
}

impl Cover {
    /// From the bottom up.
    pub const ALL: [Self; 3] = [Self::Margin, Self::Solid, Self::Wall];

    pub fn colour(self) -> Rgb {
        [palette::MARGIN, palette::SOLID, palette::WALL][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Block {
    pub ground: Ground,
    /// For each cover, its share (0 to 255) of the cells that no higher cover hides.
    pub covers: [u8; 3],
}

/// How many cells of each kind the whole map has, and the range of their values.
#[derive(Default)]
pub struct Census {
    pub covers: [usize; 3],
    pub past_limit: usize,
    pub cut_off: usize,
    pub never_burns: usize,
    pub negative: usize,
    pub non_negative: usize,
    range: Option<(f64, f64)>,
    least_positive: Option<f64>,
}

impl Census {
    fn add(&mut self, ground: Ground) {
        match ground {
            Ground::Floor => {}
            Ground::NeverBurns => self.never_burns += 1,
            Ground::PastLimit => self.past_limit += 1,
            Ground::CutOff => self.cut_off += 1,
            Ground::Value(value) => {
                self.negative += usize::from(value < 0.0);
                self.non_negative += usize::from(value >= 0.0);
                let (low, high) = self.range.unwrap_or((value, value));
                self.range = Some((low.min(value), high.max(value)));
                if value > 0.0 && self.least_positive.is_none_or(|least| value < least) {
                    self.least_positive = Some(value);
                }
            }
        }
    }
}

/// The cells of one block, as they are read.
#[derive(Clone, Default)]
struct Tally {
    bare: usize,
    covers: [usize; 3],
    past_limit: bool,
    cut_off: bool,
    never_burns: bool,
    values: usize,
    least: f64,
    sum: f64,
}

impl Tally {
    fn add(&mut self, ground: Ground, cover: Option<Cover>) {
        match cover {
            Some(cover) => self.covers[cover as usize] += 1,
            None => self.bare += 1,
        }
        match ground {
            Ground::Floor => {}
            Ground::NeverBurns => self.never_burns = true,
            Ground::PastLimit => self.past_limit = true,
            Ground::CutOff => self.cut_off = true,
            Ground::Value(value) => {
                self.least = if self.values == 0 {
                    value
                } else {
                    self.least.min(value)
                };
                self.sum += value;
                self.values += 1;
            }
        }
    }

    /// Costs are averaged. Elsewhere the least value counts: the worst slack, the first flame.
    fn finish(&self, averaged: bool) -> Block {
        let ground = match self.values {
            0 if self.past_limit => Ground::PastLimit,
            0 if self.cut_off => Ground::CutOff,
            0 if self.never_burns => Ground::NeverBurns,
            0 => Ground::Floor,
            count if averaged => Ground::Value(self.sum / count as f64),
            _ => Ground::Value(self.least),
        };
        let mut visible = self.bare;
        let covers = self.covers.map(|count| {
            visible += count;
            (255 * count as u64).div_ceil(visible.max(1) as u64) as u8
        });
        Block { ground, covers }
    }
}

pub struct Scene<'a> {
    pub picture: &'a Picture<'a>,
    pub view: View,
    pub census: Census,
    /// This is `None` if no cell has a value.
    pub scale: Option<Scale>,
    blocks: Vec<Block>,
    /// A slack this close to the delay is a tie, and burns.
    tie: f64,
}

impl<'a> Scene<'a> {
    /// The scale gets at most `bands` bands. A fire's scale stops at the time `end`.
    pub fn new(picture: &'a Picture<'a>, view: View, bands: usize, end: f64) -> Result<Self> {
        let tie = match picture.subject {
            Subject::Slack { slack, delay } => {
                (1e-9 * largest_finite(slack).max(delay)).clamp(f64::MIN_POSITIVE, WIDEST_TIE)
            }
            _ => 0.0,
        };
        let mut scene = Self {
            picture,
            view,
            census: Census::default(),
            scale: None,
            blocks: memory::with_capacity(view.x.blocks() * view.y.blocks())?,
            tie,
        };
        scene.read_cells()?;
        scene.scale = scene
            .census
            .range
            .map(|(low, high)| scene.choose_scale(low, high, bands, end));
        Ok(scene)
    }

    fn read_cells(&mut self) -> Result<()> {
        let View { x, y } = self.view;
        let averaged = matches!(self.picture.subject, Subject::Map);
        let spans: Vec<_> = (0..x.blocks()).map(|block| x.cells_of(block)).collect();
        for block_row in 0..y.blocks() {
            poll(self.picture.progress, 0.0)?;
            let mut tallies = vec![Tally::default(); x.blocks()];
            for row in y.cells_of(block_row) {
                for (tally, span) in tallies.iter_mut().zip(&spans) {
                    for col in span.clone() {
                        let (ground, cover) = self.read_cell((row, col));
                        tally.add(ground, cover);
                        self.census.add(ground);
                    }
                }
            }
            for tally in &tallies {
                self.blocks.push(tally.finish(averaged));
                for (total, count) in self.census.covers.iter_mut().zip(tally.covers) {
                    *total += count;
                }
            }
        }
        Ok(())
    }

    fn read_cell(&self, cell: Cell) -> (Ground, Option<Cover>) {
        let (grid, subject) = (self.picture.grid, &self.picture.subject);
        if !grid.is_open(cell) {
            let cover = if grid.is_solid(cell) {
                Cover::Solid
            } else {
                Cover::Wall
            };
            return (Ground::Floor, Some(cover));
        }
        let margin = (self.picture.walkable)
            .is_some_and(|seen| !seen.is_open(cell))
            .then_some(Cover::Margin);
        let index = cell.0 * self.view.x.cells + cell.1;
        let finite_or = |value: f64, other| match value.is_finite() {
            true => Ground::Value(value),
            false => other,
        };
        let ground = match *subject {
            // Fire ignores clearance.
            Subject::Escape { fire_times } => finite_or(fire_times[index], Ground::Floor),
            _ if margin.is_some() => Ground::Floor,
            Subject::Map if grid.has_costs() => {
                grid.cost(cell).map_or(Ground::Floor, Ground::Value)
            }
            Subject::Map => Ground::Floor,
            Subject::Field(Values::Int(values)) => match values[index] {
                UNREACHED => self.unreached(cell),
                steps => Ground::Value(steps.into()),
            },
            Subject::Field(Values::Float(values)) => finite_or(values[index], self.unreached(cell)),
            Subject::Slack { slack, delay } => match slack[index] {
                f64::INFINITY => Ground::NeverBurns,
                // Only clearance leaves an open cell without a slack.
                blocked if blocked.is_nan() => return (Ground::Floor, Some(Cover::Margin)),
                f64::NEG_INFINITY => Ground::CutOff,
                slack => finite_or(self.time_to_spare(cell, slack - delay), Ground::CutOff),
            },
        };
        (ground, margin)
    }

    fn unreached(&self, cell: Cell) -> Ground {
        match self.picture.reachable.and_then(|field| field.get(cell)) {
            Some(_) => Ground::PastLimit,
            None => Ground::CutOff,
        }
    }

    /// The result is negative exactly when the cell is trapped.
    fn time_to_spare(&self, cell: Cell, margin: f64) -> f64 {
        match self.picture.verdicts.map(|slack| slack.is_safe(cell)) {
            None => margin - self.tie,
            Some(true) => (margin - self.tie).max(0.0),
            Some(false) => margin.min(0.0) - self.tie,
        }
    }

    fn choose_scale(&self, low: f64, high: f64, bands: usize, end: f64) -> Scale {
        let is_whole = |block: &Block| match block.ground {
            Ground::Value(value) => self.shown(value).fract() == 0.0,
            _ => true,
        };
        let whole = self.blocks.iter().all(is_whole);
        match (&self.picture.subject, self.census.least_positive) {
            (Subject::Map, Some(least)) if high > 50.0 * least => {
                Scale::logarithmic(low, least, high, bands, palette::COST)
            }
            (Subject::Map, _) => Scale::linear(low, high, whole, bands, palette::COST),
            (Subject::Field(_), _) => Scale::linear(low, high, whole, bands, palette::DISTANCE),
            (Subject::Slack { .. }, _) => {
                let below = (low < 0.0).then(|| -self.shown(low));
                Scale::diverging(below, (high >= 0.0).then_some(high), whole, bands)
            }
            (Subject::Escape { .. }, _) => {
                Scale::linear(low.min(0.0), end.max(0.0), whole, bands, palette::FIRE)
            }
        }
    }

    /// The number that a block's value stands for.
    pub fn shown(&self, value: f64) -> f64 {
        let value = value + self.tie;
        if (value - value.round()).abs() <= self.tie {
            value.round()
        } else {
            value
        }
    }

    /// A block as it is at a moment: ground that the fire has yet to reach is floor.
    pub fn block(&self, row: usize, col: usize, moment: &Moment) -> Block {
        let mut block = self.blocks[row * self.view.x.blocks() + col];
        if let (Subject::Escape { .. }, Ground::Value(time)) = (&self.picture.subject, block.ground)
        {
            if time > moment.time {
                block.ground = Ground::Floor;
            } else {
                block.covers[Cover::Margin as usize] = 0;
            }
        }
        block
    }

    pub fn colour(&self, block: Block, moment: &Moment) -> Rgb {
        let mut colour = match (block.ground, &self.scale) {
            (Ground::Value(time), _) if time > moment.front_since => palette::FIRE_FRONT,
            (Ground::Value(value), Some(scale)) => scale.colour(value),
            (Ground::NeverBurns, _) => palette::NEVER_BURNS,
            (Ground::PastLimit, _) => palette::PAST_LIMIT,
            (Ground::CutOff, _) => palette::CUT_OFF,
            _ => palette::FLOOR,
        };
        for cover in Cover::ALL {
            colour = match block.covers[cover as usize] {
                0 => colour,
                255 => cover.colour(),
                // Walls count for more than their area, or thin ones would fade from a shrunk map.
                share if cover == Cover::Wall => mix(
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
        let name = match self.picture.subject {
            Subject::Map => return "Cost of a cell".to_owned(),
            Subject::Field(_) if self.picture.grid.has_costs() => "Accumulated cost",
            Subject::Field(_) => "Distance",
            Subject::Slack { delay: 0.0, .. } => "Slack",
            Subject::Slack { .. } => "Slack minus delay",
            Subject::Escape { .. } => "Time the fire arrives",
        };
        match self.picture.unit {
            "" => name.to_owned(),
            unit => format!("{name} ({})", unit.replace(char::is_control, " ")),
        }
    }
}

/// The largest magnitude among the finite values, or 0.
pub fn largest_finite(values: &[f64]) -> f64 {
    values
        .iter()
        .filter(|value| value.is_finite())
        .fold(0.0, |most, value| value.abs().max(most))
}
