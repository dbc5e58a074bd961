//! The lengths of moves on a map in longitude and latitude.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use super::{Offset3, REACH, SIDE};
use crate::Result;
use crate::memory::zeroed;

/// Each shape of move, as the rows and the columns that it crosses.
const SHAPES: [[i8; 2]; 5] = [[1, 0], [0, 1], [1, 1], [2, 1], [1, 2]];

/// A move along a pole has no length, and a slope is divided by it.
const LEAST_LENGTH: f64 = 1e-9;

#[derive(Debug)]
pub(crate) struct Degrees {
    /// The latitude of the top edge, and the height and width of a cell.
    pub given: (f64, f64, f64),
    /// For each shape, the metres of a move by the upper of its two rows. They start [`REACH`] rows
    /// above the map, for the moves that leave it.
    lengths: [Vec<f64>; 5],
    least: [f64; 5],
}

impl Degrees {
    pub fn new(rows: usize, given @ (top, height, width): (f64, f64, f64)) -> Result<Self> {
        let earth = Geodesic::wgs84();
        let latitude = |row: f64| (top - (row + 0.5) * height).clamp(-90.0, 90.0);
        let (mut lengths, mut least) = ([const { Vec::new() }; 5], [f64::INFINITY; 5]);
        for (shape, [down, right]) in SHAPES
            .map(|shape| shape.map(f64::from))
            .into_iter()
            .enumerate()
        {
            lengths[shape] = zeroed(REACH + rows.next_multiple_of(SIDE))?;
            lengths[shape].fill(LEAST_LENGTH);
            for (row, length) in lengths[shape][REACH..][..rows].iter_mut().enumerate() {
                let [from, to] = [row as f64, row as f64 + down].map(latitude);
                *length = trimmed(earth.inverse(from, 0.0, to, right * width)).max(LEAST_LENGTH);
                least[shape] = least[shape].min(*length);
            }
        }
        Ok(Self {
            given,
            lengths,
            least,
        })
    }

    /// The lengths of the moves by one offset from `row` and the rows below it, to the end of its tile at least.
    #[inline(always)]
    pub fn lengths(&self, row: usize, offset: Offset3) -> &[f64] {
        &self.lengths[shape(offset)][(REACH + row).wrapping_add_signed(offset[1].min(0).into())..]
    }

    /// The height and width of a row's cells.
    pub fn cell_size(&self, row: usize) -> (f64, f64) {
        (
            self.lengths(row, [0, 1, 0])[0],
            self.lengths(row, [0, 0, 1])[0],
        )
    }

    pub fn least_length(&self, offset: Offset3) -> f64 {
        self.least[shape(offset)]
    }
}

#[inline(always)]
fn shape([_, down, right]: Offset3) -> usize {
    match [down.abs(), right.abs()] {
        [_, 0] => 0,
        [0, _] => 1,
        [1, 1] => 2,
        [2, _] => 3,
        _ => 4,
    }
}

/// Keeps 32 bits of a length. Those below depend on how a platform rounds its sines.
fn trimmed(length: f64) -> f64 {
    f64::from_bits((length.to_bits() + (1 << 19)) >> 20 << 20)
}
