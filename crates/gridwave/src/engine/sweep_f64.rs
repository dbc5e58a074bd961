//! Settling a tile in f64: costs, diagonals and any cell size. Sweeps start at the lines that
//! changed, and stop where the changes do.

use std::cell::RefCell;
use std::collections::BinaryHeap;
use std::thread::LocalKey;

use fearless_simd::{f64x4, prelude::*};

use super::agenda::Keyed;
use super::band::Band;
use super::lane::{Block, edge, rows_of};
use super::relax::{Ground, Stride, lesser, relax};
use super::sheet::Storage;
use super::transpose::{self, column_bits};
use super::{Crew, Gate, Lane, Line, Quads, Rule, Run, heap, join_quads};
use crate::grid::CostTile;
use crate::layout::{Bits, SIDE, shifted};
use crate::metric::{OFFSETS, Price};
use crate::simd::prefetch;

type Lines = [Line<f64>; SIDE];

const LAST: usize = SIDE - 1;
static ONES: CostTile = [[1.0; SIDE]; SIDE];

/// The work of a visit, of a transpose, and of relaxing one line.
const VISIT_WORK: u64 = 400;
const TRANSPOSE_WORK: u64 = 45;
const LINE_WORK: u64 = 10;

/// The tile turned over, so that horizontal moves run from line to line.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Turned {
    values: Lines,
    costs: Lines,
    fire: Lines,
    walls: Bits,
}

impl Lane for f64 {
    const NEVER: Self = Self::INFINITY;
    const ROOM: Self = Self::INFINITY;
    const BLANK: &'static Block<Self> = &[[Self::NEVER; SIDE]; SIDE + 2];
    const IS_NARROW: bool = false;

    type Agenda = BinaryHeap<Keyed<u32>>;
    type Workspace = Turned;

