//! Keyword options, and the scalars that they hold.
//!
//! PyO3's own conversions raise `OverflowError` for a negative count, and take `True` for 1.

use crate::error::{Result, bad_value, wrong_type};
use gridwave::Moves;
use gridwave_app::SearchOptions;
use gridwave_app::options::{self, CORNERS, COST_MODELS, HEXES, WALKS, Words};
use gridwave_formats::CellSize;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyFloat, PyInt, PyString, PyTuple};

pub type Object<'a, 'py> = &'a Bound<'py, PyAny>;

pub const MOVE_OPTIONS: &[&str] = &["moves", "hex", "diagonal", "corners"];
pub const SEARCH_OPTIONS: &[&str] = &[
    "cost_model",
    "cell_size",
    "elevation",
    "walk",
    "max_slope",
    "clearance",
    "size",
    "snap",
    "threads",
    "progress",
];

/// The keywords of one call. One that is `None` counts as not given.
pub struct Keywords<'py>(Vec<(&'static str, Bound<'py, PyAny>)>);

impl<'py> Keywords<'py> {
    pub fn new(
        function: &str,
        given: Option<&Bound<'py, PyDict>>,
        known: &[&[&'static str]],
    ) -> PyResult<Self> {
        let mut keywords = Vec::new();
        for (key, value) in given.into_iter().flatten() {
            let key = key.cast::<PyString>()?.to_cow()?;
            let Some(name) = known.iter().copied().flatten().find(|name| **name == key) else {
                return Err(PyTypeError::new_err(format!(
                    "{function}() got an unexpected keyword argument {key:?}; its options are {}",
                    known.concat().join(", ")
                )));
            };
            if !value.is_none() {
                keywords.push((*name, value));
            }
        }
        Ok(Self(keywords))
    }

    /// The keywords of a function that names each as a parameter, which saves Python a dictionary.
    pub fn named(parameters: &[(&'static str, Option<Object<'_, 'py>>)]) -> Self {
        let given = parameters
            .iter()
            .filter_map(|&(name, value)| Some((name, value?.clone())));
        Self(given.collect())
    }

    pub fn into_dict(self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.into_py_dict(py)
    }

    pub fn get(&self, name: &str) -> Option<&Bound<'py, PyAny>> {
        let (_, value) = self.0.iter().find(|(given, _)| *given == name)?;
        Some(value)
    }

    pub fn read<T>(
        &self,
        name: &'static str,
        convert: impl FnOnce(&Bound<'py, PyAny>, &'static str) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        self.get(name).map(|value| convert(value, name)).transpose()
    }

    /// The meaning of the word that an option holds.
    pub fn choose<T: Copy>(&self, name: &'static str, words: Words<T>) -> Result<Option<T>> {
        match self.read(name, text)? {
            Some(given) => Ok(Some(options::choose(name, words, &given)?)),
            None => Ok(None),
        }
    }

    pub fn search_options(&self) -> Result<SearchOptions> {
        self.search_options_or(None)
    }

    /// The same, for a function that has default moves of its own.
    pub fn search_options_or(&self, default_moves: Option<Moves>) -> Result<SearchOptions> {
        let kind = self.get("moves").map(moves).transpose()?;
        Ok(SearchOptions {
            threads: self.read("threads", count)?,
            moves: options::moves(kind, self.choose("hex", HEXES)?, default_moves)?,
            corners: self.choose("corners", CORNERS)?,
            diagonal: self.read("diagonal", number)?,
            cost_model: self.choose("cost_model", COST_MODELS)?,
            clearance: self.read("clearance", number)?,
            size: self.read("size", count)?,
            snap: self.read("snap", number)?,
            walk: self.choose("walk", WALKS)?,
            max_slope: self.read("max_slope", number)?,
        })
    }
}

/// A number of moves, or "any".
fn moves(value: &Bound<'_, PyAny>) -> Result<Moves> {
    if value.cast::<PyString>().is_ok_and(|word| word == "any") {
        return Ok(Moves::ANY);
    } else if integer(value)?.is_none() {
        return Err(wrong_type("moves", "an integer or \"any\"", value).into());
    }
    Ok(options::counted_moves(count(value, "moves")?)?)
}

pub fn text(value: &Bound<'_, PyAny>, name: &str) -> PyResult<String> {
    value
        .extract()
        .map_err(|_| wrong_type(name, "a string", value))
}

pub fn flag(value: &Bound<'_, PyAny>, name: &str) -> PyResult<bool> {
    value
        .extract()
        .map_err(|_| wrong_type(name, "True or False", value))
}

/// Python's or NumPy's. The common types are ruled out first, since a failed `extract` is slow.
fn is_boolean(value: &Bound<'_, PyAny>) -> bool {
    let is_common = value.is_exact_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>();
    !is_common && value.extract::<bool>().is_ok()
}

pub fn number(value: &Bound<'_, PyAny>, name: &str) -> PyResult<f64> {
    match value.extract() {
        Ok(number) if !is_boolean(value) => Ok(number),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
            Err(bad_value(name, "is too large for a 64-bit float"))
        }
        _ => Err(wrong_type(name, "a number", value)),
    }
}

/// An integer, held to the range of `i64`; `None` for any other type.
pub fn integer(value: &Bound<'_, PyAny>) -> PyResult<Option<i64>> {
    Ok(match value.extract() {
        Ok(integer) if !is_boolean(value) => Some(integer),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
            Some(if value.lt(0)? { i64::MIN } else { i64::MAX })
        }
        _ => None,
    })
}

pub fn count(value: &Bound<'_, PyAny>, name: &str) -> PyResult<u64> {
    let integer = integer(value)?.ok_or_else(|| wrong_type(name, "an integer", value))?;
    u64::try_from(integer).map_err(|_| bad_value(name, format!("must not be negative: {value}")))
}

/// The items of a tuple, a list or a 1-D array that has just so many; `None` for anything else.
pub fn items<'py, const N: usize>(value: &Bound<'py, PyAny>) -> Option<[Bound<'py, PyAny>; N]> {
    if let Ok(tuple) = value.cast_exact::<PyTuple>() {
        let item = |index| tuple.get_item(index).expect("a tuple keeps its length");
        return (tuple.len() == N).then(|| std::array::from_fn(item));
    }
    let is_text = value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>();
    if is_text { None } else { value.extract().ok() }
}

/// One side, `(height, width)` or `(depth, height, width)`.
pub fn cell_size(value: &Bound<'_, PyAny>, name: &str) -> PyResult<CellSize> {
    Ok(if let Some([height, width]) = &items(value) {
        CellSize::Flat(number(height, name)?, number(width, name)?)
    } else if let Some([depth, height, width]) = &items(value) {
        CellSize::Deep(
            number(depth, name)?,
            number(height, name)?,
            number(width, name)?,
        )
    } else {
        CellSize::Side(number(value, name)?)
    })
}
