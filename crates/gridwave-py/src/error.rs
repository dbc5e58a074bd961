//! Turns the errors of the Rust crates into Python's built-in exceptions.

use gridwave::Cell;
use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// A failure that can be made without the GIL.
pub enum Error {
    Library(gridwave::Error),
    File(gridwave_io::Error),
    Python(PyErr),
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<gridwave::Error> for Error {
    fn from(error: gridwave::Error) -> Self {
        Self::Library(error)
    }
}

impl From<gridwave_io::Error> for Error {
    fn from(error: gridwave_io::Error) -> Self {
        Self::File(error)
    }
}

impl From<gridwave_picture::Error> for Error {
    fn from(error: gridwave_picture::Error) -> Self {
        Self::Python(PyValueError::new_err(error.to_string()))
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Python(error) => error,
            Error::Library(error) => match error.kind() {
                gridwave::ErrorKind::OutOfMemory => PyMemoryError::new_err(error.to_string()),
                _ => value_error(error.to_string(), error.option(), error.cell()),
            },
            Error::File(error) => match (error.kind(), error.io_kind()) {
                (gridwave_io::ErrorKind::OutOfMemory, _) => {
                    PyMemoryError::new_err(error.to_string())
                }
                (_, Some(kind)) => std::io::Error::new(kind, error.to_string()).into(),
                _ => value_error(error.to_string(), None, None),
            },
        }
    }
}

/// A `ValueError` whose `option` and `cell` attributes say what it is about.
pub fn value_error(message: String, option: Option<&str>, cell: Option<Cell>) -> PyErr {
    let error = PyValueError::new_err(message);
    Python::attach(|py| {
        let exception = error.value(py);
        exception.setattr("option", option)?;
        exception.setattr("cell", cell)
    })
    .err()
    .unwrap_or(error)
}

/// A `ValueError` that starts with the option's name.
pub fn bad_value(option: &str, complaint: impl std::fmt::Display) -> PyErr {
    value_error(format!("`{option}` {complaint}"), Some(option), None)
}

pub fn wrong_type(option: &str, expected: &str, given: &Bound<'_, PyAny>) -> PyErr {
    match given.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("`{option}` must be {expected}, not {name}")),
        Err(error) => error,
    }
}

/// An empty vector with room for `len` items, or a `MemoryError` where `Vec` would abort.
pub fn reserve<T>(len: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| {
        let bytes = len.saturating_mul(size_of::<T>());
        PyMemoryError::new_err(format!("could not allocate {bytes} bytes"))
    })?;
    Ok(items)
}
