//! A number for each cell of a tile and its rim, as [`Row`]s.

use bytemuck::Zeroable;
use fearless_simd::{f64x2, f64x4, prelude::*, u64x4};

use super::row::{PARTS, Row, barrier, row};
use crate::engine::kernel::{Lines, Padded, RIM, WIDTH};
use crate::graph::{Layout, SIDE};
use crate::number::Number;
use crate::simd::vectorized;

/// Whether the lines of a sheet are the map's rows or its columns.
#[derive(Clone, Copy, PartialEq, Zeroable)]
#[repr(u8)]
pub(crate) enum Axis {
    Rows,
    Columns,
}

impl Axis {
    #[inline(always)]
    pub fn other(self) -> Self {
        self.order([Self::Columns, Self::Rows])[0]
    }

    /// Turns lines and cells along them into rows and columns, or back.
    #[inline(always)]
    pub fn order<T>(self, [one, other]: [T; 2]) -> [T; 2] {
        match self {
            Self::Rows => [one, other],
            Self::Columns => [other, one],
        }
    }
}

/// A tile and the eight around it, in row order.
pub(crate) type Around<'a> = [[&'a Lines<f64>; 3]; 3];

#[inline(always)]
pub(crate) fn around<'a, T: 'a>(
    layout: &Layout,
    tile: usize,
    of: impl Fn(usize) -> &'a T,
) -> [[&'a T; 3]; 3] {
    let (above, below) = (tile - layout.stride, tile + layout.stride);
    [
        [of(above - 1), of(above), of(above + 1)],
        [of(tile - 1), of(tile), of(tile + 1)],
        [of(below - 1), of(below), of(below + 1)],
    ]
}

/// Each line has room for [`RIM`] more vectors, which let it be read from its second or third cell on.
pub(super) const PITCH: usize = PARTS + RIM;

/// Spare lines at the end let it be read from its second or third line on too.
#[derive(Zeroable)]
#[repr(align(64))]
pub(super) struct Sheet([[[f64; 4]; PITCH]; WIDTH + RIM + 1]);

impl Sheet {
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, line: usize) -> Row<S> {
        Row::load(simd, &self.0[line])
    }

    /// The vectors of the sheet without so many of its first lines and cells, up to [`RIM`] of each. It must be
    /// [extended](Sheet::extend).
    #[inline(always)]
    pub fn skipping(&self, [lines, cells]: [usize; 2]) -> &[[f64; 4]; WIDTH * PITCH] {
        let rest = &self.0.as_flattened()[lines.min(RIM) * PITCH + cells.min(RIM)..];
        rest.first_chunk().expect("a sheet has spare lines")
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, line: usize, row: Row<S>) {
        row.store(&mut self.0[line]);
    }

    #[inline(always)]
    pub fn set_cell(&mut self, [line, along]: [usize; 2], value: f64) {
        self.0[line][along % PARTS][along / PARTS] = value;
    }

    pub fn fill(&mut self, value: f64) {
        self.0.fill([[value; 4]; PITCH]);
    }

    /// Fills the spare vectors. The cells past the end of a line are 0.
    #[inline(always)]
    pub fn extend<S: Simd>(&mut self, simd: S) {
        for line in &mut self.0[..WIDTH] {
            for part in 0..RIM {
                let vector = f64x4::load_array_ref(simd, &line[part]);
                line[PARTS + part] = vector.slide::<1>(vector.filled(0.0)).to_array();
            }
        }
    }

    #[inline(never)]
    pub fn gather<S: Simd>(&mut self, simd: S, axis: Axis, tiles: &Around) {
        vectorized!(simd, {
            match axis {
                Axis::Rows => {
                    for (row, line) in self.0[..WIDTH].iter_mut().enumerate() {
                        Cells::of(tiles, row).interleave(simd, line);
                    }
                }
                Axis::Columns => {
                    for part in 0..PARTS {
                        let of = |lane| Cells::of(tiles, PARTS * lane + part);
                        let rows = [of(0), of(1), of(2), of(3)];
                        macro_rules! columns {
                            ($($col:literal)*) => {$(
                                let pair = |lane: usize| rows[lane].pair($col);
                                [self.0[$col][part], self.0[$col + 1][part]] =
                                    unzip(simd, [pair(0), pair(1), pair(2), pair(3)]);
                            )*};
                        }
                        columns!(0 2 4 6 8 10 12 14 16 18);
                    }
                }
            }
        });
    }

    /// Reads the rows of a window.
    #[inline(always)]
    pub fn copy<S: Simd>(&mut self, simd: S, window: &Padded<f64>) {
        for (line, cells) in self.0.iter_mut().zip(window) {
            let (left, own, right) = (&cells[..RIM], &cells[RIM..][..SIDE], &cells[RIM + SIDE..]);
            Cells { left, own, right }.interleave(simd, line);
        }
    }

    /// Becomes another sheet along its other axis.
    #[inline(never)]
    pub fn transpose<S: Simd>(&mut self, simd: S, other: &Self) {
        vectorized!(simd, {
            for first in 0..PARTS {
                for part in 0..PARTS {
                    for lane in [0, 2] {
                        let pair = |line: usize| &other.0[first + PARTS * line][part][lane..][..2];
                        [
                            self.0[part + PARTS * lane][first],
                            self.0[part + PARTS * (lane + 1)][first],
                        ] = unzip(simd, [pair(0), pair(1), pair(2), pair(3)]);
                    }
                }
            }
        });
    }

    /// Whether a wave with new values in some `lines` is heading for the last line, and not the first.
    #[inline(always)]
    pub fn leads_forward(&self, lines: u32) -> bool {
        let [before, after] = [
            lines.trailing_zeros(),
            (lines << (32 - WIDTH)).leading_zeros(),
        ];
        let middle = |line: usize| self.0[line][2][2];
        before < after || before == after && middle(RIM) <= middle(RIM + SIDE - 1)
    }

    /// Writes the cells to a window in row order.
    #[inline(never)]
    pub fn scatter<S: Simd>(&self, simd: S, axis: Axis, window: &mut Padded<f64>) {
        vectorized!(simd, {
            match axis {
                Axis::Rows => {
                    for (line, cells) in self.0.iter().zip(window) {
                        for first in [0, 3] {
                            let pairs = zip(simd, [&line[first], &line[first + 1]]);
                            for (lane, pair) in pairs.into_iter().enumerate() {
                                pair.store_slice(&mut cells[PARTS * lane + first..][..2]);
                            }
                        }
                        for lane in 0..4 {
                            cells[PARTS * lane + 2] = line[2][lane];
                        }
                    }
                }
                Axis::Columns => {
                    for (at, [one, other]) in self.0[..WIDTH].as_chunks().0.iter().enumerate() {
                        for part in 0..PARTS {
                            let pairs = zip(simd, [&one[part], &other[part]]);
                            for (lane, pair) in pairs.into_iter().enumerate() {
                                pair.store_slice(&mut window[PARTS * lane + part][2 * at..][..2]);
                            }
                        }
                    }
                }
            }
        });
    }

    /// Becomes the [barriers](Row::barrier) of some walls.
    #[inline(always)]
    pub fn set_barriers<S: Simd>(&mut self, simd: S, axis: Axis, walls: &[u32; WIDTH]) {
        for_barriers(
            simd,
            axis,
            walls,
            #[inline(always)]
            |line, barriers| self.set(line, barriers),
        );
    }
}

