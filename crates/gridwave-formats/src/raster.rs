//! Files read as plain numbers: arrival times and masks.

use std::path::{Path, PathBuf};

use crate::error::error;
use crate::read::{Content, Purpose, Request, Values};
use crate::samples::Samples;
use crate::{Format, Georef, Input, Map, Message, ReadOptions, Result, Shape};

/// A file's numbers as they are, not interpreted as walls or costs.
#[derive(Debug)]
pub struct Raster {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// The numbers in row order, with NaN for no-data.
    pub values: Vec<f64>,
    /// The raster's coordinates, if it has any.
    pub georef: Option<Georef>,
    /// Every file that was read for it.
    pub inputs: Vec<PathBuf>,
    /// What the user should know about how it was read.
    pub warnings: Vec<Message>,
}

/// Reads any format that holds numbers.
pub fn read_raster(input: Input, max_cells: Option<u64>) -> Result<Raster> {
    let options = ReadOptions {
        max_cells,
        ..ReadOptions::default()
    };
    let content = Request::new(input, &options, Purpose::Numbers)?.read()?;
    Raster::new(content, input)
}

impl Raster {
    fn new(mut content: Content, input: Input) -> Result<Raster> {
        Ok(Raster {
            rows: content.rows,
            cols: content.cols,
            values: take_numbers(&mut content, input)?.into_doubles()?,
            georef: content.georef,
            inputs: content.inputs,
            warnings: content.warnings,
        })
    }
}

/// Takes the numbers out of a content, and names the file in its warnings.
pub(crate) fn take_numbers(content: &mut Content, input: Input) -> Result<Samples> {
    content.name_warnings(input);
    match &mut content.values {
        Values::Numbers(samples) if content.format != Format::Ros => {
            Ok(std::mem::replace(samples, Samples::bytes(Vec::new())))
        }
        _ => Err(error!(
            Format,
            "a {} map is not a raster of numbers; give CSV, .npy, .asc, GeoTIFF or an image",
            content.format
        )
        .in_file(input)),
    }
}

impl Map {
    /// Reads a raster that has one number for each cell of this map.
    pub fn read_raster(&self, path: &Path) -> Result<Raster> {
        let input = Input::Path(path);
        let content = decode_overlay(input, &input.bytes()?, self.shape(), self.georef())?;
        Raster::new(content, input)
    }
}

/// Decodes a file of a map's shape, and lays it over the map by its coordinates if both have any.
pub(crate) fn decode_overlay(
    input: Input,
    bytes: &[u8],
    ours: Shape,
    georef: Option<&Georef>,
) -> Result<Content> {
    let (rows, cols) = (ours.all_rows(), ours.cols);
    // Leave room for a raster of the wrong shape, so that the error can give both shapes.
    let max_cells = (rows as u64 * cols as u64).max(1 << 22).saturating_mul(4);
    let options = ReadOptions {
        max_cells: Some(max_cells),
        ..ReadOptions::default()
    };
    let mut content = match Request::new(input, &options, Purpose::Numbers)?.decode(bytes) {
        Err(error) if error.kind() == crate::ErrorKind::TooLarge => return Err(error!(
            TooLarge,
            "the raster is far larger than the map, which is {ours}; resample it to the map's grid"
        )
        .in_file(input)),
        content => content?,
    };
    if let (Some(map), Some(own), Values::Numbers(samples)) =
        (georef, &content.georef, &mut content.values)
    {
        let alignment = own.laying_over(map).map_err(|error| error.in_file(input))?;
        if !alignment.is_identity() {
            *samples = samples.picked(alignment.indices())?;
            ((content.rows, content.cols), content.georef) =
                (alignment.shape, Some(map.clone().with_crs_of(Some(own))));
        }
    }
    let theirs = content.shape();
    // A flat file holds a stack's layers one below another.
    let is_flattened = theirs.layers.is_none() && (theirs.rows, theirs.cols) == (rows, cols);
    if theirs != ours && !is_flattened {
        let axes = ours.layers.map_or("", |_| "layers x ");
        let error = error!(
            Format,
            "the raster is {theirs}, but the map is {ours} ({axes}rows x columns); they must have the same shape"
        );
        return Err(error.in_file(input));
    }
    Ok(content)
}
