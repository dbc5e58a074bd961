//! What a walker must obey and how it does: fences, others' routes, headings, its outline, names and waits.

use gridwave::{Booking, Cell, Fence};
use tiny_skia::{PathBuilder, StrokeDash, Transform};

use super::{MOST_MARKS, Overlay};
use crate::canvas::{Align, Canvas, Pen, Point, one_line};
use crate::line::{Line, length};
use crate::marks::polyline;
use crate::numbers::short_number;
use crate::palette::{self, Rgb};
use crate::panels::Spot;
use crate::steps::{StepKind, is_wrapped};
use crate::timeline::Walker;

/// The lines of more reserved routes than this would bury the walker's own.
const MOST_OTHERS: usize = 24;
/// The least distance between two arrows of heading, in pixels.
const ARROW_PITCH: f32 = 34.0;

/// A fence that can't be crossed is solid, and one that has a price is dashed.
pub fn draw_fence(canvas: &mut Canvas, ends: [Point; 2], is_shut: bool, width: f32) {
    let Some(path) = polyline(ends).finish() else {
        return;
    };
    let (colour, dash) = match is_shut {
        true => (palette::FENCE, None),
        false => (
            palette::TOLL,
            StrokeDash::new(vec![0.6 * width, 1.6 * width], 0.0),
        ),
    };
    canvas.stroke(
        &path,
        palette::PAPER,
        1.5 * width,
        None,
        Transform::identity(),
    );
    canvas.stroke(&path, colour, width, dash, Transform::identity());
}

/// An arrowhead that points along a unit vector.
pub fn draw_arrow(canvas: &mut Canvas, (x, y): Point, (dx, dy): Point, size: f32, colour: Rgb) {
    let place = Transform::from_row(dx, dy, -dy, dx, x, y).pre_scale(size, size);
    let head = crate::marks::polygon([(1.0, 0.0), (-0.8, 0.85), (-0.35, 0.0), (-0.8, -0.85)]);
    canvas.stroke(&head, palette::PAPER, 0.35, None, place);
    canvas.fill_path(&head, colour, place);
}

pub fn draw_outline(canvas: &mut Canvas, corners: impl IntoIterator<Item = Point>) {
    let mut path: PathBuilder = polyline(corners);
    path.close();
    if let Some(path) = path.finish() {
        canvas.stroke(&path, palette::OUTLINE, 1.6, None, Transform::identity());
    }
}

fn unit((x, y): Point) -> Point {
    let length = x.hypot(y).max(f32::MIN_POSITIVE);
    (x / length, y / length)
}

