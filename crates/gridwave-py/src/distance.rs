//! `gridwave.distance` and `gridwave.reach`.

use crate::arrays::{copy_of, filled};
use crate::error::{Result, reserve};
use crate::field::Field;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, Object, number};
use crate::map::LabelledMap;
use crate::output::OutArray;
use crate::places::{Picked, no_features, picked_for};
use crate::start_values::StartValues;
use crate::values::Solution;
use gridwave_app::options::scope::{DISTANCE, REACH};
use gridwave_app::{DistanceRequest, Grouping, Options, Patches, Places, Sources};
use gridwave_formats::memory;
use gridwave_formats::progress::CELLS_PER_POLL;
use pyo3::prelude::*;
use pyo3::types::PyDict;

#[doc = signature!(distance)]
/// The cost of the cheapest route between every cell and its nearest source, as a Field.
///
/// `grid` is a boolean array (True is open), an array of costs, or a Grid. `sources` is a
/// (row, col), a sequence of them, a boolean mask, "border", or geometry.
///
#[doc = own_options!(distance)]
/// help(gridwave) describes the options that every search has.
///
///     >>> gw.distance([[True, False, True], [True, True, True]], [(0, 0)]).values
///     array([[         0, 2147483647,          4],
///            [         1,          2,          3]], dtype=int32)
///     >>> gw.distance([[2, 4, 8]], [(0, 0)]).values
///     array([[0., 3., 9.]])
#[pyfunction]
#[pyo3(signature = (grid, sources, **options), text_signature = None)]
pub fn distance<'py>(
    grid: Object<'_, 'py>,
    sources: Object<'_, 'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Field> {
    let (options, keywords) = Keywords::new("distance", DISTANCE, options)?;
    let map = LabelledMap::for_search(grid, &options, &keywords)?;
    let (sources, features) = listed(sources, &map, &options, &keywords)?;
    let out = OutArray::new(&keywords, &map.base.grid)?;
    let LabelledMap { base: map, labels } = map;
    let request = DistanceRequest {
        map,
        options,
        sources,
    };
    let solution = Solution::new(grid.py(), request, &out, keywords.get("progress"))?;
    Ok(Field::new(solution, labels, features))
}

#[doc = signature!(reach)]
/// The cells within `limit` of the sources, and their values: a unit's movement range.
///
/// It returns (cells, values): an int64 array with a row for each cell, in row order, and what
/// `distance` gives in those cells. On a Grid, time and memory follow the number of cells, however
/// large the map is. The options are those of `distance`, without `dtype`, `out` and `id`,
/// and `travel` is "from" by default, since a range is walked outward.
///
///     >>> cells, values = gw.reach(gw.Grid.from_text(".#..\n...."), [(0, 0)], 2)
///     >>> cells.tolist(), values.tolist()
///     ([[0, 0], [1, 0], [1, 1]], [0, 1, 2])
#[pyfunction]
#[pyo3(signature = (grid, sources, limit, **options), text_signature = None)]
pub fn reach<'py>(
    grid: Object<'_, 'py>,
    sources: Object<'_, 'py>,
    limit: Object<'_, 'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<(Py<PyAny>, Py<PyAny>)> {
    let (py, (mut options, keywords)) = (grid.py(), Keywords::new("reach", REACH, options)?);
    options.limit = Some(number(limit, "limit")?);
    let map = LabelledMap::for_search(grid, &options, &keywords)?;
    let (sources, _) = listed(sources, &map, &options, &keywords)?;
    let request = DistanceRequest {
        map: map.base,
        options,
        sources,
    };
    let reach = interruptible(py, keywords.get("progress"), |progress| {
        Ok(request.query(progress)?.reach()?)
    })?;
    let (count, shape) = (reach.cells().len(), request.map.shape());
    let width = shape.axes().len();
    let cells = filled(py, &[count, width], |out: &mut [i64]| {
        for (out, &cell) in out.chunks_exact_mut(width).zip(reach.cells()) {
            for (out, &index) in out.iter_mut().zip(&*shape.position(cell)) {
                *out = index as i64;
            }
        }
    })?;
    Ok((cells, copy_of(py, &[count], reach.values())?))
}

/// The sources of a call, each with its start value, and the features that they are from.
fn listed<'py>(
    sources: Object<'_, 'py>,
    map: &LabelledMap,
    options: &Options,
    keywords: &Keywords<'py>,
) -> Result<(Sources, Option<Patches>)> {
    let (py, id) = (sources.py(), options.id.clone());
    // Of two features on a cell, the later may start lower.
    let grouping = Grouping {
        id,
        keeps_overlaps: keywords.get("start_values").is_some(),
    };
    let (places, features) = match picked_for(sources, "sources", map, &grouping, options)? {
        Picked::Cells(_) if grouping.id.is_some() => return Err(no_features().into()),
        Picked::Cells(places) => (places, None),
        Picked::Features(patches) => {
            let (cells, is_mask) = (memory::collect(patches.cells.iter().copied())?, false);
            (Places { cells, is_mask }, Some(patches))
        }
    };
    let walkable = places
        .is_mask
        .then(|| py.detach(|| options.walkable(&map.base.grid)))
        .transpose()?;
    let starts = StartValues::new(
        keywords,
        ("start_values", "source"),
        places.cells.len(),
        map,
    )?;
    let mut cells = reserve(places.cells.len())?;
    for (index, &cell) in places.cells.iter().enumerate() {
        if (index + 1) % CELLS_PER_POLL == 0 {
            py.check_signals()?;
        }
        if walkable.as_ref().is_none_or(|grid| grid.is_open(cell)) {
            cells.push((cell, starts.of(index, cell)));
        }
    }
    Ok((Sources::Listed(cells), features))
}
