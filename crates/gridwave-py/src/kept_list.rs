//! A list that a result has as an attribute.
//!
//! Each caller may change the list that they get, so each needs their own. But building a long one for
//! every `route.cells[i]` would make a loop quadratic. So one that nobody holds or has changed is used again.

use crate::error::Result;
use crate::keywords::Object;
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// A list is kept only once building it has made this many items in all, and it has been built four times.
const ITEMS_BUILT: usize = 4096;

#[derive(Default)]
pub struct KeptList {
    items_built: AtomicUsize,
    /// No Python code runs while this is locked.
    list: Mutex<Option<Py<PyAny>>>,
}

impl KeptList {
    pub fn get(
        &self,
        py: Python<'_>,
        build: impl FnOnce() -> Result<Py<PyAny>>,
    ) -> Result<Py<PyAny>> {
        let slot = || self.list.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = slot().take().map(|kept| kept.into_bound(py));
        let list = match kept {
            Some(kept) if is_as_new(&kept)? => kept,
            _ => {
                let list = build()?;
                let len = list.bind(py).len().unwrap_or(0);
                if self.items_built.fetch_add(len, Ordering::Relaxed) < ITEMS_BUILT.max(4 * len) {
                    return Ok(list);
                }
                (py.import("gridwave._lists")?).call_method1("Watched", (list,))?
            }
        };
        // Another thread may have left a list meanwhile. It is dropped only once the lock is free.
        let _replaced = slot().replace(list.clone().unbind());
        Ok(list.unbind())
    }
}

/// Whether nobody else holds a list, and nobody has changed it.
fn is_as_new(list: Object) -> PyResult<bool> {
    let holders = list.py().import("sys")?.getattr("getrefcount")?;
    let alone = holders.call1((&PyList::empty(list.py()),))?;
    Ok(holders.call1((list,))?.eq(alone)? && !list.getattr("is_changed")?.is_truthy()?)
}
