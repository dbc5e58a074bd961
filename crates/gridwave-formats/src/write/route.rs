//! The cells of a route.

use std::io::Write;
use std::path::{Path, PathBuf};

use gridwave::Cell;

use super::{OutputFormat, npy, write_atomically};
use crate::error::{bail, path_name};
use crate::georef::round_for_display;
use crate::progress::Progress;
use crate::{Georef, Result, Shape, memory};

/// Writes a route's cells as `.csv` (with x and y where the map has them), `.txt` or `.npy`.
pub fn save_route(
    path: &Path,
    cells: &[Cell],
    shape: Shape,
    georef: Option<&Georef>,
    inputs: &[PathBuf],
    progress: Progress,
) -> Result<()> {
    match OutputFormat::of(path)? {
        format @ (OutputFormat::Csv | OutputFormat::Txt) => {
            let is_csv = format == OutputFormat::Csv;
            write_atomically(path, inputs, progress, |out| {
                if is_csv {
                    let point = if georef.is_some() { ",x,y" } else { "" };
                    writeln!(out, "{}{point}", shape.axes().join(","))?;
                }
                for &cell in cells {
                    write!(out, "{}", shape.position(cell))?;
                    if is_csv && let Some((x, y)) = georef.map(|georef| georef.xy(cell)) {
                        write!(out, ",{},{}", round_for_display(x), round_for_display(y))?;
                    }
                    writeln!(out)?;
                }
                Ok(())
            })
        }
        OutputFormat::Npy => {
            let width = shape.axes().len();
            let mut numbers = memory::with_capacity(cells.len() * width)?;
            for &cell in cells {
                numbers.extend(shape.position(cell).iter().map(|&index| index as i64));
            }
            write_atomically(path, inputs, progress, |out| {
                npy::write_array(
                    &numbers,
                    ('i', i64::to_le_bytes),
                    &[cells.len(), width],
                    out,
                )
            })
        }
        _ => bail!(
            Option,
            "{} can't hold a route's cells; end the name in .csv, .txt or .npy",
            path_name(path)
        ),
    }
}
