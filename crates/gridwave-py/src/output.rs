//! The array that a distance field is written to: the `dtype` and `out` options.

use crate::arrays::{Array, check_shape, plain};
use crate::error::{bad_value, wrong_type};
use crate::keywords::Keywords;
use numpy::prelude::*;
use numpy::{Element, PyArrayDescr};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, PartialEq)]
pub enum Dtype {
    Int32,
    Float64,
}

impl Dtype {
    fn of(dtype: &Bound<'_, PyArrayDescr>) -> Option<Self> {
        if dtype.is_equiv_to(&i32::get_dtype(dtype.py())) {
            return Some(Self::Int32);
        }
        dtype
            .is_equiv_to(&f64::get_dtype(dtype.py()))
            .then_some(Self::Float64)
    }
}

#[derive(Default)]
pub struct OutArray<'py> {
    dtype: Option<Dtype>,
    pub out: Option<Array<'py>>,
}

impl<'py> OutArray<'py> {
    pub fn new(keywords: &Keywords<'py>, grid: &gridwave::Grid) -> PyResult<Self> {
        let dtype = keywords.read("dtype", |dtype, name| {
            let dtype = PyArrayDescr::new(dtype.py(), dtype)?;
            let refusal = || bad_value(name, format!("must be int32 or float64, not {dtype}"));
            Dtype::of(&dtype).ok_or_else(refusal)
        })?;
        let Some(given) = keywords.get("out") else {
            return Ok(Self { dtype, out: None });
        };
        // A memory map is welcome, but a mask would hide values.
        let is_masked = plain(given).is_none() && given.hasattr("mask")?;
        let out = given.cast().ok().filter(|_| !is_masked);
        let out: &Array<'py> = out.ok_or_else(|| wrong_type("out", "a NumPy array", given))?;
        check_shape("out", out.shape(), grid)?;
        let Some(held) = Dtype::of(&out.dtype()) else {
            let message = format!("`out` must hold int32 or float64, not {}", out.dtype());
            return Err(PyTypeError::new_err(message));
        };
        if dtype.is_some_and(|dtype| dtype != held) {
            let complaint = format!("holds {}, which is not `dtype`", out.dtype());
            return Err(bad_value("out", complaint));
        }
        let (dtype, out) = (Some(held), Some(out.clone()));
        Ok(Self { dtype, out })
    }

    pub fn dtype(&self, gives_integers: bool) -> PyResult<Dtype> {
        match (self.dtype, gives_integers) {
            (Some(Dtype::Int32), false) => Err(bad_value(
                if self.out.is_some() { "out" } else { "dtype" },
                "must be float64: int32 needs a plain map, moves of length 1 and whole start values",
            )),
            (Some(dtype), _) => Ok(dtype),
            (None, true) => Ok(Dtype::Int32),
            (None, false) => Ok(Dtype::Float64),
        }
    }
}

/// A field's claim on its `out` array. It lapses when another field is written there.
pub struct Lease {
    address: usize,
    serial: u64,
}

/// The latest lease on each address. It is used only under the GIL, so a fork never finds it locked.
fn leases() -> MutexGuard<'static, BTreeMap<usize, u64>> {
    static LEASES: Mutex<BTreeMap<usize, u64>> = Mutex::new(BTreeMap::new());
    LEASES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Lease {
    pub fn new(address: usize) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        leases().insert(address, serial);
        Self { address, serial }
    }

    pub fn holds(&self) -> bool {
        leases().get(&self.address) == Some(&self.serial)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.holds() {
            leases().remove(&self.address);
        }
    }
}
