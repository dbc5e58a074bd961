//! The native part of `gridwave.arrival_from`.

use crate::arrays::helper;
use crate::error::Result;
use crate::keywords::{Object, number};
use gridwave_app::{arrival_past, check_frames};
use numpy::{PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;

/// The arrival times in row order, and their end. Only one frame is converted at a time.
#[pyfunction]
pub fn first_times<'py>(
    frames: Object<'_, 'py>,
    times: Vec<f64>,
    above: Option<Object>,
    below: Option<Object>,
) -> Result<(Bound<'py, PyArray1<f64>>, f64)> {
    let py = frames.py();
    let limit = |limit: Option<Object>, name| limit.map(|limit| number(limit, name)).transpose();
    let mut arrival = arrival_past(limit(above, "above")?, limit(below, "below")?)?;
    check_frames(frames.len()?, times.len())?;
    for (index, time) in times.into_iter().enumerate() {
        py.check_signals()?;
        let frame = helper(py, "floats")?.call1((frames.get_item(index)?, "frames"))?;
        let frame: PyReadonlyArrayDyn<f64> = frame.extract()?;
        arrival.add(time, frame.as_slice().map_err(PyErr::from)?)?;
    }
    let until = arrival.until();
    Ok((PyArray1::from_vec(py, arrival.into_times()), until))
}
