//! Esri ASCII grids, with their .prj files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Layer;
use super::atomic::{Draft, Writing, check_output, is_input};
use super::table::{Style, write_table};
use crate::error::{bail, path_name};
use crate::progress::poll;
use crate::{Georef, Result, decode_text, read_file};

/// Checks that the map can be written as an .asc, and gives the .prj to write beside it.
pub fn check(path: &Path, georef: Option<&Georef>, inputs: &[PathBuf]) -> Result<Option<String>> {
    if georef.is_some_and(|georef| !georef.is_north_up()) {
        bail!(
            Option,
            "can't write {}: an .asc can't hold a rotated or south-up map; write a .tif",
            path_name(path)
        );
    }
    let prj_path = path.with_extension("prj");
    // The map's own .prj already says the right thing.
    let prj = georef
        .and_then(|georef| georef.crs.as_ref()?.prj())
        .filter(|_| !is_input(&prj_path, inputs));
    if prj.is_some() {
        check_output(&prj_path, inputs)?;
    } else if prj_path.is_file() && !describes(&prj_path, georef)? {
        bail!(
            Option,
            "can't write {}: {} is not from this map, and would misplace it; remove that, or choose another name",
            path_name(path),
            path_name(&prj_path)
        );
    }
    Ok(prj.map(Into::into))
}

/// Whether a .prj file names a map's own coordinate system.
fn describes(prj: &Path, georef: Option<&Georef>) -> Result<bool> {
    let text = decode_text(&read_file(prj)?, Default::default())?.into_owned();
    let georef = georef.filter(|georef| georef.has_crs());
    Ok(georef.is_some_and(|georef| georef.shares_system_with(&georef.clone().with_wkt(text))))
}

pub fn save(
    raster: &Layer,
    path: &Path,
    georef: Option<&Georef>,
    inputs: &[PathBuf],
) -> Result<()> {
    let (prj, prj_path) = (check(path, georef, inputs)?, path.with_extension("prj"));
    // Both files are complete before either replaces an earlier one.
    let draft = |path, write| Draft::write(path, inputs, raster.progress, write);
    let grid = draft(path, Box::new(|out| write(raster, georef, out)))?;
    let write_prj =
        |text: String| -> Writing { Box::new(move |out| out.write_all(text.as_bytes())) };
    let prj = prj
        .map(|text| draft(&prj_path, write_prj(text)))
        .transpose()?;
    poll(raster.progress, 1.0)?;
    prj.map_or(Ok(()), Draft::publish)?;
    grid.publish()
}

fn write(raster: &Layer, georef: Option<&Georef>, out: &mut impl Write) -> io::Result<()> {
    let [left, width, _, top, _, down] = raster.transform(georef);
    let (rows, cols, height) = (raster.grid.rows(), raster.grid.cols(), -down);
    let bottom = bottom(top, height * rows as f64);
    writeln!(out, "ncols {cols}\nnrows {rows}")?;
    writeln!(out, "xllcorner {left}\nyllcorner {bottom}")?;
    if (height - width).abs() <= 1e-12 * width {
        writeln!(out, "cellsize {width}")?;
    } else {
        writeln!(out, "dx {width}\ndy {height}")?;
    }
    // GDAL takes a grid for integers unless it sees a decimal point.
    let no_data = match raster.holds_floats() {
        true => format!("{:?}", raster.no_data()?),
        false => raster.no_data()?.to_string(),
    };
    writeln!(out, "NODATA_value {no_data}")?;
    let infinity = format!("{:e}", crate::read::ASC_INFINITY);
    let style = Style {
        separator: b' ',
        wall: &no_data,
        unreached: &no_data,
        infinity: &infinity,
    };
    write_table(raster, &style, out)
}

/// The bottom edge with the fewest decimals that gives the same top edge, which is probably what the input had.
fn bottom(top: f64, map_height: f64) -> f64 {
    let exact = top - map_height;
    let mut rounded =
        (0..16).filter_map(|decimals| format!("{exact:.decimals$}").parse::<f64>().ok());
    rounded
        .find(|bottom| bottom + map_height == top)
        .unwrap_or(exact)
        + 0.0
}