    fn spare_storage() -> &'static LocalKey<RefCell<Vec<Storage<Self>>>> {
        thread_local!(static SPARE: RefCell<Vec<Storage<f64>>> = const { RefCell::new(Vec::new()) });
        &SPARE
    }

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn after(self, price: Price, cost_left: f64, cost_entered: f64) -> Self {
        price.after(self, cost_left, cost_entered)
    }

    #[inline(always)]
    fn plus(self, more: Self) -> Self {
        self + more
    }

    #[inline(always)]
    fn clearly_below(self, other: Self) -> bool {
        // Capping the size keeps -∞ from turning into NaN.
        self + self.abs().lesser(Self::MAX) * 1e-13 < other
    }

    #[inline(always)]
    fn least<S: Simd>(simd: S, line: &Line<Self>) -> Self {
        let [a, b, c, d] = load(simd, line);
        a.min(b).min(c.min(d)).reduce_min()
    }

    #[inline(always)]
    fn largest_below<S: Simd>(simd: S, lines: &Lines, end: f64) -> f64 {
        let none = f64x4::splat(simd, f64::NEG_INFINITY);
        let mut largest = none;
        for line in lines {
            for &part in &load(simd, line) {
                largest = largest.max(part.simd_lt(end).select(part, none));
            }
        }
        largest.reduce_max()
    }

    #[inline(always)]
    fn quads<S: Simd>(simd: S, line: &Line<Self>) -> Quads<S> {
        load(simd, line)
    }

    #[inline(always)]
    fn lower<S: Simd>(simd: S, a: &Line<Self>, b: &Line<Self>) -> Line<Self> {
        join_quads(lesser(load(simd, a), load(simd, b)))
    }

    #[inline(always)]
    fn reached<S: Simd>(simd: S, line: &Line<Self>) -> u16 {
        let mut bits = 0;
        for (at, part) in load(simd, line).iter().enumerate() {
            bits |= (part.simd_lt(Self::NEVER).to_bitmask() as u16) << (4 * at);
        }
        bits
    }

    #[inline(always)]
    fn has_room<S: Simd>(_: S, _: &Line<Self>) -> bool {
        true
    }

    #[inline(always)]
    fn gains<S: Simd>(simd: S, offers: &Line<Self>, held: &Line<Self>) -> Line<Self> {
        let (mut offers, held) = (load(simd, offers), load(simd, held));
        let never = f64x4::splat(simd, Self::NEVER);
        for at in 0..4 {
            offers[at] = offers[at].simd_lt(held[at]).select(offers[at], never);
        }
        join_quads(offers)
    }

    #[inline(always)]
    fn visit<S: Simd>(
        simd: S,
        band: &mut Band<Self>,
        rule: &Rule<Self>,
        tile: usize,
        turned: &mut Turned,
    ) -> u64 {
        let mark = &mut band.marks[tile - band.first];
        let fresh = Changes {
            lines: std::mem::take(&mut mark.rows),
            lanes: std::mem::take(&mut mark.cols),
        };
        fetch_ahead(simd, band, rule, tile);
        let fire = rule.fire_in(tile);
        let upright = Frame {
            costs: costs_of(rule, tile),
            walls: &rule.terrain.walls[tile],
            fire: fire.map(|(fire, gate)| (rows_of(fire), gate)),
            stride: Stride::new(&rule.metric, rule.metric.vertical),
        };
        if rule.metric.priced {
            turn(simd, upright.costs, &mut turned.costs);
        }
        if let Some((fire, _)) = upright.fire {
            turn(simd, fire, &mut turned.fire);
        }
        turned.walls = [0; SIDE];
        if *upright.walls != [0; SIDE] {
            for col in 0..SIDE {
                turned.walls[col] = column_bits(simd, upright.walls, col);
            }
        }
        let sideways = Frame {
            costs: &turned.costs,
            walls: &turned.walls,
            fire: fire.map(|(_, gate)| (&turned.fire, gate)),
            stride: Stride::new(&rule.metric, rule.metric.horizontal),
        };
        // On square cells, a diagonal and then a straight move back never beat one straight move.
        let may_turn_back = rule.metric.corners.is_some()
            && rule.metric.vertical.length() != rule.metric.horizontal.length();
        let block = &mut band.blocks[tile - band.first];
        let (changed, work) = settle(
            simd,
            block,
            &mut turned.values,
            [&upright, &sideways],
            fresh,
            may_turn_back,
        );

        for (ours, down, right, theirs) in edge::CROSSINGS {
            let (frame, lines) = if right == 0 {
                (&upright, changed.lines)
            } else {
                (&sideways, changed.lanes)
            };
            let line = if down + right < 0 { 0 } else { LAST };
            if lines >> line & 1 != 0 {
                let neighbour = rule.terrain.layout.beside(tile, down, right);
                let values = load(simd, &band.blocks[tile - band.first][ours]);
                if let Some(offers) =
                    offers_across(simd, rule, frame, line, values, neighbour, theirs)
                {
                    band.deliver(simd, rule, neighbour, theirs, &offers);
                }
            }
        }
        if rule.metric.corners.is_some() {
            offer_at_corners(simd, band, rule, tile, changed);
        }
        VISIT_WORK + work
    }

    fn work_per_cell(waiting: usize) -> u64 {
        12 + 8 * u64::from(waiting.max(1).ilog2())
    }

    fn finish(band: &mut Band<Self>, rule: &Rule<Self>, crew: &Crew) -> Run<()> {
        heap::finish(band, rule, crew)
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, line: &Line<f64>) -> Quads<S> {
    let mut parts = [f64x4::splat(simd, 0.0); 4];
    for at in 0..4 {
        parts[at] = f64x4::from_slice(simd, &line[4 * at..][..4]);
    }
    parts
}

#[inline(always)]
fn costs_of<'a>(rule: &Rule<'a, f64>, tile: usize) -> &'a CostTile {
    rule.terrain
        .costs
        .as_ref()
        .filter(|_| rule.metric.priced)
        .map_or(&ONES, |costs| &costs.tiles[tile])
}

/// Starts loading the tiles that this visit is likely to touch for the first time.
#[inline(always)]
fn fetch_ahead<S: Simd>(simd: S, band: &Band<f64>, rule: &Rule<f64>, tile: usize) {
    for &[down, right] in rule.metric.offsets() {
        let neighbour = rule.terrain.layout.beside(tile, down.into(), right.into());
        let at = neighbour.wrapping_sub(band.first);
        if rule.aim.is_none() && band.marks.get(at).is_some_and(|mark| !mark.is_touched()) {
            prefetch(simd, std::slice::from_ref(costs_of(rule, neighbour)), 0);
            band.fetch(simd, rule, neighbour);
        }
    }
}

