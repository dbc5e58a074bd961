//! A picture's cells, reduced in one pass to the blocks of its panels and a scale to colour them by.

use gridwave::{Exit, Fence};
use gridwave_formats::progress::poll;
use gridwave_formats::{Result, memory};

use super::block::{Block, Cover, Ground, Tally, Totals};
use super::hexagons::HexPixel;
use super::links::Badges;
use super::palette::{self, Rgb, mix};
use super::panels::Panels;
use super::reader::Reader;
use super::scale::Scale;
use super::timeline::Snapshot;
use super::view::View;
use super::{Picture, Subject, relief, tints};

/// This many values are enough to tell how all are spread.
const SAMPLE: usize = 8192;

/// How much an image or a terminal can show.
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
    pub fences: Vec<Fence>,
    /// Exit cells that touch form one exit, and get one mark. On hexagons this is empty, and each
    /// exit cell gets its own.
    pub exits: Vec<Exit>,
    /// The hexagons of each pixel, which all panels and frames share. Rectangles need none.
    pub hex_pixels: Option<Vec<HexPixel>>,
    pub totals: Totals,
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
        end: Option<f64>,
    ) -> Result<Self> {
        let overlap = (detail.badge / view.cell_side()).ceil() as usize - 1;
        let hex_pixels = view.hex_grid.map(|grid| grid.hex_pixels(view.size()));
        let mut scene = Self {
            picture,
            reader: Reader::new(picture),
            blocks: memory::with_capacity(panels.count() * view.blocks())?,
            panels,
            view,
            badges: Badges::new(picture.grid, overlap)?,
            fences: picture.grid.fences()?,
            exits: match picture.hex {
                None => picture.grid.group_exits(picture.exits)?,
                Some(_) => Vec::new(),
            },
            hex_pixels: hex_pixels.transpose()?,
            totals: Totals::default(),
            scale: None,
            whole: true,
        };
        scene.totals.range = picture.shared_range;
        for level in scene.panels.budget_levels.clone() {
            for layer in 0..picture.grid.layers() {
                scene.read_layer(level, layer)?;
            }
        }
        if let Subject::Areas { .. } = picture.subject {
            tints::assign(&mut scene.blocks, view)?;
        }
        let whole = (scene.values()).all(|value| scene.reader.shown(value).fract() == 0.0);
        scene.whole = whole;
        scene.scale = (scene.totals.range)
            .map(|range| scene.choose_scale(range, detail.bands, end.unwrap_or(0.0)));
        Ok(scene)
    }

    /// Merges one layer's cells into blocks. A layer without a panel is skipped, except in a slack
    /// picture of the whole map, whose key counts the cells of all layers.
    fn read_layer(&mut self, level: usize, layer: usize) -> Result<()> {
        let View { x, y, .. } = self.view;
        let top = layer * y.cells;
        let is_shown = self.panels.find(level, (top, 0)).is_some();
        let is_slack = matches!(self.picture.subject, Subject::Slack { .. });
        if !is_shown && (!is_slack || self.picture.only_layer.is_some()) {
            return Ok(());
        }
        let subject = &self.picture.subject;
        let spans: Vec<_> = (0..x.blocks()).map(|block| x.cells_of(block)).collect();
        for block_row in 0..y.blocks() {
            poll(self.picture.progress, 0.0)?;
            let mut tallies = vec![Tally::default(); x.blocks()];
            for row in y.cells_of(block_row) {
                for (tally, span) in tallies.iter_mut().zip(&spans) {
                    for col in span.clone() {
                        let (ground, cover) = self.reader.cell(level, (top + row, col));
                        tally.add(ground, cover);
                        self.totals.add(ground, cover);
                    }
                }
            }
            if is_shown {
                (self.blocks).extend(tallies.iter().map(|tally| tally.finish(subject)));
            }
        }
        if is_shown && self.picture.grid.has_elevation() {
            let shades = relief::shades(self.picture.grid, top, self.view)?;
            for (block, &shade) in self.blocks.iter_mut().rev().zip(shades.iter().rev()) {
                block.shade = Some(shade);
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
            Subject::Escape(_) if self.picture.crowd.is_some() => palette::HAZARD_UNDER_CROWD,
            Subject::Escape(_) => palette::FIRE,
            Subject::Waits(_) => palette::WAIT,
            _ => palette::DISTANCE,
        };
        match (subject, self.picture.levels, self.totals.least_positive) {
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
            (Subject::Waits(_), ..) => Scale::linear(0.0, high, whole, bands * 2 / 3, ramp),
            (Subject::Escape(_), ..) => {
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

    /// The same in a snapshot, where ground that the fire or the wave has not yet reached is floor.
    pub fn blocks_at(&self, panel: usize, snapshot: &Snapshot) -> impl Iterator<Item = Block> {
        let is_fire = matches!(self.picture.subject, Subject::Escape(_));
        self.blocks(panel).iter().copied().map(move |mut block| {
            match block.ground {
                Ground::Value(time) | Ground::NoGain(time) if time > snapshot.time => {
                    block.ground = Ground::Floor
                }
                Ground::CutOff | Ground::PastLimit if snapshot.time.is_finite() => {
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

    /// A block's area or band. A border is drawn between neighbours whose zones differ.
    pub fn zone(&self, block: Block) -> Option<usize> {
        match (block.ground, &self.scale) {
            _ if !self.has_borders() => None,
            (Ground::Area { label, .. }, _) => Some(label as usize),
            (Ground::Value(value), Some(scale)) => Some(scale.band(value)),
            _ => None,
        }
    }

    pub fn colour(&self, block: Block, snapshot: &Snapshot) -> Rgb {
        let mut colour = match (block.ground, &self.scale) {
            (Ground::Value(time), _) if time > snapshot.front_since => match self.picture.subject {
                Subject::Escape(_) => palette::FIRE_FRONT,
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
}
