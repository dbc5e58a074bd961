//! A field's values. The user may write to their array, and the other parts must stay true.
//!
//! The array is private until the user asks for it. From then on, a check tells whether it is still
//! true, and only if it is not is the field solved again. Calls that read a few cells can't afford
//! that check each time, so they make a private copy.

use crate::arrays::copy_of;
use crate::error::{Result, bad_value};
use crate::field::LazyArray;
use crate::interrupt::interruptible;
use crate::output::{Dtype, Lease, OutArray};
use crate::raw::{NewArray, PrivateField};
use gridwave::{ErrorKind, Field, Value, Values};
use gridwave_app::{DistanceRequest, HeldField, UNWATCHED};
use gridwave_formats::progress::CELLS_PER_POLL;
use numpy::prelude::*;
use numpy::{BorrowError, Element, PyArrayDyn, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub struct Solution {
    pub request: DistanceRequest,
    dtype: Dtype,
    private: Mutex<Option<Arc<PrivateField>>>,
    /// The user's array, and the hash that it had, unless it is a copy or the library can verify it.
    array: LazyArray,
    hash: OnceLock<u64>,
    /// There is one if the array is the caller's `out`.
    lease: Option<Lease>,
}

impl Solution {
    pub fn new<'py>(
        py: Python<'py>,
        request: DistanceRequest,
        output: &OutArray<'py>,
        callback: Option<&Bound<'py, PyAny>>,
    ) -> Result<Self> {
        let mut solution = Self {
            dtype: output.dtype(request.gives_integers())?,
            request,
            private: Mutex::default(),
            array: LazyArray::default(),
            hash: OnceLock::new(),
            lease: None,
        };
        match (solution.dtype, &output.out) {
            (Dtype::Int32, None) => solution.solve::<i32>(py, callback),
            (Dtype::Float64, None) => solution.solve::<f64>(py, callback),
            (Dtype::Int32, Some(out)) => solution.solve_into::<i32>(writable(out)?, callback),
            (Dtype::Float64, Some(out)) => solution.solve_into::<f64>(writable(out)?, callback),
        }?;
        Ok(solution)
    }

    fn solve<T: Element + Value + bytemuck::Pod>(
        &mut self,
        py: Python<'_>,
        callback: Option<&Bound<'_, PyAny>>,
    ) -> Result<()> {
        let array = NewArray::<T>::new(py, &self.request.map.shape().sides())?;
        let field = PrivateField::new(array, |cells| {
            interruptible(py, callback, |progress| {
                Ok(self.request.query(progress)?.run_into(cells)?)
            })
        })?;
        *self.private() = Some(Arc::new(field));
        Ok(())
    }

    fn solve_into<T: Element + Value + bytemuck::Pod>(
        &mut self,
        mut out: PyReadwriteArrayDyn<'_, T>,
        callback: Option<&Bound<'_, PyAny>>,
    ) -> Result<()> {
        let (py, address, mut is_written) = (out.py(), out.data().addr(), false);
        let mut run = |cells: &mut [T]| {
            interruptible(py, callback, |progress| {
                let query = self.request.query(progress)?;
                let solved = query.run_into(cells).map(|field| hash_of(field.values()));
                // `attach` checks the sources and the map as a search does before it writes.
                is_written = solved.as_ref().err().is_none_or(|error| {
                    error.kind() != ErrorKind::Option && query.attach(cells).is_ok()
                });
                Ok(solved?)
            })
        };
        let hash = if out.is_c_contiguous() && out.is_aligned() {
            let hash = run(out.as_slice_mut().map_err(PyErr::from)?);
            // A refused call leaves the earlier field alone, but one that fails part-way ends its lease.
            if hash.is_err() && is_written {
                drop(Lease::new(address));
            }
            hash?
        } else {
            // The engine writes in row order, so any other `out` gets a copy.
            let mut fresh = NewArray::new(py, &self.request.map.shape().sides())?;
            let hash = run(fresh.items()?)?;
            fresh.into_array().copy_to(&out)?;
            hash
        };
        (self.hash, self.lease) = (hash.into(), Some(Lease::new(address)));
        self.array
            .get(|| Ok(out.as_any().clone().unbind()))
            .map(drop)
    }

    /// It is locked only under the GIL, so a fork never finds it held.
    fn private(&self) -> MutexGuard<'_, Option<Arc<PrivateField>>> {
        self.private.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The array, for the user. It is the search's own, unless something is still reading that.
    pub fn hand_out(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        self.array.get(|| {
            let unshared = self
                .private()
                .take_if(|field| Arc::strong_count(field) == 1);
            let array = unshared.and_then(Arc::into_inner).and_then(|private| {
                if !private.field().is_verifiable() {
                    self.hash.get_or_init(|| hash_of(private.field().values()));
                }
                private.into_array()
            });
            match array {
                Some(array) => Ok(array),
                None => Ok(copy_of(
                    py,
                    &self.request.map.shape().sides(),
                    self.held(py)?.field().values(),
                )?),
            }
        })
    }

    /// Fails once another field has been written to the caller's `out`.
    pub fn check_lease(&self) -> PyResult<()> {
        match &self.lease {
            Some(lease) if !lease.holds() => Err(reused()),
            _ => Ok(()),
        }
    }

    /// The field as the search left it, for calls that may come again and again.
    pub fn held(&self, py: Python<'_>) -> Result<Arc<PrivateField>> {
        self.check_lease()?;
        if let Some(private) = self.private().clone() {
            return Ok(private);
        }
        let field = match self.with_users_array(py, |field| match field.values() {
            Values::Int(values) => self.copy(py, values),
            Values::Float(values) => self.copy(py, values),
        })? {
            Some(copy) => copy,
            None if self.lease.is_some() => return Err(reused().into()),
            None => interruptible(py, None, |progress| {
                Ok(self.request.query(progress)?.run()?.into())
            })?,
        };
        Ok(self.private().get_or_insert(Arc::new(field)).clone())
    }

    fn copy<T: Element + Value + bytemuck::Pod>(
        &self,
        py: Python<'_>,
        values: &[T],
    ) -> Result<PrivateField> {
        PrivateField::new(
            NewArray::new(py, &self.request.map.shape().sides())?,
            |cells| {
                for (to, from) in cells
                    .chunks_mut(CELLS_PER_POLL)
                    .zip(values.chunks(CELLS_PER_POLL))
                {
                    py.check_signals()?;
                    to.copy_from_slice(from);
                }
                Ok(self.request.query(UNWATCHED)?.attach(cells)?)
            },
        )
    }

    /// Lends the field to work that reads it all once, which needs no copy.
    pub fn with_field<R>(&self, py: Python<'_>, work: impl Fn(&Field) -> Result<R>) -> Result<R> {
        self.check_lease()?;
        let is_handed_out = self.private().is_none();
        if is_handed_out && let Some(done) = self.with_users_array(py, |field| work(&field))? {
            return Ok(done);
        }
        work(self.held(py)?.field())
    }

    /// Gives `None` if the array no longer holds the field.
    fn with_users_array<R>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Field) -> Result<R>,
    ) -> Result<Option<R>> {
        match self.dtype {
            Dtype::Int32 => self.with_checked::<i32, R>(py, work),
            Dtype::Float64 => self.with_checked::<f64, R>(py, work),
        }
    }

    fn with_checked<T: Element + Value, R>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Field) -> Result<R>,
    ) -> Result<Option<R>> {
        let Some(array) = self.in_row_order::<T>(py)? else {
            return Ok(None);
        };
        let field =
            (self.request.query(UNWATCHED)?).attach(array.as_slice().map_err(PyErr::from)?)?;
        let is_true = match self.hash.get() {
            Some(&hash) => hash == hash_of(field.values()),
            None => field.verify()?,
        };
        is_true.then(|| work(field)).transpose()
    }

    /// Gives `None` if the user has changed the array's dtype or shape, or a search is writing to it.
    fn in_row_order<'py, T: Element>(
        &self,
        py: Python<'py>,
    ) -> Result<Option<PyReadonlyArrayDyn<'py, T>>> {
        let array = self.hand_out(py)?.bind(py).cast::<PyArrayDyn<T>>().ok();
        let Some(array) = array.filter(|array| *array.shape() == *self.request.map.shape().sides())
        else {
            return Ok(None);
        };
        if array.is_c_contiguous() && array.is_aligned() {
            return Ok(array.try_readonly().ok());
        }
        Ok(array.call_method0("copy")?.extract().ok())
    }
}

fn hash_of(values: Values<'_>) -> u64 {
    twox_hash::XxHash3_64::oneshot(match values {
        Values::Int(values) => bytemuck::cast_slice(values),
        Values::Float(values) => bytemuck::cast_slice(values),
    })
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
