//! Running the engine for a distance field.

use super::Plan;
use crate::engine::{Crew, Halt, Lane, Line, Queue, Rule, Sheet, Wave};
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
            "a distance of {value} does not fit an integer field, which ends at ±{MOST_INTEGER}; use smaller start values, or a `limit`"
        );
        return Err(Error::new(ErrorKind::Overflow, message));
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
            let most = queue.finish(sources, last as i64, out, |steps| {
                O::from_f64((base + steps as f64) * plan.scale)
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
    let (base, end) = (base as i32, i32::from(end));
    sheet.write(
        crew,
        out,
        #[inline(always)]
        move |line: &Line<u16>, _, _| {
            let mut cells = [O::NONE; SIDE];
            for (cell, &steps) in cells.iter_mut().zip(line) {
                *cell = if i32::from(steps) < end {
                    O::from_steps(base, steps.into(), scale)
                } else {
                    O::NONE
                };
            }
            cells
        },
    );
    Ok(())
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
    wave.sheet.write(
        crew,
        out,
        #[inline(always)]
        move |line: &Line<f64>, _, _| {
            let mut cells = [O::NONE; SIDE];
            for (cell, &value) in cells.iter_mut().zip(line) {
                *cell = O::from_f64(if value < end {
                    value * scale
                } else {
                    f64::NEVER
                });
            }
            cells
        },
    );
    Ok(())
}
