//! Settling a tile in whole steps, one row to a vector. A wall is a step of `u16::MAX` under
//! saturating addition, so there is no branch.

use std::cell::RefCell;
use std::thread::LocalKey;

use fearless_simd::{f64x4, i16x16, mask16x16, prelude::*, u16x16};

use super::agenda::Buckets;
use super::band::Band;
use super::lane::{Block, edge, rows_of};
use super::sheet::Storage;
use super::transpose;
use super::{Crew, Gate, Halt, Lane, Line, MOST_BREAK_COST, MOST_STEP, Quads, Rule, Run};
use crate::layout::{Bits, SIDE, ones};
use crate::metric::Price;

type Lines = [Line<u16>; SIDE];

/// The first and the last of a mark's rows or columns.
const BOTH_EDGES: u16 = 1 | 1 << (SIDE - 1);

/// Up to this many tiles stay in the cache, so that fetching ahead would only cost time.
const CACHED_TILES: usize = 2048;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_WORK: u64 = 55;
const SWEEP_WORK: u64 = 22;

/// The tile turned over, so that horizontal moves run from line to line.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Turned {
    values: Lines,
    fire: Lines,
    /// What entering each cell adds, by row and by column.
    steps: [Lines; 2],
}

impl Lane for u16 {
    const NEVER: Self = Self::MAX;
    /// Enough for a route through every cell of the tile, a step out of it, and a break.
    const ROOM: Self = Self::MAX - (SIDE * SIDE + 2) as u16 * MOST_STEP - MOST_BREAK_COST;
    const BLANK: &'static Block<Self> = &[[Self::NEVER; SIDE]; SIDE + 2];
    const IS_NARROW: bool = true;

    type Agenda = Buckets;
    type Workspace = Turned;