impl Overlay<'_> {
    pub(super) fn draw_fences(&self, canvas: &mut Canvas) {
        let panels = &self.scene.panels;
        for fence in &self.scene.fences {
            for (from, to) in panels
                .find_all(fence.from())
                .zip(panels.find_all(fence.to()))
            {
                let way = self.way_between(from, to);
                self.draw_side(canvas, fence, self.centre(from), way, 1.0);
                if is_wrapped(self.scene.picture.grid, fence.from(), fence.to()) {
                    self.draw_side(canvas, fence, self.centre(to), way, -1.0);
                }
            }
        }
    }

    /// The pixels from one cell to its neighbour, as if a wrapped map went on past its edge.
    pub(super) fn way_between(&self, from: Spot, to: Spot) -> Point {
        let (view, (from, to)) = (self.scene.view, (self.centre(from), self.centre(to)));
        let shorter = |gap: f32, axis: crate::view::Axis| {
            let whole = match view.hex_grid {
                Some(_) => axis.pixels as f32 - view.cell_side() / 2.0,
                None => axis.pixels as f32,
            };
            match gap.abs() > 1.6 * axis.pixels_per_cell() && 2.0 * gap.abs() > whole {
                true => gap - whole * gap.signum(),
                false => gap,
            }
        };
        (
            shorter(to.0 - from.0, view.x),
            shorter(to.1 - from.1, view.y),
        )
    }

    /// Draws a fence on the side of a cell that lies half of `way` ahead of its centre, or behind it.
    fn draw_side(&self, canvas: &mut Canvas, fence: &Fence, centre: Point, way: Point, sign: f32) {
        let (view, is_shut) = (self.scene.view, fence.price() == f64::INFINITY);
        let middle @ (x, y) = (centre.0 + sign * way.0 / 2.0, centre.1 + sign * way.1 / 2.0);
        let side = view.cell_side();
        if side < 4.0 {
            let colour = if is_shut {
                palette::FENCE
            } else {
                palette::TOLL
            };
            return canvas.dot(middle, 0.8, colour);
        }
        let (dx, dy) = unit(way);
        let half = match view.hex_grid {
            Some(_) => side / 12_f32.sqrt(),
            None if dx == 0.0 => view.x.pixels_per_cell() / 2.0,
            None => view.y.pixels_per_cell() / 2.0,
        };
        let ends = [half, -half].map(|reach| (x - dy * reach, y + dx * reach));
        draw_fence(canvas, ends, is_shut, (0.14 * side).clamp(1.2, 5.0));
        if fence.is_one_way() && side >= 12.0 {
            // It points the way that is free.
            let colour = if is_shut {
                palette::FENCE
            } else {
                palette::TOLL
            };
            draw_arrow(canvas, middle, (-dx, -dy), (0.22 * side).min(9.0), colour);
        }
    }

    /// The routes that the schedule reserves, faintly.
    pub(super) fn draw_others(&self, canvas: &mut Canvas) {
        let routes = || {
            self.scene
                .picture
                .rules
                .bookings()
                .iter()
                .filter_map(|booking| match booking {
                    Booking::Route { cells, .. } => Some(cells),
                    Booking::Block { .. } => None,
                })
        };
        if routes().nth(MOST_OTHERS).is_some() {
            return;
        }
        for cells in routes() {
            let mut line = Line::default();
            let is_near =
                |leg: &&[Cell]| leg[0].0.abs_diff(leg[1].0).max(leg[0].1.abs_diff(leg[1].1)) <= 2;
            for leg in cells.windows(2).filter(is_near) {
                if let Some((from, to)) = self.ends(0, leg[0], leg[1]) {
                    line.add(from, to, StepKind::Walk);
                }
            }
            line.draw_faintly(canvas, palette::OTHER);
        }
    }

    /// Arrows and outlines along the route, far enough apart to be told from each other.
    pub(super) fn draw_poses(&self, canvas: &mut Canvas) {
        let (picture, view) = (self.scene.picture, self.scene.view);
        let (height, width) = picture.grid.cell_size();
        let pixels = (
            view.x.pixels_per_cell() / width as f32,
            view.y.pixels_per_cell() / height as f32,
        );
        let corners = picture
            .rules
            .footprint
            .iter()
            .map(|&(x, y)| (x as f32, y as f32));
        let reach = corners
            .clone()
            .fold(0.0, |most, (x, y)| x.hypot(y).max(most));
        let pitch = ARROW_PITCH.max(1.6 * reach * pixels.0);
        let size = if reach > 0.0 {
            (0.3 * reach * pixels.0).clamp(5.0, 8.0)
        } else {
            8.0
        };
        let count = match self.snapshot.walker {
            Some(Walker::Waiting) => 1,
            _ => self.places.steps().count() + 1,
        };
        let mut last = None::<Point>;
        for (index, (&cell, &[down, right])) in picture
            .route
            .iter()
            .zip(picture.headings)
            .take(count)
            .enumerate()
        {
            let Some(at) = self
                .scene
                .panels
                .find(0, cell)
                .map(|spot| self.centre(spot))
            else {
                continue;
            };
            if index + 1 < count && last.is_some_and(|last| length(last, at) < pitch) {
                continue;
            }
            last = Some(at);
            let (down, right) = (f32::from(down), f32::from(right));
            let (dx, dy) = unit(match view.hex_grid {
                Some(grid) if grid.in_rows => (right, down * 3_f32.sqrt()),
                Some(_) => (right * 3_f32.sqrt(), down),
                None => (right * width as f32, down * height as f32),
            });
            let turned = |(x, y): Point| {
                (
                    at.0 + (x * dx + y * dy) * pixels.0,
                    at.1 + (x * dy - y * dx) * pixels.1,
                )
            };
            draw_outline(canvas, corners.clone().map(turned));
            // The marks of the two ends would hide an arrow in their middle.
            let is_end = index == 0 || index + 1 == count;
            let ahead = if is_end { self.radius + 8.0 } else { 0.0 };
            draw_arrow(
                canvas,
                (at.0 + dx * ahead, at.1 + dy * ahead),
                (dx, dy),
                size,
                palette::INK,
            );
        }
    }

    /// The names of keys and doors, the order of the stops, and the length of each wait.
    pub(super) fn draw_tags(&self, canvas: &mut Canvas) {
        let picture = self.scene.picture;
        let named = picture
            .rules
            .keys
            .iter()
            .chain(picture.rules.doors)
            .flat_map(|(name, cells)| {
                // A wide door is named once.
                let is_apart = |&at: &usize| {
                    at == 0
                        || cells[at - 1]
                            .0
                            .abs_diff(cells[at].0)
                            .max(cells[at - 1].1.abs_diff(cells[at].1))
                            > 1
                };
                (0..cells.len())
                    .filter(is_apart)
                    .map(|at| (cells[at], one_line(name, 12)))
            });
        let stops =
            (picture.rules.via.iter().zip(1..)).map(|(&cell, number)| (cell, format!("{number}")));
        let waits = self
            .places
            .waits()
            .map(|(cell, wait)| (cell, short_number(wait)));
        let pen = Pen::ink(20.0, Align::Left);
        for (cell, text) in named.chain(stops).chain(waits).take(2 * MOST_MARKS) {
            for (x, y) in self
                .scene
                .panels
                .find_all(cell)
                .map(|spot| self.centre(spot))
            {
                canvas.haloed_text(&text, (x + 5.0, y - self.radius - 9.0), pen);
            }
        }
    }
}
