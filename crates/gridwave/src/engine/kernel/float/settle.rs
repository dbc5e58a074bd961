//! Settling a tile by sweeps from line to line. The lines lie across the wave's heading, so that one sweep
//! forward finds nearly every value, and one back confirms them.

use fearless_simd::{f64x4, prelude::*};

use super::ground::Ground;
use super::row::{PARTS, Row, lane_down, lane_up};
use super::sheet::{Axis, Sheet};
use crate::engine::kernel::{Changes, LAST, Lines, RIM, WIDTH};
use crate::number::Number;
use crate::simd::{Prefetcher, vectorized};

/// A bit for each line that belongs to the tile, and not to its rim.
const OWN_LINES: u32 = (u16::MAX as u32) << RIM;

/// The work of one pass along a line.
const PASS_WORK: u64 = 12;

/// After a line that gained along itself, so many more are expected to.
const UNTESTED_LINES: u32 = 3;

/// What the moves of a sweep add to a value. A move into a wall adds +∞.
pub(super) trait Steps<S: Simd> {
    /// How many lines a move can cross, and the work of making all those into one line.
    fn reach_and_work(&self) -> (u32, u64);

    /// Gets ready for the moves into a line.
    #[inline(always)]
    fn prepare(&mut self, _line: usize) {}

    /// The best offers to a line from the lines that a sweep has passed. `behind` is the last of those.
    fn across(&self, values: &Sheet, behind: Row<S>, line: usize, is_forward: bool) -> Row<S>;

    fn along(&self, line: usize) -> StepsAlong<S>;
}

/// The moves within a line.
pub(super) struct StepsAlong<S: Simd> {
    /// What leaving each cell adds, if that is added by itself.
    pub leave: Option<Row<S>>,
    /// What entering each cell adds, for a move to the right and one to the left.
    pub enter: [Row<S>; 2],
}

impl<S: Simd> StepsAlong<S> {
    /// Whether one move lowers any cell, fire aside.
    #[inline(always)]
    fn gains_in(&self, row: Row<S>) -> bool {
        let leaving = match self.leave {
            Some(leave) => row + leave,
            None => row,
        };
        let [right, left] = self.enter;
        (leaving.shifted(1) + right)
            .at_most(leaving.shifted(-1) + left)
            .is_below(row)
    }
}

/// The axis whose lines lie most nearly across the wave. The wave came in by the edge with the lowest middle.
#[inline(always)]
pub(crate) fn axis_across(rows: &Lines<f64>, fresh: Changes) -> Axis {
    let (mut level, mut upright) = (f64::INFINITY, f64::INFINITY);
    for at in [6, 9] {
        level = level.at_most(rows[0][at].at_most(rows[LAST][at]));
        upright = upright.at_most(rows[at][0].at_most(rows[at][LAST]));
    }
    let [rows, cols] = [fresh.rows, fresh.cols].map(u16::count_ones);
    match rows as usize > RIM && (upright < level || upright == level && cols < rows) {
        true => Axis::Columns,
        false => Axis::Rows,
    }
}