    fn spare_storage() -> &'static LocalKey<RefCell<Vec<Storage<Self>>>> {
        thread_local!(static SPARE: RefCell<Vec<Storage<u16>>> = const { RefCell::new(Vec::new()) });
        &SPARE
    }

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn after(self, price: Price, _: f64, _: f64) -> Self {
        self.saturating_add(price.enter as Self)
    }

    #[inline(always)]
    fn plus(self, more: Self) -> Self {
        self.saturating_add(more)
    }

    #[inline(always)]
    fn clearly_below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn least<S: Simd>(simd: S, line: &Line<Self>) -> Self {
        load(simd, line).reduce_min()
    }

    #[inline(always)]
    fn largest_below<S: Simd>(simd: S, lines: &Lines, end: f64) -> f64 {
        // Counting from 1 leaves 0 for the values that don't count.
        let (end, mut largest) = (
            u16x16::splat(simd, end.ceil() as u16),
            u16x16::splat(simd, 0),
        );
        for line in lines {
            let values = load(simd, line);
            largest = largest.max((values + 1) & !lanes(end.simd_le(values)));
        }
        largest
            .reduce_max()
            .checked_sub(1)
            .map_or(f64::NEG_INFINITY, f64::from)
    }

    #[inline(always)]
    fn quads<S: Simd>(simd: S, line: &Line<Self>) -> Quads<S> {
        let never = f64x4::splat(simd, f64::INFINITY);
        let mut quads = [never; 4];
        for (quad, part) in quads.iter_mut().zip(line.as_chunks::<4>().0) {
            let values = f64x4::load_array(
                simd,
                [
                    part[0].into(),
                    part[1].into(),
                    part[2].into(),
                    part[3].into(),
                ],
            );
            *quad = values.simd_eq(f64::from(Self::NEVER)).select(never, values);
        }
        quads
    }

    #[inline(always)]
    fn lower<S: Simd>(simd: S, a: &Line<Self>, b: &Line<Self>) -> Line<Self> {
        load(simd, a).min(load(simd, b)).to_array()
    }

    #[inline(always)]
    fn reached<S: Simd>(simd: S, line: &Line<Self>) -> u16 {
        !(load(simd, line).simd_eq(Self::NEVER).to_bitmask() as u16)
    }

    #[inline(always)]
    fn has_room<S: Simd>(simd: S, line: &Line<Self>) -> bool {
        // Adding 1 wraps `NEVER` to 0.
        (load(simd, line) + 1).simd_le(Self::ROOM + 1).all_true()
    }

    #[inline(always)]
    fn gains<S: Simd>(simd: S, offers: &Line<Self>, held: &Line<Self>) -> Line<Self> {
        let offers = load(simd, offers);
        (offers | lanes(load(simd, held).simd_le(offers))).to_array()
    }

    #[inline(always)]
    fn visit<S: Simd>(
        simd: S,
        band: &mut Band<Self>,
        rule: &Rule<Self>,
        tile: usize,
        turned: &mut Turned,
    ) -> u64 {
        let step = u16x16::splat(simd, rule.metric.vertical.enter as u16);
        let walls = &rule.terrain.walls[tile];
        let mark = &mut band.marks[tile - band.first];
        let (rows, cols) = (
            std::mem::take(&mut mark.rows),
            std::mem::take(&mut mark.cols),
        );
        let block = &mut band.blocks[tile - band.first];
        let sweeps = match rule.fire_in(tile) {
            None if (load(simd, walls) | (rows & !BOTH_EDGES))
                .simd_eq(0)
                .all_true() =>
            {
                settle_open(simd, block, step, rows, cols);
                0
            }
            None => settle(
                simd,
                block,
                walls,
                step,
                turned,
                rows_of(Self::BLANK),
                Ungated,
            ),
            Some((fire, gate)) => {
                settle_gated(simd, block, walls, step, turned, rows_of(fire), gate)
            }
        };

        // Probing all four neighbours first leaves one unpredictable branch, not four.
        let (mut gains, mut least, mut gaining) = ([[0; SIDE]; 4], [0; 4], 0);
        let stride = rule.terrain.layout.stride;
        let neighbours = [tile - stride, tile + stride, tile - 1, tile + 1];
        macro_rules! probe {
            ($($crossing:literal)*) => {$(
                gains[$crossing] = probe::<S, $crossing>(simd, band, rule, tile, neighbours[$crossing], step);
                least[$crossing] = Self::least(simd, &gains[$crossing]);
                gaining |= u32::from(least[$crossing] < Self::NEVER) << $crossing;
            )*};
        }
        probe!(0 1 2 3);
        for crossing in ones(gaining).map(|crossing| crossing % 4) {
            let side = edge::CROSSINGS[crossing].3;
            if band.blocks.len() > CACHED_TILES {
                band.fetch(simd, rule, (2 * neighbours[crossing]).wrapping_sub(tile));
            }
            band.accept(
                simd,
                rule,
                neighbours[crossing],
                side,
                &gains[crossing],
                least[crossing],
            );
        }
        VISIT_WORK + SWEEP_WORK * sweeps
    }

    fn work_per_cell(waiting: usize) -> u64 {
        if waiting <= 2 { 2 } else { 3 }
    }

    /// The queue works on the output array, so the caller runs it.
    fn finish(_: &mut Band<Self>, _: &Rule<Self>, _: &Crew) -> Run<()> {
        Err(Halt::Wasteful)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line<u16>) -> u16x16<S> {
    u16x16::load_array_ref(simd, line)
}

#[inline(always)]
fn lanes<S: Simd>(mask: mask16x16<S>) -> u16x16<S> {
    mask.to_vector().bitcast()
}

#[inline(always)]
fn row_walls<S: Simd>(simd: S, walls: &Bits, row: usize) -> u16x16<S> {
    lanes(mask16x16::from_bitmask(simd, walls[row].into()))
}

#[inline(always)]
fn sign_lanes<S: Simd>(bits: u16x16<S>) -> u16x16<S> {
    (bits.bitcast::<i16x16<S>>() >> 15).bitcast()
}

/// What `neighbour` would gain from `tile`, by one of [`edge::CROSSINGS`].
#[inline(always)]
fn probe<S: Simd, const CROSSING: usize>(
    simd: S,
    band: &Band<u16>,
    rule: &Rule<u16>,
    tile: usize,
    neighbour: usize,
    step: u16x16<S>,
) -> Line<u16> {
    let (ours, _, _, theirs) = edge::CROSSINGS[CROSSING];
    let walls = &rule.terrain.walls[neighbour];
    let blocked = match theirs {
        edge::LEFT => sign_lanes(load(simd, walls) << 15),
        edge::RIGHT => sign_lanes(load(simd, walls)),
        row => row_walls(simd, walls, row),
    };
    let offers = load(simd, &band.blocks[tile - band.first][ours]).saturating_add(blocked | step);
    let offers = match rule.fire_in(neighbour) {
        None => offers,
        Some((fire, Gate::Before { margin })) => {
            Before::new(simd, margin).apply(offers, &fire[theirs])
        }
        Some((fire, Gate::Floor { top })) => Floor::new(simd, top).apply(offers, &fire[theirs]),
    };
    band.gains(simd, neighbour, theirs, &offers.to_array())
}

