//! The vector arithmetic on the planes of one tile. A *plane* holds the tile's values for one heading.

use bytemuck::Pod;
use fearless_simd::{f64x4, i16x16, prelude::*, u16x16, u32x8, u32x16};

use crate::engine::kernel::{LAST, Line, Lines, Quads, Whole};
use crate::graph::{Bits, CostTile, Price, SIDE};
use crate::number::Number;

/// A number type for planes, with a row of them in registers.
pub(crate) trait PlaneLane: Pod + PartialOrd + Into<f64> {
    /// What a pose holds until it is reached. A step can be added to it.
    const NEVER: Self;

    type Row<S: Simd>: Copy;

    fn from_f64(value: f64) -> Self;

    /// The value after a move, as [`PlaneLane::plus`] and [`PlaneLane::plus_costs`] give it for a row.
    fn after(self, step: &Step<Self>, costs: Option<[f64; 2]>) -> Self;

    fn load<S: Simd>(simd: S, line: &Line<Self>) -> Self::Row<S>;

    fn plus<S: Simd>(row: Self::Row<S>, amount: Self) -> Self::Row<S>;

    /// Only plain maps have whole counts, so whole lanes need none of this.
    #[inline(always)]
    fn plus_costs<S: Simd>(row: Self::Row<S>, _costs: &Line<f64>, _price: f64) -> Self::Row<S> {
        row
    }

    /// Raises the lanes whose bits are set to `NEVER` or more.
    fn barred<S: Simd>(row: Self::Row<S>, bits: u16) -> Self::Row<S>;

    /// Moves each value one lane to the right, or else to the left.
    fn shifted<S: Simd>(row: Self::Row<S>, rightward: bool) -> Self::Row<S>;

    /// Lowers a line to the offers, and returns it. Some bit of `gains` is set if that changes it.
    fn lower<S: Simd>(
        line: &mut Line<Self>,
        offers: Self::Row<S>,
        gains: &mut u32x8<S>,
    ) -> Self::Row<S>;

    fn transpose<S: Simd>(simd: S, from: &Lines<Self>, to: &mut Lines<Self>);
}

/// A wave in whole lanes checks that it has room for many steps, and so that each is far below this.
const MOST_WHOLE_STEP: u32 = 1 << 24;

impl PlaneLane for u16 {
    const NEVER: Self = u16::MAX;

    type Row<S: Simd> = u16x16<S>;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as u16
    }

    #[inline(always)]
    fn after(self, step: &Step<Self>, _: Option<[f64; 2]>) -> Self {
        self.saturating_add(step.length)
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, line: &Line<Self>) -> u16x16<S> {
        u16x16::load_array_ref(simd, line)
    }

    #[inline(always)]
    fn plus<S: Simd>(row: u16x16<S>, amount: Self) -> u16x16<S> {
        row.saturating_add(u16x16::splat(row.simd, amount))
    }

    #[inline(always)]
    fn barred<S: Simd>(row: u16x16<S>, bits: u16) -> u16x16<S> {
        row | <u16 as Whole>::walls(row.simd, bits)
    }

    #[inline(always)]
    fn shifted<S: Simd>(row: u16x16<S>, rightward: bool) -> u16x16<S> {
        match rightward {
            true => row.shift_elements_right::<1>(u16::MAX),
            false => row.shift_elements_left::<1>(u16::MAX),
        }
    }

    #[inline(always)]
    fn lower<S: Simd>(line: &mut Line<Self>, offers: u16x16<S>, gains: &mut u32x8<S>) -> u16x16<S> {
        let held = u16x16::load_array_ref(offers.simd, line);
        let least = held.min(offers);
        *gains |= (least ^ held).bitcast::<u32x8<S>>();
        least.store_slice(line);
        least
    }

    #[inline(always)]
    fn transpose<S: Simd>(simd: S, from: &Lines<Self>, to: &mut Lines<Self>) {
        <u16 as Whole>::transpose(simd, from, to);
    }
}

impl PlaneLane for u32 {
    const NEVER: Self = u32::MAX - MOST_WHOLE_STEP;

