//! Headings by a wave: as a field, or as the heuristic of a route.

use fearless_simd::{f64x4, prelude::*};

use super::StateSearch;
use super::estimate::Bound;
use crate::engine::kernel::Lines;
use crate::engine::state::Headings;
use crate::engine::tiles::{Attempt, Halt};
use crate::engine::turns::{TurnRule, TurnValues, TurnWave};
use crate::graph::SIDE;
use crate::number::Number;
use crate::plan::Units;
use crate::simd::with_simd;
use crate::{Cell, Result};

/// A count is cut into at most this many parts to make a turn whole.
const MOST_PARTS: u8 = 24;

/// What a wave counts in.
#[derive(Clone)]
struct Scale {
    /// A value is `parts` for each count of these above `base`.
    units: Units,
    parts: f64,
    base: f64,
    turns: Vec<f64>,
    /// Whether these are not the search's own units, which are then lengths.
    is_other: bool,
}

impl Scale {
    /// The wave's value for one of the search's counts.
    fn value(&self, count: f64) -> f64 {
        match self.is_other {
            true => (self.units.count(count) - self.base) * self.parts,
            false => count - self.base,
        }
    }

    /// A value that is at least the one for a count, which need not be whole.
    fn horizon(&self, count: f64) -> f64 {
        match self.is_other {
            true => {
                (count / self.units.scale - self.base) * self.parts
                    + count.abs() / self.units.scale * 1e-6
                    + 1.0
            }
            false => count - self.base,
        }
    }

    #[inline(always)]
    fn length(&self, value: f64) -> f64 {
        self.units.length(value + self.base * self.parts) / self.parts
    }

    /// This is [`Scale::length`] for four values.
    #[inline(always)]
    fn lengths<S: Simd>(&self, values: f64x4<S>) -> f64x4<S> {
        let counts = values + self.base * self.parts;
        let lengths = match self.units.has_root_two() {
            true => self.units.root_two_lengths(counts),
            false => counts * self.units.scale,
        };
        if self.parts == 1.0 {
            lengths
        } else {
            lengths / self.parts
        }
    }

    /// The reverse of [`Scale::value`].
    #[inline(always)]
    fn count(&self, value: f64) -> f64 {
        if self.is_other {
            self.length(value)
        } else {
            value + self.base
        }
    }
}

