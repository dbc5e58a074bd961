//! Starting the next layer of a budget search: one break or one jump from each cell of the last.
//!
//! A wall holds the cost of standing in it, once broken. Sweeps never enter a wall but do leave
//! one, so they need not know about budgets.

use super::lane::{Lines, rows_of};
use super::{Lane, Wave};
use crate::Result;
use crate::layout::{Bits, Layout, SIDE};
use crate::memory::push;
use crate::metric::{Metric, Price};
use crate::simd::with_simd;

const KNIGHT: [[i8; 2]; 8] = [
    [-2, -1],
    [-2, 1],
    [-1, -2],
    [-1, 2],
    [1, -2],
    [1, 2],
    [2, -1],
    [2, 1],
];

/// The work of looking for gains in one tile.
const TILE_WORK: u64 = 150;

/// What one unit of budget buys.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spend {
    Break { extra: f64 },
    Jump,
}

impl Spend {
    pub(super) fn offsets(self, metric: &Metric) -> &'static [[i8; 2]] {
        match self {
            Self::Break { .. } => metric.offsets(),
            Self::Jump => &KNIGHT,
        }
    }

    /// The price of the move, and what is added to it.
    #[inline(always)]
    pub(super) fn price(self, metric: &Metric, offset: [i8; 2]) -> (Price, f64) {
        match self {
            Self::Break { extra } => (metric.price(offset), extra),
            Self::Jump => (metric.vertical, 0.0),
        }
    }
}

/// How far a move reaches, in rows or columns.
const RIM: usize = 2;

/// A tile with the rim of cells around it.
type Window<T> = [[T; SIDE + 2 * RIM]; SIDE + 2 * RIM];

/// Space that the layers of one search share.
pub(crate) struct Staging<T> {
    tiles: Vec<u32>,
    /// The new values of a tile, with its key. They wait here, since each must come from the last layer.
    gains: Vec<(u32, f64, Lines<T>)>,
}

impl<T> Default for Staging<T> {
    fn default() -> Self {
        Self {
            tiles: Vec::new(),
            gains: Vec::new(),
        }
    }
}

