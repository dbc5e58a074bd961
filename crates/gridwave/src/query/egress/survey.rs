//! Reading a check's figures off the field of distances to the exits.

use std::cmp::Reverse;

use super::queues::Queue;
use super::{Egress, EgressCheck, Exit, ExitLoad, Room};
use crate::memory::{push, zeroed};
use crate::sorting::sort_by_key;
use crate::{Cell, Field, Grid, Result, TOLERANCE};

/// What is known of an exit while the cells are passed.
#[derive(Default)]
struct Tally {
    cells: usize,
    farthest: f64,
    queue: Queue,
}

impl Egress<'_> {
    /// `exit_of` gives the number of the exit for each of the field's sources.
    pub(super) fn survey(
        &self,
        field: Field<'static>,
        inside: Grid,
        exits: Vec<Exit>,
        exit_of: &[usize],
    ) -> Result<EgressCheck> {
        let (counted, workers) = (field.grid(), self.settings.workers()?);
        let (layout, (height, width)) = (counted.terrain().layout, counted.cell_size());
        let area = |cells: usize| cells as f64 * height * width;
        let crowd = (self.people).map(|people| people.over(layout, counted.open_count()));
        let (crowd, nearest) = (crowd.transpose()?, field.nearest()?);
        let limit = self.max_travel.map(|limit| limit * (1.0 + TOLERANCE));

        let mut tallies = Vec::new();
        (exits.iter()).try_for_each(|_| push(&mut tallies, Tally::default()))?;
        let (mut farthest, mut over, mut fates) = ((f64::NEG_INFINITY, (0, 0), 0), 0, [0.0; 4]);
        workers.for_all(layout.all_cells().enumerate(), |(index, cell)| {
            let shares = crowd.map_or(0.0, |crowd| crowd.shares(index, counted.is_open(cell)));
            let Some(distance) = field.get(cell) else {
                fates[if counted.is_open(cell) { 2 } else { 3 }] += shares;
                return Ok(());
            };
            let number = exit_of[nearest[index] as usize];
            let tally = &mut tallies[number];
            (tally.cells, tally.farthest) = (tally.cells + 1, tally.farthest.max(distance));
            over += usize::from(limit.is_some_and(|limit| distance > limit));
            if distance > farthest.0 {
                farthest = (distance, cell, number);
            }
            fates[0] += shares;
            tally.queue.join(self.delay + distance / self.speed, shares)
        })?;

        let mut loads = Vec::new();
        for (exit, tally) in exits.into_iter().zip(tallies) {
            let cleared = crowd.map(|crowd| tally.queue.clear(crowd, self.flow * exit.width()));
            let load = ExitLoad {
                exit,
                area: area(tally.cells),
                farthest: tally.farthest,
                cleared,
            };
            push(&mut loads, load)?;
        }
        let route = field.route_from(farthest.1)?;
        Ok(EgressCheck {
            farthest: farthest.0,
            farthest_exit: farthest.2,
            route: route.expect("the farthest cell is reached"),
            walk_time: self.delay + farthest.0 / self.speed,
            area: area(counted.open_count()),
            area_sealed: area(counted.open_count() - field.reached()),
            area_outside: area(self.settings.grid.open_count() - inside.open_count()),
            area_over: limit.map(|_| area(over)),
            sealed_rooms: sealed_rooms(&field, self, area)?,
            headcount: crowd.map(|crowd| crowd.headcount(fates)),
            exits: loads,
            inside,
            field,
        })
    }
}

/// The parts that have no way out, the largest first.
fn sealed_rooms(field: &Field, query: &Egress, area: impl Fn(usize) -> f64) -> Result<Vec<Room>> {
    let mut rooms = Vec::new();
    if field.reached() == field.grid().open_count() {
        return Ok(rooms);
    }
    let sealed = field
        .grid()
        .with_all(false, &|cell| field.get(cell).is_some())?;
    let labels = sealed.region_labels(query.settings.options.moves())?;
    let count = labels.iter().fold(-1, |most, &label| label.max(most)) + 1;
    let cells = || {
        let labelled = sealed.terrain().layout.all_cells().zip(&labels);
        labelled.filter_map(|(cell, &label)| Some((cell, usize::try_from(label).ok()?)))
    };
    // Each room is named by the cell nearest to its middle, where a reader looks for it.
    let mut sums = zeroed::<[f64; 3]>(count as usize)?;
    for ((row, col), room) in cells() {
        let [cells, rows, cols] = sums[room];
        sums[room] = [cells + 1.0, rows + row as f64, cols + col as f64];
    }
    let off_middle = |(row, col): Cell, [cells, rows, cols]: [f64; 3]| {
        (row as f64 - rows / cells).powi(2) + (col as f64 - cols / cells).powi(2)
    };
    for (cell, room) in cells() {
        match rooms.get_mut(room) {
            None => {
                let area = area(sums[room][0] as usize);
                push(
                    &mut rooms,
                    Room {
                        cell,
                        area,
                        has_stair: false,
                    },
                )?
            }
            Some(held) if off_middle(cell, sums[room]) < off_middle(held.cell, sums[room]) => {
                held.cell = cell
            }
            Some(_) => {}
        }
    }
    for cell in field.grid().landings() {
        if let Ok(room) = usize::try_from(labels[sealed.terrain().layout.index(cell)]) {
            rooms[room].has_stair = true;
        }
    }
    sort_by_key(&mut rooms, |room| (Reverse(room.area.to_bits()), room.cell));
    Ok(rooms)
}
