//! All that needs gridwave-vector. A build without it has `no_vectors.rs` in this one's place.

use std::path::Path;

use gridwave::Grid;
use gridwave_formats::{Georef, Result, memory, write_atomically};
use gridwave_vector::{GeoJsonWriter, Origin, Overlaps, Vectors};

use crate::answer::Features;
use crate::found::{Entry, Found, Grouping};
use crate::{Basemap, Progress};

/// The cells of each feature, unless the text holds no vectors.
pub(crate) fn find(
    text: &str,
    walkable: &Grid,
    georef: Option<&Georef>,
    grouping: &Grouping,
) -> Result<Option<Found>> {
    let Some(vectors) = Vectors::parse(text, grouping.id.as_deref())? else {
        return Ok(None);
    };
    let overlaps = if grouping.keeps_overlaps {
        Overlaps::ToAll
    } else {
        Overlaps::ToFirst
    };
    let (picks, mut found) = (vectors.pick(walkable, georef, overlaps)?, Found::default());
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
        let first = found.patches.cells.len();
        found
            .patches
            .add(id, feature.points.into_iter().chain(feature.covered))?;
        if let Some(name) = feature.name {
            memory::push(&mut found.names, (name, first..found.patches.cells.len()))?;
        }
    }
    found.warnings = picks.warnings;
    Ok(Some(found))
}

/// Checks that GeoJSON can place this map.
pub(crate) fn check(georef: Option<&Georef>) -> Result<()> {
    GeoJsonWriter::new(georef).map(drop)
}

pub(crate) fn save(
    map: &Basemap,
    features: Features,
    path: &Path,
    progress: Progress,
) -> Result<()> {
    let mut writer = GeoJsonWriter::new(map.georef())?;
    match features {
        Features::Route(Some(route), names) => {
            let cells = route.cells();
            let name = |given: Option<&str>, cell| {
                given.map_or_else(|| map.shape().position(cell).to_string(), String::from)
            };
            let names = [
                name(names[0], cells[0]),
                name(names[1], cells[cells.len() - 1]),
            ];
            writer.add_route(cells, route.cost(), names)?;
        }
        Features::Route(None, _) => {}
        Features::Levels(values, levels) => writer.add_levels(values, levels, progress)?,
    }
    write_atomically(path, map.inputs(), progress, |out| writer.write(out))
}
