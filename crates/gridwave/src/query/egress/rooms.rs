//! The parts of a plan that have no way out, and which of them fail it.

use std::cmp::Reverse;

use super::{Egress, Exit};
use crate::memory::{push, zeroed};
use crate::query::people::Crowd;
use crate::sorting::sort_by_key;
use crate::{Cell, Field, Grid, Result, TOLERANCE};

/// A part of a plan that has no way out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    cell: Cell,
    area: f64,
    has_stair: bool,
    is_cut_off: bool,
    fails: bool,
}

impl Room {
    /// A smaller sealed part, in m², is mostly the inside of a letter or of a piece of furniture.
    pub const LEAST_AREA: f64 = 1.0 - TOLERANCE;

    /// Whether a link ends in it, usable or not. It is then a place where people go.
    pub fn has_stair(&self) -> bool {
        self.has_stair
    }

    /// Whether it is drawn with a way out, which this walker can't take.
    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// Whether it fails the check. It does if it has people or a stair, is [cut off](Room::is_cut_off), or
    /// is drawn 1 m² large or more. With [`Egress::ignore_sealed`] it takes people, a stair, or 1 m² that is cut off.
    pub fn fails(&self) -> bool {
        self.fails
    }

    /// The one of its cells that is nearest to its middle.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Its area.
    pub fn area(&self) -> f64 {
        self.area
    }
}

/// The numbered regions of a map, with some sums for each.
struct Regions {
    labels: Vec<i32>,
    /// How many cells each has, and the sums of their rows and their columns.
    sums: Vec<[f64; 3]>,
    cols: usize,
}

impl Regions {
    fn new(grid: &Grid, query: &Egress) -> Result<Self> {
        let mut options = query.settings.options;
        options.shun_gaps(query.min_gap)?;
        let labels = grid.region_labels(options.moves())?;
        let count = labels.iter().fold(-1, |most, &label| label.max(most)) + 1;
        let mut sums = zeroed::<[f64; 3]>(count as usize)?;
        for ((row, col), &label) in grid.terrain().layout.all_cells().zip(&labels) {
            if let Some([cells, rows, cols]) = sums.get_mut(label as usize) {
                (*cells, *rows, *cols) = (*cells + 1.0, *rows + row as f64, *cols + col as f64);
            }
        }
        let cols = grid.cols();
        Ok(Self { labels, sums, cols })
    }

    fn of(&self, (row, col): Cell) -> Option<usize> {
        self.labels[row * self.cols + col].try_into().ok()
    }

    fn off_middle(&self, region: usize, (row, col): Cell) -> f64 {
        let [cells, rows, cols] = self.sums[region];
        (row as f64 - rows / cells).powi(2) + (col as f64 - cols / cells).powi(2)
    }
}

impl Egress<'_> {
    /// The parts that have no way out, the largest first. `floor` is the inside, as a walker of no width sees it.
    pub(super) fn sealed_rooms(
        &self,
        field: &Field,
        floor: &Grid,
        exits: &[Exit],
        crowd: Option<Crowd>,
    ) -> Result<Vec<Room>> {
        let (counted, mut rooms) = (field.grid(), Vec::new());
        if field.reached() == counted.open_count() {
            return Ok(rooms);
        }
        let (layout, (height, width)) = (counted.terrain().layout, counted.cell_size());
        let sealed = counted.with_all(false, &|cell| field.get(cell).is_some())?;
        // A part is judged by the room that it is drawn in, or a wider walker could shrink it to a pass.
        let (parts, drawn) = (Regions::new(&sealed, self)?, Regions::new(floor, self)?);
        let mut has_exit = zeroed::<bool>(drawn.sums.len())?;
        let doors = exits.iter().flat_map(Exit::cells);
        (doors.filter_map(|&cell| drawn.of(cell))).for_each(|region| has_exit[region] = true);
        // A clearance may close all the cells around a blocked stair, so those are looked for as drawn too.
        let mut has_landing = zeroed::<bool>(drawn.sums.len())?;
        (floor.landings().filter_map(|cell| drawn.of(cell)))
            .for_each(|region| has_landing[region] = true);

        for cell in layout.all_cells() {
            let Some((part, region)) = parts.of(cell).zip(drawn.of(cell)) else {
                continue;
            };
            if part == rooms.len() {
                let [area, drawn_area] =
                    [parts.sums[part], drawn.sums[region]].map(|sums| sums[0] * height * width);
                let is_cut_off = has_exit[region];
                let has_stair = has_landing[region] && !is_cut_off;
                let fails = has_stair
                    || match self.ignores_sealed {
                        true => is_cut_off && area >= Room::LEAST_AREA,
                        false => is_cut_off || drawn_area >= Room::LEAST_AREA,
                    };

                push(
                    &mut rooms,
                    Room {
                        cell,
                        area,
                        has_stair,
                        is_cut_off,
                        fails,
                    },
                )?;
            }
            let room = &mut rooms[part];
            room.fails |= crowd.is_some_and(|crowd| crowd.shares(layout.index(cell), false) > 0.0);
            // A room is named by the cell nearest to its middle, where a reader looks for it.
            if parts.off_middle(part, cell) < parts.off_middle(part, room.cell) {
                room.cell = cell;
            }
        }
        for part in counted.landings().filter_map(|cell| parts.of(cell)) {
            (rooms[part].has_stair, rooms[part].fails) = (true, true);
        }
        sort_by_key(&mut rooms, |room| (Reverse(room.area.to_bits()), room.cell));
        Ok(rooms)
    }
}