    type Row<S: Simd> = u32x16<S>;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        (value as u32).min(<Self as PlaneLane>::NEVER)
    }

    #[inline(always)]
    fn after(self, step: &Step<Self>, _: Option<[f64; 2]>) -> Self {
        self + step.length
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, line: &Line<Self>) -> u32x16<S> {
        u32x16::load_array_ref(simd, line)
    }

    #[inline(always)]
    fn plus<S: Simd>(row: u32x16<S>, amount: Self) -> u32x16<S> {
        row + amount
    }

    #[inline(always)]
    fn barred<S: Simd>(row: u32x16<S>, bits: u16) -> u32x16<S> {
        row | <u32 as Whole>::walls(row.simd, bits)
    }

    #[inline(always)]
    fn shifted<S: Simd>(row: u32x16<S>, rightward: bool) -> u32x16<S> {
        let ((low, high), none) = (
            row.split(),
            u32x8::splat(row.simd, <Self as PlaneLane>::NEVER),
        );
        match rightward {
            true => none.slide::<7>(low).combine(low.slide::<7>(high)),
            false => low.slide::<1>(high).combine(high.slide::<1>(none)),
        }
    }

    #[inline(always)]
    fn lower<S: Simd>(line: &mut Line<Self>, offers: u32x16<S>, gains: &mut u32x8<S>) -> u32x16<S> {
        let held = u32x16::load_array_ref(offers.simd, line);
        let least = held.min(offers);
        let (low, high) = (least ^ held).split();
        *gains |= low | high;
        least.store_slice(line);
        least
    }

    #[inline(always)]
    fn transpose<S: Simd>(simd: S, from: &Lines<Self>, to: &mut Lines<Self>) {
        <u32 as Whole>::transpose(simd, from, to);
    }
}

/// For each four bits, +∞ where one is set and else 0.
static BARS: [[f64; 4]; 16] = {
    let (mut bars, mut at) = ([[0.0; 4]; 16], 0);
    while at < 64 {
        if (at / 4) >> (at % 4) & 1 != 0 {
            bars[at / 4][at % 4] = f64::INFINITY;
        }
        at += 1;
    }
    bars
};

impl PlaneLane for f64 {
    const NEVER: Self = f64::INFINITY;

    type Row<S: Simd> = Quads<S>;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn after(self, step: &Step<Self>, costs: Option<[f64; 2]>) -> Self {
        costs.map_or(self + step.length, |[left, entered]| {
            step.price.after(self, left, entered)
        })
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, line: &Line<Self>) -> Quads<S> {
        let parts = line.as_chunks::<4>().0;
        let mut row = [f64x4::splat(simd, 0.0); 4];
        for at in 0..4 {
            row[at] = f64x4::load_array_ref(simd, &parts[at]);
        }
        row
    }

    #[inline(always)]
    fn plus<S: Simd>([a, b, c, d]: Quads<S>, amount: Self) -> Quads<S> {
        [a + amount, b + amount, c + amount, d + amount]
    }

    #[inline(always)]
    fn plus_costs<S: Simd>(mut row: Quads<S>, costs: &Line<f64>, price: f64) -> Quads<S> {
        let costs = Self::load(row[0].simd, costs);
        for at in 0..4 {
            row[at] += costs[at] * price;
        }
        row
    }

    #[inline(always)]
    fn barred<S: Simd>(mut row: Quads<S>, bits: u16) -> Quads<S> {
        for at in 0..4 {
            row[at] +=
                f64x4::load_array_ref(row[0].simd, &BARS[usize::from(bits >> (4 * at)) % 16]);
        }
        row
    }

    #[inline(always)]
    fn shifted<S: Simd>([a, b, c, d]: Quads<S>, rightward: bool) -> Quads<S> {
        let none = a.filled(f64::INFINITY);
        match rightward {
            true => [
                none.slide::<3>(a),
                a.slide::<3>(b),
                b.slide::<3>(c),
                c.slide::<3>(d),
            ],
            false => [
                a.slide::<1>(b),
                b.slide::<1>(c),
                c.slide::<1>(d),
                d.slide::<1>(none),
            ],
        }
    }

