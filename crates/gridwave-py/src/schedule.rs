//! `gridwave.Schedule`.

use crate::arrays::{helper, list};
use crate::error::{Result, bad_value, value_error, wrong_type};
use crate::keywords::{Object, number};
use crate::places::{Tuple, unsigned};
use crate::route::Route;
use gridwave_app::{Entry, Spots, Timetable};
use gridwave_formats::{Place, Position, counted, memory};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use std::sync::{Mutex, MutexGuard, PoisonError};

const VERSION: u64 = 1;

/// When cells are shut. Give it to `route`, `distance`, `reach` or `escape` as `schedule`.
///
/// It belongs to no map, and it pickles. A walker is in a cell from its arrival there until its
/// arrival in the next, and may wait.
///
///     >>> hall, gate = gw.Grid.from_text("...."), gw.Schedule()
///     >>> gate.block((0, 2), 0, 5)
///     >>> gw.route(hall, (0, 0), (0, 3), schedule=gate).times[-2:]
///     [5.0, 6.0]
#[pyclass(module = "gridwave", frozen)]
#[derive(Default)]
pub struct Schedule(Mutex<Timetable>);

impl Schedule {
    /// No Python code may run while this is held.
    fn lock(&self) -> MutexGuard<'_, Timetable> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn current(&self) -> Timetable {
        self.lock().clone()
    }
}

#[pymethods]
impl Schedule {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Shut cells from `start` up to but not including `end`, and again `every` so often.
    ///
    /// `place` is cells, a boolean mask, "border", or lines and boxes. A search needs a `limit`
    /// once anything repeats.
    #[pyo3(
        signature = (place, start, end=None, every=None),
        text_signature = "($self, place, start, end=None, every=None)"
    )]
    fn block(
        &self,
        place: Object,
        start: Object,
        end: Option<Object>,
        every: Option<Object>,
    ) -> Result<()> {
        let start = number(start, "start")?;
        let end = end.map_or(Ok(f64::INFINITY), |end| number(end, "end"))?;
        let every = every.map(|every| number(every, "every")).transpose()?;
        let mut entries = Vec::new();
        for part in helper(place.py(), "spots")?.call1((place,))?.try_iter()? {
            let spots = spots(&part?)?;
            entries.push(Entry::Block {
                spots,
                start,
                end,
                every,
            });
        }
        Ok(self.lock().add(entries)?)
    }

    /// Shut each cell of a Route while its walker is there, and its last for ever.
    ///
    /// No later route swaps cells with it either.
    fn reserve(&self, route: Object) -> Result<()> {
        let refusal = |_| wrong_type("route", "a Route", route);
        let (cells, times) = route.cast::<Route>().map_err(refusal)?.get().timed()?;
        let lack = || {
            bad_value(
                "route",
                "has no times to reserve; find it with `route`, and not at any angle",
            )
        };
        Ok(self
            .lock()
            .add(vec![Entry::Route(cells, times.ok_or_else(lack)?)])?)
    }

    /// A copy, made at once. What is added to one doesn't reach the other.
    fn copy(&self) -> Self {
        Self(self.current().into())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        let entries = PyList::empty(py);
        let cells = |positions: Vec<Position>| list(py, positions.into_iter().map(Tuple));
        for entry in self.current().entries()? {
            match entry {
                Entry::Route(positions, times) => entries.append((cells(positions)?, times)),
                Entry::Block {
                    spots,
                    start,
                    end,
                    every,
                } => {
                    let spots = match spots {
                        Spots::Listed(positions) => cells(positions)?.into_any(),
                        Spots::Mask(picked, sides) => (picked, sides).into_pyobject(py)?.into_any(),
                        Spots::Figure(figure, ends) => {
                            pyo3::types::PyString::new(py, &Place::Figure(figure, ends).to_string())
                                .into_any()
                        }
                        Spots::Border => pyo3::types::PyString::new(py, "border").into_any(),
                    };
                    entries.append((spots, start, end, every))
                }
            }?;
        }
        let state = PyDict::new(py);
        state.set_item("version", VERSION)?;
        state.set_item("entries", entries)?;
        Ok((py.get_type::<Self>(), (), state).into_pyobject(py)?)
    }

    fn __setstate__(&self, state: Object) -> Result<()> {
        let version: u64 = state.get_item("version")?.extract()?;
        if version != VERSION {
            let message = format!(
                "this Schedule was pickled in version {version} of the format, but this gridwave reads up to {VERSION}: upgrade it"
            );
            return Err(value_error(message, None, None).into());
        }
        let (mut entries, mut restored) = (Vec::new(), Timetable::default());
        for entry in state.get_item("entries")?.try_iter()? {
            let entry = entry?;
            let entry = match entry.extract::<(Bound<PyAny>, f64, f64, Option<f64>)>() {
                Ok((place, start, end, every)) => Entry::Block {
                    spots: spots(&place)?,
                    start,
                    end,
                    every,
                },
                Err(_) => Entry::Route(
                    positions(&entry.get_item(0)?)?,
                    entry.get_item(1)?.extract()?,
                ),
            };
            memory::push(&mut entries, entry)?;
        }
        restored.add(entries)?;
        *self.lock() = restored;
        Ok(())
    }

    fn __repr__(&self) -> String {
        format!("<Schedule of {}>", counted(self.lock().count(), "booking"))
    }
}

/// A text, a list of cells, or a mask as its flat indices and its shape. `_arrays.spots` makes these.
fn spots(part: Object) -> Result<Spots> {
    if let Ok(text) = part.extract::<String>() {
        return Ok(Spots::named(&text)?);
    }
    Ok(match part.is_instance_of::<PyTuple>() {
        true => Spots::Mask(part.get_item(0)?.extract()?, part.get_item(1)?.extract()?),
        false => Spots::Listed(positions(part)?),
    })
}

fn positions(cells: Object) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for cell in cells.try_iter()? {
        let indices: Vec<i64> = cell?.extract()?;
        if !matches!(indices.len(), 2 | 3) {
            return Err(bad_value(
                "place",
                "must be (row, col) pairs, or (layer, row, col) triples",
            )
            .into());
        }
        memory::push(&mut positions, unsigned(&indices, "place")?)?;
    }
    Ok(positions)
}
