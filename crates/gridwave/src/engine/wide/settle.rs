//! Settling a tile in f64. Sweeps start at the lines that changed, and stop where the changes do.

use fearless_simd::prelude::*;

use super::relax::{Ground, Stride, lesser, relax};
use super::{LAST, Lines, load};
use crate::engine::lane::Block;
use crate::engine::transpose::{self};
use crate::engine::{Gate, Lane, join_quads};
use crate::layout::{Bits, SIDE};

/// The work of a transpose, and of relaxing one line.
const TRANSPOSE_WORK: u64 = 45;
const LINE_WORK: u64 = 10;

/// The lines, and the lanes, in which some value fell.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub lines: u16,
    pub lanes: u16,
}

/// All that a sweep reads, for the tile upright or turned.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub costs: &'a Lines,
    pub walls: &'a Bits,
    pub fire: Option<(&'a Lines, Gate)>,
    pub stride: Stride,
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn ground(&self, line: usize) -> Ground<'_> {
        Ground {
            costs: &self.costs[line],
            walls: self.walls[line],
            fire: self.fire.map(|(fire, gate)| (&fire[line], gate)),
        }
    }
}

/// Sweeps the rows and the columns in turn. Returns the rows and columns that changed, `fresh`
/// included, and the work.
#[inline(always)]
pub(super) fn settle<S: Simd>(
    simd: S,
    block: &mut Block<f64>,
    columns: &mut Lines,
    frames: [&Frame; 2],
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
    let mut unspread = [fresh.lines, fresh.lanes];
    let mut changed = unspread;
    let (mut axis, mut work) = (usize::from(delivered), 0);
    while unspread != [0, 0] || delivered {
        let (lines, other) = if axis == 0 {
            (&mut *rows, &mut *columns)
        } else {
            (&mut *columns, &mut *rows)
        };
        let swept = sweep_both_ways(simd, lines, frames[axis], unspread[axis]);
        work += swept.lines_relaxed * LINE_WORK;
        unspread[axis] = if may_turn_back { swept.on_way_back } else { 0 };
        unspread[1 - axis] |= swept.changes.lanes;
        changed[axis] |= swept.changes.lines;
        changed[1 - axis] |= swept.changes.lanes;
        if std::mem::take(&mut delivered) || swept.changes.lines != 0 {
            turn(simd, lines, other);
            work += TRANSPOSE_WORK;
        }
        axis = 1 - axis;
    }
    (sides[0], sides[1]) = (columns[0], columns[LAST]);
    (
        Changes {
            lines: changed[0],
            lanes: changed[1],
        },
        work,
    )
}

#[derive(Default)]
struct Swept {
    changes: Changes,
    /// The lines that changed in the second direction.
    on_way_back: u16,
    lines_relaxed: u64,
}

#[inline(always)]
fn sweep_both_ways<S: Simd>(simd: S, lines: &mut Lines, frame: &Frame, unspread: u16) -> Swept {
    let plain = frame.fire.is_none() && *frame.walls == [0; SIDE];
    match (frame.stride.priced, frame.stride.corners.is_some(), plain) {
        (false, false, _) => sweep::<S, false, false, false>(simd, lines, frame, unspread),
        (true, false, _) => sweep::<S, true, false, false>(simd, lines, frame, unspread),
        (false, true, false) => sweep::<S, false, true, false>(simd, lines, frame, unspread),
        (false, true, true) => sweep::<S, false, true, true>(simd, lines, frame, unspread),
        (true, true, false) => sweep::<S, true, true, false>(simd, lines, frame, unspread),
        (true, true, true) => sweep::<S, true, true, true>(simd, lines, frame, unspread),
    }
}

/// Spreads the `unspread` lines forward and then back. The constants repeat what `frame` says, so
/// that each loop holds only its own arithmetic. `CLEAR` means no wall and no fire.
#[inline(never)]
fn sweep<S: Simd, const PRICED: bool, const DIAGONALS: bool, const CLEAR: bool>(
    simd: S,
    lines: &mut Lines,
    frame: &Frame,
    unspread: u16,
) -> Swept {
    simd.vectorize(
        #[inline(always)]
        || {
            let frame = *frame;
            let stride = Stride {
                priced: PRICED,
                ..frame.stride
            };
            let mut swept = Swept::default();
            // XOR with `flip` numbers the lines in the order of the sweep.
            for flip in [0, LAST] {
                let sources = if flip == 0 {
                    unspread
                } else {
                    (unspread | swept.changes.lines).reverse_bits()
                };
                let mut live = u32::from(sources);
                let mut at = sources.trailing_zeros() as usize;
                if at >= LAST {
                    continue;
                }
                let mut carried = load(simd, &lines[at ^ flip]);
                let mut changed = 0u16;
                while at < LAST && live >> at != 0 {
                    let (from, to) = ((at ^ flip) % SIDE, ((at + 1) ^ flip) % SIDE);
                    let offers = relax::<S, DIAGONALS, CLEAR>(
                        simd,
                        carried,
                        &frame.ground(from),
                        &frame.ground(to),
                        &stride,
                    );
                    let held = load(simd, &lines[to]);
                    let mut fell = 0;
                    for part in 0..4 {
                        fell |=
                            (offers[part].simd_lt(held[part]).to_bitmask() as u16) << (4 * part);
                    }
                    // Where nothing falls, the branch frees the next line from waiting for this one.
                    // Among costs it is too hard to predict.
                    carried = held;
                    if PRICED || fell != 0 {
                        carried = lesser(offers, held);
                        lines[to] = join_quads(carried);
                    }
                    at += 1;
                    let any = fell != 0;
                    swept.changes.lanes |= fell;
                    live |= u32::from(any) << at;
                    changed |= u16::from(any) << to;
                    swept.lines_relaxed += 1;
                }
                swept.changes.lines |= changed;
                swept.on_way_back = if flip == 0 { 0 } else { changed };
            }
            swept
        },
    )
}

#[inline(never)]
pub(super) fn turn<S: Simd>(simd: S, from: &Lines, to: &mut Lines) {
    simd.vectorize(
        #[inline(always)]
        || transpose::floats(simd, from, to),
    );
}