#[inline(never)]
fn turn<S: Simd>(simd: S, from: &Lines, to: &mut Lines) {
    simd.vectorize(
        #[inline(always)]
        || transpose::floats(simd, from, to),
    );
}

/// The lines, and the lanes, in which some value fell.
#[derive(Clone, Copy, Default)]
struct Changes {
    lines: u16,
    lanes: u16,
}

/// All that a sweep reads, for the tile upright or turned.
#[derive(Clone, Copy)]
struct Frame<'a> {
    costs: &'a Lines,
    walls: &'a Bits,
    fire: Option<(&'a Lines, Gate)>,
    stride: Stride,
}

impl Frame<'_> {
    #[inline(always)]
    fn ground(&self, line: usize) -> Ground<'_> {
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
fn settle<S: Simd>(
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

/// What `values`, in `line` of `frame`, offer to the edge `side` of `neighbour`. `None` if that is all wall.
#[inline(always)]
fn offers_across<S: Simd>(
    simd: S,
    rule: &Rule<f64>,
    frame: &Frame,
    line: usize,
    values: Quads<S>,
    neighbour: usize,
    side: usize,
) -> Option<Line<f64>> {
    let (walls, across) = (&rule.terrain.walls[neighbour], LAST - line);
    let walls = if side < SIDE {
        walls[across]
    } else {
        column_bits(simd, walls, across)
    };
    if walls == u16::MAX {
        return None;
    }
    let costs = edge_of(costs_of(rule, neighbour), side);
    let fire = match rule.fire_in(neighbour) {
        Some((fire, gate)) => Some((edge_of(rows_of(fire), side), gate)),
        None => None,
    };
    let (ours, theirs) = (
        frame.ground(line),
        Ground {
            costs: &costs,
            walls,
            fire: fire.as_ref().map(|(fire, gate)| (fire, *gate)),
        },
    );
    Some(join_quads(if frame.stride.corners.is_some() {
        relax::<S, true, false>(simd, values, &ours, &theirs, &frame.stride)
    } else {
        relax::<S, false, false>(simd, values, &ours, &theirs, &frame.stride)
    }))
}

#[inline(always)]
fn edge_of(lines: &Lines, side: usize) -> Line<f64> {
    if side < SIDE {
        return lines[side];
    }
    let (col, mut column) = (if side == edge::LEFT { 0 } else { LAST }, [0.0; SIDE]);
    for row in 0..SIDE {
        column[row] = lines[row][col];
    }
    column
}

/// The four diagonal moves that leave by the tile's corners.
#[inline(always)]
fn offer_at_corners<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    changed: Changes,
) {
    let (terrain, metric) = (rule.terrain, &rule.metric);
    let (top, left) = terrain.layout.corner(tile);
    for &offset in &OFFSETS[4..] {
        let (row, col) = (
            usize::from(offset[0] > 0) * LAST,
            usize::from(offset[1] > 0) * LAST,
        );
        let from = (top + row, left + col);
        let to = shifted(from, offset);
        if (changed.lines >> row) & (changed.lanes >> col) & 1 == 0
            || terrain.is_wall(to)
            || !metric.passes(terrain, from, offset)
        {
            continue;
        }
        let spot = terrain.layout.spot(to);
        let offer = metric.arrive(
            terrain,
            metric.diagonal,
            band.blocks[tile - band.first][row][col],
            from,
            to,
        );
        let at = spot.tile.wrapping_sub(band.first);
        if band
            .marks
            .get(at)
            .is_some_and(|mark| mark.is_touched() && band.blocks[at][spot.row][spot.col] <= offer)
        {
            continue;
        }
        let mut offers = [f64::NEVER; SIDE];
        offers[spot.col] = rule.gated(spot, offer);
        band.deliver(simd, rule, spot.tile, spot.row, &offers);
    }
}
