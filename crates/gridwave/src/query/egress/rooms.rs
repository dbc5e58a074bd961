//! The parts of a plan that have no way out, and which of them make the check fail.

use std::cmp::Reverse;

use super::{Egress, Exit};
use crate::grid::Regions;
use crate::memory::{push, zeroed};
use crate::query::crowd::Population;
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
    /// The least area of a room, in m². A smaller sealed part is usually the inside of a letter or of a piece
    /// of furniture.
    pub const LEAST_AREA: f64 = 1.0 - TOLERANCE;

    /// Whether a link ends in it, even a blocked one. A stair shows that people go there, so it is no shaft.
    pub fn has_stair(&self) -> bool {
        self.has_stair
    }

    /// Whether the drawing gives it a way out that this walker can't take, such as a door that is too narrow.
    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// Whether it makes the check fail. A room with people or a stair always does. So does one that is [cut
    /// off](Room::is_cut_off), or that is drawn with an area of 1 m² or more. With [`Egress::ignore_sealed`], a
    /// room without people or a stair fails only if it is cut off and has 1 m² or more.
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

/// The regions of a map, with some sums for each.
struct Parts {
    regions: Regions,
    /// How many cells each has, and the sums of their rows and their columns.
    sums: Vec<[f64; 3]>,
}

impl Parts {
    fn new(grid: &Grid, query: &Egress) -> Result<Self> {
        let mut options = query.settings.options;
        options.shun_gaps(query.min_gap)?;
        let regions = Regions::of_grid(grid, options.moves())?;
        let mut sums = zeroed::<[f64; 3]>(regions.count)?;
        for (region, row, run) in regions.runs() {
            let ([cells, rows, cols], len) = (sums[region], run.len() as f64);
            let middle = (run.start + run.end - 1) as f64 / 2.0;
            sums[region] = [cells + len, rows + len * row as f64, cols + len * middle];
        }
        Ok(Self { regions, sums })
    }

    fn of(&self, cell: Cell) -> Option<usize> {
        self.regions.of(cell)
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
        population: Option<&Population>,
    ) -> Result<Vec<Room>> {
        let (counted, mut rooms) = (field.grid(), Vec::new());
        let (height, width) = counted.cell_size();
        let sealed = counted.with_all(false, &field.reached_cells()?)?;
        // A clearance shrinks a sealed room, perhaps below the least area. A wider walker must not turn a
        // failure into a pass, so each part is judged by the room that it lies in as drawn.
        let (parts, drawn) = (Parts::new(&sealed, self)?, Parts::new(floor, self)?);
        let mut has_exit = zeroed::<bool>(drawn.sums.len())?;
        let doors = exits.iter().flat_map(Exit::cells);
        (doors.filter_map(|&cell| drawn.of(cell))).for_each(|region| has_exit[region] = true);
        // A clearance may close all the cells around a blocked stair, so stairs are looked for in the rooms as
        // drawn too.
        let mut has_landing = zeroed::<bool>(drawn.sums.len())?;
        (floor.landings().filter_map(|cell| drawn.of(cell)))
            .for_each(|region| has_landing[region] = true);

        for (part, row, cols) in parts.regions.runs() {
            let cell = (row, cols.start);
            let region = drawn.of(cell).expect("a counted cell is on the floor");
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

                let room = Room {
                    cell,
                    area,
                    has_stair,
                    is_cut_off,
                    fails,
                };
                push(&mut rooms, room)?;
            }
            let room = &mut rooms[part];
            for cell in cols.map(|col| (row, col)) {
                room.fails |= population.is_some_and(|all| all.shut_in.holds(cell));
                // A room is named by the cell nearest to its middle, where a reader looks for it.
                if parts.off_middle(part, cell) < parts.off_middle(part, room.cell) {
                    room.cell = cell;
                }
            }
        }
        for part in counted.landings().filter_map(|cell| parts.of(cell)) {
            (rooms[part].has_stair, rooms[part].fails) = (true, true);
        }
        sort_by_key(&mut rooms, |room| (Reverse(room.area.to_bits()), room.cell));
        Ok(rooms)
    }
}
