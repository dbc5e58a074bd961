//! A list that a result has as an attribute.
//!
//! Each caller may change the list that they get, so each needs their own. But building a long one for
//! every `route.cells[i]` would make a loop quadratic. So one that nobody holds or has changed is used again.

use crate::error::Result;
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// A list is kept once it has been built with so many items in all, and more than once.
const ITEMS_BUILT: usize = 4096;

#[derive(Default)]
pub struct KeptList {
    items_built: AtomicUsize,
    /// No Python code runs while this is locked.
    list: Mutex<Option<Py<PyList>>>,
}

impl KeptList {
    pub fn get<'py>(
        &self,
        py: Python<'py>,
        build: impl FnOnce() -> Result<Bound<'py, PyList>>,
    ) -> Result<Bound<'py, PyList>> {
        let swap = |new| {
            std::mem::replace(
                &mut *self.list.lock().unwrap_or_else(PoisonError::into_inner),
                new,
            )
        };
        let list = match swap(None).map(|kept| kept.into_bound(py)) {
            Some(kept) if is_as_new(&kept)? => kept,
            _ => {
                let list = build()?;
                let before = self.items_built.fetch_add(list.len(), Ordering::Relaxed);
                if before < ITEMS_BUILT.max(4 * list.len()) {
                    return Ok(list);
                }
                let watched = py.import("gridwave._lists")?.getattr("Watched")?;
                watched.call1((list,))?.cast_into().map_err(PyErr::from)?
            }
        };
        swap(Some(list.clone().unbind()));
        Ok(list)
    }
}

fn is_as_new(list: &Bound<'_, PyList>) -> PyResult<bool> {
    let holders = list.py().import("sys")?.getattr("getrefcount")?;
    let is_ours = holders
        .call1((list,))?
        .eq(holders.call1((&PyList::empty(list.py()),))?)?;
    Ok(is_ours && !list.getattr("is_changed")?.is_truthy()?)
}