/// Spreads the `fresh` lines of the tile. Returns the work.
#[inline(never)]
pub(super) fn settle<S: Simd, const FIRE: bool>(
    simd: S,
    values: &mut Sheet,
    ground: &Ground,
    mut steps: impl Steps<S>,
    fresh: u16,
    prefetcher: &mut Prefetcher,
) -> u64 {
    vectorized!(simd, {
        let ((reach, line_work), mut work) = (steps.reach_and_work(), 0);
        // The lines with values to spread, backward and forward, and along themselves.
        let mut unspread = [u32::from(fresh) << RIM; 2];
        let (mut unsettled, mut untested) = (unspread[0], 0u32);
        let mut is_forward = values.leads_forward(unsettled);
        while unspread != [0; 2] {
            let targets = |lines: u32| match is_forward {
                true => lines << 1 | lines << reach,
                false => lines >> 1 | lines >> reach,
            };
            let sources = std::mem::take(&mut unspread[usize::from(is_forward)]);
            let (mut waiting, mut fallen) = (targets(sources) | unsettled, 0);
            let (onward, mut line) = match is_forward {
                true => (1, waiting.trailing_zeros() as usize),
                false => (-1, waiting.checked_ilog2().unwrap_or(0) as usize),
            };
            // The next line is counted and not looked up, so that its loads need not wait for this one's result.
            while waiting != 0 && line < WIDTH {
                prefetcher.advance();
                steps.prepare(line);
                let behind = values.row(simd, line.wrapping_add_signed(-onward));
                let held = values.row(simd, line);
                let fire = Fire::<S, FIRE> { ground, line, simd };
                let offers = fire.admit(steps.across(values, behind, line, is_forward));
                if offers.is_below(held) || unsettled >> line & 1 != 0 {
                    let (mut row, along) = (offers.at_most(held), steps.along(line));
                    // On smooth ground few moves along a line gain, and a test that the CPU can predict lets it start on
                    // the next line at once. On rough ground that test would mostly pass, and only take time.
                    if untested > 0 || along.gains_in(row) {
                        let spread = spread_along(row, along, fire, &mut work);
                        untested = if spread.is_below(row) {
                            UNTESTED_LINES
                        } else {
                            untested.saturating_sub(1)
                        };
                        row = spread;
                    }
                    values.set(line, row);
                    let fell = u32::from(row.is_below(held)) << line & OWN_LINES;
                    (fallen, waiting) = (fallen | fell, waiting | targets(fell));
                }
                waiting &= !(1 << line);
                (line, work) = (line.wrapping_add_signed(onward), work + line_work);
            }
            (unsettled, is_forward) = (0, !is_forward);
            unspread[usize::from(is_forward)] |= fallen;
        }
        work
    })
}

/// Settles a line along itself. A pass carries each value through the five cells that share its lane, to the
/// right and to the left at once. Only a run of moves that goes on into the next lane needs another pass.
#[inline(always)]
fn spread_along<S: Simd, const FIRE: bool>(
    row: Row<S>,
    StepsAlong { leave, enter }: StepsAlong<S>,
    fire: Fire<S, FIRE>,
    work: &mut u64,
) -> Row<S> {
    const END: usize = PARTS - 1;
    let (mut right, mut left) = (row.0, row.0);
    macro_rules! step {
        ($cells:ident, $way:literal, $from:expr, $to:expr $(, $shift:ident)?) => {{
            let value = match leave {
                Some(leave) => $cells[$from] + leave.0[$from],
                None => $cells[$from],
            };
            fire.admit_part($($shift)?(value) + enter[$way].0[$to], $to)
        }};
    }
    let mut carried = [
        step!(right, 0, END, 0, lane_up),
        step!(left, 1, 0, END, lane_down),
    ];
    loop {
        (right[0], left[END]) = (right[0].at_most(carried[0]), left[END].at_most(carried[1]));
        for part in 1..PARTS {
            right[part] = right[part].at_most(step!(right, 0, part - 1, part));
            left[END - part] = left[END - part].at_most(step!(left, 1, PARTS - part, END - part));
        }
        *work += PASS_WORK;
        carried = [
            step!(right, 0, END, 0, lane_up),
            step!(left, 1, 0, END, lane_down),
        ];
        if !(carried[0].simd_lt(right[0]) | carried[1].simd_lt(left[END])).any_true() {
            return Row(right).at_most(Row(left));
        }
    }
}

/// The fire in one line, if `BURNS`.
#[derive(Clone, Copy)]
pub(super) struct Fire<'a, S, const BURNS: bool> {
    pub ground: &'a Ground,
    pub line: usize,
    pub simd: S,
}

impl<S: Simd, const BURNS: bool> Fire<'_, S, BURNS> {
    /// What the fire leaves of some offers.
    #[inline(always)]
    pub fn admit(self, offers: Row<S>) -> Row<S> {
        match self.ground.fire_rule() {
            Some(rule) if BURNS => rule.apply(offers, self.ground.fire.row(self.simd, self.line)),
            _ => offers,
        }
    }

    #[inline(always)]
    fn admit_part(self, offers: f64x4<S>, part: usize) -> f64x4<S> {
        match self.ground.fire_rule() {
            Some(rule) if BURNS => {
                rule.apply(offers, self.ground.fire.row(self.simd, self.line).0[part])
            }
            _ => offers,
        }
    }
}
