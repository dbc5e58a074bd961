//! The map that a call works on, and that its result keeps.

use crate::arrays::{MapArrays, helper};
use crate::coordinates::Frame;
use crate::error::Result;
use crate::grid::Grid;
use crate::keywords::{Keywords, cell_size};
use crate::places::with_walls;
use crate::terrain::{classes, set_elevation};
use gridwave::MapKind;
use gridwave_app::{Basemap, Options};
use gridwave_formats::progress::CELLS_PER_POLL;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use std::sync::Arc;

/// A map as Python holds it. A clone is O(1), and later edits don't reach it.
#[derive(Clone)]
pub struct LabelledMap {
    pub base: Basemap,
    /// The dimensions and coordinates of an xarray input, which only `gridwave._xarray` reads.
    pub labels: Option<Arc<Py<PyAny>>>,
}

/// How an array's values become cells.
#[derive(Default)]
pub struct ArrayOptions<'a, 'py> {
    /// `Grid.from_costs`: `wall` leaves the other values as costs, and 0 is free.
    pub costs: bool,
    /// `Grid.from_classes`: the cost of each value.
    pub table: Option<&'a Bound<'py, PyAny>>,
    pub wall: Option<&'a Bound<'py, PyAny>>,
    pub solid: Option<&'a Bound<'py, PyAny>>,
    pub cell_size: Option<&'a Bound<'py, PyAny>>,
    pub transform: Option<&'a Bound<'py, PyAny>>,
    pub crs: Option<&'a Bound<'py, PyAny>>,
}

impl<T: Into<Basemap>> From<T> for LabelledMap {
    fn from(map: T) -> Self {
        let (base, labels) = (map.into(), None);
        Self { base, labels }
    }
}

impl LabelledMap {
    /// What `gridwave._xarray` needs to lay a labelled layer over this map.
    pub fn layout(&self) -> (Option<&Py<PyAny>>, Option<Frame>) {
        (self.labels.as_deref(), Frame::of(&self.base))
    }

    /// The `grid` argument of a search, with its `cell_size`, `elevation` and `solid` applied.
    pub fn for_search(
        object: &Bound<'_, PyAny>,
        options: &Options,
        keywords: &Keywords<'_>,
    ) -> Result<Self> {
        let reading = ArrayOptions {
            cell_size: keywords.get("cell_size"),
            ..ArrayOptions::default()
        };
        let mut map = Self::read(object, &reading)?;
        if let Some(heights) = keywords.get("elevation") {
            set_elevation(&mut map, heights)?;
        }
        if options.walk.is_some() || options.max_slope.is_some() {
            map.base.check_metres("slopes")?;
        }
        if let Some(width) = options.min_wall {
            map.base = object.py().detach(|| map.base.with_min_wall(width))?;
        }
        if let Some(solid) = keywords.get("solid") {
            for cells in with_walls(solid, "solid", &map)?.chunks(CELLS_PER_POLL) {
                object.py().check_signals()?;
                cells
                    .iter()
                    .try_for_each(|&cell| map.base.grid.set_solid(cell))?;
            }
        }
        Ok(map)
    }

    pub fn read(object: &Bound<'_, PyAny>, reading: &ArrayOptions<'_, '_>) -> Result<Self> {
        let changes = [reading.wall, reading.solid, reading.transform];
        let as_it_is = !reading.costs && changes.iter().all(Option::is_none);
        let mut map = if as_it_is && let Ok(grid) = object.cast::<Grid>() {
            grid.get().current()
        } else if as_it_is && let Some(layers) = MapArrays::of_plain(object) {
            of_no_scale(layers.to_grid(false)?)
        } else if is_labelled_or_lazy(object)? {
            return Ok(through_xarray(object, reading)?);
        } else {
            let arguments = (object, reading.wall, reading.solid, reading.costs);
            let tidied = helper(object.py(), "layers")?.call1(arguments)?;
            let (cells, walls, solids) = tidied.extract()?;
            let arrays = MapArrays {
                cells,
                walls,
                solids,
                classes: reading.table.map(classes).transpose()?,
            };
            of_no_scale(arrays.to_grid(reading.costs)?)
        };
        crate::coordinates::place(&mut map.base, reading)?;
        if let Some(size) = reading.cell_size {
            cell_size(size, "cell_size")?.apply(&mut map.base.grid)?;
        }
        Ok(map)
    }
}

fn of_no_scale(mut grid: gridwave::Grid) -> LabelledMap {
    grid.set_kind(MapKind::Array);
    grid.into()
}

/// Whether `object` is xarray's or Dask's, told without importing either.
fn is_labelled_or_lazy(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    if object.is_instance_of::<Grid>() || crate::arrays::plain(object).is_some() {
        return Ok(false);
    }
    helper(object.py(), "is_labelled_or_lazy")?
        .call1((object,))?
        .extract()
}

/// A function of `gridwave/_xarray.py`.
pub fn xarray_hook<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("gridwave._xarray")?.getattr(name)
}

fn through_xarray(
    object: &Bound<'_, PyAny>,
    reading: &ArrayOptions<'_, '_>,
) -> PyResult<LabelledMap> {
    let py = object.py();
    let mut make = py.get_type::<Grid>().into_any();
    if reading.table.is_some() {
        make = make.getattr("from_classes")?;
    } else if reading.costs {
        make = make.getattr("from_costs")?;
    }
    let options = [
        ("table", reading.table),
        ("wall", reading.wall),
        ("solid", reading.solid),
        ("cell_size", reading.cell_size),
        ("transform", reading.transform),
        ("crs", reading.crs),
    ];
    let options = (options.into_iter().filter(|option| option.1.is_some())).into_py_dict(py)?;
    let grid = xarray_hook(py, "to_grid")?.call((object, make), Some(&options))?;
    Ok(grid.cast::<Grid>()?.get().current())
}
