//! Reading a check's figures off the field of distances to the exits.

use super::queues::Queue;
use super::{Egress, EgressCheck, Exit, ExitLoad};
use crate::memory::collect;
use crate::{Field, Grid, Result, TOLERANCE};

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
        let crowd = (self.people).map(|people| people.over(layout, field.reached()));
        let (crowd, nearest) = (crowd.transpose()?, field.nearest()?);
        let limit = self.max_travel.map(|limit| limit * (1.0 + TOLERANCE));

        let mut tallies = collect(exits.iter().map(|_| Tally::default()))?;
        let (mut farthest, mut farthest_cell, mut farthest_exit) = (f64::NEG_INFINITY, (0, 0), 0);
        let (mut over, mut out, mut sealed, mut left_out) = (0, 0.0, 0.0, 0.0);
        workers.for_all(layout.all_cells().enumerate(), |(index, cell)| {
            let distance = field.get(cell);
            let shares = crowd.map_or(0.0, |crowd| crowd.shares(index, distance.is_some()));
            let Some(distance) = distance else {
                match counted.is_open(cell) {
                    true => sealed += shares,
                    false => left_out += shares,
                }
                return Ok(());
            };
            let number = exit_of[nearest[index] as usize];
            let tally = &mut tallies[number];
            (tally.cells, tally.farthest) = (tally.cells + 1, tally.farthest.max(distance));
            over += usize::from(limit.is_some_and(|limit| distance > limit));
            if distance > farthest {
                (farthest, farthest_cell, farthest_exit) = (distance, cell, number);
            }
            out += shares;
            tally.queue.join(self.delay + distance / self.speed, shares)
        })?;

        let headcount = crowd.map(|crowd| crowd.headcount([out, 0.0, sealed, left_out]));
        headcount.map_or(Ok(()), |count| {
            count.check_density(area(inside.open_count()))
        })?;
        let sealed_rooms = self.sealed_rooms(&field, floor, &exits, crowd)?;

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
            area_sealed: area(counted.open_count() - field.reached()),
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
