//! The lengths of moves on a map in longitude and latitude.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use super::{Offset3, REACH, SIDE};
use crate::Result;
use crate::memory::{collect, filled};

/// Each shape of move, as the rows and the columns that it crosses.
const SHAPES: [[usize; 2]; 5] = [[1, 0], [0, 1], [1, 1], [2, 1], [1, 2]];

/// A move along a row at a pole has no length. It gets this one, because slopes are divided by lengths.
const LEAST_LENGTH: f64 = 1e-9;

/// An edge may miss a pole or the seam by this share of a cell.
pub(crate) const LEEWAY: f64 = 0.01;

/// A cell's width may be off by this share if it was written with few digits, as 0.008333 is.
const ROUNDING: f64 = 1e-4;

/// How a map's last column meets its first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Seam {
    Apart,
    Beside,
    /// Both are the same meridian, as in a map with columns at −180° and at 180°.
    Repeated,
}

impl Seam {
    pub fn of(cols: usize, width: f64) -> Self {
        let around = 360.0 / width;
        // A width that divides 360° was not rounded. If such a map is a few columns short of the full
        // circle, it really is cropped, and gets no leeway for rounding.
        let is_rounded = (around - around.round()).abs() > LEEWAY;
        let leeway = LEEWAY.max(if is_rounded { ROUNDING * around } else { 0.0 });
        match cols as f64 - around {
            spare if cols > 2 && spare.abs() <= leeway => Self::Beside,
            spare if cols > 3 && (spare - 1.0).abs() <= leeway => Self::Repeated,
            _ => Self::Apart,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Degrees {
    /// The latitude of each row's centres, and a cell's width, which is corrected if it was rounded.
    pub latitudes: Vec<f64>,
    pub width: f64,
    /// The latitude of the top edge, and the height and width of a cell, if the rows were given that way.
    pub even_rows: Option<(f64, f64, f64)>,
    pub seam: Seam,
    /// For each shape of move, its length in metres, indexed by the upper of its two rows. The list starts
    /// [`REACH`] rows above the map, for the moves that leave it.
    lengths: [Vec<f64>; 5],
    least: [f64; 5],
}

impl Degrees {
    /// `latitude` gives that of any row, those just below the map included.
    pub fn new(
        [rows, cols]: [usize; 2],
        latitude: &dyn Fn(usize) -> f64,
        width: f64,
    ) -> Result<Self> {
        let (earth, seam) = (Geodesic::wgs84(), Seam::of(cols, width));
        let latitudes = collect((0..rows).map(latitude))?;
        let width = match seam {
            Seam::Apart => width,
            Seam::Beside => 360.0 / cols as f64,
            Seam::Repeated => 360.0 / (cols - 1) as f64,
        };
        let (mut lengths, mut least) = ([const { Vec::new() }; 5], [f64::INFINITY; 5]);
        for (shape, [down, right]) in SHAPES.into_iter().enumerate() {
            lengths[shape] = filled(REACH + rows.next_multiple_of(SIDE), LEAST_LENGTH)?;
            for (row, length) in lengths[shape][REACH..][..rows].iter_mut().enumerate() {
                let [from, to] = [row, row + down].map(|row| latitude(row).clamp(-90.0, 90.0));
                *length =
                    trimmed(earth.inverse(from, 0.0, to, right as f64 * width)).max(LEAST_LENGTH);
                least[shape] = least[shape].min(*length);
            }
        }
        Ok(Self {
            latitudes,
            width,
            even_rows: None,
            seam,
            lengths,
            least,
        })
    }

    /// The lengths of the moves by one offset from `row` and the rows below it, to the end of its tile at least.
    #[inline(always)]
    pub fn lengths(&self, row: usize, offset: Offset3) -> &[f64] {
        &self.lengths[shape(offset)][(REACH + row).wrapping_add_signed(offset[1].min(0).into())..]
    }

    /// The length of a move from `row` across the seam. If the last column repeats the first, the move
    /// covers one column less than its offset says.
    pub fn length_across_seam(&self, row: usize, offset @ [_, down, right]: Offset3) -> f64 {
        match [0, down, right - right.signum()] {
            _ if self.seam != Seam::Repeated || down.abs() == 2 => self.lengths(row, offset)[0],
            [0, 0, 0] => LEAST_LENGTH,
            shorter => self.lengths(row, shorter)[0],
        }
    }

    /// The height and width of a row's cells. The height is the step to the next row. Where a pole cuts
    /// the last row's step short, it is the step from the row before.
    pub fn cell_size(&self, row: usize) -> (f64, f64) {
        let down = match self.latitudes[..=row] {
            [.., before, own]
                if (2.0 * own - before).abs() > 90.0 && row + 1 == self.latitudes.len() =>
            {
                -1
            }
            _ => 1,
        };
        (
            self.lengths(row, [0, down, 0])[0],
            self.lengths(row, [0, 0, 1])[0],
        )
    }

    /// How many columns it takes to go round the earth, if a map of `cols` columns does.
    pub fn period(&self, cols: usize) -> Option<usize> {
        match self.seam {
            Seam::Apart => None,
            Seam::Beside => Some(cols),
            Seam::Repeated => Some(cols - 1),
        }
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

/// Rounds a length to 33 binary digits. The digits below those depend on how a platform rounds its sines.
pub(crate) fn trimmed(length: f64) -> f64 {
    f64::from_bits((length.to_bits() + (1 << 19)) >> 20 << 20)
}