/// A [`Gate`] on a line of offers.
trait LineGate<S: Simd>: Copy {
    fn apply(self, offers: u16x16<S>, fire: &Line<u16>) -> u16x16<S>;
}

#[derive(Clone, Copy)]
struct Ungated;

impl<S: Simd> LineGate<S> for Ungated {
    #[inline(always)]
    fn apply(self, offers: u16x16<S>, _: &Line<u16>) -> u16x16<S> {
        offers
    }
}

/// Holds the least whole lead over the fire that is enough.
#[derive(Clone, Copy)]
struct Before<S: Simd>(u16x16<S>);

impl<S: Simd> Before<S> {
    #[inline(always)]
    fn new(simd: S, margin: f64) -> Self {
        Self(u16x16::splat(simd, (margin as u16).saturating_add(1)))
    }
}

impl<S: Simd> LineGate<S> for Before<S> {
    #[inline(always)]
    fn apply(self, offers: u16x16<S>, fire: &Line<u16>) -> u16x16<S> {
        offers
            | !lanes(
                offers
                    .saturating_add(self.0)
                    .simd_le(load(offers.simd, fire)),
            )
    }
}

#[derive(Clone, Copy)]
struct Floor<S: Simd>(u16x16<S>);

impl<S: Simd> Floor<S> {
    #[inline(always)]
    fn new(simd: S, top: f64) -> Self {
        Self(u16x16::splat(simd, top as u16))
    }
}

impl<S: Simd> LineGate<S> for Floor<S> {
    #[inline(always)]
    fn apply(self, offers: u16x16<S>, fire: &Line<u16>) -> u16x16<S> {
        offers.max(self.0.saturating_sub(load(offers.simd, fire)))
    }
}

#[inline(never)]
fn settle_gated<S: Simd>(
    simd: S,
    block: &mut Block<u16>,
    walls: &Bits,
    step: u16x16<S>,
    turned: &mut Turned,
    fire: &Lines,
    gate: Gate,
) -> u64 {
    simd.vectorize(
        #[inline(always)]
        || {
            transpose::steps(simd, fire, &mut turned.fire);
            match gate {
                Gate::Before { margin } => settle(
                    simd,
                    block,
                    walls,
                    step,
                    turned,
                    fire,
                    Before::new(simd, margin),
                ),
                Gate::Floor { top } => settle(
                    simd,
                    block,
                    walls,
                    step,
                    turned,
                    fire,
                    Floor::new(simd, top),
                ),
            }
        },
    )
}

/// Sweeps the rows and the columns in turn until neither can improve. Returns how many sweeps ran.
#[inline(always)]
fn settle<S: Simd>(
    simd: S,
    block: &mut Block<u16>,
    walls: &Bits,
    step: u16x16<S>,
    turned: &mut Turned,
    fire: &Lines,
    gate: impl LineGate<S>,
) -> u64 {
    let [row_steps, column_steps] = &mut turned.steps;
    let mut bits = load(simd, walls);
    for at in (0..SIDE).rev() {
        row_steps[at] = (row_walls(simd, walls, at) | step).to_array();
        column_steps[at] = (sign_lanes(bits) | step).to_array();
        bits += bits;
    }
    let (rows, sides) = block
        .split_first_chunk_mut::<SIDE>()
        .expect("a block starts with its rows");
    let columns = &mut turned.values;

    sweep(simd, rows, row_steps, fire, gate);
    transpose::steps(simd, rows, columns);
    columns[0] = load(simd, &columns[0])
        .min(load(simd, &sides[0]))
        .to_array();
    columns[SIDE - 1] = load(simd, &columns[SIDE - 1])
        .min(load(simd, &sides[1]))
        .to_array();
    let mut sweeps = 1;
    loop {
        sweep(simd, columns, column_steps, &turned.fire, gate);
        transpose::steps(simd, columns, rows);
        sweeps += 1;
        if is_settled(simd, rows, row_steps, fire, gate) {
            break;
        }
        sweep(simd, rows, row_steps, fire, gate);
        transpose::steps(simd, rows, columns);
        sweeps += 1;
        if is_settled(simd, columns, column_steps, &turned.fire, gate) {
            break;
        }
    }
    (sides[0], sides[1]) = (columns[0], columns[SIDE - 1]);
    sweeps
}

