//! The options that every search has, and running one without the GIL.

use crate::error::{Result, bad_value, wrong_type};
use crate::keywords::{Keywords, count, number};
use gridwave::{Corners, CostModel, Grid, Moves};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

pub const MOVE_OPTIONS: &[&str] = &["moves", "diagonal", "corners"];
pub const SEARCH_OPTIONS: &[&str] = &[
    "cost_model",
    "cell_size",
    "clearance",
    "threads",
    "progress",
];

/// Taking the GIL back can mean a wait of 5 ms behind another thread, so it is done rarely.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

pub const UNWATCHED: Progress<'static> = &|_| ControlFlow::Continue(());

#[derive(Clone, Copy)]
pub struct Search {
    pub moves: Moves,
    pub cost_model: Option<CostModel>,
    pub clearance: Option<f64>,
    pub threads: Option<usize>,
}

impl Search {
    pub fn new(keywords: &Keywords<'_>) -> PyResult<Self> {
        let models = [("mean", CostModel::Mean), ("enter", CostModel::Enter)];
        let threads = keywords.read("threads", count)?;
        Ok(Self {
            moves: moves(keywords)?,
            cost_model: keywords.choose("cost_model", &models)?,
            clearance: keywords.read("clearance", number)?,
            threads: threads.map(|threads| threads.try_into().unwrap_or(usize::MAX)),
        })
    }

    /// The map as the agent sees it.
    pub fn view(&self, grid: &Grid) -> Result<Grid> {
        Ok(match self.clearance {
            Some(radius) => grid.with_clearance(radius)?,
            None => grid.clone(),
        })
    }
}

pub fn moves(keywords: &Keywords<'_>) -> PyResult<Moves> {
    let moves = match keywords.read("moves", count)? {
        None | Some(4) => Moves::FOUR,
        Some(8) => Moves::EIGHT,
        Some(other) => return Err(bad_value("moves", format!("must be 4 or 8, not {other}"))),
    };
    let rules = [
        ("never", Corners::Never),
        ("one", Corners::One),
        ("always", Corners::Always),
    ];
    let corners = keywords.choose("corners", &rules)?;
    let diagonal = keywords.read("diagonal", number)?;
    Ok(with_given!(moves, corners: corners, diagonal: diagonal))
}

/// Calls each builder method whose argument is `Some`, so that defaults stay the library's.
macro_rules! with_given {
    ($builder:expr, $($method:ident: $option:expr),+ $(,)?) => {{
        let mut builder = $builder;
        $(if let Some(value) = $option {
            builder = builder.$method(value);
        })+
        builder
    }};
}

/// Applies a [`Search`] to any of the library's three query builders, which share no trait.
macro_rules! configured {
    ($query:expr, $search:expr, $progress:expr) => {
        $crate::search::with_given!(
            $query.moves($search.moves).progress($progress),
            cost_model: $search.cost_model,
            clearance: $search.clearance,
            threads: $search.threads,
        )
    };
}

pub(crate) use {configured, with_given};

/// Runs `work` without the GIL. An exception from a signal handler (Ctrl-C) or from the user's
/// `progress` callback stops it, and is raised.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    callback: Option<&Bound<'_, PyAny>>,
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
        if last_poll.get_or_insert_with(Instant::now).elapsed() >= POLL_INTERVAL {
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
