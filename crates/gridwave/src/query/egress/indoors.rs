//! Noticing a room among the cells that the edge of a plan reaches, which means that the plan has a leak.
//!
//! The edge also reaches porches, yards and gaps between wings, which are not rooms. From those, either a
//! straight line leads to the edge, or the way in is wider than any door. A room has neither.

use super::Exit;
use super::inside::{Outside, mark_reached};
use crate::grid::count_regions;
use crate::memory::{collect, zeroed};
use crate::{Cell, Corners, Distance, Moves, Result, Room};

/// Wherever a disc of this radius, in metres, can roll to from the edge is outdoors. No door is wide enough for
/// it.
const OUTDOOR_RADIUS: f64 = 2.5;

/// A room has a place this far from every wall. The spaces in a drawing's hatching have none.
const LEAST_CLEARANCE: f64 = 0.45;

/// A wall that touches no other is taken for a letter, a tree or a symbol if it fits in a square of this side,
/// in metres, and spans at most a tenth of the plan. Such marks don't enclose rooms.
const LARGEST_MARK: f64 = 6.0;

/// The bits of the four directions along rows and columns. The other four are the diagonals.
const STRAIGHT: u8 = 0b0011_0011;

impl Outside<'_> {
    /// A cell in the largest room that is outside, if there is one.
    pub fn find_room(&self, exits: &[Exit]) -> Result<Option<Cell>> {
        // In most plans, nearly every outside cell has a view of the edge. Then the slower steps below are not
        // needed.
        let views = self.views(&self.cells)?;
        if self.largest_hidden_part(&views, &|_| true)?.is_none() {
            return Ok(None);
        }
        let is_clear = self.without_marks()?;
        let (shut, layout) = (&self.shut.redrawn(&is_clear)?, self.shut.terrain().layout);
        let mut views = self.views(&is_clear)?;
        let gaps = shut.wall_distance()?;
        let mut is_wide = collect(gaps.iter().map(|&gap| gap >= OUTDOOR_RADIUS))?;
        let is_roomy = |index: usize| gaps[index] >= LEAST_CLEARANCE;
        mark_reached(&shut.redrawn(&is_wide)?, &self.edge, &mut is_wide)?;
        let wide = layout
            .all_cells()
            .filter(|&cell| is_wide[layout.index(cell)]);
        // An exit that is drawn a step inside its door leaves a strip of the room outside. That is no leak, so
        // the cells near exits count as outdoors too.
        let doorsteps = exits.iter().flat_map(|exit| self.beside(exit));
        let mut sources = wide.chain(doorsteps).peekable();
        if sources.peek().is_none() {
            return self.largest_hidden_part(&views, &is_roomy);
        }
        let query = Distance::new(shut)
            .moves(Moves::EIGHT)
            .limit(OUTDOOR_RADIUS);
        let outdoors = query.sources(sources).run()?;
        for (cell, view) in layout.all_cells().zip(&mut views) {
            if outdoors.get(cell).is_some() {
                *view = u8::MAX;
            }
        }
        self.largest_hidden_part(&views, &is_roomy)
    }

    /// Whether each cell is open, or part of a wall no larger than [`LARGEST_MARK`].
    fn without_marks(&self) -> Result<Vec<bool>> {
        let (layout, (height, width)) = (self.shut.terrain().layout, self.shut.cell_size());
        let mut mask = self.shut.to_mask()?;
        mask.iter_mut().for_each(|cell| *cell = !*cell);
        let touching = Moves::EIGHT.corners(Corners::Always);
        let labels = self.shut.redrawn(&mask)?.region_labels(touching)?;
        let span = (self.shut.layer_rows() as f64 * height).max(layout.cols as f64 * width);
        let most = LARGEST_MARK.min(span / 10.0);
        // Each wall's bounding box, as how far it reaches from the top, bottom, left and right of the plan.
        let mut bounds = zeroed::<usize>(4 * count_regions(&labels))?;
        for ((row, col), &label) in layout.all_cells().zip(&labels).filter(|pair| *pair.1 >= 0) {
            let reach = [row + 1, layout.rows - row, col + 1, layout.cols - col];
            let known = &mut bounds[4 * label as usize..];
            (known.iter_mut().zip(reach)).for_each(|(known, far)| *known = far.max(*known));
        }
        for (is_clear, label) in mask.iter_mut().zip(labels) {
            *is_clear = label < 0 || {
                let reach = &bounds[4 * label as usize..];
                let rows = reach[0] + reach[1] - layout.rows;
                let cols = reach[2] + reach[3] - layout.cols;
                (rows as f64 * height).max(cols as f64 * width) <= most
            };
        }
        Ok(mask)
    }

    /// For each cell, a bit for each of the eight directions in which a straight line leads to the edge.
    fn views(&self, is_open: &[bool]) -> Result<Vec<u8>> {
        let layout = self.shut.terrain().layout;
        let mut views = zeroed::<u8>(layout.cells())?;
        (self.edge.iter())
            .for_each(|&cell| views[layout.index(cell)] = u8::MAX * u8::from(self.holds(cell)));
        // One sweep goes down the map and one goes up. In each, a cell inherits the views of the four
        // neighbours that the sweep has already passed.
        let cols = layout.cols;
        for (back, shift) in [(-1_isize, 0), (1, 4)] {
            let turned = |at: usize, count: usize| if back < 0 { at } else { count - 1 - at };
            for row in 0..layout.rows {
                let start = turned(row, layout.rows) * cols;
                let has_before = row % layout.layer_rows() > 0;
                for col in 0..cols {
                    let index = start + turned(col, cols);
                    if !is_open[index] {
                        continue;
                    }
                    let view = |is_on_map: bool, offset: isize| {
                        let next = index.wrapping_add_signed(offset * back);
                        (is_on_map && is_open[next]).then(|| views[next] >> shift)
                    };
                    let (line, sides) = (cols as isize, [col > 0, col + 1 < cols]);
                    let (before, beside) = (view(has_before, line), view(sides[0], 1));
                    let slanted = |side: bool, way| {
                        before
                            .and(view(side, way))
                            .and(view(side && has_before, line + way))
                    };
                    let seen = [before, beside, slanted(sides[0], 1), slanted(sides[1], -1)]
                        .map(Option::unwrap_or_default);
                    views[index] |=
                        (seen[0] & 1 | seen[1] & 2 | seen[2] & 4 | seen[3] & 8) << shift;
                }
            }
        }
        Ok(views)
    }

    /// A cell in the largest hidden part, if that is as large as a room. A cell is hidden if it has no view of
    /// the edge.
    ///
    /// The diagonal views through a door would cut a room into slivers that are each too small. So only views
    /// along rows and columns divide one part from the next.
    fn largest_hidden_part(
        &self,
        views: &[u8],
        is_roomy: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Cell>> {
        let (layout, (height, width)) = (self.shut.terrain().layout, self.shut.cell_size());
        let is_a_room =
            |cells: usize| cells > 1 && cells as f64 * height * width >= Room::LEAST_AREA;
        let is_hidden = |&index: &usize| self.cells[index] && views[index] == 0;
        let hidden = collect((0..views.len()).filter(is_hidden))?;
        if !is_a_room(hidden.len()) {
            return Ok(None);
        }
        let is_shaded = |(&is_outside, view): (&bool, &u8)| is_outside && view & STRAIGHT == 0;
        let shaded = collect(self.cells.iter().zip(views).map(is_shaded))?;
        let labels = self.shut.redrawn(&shaded)?.region_labels(Moves::FOUR)?;
        let mut sizes = zeroed::<usize>(count_regions(&labels))?;
        (hidden.iter()).for_each(|&index| sizes[labels[index] as usize] += 1);
        let size = |index: &usize| sizes[labels[*index] as usize];
        let roomy = hidden.iter().filter(|&&index| is_roomy(index));
        let most = roomy.clone().map(size).max();
        let most = most.filter(|&most| is_a_room(most));
        let mut largest = roomy.filter(|&index| Some(size(index)) == most);
        let middle = largest.nth(largest.clone().count() / 2);
        Ok(middle.map(|index| (index / layout.cols, index % layout.cols)))
    }
}
