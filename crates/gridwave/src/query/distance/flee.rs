//! The sources of a flee map.
//!
//! Every reached cell of a field is one. But nearly all of them start higher than a neighbour's start value plus the step
//! from there, and so can change nothing. Only the others are listed, each with its number among all.

use fearless_simd::{f64x4, prelude::*};

use super::Values;
use super::value::Sealed;
use crate::engine::kernel::Line;
use crate::graph::{Graph, Metric, Price, SIDE, Stencil, ones};
use crate::memory::{filled, reserve};
use crate::number::Number;
use crate::simd::with_simd;
use crate::workers::Workers;
use crate::{Cell, Result};

const NONE: f64 = f64::INFINITY;

/// A field whose reached cells each start at their value times `factor`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fled<'a> {
    pub values: Values<'a>,
    pub factor: f64,
}

/// Some of a flee map's sources, and how many there are in all.
#[derive(Default)]
pub(super) struct Kept {
    pub sources: Vec<(Cell, f64)>,
    pub numbers: Vec<usize>,
    pub count: usize,
}

/// What decides whether moves of one price undercut the sources of a row. There is a line of padding at each end.
struct Row {
    /// A move from each cell arrives with no more than this, plus what entering the next cell adds.
    leaving: Vec<Line<f64>>,
    /// A source changes nothing if a move from a neighbour leaves with less than this. It is +∞ where there is none.
    bars: Vec<Line<f64>>,
}

impl Fled<'_> {
    #[inline(always)]
    fn start(&self, value: f64) -> f64 {
        // Adding 0 turns -0 into 0. A product that overflows must not pass for a cell without a source.
        (value * self.factor + 0.0).at_most(f64::MAX)
    }

    fn value(&self, index: usize) -> Option<f64> {
        match self.values {
            Values::Int(values) => values.get(index).map(|value| value.to_f64()),
            Values::Float(values) => values.get(index).copied(),
        }
    }

    /// The start values of all the sources.
    pub fn starts(self) -> impl Iterator<Item = f64> {
        let values = (0..).map_while(move |index| self.value(index));
        values
            .filter(|&value| value < NONE)
            .map(move |value| self.start(value))
    }

    /// The sources that may matter on a graph, in row order. With `keeps_all`, that is every one.
    pub fn sources(&self, graph: &Graph, keeps_all: bool, workers: &Workers) -> Result<Kept> {
        let (layout, metric, mut kept) = (graph.terrain.layout, &graph.metric, Kept::default());
        let is_uneven = graph.has_tolls()
            || metric.reads_heights()
            || metric.is_in_degrees()
            || metric.is_any_angle && metric.priced;
        let prices = prices(metric);
        let blank = || filled(layout.stride + 1, [NONE; SIDE]);
        let new_row = |_| {
            Ok(Row {
                leaving: blank()?,
                bars: blank()?,
            })
        };
        let new_rows = || {
            prices
                .iter()
                .flatten()
                .map(new_row)
                .collect::<Result<Vec<_>>>()
        };
        let (mut rows, outside) = ([new_rows()?, new_rows()?, new_rows()?], new_rows()?);
        self.read(graph, prices, 0, &mut rows[2], workers);
        for row in 0..layout.rows {
            rows.rotate_left(1);
            if row + 1 < layout.rows {
                self.read(graph, prices, row + 1, &mut rows[2], workers);
            }
            let (layer, [above, own, below]) = (layout.layer_around(row), &rows);
            let above = if row > layer.start { above } else { &outside };
            let below = if row + 1 < layer.end { below } else { &outside };
            reserve(&mut kept.sources, layout.cols)?;
            reserve(&mut kept.numbers, layout.cols)?;
            with_simd!(workers.tuning.level, simd => {
                for at in 1..layout.stride {
                    let (reached, mut left) = compare::<_, false>(simd, [&above[0], &own[0], &below[0]], at);
                    if keeps_all || is_uneven {
                        left = reached;
                    } else if left != 0 && own.len() > 1 {
                        left &= compare::<_, true>(simd, [&above[1], &own[1], &below[1]], at).1;
                    }
                    for col in ones(left) {
                        let cell = (row, (at - 1) * SIDE + col);
                        let value = self.value(layout.index(cell)).unwrap_or(NONE);
                        kept.sources.push((cell, self.start(value)));
                        kept.numbers.push(kept.count + (reached & ((1 << col) - 1)).count_ones() as usize);
                    }
                    kept.count += reached.count_ones() as usize;
                }
            });
            workers.count(layout.cols as u64, 0.0)?;
        }
        Ok(kept)
    }

    /// Fills a [`Row`] for each price.
    fn read(
        &self,
        graph: &Graph,
        prices: [Option<Price>; 2],
        row: usize,
        into: &mut [Row],
        workers: &Workers,
    ) {
        let (layout, factor) = (graph.terrain.layout, self.factor);
        let (first, line) = (row * layout.cols, layout.row_in_tile(row));
        for (price, into) in prices.into_iter().flatten().zip(into) {
            with_simd!(workers.tuning.level, simd => {
                // The values wait in `bars` until those are known.
                let values = &mut into.bars.as_flattened_mut()[SIDE..][..layout.cols];
                match self.values {
                    Values::Int(all) => values.iter_mut().zip(&all[first..]).for_each(|(value, count)| *value = count.to_f64()),
                    Values::Float(all) => values.copy_from_slice(&all[first..][..layout.cols]),
                }
                let lines = into.leaving[1..].iter_mut().zip(&mut into.bars[1..]);
                for ((leaving, bars), tile) in lines.zip(layout.tiles_of_row(row)) {
                    let costs = &graph.cost_tile(tile)[line];
                    for at in [0, 4, 8, 12] {
                        let (value, cost) = (quad(simd, bars, at), quad(simd, costs, at));
                        let (none, most) = (value.filled(NONE), value.filled(f64::MAX));
                        let start = (value * factor).at_most(most).at_least(value.filled(f64::MIN));
                        let bar = start - cost * price.enter - start.abs() * 1e-12;
                        value.if_below(none, start + cost * price.leave, none).store_slice(&mut leaving[at..][..4]);
                        value.if_below(none, bar, none).store_slice(&mut bars[at..][..4]);
                    }
                }
            });
        }
    }
}

