//! The queue at an exit.

use std::cmp::Reverse;
use std::ops::Range;

use crate::Result;
use crate::memory::push;
use crate::query::people::Crowd;
use crate::sorting::sort_by_key;

/// The most bands of distance that a queue's people are summed in.
const MOST_BANDS: usize = 1024;

/// The people who walk to one exit.
pub(super) struct Queue<'a> {
    pub crowd: Crowd<'a>,
    /// The whole field, in row order.
    pub distances: &'a [f64],
    /// The places in that of the exit's own cells.
    pub runs: &'a [Range<usize>],
    pub farthest: f64,
}

/// How many people an exit passes, and when the last is through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cleared {
    pub shares: f64,
    pub people: f64,
    pub time: f64,
}

/// The people at nearly the same distance from the exit.
#[derive(Clone, Default)]
struct Band {
    farthest: f64,
    shares: f64,
    /// The shares of those who arrive after them.
    later: f64,
    /// Whether the largest bound may be that of one of them.
    may_decide: bool,
}

impl Queue<'_> {
    /// Works out when the last person is through an exit that passes `rate` people a second.
    ///
    /// Whoever arrives at a time `t` or later must still pass, so the exit is not clear before `t` + their
    /// number ÷ `rate`. The largest of these bounds is the answer, because the exit is busy without a break
    /// after the last moment at which its queue is empty.
    ///
    /// Summing the people in bands of distance shows how large the bounds within each band can be. So only the few
    /// bands that may hold the largest need sorting.
    pub fn clear(&self, rate: f64, arrival: impl Fn(f64) -> f64) -> Result<Cleared> {
        let cells: usize = self.runs.iter().map(Range::len).sum();
        let last = (cells / 8).min(MOST_BANDS - 1);
        let per_length = last as f64 / self.farthest;
        let band_of = |distance: f64| ((distance * per_length) as u32 as usize).min(last);
        let mut bands = vec![Band::default(); last + 1];
        self.for_each(|distance, shares| {
            let band = &mut bands[band_of(distance)];
            band.shares += shares;
            if distance > band.farthest {
                band.farthest = distance;
            }
            Ok(())
        })?;

        let bound =
            |distance: f64, shares: f64| arrival(distance) + self.crowd.people(shares) / rate;
        let (mut shares, mut time) = (0.0, 0.0_f64);
        for band in bands.iter_mut().rev().filter(|band| band.shares > 0.0) {
            (band.later, time) = (shares, time.max(bound(band.farthest, shares)));
            shares += band.shares;
        }
        for band in &mut bands {
            band.may_decide = bound(band.farthest, band.later + band.shares) >= time;
        }
        let mut deciding = Vec::new();
        self.for_each(
            |distance, shares| match bands[band_of(distance)].may_decide {
                true => push(&mut deciding, (distance, shares)),
                false => Ok(()),
            },
        )?;
        // Floats that are not negative sort as their bits do.
        sort_by_key(&mut deciding, |(distance, shares)| {
            (Reverse(distance.to_bits()), shares.to_bits())
        });
        for (distance, shares) in deciding {
            let band = &mut bands[band_of(distance)];
            band.later += shares;
            time = time.max(bound(distance, band.later));
        }
        let people = self.crowd.people(shares);
        Ok(Cleared {
            shares,
            people,
            time,
        })
    }

    /// Calls `visit` with the distance of each occupied cell, and its share of the crowd.
    #[inline]
    fn for_each(&self, mut visit: impl FnMut(f64, f64) -> Result<()>) -> Result<()> {
        for run in self.runs {
            for (index, &distance) in run.clone().zip(&self.distances[run.clone()]) {
                let shares = self.crowd.shares(index, true);
                if shares > 0.0 {
                    visit(distance, shares)?;
                }
            }
        }
        Ok(())
    }
}
