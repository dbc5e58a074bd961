//! Running the engine for a distance field.

use bytemuck::cast;
use fearless_simd::{f64x4, i32x8, prelude::*, u16x16};

use super::Plan;
use crate::engine::{Convert, Crew, Halt, Lane, Line, Queue, Rule, Sheet, Wave, join_quads};
use crate::error::short;
use crate::field::Value;
use crate::layout::SIDE;
use crate::{Error, ErrorKind, Result, UNREACHED};

const MOST_INTEGER: f64 = (UNREACHED - 1) as f64;

pub(super) fn solve<O: Value>(plan: &Plan, crew: &Crew, out: &mut [O]) -> Result<()> {
    let (lowest, highest) = plan.starts;
    if lowest <= plan.last {
        check_fits::<O>(lowest)?;
    }
    let narrow = plan.whole_steps
        && plan.metric.corners.is_none()
        && lowest.abs().max(highest.abs()) <= MOST_INTEGER;
    if narrow && crew.tuning.narrow_lanes && Queue::fits(plan.grid.terrain().layout) {
        in_steps(plan, crew, out)
    } else {
        in_floats(plan, crew, out)
    }
}

fn check_fits<O: Value>(value: f64) -> Result<()> {
    if O::IS_INTEGER && value.abs() > MOST_INTEGER {
        let message = format!(
            "a distance of {} does not fit an integer field, which ends at ±{MOST_INTEGER}; use smaller start values, or a ",
            short(value)
        );
        return Err(Error::new(ErrorKind::Overflow, message).naming("limit", ""));
    }
    Ok(())
}

/// Counts from the lowest start value, in 16-bit lanes and then, if they stop short, with the queue.
fn in_steps<O: Value>(plan: &Plan, crew: &Crew, out: &mut [O]) -> Result<()> {
    let terrain = plan.grid.terrain();
    let base = plan.starts.0;
    let last = (plan.last - base).min(1e18);
    let mut wave = Wave::<u16>::new(Rule::new(terrain, plan.metric), crew)?;
    wave.hand_over_cost = Some(Queue::setup_work(terrain.layout));
    wave.set_bound(last + 1.0);
    plan.sources
        .iter()
        .for_each(|&(cell, start)| wave.seed(cell, start - base));
    match wave.settle() {
        Ok(()) => write_steps(&wave.sheet, plan, crew, (last + 1.0) as u16, out),
        Err(Halt::Failed(error)) => Err(error),
        Err(Halt::Outgrown | Halt::Wasteful) => {
            let queue = Queue::new(&mut wave);
            write_steps(
                queue.sheet(),
                plan,
                crew,
                queue.settled_below.min((last + 1.0) as u16),
                out,
            )?;
            let sources = plan
                .sources
                .iter()
                .map(|&(cell, start)| ((start - base) as i64, cell));
            let (first, scale) = (base as i64, plan.scale);
            let most = queue.finish(sources, last as i64, out, move |steps| {
                O::from_steps(first + steps, scale)
            })?;
            check_fits::<O>(base + most as f64)
        }
    }
}

/// Writes the values below `end`. All other cells are unreached.
fn write_steps<O: Value>(
    sheet: &Sheet<u16>,
    plan: &Plan,
    crew: &Crew,
    end: u16,
    out: &mut [O],
) -> Result<()> {
    let (base, scale) = (plan.starts.0, plan.scale);
    if base + f64::from(end) > MOST_INTEGER {
        check_fits::<O>(base + sheet.largest(crew, f64::from(end) - 1.0).unwrap_or(0.0))?;
    }
    sheet.write(crew, out, Scaled::new(base, scale, end.into()))
}

fn in_floats<O: Value>(plan: &Plan, crew: &Crew, out: &mut [O]) -> Result<()> {
    let mut wave = Wave::<f64>::new(Rule::new(plan.grid.terrain(), plan.metric), crew)?;
    let (end, scale) = (plan.last.next_up(), plan.scale);
    wave.set_bound(end);
    plan.sources
        .iter()
        .for_each(|&(cell, start)| wave.seed(cell, start));
    wave.settle().map_err(Halt::into_error)?;
    if O::IS_INTEGER && plan.starts.1 + out.len() as f64 > MOST_INTEGER {
        check_fits::<O>(wave.sheet.largest(crew, plan.last).unwrap_or(0.0))?;
    }
    wave.sheet.write(crew, out, Scaled::new(0.0, scale, end))
}

/// `(base + value) × scale` for the values below `end`.
#[derive(Clone, Copy)]
struct Scaled {
    base: f64,
    scale: f64,
    end: f64,
    /// `base` and `end` for whole steps.
    whole: (i32, i32),
}

impl Scaled {
    fn new(base: f64, scale: f64, end: f64) -> Self {
        Self {
            base,
            scale,
            end,
            whole: (base as i32, end as i32),
        }
    }
}

impl<T: Lane, O: Value> Convert<T, O> for Scaled {
    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, values: &Line<T>, _: usize, _: usize) -> Line<O> {
        if T::IS_NARROW && O::IS_INTEGER {
            let (low, high) = u16x16::load_array(simd, cast(*values)).widen();
            let (base, end) = self.whole;
            let mut halves: [i32x8<S>; 2] = [low.bitcast(), high.bitcast()];
            for half in &mut halves {
                *half = half
                    .simd_lt(end)
                    .select(*half + base, i32x8::splat(simd, UNREACHED));
            }
            return cast([halves[0].to_array(), halves[1].to_array()]);
        }
        let mut quads = T::quads(simd, values);
        for quad in &mut quads {
            *quad = quad.simd_lt(self.end).select(
                (*quad + self.base) * self.scale,
                f64x4::splat(simd, f64::NEVER),
            );
        }
        if !O::IS_INTEGER {
            return cast(join_quads(quads));
        }
        let (values, mut cells) = (join_quads(quads), [O::zeroed(); SIDE]);
        for (cell, &value) in cells.iter_mut().zip(&values) {
            *cell = O::from_f64(value);
        }
        cells
    }
}
