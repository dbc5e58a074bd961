//! The queue at an exit.

use std::cmp::Reverse;

use crate::Result;
use crate::memory::push;
use crate::query::people::Crowd;
use crate::sorting::sort_by_key;

/// For each occupied cell, when its people arrive and their share of the [`Crowd`].
#[derive(Default)]
pub(super) struct Queue(Vec<(f64, f64)>);

/// How many people an exit passes, and when the last is through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cleared {
    pub people: f64,
    pub time: f64,
}

impl Queue {
    pub fn join(&mut self, time: f64, shares: f64) -> Result<()> {
        match shares > 0.0 {
            true => push(&mut self.0, (time, shares)),
            false => Ok(()),
        }
    }

    /// Works out when the last person is through an exit that passes `rate` people a second.
    ///
    /// Whoever arrives at a time `t` or later must still pass, so the exit is not clear before `t` + their
    /// number ÷ `rate`. The largest of these bounds is the answer, because the exit is busy without a break
    /// after the last moment at which its queue is empty.
    pub fn clear(mut self, crowd: Crowd, rate: f64) -> Cleared {
        // Floats that are not negative sort as their bits do.
        sort_by_key(&mut self.0, |(time, shares)| {
            (Reverse(time.to_bits()), shares.to_bits())
        });
        let (mut later, mut time) = (0.0, 0.0_f64);
        for (arrival, shares) in self.0 {
            later += shares;
            time = time.max(arrival + crowd.people(later) / rate);
        }
        let people = crowd.people(later);
        Cleared { people, time }
    }
}
