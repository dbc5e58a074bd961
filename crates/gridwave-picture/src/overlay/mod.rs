//! Draws what lies over the ground of all panels: links, the route, marks, names and numbers.

mod lines;
mod words;

use gridwave::Cell;
use gridwave_formats::Result;
use gridwave_formats::progress::{CELLS_PER_POLL, poll};

use crate::Subject;
use crate::canvas::{Canvas, Point};
use crate::exits::draw_numbered;
use crate::ground::pixels_of;
use crate::links::draw_badge;
use crate::marks::Mark;
use crate::palette::Rgb;
use crate::places::Places;
use crate::scene::Scene;
use crate::timeline::Snapshot;

/// Cells of this many pixels get their values written in them.
const NUMBERED_CELL: f32 = 40.0;
/// More places of one kind than this are painted as cells, since marks would bury the map.
const MOST_MARKS: usize = 48;

/// A panel, and a cell within it.
type Spot = (usize, Cell);

pub struct Overlay<'a> {
    scene: &'a Scene<'a>,
    /// The top left corner of each panel.
    corners: &'a [Point],
    snapshot: &'a Snapshot,
    places: Places<'a>,
    /// The size of a mark.
    radius: f32,
}

impl<'a> Overlay<'a> {
    pub fn new(scene: &'a Scene<'a>, corners: &'a [Point], snapshot: &'a Snapshot) -> Result<Self> {
        Ok(Self {
            scene,
            corners,
            snapshot,
            places: Places::new(scene.picture, &scene.badges, snapshot)?,
            radius: (scene.view.cell_side() * 0.2).clamp(9.5, 13.0),
        })
    }

    pub fn draw(&self, canvas: &mut Canvas) -> Result<()> {
        self.draw_arcs(canvas);
        let walker = self.draw_route(canvas);
        for badge in &self.scene.badges.lettered {
            for spot in self.scene.panels.find_all(badge.cell) {
                let at = self.centre(spot);
                draw_badge(canvas, badge.letter, badge.dead_end, at, self.radius);
            }
        }
        self.draw_marks(canvas)?;
        if let Some(point) = walker {
            Mark::Walker.draw(canvas, point, self.radius);
        }
        for panel in 0..self.corners.len() {
            match self.scene.picture.subject {
                Subject::Escape { .. } => {}
                Subject::Areas { labels, name } => self.draw_names(canvas, panel, labels, name)?,
                _ if self.scene.view.cell_side() >= NUMBERED_CELL => {
                    self.draw_numbers(canvas, panel)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn centre(&self, (panel, cell): Spot) -> Point {
        let ((left, top), (x, y)) = (self.corners[panel], self.scene.view.centre(cell));
        (left + x, top + y)
    }

    fn draw_marks(&self, canvas: &mut Canvas) -> Result<()> {
        let panels = &self.scene.panels;
        for group in self.places.groups() {
            if group.mark == Mark::Exit && !self.scene.exit_marks.middles.is_empty() {
                self.draw_exits(canvas)?;
                continue;
            }
            // More of these fit, since a link's mark is small and climbs are spread over the panels.
            let most = match group.mark {
                Mark::Link | Mark::Up | Mark::Down => MOST_MARKS * panels.count(),
                _ => MOST_MARKS,
            };
            let crowded = self.scene.view.cell_side() < 2.0 * self.radius
                && group
                    .spots(panels)
                    .nth(most * panels.budget_levels.len())
                    .is_some();
            for (index, spot) in group.spots(panels).enumerate() {
                if (index + 1) % CELLS_PER_POLL == 0 {
                    poll(self.scene.picture.progress, 0.0)?;
                }
                match crowded {
                    true => self.paint_cell(canvas, spot, group.mark.colour(), 3),
                    false => group.mark.draw(canvas, self.centre(spot), self.radius),
                }
            }
        }
        Ok(())
    }

    fn draw_exits(&self, canvas: &mut Canvas) -> Result<()> {
        let Scene { panels, view, .. } = self.scene;
        let (exit_marks, picture) = (&self.scene.exit_marks, self.scene.picture);
        for cells in exit_marks.wide.chunks(CELLS_PER_POLL) {
            poll(picture.progress, 0.0)?;
            let spots = cells.iter().flat_map(|&cell| panels.find_all(cell));
            spots.for_each(|spot| self.paint_cell(canvas, spot, Mark::Exit.colour(), 3));
        }
        let spots = || {
            let numbered = (1..).zip(&exit_marks.middles);
            numbered
                .flat_map(|(number, &cell)| panels.find_all(cell).map(move |spot| (number, spot)))
        };
        let crowded = view.cell_side() < 2.0 * self.radius && spots().nth(MOST_MARKS).is_some();
        for (number, spot) in spots() {
            match picture.is_egress || picture.only_layer.is_some() {
                _ if crowded => self.paint_cell(canvas, spot, Mark::Exit.colour(), 3),
                true => draw_numbered(canvas, number, self.centre(spot), self.radius),
                false => Mark::Exit.draw(canvas, self.centre(spot), self.radius),
            }
        }
        Ok(())
    }

    /// A cell narrower than `least` pixels is widened by one on each side, so that it can be seen.
    fn paint_cell(&self, canvas: &mut Canvas, (panel, cell): Spot, colour: Rgb, least: usize) {
        let view = self.scene.view;
        let [xs, ys] = pixels_of(view, self.corners[panel], view.block_of(cell)).map(|range| {
            let spill = usize::from(range.len() < least);
            range.start - spill..range.end + spill
        });
        canvas.fill(xs, ys, colour);
    }
}
