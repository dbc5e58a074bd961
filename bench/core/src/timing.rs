//! Times two rivals in turn, so that a slow spell of the machine hits both.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// A round this long is steady enough to stand alone.
const LONG_ROUND: Duration = Duration::from_secs(8);

/// The best times of the two rivals, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub baseline: f64,
    pub ours: f64,
}

impl Times {
    pub fn ratio(self) -> f64 {
        self.baseline / self.ours
    }

    pub fn per(self, count: usize) -> Self {
        Self {
            baseline: self.baseline / count as f64,
            ours: self.ours / count as f64,
        }
    }

    pub fn geometric_mean(all: &[Self]) -> Self {
        let mean = |pick: fn(&Self) -> f64| {
            (all.iter().map(|times| pick(times).ln()).sum::<f64>() / all.len() as f64).exp()
        };
        Self {
            baseline: mean(|times| times.baseline),
            ours: mean(|times| times.ours),
        }
    }
}

impl std::ops::AddAssign for Times {
    fn add_assign(&mut self, other: Self) {
        self.baseline += other.baseline;
        self.ours += other.ours;
    }
}

/// Runs `work`, and returns its time in seconds and its answer.
pub fn time<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let answer = black_box(work());
    (began.elapsed().as_secs_f64(), answer)
}

/// Alternates the rivals until `patience` is spent, and returns their best times and last answers.
///
/// There are two rounds at least, because the first one grows the buffers of both.
pub fn duel<B, O>(
    patience: Duration,
    mut baseline: impl FnMut() -> B,
    mut ours: impl FnMut() -> O,
) -> (Times, B, O) {
    let began = Instant::now();
    let mut best = Times {
        baseline: f64::INFINITY,
        ours: f64::INFINITY,
    };
    let mut enough = LONG_ROUND;
    loop {
        let (baseline_time, expected) = time(&mut baseline);
        let (our_time, answer) = time(&mut ours);
        best.baseline = best.baseline.min(baseline_time);
        best.ours = best.ours.min(our_time);
        if began.elapsed() >= enough {
            return (best, expected, answer);
        }
        enough = patience;
    }
}
