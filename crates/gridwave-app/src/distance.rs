//! Distance fields.

use std::path::Path;
use std::sync::Arc;

use gridwave::{Cell, Distance, Field, Travel};
use gridwave_io::{Layer, Result, bail, memory};
use gridwave_picture::Picture;
use serde::Serialize;

use crate::json::Number;
use crate::options::{Words, with_given, with_options};
use crate::text::{counted, rounded};
use crate::{Answer, Basemap, Medium, Progress, SearchOptions, UNWATCHED};

pub struct DistanceRequest {
    pub map: Basemap,
    pub options: SearchOptions,
    pub sources: Sources,
}

pub enum Sources {
    Listed {
        /// Each cell with its start value, in the order that numbers them.
        cells: Vec<(Cell, f64)>,
        travel: Option<Travel>,
        limit: Option<f64>,
    },
    /// Every reached cell of another field, starting at its value times `-factor`.
    Flee {
        from: Arc<Field<'static>>,
        factor: f64,
    },
}

impl DistanceRequest {
    #[inline]
    pub fn query<'a>(&'a self, progress: Progress<'a>) -> Result<Distance<'a>> {
        Ok(match &self.sources {
            Sources::Listed {
                cells,
                travel,
                limit,
            } => {
                let query =
                    Distance::new(&self.map.grid).sources_with_starts(cells.iter().copied());
                with_given!(with_options!(query, self.options, progress), travel: *travel, limit: *limit)
            }
            // The other field's query has the options already.
            Sources::Flee { from, factor } => from.flee_query(*factor)?.progress(progress),
        })
    }

    pub fn gives_integers(&self) -> bool {
        // A flee field is float whatever its factor, so that its type doesn't hang on a value.
        matches!(self.sources, Sources::Listed { .. })
            && self
                .query(UNWATCHED)
                .is_ok_and(|query| query.gives_integers())
    }

    /// The sources, in the order that `nearest` counts them.
    pub fn source_cells(&self) -> Result<Vec<Cell>> {
        match &self.sources {
            Sources::Listed { cells, .. } => memory::collect(cells.iter().map(|&(cell, _)| cell)),
            Sources::Flee { from, .. } => {
                let [rows, cols] = self.map.shape();
                let all = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
                memory::collect(all.filter(|&cell| from.get(cell).is_some()))
            }
        }
    }
}

/// What is saved of a field.
#[derive(Clone, Copy, PartialEq)]
pub enum FieldPart {
    Values,
    Nearest,
    Directions,
}

impl FieldPart {
    pub const WORDS: Words<FieldPart> = &[
        ("values", FieldPart::Values),
        ("nearest", FieldPart::Nearest),
        ("directions", FieldPart::Directions),
    ];
}

#[derive(Clone, Copy)]
pub struct FieldAnswer<'a> {
    pub request: &'a DistanceRequest,
    pub field: &'a Field<'a>,
    pub part: FieldPart,
}

#[derive(Serialize)]
struct FieldReport {
    rows: usize,
    cols: usize,
    reached: usize,
    unreached: usize,
    max: Option<Number>,
}

impl FieldAnswer<'_> {
    pub fn report(&self) -> impl Serialize {
        let (field, reached) = (self.field, self.field.reached());
        FieldReport {
            rows: field.rows(),
            cols: field.cols(),
            reached,
            unreached: field.grid().open_count() - reached,
            max: field.max().map(Number),
        }
    }

    pub fn summary(&self) -> String {
        let open = counted(self.field.grid().open_count(), "open cell");
        let text = format!("Reached {} of {open}", self.field.reached());
        match self.field.max() {
            Some(max) => format!("{text}, the farthest at {}", rounded(max)),
            None => text,
        }
    }
}

impl Answer for FieldAnswer<'_> {
    fn map(&self) -> &Basemap {
        &self.request.map
    }

    fn draw(&self, medium: Medium, _progress: Progress) -> Result<Vec<u8>> {
        if self.part != FieldPart::Values {
            bail!(Option, "`part` must be \"values\" for a picture");
        }
        let (sources, in_steps) = match &self.request.sources {
            Sources::Listed { cells, .. } => (
                self.request.source_cells()?,
                cells.iter().all(|&(_, start)| start == 0.0) && self.request.gives_integers(),
            ),
            Sources::Flee { .. } => (Vec::new(), false),
        };
        let unit = self.map().unit().or(in_steps.then_some("steps"));
        medium.render(
            Picture::field(&self.map().grid, self.field.values())
                .clearance(self.field.grid())
                .sources(&sources)
                .unit(unit.unwrap_or_default())
                .title(&self.summary()),
        )
    }

    fn save_data(&self, path: &Path, _progress: Progress) -> Result<()> {
        let layer = match self.part {
            FieldPart::Values => Layer::field(self.field),
            FieldPart::Nearest => Layer::nearest(self.field)?,
            FieldPart::Directions => Layer::directions(self.field)?,
        };
        self.map().save(layer, path)
    }
}
