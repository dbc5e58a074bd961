//! When one cell is shut.

use crate::memory::{push, reserve};
use crate::{Cell, Result};

/// [`Timeline::opening`] passes at most so many shut spans, since two periods can keep a cell shut for ever.
const MOST_SKIPPED: usize = 64;

/// The times from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub start: f64,
    pub end: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    /// These are sorted, and no two touch.
    spans: Vec<Span>,
    /// The first span of each that repeats, with its period.
    periods: Vec<(Span, f64)>,
    /// When a reserved route comes in, and from which cell. These are sorted by time.
    entries: Vec<(f64, Cell)>,
}

impl Timeline {
    pub(super) fn shut(&mut self, mut span: Span) -> Result<()> {
        let first = self.spans.partition_point(|old| old.end < span.start);
        let past = self.spans.partition_point(|old| old.start <= span.end);
        if first < past {
            span.start = span.start.min(self.spans[first].start);
            span.end = span.end.max(self.spans[past - 1].end);
        }
        reserve(&mut self.spans, 1)?;
        self.spans.drain(first..past);
        self.spans.insert(first, span);
        Ok(())
    }

    pub(super) fn shut_every(&mut self, span: Span, period: f64) -> Result<()> {
        push(&mut self.periods, (span, period))
    }

    pub(super) fn enter(&mut self, time: f64, from: Cell) -> Result<()> {
        reserve(&mut self.entries, 1)?;
        let at = self.entries.partition_point(|entry| entry.0 <= time);
        self.entries.insert(at, (time, from));
        Ok(())
    }

    /// The first span of each kind that ends after `time`.
    #[inline(always)]
    fn next_spans(&self, time: f64) -> impl Iterator<Item = Span> {
        let once = self.spans.partition_point(|span| span.end <= time);
        let repeated = self.periods.iter().map(move |&(first, period)| {
            let mut number = ((time - first.end) / period).floor().max(0.0);
            // The division may have rounded either way.
            for _ in 0..2 {
                number += f64::from(u8::from(first.end + number * period <= time));
            }
            Span {
                start: first.start + number * period,
                end: (first.end + number * period).max(time.next_up()),
            }
        });
        self.spans.get(once).copied().into_iter().chain(repeated)
    }

    pub fn is_shut(&self, time: f64) -> bool {
        self.next_spans(time).any(|span| span.start <= time)
    }

    /// The rest of the safe interval that holds `time`, or else the next one. A moment that is within `tie` of the next
    /// shutting counts as shut. An empty span means that the cell stays shut at least until then.
    #[inline]
    pub fn opening(&self, time: f64, tie: f64) -> Span {
        let mut start = time;
        for _ in 0..MOST_SKIPPED {
            let (mut reopens, mut end) = (start, f64::INFINITY);
            for span in self.next_spans(start) {
                match span.start <= start + tie {
                    true => reopens = reopens.max(span.end),
                    false => end = end.min(span.start),
                }
            }
            if reopens == start {
                return Span { start, end };
            }
            start = reopens;
            if start == f64::INFINITY {
                break;
            }
        }
        Span { start, end: start }
    }

    /// The time from which the cell is open for ever, which may be +∞.
    pub fn last_opening(&self) -> f64 {
        match self.periods.is_empty() {
            true => self.spans.last().map_or(f64::NEG_INFINITY, |span| span.end),
            false => f64::INFINITY,
        }
    }

    /// Whether a reserved route comes in from a cell, within `tie` of `time`.
    pub fn is_entered(&self, from: Cell, time: f64, tie: f64) -> bool {
        let first = self.entries.partition_point(|entry| entry.0 < time - tie);
        let later = self.entries[first..].iter();
        (later.take_while(|entry| entry.0 <= time + tie)).any(|entry| entry.1 == from)
    }
}
