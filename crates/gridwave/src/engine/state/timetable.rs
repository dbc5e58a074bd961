//! A schedule as a search reads it: in safe intervals, and in time since the walker set off.

use crate::schedule::Span;
use crate::{Cell, Schedule, TOLERANCE};

/// A reading of the clock is trusted to this share of its size.
const CLOCK_TOLERANCE: f64 = 1e-13;

#[derive(Clone, Debug)]
pub(crate) struct Timetable {
    pub schedule: Schedule,
    /// What the clock reads at a cost of 0.
    pub origin: f64,
    /// How long the last cell must stay open after the walker is done.
    pub linger: f64,
}

impl Timetable {
    /// Two times that are this close count as equal.
    #[inline(always)]
    fn tie(&self, time: f64) -> f64 {
        TOLERANCE * time + CLOCK_TOLERANCE * self.origin.abs() + f64::MIN_POSITIVE
    }

    /// The first moment from `time` on at which a walker can be in a cell, and when the cell shuts after that. An
    /// empty span means that it stays shut at least until then.
    #[inline]
    pub fn opening(&self, cell: Cell, time: f64) -> Span {
        let Some(timeline) = self.schedule.timeline(cell) else {
            let (start, end) = (time, f64::INFINITY);
            return Span { start, end };
        };
        // Rounding up must not carry the walker past an opening that it would otherwise wait for.
        let clock = self.origin + time;
        let clock = if clock - self.origin > time {
            clock.next_down()
        } else {
            clock
        };
        let open = timeline.opening(clock, self.tie(time));
        let start = match open.start == clock {
            true => time,
            false => (open.start - self.origin).max(time),
        };
        let end = open.end - self.origin;
        Span { start, end }
    }

    /// Whether a walker may be in its cell up to `time`, if that shuts at `until`.
    #[inline(always)]
    pub fn lasts(&self, time: f64, until: f64) -> bool {
        time < f64::INFINITY && time <= until + self.tie(time)
    }

    pub fn may_end(&self, time: f64, until: f64) -> bool {
        until == f64::INFINITY || self.lasts(time + self.linger, until)
    }

    /// Whether a walker whose move ends at `time` swaps cells with a reserved route. That route must then enter the
    /// walker's cell just as the walker leaves it, so the cell shuts at that very time.
    #[inline]
    pub fn swaps(&self, [from, to]: [Cell; 2], time: f64, until: f64) -> bool {
        let tie = self.tie(time);
        time + tie >= until
            && (self.schedule.timeline(from))
                .is_some_and(|timeline| timeline.is_entered(to, self.origin + time, tie))
    }

    /// The earliest time at which a route could end in a cell.
    pub fn earliest_end(&self, cell: Cell) -> f64 {
        match self.schedule.timeline(cell) {
            Some(timeline) if self.linger == f64::INFINITY => timeline.last_opening() - self.origin,
            _ => 0.0,
        }
    }
}