/// No straight move costs more than the first price on level ground, and no diagonal more than the second. With four
/// moves, and with eight on a plain map, the straight ones alone undercut nearly every source.
fn prices(metric: &Metric) -> [Option<Price>; 2] {
    // The margin is for rounding.
    let dearest = |one: Price, other: Price| Price {
        leave: one.leave.max(other.leave) * (1.0 + 1e-6),
        enter: one.enter.max(other.enter) * (1.0 + 1e-6),
    };
    let needs_diagonals = matches!(metric.stencil, Stencil::Eight(_) | Stencil::Sixteen(_))
        && (metric.priced || metric.is_weighted)
        && !metric.is_any_angle;
    [
        Some(dearest(metric.vertical, metric.horizontal)),
        needs_diagonals.then(|| dearest(metric.diagonal, metric.diagonal)),
    ]
}

#[inline(always)]
fn quad<S: Simd>(simd: S, line: &[f64], at: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &line[at..][..4])
}

/// A bit for each source in a line of the middle row, and for each of those that no straight move undercuts, or no
/// diagonal.
#[inline(always)]
fn compare<S: Simd, const DIAGONALS: bool>(simd: S, rows: [&Row; 3], line: usize) -> (u32, u32) {
    let around = |row: usize| &rows[row].leaving.as_flattened()[line * SIDE - 1..][..SIDE + 2];
    let (above, own, below, bars) = (around(0), around(1), around(2), &rows[1].bars[line]);
    let (mut reached, mut undercut) = (0, 0);
    for at in [0, 4, 8, 12] {
        let (up, down) = (quad(simd, above, at + 1), quad(simd, below, at + 1));
        let (left, right, none) = (
            quad(simd, own, at),
            quad(simd, own, at + 2),
            up.filled(NONE),
        );
        let mut least = up.at_most(down).at_most(left.at_most(right));
        if DIAGONALS {
            // Under any rule for corners, a diagonal may pass between two cells that are reached.
            least = none;
            for (row, ahead, col, side) in [
                (above, up, at, left),
                (above, up, at + 2, right),
                (below, down, at, left),
                (below, down, at + 2, right),
            ] {
                least = least.at_most(ahead.at_least(side).if_below(
                    none,
                    quad(simd, row, col),
                    none,
                ));
            }
        }
        reached |= quad(simd, bars, at).simd_lt(none).to_bitmask() << at;
        undercut |= least.simd_lt(quad(simd, bars, at)).to_bitmask() << at;
    }
    (reached as u32, (reached & !undercut) as u32)
}
