//! The names of areas and bottlenecks, and the numbers in cells.

use gridwave::Cell;
use gridwave_formats::Result;

use super::{MOST_MARKS, Overlay, Spot};
use crate::block::Ground;
use crate::canvas::{Align, Canvas, Pen, Point, one_line, text_width};
use crate::labels::{self, Anchor, Labeller};
use crate::line::length;
use crate::marks::Mark;
use crate::numbers::short_number;
use crate::palette;

/// More names than this in one panel would hide its map.
const MOST_RINGS: usize = 6;

impl Overlay<'_> {
    pub(super) fn draw_names(
        &self,
        canvas: &mut Canvas,
        panel: usize,
        labels: &[i32],
        name: &dyn Fn(i32) -> String,
    ) -> Result<()> {
        let (scene, picture) = (self.scene, self.scene.picture);
        let marked = Some(picture.sources).filter(|sources| sources.len() <= MOST_MARKS);
        let source = |&cell: &Cell| {
            let spot = scene.panels.find(0, cell).filter(|spot| spot.0 == panel)?;
            let label = labels[cell.0 * picture.grid.cols() + cell.1];
            Some((label, self.centre(spot)))
        };
        let sources: Vec<_> = marked.into_iter().flatten().filter_map(source).collect();
        let points: Vec<_> = sources.iter().map(|&(_, point)| point).collect();
        let mut labeller = Labeller::new(self.corners[panel], scene.view, &points, self.radius);
        for Anchor { label, block, .. } in labels::anchors(scene.blocks(panel), scene.view)? {
            let mut own = sources.iter().filter(|source| source.0 == label);
            let only = own.next().filter(|_| own.next().is_none());
            let rows = scene.view.y.cells_of(block.0);
            let cols = scene.view.x.cells_of(block.1);
            let middle = self.centre((panel, (rows.start, cols.start)));
            let name = one_line(&name(label), 32);
            labeller.write(canvas, &name, only.map(|source| source.1), middle);
        }
        Ok(())
    }

    /// The rings are wide enough to go round the mark of an exit or a stair. One that would touch a worse one is left out.
    pub(super) fn draw_bottlenecks(&self, canvas: &mut Canvas, panel: usize) {
        let (scene, radius) = (self.scene, 1.8 * self.radius);
        let here = |(cell, name): &(Cell, String)| {
            let spot = scene.panels.find(0, *cell).filter(|spot| spot.0 == panel)?;
            Some((self.centre(spot), name.clone()))
        };
        let (mut points, mut names) = (Vec::new(), Vec::new());
        for (at, name) in scene.picture.bottlenecks.iter().filter_map(here) {
            let is_apart = points.iter().all(|&worse| length(worse, at) > 2.0 * radius);
            if is_apart && points.len() < MOST_RINGS {
                Mark::Bottleneck.draw(canvas, at, radius);
                points.push(at);
                names.push(name);
            }
        }
        let exits = scene.exits.iter().take(MOST_MARKS).map(|exit| exit.cell());
        let marked = exits.chain(scene.badges.lettered.iter().map(|badge| badge.cell));
        let spots = marked
            .filter_map(|cell| scene.panels.find(0, cell))
            .filter(|spot| spot.0 == panel);
        let taken = Vec::from_iter(spots.map(|spot| self.centre(spot)).chain(points.clone()));
        let mut labeller = Labeller::new(self.corners[panel], scene.view, &taken, radius);
        labeller.has_plates = true;
        for (&at, name) in points.iter().zip(&names) {
            labeller.write(canvas, name, Some(at), at);
        }
    }

    pub(super) fn draw_numbers(&self, canvas: &mut Canvas, panel: usize) {
        let (scene, view) = (self.scene, self.scene.view);
        for (index, block) in scene.blocks_at(panel, self.snapshot).enumerate() {
            let Ground::Value(value) = block.ground else {
                continue;
            };
            let text = short_number(scene.reader.shown(value));
            let cell = (index / view.x.blocks(), index % view.x.blocks());
            let (point, room, align) = self.place_of_number((panel, cell));
            let size = (room.0 * 0.3)
                .max(17.0)
                .min(room.1 / text_width(&text, 1.0));
            let point = match align {
                Align::Right => (point.0, point.1 - 0.26 * size),
                _ => point,
            };
            let colour = palette::legible_on(scene.colour(block, self.snapshot));
            canvas.text(&text, point, Pen::ink(size, align).coloured(colour));
        }
    }

    /// The point for a cell's number, the cell's width and the number's, and its alignment.
    fn place_of_number(&self, spot @ (panel, cell): Spot) -> (Point, (f32, f32), Align) {
        let (scene, view) = (self.scene, self.scene.view);
        let Some(hex_grid) = view.hex_grid else {
            let [xs, ys] = view.pixels_of(self.corners[panel], cell);
            let (corner, width) = ((xs.end as f32 - 5.0, ys.end as f32 - 5.0), xs.len() as f32);
            return (corner, (width, width - 8.0), Align::Right);
        };
        let linked = scene.badges.lettered.iter().map(|badge| badge.cell);
        let mut others = linked.chain(scene.picture.route.iter().copied());
        let is_here = |mark| self.places.spots(mark).any(|other| other == spot);
        let is_busy = others.any(|cell| scene.panels.find_all(cell).any(|other| other == spot))
            || self.places.marks.into_iter().any(is_here);
        // If a mark or the route is in the middle, the number moves toward a corner. Routes cross
        // only a hexagon's sides, so its corners are free.
        let (side, (x, y)) = (view.cell_side(), self.centre(spot));
        let (dx, dy) = hex_grid.orient((0.0, if is_busy { 0.34 * side } else { 0.0 }));
        let room = if is_busy { 0.36 * side } else { 0.8 * side };
        ((x + dx, y + dy), (side, room), Align::Centre)
    }
}
