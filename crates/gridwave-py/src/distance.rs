//! `gridwave.distance` and `gridwave.reach`.

use crate::arrays::{copy_of, filled};
use crate::error::{Result, reserve};
use crate::field::Field;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, MOVE_OPTIONS, Object, SEARCH_OPTIONS, number, text};
use crate::map::LabelledMap;
use crate::output::OutArray;
use crate::places::{Picked, no_features, picked_for};
use crate::start_values::StartValues;
use crate::values::Solution;
use gridwave_app::options::TRAVELS;
use gridwave_app::{DistanceRequest, Grouping, Patches, Places, SearchOptions, Sources};
use gridwave_formats::memory;
use gridwave_formats::progress::CELLS_PER_POLL;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// The cost of the cheapest route between every cell and its nearest source, as a Field.
///
/// `grid` is a boolean array (True is open), an array of costs, or a Grid. `sources` is a
/// (row, col), a sequence of them, a boolean mask, "border", or geometry.
///
/// start_values: what each source starts at: one number, one for each source, or an array of
///     the map's shape. They may be negative.
/// travel: "to" or "from" the sources. It matters under cost_model="enter", and on one-way links.
/// limit: cells past this value are unreached, and are not searched.
/// dtype: int32 or float64. The default is int32 wherever the values are exact integers.
/// id: the property of the sources' features that `nearest` holds.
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
        moves=None, hex=None, diagonal=None, corners=None, cost_model=None, cell_size=None, clearance=None,
        size=None, snap=None, elevation=None, walk=None, max_slope=None, id=None, threads=None,
        progress=None
    ),
    text_signature = "(grid, sources, *, start_values=None, travel='to', limit=None, dtype=None, \
        out=None, moves=None, hex=None, diagonal=None, corners=None, cost_model='mean', cell_size=None, \
        clearance=None, size=None, snap=None, elevation=None, walk=None, max_slope=None, id=None, \
        threads=None, progress=None)"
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
    hex: Option<Object<'_, 'py>>,
    diagonal: Option<Object<'_, 'py>>,
    corners: Option<Object<'_, 'py>>,
    cost_model: Option<Object<'_, 'py>>,
    cell_size: Option<Object<'_, 'py>>,
    clearance: Option<Object<'_, 'py>>,
    size: Option<Object<'_, 'py>>,
    snap: Option<Object<'_, 'py>>,
    elevation: Option<Object<'_, 'py>>,
    walk: Option<Object<'_, 'py>>,
    max_slope: Option<Object<'_, 'py>>,
    id: Option<Object<'_, 'py>>,
    threads: Option<Object<'_, 'py>>,
    progress: Option<Object<'_, 'py>>,
) -> Result<Field> {
    let keywords = Keywords::named(&[
        ("start_values", start_values),
        ("travel", travel),
        ("limit", limit),
        ("dtype", dtype),
        ("out", out),
        ("moves", moves),
        ("hex", hex),
        ("diagonal", diagonal),
        ("corners", corners),
        ("cost_model", cost_model),
        ("cell_size", cell_size),
        ("clearance", clearance),
        ("size", size),
        ("snap", snap),
        ("elevation", elevation),
        ("walk", walk),
        ("max_slope", max_slope),
        ("id", id),
        ("threads", threads),
        ("progress", progress),
    ]);
    let (options, limit) = (keywords.search_options()?, keywords.read("limit", number)?);
    let map = LabelledMap::for_search(grid, &keywords)?;
    let (sources, features) = listed(sources, limit, &map, &options, &keywords)?;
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
#[pyo3(signature = (grid, sources, limit, **options))]
pub fn reach<'py>(
    grid: Object<'_, 'py>,
    sources: Object<'_, 'py>,
    limit: Object<'_, 'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<(Py<PyAny>, Py<PyAny>)> {
    let known = [&["start_values", "travel"], MOVE_OPTIONS, SEARCH_OPTIONS];
    let (py, keywords) = (grid.py(), Keywords::new("reach", options, &known)?);
    let (options, limit) = (keywords.search_options()?, number(limit, "limit")?);
    let map = LabelledMap::for_search(grid, &keywords)?;
    let (sources, _) = listed(sources, Some(limit), &map, &options, &keywords)?;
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
    limit: Option<f64>,
    map: &LabelledMap,
    options: &SearchOptions,
    keywords: &Keywords<'py>,
) -> Result<(Sources, Option<Patches>)> {
    let (py, id) = (sources.py(), keywords.read("id", text)?);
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
    let travel = keywords.choose("travel", TRAVELS)?;
    Ok((
        Sources::Listed {
            cells,
            travel,
            limit,
        },
        features,
    ))
}
