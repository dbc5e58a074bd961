//! Settling a tile in f64. Sweeps start at the lines that changed, and stop where the changes do.

use fearless_simd::prelude::*;

use super::relax::{LineMoves, lesser, relax};
use super::tile::{Ground, Tile, TileView};
use super::{LAST, Lines, load};
use crate::engine::kernel::{Block, Changes, Lane, Quads, join_quads, split_block, transpose};
use crate::graph::SIDE;
use crate::simd::vectorized;

/// The work of a transpose, and of relaxing one line.
const TRANSPOSE_WORK: u64 = 45;
const LINE_WORK: u64 = 10;

impl Tile<'_> {
    /// Sweeps the rows and the columns in turn. Returns the rows and columns that changed, `fresh`
    /// included, and the work.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        block: &mut Block<f64>,
        fresh: Changes,
    ) -> (Changes, u64) {
        let (views, columns) = ([&self.upright, &self.sideways], &mut *self.columns);
        // On square cells, a diagonal and then a straight move back never beat one straight move.
        let may_turn_back = views[0].moves.stencil.has_diagonals()
            && views[0].moves.straight.length() != views[1].moves.straight.length();
        let (rows, sides) = split_block(block);
        turn(simd, rows, columns);
        let mut delivered = false;
        for (side, column) in [(0, 0), (1, LAST)] {
            delivered |= f64::reached(simd, &f64::gains(simd, &sides[side], &columns[column])) != 0;
            columns[column] = f64::lower(simd, &sides[side], &columns[column]);
        }
        // Index 0 is for rows, and 1 for columns.
        let mut unspread = [fresh.rows, fresh.cols];
        let mut changed = unspread;
        let (mut axis, mut work) = (usize::from(delivered), 0);
        while unspread != [0, 0] || delivered {
            let (lines, other) = match axis {
                0 => (&mut *rows, &mut *columns),
                _ => (&mut *columns, &mut *rows),
            };
            let swept = sweep_both_ways(simd, lines, views[axis], unspread[axis]);
            work += swept.lines_relaxed * LINE_WORK;
            unspread[axis] = if may_turn_back { swept.lines } else { 0 };
            unspread[1 - axis] |= swept.lanes;
            changed[axis] |= swept.lines;
            changed[1 - axis] |= swept.lanes;
            if std::mem::take(&mut delivered) || swept.lines != 0 {
                turn(simd, lines, other);
                work += TRANSPOSE_WORK;
            }
            axis = 1 - axis;
        }
        (sides[0], sides[1]) = (columns[0], columns[LAST]);
        let [rows, cols] = changed;
        (Changes { rows, cols }, work)
    }
}

#[derive(Default)]
struct Swept {
    /// The lines, and the lanes, in which some value fell.
    lines: u16,
    lanes: u16,
    lines_relaxed: u64,
}

#[inline(always)]
fn sweep_both_ways<S: Simd>(simd: S, lines: &mut Lines, view: &TileView, unspread: u16) -> Swept {
    let clear = view.ground.fire.is_none() && *view.ground.walls == [0; SIDE];
    match (view.moves.priced, view.moves.stencil.has_diagonals(), clear) {
        (false, false, _) => sweep::<S, false, false, false>(simd, lines, view, unspread),
        (true, false, _) => sweep::<S, true, false, false>(simd, lines, view, unspread),
        (false, true, false) => sweep::<S, false, true, false>(simd, lines, view, unspread),
        (false, true, true) => sweep::<S, false, true, true>(simd, lines, view, unspread),
        (true, true, false) => sweep::<S, true, true, false>(simd, lines, view, unspread),
        (true, true, true) => sweep::<S, true, true, true>(simd, lines, view, unspread),
    }
}

/// Spreads the `unspread` lines in both directions at once, which halves the latency. The constants
/// repeat what `view` says, so that each loop holds only its own arithmetic. `CLEAR` means no wall
/// and no fire.
#[inline(never)]
fn sweep<S: Simd, const PRICED: bool, const DIAGONALS: bool, const CLEAR: bool>(
    simd: S,
    lines: &mut Lines,
    view: &TileView,
    unspread: u16,
) -> Swept {
    vectorized!(simd, {
        let (ground, mut moves, mut swept) = (view.ground, view.moves, Swept::default());
        moves.priced = PRICED;
        let mut forward = Pass::<S, 0>::new(simd, lines, unspread);
        let mut backward = Pass::<S, LAST>::new(simd, lines, unspread.reverse_bits());
        while forward.is_live() | backward.is_live() {
            if forward.is_live() {
                forward.advance::<DIAGONALS, CLEAR>(lines, &ground, &moves, &mut swept);
            }
            if backward.is_live() {
                backward.advance::<DIAGONALS, CLEAR>(lines, &ground, &moves, &mut swept);
            }
        }
        swept
    })
}

/// A sweep in one direction. XOR with `FLIP` numbers the lines in its order.
struct Pass<S: Simd, const FLIP: usize> {
    /// The values of line `at`.
    carried: Quads<S>,
    at: usize,
    /// The lines with values to spread.
    live: u32,
}

impl<S: Simd, const FLIP: usize> Pass<S, FLIP> {
    #[inline(always)]
    fn new(simd: S, lines: &Lines, sources: u16) -> Self {
        let (at, live) = (sources.trailing_zeros() as usize, sources.into());
        let carried = load(simd, &lines[(at ^ FLIP) % SIDE]);
        Self { carried, at, live }
    }

    #[inline(always)]
    fn is_live(&self) -> bool {
        (self.live & ((1 << LAST) - 1)) >> self.at != 0
    }

    #[inline(always)]
    fn advance<const DIAGONALS: bool, const CLEAR: bool>(
        &mut self,
        lines: &mut Lines,
        ground: &Ground,
        moves: &LineMoves,
        swept: &mut Swept,
    ) {
        let simd = self.carried[0].simd;
        let [from, to] = [self.at, self.at + 1].map(|at| (at ^ FLIP) % SIDE);
        let (behind, ahead) = (ground.line(from), ground.line(to));
        let offers = relax::<S, DIAGONALS, CLEAR>(simd, self.carried, &behind, &ahead, moves);
        let (held, mut fell) = (load(simd, &lines[to]), 0);
        for part in 0..4 {
            fell |= (offers[part].simd_lt(held[part]).to_bitmask() as u16) << (4 * part);
        }
        // Where no value falls, a branch lets the CPU start on the next line without waiting for this one. On cost
        // maps that branch is too hard to predict.
        self.carried = held;
        if moves.priced || fell != 0 {
            self.carried = lesser(offers, held);
            lines[to] = join_quads(self.carried);
        }
        self.at += 1;
        self.live |= u32::from(fell != 0) << self.at;
        swept.lanes |= fell;
        swept.lines |= u16::from(fell != 0) << to;
        swept.lines_relaxed += 1;
    }
}

#[inline(never)]
pub(in crate::engine::kernel) fn turn<S: Simd>(simd: S, from: &Lines, to: &mut Lines) {
    vectorized!(simd, transpose::floats(simd, from, to));
}
