//! All that needs gridwave-vector. A build without it has `no_vectors.rs` in this one's place.

use std::path::Path;

use gridwave::Grid;
use gridwave_io::{Georef, Message, Result, write_atomically};
use gridwave_vector::{GeoJsonWriter, Origin, Vectors};

pub(crate) use gridwave_vector::metres_per_unit;

use crate::answer::Features;
use crate::found::{Entry, Found};
use crate::{Basemap, Progress};

/// The cells of each feature, unless the text holds no vectors.
pub(crate) fn find(
    text: &str,
    walkable: &Grid,
    georef: Option<&Georef>,
    id: Option<&str>,
) -> Result<Option<Found>> {
    let Some(vectors) = Vectors::parse(text, id)? else {
        return Ok(None);
    };
    let (picks, mut found) = (vectors.pick(walkable, georef)?, Found::default());
    for feature in picks.features {
        let (origin, id) = (feature.origin, feature.id.as_deref());
        let line = match origin {
            Origin::Line(line) => Some(line),
            Origin::Feature(_) => None,
        };
        for &cell in &feature.points {
            found.note(cell, walkable, || Entry {
                name: origin.with_id(id),
                line,
            });
        }
        found
            .patches
            .add(id, feature.points.into_iter().chain(feature.covered))?;
    }
    found.warnings = picks.warnings;
    Ok(Some(found))
}

/// Checks that GeoJSON can place this map, and gives any warning about that.
pub(crate) fn check(georef: Option<&Georef>) -> Result<Option<Message>> {
    Ok(GeoJsonWriter::new(georef)?.warning())
}

pub(crate) fn save(
    map: &Basemap,
    features: Features,
    path: &Path,
    progress: Progress,
) -> Result<()> {
    let mut writer = GeoJsonWriter::new(map.georef())?;
    match features {
        Features::Route(Some(route)) => writer.add_route(route.cells(), route.cost())?,
        Features::Route(None) => {}
        Features::Levels(values, levels) => writer.add_levels(values, levels, progress)?,
    }
    write_atomically(path, map.inputs(), progress, |out| writer.write(out))
}
