//! Reading a check's figures off the field of distances to the exits.

use std::borrow::Cow;
use std::ops::Range;

use super::queues::Queue;
use super::{Egress, EgressCheck, Exit, ExitLoad};
use crate::memory::{collect, push};
use crate::{Field, Grid, Result, TOLERANCE, UNREACHED, Values};

/// The part of a plan for which one exit is the nearest.
#[derive(Default)]
struct Catchment {
    /// Stretches of cells, by their places in row order.
    runs: Vec<Range<usize>>,
    farthest: f64,
}

/// A longer stretch of cells is cut, so that the work can be counted.
const LONGEST_RUN: usize = 1 << 12;

/// How many items at the start of a list pass a test. Testing a block at a time vectorises.
fn leading<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> usize {
    let blocks = items.as_chunks::<8>().0.iter();
    let whole = 8 * blocks
        .take_while(|block| block.iter().fold(true, |all, &item| all & test(item)))
        .count();
    whole
        + items[whole..]
            .iter()
            .take_while(|&&item| test(item))
            .count()
}

fn in_floats<'a>(field: &'a Field) -> Result<Cow<'a, [f64]>> {
    let float = |&steps: &i32| {
        if steps == UNREACHED {
            f64::INFINITY
        } else {
            steps.into()
        }
    };
    match field.values() {
        Values::Int(values) => collect(values.iter().map(float)).map(Cow::Owned),
        Values::Float(values) => Ok(Cow::Borrowed(values)),
    }
}

impl Egress<'_> {
    /// `floor` is the inside of the plan with the gaps below `min_gap` shut. `exit_of` gives the number of the
    /// exit for each of the field's sources.
    pub(super) fn survey(
        &self,
        field: Field<'static>,
        inside: Grid,
        floor: &Grid,
        exits: &[Exit],
        exit_of: &[usize],
    ) -> Result<EgressCheck> {
        let (counted, workers) = (field.grid(), self.settings.workers()?);
        let (layout, (height, width)) = (counted.terrain().layout, counted.cell_size());
        let area = |cells: usize| cells as f64 * height * width;
        let reached = field.reached();
        let crowd = (self.people)
            .map(|people| people.over(layout, reached))
            .transpose()?;
        let nearest = (exits.len() > 1).then(|| field.nearest()).transpose()?;
        let exit_at =
            |index: usize| (nearest.as_ref()).map_or(0, |nearest| exit_of[nearest[index] as usize]);
        let limit = self.max_travel.map(|limit| limit * (1.0 + TOLERANCE));

        let distances = in_floats(&field)?;
        let mut catchments = collect(exits.iter().map(|_| Catchment::default()))?;
        let (mut farthest, mut farthest_index) = (f64::NEG_INFINITY, 0);
        let (mut over, mut sealed, mut left_out, mut index) = (0, 0.0, 0.0, 0);
        while index < distances.len() {
            let rest = &distances[index..distances.len().min(index + LONGEST_RUN)];
            let is_reached = rest[0] < f64::INFINITY;
            let len = match &nearest {
                Some(nearest) => leading(&nearest[index..][..rest.len()], |source| {
                    source == nearest[index]
                }),
                None => leading(rest, |distance| (distance < f64::INFINITY) == is_reached),
            };
            let (run, here) = (index..index + len, &rest[..len]);
            index = run.end;
            workers.count(10 * len as u64, 0.0)?;
            if !is_reached {
                for (index, shares) in crowd
                    .iter()
                    .flat_map(|crowd| run.clone().map(|index| (index, crowd.shares(index, false))))
                {
                    match shares > 0.0
                        && counted.is_open((index / layout.cols, index % layout.cols))
                    {
                        true => sealed += shares,
                        false => left_out += shares,
                    }
                }
                continue;
            }
            let most = (here.iter()).fold(0.0, |most, &next| if next > most { next } else { most });
            if most > farthest {
                (farthest, farthest_index) =
                    (most, run.start + leading(here, |distance| distance < most));
            }
            if let Some(limit) = limit.filter(|&limit| most > limit) {
                over += here.iter().filter(|&&distance| distance > limit).count();
            }
            let catchment = &mut catchments[exit_at(run.start)];
            catchment.farthest = catchment.farthest.max(most);
            push(&mut catchment.runs, run)?;
        }
        let farthest_exit = exit_at(farthest_index);
        let farthest_cell = (farthest_index / layout.cols, farthest_index % layout.cols);

        let (mut loads, mut out) = (Vec::new(), 0.0);
        for (exit, Catchment { runs, farthest }) in exits.iter().cloned().zip(catchments) {
            let (rate, distances, runs) = (self.flow * exit.width(), &*distances, &*runs);
            let queue = crowd.map(|crowd| Queue {
                crowd,
                distances,
                runs,
                farthest,
            });
            let cleared = queue
                .map(|queue| queue.clear(rate, |distance| self.delay + distance / self.speed))
                .transpose()?;
            out += cleared.map_or(0.0, |cleared| cleared.shares);
            let area = area(runs.iter().map(Range::len).sum());
            push(
                &mut loads,
                ExitLoad {
                    exit,
                    area,
                    farthest,
                    cleared,
                },
            )?;
        }
        let headcount = crowd.map(|crowd| crowd.headcount([out, 0.0, sealed, left_out]));
        headcount.map_or(Ok(()), |count| {
            count.check_density(area(inside.open_count()))
        })?;
        let sealed_rooms = match reached < counted.open_count() {
            true => self.sealed_rooms(&field, floor, exits, crowd)?,
            false => Vec::new(),
        };

        let route = field.route_from(farthest_cell)?;
        Ok(EgressCheck {
            farthest,
            farthest_exit,
            route: route.expect("the farthest cell is reached"),
            walk_time: self.delay + farthest / self.speed,
            area: area(counted.open_count()),
            area_sealed: area(counted.open_count() - reached),
            area_outside: area(self.settings.grid.open_count() - inside.open_count()),
            area_over: limit.map(|_| area(over)),
            sealed_rooms,
            headcount,
            exits: loads,
            inside,
            field,
        })
    }
}
