//! What stands in for `vectors.rs` in a build without gridwave-vector, such as the browser's.

use std::path::Path;

use gridwave::Grid;
use gridwave_formats::{Georef, Result, bail};

use crate::answer::Features;
use crate::found::{Found, Grouping};
use crate::{Basemap, Progress};

pub(crate) fn find(_: &str, _: &Grid, _: Option<&Georef>, _: &Grouping) -> Result<Option<Found>> {
    Ok(None)
}

pub(crate) fn check(_: Option<&Georef>) -> Result<()> {
    bail!(
        Option,
        "this build writes no GeoJSON; choose another format"
    )
}

pub(crate) fn save(map: &Basemap, _: Features, _: &Path, _: Progress) -> Result<()> {
    check(map.georef())
}