impl<T: Lane> Wave<'_, T> {
    /// Starts a new layer, and seeds it. Returns whether any cell gained.
    pub fn spend(&mut self, spend: Spend, staging: &mut Staging<T>) -> Result<bool> {
        self.list_tiles_in_reach(spend, &mut staging.tiles);
        staging.gains.clear();
        let ledger = &mut self.sheet.storage.ledger;
        ledger.changed.clear();
        (ledger.stamp, ledger.work, ledger.cells) = (ledger.stamp + 1, 0, 0);
        self.crew
            .count(TILE_WORK * staging.tiles.len() as u64, 0.0)?;
        with_simd!(self.crew.tuning.level, simd => {
            let mut windows = ([[T::NEVER; SIDE + 2 * RIM]; SIDE + 2 * RIM], [[1.0; SIDE + 2 * RIM]; SIDE + 2 * RIM]);
            for &tile in &staging.tiles {
                let gains = self.gains_in(tile as usize, spend, &mut windows);
                let mut least = [T::NEVER; SIDE];
                for line in &gains {
                    least = T::lower(simd, &least, line);
                }
                let rest = self.rule.aim.as_ref().map_or(0.0, |aim| aim.estimate(self.sheet.layout.corner(tile as usize), SIDE));
                let key = T::least(simd, &least).widened() + rest;
                if !self.sheet.storage.ledger.prunes(key) {
                    push(&mut staging.gains, (tile, key, gains))?;
                }
            }
            let mut band = self.sheet.band();
            for (tile, key, gains) in &staging.gains {

                for (line, gains) in band.open(&self.rule, *tile as usize).iter_mut().zip(gains) {
                    *line = T::lower(simd, line, gains);
                }
                for line in gains { band.check_room(simd, line); }
                band.schedule(*tile as usize, *key, u16::MAX, u16::MAX);
            }
            Ok(!staging.gains.is_empty())
        })
    }

    /// The real tiles that a move from a changed tile can end in, in order.
    fn list_tiles_in_reach(&mut self, spend: Spend, tiles: &mut Vec<u32>) {
        let (layout, ledger) = (self.sheet.layout, &mut self.sheet.storage.ledger);
        let slanted = matches!(spend, Spend::Jump) || self.rule.metric.corners.is_some();
        let (stride, lean) = (layout.stride as u32, u32::from(slanted));
        ledger.changed.sort_unstable();
        tiles.clear();
        // Three sorted runs, which a stable sort merges in linear time.
        for (shift, lean) in [(stride.wrapping_neg(), lean), (0, 1), (stride, lean)] {
            let mut unseen = 0;
            for middle in ledger.changed.iter().map(|tile| tile.wrapping_add(shift)) {
                tiles.extend(unseen.max(middle - lean)..=middle + lean);
                unseen = middle + lean + 1;
            }
        }
        tiles.sort();
        tiles.dedup();
        tiles.retain(|&tile| layout.is_real(tile as usize));
    }

    /// The offers to a tile that beat its values, with `NEVER` elsewhere.
    #[inline(always)]
    fn gains_in(
        &self,
        tile: usize,
        spend: Spend,
        (values, costs): &mut (Window<T>, Window<f64>),
    ) -> Lines<T> {
        let (terrain, metric, layout) = (self.rule.terrain, &self.rule.metric, self.sheet.layout);
        let mut best = [[T::NEVER; SIDE]; SIDE];
        let targets = match spend {
            Spend::Break { .. } => terrain.breakable(tile),
            Spend::Jump => terrain.walls[tile].map(|walls| !walls),
        };
        if targets == [0; SIDE] {
            return best;
        }
        let offsets = spend.offsets(metric);
        gather(values, layout, tile, offsets.len() > 4, |tile| {
            rows_of(self.sheet.block(tile).unwrap_or(T::BLANK))
        });
        if let Some(map) = self.rule.costs() {
            gather(costs, layout, tile, offsets.len() > 4, |tile| {
                &map.tiles[tile]
            });
        }
        for &offset in offsets {
            let [top, left] = offset.map(|way| RIM.wrapping_add_signed(way.into()).min(2 * RIM));
            let (price, extra) = spend.price(metric, offset);
            let extra = T::from_f64(extra);
            let allowed = if offset.map(i8::abs) == [1, 1] {
                self.past_corners(tile, offset, targets)
            } else {
                targets
            };
            for row in 0..SIDE {
                for col in 0..SIDE {
                    let (cost_left, cost_entered) =
                        (costs[top + row][left + col], costs[RIM + row][RIM + col]);
                    let offer = values[top + row][left + col]
                        .after(price, cost_left, cost_entered)
                        .plus(extra);
                    let offer = if allowed[row] & (1 << col) != 0 {
                        offer
                    } else {
                        T::NEVER
                    };
                    best[row][col] = offer.lesser(best[row][col]);
                }
            }
        }
        for (row, line) in best.iter_mut().enumerate() {
            for (col, offer) in line.iter_mut().enumerate() {
                *offer = if offer.clearly_below(values[RIM + row][RIM + col]) {
                    *offer
                } else {
                    T::NEVER
                };
            }
        }
        best
    }

    /// The `targets` that the corner rule lets a diagonal reach from the cell at `[down, right]` of them.
    fn past_corners(&self, tile: usize, [down, right]: [i8; 2], targets: Bits) -> Bits {
        let (walls, layout) = (&self.rule.terrain.walls, self.sheet.layout);
        std::array::from_fn(|row| {
            let other_row = row as isize + isize::from(down);
            let upright = walls[layout.beside(tile, other_row.div_euclid(SIDE as isize), 0)]
                [other_row.rem_euclid(SIDE as isize) as usize];
            let (own, next) = (
                walls[tile][row],
                walls[layout.beside(tile, 0, right.into())][row],
            );
            let level = if right < 0 {
                own << 1 | next >> (SIDE - 1)
            } else {
                own >> 1 | next << (SIDE - 1)
            };
            targets[row] & !self.rule.metric.stopped(upright.into(), level.into()) as u16
        })
    }
}

/// Copies a tile and its rim. The rim's corners are left as they were unless `slanted`.
#[inline(always)]
fn gather<'a, T: Copy + 'a>(
    window: &mut Window<T>,
    layout: Layout,
    tile: usize,
    slanted: bool,
    lines_of: impl Fn(usize) -> &'a Lines<T>,
) {
    for (down, from, to, rows) in [
        (-1, SIDE - RIM, 0, RIM),
        (0, 0, RIM, SIDE),
        (1, 0, RIM + SIDE, RIM),
    ] {
        let middle = layout.beside(tile, down, 0);
        let lines = lines_of(middle);
        for row in 0..rows {
            window[to + row][RIM..][..SIDE].copy_from_slice(&lines[from + row]);
        }
        if down == 0 || slanted {
            let (left, right) = (lines_of(middle - 1), lines_of(middle + 1));
            for row in 0..rows {
                window[to + row][..RIM].copy_from_slice(&left[from + row][SIDE - RIM..]);
                window[to + row][RIM + SIDE..].copy_from_slice(&right[from + row][..RIM]);
            }
        }
    }
}