impl<'a> StateSearch<'a> {
    /// The headings, if a wave can serve them.
    pub(super) fn waved_headings(&self) -> Option<&'a Headings> {
        let suits = self.workers.tuning.state_waves
            && self.budget.counts() == [0; 2]
            && TurnRule::fits(&self.graph());
        self.rules.headings.as_ref().filter(|_| suits)
    }

    /// Whole parts for the moves, the turns and the start values, if there are such.
    fn whole_scale(&self, headings: &Headings, starts: &[(Cell, f64)]) -> Option<Scale> {
        let units = Some(if self.units.whole {
            self.units
        } else {
            self.plain
        })
        .filter(|units| units.whole)?;
        let mut scale = Scale {
            units,
            parts: 1.0,
            base: 0.0,
            turns: headings.turns.clone(),
            is_other: !self.units.whole,
        };
        if scale.is_other {
            // Whole counts need square cells, so all turns are alike. Each must be a simple fraction of a straight move.
            let straight = units.metric.vertical.enter;
            let moves = headings.turns[0] / units.length(straight);
            let is_whole =
                |amount: f64| (amount - amount.round()).abs() <= amount * 8.0 * f64::EPSILON;
            scale.parts = (1..=MOST_PARTS)
                .map(f64::from)
                .find(|parts| is_whole(moves * parts))?;
            scale.turns.fill((moves * scale.parts).round() * straight);
        }
        let values = starts.iter().map(|start| scale.value(start.1));
        let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        scale.base = if starts.is_empty() {
            0.0
        } else {
            low / scale.parts
        };
        let fits = high - low < 1e9 && scale.base.abs() < 1e12;
        (fits && self.workers.tuning.integer_lanes).then_some(scale)
    }

    /// A wave from `starts` that `spread` has run, in whole lanes if they will do. It runs backward if it has a cell to
    /// spread `toward`, and the `heading` is that in the starts.
    fn turn_wave(
        &self,
        (starts, heading): (&[(Cell, f64)], Option<u8>),
        toward: Option<Cell>,
        spread: &mut dyn FnMut(&mut dyn TurnValues, &Scale) -> Attempt<()>,
    ) -> Result<(Box<dyn TurnValues + 'a>, Scale)> {
        let headings = self.rules.headings.as_ref().expect("the plan saw headings");
        let (whole, level) = (
            self.whole_scale(headings, starts),
            self.workers.tuning.level,
        );
        let floats = Scale {
            units: self.units,
            parts: 1.0,
            base: 0.0,
            turns: headings.turns.clone(),
            is_other: false,
        };
        let is_narrow = |scale: &&Scale| {
            !scale.units.has_root_two() && starts.iter().all(|start| scale.value(start.1) < 6e4)
        };
        for (bits, scale) in [
            (16, whole.as_ref().filter(is_narrow)),
            (32, whole.as_ref()),
            (64, Some(&floats)),
        ] {
            let Some(scale) = scale else { continue };
            let metric = scale.units.metric;
            let rule = TurnRule {
                graph: (self.walkable).graph(if toward.is_some() {
                    metric.reversed()
                } else {
                    metric
                }),
                headings,
                parts: scale.parts,
                turns: &scale.turns,
                is_backward: self.rules.is_backward || toward.is_some(),
                toward,
                covers_the_map: toward.is_none() && self.limit == f64::INFINITY,
            };
            let mut wave: Box<dyn TurnValues> = match bits {
                // The browser's download does without these. Wider lanes give the same values.
                16 if !cfg!(target_family = "wasm") => {
                    Box::new(TurnWave::<u16>::new(&rule, level)?)
                }
                16 => continue,
                32 => Box::new(TurnWave::<u32>::new(&rule, level)?),
                _ => Box::new(TurnWave::<f64>::new(&rule, level)?),
            };
            (self.workers).for_all(starts, |&(cell, start)| {
                wave.seed(cell, heading, scale.value(start))
            })?;
            match spread(&mut *wave, scale) {
                Ok(()) => return Ok((wave, scale.clone())),
                Err(Halt::Failed(error)) => return Err(error),
                Err(_) => {}
            }
        }
        unreachable!("floats have room for any value")
    }

    /// Calls `visit` with each tile that the walker comes near, and the lengths in its cells. They are +∞ where the walker
    /// can't end within the limit.
    pub fn field_by_turns(
        &self,
        starts: &[(Cell, f64)],
        visit: &mut dyn FnMut(usize, &Lines<f64>) -> Result<()>,
    ) -> Result<()> {
        let ends = self
            .rules
            .headings
            .as_ref()
            .map_or([None; 2], |headings| headings.ends);
        let [first, last] =
            [self.rules.is_backward, !self.rules.is_backward].map(|end| ends[usize::from(end)]);
        let mut spread = |wave: &mut dyn TurnValues, scale: &Scale| {
            wave.spread(scale.horizon(self.limit), self.workers)
                .map(drop)
        };
        let (wave, scale) = self.turn_wave((starts, first), None, &mut spread)?;
        let most = self.units.length(self.limit);
        wave.for_tiles(last, self.workers, &mut |tile, values| {
            with_simd!(self.workers.tuning.level, simd => {
                for quad in values.as_flattened_mut().as_chunks_mut::<4>().0 {
                    let lengths = scale.lengths(f64x4::load_array_ref(simd, quad));
                    *quad = lengths.simd_le(most).select(lengths, lengths.filled(f64::INFINITY)).to_array();
                }
            });
            visit(tile, values)
        })
    }

    /// The cost to `cells` for a walker who has only a heading, by a wave that spreads until it is past the cell `from` which
    /// the walker will come. `ends` are its headings there and in `cells`.
    pub(super) fn true_cost_with_turns(
        &self,
        from: Cell,
        cells: &[(Cell, f64)],
        ends: [Option<u8>; 2],
    ) -> Result<Bound<'a>> {
        let rules = self.rules;
        // With more to its state, the walker may have to go a longer way.
        let detour = if rules.doors == 0 && rules.timetable.is_none() && rules.via.is_empty() {
            1.0
        } else {
            1.25
        };
        let mut sure = 0.0;
        let mut spread = |wave: &mut dyn TurnValues, scale: &Scale| {
            let (most, step) = (
                scale.horizon(self.limit),
                scale.units.metric.diagonal.length() * scale.parts,
            );
            let mut horizon = wave.onward(from);
            loop {
                sure = wave.spread(horizon.min(most), self.workers)?;
                let needed = detour * wave.get(from, ends[0]) + 2.0 * step;
                if sure > needed.min(most) || sure == f64::INFINITY {
                    return Ok(());
                }
                horizon = needed.min(1.02 * sure + SIDE as f64 * step);
            }
        };
        let (wave, scale) = self.turn_wave((cells, ends[1]), Some(from), &mut spread)?;
        Ok(Box::new(move |cell, heading| {
            // A value that is not final yet is at least as large as the wave's horizon allows.
            let (value, least) = (wave.get(cell, heading), sure - wave.onward(cell));
            match value <= least {
                true => scale.count(value),
                false => {
                    least.max(0.0)
                        * if scale.is_other {
                            scale.units.scale / scale.parts
                        } else {
                            1.0
                        }
                }
            }
        }))
    }
}
