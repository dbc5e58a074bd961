//! Lets the caller follow and stop long work.

use std::ops::ControlFlow;

use crate::Result;
use crate::error::bail;

/// A callback that gets the share of the work that is done, or 0 if that is not known. It may stop the work.
pub type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// Never stops the work.
pub const UNWATCHED: Progress<'static> = &|_| ControlFlow::Continue(());

/// How many cells a plain pass may handle between two calls of [`poll`].
pub const CELLS_PER_POLL: usize = 1 << 18;

/// Reports the share that is done, and fails if the caller wants to stop.
pub fn poll(progress: Progress, done: f64) -> Result<()> {
    if progress(done).is_break() {
        bail!(Cancelled, "the work was cancelled");
    }
    Ok(())
}
