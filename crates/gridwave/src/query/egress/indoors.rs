//! Noticing a room among the cells that the edge of a plan reaches, which means that the plan has a leak.
//!
//! The edge also reaches porches, yards and gaps between wings, which are not rooms. From those, either a
//! straight line leads to the edge, or the way in is wider than any door. A room has neither.

use super::Exit;
use super::inside::{Outside, reached};
use super::views::Views;
use crate::grid::{Bitmap, Regions};
use crate::memory::{collect, filled, zeroed};
use crate::{Cell, Distance, Moves, Result, Room};

/// Wherever a disc of this radius, in metres, can roll to from the edge is outdoors. No door is wide enough for
/// it.
const OUTDOOR_RADIUS: f64 = 2.5;

/// A room has a place this far from every wall. The spaces in a drawing's hatching have none.
const LEAST_CLEARANCE: f64 = 0.45;

/// A wall that touches no other is taken for a letter, a tree or a symbol if it fits in a square of this side,
/// in metres, and spans at most a tenth of the plan. Such marks don't enclose rooms.
const LARGEST_MARK: f64 = 6.0;

impl Outside<'_> {
    /// A cell in the largest room that is outside, if there is one.
    pub fn find_room(&self, exits: &[Exit]) -> Result<Option<Cell>> {
        // In most plans, nearly every outside cell has a view of the edge. Then the slower steps below are not
        // needed.
        let edge = collect(self.edge.iter().copied().filter(|&cell| self.holds(cell)))?;
        if self
            .largest_hidden_part(Views::new(&self.cells, &edge)?, &|_| true)?
            .is_none()
        {
            return Ok(None);
        }
        let clear = self.without_marks()?;
        let (shut, layout) = (&self.shut.redrawn(&clear)?, clear.layout);
        let (mut views, gaps) = (Views::new(&clear, &edge)?, shut.wall_distance()?);
        let wide = Bitmap::of_values(layout, &gaps, |gap| gap >= OUTDOOR_RADIUS)?;
        let wide = reached(&Regions::of_cells(&wide, false)?, &self.edge)?.runs()?;
        let wide = wide
            .iter()
            .flat_map(|(_, row, cols)| cols.map(move |col| (row, col)));
        // An exit that is drawn a step inside its door leaves a strip of the room outside. That is no leak, so
        // the cells near exits count as outdoors too.
        let doorsteps = exits.iter().flat_map(|exit| self.beside(exit));
        let mut sources = wide.chain(doorsteps).peekable();
        if sources.peek().is_some() {
            let query = Distance::new(shut)
                .moves(Moves::EIGHT)
                .limit(OUTDOOR_RADIUS);
            let outdoors = query.sources(sources).run()?.reached_cells()?;
            views.straight = views.straight.with(&outdoors, |one, other| one | other);
        }
        self.largest_hidden_part(views, &|cell| gaps[layout.index(cell)] >= LEAST_CLEARANCE)
    }

    /// The cells that are open, or part of a wall no larger than [`LARGEST_MARK`].
    fn without_marks(&self) -> Result<Bitmap> {
        let (terrain, (height, width)) = (self.shut.terrain(), self.shut.cell_size());
        let walls = Regions::of_cells(&Bitmap::of_walls(terrain)?, true)?;
        let span = (self.shut.layer_rows() as f64 * height).max(self.shut.cols() as f64 * width);
        let most = LARGEST_MARK.min(span / 10.0);
        let mut boxes = filled(walls.count, [usize::MAX, 0, usize::MAX, 0])?;
        for (wall, row, cols) in walls.runs() {
            let [top, _, left, right] = boxes[wall];
            boxes[wall] = [
                top.min(row),
                row + 1,
                left.min(cols.start),
                right.max(cols.end),
            ];
        }
        let is_large = |[top, bottom, left, right]: [usize; 4]| {
            ((bottom - top) as f64 * height).max((right - left) as f64 * width) > most
        };
        Ok(walls
            .cells(&collect(boxes.into_iter().map(is_large))?)?
            .inverted())
    }

    /// A cell in the largest hidden part, if that is as large as a room. A cell is hidden if it has no view of
    /// the edge.
    ///
    /// The diagonal views through a door would cut a room into slivers that are each too small. So only views
    /// along rows and columns divide one part from the next.
    fn largest_hidden_part(
        &self,
        views: Views,
        is_roomy: &dyn Fn(Cell) -> bool,
    ) -> Result<Option<Cell>> {
        let (height, width) = self.shut.cell_size();
        let is_a_room =
            |cells: usize| cells > 1 && cells as f64 * height * width >= Room::LEAST_AREA;
        let shaded = views
            .straight
            .with(&self.cells, |seen, outside| outside & !seen);
        let hidden = views.slanted.with(&shaded, |seen, shaded| shaded & !seen);
        if !is_a_room(hidden.count()) {
            return Ok(None);
        }
        let (parts, hidden) = (Regions::of_cells(&shaded, false)?, hidden.runs()?);
        let part = |row, col| parts.of((row, col)).expect("a hidden cell is shaded");
        let mut sizes = zeroed::<usize>(parts.count)?;
        (hidden.iter()).for_each(|(_, row, cols)| sizes[part(row, cols.start)] += cols.len());
        let cells = hidden.iter().flat_map(|(_, row, cols)| {
            let size = sizes[part(row, cols.start)];
            cols.map(move |col| (size, (row, col)))
        });
        let roomy = cells.filter(|&(size, cell)| is_a_room(size) && is_roomy(cell));
        let most = roomy.clone().map(|(size, _)| size).max();
        let mut largest = roomy.filter(|&(size, _)| Some(size) == most);
        Ok(largest
            .nth(largest.clone().count() / 2)
            .map(|(_, cell)| cell))
    }
}
