//! Looks for an input that a solution fails, and shrinks it.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use gridwave_judge::{Board, Problem, Trial, tokens};

use super::solution::{self, Ending, Run};
use crate::error::Result;
use crate::progress::ProgressBar;

/// Shrinking stops after this many runs, this many cells in all, or this long.
/// A solution that is given a long time limit gets twice that instead.
const SHRINK_RUNS: usize = 1000;
const SHRINK_CELLS: usize = 20_000_000;
const SHRINK_TIME: Duration = Duration::from_secs(20);
/// A timeout on more cells than this is not shrunk. The solution is probably slow and not stuck,
/// so it would pass on a smaller input.
const HANG_CELLS: usize = 5000;

pub struct StressTest<'a> {
    pub problem: &'static Problem,
    /// The solution and its arguments. It must not be empty.
    pub command: &'a [OsString],
    pub seed: u64,
    pub cases: u64,
    pub time_limit: Duration,
}

#[derive(Default)]
pub struct Outcome {
    /// The cases that were run, with the one that failed.
    pub cases: u64,
    /// The longest run that passed.
    pub slowest: Duration,
    /// The size of the last case, before any shrinking.
    pub cells: usize,
    pub failure: Option<Case>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Wrong,
    Timeout,
    Crash,
}

/// An input, and what the solution did with it.
pub struct Case {
    pub boards: Vec<Board>,
    pub input: String,
    pub expected: Vec<u8>,
    pub run: Run,
}

impl Case {
    pub fn fault(&self) -> Option<Fault> {
        match self.run.ending {
            Ending::OutOfTime => Some(Fault::Timeout),
            Ending::TooMuchOutput => Some(Fault::Wrong),
            Ending::Exited(status) if !status.success() => Some(Fault::Crash),
            Ending::Exited(_) if tokens(&self.expected).eq(tokens(&self.run.stdout)) => None,
            Ending::Exited(_) => Some(Fault::Wrong),
        }
    }
}

pub fn cell_count(boards: &[Board]) -> usize {
    boards.iter().map(Board::cell_count).sum()
}

impl StressTest<'_> {
    pub fn run(&self, bar: &ProgressBar) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        bar.stage("Testing");
        for boards in self.problem.inputs(self.seed, self.cases) {
            let case = self.attempt(&boards?, self.time_limit)?;
            outcome.cases += 1;
            outcome.cells = cell_count(&case.boards);
            if case.fault().is_some() {
                bar.stage("Shrinking a failing input");
                outcome.failure = Some(self.shrink(case, outcome.slowest)?);
                break;
            }
            outcome.slowest = outcome.slowest.max(case.run.time);
            let _ = bar.share(outcome.cases as f64 / self.cases as f64);
        }
        bar.finish();
        Ok(outcome)
    }

    fn attempt(&self, boards: &[Board], time_limit: Duration) -> Result<Case> {
        let (input, mut expected) = (self.problem.text(boards), Vec::new());
        self.problem.answer(&mut input.as_bytes(), &mut expected)?;
        // This leaves room for padded columns, and for some lines that were printed to debug.
        let most_bytes = 8 * expected.len() + (1 << 20);
        Ok(Case {
            run: solution::run(self.command, &input, time_limit, most_bytes)?,
            boards: boards.to_vec(),
            input,
            expected,
        })
    }

    fn shrink(&self, case: Case, slowest: Duration) -> Result<Case> {
        if case.fault() != Some(Fault::Timeout) {
            return Ok(self.smaller(&case, self.time_limit)?.unwrap_or(case));
        }
        if cell_count(&case.boards) > HANG_CELLS {
            return Ok(case);
        }
        // Waiting for the full limit on every try would take minutes. So shrink with a short limit,
        // and confirm the result with the full one.
        let brief = self
            .time_limit
            .min(slowest * 4 + Duration::from_millis(100));
        if let Some(smaller) = self.smaller(&case, brief)?
            && let confirmed = self.attempt(&smaller.boards, self.time_limit)?
            && confirmed.fault().is_some()
        {
            return Ok(confirmed);
        }
        Ok(case)
    }

    /// The smallest input found with the same fault.
    fn smaller(&self, case: &Case, time_limit: Duration) -> Result<Option<Case>> {
        let patience = SHRINK_TIME.max(self.time_limit.saturating_mul(2));
        let (began, mut runs, mut cells, mut smallest) = (Instant::now(), 0, 0, None);
        self.problem
            .shrink(&case.boards, |boards| -> Result<Trial> {
                (runs, cells) = (runs + 1, cells + cell_count(boards));
                if runs > SHRINK_RUNS || cells > SHRINK_CELLS || began.elapsed() > patience {
                    return Ok(Trial::GiveUp);
                }
                let attempt = self.attempt(boards, time_limit)?;
                if attempt.fault() != case.fault() {
                    return Ok(Trial::Passes);
                }
                smallest = Some(attempt);
                Ok(Trial::Fails)
            })?;
        Ok(smallest)
    }
}
