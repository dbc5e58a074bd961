//! A progress bar on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::terminal;

/// Quicker work would only make the bar flicker.
const PATIENCE: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// Draws nothing unless standard error is a terminal, and erases itself when dropped.
#[derive(Default)]
pub struct Progress {
    /// Started by the first stage, so not while a map is still being typed in.
    display: OnceLock<Option<Display>>,
}

struct Display {
    bar: ProgressBar,
    stop: Sender<()>,
    painter: JoinHandle<()>,
}

impl Display {
    fn start() -> Option<Self> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let bar = ProgressBar::hidden();
        let (stop, stopped) = mpsc::channel();
        let painted = bar.clone();
        let paint = move || {
            if stopped.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                painted.set_draw_target(ProgressDrawTarget::stderr());
                while stopped.recv_timeout(FRAME) == Err(RecvTimeoutError::Timeout) {
                    painted.tick();
                }
            }
        };
        let painter = thread::Builder::new().spawn(paint).ok()?;
        Some(Display { bar, stop, painter })
    }
}

impl Progress {
    /// Starts work of unknown length.
    pub fn stage(&self, doing: &'static str) {
        self.begin(doing, "{msg} {spinner} {elapsed}", 0);
    }

    /// Starts work that reports to [`Progress::share`].
    pub fn measured_stage(&self, doing: &'static str) {
        self.begin(doing, "{msg} [{wide_bar}] {percent}% {elapsed}", STEPS);
    }

    /// Starts work that reports to [`Progress::count_one`].
    pub fn counted_stage(&self, doing: &'static str, total: usize) {
        self.begin(
            doing,
            "{msg} [{wide_bar}] {pos}/{len} {elapsed}",
            total as u64,
        );
    }

    fn begin(&self, doing: &'static str, template: &str, length: u64) {
        if let Some(Display { bar, .. }) = self.display.get_or_init(Display::start) {
            let style =
                ProgressStyle::with_template(template).expect("the templates are constants");
            bar.set_position(0);
            bar.set_length(length);
            bar.set_style(style.progress_chars("=> ").tick_chars("-\\|/ "));
            bar.set_message(doing);
        }
    }

    fn bar(&self) -> Option<&ProgressBar> {
        Some(&self.display.get()?.as_ref()?.bar)
    }

    /// The callback for the library's queries.
    pub fn share(&self, done: f64) -> ControlFlow<()> {
        if let Some(bar) = self.bar() {
            bar.set_position((done * STEPS as f64) as u64);
        }
        ControlFlow::Continue(())
    }

    pub fn count_one(&self) {
        if let Some(bar) = self.bar() {
            bar.inc(1);
        }
    }

    /// Prints a warning above the bar.
    pub fn warn(&self, warning: &str) {
        match self.bar() {
            Some(bar) => bar.suspend(|| terminal::report_warning(warning)),
            None => terminal::report_warning(warning),
        }
    }

    /// Erases the bar, before the answer is printed.
    pub fn finish(&self) {
        if let Some(bar) = self.bar() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
        if let Some(Some(Display { stop, painter, .. })) = self.display.take() {
            drop(stop);
            // A painter that failed has only cost the user the bar.
            let _ = painter.join();
        }
    }
}
