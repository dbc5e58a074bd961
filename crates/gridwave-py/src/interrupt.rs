//! Runs long work without the GIL, so that Ctrl-C can stop it.

use crate::error::{Result, wrong_type};
use crate::keywords::Object;
use gridwave_app::Progress;
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Taking the GIL back can mean a wait of 5 ms behind another thread, so it is done rarely.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Runs `work` without the GIL. An exception from a signal handler (Ctrl-C) or from the user's
/// `progress` callback stops it, and is raised.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    callback: Option<Object>,
    work: impl Send + FnOnce(Progress<'_>) -> Result<T>,
) -> Result<T> {
    watch(py, callback, f64::INFINITY, work)
}

/// The same for saving a file. A save reports 1 just before it replaces the old file, which is the last
/// chance to stop, so signals are always checked then.
pub fn interruptible_to_the_end<T: Send>(
    py: Python<'_>,
    work: impl Send + FnOnce(Progress<'_>) -> Result<T>,
) -> Result<T> {
    watch(py, None, 1.0, work)
}

fn watch<T: Send>(
    py: Python<'_>,
    callback: Option<Object>,
    urgent_from: f64,
    work: impl Send + FnOnce(Progress<'_>) -> Result<T>,
) -> Result<T> {
    if let Some(callback) = callback.filter(|callback| !callback.is_callable()) {
        return Err(wrong_type("progress", "a function", callback).into());
    }
    let callback = callback.map(Bound::as_unbound);
    let raised = OnceLock::new();
    let last_poll = Mutex::new(None::<Instant>);
    let poll = |py: Python<'_>, done: f64| {
        py.check_signals()?;
        callback.map_or(Ok(()), |callback| callback.call1(py, (done,)).map(drop))
    };
    let progress = |done: f64| {
        let mut last_poll = last_poll.lock().unwrap_or_else(PoisonError::into_inner);
        if last_poll.get_or_insert_with(Instant::now).elapsed() >= POLL_INTERVAL
            || done >= urgent_from
        {
            if let Some(Err(error)) = Python::try_attach(|py| poll(py, done)) {
                raised.get_or_init(|| error);
            }
            *last_poll = Some(Instant::now());
        }
        match raised.get() {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    };
    let result = py.detach(|| work(&progress));
    if let Some(error) = raised.into_inner() {
        return Err(error.into());
    }
    if let (Ok(_), Some(callback)) = (&result, callback) {
        callback.call1(py, (1.0,))?;
    }
    result
}
