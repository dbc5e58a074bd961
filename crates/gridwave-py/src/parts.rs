//! The attributes of results, which come from the tree of results in `gridwave-app`.

use crate::arrays::{adopt, filled, list};
use crate::error::Result;
use crate::field::LazyArray;
use crate::kept_list::KeptList;
use crate::places::{cell_list, shown};
use crate::route::{Route, Setting};
use gridwave_app::options::scope::PYTHON;
use gridwave_app::results::{Node, Part, Tree};
use gridwave_formats::{Shape, memory};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::True;
use pyo3::types::{PyDict, PyList};
use pyo3::{IntoPyObjectExt, PyClass};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub trait HasParts: PyClass<Frozen = True> + Sync {
    type Parts<'a>: Tree<'a>;

    fn parts(&self) -> Self::Parts<'_>;
    fn shape(&self) -> Shape;
    fn kept(&self) -> &Kept;
    /// What the picture of its route needs.
    fn setting(&self) -> Arc<Setting>;
}

/// The arrays, routes and long lists that have been made, so that a loop may read an attribute at each step.
#[derive(Default)]
pub struct Kept(OnceLock<Vec<(LazyArray, KeptList)>>);

// A doc comment here would hide that of each attribute.
#[pyclass(module = "gridwave._native", name = "_Attribute", frozen)]
struct Attribute {
    index: usize,
    read: fn(&Bound<'_, PyAny>, usize) -> Result<Py<PyAny>>,
    #[pyo3(get, name = "__doc__")]
    help: &'static str,
}

#[pymethods]
impl Attribute {
    fn __get__(
        this: Bound<'_, Self>,
        result: Option<&Bound<'_, PyAny>>,
        _class: &Bound<'_, PyAny>,
    ) -> Result<Py<PyAny>> {
        match result {
            Some(result) => (this.get().read)(result, this.get().index),
            None => Ok(this.into_any().unbind()),
        }
    }

    fn __set__(&self, _result: &Bound<'_, PyAny>, _value: &Bound<'_, PyAny>) -> PyResult<()> {
        Err(PyAttributeError::new_err(
            "the attributes of a result are read-only",
        ))
    }
}

/// Gives a class an attribute for each of its parts.
pub fn install<T: HasParts>(py: Python<'_>) -> PyResult<()> {
    for (index, (part, help)) in T::Parts::PARTS.iter().zip(T::Parts::HELP).enumerate() {
        if part.scope & PYTHON != 0 {
            py.get_type::<T>().setattr(
                part.name,
                Attribute {
                    index,
                    read: read::<T>,
                    help,
                },
            )?;
        }
    }
    Ok(())
}

fn read<T: HasParts>(result: &Bound<'_, PyAny>, index: usize) -> Result<Py<PyAny>> {
    let (py, result) = (result.py(), result.cast::<T>().map_err(PyErr::from)?.get());
    let (parts, node) = (T::Parts::PARTS, || result.parts().part(index));
    let kept = || {
        &result
            .kept()
            .0
            .get_or_init(|| parts.iter().map(|_| Default::default()).collect())[index]
    };
    let object = |node| convert(py, node, &parts[index], result.shape()).map(Bound::unbind);
    let made_once = |make: &dyn Fn() -> Result<Py<PyAny>>| Ok(kept().0.get(make)?.clone_ref(py));
    if matches!(parts[index].kind, "Raster" | "Mask") {
        return made_once(&|| object(py.detach(node)?));
    }
    match node()? {
        Node::Route(route) => made_once(&|| {
            memory::check_room_if_large(size_of_val(route.cells()) + size_of_val(route.broken()))?;
            Ok(Route::new(route.clone(), result.setting(), &[]).into_py_any(py)?)
        }),
        node @ (Node::Cells(_) | Node::Points(_) | Node::Counts(_) | Node::Numbers(_)) => {
            let build = || {
                Ok(object(node)?
                    .into_bound(py)
                    .cast_into::<PyList>()
                    .map_err(PyErr::from)?)
            };
            Ok(kept().1.get(py, build)?.into_any().unbind())
        }
        node => object(node),
    }
}

fn convert<'py>(
    py: Python<'py>,
    node: Node,
    part: &Part,
    shape: Shape,
) -> Result<Bound<'py, PyAny>> {
    Ok(match node {
        Node::Null | Node::Absent => py.None().into_bound(py),
        Node::Flag(flag) => flag.into_bound_py_any(py)?,
        Node::Number(number) => number.into_bound_py_any(py)?,
        Node::Count(count) => count.into_bound_py_any(py)?,
        Node::Text(text) => text.into_bound_py_any(py)?,
        Node::Texts(texts) => texts.into_bound_py_any(py)?,
        Node::Cell(cell) => shown(shape, cell).into_bound_py_any(py)?,
        Node::Cells(cells) => cell_list(py, shape, cells)?.into_any(),
        Node::Points((georef, cells)) => {
            list(py, cells.iter().map(|&cell| georef.xy(cell)))?.into_any()
        }
        Node::Counts(counts) => list(py, counts.iter())?.into_any(),
        Node::Numbers(numbers) => list(py, numbers.iter())?.into_any(),
        Node::Raster(Cow::Owned(values)) => adopt(py, shape, values)?.into_bound(py),
        Node::Raster(values) => {
            filled(py, &shape.sides(), |out| out.copy_from_slice(&values))?.into_bound(py)
        }
        Node::Mask(bytes) => adopt(py, shape, bytes)?
            .bind(py)
            .call_method1("view", ("bool",))?,
        Node::List(items) => {
            let items = items.into_iter().map(|item| convert(py, item, part, shape));
            items.collect::<Result<Vec<_>>>()?.into_bound_py_any(py)?
        }
        Node::Record(record) => {
            let (fields, class) = (PyDict::new(py), part.kind.trim_start_matches("List "));
            for (name, node) in record {
                fields.set_item(name, convert(py, node, part, shape)?)?;
            }
            py.import("gridwave._egress")?
                .call_method(class, (), Some(&fields))?
        }
        Node::Route(_) => unreachable!("a route is made with its result's setting"),
    })
}