/// Carries values from line to line. Both directions run at once, which halves the latency.
#[inline(always)]
fn sweep<S: Simd>(simd: S, lines: &mut Lines, steps: &Lines, fire: &Lines, gate: impl LineGate<S>) {
    let (mut forward, mut backward) = (load(simd, &lines[0]), load(simd, &lines[SIDE - 1]));
    for at in 1..SIDE {
        forward = gate
            .apply(forward.saturating_add(load(simd, &steps[at])), &fire[at])
            .min(load(simd, &lines[at]));
        forward.store_array(&mut lines[at]);
        let at = SIDE - 1 - at;
        backward = gate
            .apply(backward.saturating_add(load(simd, &steps[at])), &fire[at])
            .min(load(simd, &lines[at]));
        backward.store_array(&mut lines[at]);
    }
}

/// Whether a sweep would change nothing. This is cheaper than one, since no line waits for another.
#[inline(always)]
fn is_settled<S: Simd>(
    simd: S,
    lines: &Lines,
    steps: &Lines,
    fire: &Lines,
    gate: impl LineGate<S>,
) -> bool {
    let mut gain = u16x16::splat(simd, 0);
    let (mut before, mut here) = (load(simd, &lines[1]), load(simd, &lines[0]));
    for at in 0..SIDE {
        let after = if at + 1 < SIDE {
            load(simd, &lines[at + 1])
        } else {
            before
        };
        gain |= here.saturating_sub(gate.apply(
            before.min(after).saturating_add(load(simd, &steps[at])),
            &fire[at],
        ));
        (before, here) = (here, after);
    }
    gain.simd_eq(0).all_true()
}

/// In a tile with no walls, a cell is reached in a straight line from an edge, once that edge is
/// settled along itself. That needs no transpose. `rows` and `cols` name the edges with new values,
/// and each turn takes one of each.
#[inline(always)]
fn settle_open<S: Simd>(
    simd: S,
    block: &mut Block<u16>,
    step: u16x16<S>,
    mut rows: u16,
    mut cols: u16,
) {
    const LAST: usize = SIDE - 1;
    static RAMPS: [Line<u16>; 2] = [
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0],
    ];
    loop {
        let (from_bottom, from_right) = (usize::from(rows & 1 == 0), usize::from(cols & 1 == 0));
        let (mut level, mut upright) = (
            load(simd, &block[from_bottom * LAST]),
            load(simd, &block[edge::LEFT + from_right]),
        );
        loop {
            let (level_before, upright_before) = (level, upright);
            (level, upright) = (spread_one(level, step), spread_one(upright, step));
            if ((level ^ level_before) | (upright ^ upright_before))
                .simd_eq(0)
                .all_true()
            {
                break;
            }
        }
        let (down, across) = (
            load(simd, &RAMPS[from_bottom]) * step,
            load(simd, &RAMPS[from_right]) * step,
        );
        for (side, col) in [(edge::LEFT, 0), (edge::RIGHT, LAST)] {
            let offers = down
                .saturating_add(level[col])
                .min(upright.saturating_add(across[col]));
            offers
                .min(load(simd, &block[side]))
                .store_array(&mut block[side]);
        }
        let upright = upright.to_array();
        for distance in 0..SIDE {
            let row = distance ^ (from_bottom * LAST);
            let offers = across.saturating_add(upright[row]).min(level);
            offers
                .min(load(simd, &block[row]))
                .store_array(&mut block[row]);
            level = level.saturating_add(step);
        }
        (rows, cols) = (rows & rows.wrapping_sub(1), cols & cols.wrapping_sub(1));
        if rows | cols == 0 {
            break;
        }
    }
}

/// Lets each lane take a step from the lanes beside it.
#[inline(always)]
fn spread_one<S: Simd>(line: u16x16<S>, step: u16x16<S>) -> u16x16<S> {
    let beside = line
        .shift_elements_left::<1>(u16::MAX)
        .min(line.shift_elements_right::<1>(u16::MAX));
    line.min(beside.saturating_add(step))
}
