//! The lanes in which a crowd fills the width of a passage.
//!
//! All shortest ways meet at each corner, where only two or three people could pass abreast. People in a crowd
//! keep to lanes instead, much as water does. The flow down a way's slope, from patch to patch, piles up at such a
//! corner. So a pressure is solved for that evens it out over the next few metres, and the flow that is left gives
//! each patch its heading.

use super::patches::Patches;
use super::scene::Scene;
use super::site::{Point, between, centre, length, unit};
use super::ways::Way;
use crate::memory::{collect, push, zeroed};
use crate::sorting::sort;
use crate::{Cell, Result};

/// The metres over which the flow is evened out.
const REACH: f64 = 12.0;

/// The sweeps of successive over-relaxation that settle the pressure over that reach, and their factor.
const SWEEPS: usize = 40;
const OVER_RELAXATION: f64 = 1.8;

/// All the patches of a map, and the sides that they share.
pub(super) struct Mesh {
    /// The walkable cell nearest to each one's middle, if it has any.
    middles: Vec<Option<Cell>>,
    /// Each side twice, in the order of the patch that it leads from.
    sides: Vec<Side>,
}

struct Side {
    from: u32,
    to: u32,
    /// The metres from one middle to the other.
    span: Point,
    /// Its length divided by that distance.
    ease: f64,
}

impl Mesh {
    pub fn new(scene: &Scene, patches: &mut Patches) -> Result<Self> {
        let (site, open) = (&scene.site, scene.walkable.runs()?);
        let (layout, [tall, wide]) = (site.layout(), site.square());
        // The cells of a run that lie in one square are in one patch.
        let (mut pieces, mut touches) = (Vec::new(), Vec::new());
        for (_, row, cols) in open.iter() {
            let (mut start, mut last) = (cols.start, None);
            while start < cols.end {
                let end = cols.end.min(start - start % wide + wide);
                let patch = patches.of((row, start))?;
                push(&mut pieces, (patch as usize, row, start..end))?;
                if let Some(last) = last.replace(patch) {
                    push(&mut touches, (last, patch, 0))?;
                }
                if row % tall == 0 && row > layout.layer_around(row).start {
                    for col in (start..end).filter(|&col| scene.walkable.holds((row - 1, col))) {
                        push(&mut touches, (patches.of((row - 1, col))?, patch, 1))?;
                    }
                }
                start = end;
            }
        }

        let mut sums = zeroed::<[f64; 3]>(patches.all.len())?;
        for (patch, row, cols) in &pieces {
            let ([cells, down, right], len) = (sums[*patch], cols.len() as f64);
            let middle = (cols.start + cols.end) as f64 / 2.0;
            sums[*patch] = [
                cells + len,
                down + len * (*row as f64 + 0.5),
                right + len * middle,
            ];
        }
        let mut middles = collect(sums.iter().map(|_| None))?;
        for (patch, row, cols) in pieces {
            let [cells, down, right] = sums[patch];
            let off = |cell| {
                length(between(
                    centre(cell),
                    [down / cells, right / cells],
                    [1.0; 2],
                ))
            };
            let cell = (
                row,
                ((right / cells) as usize).clamp(cols.start, cols.end - 1),
            );
            if middles[patch].is_none_or(|middle| off(cell) < off(middle)) {
                middles[patch] = Some(cell);
            }
        }

        sort(&mut touches);
        let mut sides = Vec::new();
        for touches in touches.chunk_by(|a, b| a == b) {
            let (one, other, axis) = touches[0];
            for (from, to) in [(one, other), (other, one)] {
                let ends =
                    [from, to].map(|end| middles[end as usize].expect("it has a walkable cell"));
                let scale = site.scale(ends[0].0);
                let span = between(centre(ends[0]), centre(ends[1]), scale);
                let ease = touches.len() as f64 * scale[axis] / length(span);
                push(
                    &mut sides,
                    Side {
                        from,
                        to,
                        span,
                        ease,
                    },
                )?;
            }
        }
        // The order of the sums must not depend on how the sort breaks ties, and no two sides join the same patches.
        crate::sorting::sort_by_key(&mut sides, |side| (side.from, side.to));
        Ok(Self { middles, sides })
    }

    /// The flow in each patch, for those who follow a way. Only its direction means anything.
    pub fn lanes(&self, scene: &Scene, patches: &mut Patches, way: &Way) -> Result<Vec<Point>> {
        let value =
            |patch: u32| self.middles[patch as usize].map_or(f64::INFINITY, |cell| way.value(cell));
        // Ahead of a hazard, values leap where one way out gives over to another.
        let falls = collect(self.sides.iter().map(|side| {
            let (fall, most) = (value(side.from) - value(side.to), 1.5 * length(side.span));
            if fall.is_finite() {
                (side.ease, fall.clamp(-most, most))
            } else {
                (0.0, 0.0)
            }
        }))?;
        // Exits and stairs take or give whatever flow comes.
        let mut is_outlet = zeroed::<bool>(self.middles.len())?;
        let stairs = scene
            .site
            .stairs()
            .flat_map(|(_, link)| [link.from(), link.to()]);
        for cell in way
            .ends()
            .chain(stairs)
            .filter(|&cell| scene.walkable.holds(cell))
        {
            is_outlet[patches.of(cell)? as usize] = true;
        }

        // Each equation is a patch, its sides, what flows out of it at no pressure, and what a unit of pressure adds.
        let (mut equations, mut first) = (Vec::new(), 0);
        for sides in self.sides.chunk_by(|a, b| a.from == b.from) {
            let (patch, own) = (sides[0].from as usize, first..first + sides.len());
            let outflow: f64 = falls[own.clone()]
                .iter()
                .map(|(ease, fall)| ease * fall)
                .sum();
            let ease: f64 = falls[own.clone()].iter().map(|(ease, _)| ease).sum();
            let per_pressure = ease + patches.all[patch].area / (REACH * REACH);
            first = own.end;
            if !is_outlet[patch] && ease > 0.0 {
                push(&mut equations, (patch, own, outflow, 1.0 / per_pressure))?;
            }
        }
        let mut pressures = zeroed::<f64>(self.middles.len())?;
        for _ in 0..SWEEPS {
            for (patch, own, outflow, per_flow) in &equations {
                let sides = self.sides[own.clone()].iter().zip(&falls[own.clone()]);
                let around: f64 = sides
                    .map(|(side, (ease, _))| ease * pressures[side.to as usize])
                    .sum();
                let balanced = (around - outflow) * per_flow;
                pressures[*patch] += OVER_RELAXATION * (balanced - pressures[*patch]);
            }
        }

        let mut flows = zeroed::<Point>(self.middles.len())?;
        for (side, (ease, fall)) in self.sides.iter().zip(falls) {
            let [from, to] = [side.from, side.to].map(|patch| patch as usize);
            let flow = ease * (fall + pressures[from] - pressures[to]);
            flows[from] = [0, 1].map(|axis| flows[from][axis] + flow * side.span[axis]);
        }
        for flow in flows.iter_mut().filter(|flow| length(**flow) > 0.0) {
            *flow = unit(*flow);
        }
        Ok(flows)
    }
}
