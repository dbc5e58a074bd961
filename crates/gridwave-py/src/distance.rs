//! `gridwave.distance`.

use crate::arrays::{floats, shape_text};
use crate::error::{Result, bad_value, reserve};
use crate::field::Field;
use crate::keywords::{Keywords, Object, number};
use crate::output::Output;
use crate::places::Places;
use crate::search::{Progress, Search, UNWATCHED, configured, with_given};
use crate::site::Site;
use crate::values::Solution;
use gridwave::{Cell, Distance, Travel};
use pyo3::prelude::*;
use std::sync::Arc;

/// The cost of the cheapest route between every cell and its nearest source, as a Field.
///
/// `grid` is a boolean array (True is open), an array of costs, or a Grid. `sources` is a
/// (row, col), a sequence of them, a boolean mask, or "border".
///
/// start_values: what each source starts at: one number, one for each source, or an array of
///     the map's shape. They may be negative.
/// travel: "to" or "from" the sources, which matters under cost_model="enter".
/// limit: cells past this value are unreached, and are not searched.
/// dtype: int32 or float64. The default is int32 wherever the values are exact integers.
/// out: an array to write the values to.
///
/// help(gridwave) describes the options that every search has.
///
///     >>> gw.distance([[True, False, True], [True, True, True]], [(0, 0)]).values
///     array([[         0, 2147483647,          4],
///            [         1,          2,          3]], dtype=int32)
///     >>> gw.distance([[2, 4, 8]], [(0, 0)]).values
///     array([[0., 3., 9.]])
#[pyfunction]
#[pyo3(
    signature = (
        grid, sources, *, start_values=None, travel=None, limit=None, dtype=None, out=None,
        moves=None, diagonal=None, corners=None, cost_model=None, cell_size=None, clearance=None,
        threads=None, progress=None
    ),
    text_signature = "(grid, sources, *, start_values=None, travel='to', limit=None, dtype=None, \
        out=None, moves=4, diagonal=None, corners=None, cost_model='mean', cell_size=None, \
        clearance=None, threads=None, progress=None)"
)]
// Unlike the other searches it names each option, because `**options` costs a third of a microsecond.
#[expect(clippy::too_many_arguments)]
pub fn distance<'py>(
    grid: Object<'_, 'py>,
    sources: Object<'_, 'py>,
    start_values: Option<Object<'_, 'py>>,
    travel: Option<Object<'_, 'py>>,
    limit: Option<Object<'_, 'py>>,
    dtype: Option<Object<'_, 'py>>,
    out: Option<Object<'_, 'py>>,
    moves: Option<Object<'_, 'py>>,
    diagonal: Option<Object<'_, 'py>>,
    corners: Option<Object<'_, 'py>>,
    cost_model: Option<Object<'_, 'py>>,
    cell_size: Option<Object<'_, 'py>>,
    clearance: Option<Object<'_, 'py>>,
    threads: Option<Object<'_, 'py>>,
    progress: Option<Object<'_, 'py>>,
) -> Result<Field> {
    let py = grid.py();
    let keywords = Keywords::named(&[
        ("start_values", start_values),
        ("travel", travel),
        ("limit", limit),
        ("dtype", dtype),
        ("out", out),
        ("moves", moves),
        ("diagonal", diagonal),
        ("corners", corners),
        ("cost_model", cost_model),
        ("cell_size", cell_size),
        ("clearance", clearance),
        ("threads", threads),
        ("progress", progress),
    ]);
    let search = Search::new(&keywords)?;
    let site = Site::for_search(grid, &keywords)?;
    let places = Places::new(sources, "sources", &site)?;
    let mut sources = with_starts(&places.cells, start_values, &site)?;
    if places.is_mask {
        let view = py.detach(|| search.view(&site.grid))?;
        sources.retain(|&(cell, _)| view.is_open(cell));
    }
    let origin = Origin::Sources {
        sources,
        travel: keywords.choose("travel", &[("to", Travel::To), ("from", Travel::From)])?,
        limit: keywords.read("limit", number)?,
    };
    let output = Output::new(&keywords, &site.grid)?;
    let query = Query {
        site,
        search,
        origin,
    };
    Solution::new(py, query, &output, progress).map(Field::from)
}

fn with_starts(
    cells: &[Cell],
    starts: Option<&Bound<'_, PyAny>>,
    site: &Site,
) -> PyResult<Vec<(Cell, f64)>> {
    let mut sources = reserve(cells.len())?;
    sources.extend(cells.iter().map(|&cell| (cell, 0.0)));
    let Some(starts) = starts else {
        return Ok(sources);
    };
    let (starts, shape) = floats(starts, "start_values", site)?;
    let [rows, cols] = site.shape();
    if !(shape.is_empty() || shape == [cells.len()] || shape == [rows, cols]) {
        let (shape, count) = (shape_text(&shape), cells.len());
        let complaint = format!(
            "has shape {shape}: give one number, one for each source (shape ({count},)), \
             or one for each cell (shape ({rows}, {cols}))"
        );
        return Err(bad_value("start_values", complaint));
    }
    for (index, ((row, col), start)) in sources.iter_mut().enumerate() {
        *start = match shape.len() {
            0 => starts[0],
            1 => starts[index],
            _ if *row < rows && *col < cols => starts[*row * cols + *col],
            // The library reports a source off the map.
            _ => 0.0,
        };
    }
    Ok(sources)
}

/// All that is needed to solve a field, owned, so that it can be solved again.
pub struct Query {
    pub site: Site,
    pub search: Search,
    pub origin: Origin,
}

pub enum Origin {
    Sources {
        sources: Vec<(Cell, f64)>,
        travel: Option<Travel>,
        limit: Option<f64>,
    },
    Flee {
        from: Arc<gridwave::Field<'static>>,
        factor: f64,
    },
}

impl Query {
    pub fn build<'a>(&'a self, progress: Progress<'a>) -> Result<Distance<'a>> {
        Ok(match &self.origin {
            Origin::Sources {
                sources,
                travel,
                limit,
            } => {
                let query =
                    Distance::new(&self.site.grid).sources_with_starts(sources.iter().copied());
                with_given!(configured!(query, self.search, progress), travel: *travel, limit: *limit)
            }
            Origin::Flee { from, factor } => {
                with_given!(from.flee_query(*factor)?.progress(progress), threads: self.search.threads)
            }
        })
    }

    pub fn gives_integers(&self) -> bool {
        // A flee field is float whatever its factor, so that its dtype doesn't hang on a value.
        matches!(self.origin, Origin::Sources { .. })
            && self
                .build(UNWATCHED)
                .is_ok_and(|query| query.gives_integers())
    }

    /// The sources in the order that `nearest` counts them. In a flee field every reached cell is one.
    pub fn sources(&self) -> PyResult<Vec<Cell>> {
        match &self.origin {
            Origin::Sources { sources, .. } => {
                let mut cells = reserve(sources.len())?;
                cells.extend(sources.iter().map(|&(cell, _)| cell));
                Ok(cells)
            }
            Origin::Flee { from, .. } => {
                let [rows, cols] = self.site.shape();
                let all = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
                let mut cells = reserve(from.reached())?;
                cells.extend(all.filter(|&cell| from.get(cell).is_some()));
                Ok(cells)
            }
        }
    }
}
