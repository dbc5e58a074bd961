//! Running the engine for a distance field.

use bytemuck::cast;
use fearless_simd::{f64x4, i32x8, prelude::*, u16x16};

use super::{FieldProblem, Value};
use crate::engine::Wave;
use crate::engine::kernel::{Lane, Line, join_quads};
use crate::engine::scalar::{BreadthFirst, Fallback, settle_flat};
use crate::engine::tiles::{Attempt, Convert, Halt, Rule, TileValues};
use crate::error::short;
use crate::graph::SIDE;
use crate::memory::zeroed;
use crate::query::planner::{self, Job, Solver};
use crate::workers::{Progress, Workers};
use crate::{Error, ErrorKind, Result, UNREACHED};

const MOST_INTEGER: f64 = (UNREACHED - 1) as f64;

pub(super) fn solve<O: Value>(
    problem: &FieldProblem,
    progress: Option<Progress>,
    out: &mut [O],
) -> Result<()> {
    let (workers, (lowest, highest)) = (problem.options.workers(progress)?, problem.starts);
    if lowest <= problem.last {
        check_fits::<O>(lowest)?;
    }
    let largest_start = lowest.abs().max(highest.abs());
    let (job, whole) = (Job::Field { largest_start }, problem.units.whole);
    planner::solve(job, &problem.graph(), whole, |solver| match solver {
        Solver::Flat => Ok(in_place(problem, &workers, out)?),
        Solver::IntegerTiles => Ok(in_steps(problem, &workers, out)?),
        _ => in_floats(problem, &workers, out),
    })
}

pub(super) fn check_fits<O: Value>(value: f64) -> Result<()> {
    if O::IS_INTEGER && value.abs() > MOST_INTEGER {
        let message = format!(
            "a distance of {} does not fit an integer field, which ends at ±{MOST_INTEGER}; use smaller start values, or a ",
            short(value)
        );
        return Err(Error::new(ErrorKind::Overflow, message).naming("limit", ""));
    }
    Ok(())
}

/// Counts from the lowest start value, in 16-bit lanes and then, if they stop short, breadth first.
fn in_steps<O: Value>(problem: &FieldProblem, workers: &Workers, out: &mut [O]) -> Result<()> {
    let (graph, base, scale) = (problem.graph(), problem.starts.0, problem.units.scale);
    let last = (problem.last - base).min(1e18);
    let sources = (problem.sources.iter()).map(|&(cell, start)| (start - base, cell));
    let mut wave = Wave::<u16>::new(Rule::new(graph), workers)?;
    wave.fallback = Fallback::BreadthFirst;
    wave.set_end(last + 1.0);
    (sources.clone()).for_each(|(steps, cell)| wave.seed(cell, steps));
    let end = (last + 1.0) as u16;
    match wave.settle() {
        Ok(()) => write_steps(&wave.values, problem, workers, end, out),
        Err(Halt::Failed(error)) => Err(error),
        Err(Halt::Outgrown | Halt::Wasteful) => {
            let rest = BreadthFirst::new(graph, wave.values, workers);
            write_steps(
                &rest.values,
                problem,
                workers,
                rest.settled_below.min(end),
                out,
            )?;
            let (sources, first) = (
                sources.map(|(steps, cell)| (steps as i64, cell)),
                base as i64,
            );
            let convert = move |steps| O::from_steps(first + steps, scale);
            check_fits::<O>(base + rest.finish(sources, last as i64, out, convert)? as f64)
        }
    }
}

/// Writes the values below `end`. All other cells are unreached.
fn write_steps<O: Value>(
    values: &TileValues<u16>,
    problem: &FieldProblem,
    workers: &Workers,
    end: u16,
    out: &mut [O],
) -> Result<()> {
    let (base, end) = (problem.starts.0, f64::from(end));
    if base + end > MOST_INTEGER {
        check_fits::<O>(base + values.largest(workers, end - 1.0).unwrap_or(0.0))?;
    }
    values.write(workers, out, Scaled::new(base, problem.units.scale, end))
}

fn in_floats<O: Value>(problem: &FieldProblem, workers: &Workers, out: &mut [O]) -> Attempt<()> {
    let (mut wave, end) = (
        Wave::<f64>::new(Rule::new(problem.graph()), workers)?,
        problem.last.next_up(),
    );
    wave.set_end(end);
    for &(cell, start) in &*problem.sources {
        wave.seed(cell, start);
    }
    wave.settle()?;
    if O::IS_INTEGER && problem.starts.1 + out.len() as f64 > MOST_INTEGER {
        check_fits::<O>(wave.values.largest(workers, problem.last).unwrap_or(0.0))?;
    }
    let convert = Scaled::new(0.0, problem.units.scale, end);
    Ok(wave.values.write(workers, out, convert)?)
}

/// Solves in `out` if it holds floats, and else in a copy that does.
fn in_place<O: Value>(problem: &FieldProblem, workers: &Workers, out: &mut [O]) -> Result<()> {
    let mut copy = zeroed(if O::IS_INTEGER { out.len() } else { 0 })?;
    let values = if O::IS_INTEGER {
        &mut copy
    } else {
        bytemuck::cast_slice_mut(out)
    };
    values.fill(f64::INFINITY);
    settle_flat(
        &problem.graph(),
        &problem.sources,
        problem.last.next_up(),
        workers,
        values,
    )?;
    values
        .iter_mut()
        .for_each(|value| *value *= problem.units.scale);
    for (cell, value) in out.iter_mut().zip(copy) {
        check_fits::<O>(if value.is_finite() { value } else { 0.0 })?;
        *cell = O::from_f64(value);
    }
    Ok(())
}

/// This gives `(base + value) × scale` for the values below `end`.
#[derive(Clone, Copy)]
struct Scaled {
    base: f64,
    scale: f64,
    end: f64,
    /// These are `base` and `end` for whole steps.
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
        if T::IS_INTEGER && O::IS_INTEGER {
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
