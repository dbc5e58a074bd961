//! What one place turns out to be: typed cells, a list, a raster or vectors.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gridwave::{Cell, Grid};
use gridwave_formats::{
    Error, Georef, Input, Located, Map, Message, Place, Result, Table, bail, memory, quoted,
};

use crate::{Patches, vectors};

/// Formats of vectors that we don't read.
const FOREIGN: [&str; 8] = ["shp", "gpkg", "kml", "kmz", "gpx", "gml", "fgb", "parquet"];

#[derive(Default)]
pub(crate) struct Found {
    pub patches: Patches,
    /// The listed cells where the walker can't stand, each with its place in the file.
    pub blocked: HashMap<Cell, Entry>,
    /// The names of features, each with the places of its cells among the patches'.
    pub names: Vec<(String, Range<usize>)>,
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Message>,
}

/// How the places of a file become patches.
#[derive(Clone, Default)]
pub struct Grouping {
    /// The property or column that names them. Places that share a name are one patch.
    pub id: Option<String>,
    /// Whether each needs all its cells, as in a matrix. Otherwise a cell that several cover goes to the first.
    pub keeps_overlaps: bool,
}

/// A line or a feature of a file.
pub(crate) struct Entry {
    pub name: String,
    pub line: Option<usize>,
}

impl Entry {
    pub fn blame(&self, error: Error) -> Error {
        self.line
            .into_iter()
            .fold(error.within(&self.name), Error::with_line)
    }
}

impl Found {
    /// Masks, lines and polygons give only cells that are open on `walkable`.
    ///
    /// With an `id`, cells that share one are one patch, and a typed place is its own ID.
    pub fn of(place: &Place, map: &Map, walkable: &Grid, grouping: &Grouping) -> Result<Found> {
        if let Place::File(path) = place {
            return Found::in_file(path, map, walkable, grouping);
        }
        let name = place.to_string();
        Found::located(
            map.resolve(place)?,
            walkable,
            grouping.id.as_ref().map(|_| |_| name.clone()),
        )
    }

    fn in_file(path: &Path, map: &Map, walkable: &Grid, grouping: &Grouping) -> Result<Found> {
        let id = grouping.id.as_deref();
        let (input, bytes) = (Input::Path(path), gridwave_formats::read_file(path)?);
        let in_file = |error: Error| error.in_file(input);
        refuse_foreign(path).map_err(in_file)?;
        let text = map.text_of(&bytes).unwrap_or_default();
        if let Some(mut found) =
            vectors::find(&text, walkable, map.georef(), grouping).map_err(in_file)?
        {
            let named = found
                .warnings
                .into_iter()
                .map(|warning| warning.within(input.name()));
            found.warnings = named.collect();
            found.inputs = input.paths();
            return Ok(found);
        }
        let mut located = map.resolve_bytes(input, &bytes, id.is_some())?;
        let ids = id
            .map(|name| ids_of(&mut located, &text, name))
            .transpose()
            .map_err(in_file)?;
        Found::located(
            located,
            walkable,
            ids.map(|ids| move |at: usize| ids.of(at)),
        )
    }

    fn located(
        mut located: Located,
        walkable: &Grid,
        id_of: Option<impl Fn(usize) -> String>,
    ) -> Result<Found> {
        let mut found = Found {
            inputs: located.inputs,
            warnings: located.warnings,
            ..Found::default()
        };
        for (&cell, &line) in located.cells.iter().zip(&located.lines) {
            found.note(cell, walkable, || Entry {
                name: format!("line {line}"),
                line: Some(line),
            });
        }
        let is_kept = |cell| !located.is_mask || walkable.is_open(cell);
        let Some(id_of) = id_of else {
            located.cells.retain(|&cell| is_kept(cell));
            found.patches = Patches::of_cells(located.cells)?;
            return Ok(found);
        };
        for (at, &cell) in located.cells.iter().enumerate() {
            found
                .patches
                .add(Some(&id_of(at)), is_kept(cell).then_some(cell))?;
        }
        // The cells of a raster's patch are one place.
        found.patches.joined *= usize::from(!located.is_mask);
        Ok(found)
    }

    /// Remembers where a cell is listed, if an error may come to be about it.
    pub fn note(&mut self, cell: Cell, walkable: &Grid, entry: impl FnOnce() -> Entry) {
        if !walkable.is_open(cell) {
            self.blocked.entry(cell).or_insert_with(entry);
        }
    }
}

/// The cells of a text of vectors, in no groups. This is the reader's [`PickVectors`](gridwave_formats::PickVectors).
pub fn pick_vectors(
    text: &str,
    grid: &Grid,
    georef: Option<&Georef>,
) -> Result<Option<(Vec<Cell>, Vec<Message>)>> {
    let found = vectors::find(text, grid, georef, &Grouping::default())?;
    Ok(found.map(|found| (found.patches.cells, found.warnings)))
}

fn refuse_foreign(path: &Path) -> Result<()> {
    let is = |name: &&str| {
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case(name))
    };
    match FOREIGN.into_iter().find(is) {
        Some(name) => bail!(
            Format,
            "vectors are read as GeoJSON or CSV, not .{name}; convert the file with ogr2ogr -t_srs EPSG:4326 NAME.geojson"
        ),
        None => Ok(()),
    }
}

/// The ID of each cell of a file.
enum Ids {
    Values(Vec<f64>),
    Texts(Vec<String>),
}

impl Ids {
    fn of(&self, at: usize) -> String {
        match self {
            Ids::Values(values) => values[at].to_string(),
            Ids::Texts(texts) => texts[at].clone(),
        }
    }
}

/// A raster's cells are put in the order of their values, so that its patches are.
fn ids_of(located: &mut Located, text: &str, name: &str) -> Result<Ids> {
    if located.is_mask {
        if name != "value" {
            bail!(
                Option,
                "a raster has no {}; set `id` to value",
                quoted(name)
            );
        }
        let values = located.values.iter().copied();
        let mut pairs = memory::collect(values.zip(located.cells.iter().copied()))?;
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        located.cells = memory::collect(pairs.iter().map(|pair| pair.1))?;
        return memory::collect(pairs.iter().map(|pair| pair.0)).map(Ids::Values);
    }
    let Some(table) = Table::find(text, &[&["row"], &["col", "column"]]) else {
        bail!(
            Option,
            "the list has no column for `id`; start it with a header, such as row,col,name"
        );
    };
    let (column, mut texts) = (table.id_column(name)?, Vec::new());
    table.for_each_row(|row| match located.lines.binary_search(&row.line()) {
        Ok(_) => memory::push(&mut texts, row.text(column)?.to_owned()),
        Err(_) => Ok(()),
    })?;
    if texts.len() != located.cells.len() {
        bail!(
            Format,
            "some lines have no `id` of their own; keep each row on one line"
        );
    }
    Ok(Ids::Texts(texts))
}
