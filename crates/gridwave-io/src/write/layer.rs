//! A result with one value for each cell.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridwave::{Field, Grid, UNREACHED, Values};

use super::table::{Style, write_table};
use super::{OutputFormat, asc, geotiff, npy, write_atomically};
use crate::error::{bail, path_name};
use crate::{Georef, Result};

/// Esri's codes for the moves, by row and column. East is 1, and they double clockwise.
const D8: [[u8; 3]; 3] = [[32, 64, 128], [16, 0, 1], [8, 4, 2]];

/// A field, its labels, its directions, or the slack of every cell, ready to be written.
pub struct Layer<'a> {
    pub(super) grid: &'a Grid,
    pub(super) cells: Cells<'a>,
}

pub(super) enum Cells<'a> {
    Steps(&'a [i32]),
    Distances(&'a [f64]),
    Slack(&'a [f64]),
    Nearest(Vec<i32>),
    Directions {
        moves: &'a [[i8; 2]],
        field: Values<'a>,
    },
}

impl<'a> Layer<'a> {
    /// The values of a distance field.
    pub fn field(field: &'a Field) -> Layer<'a> {
        let cells = match field.values() {
            Values::Int(steps) => Cells::Steps(steps),
            Values::Float(distances) => Cells::Distances(distances),
        };
        Layer {
            grid: field.grid(),
            cells,
        }
    }

    /// The index of each cell's source.
    pub fn nearest(field: &'a Field) -> Result<Layer<'a>> {
        Ok(Layer {
            grid: field.grid(),
            cells: Cells::Nearest(field.nearest()?),
        })
    }

    /// Each cell's next move toward its source.
    pub fn directions(field: &'a Field) -> Result<Layer<'a>> {
        Ok(Layer {
            grid: field.grid(),
            cells: Cells::Directions {
                moves: field.directions()?,
                field: field.values(),
            },
        })
    }

    /// The slack of every cell, with NaN in walls.
    pub fn slack(grid: &'a Grid, values: &'a [f64]) -> Result<Layer<'a>> {
        if values.len() != grid.rows() * grid.cols() {
            bail!(
                Option,
                "{} slack values don't fit a map of {} x {} cells",
                values.len(),
                grid.rows(),
                grid.cols()
            );
        }
        Ok(Layer {
            grid,
            cells: Cells::Slack(values),
        })
    }

    /// Writes numbers between spaces, with `#` for a wall and `-` for an unreached cell.
    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        write_table(self, &Style::PRINTED, out)
    }

    /// Writes the data format that the path's extension names, whole or not at all, and never over an input.
    pub fn save(&self, path: &Path, georef: Option<&Georef>, inputs: &[PathBuf]) -> Result<()> {
        match OutputFormat::of(path)? {
            OutputFormat::Npy => write_atomically(path, inputs, |out| npy::write_layer(self, out)),
            OutputFormat::Csv => write_atomically(path, inputs, |out| {
                write_table(self, &self.csv_style(), out)
            }),
            OutputFormat::Txt => write_atomically(path, inputs, |out| self.print(out)),
            OutputFormat::Asc => asc::save(self, path, georef, inputs),
            OutputFormat::GeoTiff => {
                write_atomically(path, inputs, |out| geotiff::write(self, georef, out))
            }
            OutputFormat::Png | OutputFormat::Gif => {
                bail!(
                    Option,
                    "{} names a picture, but this is data; end the name in .npy, .csv, .txt, .asc or .tif",
                    path_name(path)
                )
            }
        }
    }

    fn csv_style(&self) -> Style<'static> {
        let none = match self.cells {
            Cells::Steps(_) | Cells::Distances(_) => "inf",
            Cells::Slack(_) => "nan",
            Cells::Nearest(_) | Cells::Directions { .. } => "-1",
        };
        Style {
            separator: b',',
            wall: none,
            unreached: none,
            ..Style::PRINTED
        }
    }

    pub(super) fn holds_floats(&self) -> bool {
        matches!(self.cells, Cells::Distances(_) | Cells::Slack(_))
    }

    /// A cell's value as one number, or nothing in a wall or an unreached cell.
    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<f64> {
        match &self.cells {
            Cells::Steps(steps) => (steps[index] != UNREACHED).then(|| steps[index].into()),
            Cells::Distances(distances) => {
                Some(distances[index]).filter(|distance| distance.is_finite())
            }
            Cells::Slack(slack) => Some(slack[index]).filter(|slack| !slack.is_nan()),
            Cells::Nearest(sources) => (sources[index] >= 0).then(|| sources[index].into()),
            Cells::Directions { moves, field } => {
                let reached = match field {
                    Values::Int(steps) => steps[index] != UNREACHED,
                    Values::Float(distances) => distances[index].is_finite(),
                };
                let [down, right] = moves[index].map(|step| (step + 1) as usize);
                reached.then(|| D8[down][right].into())
            }
        }
    }

    /// The usual no-data value, unless a cell holds it, even when read in single precision.
    pub(super) fn no_data(&self) -> f64 {
        let values =
            || (0..self.grid.rows() * self.grid.cols()).filter_map(|index| self.get(index));
        let is_free = |candidate: &f64| values().all(|value| value as f32 != *candidate as f32);
        match self.cells {
            Cells::Nearest(_) => -1.0,
            Cells::Directions { .. } => 255.0,
            Cells::Steps(_) => Some(-9999.0).filter(is_free).unwrap_or(UNREACHED.into()),
            _ => Some(-9999.0).filter(is_free).unwrap_or(f32::MIN.into()),
        }
    }

    /// Where to put a map that has no coordinates: its bottom left corner at the origin.
    pub(super) fn default_transform(&self) -> [f64; 6] {
        let (height, width) = self.grid.cell_size();
        [
            0.0,
            width,
            0.0,
            height * self.grid.rows() as f64,
            0.0,
            -height,
        ]
    }
}
