//! Reading a check's figures off the field of distances to the exits.

use super::queues::Queue;
use super::{Egress, EgressCheck, Exit, ExitLoad};
use crate::memory::collect;
use crate::{Field, Grid, Result, TOLERANCE, Values};

/// The running totals for one exit.
#[derive(Default)]
struct Tally {
    cells: usize,
    farthest: f64,
    queue: Queue,
}

impl Egress<'_> {
    /// `floor` is the inside of the plan with the gaps below `min_gap` shut. `exit_of` gives the number of the
    /// exit for each of the field's sources.
    pub(super) fn survey(
        &self,
        field: Field<'static>,
        inside: Grid,
        floor: &Grid,
        exits: Vec<Exit>,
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

        let mut tallies = collect(exits.iter().map(|_| Tally::default()))?;
        let (mut farthest, mut farthest_index) = (f64::NEG_INFINITY, 0);
        let (mut over, mut out, mut sealed, mut left_out) = (0, 0.0, 0.0, 0.0);
        let values = field.values();
        for row in 0..layout.rows {
            for (col, index) in (0..layout.cols).zip(row * layout.cols..) {
                let distance = match values {
                    Values::Int(_) => field.get((row, col)).unwrap_or(f64::INFINITY),
                    Values::Float(values) => values[index],
                };
                let shares =
                    crowd.map_or(0.0, |crowd| crowd.shares(index, distance < f64::INFINITY));
                if distance == f64::INFINITY {
                    match shares > 0.0 && counted.is_open((row, col)) {
                        true => sealed += shares,
                        false => left_out += shares,
                    }
                    continue;
                }
                let tally = &mut tallies[exit_at(index)];
                tally.cells += 1;
                over += usize::from(limit.is_some_and(|limit| distance > limit));
                if distance > tally.farthest {
                    tally.farthest = distance;
                }
                if distance > farthest {
                    (farthest, farthest_index) = (distance, index);
                }
                if shares > 0.0 {
                    out += shares;
                    tally
                        .queue
                        .join(self.delay + distance / self.speed, shares)?;
                }
            }
            workers.count(10 * layout.cols as u64, 0.0)?;
        }
        let farthest_exit = exit_at(farthest_index);
        let farthest_cell = (farthest_index / layout.cols, farthest_index % layout.cols);

        let headcount = crowd.map(|crowd| crowd.headcount([out, 0.0, sealed, left_out]));
        headcount.map_or(Ok(()), |count| {
            count.check_density(area(inside.open_count()))
        })?;
        let sealed_rooms = match reached < counted.open_count() {
            true => self.sealed_rooms(&field, floor, &exits, crowd)?,
            false => Vec::new(),
        };

        let load = |(exit, tally): (Exit, Tally)| ExitLoad {
            area: area(tally.cells),
            farthest: tally.farthest,
            cleared: crowd.map(|crowd| tally.queue.clear(crowd, self.flow * exit.width())),
            exit,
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
            exits: collect(exits.into_iter().zip(tallies).map(load))?,
            inside,
            field,
        })
    }
}