/// Calls `visit` with the number and the [barriers](Row::barrier) of each line. `walls` have a bit for each cell of each row.
#[inline(always)]
pub(super) fn for_barriers<S: Simd>(
    simd: S,
    axis: Axis,
    walls: &[u32; WIDTH],
    mut visit: impl FnMut(usize, Row<S>),
) {
    let mut words = [u64x4::splat(simd, 0); PARTS];
    for part in (0..PARTS).filter(|_| axis == Axis::Columns) {
        let rows = [0, 1, 2, 3].map(|lane| walls[PARTS * lane + part].into());
        words[part] = u64x4::load_array(simd, rows);
    }
    for line in 0..WIDTH {
        let barriers = match axis {
            Axis::Rows => Row::barrier(simd, walls[line]),
            Axis::Columns => row!(|part| barrier(words[part], u64x4::splat(simd, 1 << line))),
        };
        visit(line, barriers);
    }
}

/// The cells of one row of a window, in the three tiles that they lie in.
struct Cells<'a> {
    left: &'a [f64],
    own: &'a [f64],
    right: &'a [f64],
}

impl<'a> Cells<'a> {
    #[inline(always)]
    fn of(tiles: &Around<'a>, row: usize) -> Self {
        let row = row + SIDE - RIM;
        let [left, own, right] = tiles[row / SIDE];
        Self {
            left: &left[row % SIDE][SIDE - RIM..],
            own: &own[row % SIDE],
            right: &right[row % SIDE][..RIM],
        }
    }

