//! The map that a call works on, and that its result keeps.

use crate::arrays::{Layers, helper};
use crate::error::Result;
use crate::grid::Grid;
use crate::keywords::{Keywords, cell_size};
use crate::places::with_walls;
use gridwave::Cell;
use gridwave_io::Georef;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

/// A grid and what is known of where it came from. A clone is O(1), and later edits don't reach it.
#[derive(Clone)]
pub struct Site {
    pub grid: gridwave::Grid,
    pub file: Option<Arc<MapFile>>,
    /// The dimensions and coordinates of an xarray input, which only `gridwave._xarray` reads.
    pub labels: Option<Arc<Py<PyAny>>>,
}

pub struct MapFile {
    pub georef: Option<Georef>,
    /// The files read, which no result may be saved over.
    pub inputs: Vec<PathBuf>,
    /// The cells marked as start, goal and fire.
    pub markers: [Vec<Cell>; 3],
}

/// How an array's values become cells.
#[derive(Default)]
pub struct Reading<'a, 'py> {
    /// `Grid.from_costs`: `wall` leaves the other values as costs, and 0 is free.
    pub costs: bool,
    pub wall: Option<&'a Bound<'py, PyAny>>,
    pub solid: Option<&'a Bound<'py, PyAny>>,
    pub cell_size: Option<&'a Bound<'py, PyAny>>,
}

impl From<gridwave::Grid> for Site {
    fn from(grid: gridwave::Grid) -> Self {
        let (file, labels) = (None, None);
        Self { grid, file, labels }
    }
}

impl Site {
    /// The `grid` argument of a search, with its `cell_size` and `solid` options applied.
    pub fn for_search(object: &Bound<'_, PyAny>, keywords: &Keywords<'_>) -> Result<Self> {
        let cell_size = keywords.get("cell_size");
        let mut site = Self::read(
            object,
            &Reading {
                cell_size,
                ..Reading::default()
            },
        )?;
        if let Some(solid) = keywords.get("solid") {
            for cell in with_walls(solid, "solid", &site)? {
                site.grid.set_solid(cell)?;
            }
        }
        Ok(site)
    }

    pub fn read(object: &Bound<'_, PyAny>, reading: &Reading<'_, '_>) -> Result<Self> {
        let as_it_is = !reading.costs && reading.wall.is_none() && reading.solid.is_none();
        let mut site = if as_it_is && let Ok(grid) = object.cast::<Grid>() {
            grid.get().site()
        } else if as_it_is && let Some(layers) = Layers::of_plain(object) {
            layers.to_grid(false)?.into()
        } else if is_labelled_or_lazy(object)? {
            return Ok(through_xarray(object, reading)?);
        } else {
            let arguments = (object, reading.wall, reading.solid, reading.costs);
            let tidied = helper(object.py(), "layers")?.call1(arguments)?;
            let (cells, walls, solids) = tidied.extract()?;
            Layers {
                cells,
                walls,
                solids,
            }
            .to_grid(reading.costs)?
            .into()
        };
        if let Some(size) = reading.cell_size {
            let (height, width) = cell_size(size, "cell_size")?;
            site.grid.set_cell_size(height, width)?;
        }
        Ok(site)
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.grid.rows(), self.grid.cols()]
    }

    pub fn georef(&self) -> Option<&Georef> {
        self.file.as_ref()?.georef.as_ref()
    }

    pub fn inputs(&self) -> &[PathBuf] {
        self.file.as_ref().map_or(&[], |file| &file.inputs)
    }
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

fn through_xarray(object: &Bound<'_, PyAny>, reading: &Reading<'_, '_>) -> PyResult<Site> {
    let py = object.py();
    let mut make = py.get_type::<Grid>().into_any();
    if reading.costs {
        make = make.getattr("from_costs")?;
    }
    let options = Keywords::named(&[
        ("wall", reading.wall),
        ("solid", reading.solid),
        ("cell_size", reading.cell_size),
    ]);
    let options = options.into_dict(py)?;
    let grid = xarray_hook(py, "to_grid")?.call((object, make), Some(&options))?;
    Ok(grid.cast::<Grid>()?.get().site())
}
