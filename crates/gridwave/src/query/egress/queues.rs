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

/// The most spans of time that a queue's arrivals are summed in.
const SPANS: usize = 1024;

#[derive(Clone, Default)]
struct Span {
    /// When its last people arrive.
    last: f64,
    shares: f64,
    /// The shares of those who arrive after it.
    later: f64,
    /// Whether the largest bound may be that of one of its arrivals.
    may_hold: bool,
}

impl Queue {
    pub fn join(&mut self, time: f64, shares: f64) -> Result<()> {
        push(&mut self.0, (time, shares))
    }

    /// Works out when the last person is through an exit that passes `rate` people a second.
    ///
    /// Whoever arrives at a time `t` or later must still pass, so the exit is not clear before `t` + their
    /// number ÷ `rate`. The largest of these bounds is the answer, because the exit is busy without a break
    /// after the last moment at which its queue is empty.
    pub fn clear(mut self, crowd: Crowd, rate: f64) -> Cleared {
        // The arrivals are first summed in equal spans of time, the latest first. Each span's bound then lies
        // between those of its two ends, so only the few spans that may hold the largest need sorting.
        let arrivals = self.0.iter().map(|arrival| arrival.0);
        let (first, last) = arrivals.fold((f64::MAX, 0.0), |(first, last), time| {
            (
                if time < first { time } else { first },
                if time > last { time } else { last },
            )
        });
        let (count, len) = (self.0.len().min(SPANS - 1), last - first);
        let per_second = if len > 0.0 { count as f64 / len } else { 0.0 };
        let span_of = |time: f64| (((last - time) * per_second) as u32 as usize).min(count);
        let mut spans = vec![Span::default(); count + 1];
        for &(time, shares) in &self.0 {
            let span = &mut spans[span_of(time)];
            span.shares += shares;
            span.last = if time > span.last { time } else { span.last };
        }
        let bound = |time: f64, shares: f64| time + crowd.people(shares) / rate;
        let (mut all, mut time) = (0.0, 0.0_f64);
        for span in spans.iter_mut().filter(|span| span.shares > 0.0) {
            (span.later, time) = (all, time.max(bound(span.last, all)));
            all += span.shares;
        }
        let at_least = time;
        spans.iter_mut().for_each(|span| {
            span.may_hold = bound(span.last, span.later + span.shares) >= at_least
        });
        self.0.retain(|&(time, _)| spans[span_of(time)].may_hold);
        // Floats that are not negative sort as their bits do.
        sort_by_key(&mut self.0, |(time, shares)| {
            (Reverse(time.to_bits()), shares.to_bits())
        });
        for (arrival, shares) in self.0 {
            let span = &mut spans[span_of(arrival)];
            span.later += shares;
            time = time.max(bound(arrival, span.later));
        }
        let people = crowd.people(all);
        Cleared { people, time }
    }
}
