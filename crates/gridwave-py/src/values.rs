//! A field's values. They live in a NumPy array that the user may write to, so directions and
//! routes are never made from that array, but from a private copy that is known to be true.
//!
//! Nothing is copied until such a part is wanted. Floats are then checked against a hash taken
//! after the search. Integers come so fast that a hash would slow every search noticeably, so they
//! are solved again if the user has had the array.

use crate::error::{Result, bad_value};
use crate::interrupt::interruptible;
use crate::output::{Dtype, Lease, OutArray};
use crate::raw::NewArray;
use gridwave::{ErrorKind, Field, Value, Values};
use gridwave_app::{DistanceRequest, UNWATCHED};
use numpy::prelude::*;
use numpy::{BorrowError, Element, PyArrayDyn, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub struct Solution {
    pub request: DistanceRequest,
    array: Py<PyAny>,
    /// Only floats are hashed.
    hash: Option<u64>,
    handed_out: AtomicBool,
    /// There is one if the array is the caller's `out`.
    lease: Option<Lease>,
    private: OnceLock<Arc<Field<'static>>>,
}

impl Solution {
    pub fn new<'py>(
        py: Python<'py>,
        request: DistanceRequest,
        output: &OutArray<'py>,
        callback: Option<&Bound<'py, PyAny>>,
    ) -> Result<Self> {
        match output.dtype(request.gives_integers())? {
            Dtype::Int32 => Self::solve::<i32>(py, request, output, callback),
            Dtype::Float64 => Self::solve::<f64>(py, request, output, callback),
        }
    }

    fn solve<'py, T: Element + Value + bytemuck::Pod>(
        py: Python<'py>,
        request: DistanceRequest,
        output: &OutArray<'py>,
        callback: Option<&Bound<'py, PyAny>>,
    ) -> Result<Self> {
        let out = output
            .out
            .as_ref()
            .map(|out| writable::<T>(out))
            .transpose()?;
        let address = out.as_ref().map(|out| out.data().addr());
        let mut is_written = false;
        let mut run = |cells: &mut [T]| {
            interruptible(py, callback, |progress| {
                let query = request.query(progress)?;
                let solved = query.run_into(cells).map(|field| hash_of(field.values()));
                // `attach` checks the sources and the map as a search does before it writes.
                is_written = solved.as_ref().err().is_none_or(|error| {
                    error.kind() != ErrorKind::Option && query.attach(cells).is_ok()
                });
                Ok(solved?)
            })
        };
        let (hash, array) = match out {
            Some(mut out) if out.is_c_contiguous() && out.is_aligned() => {
                let hash = run(out.as_slice_mut().map_err(PyErr::from)?);
                // A refused call leaves the earlier field alone, but one that fails part-way ends its lease.
                if hash.is_err() && is_written {
                    drop(address.map(Lease::new));
                }
                (hash?, out.as_any().clone())
            }
            out => {
                let mut fresh = NewArray::new(py, request.map.shape())?;
                let (hash, mut array) = (run(fresh.items()?)?, fresh.into_array());
                // The engine writes in row order, so any other `out` gets a copy.
                if let Some(out) = out {
                    array.copy_to(&out)?;
                    array = Bound::clone(&out);
                }
                (hash, array.into_any())
            }
        };
        Ok(Self {
            request,
            array: array.unbind(),
            hash,
            handed_out: AtomicBool::new(address.is_some()),
            lease: address.map(Lease::new),
            private: OnceLock::new(),
        })
    }

    /// The array, for the user.
    pub fn hand_out(&self) -> &Py<PyAny> {
        self.handed_out.store(true, Ordering::Relaxed);
        &self.array
    }

    /// Fails once another field has been written to the caller's `out`.
    pub fn check_lease(&self) -> PyResult<()> {
        match &self.lease {
            Some(lease) if !lease.holds() => Err(reused()),
            _ => Ok(()),
        }
    }

    /// The field as the search left it.
    pub fn field(&self, py: Python<'_>) -> Result<&Arc<Field<'static>>> {
        self.check_lease()?;
        if let Some(field) = self.private.get() {
            return Ok(field);
        }
        let field = match self.hash {
            Some(hash) => self.recover_floats(py, hash)?,
            None => self.recover_integers(py)?,
        };
        Ok(self.private.get_or_init(|| Arc::new(field)))
    }

    fn recover_floats(&self, py: Python<'_>, hash: u64) -> Result<Field<'static>> {
        // The copy is what gets hashed, so a write by another thread can't slip in between.
        match self.copy::<f64>(py)? {
            Some(copy) if py.detach(|| hash_of(copy.values())) == Some(hash) => Ok(copy),
            _ if self.lease.is_some() => Err(reused().into()),
            _ => self.solve_again(py),
        }
    }

    fn recover_integers(&self, py: Python<'_>) -> Result<Field<'static>> {
        if !self.handed_out.load(Ordering::Relaxed)
            && let Some(copy) = self.copy::<i32>(py)?
        {
            return Ok(copy);
        }
        let field = self.solve_again(py)?;
        if self.lease.is_some() {
            let out = self.in_row_order::<i32>(py)?;
            let held = out.as_ref().and_then(|out| out.as_slice().ok());
            if !matches!(field.values(), Values::Int(values) if held == Some(values)) {
                return Err(reused().into());
            }
        }
        Ok(field)
    }

    fn solve_again(&self, py: Python<'_>) -> Result<Field<'static>> {
        interruptible(py, None, |progress| {
            Ok(self.request.query(progress)?.run()?)
        })
    }

    /// The field that the array holds now, read under the GIL.
    fn copy<T: Element + Value>(&self, py: Python<'_>) -> Result<Option<Field<'static>>> {
        let Some(array) = self.in_row_order::<T>(py)? else {
            return Ok(None);
        };
        let values = array.as_slice().map_err(PyErr::from)?;
        Ok(Some(
            self.request
                .query(UNWATCHED)?
                .attach(values)?
                .into_owned()?,
        ))
    }

    /// Gives `None` if the user has changed the array's dtype or shape, or a search is writing to it.
    fn in_row_order<'py, T: Element>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Option<PyReadonlyArrayDyn<'py, T>>> {
        let array = self.array.bind(py).cast::<PyArrayDyn<T>>().ok();
        let Some(array) = array.filter(|array| array.shape() == self.request.map.shape()) else {
            return Ok(None);
        };
        if array.is_c_contiguous() && array.is_aligned() {
            return Ok(array.try_readonly().ok());
        }
        Ok(array.call_method0("copy")?.extract().ok())
    }
}

fn hash_of(values: Values<'_>) -> Option<u64> {
    match values {
        Values::Int(_) => None,
        Values::Float(values) => Some(twox_hash::XxHash3_64::oneshot(bytemuck::cast_slice(values))),
    }
}

fn writable<'py, T: Element>(out: &Bound<'py, PyAny>) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    out.cast::<PyArrayDyn<T>>()?
        .try_readwrite()
        .map_err(|error| match error {
            BorrowError::NotWriteable => bad_value("out", "is read-only"),
            _ => bad_value(
                "out",
                "is in use by another search: give each thread its own array",
            ),
        })
}

fn reused() -> PyErr {
    let complaint = "has been reused since this field was written to it: \
                     take what you need from a field before you reuse its array";
    bad_value("out", complaint)
}
