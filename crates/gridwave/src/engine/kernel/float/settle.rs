//! Settling a tile in f64. Sweeps start at the lines that changed, and stop where the changes do.

use fearless_simd::prelude::*;

use super::relax::{LineMoves, lesser, relax};
use super::tile::{Ground, TileView};
use super::{LAST, Lines, load};
use crate::engine::kernel::{Block, Changes, Lane, join_quads, transpose};
use crate::graph::SIDE;

/// The work of a transpose, and of relaxing one line.
const TRANSPOSE_WORK: u64 = 45;
const LINE_WORK: u64 = 10;

/// Sweeps the rows and the columns in turn. Returns the rows and columns that changed, `fresh`
/// included, and the work.
#[inline(always)]
pub(super) fn settle<S: Simd>(
    simd: S,
    block: &mut Block<f64>,
    columns: &mut Lines,
    views: [&TileView; 2],
    fresh: Changes,
    may_turn_back: bool,
) -> (Changes, u64) {
    let (rows, sides) = block
        .split_first_chunk_mut::<SIDE>()
        .expect("a block starts with its rows");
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
        unspread[axis] = if may_turn_back { swept.on_way_back } else { 0 };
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

#[derive(Default)]
struct Swept {
    /// The lines, and the lanes, in which some value fell.
    lines: u16,
    lanes: u16,
    /// The lines that changed in the second direction.
    on_way_back: u16,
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

/// Spreads the `unspread` lines forward and then back. The constants repeat what `view` says, so
/// that each loop holds only its own arithmetic. `CLEAR` means no wall and no fire.
#[inline(never)]
fn sweep<S: Simd, const PRICED: bool, const DIAGONALS: bool, const CLEAR: bool>(
    simd: S,
    lines: &mut Lines,
    view: &TileView,
    unspread: u16,
) -> Swept {
    simd.vectorize(
        #[inline(always)]
        || {
            let (ground, mut moves, mut swept) = (view.ground, view.moves, Swept::default());
            moves.priced = PRICED;
            for flip in [0, LAST] {
                let sources = match flip {
                    0 => unspread,
                    _ => (unspread | swept.lines).reverse_bits(),
                };
                swept.on_way_back = sweep_one_way::<S, DIAGONALS, CLEAR>(
                    simd, lines, &ground, &moves, sources, flip, &mut swept,
                );
                swept.lines |= swept.on_way_back;
            }
            swept
        },
    )
}

/// Returns the lines that changed. XOR with `flip` numbers the lines in the order of the sweep,
/// which is the order of the bits of `sources`.
#[inline(always)]
fn sweep_one_way<S: Simd, const DIAGONALS: bool, const CLEAR: bool>(
    simd: S,
    lines: &mut Lines,
    ground: &Ground,
    moves: &LineMoves,
    sources: u16,
    flip: usize,
    swept: &mut Swept,
) -> u16 {
    let (mut live, mut at) = (u32::from(sources), sources.trailing_zeros() as usize);
    if at >= LAST {
        return 0;
    }
    let (mut carried, mut changed) = (load(simd, &lines[at ^ flip]), 0);
    while at < LAST && live >> at != 0 {
        let (from, to) = ((at ^ flip) % SIDE, ((at + 1) ^ flip) % SIDE);
        let (behind, ahead) = (ground.line(from), ground.line(to));
        let offers = relax::<S, DIAGONALS, CLEAR>(simd, carried, &behind, &ahead, moves);
        let (held, mut fell) = (load(simd, &lines[to]), 0);
        for part in 0..4 {
            fell |= (offers[part].simd_lt(held[part]).to_bitmask() as u16) << (4 * part);
        }
        // Where nothing falls, the branch frees the next line from waiting for this one.
        // Among costs it is too hard to predict.
        carried = held;
        if moves.priced || fell != 0 {
            carried = lesser(offers, held);
            lines[to] = join_quads(carried);
        }
        at += 1;
        swept.lanes |= fell;
        live |= u32::from(fell != 0) << at;
        changed |= u16::from(fell != 0) << to;
        swept.lines_relaxed += 1;
    }
    changed
}

#[inline(never)]
pub(super) fn turn<S: Simd>(simd: S, from: &Lines, to: &mut Lines) {
    simd.vectorize(
        #[inline(always)]
        || transpose::floats(simd, from, to),
    );
}