    #[inline(always)]
    fn interleave<S: Simd>(&self, simd: S, line: &mut [[f64; 4]; PITCH]) {
        for first in [0, 3] {
            let pair = |lane| self.pair(PARTS * lane + first);
            [line[first], line[first + 1]] = unzip(simd, [pair(0), pair(1), pair(2), pair(3)]);
        }
        line[2] = [0, 1, 2, 3].map(|lane| self.own[PARTS * lane]);
    }

    /// The two cells from a column of the window on, which must lie in one tile.
    #[inline(always)]
    fn pair(&self, col: usize) -> &'a [f64] {
        match col {
            0 => self.left,
            col if col == RIM + SIDE => self.right,
            col => &self.own[col - RIM..][..2],
        }
    }
}

/// The first cells of four pairs, and their second cells.
#[inline(always)]
fn unzip<S: Simd>(simd: S, [a, b, c, d]: [&[f64]; 4]) -> [[f64; 4]; 2] {
    let (a, b) = (f64x2::from_slice(simd, a), f64x2::from_slice(simd, b));
    let (c, d) = (f64x2::from_slice(simd, c), f64x2::from_slice(simd, d));
    let [firsts, seconds] = swap_between(a.combine(c), b.combine(d));
    [firsts.to_array(), seconds.to_array()]
}

/// The reverse of [`unzip`].
#[inline(always)]
fn zip<S: Simd>(simd: S, [firsts, seconds]: [&[f64; 4]; 2]) -> [f64x2<S>; 4] {
    let [even, odd] = swap_between(
        f64x4::load_array_ref(simd, firsts),
        f64x4::load_array_ref(simd, seconds),
    );
    let ((a, c), (b, d)) = (even.split(), odd.split());
    [a, b, c, d]
}

/// Swaps the odd lanes of one vector with the even lanes of another. AVX2 has an instruction for each half
/// of that, which the compiler does not find by itself.
#[inline(always)]
fn swap_between<S: Simd>(one: f64x4<S>, other: f64x4<S>) -> [f64x4<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = one.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256d, _mm256_unpackhi_pd, _mm256_unpacklo_pd};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(_avx2: Avx2, one: __m256d, other: __m256d) -> [__m256d; 2] {
                [
                    _mm256_unpacklo_pd(one, other),
                    _mm256_unpackhi_pd(one, other),
                ]
            }
        );
        let [even, odd] = unpack(avx2, one.into(), other.into());
        return [even.simd_into(one.simd), odd.simd_into(one.simd)];
    }
    let ((a, c), (b, d)) = (one.split(), other.split());
    [
        a.zip_low(b).combine(c.zip_low(d)),
        a.zip_high(b).combine(c.zip_high(d)),
    ]
}
