//! The cells of a route.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridwave::Cell;

use super::{OutputFormat, npy, write_atomically};
use crate::error::{bail, path_name};
use crate::georef::tidy;
use crate::progress::Progress;
use crate::{Georef, Result, memory};

/// Writes a route's cells as `.csv` (with x and y where the map has them), `.txt` or `.npy`.
pub fn save_route(
    path: &Path,
    cells: &[Cell],
    georef: Option<&Georef>,
    inputs: &[PathBuf],
    progress: Progress,
) -> Result<()> {
    match OutputFormat::of(path)? {
        OutputFormat::Csv => write_atomically(path, inputs, progress, |out| {
            writeln!(out, "row,col{}", if georef.is_some() { ",x,y" } else { "" })?;
            write_lines(cells, georef, out)
        }),
        OutputFormat::Txt => {
            write_atomically(path, inputs, progress, |out| write_lines(cells, None, out))
        }
        OutputFormat::Npy => {
            let pairs = memory::collect(cells.iter().map(|&(row, col)| [row as i64, col as i64]))?;
            write_atomically(path, inputs, progress, |out| {
                npy::write_array(pairs.as_flattened(), &[cells.len(), 2], out)
            })
        }
        _ => bail!(
            Option,
            "{} can't hold a route's cells; end the name in .csv, .txt or .npy",
            path_name(path)
        ),
    }
}

fn write_lines(cells: &[Cell], georef: Option<&Georef>, out: &mut impl Write) -> io::Result<()> {
    cells.iter().try_for_each(
        |&(row, col)| match georef.map(|georef| georef.xy((row, col))) {
            Some((x, y)) => writeln!(out, "{row},{col},{},{}", tidy(x), tidy(y)),
            None => writeln!(out, "{row},{col}"),
        },
    )
}
