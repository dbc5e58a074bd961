//! Inputs to test a solution with. Each keeps the problem's promises and limits.

mod edge_cases;
mod largest;
mod random;
mod tiny;

use fastrand::Rng;

use crate::problem::{LONGEST_SERIES, Series};
use crate::{Board, Problem, Result};

impl Problem {
    /// `count` inputs: edge cases, the tiniest boards, random ones that grow, long thin ones, and the largest.
    ///
    /// A low count has the first few of each kind. Each input is made when it is asked for.
    pub fn inputs(&self, seed: u64, count: u64) -> impl Iterator<Item = Result<Vec<Board>>> {
        let mut rng = Rng::with_seed(seed);
        let mut edges = edge_cases::boards(self);
        edges.truncate(usize::try_from(count / 2).unwrap_or(usize::MAX));
        let tiny = tiny::boards(self).take(usize::try_from(count / 6).unwrap_or(usize::MAX));
        let listed: Vec<_> = edges.into_iter().map(Ok).chain(tiny).collect();
        let (thin, large) = (count / 5, self.largest_count().min(count / 10));
        let random = count - thin - large - listed.len() as u64;
        let drawn = (0..random + thin + large).map(move |index| match index.checked_sub(random) {
            None => self.random_input(index as f64 / random as f64, &mut rng),
            Some(past) if past < thin => Ok(vec![random::thin_board(self, &mut rng)?]),
            Some(past) => self.largest_input(past - thin, &mut rng),
        });
        (listed.into_iter().map(|board| Ok(vec![board?]))).chain(drawn)
    }

    /// A small random input.
    pub fn generate(&self, seed: u64) -> Result<Vec<Board>> {
        self.random_input(0.7, &mut Rng::with_seed(seed))
    }

    /// One of the largest inputs. Seeds in a row give each kind in turn.
    pub fn generate_largest(&self, seed: u64) -> Result<Vec<Board>> {
        self.largest_input(seed % self.largest_count(), &mut Rng::with_seed(seed))
    }

    /// Its boards grow as `progress` goes from 0 to 1.
    fn random_input(&self, progress: f64, rng: &mut Rng) -> Result<Vec<Board>> {
        let count = match self.series {
            Series::One => 1,
            _ => rng.u32(1..=4),
        };
        (0..count)
            .map(|_| random::board(self, progress, rng))
            .collect()
    }

    /// There is one for each pattern, and for a series one more, with the most boards.
    fn largest_count(&self) -> u64 {
        largest::PATTERNS.len() as u64 + u64::from(self.series != Series::One)
    }

    fn largest_input(&self, kind: u64, rng: &mut Rng) -> Result<Vec<Board>> {
        match largest::PATTERNS.get(kind as usize) {
            Some(&pattern) => Ok(vec![largest::board(self, pattern, rng)?]),
            None => (0..LONGEST_SERIES)
                .map(|_| random::board(self, rng.f64(), rng))
                .collect(),
        }
    }
}
