//! What one cell shows, and how the cells that share a pixel are merged into a block.

use super::Subject;
use super::palette::{self, Rgb};

/// What the open ground of a cell or block shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Floor,
    NeverBurns,
    /// The cell can be reached, but is farther than the field's limit.
    PastLimit,
    /// The cell is unreached, or sealed in.
    CutOff,
    Value(f64),
    /// The wave arrives at this time, which is no sooner than at the budget level before.
    NoGain(f64),
    Area {
        label: i32,
        tint: u8,
    },
}

/// What may lie over the ground.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    /// The blank space around a building.
    Outside,
    /// A wall of the drawing that was removed as too thin.
    Erased,
    /// Open, but too near a wall for the agent.
    Margin,
    Solid,
    Wall,
}

impl Cover {
    /// From the bottom up.
    pub const ALL: [Self; COVERS] = [
        Self::Outside,
        Self::Erased,
        Self::Margin,
        Self::Solid,
        Self::Wall,
    ];

    pub fn colour(self) -> Rgb {
        use palette::*;
        [PAPER, ERASED, MARGIN, SOLID, WALL][self as usize]
    }
}

const COVERS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub struct Block {
    pub ground: Ground,
    /// For each cover, its share (0 to 255) of the cells that no higher cover hides.
    pub covers: [u8; COVERS],
    /// How the ground faces the light, if the map has heights.
    pub shade: Option<i8>,
}

impl Block {
    pub fn area(&self) -> Option<i32> {
        match self.ground {
            Ground::Area { label, .. } => Some(label),
            _ => None,
        }
    }

    pub fn is_hatched(&self) -> bool {
        self.ground == Ground::CutOff && self.covers == [0; COVERS]
    }

    /// Whether this is a wall that a wave has entered.
    pub fn is_entered(&self) -> bool {
        self.covers[Cover::Wall as usize] == 255 && self.ground != Ground::Floor
    }

    /// The ground alone.
    pub fn bare(self) -> Self {
        let covers = [0; COVERS];
        Self { covers, ..self }
    }
}

/// How many cells of each kind the whole map has, and the range of their values.
#[derive(Default)]
pub struct Totals {
    pub covers: [usize; COVERS],
    pub past_limit: usize,
    pub cut_off: usize,
    pub never_burns: usize,
    pub negative: usize,
    pub non_negative: usize,
    pub no_gain: usize,
    pub entered_walls: usize,
    pub range: Option<(f64, f64)>,
    pub least_positive: Option<f64>,
}

impl Totals {
    pub fn add(&mut self, ground: Ground, cover: Option<Cover>) {
        if let Some(cover) = cover {
            self.covers[cover as usize] += 1;
        }
        match ground {
            Ground::Floor | Ground::Area { .. } => {}
            Ground::NoGain(_) => self.no_gain += 1,
            Ground::NeverBurns => self.never_burns += 1,
            Ground::PastLimit => self.past_limit += 1,
            Ground::CutOff => self.cut_off += 1,
            Ground::Value(value) => {
                self.entered_walls += usize::from(cover == Some(Cover::Wall));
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

/// Adds up the cells of one block.
#[derive(Clone, Default)]
pub struct Tally {
    bare: usize,
    covers: [usize; COVERS],
    past_limit: bool,
    cut_off: bool,
    never_burns: bool,
    /// The first `Area` or `NoGain` among the cells.
    first: Option<Ground>,
    values: usize,
    least: f64,
    most: f64,
    sum: f64,
}

impl Tally {
    pub fn add(&mut self, ground: Ground, cover: Option<Cover>) {
        match cover {
            Some(cover) => self.covers[cover as usize] += 1,
            None => self.bare += 1,
        }
        match ground {
            Ground::Floor => {}
            Ground::NoGain(_) | Ground::Area { .. } => self.first = self.first.or(Some(ground)),
            Ground::NeverBurns => self.never_burns = true,
            Ground::PastLimit => self.past_limit = true,
            Ground::CutOff => self.cut_off = true,
            Ground::Value(value) => {
                if self.values == 0 {
                    (self.least, self.most) = (value, value);
                }
                self.least = self.least.min(value);
                self.most = self.most.max(value);
                self.sum += value;
                self.values += 1;
            }
        }
    }

    /// Costs are averaged, and waits show the longest. Other blocks show their least value, such as
    /// the worst slack or the time at which the first cell catches fire.
    pub fn finish(&self, subject: &Subject) -> Block {
        let ground = match self.values {
            0 => self.first.unwrap_or(match self {
                _ if self.past_limit => Ground::PastLimit,
                _ if self.cut_off => Ground::CutOff,
                _ if self.never_burns => Ground::NeverBurns,
                _ => Ground::Floor,
            }),
            count => Ground::Value(match subject {
                Subject::Map => self.sum / count as f64,
                Subject::Waits(_) => self.most,
                _ => self.least,
            }),
        };
        let mut visible = self.bare;
        let covers = self.covers.map(|count| {
            visible += count;
            (255 * count as u64).div_ceil(visible.max(1) as u64) as u8
        });
        Block {
            ground,
            covers,
            shade: None,
        }
    }
}