    #[inline(always)]
    fn lower<S: Simd>(
        line: &mut Line<Self>,
        mut offers: Quads<S>,
        gains: &mut u32x8<S>,
    ) -> Quads<S> {
        let held = Self::load(offers[0].simd, line);
        for at in 0..4 {
            offers[at] = offers[at].at_most(held[at]);
            *gains |= offers[at].bitcast::<u32x8<S>>() ^ held[at].bitcast::<u32x8<S>>();
            offers[at].store_slice(&mut line[4 * at..][..4]);
        }
        offers
    }

    #[inline(always)]
    fn transpose<S: Simd>(_: S, from: &Lines<Self>, to: &mut Lines<Self>) {
        transpose(from, to);
    }
}

#[inline(never)]
pub(super) fn transpose(from: &Lines<f64>, to: &mut Lines<f64>) {
    for (row, line) in to.iter_mut().enumerate() {
        *line = std::array::from_fn(|col| from[col][row]);
    }
}

/// The move that a wave makes in one plane.
#[derive(Clone, Copy)]
pub(crate) struct Step<T> {
    pub down: i8,
    pub right: i8,
    /// What it costs on a plain map, and its price on a cost map.
    pub length: T,
    pub price: Price,
}

#[inline(always)]
fn any<S: Simd>(gains: u32x8<S>) -> bool {
    !gains.simd_eq(0).all_true()
}

/// Lowers one plane by a turn from another. Returns whether it gains.
#[inline(always)]
pub(super) fn turn<S: Simd, T: PlaneLane>(
    simd: S,
    (from, to): (&Lines<T>, &mut Lines<T>),
    price: T,
    blocked: Option<&Bits>,
) -> bool {
    let mut gains = u32x8::splat(simd, 0);
    for row in 0..SIDE {
        let offers = T::plus(T::load(simd, &from[row]), price);
        let offers = match blocked {
            Some(blocked) => T::barred(offers, blocked[row]),
            None => offers,
        };
        T::lower(&mut to[row], offers, &mut gains);
    }
    any(gains)
}

/// The offers that a move makes from one line to the next, in which it cannot enter the cells that are `barred`. `costs`
/// are those of both lines.
#[inline(always)]
pub(super) fn moved<S: Simd, T: PlaneLane>(
    row: T::Row<S>,
    step: &Step<T>,
    costs: Option<[&Line<f64>; 2]>,
    barred: u16,
) -> T::Row<S> {
    let mut row = match costs {
        Some([left, _]) => T::plus_costs(row, left, step.price.leave),
        None => T::plus(row, step.length),
    };
    if step.right != 0 {
        row = T::shifted(row, step.right > 0);
    }
    if let Some([_, entered]) = costs {
        row = T::plus_costs(row, entered, step.price.enter);
    }
    T::barred(row, barred)
}

/// Makes a move that leads up or down all through a plane. Returns whether it gains.
#[inline(always)]
pub(super) fn sweep<S: Simd, T: PlaneLane>(
    simd: S,
    plane: &mut Lines<T>,
    step: &Step<T>,
    costs: Option<&CostTile>,
    barred: &Bits,
) -> bool {
    let (flip, mut gains) = (if step.down > 0 { 0 } else { LAST }, u32x8::splat(simd, 0));
    let mut carried = T::load(simd, &plane[flip]);
    for done in 1..SIDE {
        let (before, row) = ((done - 1) ^ flip, done ^ flip);
        let costs = costs.map(|costs| [&costs[before], &costs[row]]);
        carried = T::lower(
            &mut plane[row],
            moved::<S, T>(carried, step, costs, barred[row]),
            &mut gains,
        );
    }
    any(gains)
}

/// Swaps the rows and the columns of a tile's bits.
#[inline(always)]
pub(super) fn transposed_bits<S: Simd>(simd: S, bits: &Bits) -> Bits {
    let (mut rows, mut columns) = (i16x16::load_array(simd, bytemuck::cast(*bits)), [0; SIDE]);
    for column in columns.iter_mut().rev() {
        *column = rows.simd_lt(0).to_bitmask() as u16;
        rows += rows;
    }
    columns
}
