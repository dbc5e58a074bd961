//! CSV with a column for each coordinate.

use gridwave_io::{Result, Row, Table, bail, memory};

use super::{Feature, Geometry, Origin, Vectors};
use crate::system::System;

const OWN: [&[&str]; 2] = [&["x", "easting"], &["y", "northing"]];
const DEGREES: [&[&str]; 2] = [&["lon", "longitude", "lng", "long"], &["lat", "latitude"]];
const CELLS: [&[&str]; 2] = [&["row"], &["col", "column"]];

pub fn read(text: &str, id: Option<&str>) -> Result<Option<Vectors>> {
    // A saved route has its cells as well as its coordinates, and is read as a list of cells.
    if Table::find(text, &CELLS).is_some() {
        return Ok(None);
    }
    // Where a file has both pairs, its x and y may be in any system.
    let (table, names, system) = match (Table::find(text, &DEGREES), Table::find(text, &OWN)) {
        (Some(table), _) => (table, DEGREES, Some(System::wgs_84()?)),
        (None, Some(table)) => (table, OWN, None),
        (None, None) => return Ok(None),
    };
    let columns = [table.column(names[0])?, table.column(names[1])?];
    let id = id.map(|name| table.id_column(name)).transpose()?;
    let mut features = Vec::new();
    table.for_each_row(|row| memory::push(&mut features, feature(row, columns, id)?))?;
    if features.is_empty() {
        bail!(Place, "the file lists no point; write one to a line");
    }
    Ok(Some(Vectors { system, features }))
}

fn feature(row: &Row, [x, y]: [usize; 2], id: Option<usize>) -> Result<Feature> {
    Ok(Feature {
        origin: Origin::Line(row.line()),
        id: id
            .map(|column| row.text(column).map(String::from))
            .transpose()?,
        geometry: Geometry {
            points: vec![[row.number(x)?, row.number(y)?]],
            ..Geometry::default()
        },
    })
}
