//! The people on a map, and what becomes of them.

use crate::error::{LARGEST, check_range, short};
use crate::graph::Layout;
use crate::{Error, Group, Result, TOLERANCE};

/// The most people who can stand on a square metre.
const MOST_DENSE: f64 = 10.0;

/// Where people are. They need not be whole numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum People<'a> {
    /// So many in all, spread evenly over the counted cells that have a way out.
    Evenly(f64),
    /// So many in each cell, in row order. NaN is no one.
    PerCell(&'a [f64]),
    /// Groups, each with its own place, speed, delay or exit. Only a [`Crowd`](crate::Crowd) has them.
    Groups(&'a [Group]),
}

/// How many people meet each fate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Headcount {
    /// Those who get out.
    pub safe: f64,
    /// Those who have a way out, but not in time.
    pub trapped: f64,
    /// Those who have no way out.
    pub sealed: f64,
    /// Those whom [`People::PerCell`] puts in cells that are not counted: in a wall, too near one, or outside.
    pub left_out: f64,
}

impl Headcount {
    /// Refuses more people than can stand on an area in m². Mostly a picture has been taken for a count.
    pub fn check_density(&self, area: f64) -> Result<()> {
        let people = self.safe + self.trapped + self.sealed;
        if people <= MOST_DENSE * area * (1.0 + TOLERANCE) {
            return Ok(());
        }
        let [people, area] = [people, area].map(|value| short((value * 100.0).round() / 100.0));
        let complaint = format!(
            "puts {people} people on {area} m², where no more than 10 fit on each; a raster must hold the people in each cell, so check that, and the "
        );
        Err(Error::in_option("people", complaint).naming("cell_size", ""))
    }
}

impl<'a> People<'a> {
    /// Checks the numbers against a map.
    pub(super) fn check(self, layout: Layout) -> Result<()> {
        match self {
            People::Groups(_) => {}
            People::Evenly(count) => check_range("people", count, 0.0, LARGEST)?,
            People::PerCell(counts) => {
                layout.check_len(counts.len(), |error| error.naming("people", ""))?;
                let is_bad = |count: &f64| !count.is_nan() && !(0.0..=LARGEST).contains(count);
                if let Some(index) = counts.iter().position(is_bad) {
                    let cell = (index / layout.cols, index % layout.cols);
                    let complaint = format!(
                        "holds {} in cell {}; give each cell a number from 0 up, or no data",
                        short(counts[index]),
                        layout.name(cell)
                    );
                    return Err(layout.blame(cell, Error::in_option("people", complaint)));
                }
            }
        }
        Ok(())
    }

    /// The people as shares of cells, on a map where an even spread covers so many.
    pub(super) fn over(self, layout: Layout, counted: usize) -> Result<Shares<'a>> {
        self.check(layout)?;
        match self {
            People::Evenly(count) => Ok(Shares::Even(count, counted.max(1) as f64)),
            People::PerCell(counts) => Ok(Shares::PerCell(counts)),
            People::Groups(_) => {
                let complaint = "in groups have their own speeds, so a slack can't count them; ask for the crowd";
                Err(Error::in_option("people", complaint))
            }
        }
    }
}

/// People, checked against a map.
///
/// Sums are taken in shares. Those of an even spread are whole cells, so all of them add up to just the number given.
#[derive(Clone, Copy)]
pub(super) enum Shares<'a> {
    /// The people, and the cells that they cover.
    Even(f64, f64),
    PerCell(&'a [f64]),
}

impl Shares<'_> {
    /// The shares in a cell, given whether an even spread covers it.
    pub fn shares(&self, index: usize, is_covered: bool) -> f64 {
        match *self {
            Self::Even(count, _) => f64::from(u8::from(is_covered && count > 0.0)),
            // This makes 0 of NaN.
            Self::PerCell(counts) => counts[index].max(0.0),
        }
    }

    /// The people in so many shares.
    fn people(&self, shares: f64) -> f64 {
        match *self {
            Self::Even(count, cells) if shares == cells => count,
            Self::Even(count, cells) => count * shares / cells,
            Self::PerCell(_) => shares,
        }
    }

    /// The people in these shares of the safe, the trapped, the sealed and those left out.
    pub fn headcount(&self, shares: [f64; 4]) -> Headcount {
        let [safe, trapped, sealed, left_out] = shares.map(|shares| self.people(shares));
        Headcount {
            safe,
            trapped,
            sealed,
            left_out,
        }
    }
}
