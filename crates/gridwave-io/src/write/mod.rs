//! Writes results as data files.

mod asc;
mod atomic;
mod deflate;
mod geotiff;
mod huffman;
mod layer;
mod npy;
mod route;
mod scratch;
mod table;

use std::path::{Path, PathBuf};

pub use atomic::{check_output, same_output, write_atomically};
pub use layer::{Layer, flat_directions};
pub use npy::save_matrix;
pub use route::save_route;

use crate::error::{bail, path_name};
use crate::input::extension;
use crate::{Georef, Result};

/// A format that results are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    /// A NumPy array.
    Npy,
    /// Numbers between commas.
    Csv,
    /// Numbers between spaces.
    Txt,
    /// An Esri ASCII grid.
    Asc,
    /// A GeoTIFF.
    GeoTiff,
    /// Lines or polygons in longitude and latitude.
    GeoJson,
    /// A still picture.
    Png,
    /// A picture that may be animated.
    Gif,
    /// A report, as one page.
    Html,
}

impl OutputFormat {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<OutputFormat> {
        Ok(match extension(path).as_str() {
            "npy" => OutputFormat::Npy,
            "csv" => OutputFormat::Csv,
            "txt" => OutputFormat::Txt,
            "asc" => OutputFormat::Asc,
            "tif" | "tiff" => OutputFormat::GeoTiff,
            "geojson" => OutputFormat::GeoJson,
            "png" => OutputFormat::Png,
            "gif" => OutputFormat::Gif,
            "html" | "htm" => OutputFormat::Html,
            _ => bail!(
                Option,
                "can't tell what to write to {}; end its name in .npy, .csv, .txt, .asc, .tif, .geojson, .png, .gif or .html",
                path_name(path)
            ),
        })
    }

    /// Whether the format holds pictures, not data.
    pub fn is_picture(self) -> bool {
        matches!(
            self,
            OutputFormat::Png | OutputFormat::Gif | OutputFormat::Html
        )
    }
}

/// Checks what [`check_output`] can't: that the path's format can place this map.
pub fn check_raster(path: &Path, georef: Option<&Georef>, inputs: &[PathBuf]) -> Result<()> {
    match OutputFormat::of(path)? {
        OutputFormat::Asc => asc::check(path, georef, inputs).map(drop),
        _ => Ok(()),
    }
}

/// What the user should know before a raster is saved at this path.
pub fn output_warning(path: &Path, georef: Option<&Georef>) -> Option<String> {
    let warnings = [crs_warning(path, georef), stale_files_warning(path)];
    warnings
        .into_iter()
        .flatten()
        .reduce(|one, other| format!("{one}. Also, {other}"))
}

/// GDAL prefers the overviews, statistics and mask beside a raster to what the raster says.
fn stale_files_warning(path: &Path) -> Option<String> {
    let (OutputFormat::Asc | OutputFormat::GeoTiff) = OutputFormat::of(path).ok()? else {
        return None;
    };
    let mut rasters = vec![path.to_owned(), atomic::behind_links(path)];
    rasters.dedup();
    let mut stale = Vec::new();
    for raster in rasters {
        for ending in [".ovr", ".aux.xml", ".aux", ".msk"] {
            let spellings = [ending.to_owned(), ending.to_uppercase()].map(|ending| {
                let mut name = raster.clone().into_os_string();
                name.push(ending);
                PathBuf::from(name)
            });
            stale.extend(
                spellings
                    .iter()
                    .find(|file| file.exists())
                    .map(|file| path_name(file)),
            );
        }
    }
    (!stale.is_empty()).then(|| {
        let (name, stale) = (path_name(path), stale.join(" and "));
        format!("GIS tools may show the old values of {name}, until you delete {stale}")
    })
}

/// A warning, if a raster saved at this path won't carry the map's coordinate system.
fn crs_warning(path: &Path, georef: Option<&Georef>) -> Option<String> {
    let crs = georef
        .and_then(|georef| georef.crs.as_ref())
        .filter(|crs| crs.is_defined());
    let name = path_name(path);
    match (OutputFormat::of(path).ok()?, crs) {
        (OutputFormat::Asc, Some(crs)) if crs.prj().is_none() => Some(format!(
            "{name} has the map's coordinates, but no .prj is written for its coordinate system; to keep that, write a .tif"
        )),
        (OutputFormat::Asc, None) if path.with_extension("prj").exists() => Some(format!(
            "the .prj beside {name} is not from this map; remove it unless it applies"
        )),
        (OutputFormat::GeoTiff, Some(crs)) if crs.keys().is_none() => Some(format!(
            "{name} has the map's coordinates but not its coordinate system, since the .prj is not WKT; to keep that, write an .asc"
        )),
        _ => None,
    }
}
