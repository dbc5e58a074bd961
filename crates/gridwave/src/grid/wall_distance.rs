//! How far each cell is from a wall, in a straight line.

use super::envelope::Envelope;
use super::nearest::{HEX_PITCH, in_heights};
use super::{Globe, Grid};
use crate::memory::{collect, filled, zeroed};
use crate::plan::Features;
use crate::simd::with_simd;
use crate::{Hex, Result};

impl Grid {
    /// For each cell, in row order, the exact straight distance from its centre to the nearest
    /// wall's, in the unit of the cell size. It is 0 in walls, and +∞ on a map that has none. The
    /// map's edge is no wall. The [moves](Grid::with_moves) say whether cells are squares, hexagons or voxels.
    /// On a map in degrees it is the geodesic on WGS 84, in metres, and may cross the seam or a pole.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["#..", "..."])?;
    /// assert_eq!(grid.wall_distance()?, [0.0, 1.0, 4.0, 1.0, 2.0, 5.0].map(f64::sqrt));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn wall_distance(&self) -> Result<Vec<f64>> {
        let moves = self.lattice();
        Features::NONE.check(self, moves)?;
        if self.wrap().is_some() {
            return self.wall_distance_across_seams();
        } else if let Some(globe) = Globe::new(self)? {
            return globe.wall_distance(self);
        } else if let Some(hex) = moves.hex_layout() {
            return self.wall_distance_among(hex);
        }
        let (layout, [depth, height, width]) = (self.terrain().layout, self.sides());
        let mut distances: Vec<f64> = zeroed(layout.cells())?;
        let layer_cells = layout.layer_rows() * layout.cols;
        let mut envelope = Envelope::new(layout.cols, in_heights(width, height), height, false)?;
        for (layer, cells) in distances.chunks_exact_mut(layer_cells).enumerate() {
            self.scan_columns(layer * layout.layer_rows(), cells, |_, gaps, line| {
                envelope.measure(gaps, line);
                Ok(())
            })?;
        }
        if moves.joins_layers() {
            let mut envelope =
                Envelope::new(self.layers(), in_heights(depth, height), height, false)?;
            along_axis(&mut distances, layer_cells, self.layers(), |gaps, line| {
                gaps.iter_mut().for_each(|gap| *gap /= height);
                envelope.measure(gaps, line);
            })?;
        }
        Ok(distances)
    }

    /// Calls `visit` with the number of each row of the layer that starts at `top`, last first, and with the row and
    /// the column of each of its cells' nearest wall. The layer has a rim of wall, one cell wide, which is visited too.
    pub(crate) fn scan_nearest_walls(
        &self,
        top: usize,
        [height, width]: [f64; 2],
        mut visit: impl FnMut(i32, &[[i32; 2]]) -> Result<()>,
    ) -> Result<()> {
        let (cols, end) = (self.cols(), top + self.layer_rows());
        let mut envelope = Envelope::new(cols + 2, in_heights(width, height), height, false)?;
        let (mut rimmed, mut places) = (zeroed(cols + 2)?, zeroed(cols + 2)?);
        let rim = |row: i32| collect((-1..=cols as i32).map(|col| [row, col]));
        let mut walls = rim(end as i32)?;
        visit(end as i32, &walls)?;
        // For each column, the row of its nearest wall, and the last row of wall that the scan has met.
        let (mut rows, mut below) = (filled(cols + 2, 0)?, filled(cols + 2, end as i32)?);
        self.scan_columns(
            top,
            &mut zeroed(self.layer_rows() * cols)?,
            |row, gaps, _| {
                let to_rim = (row + 1 - top).min(end - row) as f64;
                (rimmed[1..].iter_mut().zip(gaps))
                    .for_each(|(least, gap)| *least = gap.min(to_rim));
                for ((nearest, below), &gap) in rows.iter_mut().zip(&mut below).zip(&rimmed) {
                    let above = row as i32 - gap as i32;
                    *below = if gap == 0.0 { above } else { *below };
                    *nearest = if *below - row as i32 == gap as i32 {
                        *below
                    } else {
                        above
                    };
                }
                envelope.locate(&rimmed, &mut places);
                for (wall, &place) in walls.iter_mut().zip(&places) {
                    *wall = [rows[place as usize], place as i32 - 1];
                }
                visit(row as i32, &walls)
            },
        )?;
        visit(top as i32 - 1, &rim(top as i32 - 1)?)
    }

    /// The distance from each voxel's centre to the nearest wall's cube.
    pub(super) fn distance_to_cubes(&self) -> Result<Vec<f64>> {
        let mut distances = self.to_costs()?;
        for cell in &mut distances {
            *cell = if cell.is_finite() { f64::INFINITY } else { 0.0 };
        }
        // The distances grow by one axis at a time. The nearest point of a cube in another place along the
        // axis lies on a face between two voxels, so the candidates are those faces and the voxel's own value.
        let mut stride = 1;
        let lengths = [self.layers(), self.layer_rows(), self.cols()];
        for (len, side) in lengths.into_iter().zip(self.sides()).rev() {
            let (mut faces, mut envelope) = (
                filled(len, f64::INFINITY)?,
                Envelope::new(len, side, 1.0, true)?,
            );
            along_axis(&mut distances, stride, len, |own, line| {
                for (face, pair) in faces.iter_mut().zip(own.windows(2)) {
                    *face = pair[0].min(pair[1]);
                }
                envelope.measure(&faces, line);
                for (distance, own) in line.iter_mut().zip(own) {
                    *distance = own.min(*distance);
                }
            })?;
            stride *= len;
        }
        Ok(distances)
    }

    /// Calls `visit` with each row of the layer that starts at `top`, last first. It gets the row's number,
    /// how many rows each of its cells is from the nearest wall in its column, and the row's part of `scratch`.
    pub(super) fn scan_columns(
        &self,
        top: usize,
        scratch: &mut [f64],
        mut visit: impl FnMut(usize, &[f64], &mut [f64]) -> Result<()>,
    ) -> Result<()> {
        let (cols, level) = (self.cols(), crate::tuning::get().level);
        let (mut open, mut gaps) = (zeroed(cols)?, filled(cols, f64::INFINITY)?);
        // The way down finds the nearest wall above, and the way back up compares that with the one below.
        for (row, line) in (top..).zip(scratch.chunks_exact_mut(cols)) {
            self.terrain().read_row(row, &mut open);
            with_simd!(level, _simd => for ((gap, above), &is_open) in gaps.iter_mut().zip(line).zip(&open) {
                *gap = if is_open { *gap + 1.0 } else { 0.0 };
                *above = *gap;
            });
        }
        for (row, line) in scratch.chunks_exact_mut(cols).enumerate().rev() {
            with_simd!(level, _simd => for (gap, &above) in gaps.iter_mut().zip(&*line) {
                *gap = if above < *gap + 1.0 { above } else { *gap + 1.0 };
            });
            visit(top + row, &gaps, line)?;
        }
        Ok(())
    }

    /// Hexagons are shifted by half a cell in every second line. On a map with twice the cells along those
    /// lines, each centre is a whole cell, so the method for squares applies.
    pub(super) fn wall_distance_among(&self, hex: Hex) -> Result<Vec<f64>> {
        let (layout, side) = (self.terrain().layout, self.meta.cell_size.0);
        let (tall, wide) = if hex.shifts_rows() { (1, 2) } else { (2, 1) };
        let centre = |cell @ (row, col): (usize, usize)| match hex.shifts_rows() {
            true => (
                row,
                2 * col + usize::from(hex.shifts(layout.position(cell)[1])),
            ),
            false => (2 * row + usize::from(hex.shifts(col)), col),
        };
        let mut halves = Self::from_fn(tall * layout.rows, wide * layout.cols, |half| {
            let cell = (half.0 / tall, half.1 / wide);
            centre(cell) != half || self.is_open(cell)
        })?;
        halves.set_layers(layout.layers())?;
        let length = |parts| side * if parts == 2 { 0.5 } else { HEX_PITCH };
        halves.meta.cell_size = (length(tall), length(wide));
        let (all, mut distances) = (halves.wall_distance()?, zeroed(layout.cells())?);
        for (distance, cell) in distances.iter_mut().zip(layout.all_cells()) {
            *distance = all[halves.terrain().layout.index(centre(cell))];
        }
        Ok(distances)
    }
}

/// Replaces each line of `len` values that lie `stride` apart. `measure` gets a copy of the old line, and
/// writes the new one.
fn along_axis(
    values: &mut [f64],
    stride: usize,
    len: usize,
    mut measure: impl FnMut(&mut [f64], &mut [f64]),
) -> Result<()> {
    let (mut old, mut new) = (zeroed(len)?, zeroed(len)?);
    for block in values.chunks_exact_mut(stride * len) {
        for first in 0..stride {
            let places = || (first..).step_by(stride);
            places()
                .zip(&mut old)
                .for_each(|(at, old)| *old = block[at]);
            measure(&mut old, &mut new);
            places().zip(&new).for_each(|(at, new)| block[at] = *new);
        }
    }
    Ok(())
}
