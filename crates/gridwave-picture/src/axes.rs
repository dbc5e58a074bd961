//! The frame of a panel, with its ticks: map coordinates, or else rows and columns.

use super::Picture;
use super::canvas::{Align, Canvas, Pen, Point, text_width, widest};
use super::numbers::{round_step, tidy};
use super::palette;
use super::view::{Axis, View};
use super::world::Coordinate;

const TEXT: f32 = 16.0;

/// A label, and how many pixels along the side it stands.
pub type Tick = (String, f32);

pub struct Axes {
    size: (usize, usize),
    pub top: Vec<Tick>,
    pub left: Vec<Tick>,
    /// The room that the labels on the left need.
    pub indent: f32,
}

impl Axes {
    pub fn new(picture: &Picture, view: View) -> Self {
        let (top, left, indent);
        if let Some([x, y]) = Coordinate::of(picture) {
            // Both axes use the same step, so that the ticks form a square grid, unless their own
            // steps are very different.
            let spacing = f64::from(text_width(&x.label(x.ends[0].round()), TEXT)).max(60.0) + 40.0;
            let [across, down] = [(&x, view.x), (&y, view.y)].map(|(side, axis)| {
                side.step((side.ends[1] - side.ends[0]).abs() * spacing / axis.pixels as f64)
            });
            let larger = across.max(down);
            let is_alike = larger <= 2.5 * across.min(down);
            top = coordinates(&x, view.x, if is_alike { larger } else { across });
            left = coordinates(&y, view.y, if is_alike { larger } else { down });
            indent = widest(left.iter().map(|(label, _)| label), TEXT);
        } else {
            top = counts(view.x, 70.0, |col| view.centre((0, col)).0);
            left = counts(view.y, 60.0, |row| view.centre((row, 0)).1);
            indent = text_width(&(view.y.cells - 1).to_string(), TEXT);
        }
        Self {
            size: view.size(),
            top,
            left,
            indent,
        }
    }

    /// Only a panel that is `leftmost` has labels on its left.
    pub fn draw(&self, canvas: &mut Canvas, (left, top): Point, leftmost: bool) {
        let ((x0, y0), (width, height)) = ((left as usize, top as usize), self.size);
        canvas.fill(
            x0 - 1..x0 + width + 1,
            y0 - 1..y0 + height + 1,
            palette::RULE,
        );
        let pen = |align| Pen::ink(TEXT, align).coloured(palette::MUTED);
        for (label, at) in &self.top {
            let tick = x0 + *at as usize;
            canvas.fill(tick..tick + 1, y0 - 4..y0, palette::RULE);
            if left + at + text_width(label, TEXT) / 2.0 < canvas.size().0 as f32 {
                canvas.text(label, (left + at, top - 12.0), pen(Align::Centre));
            }
        }
        for (label, at) in &self.left {
            let tick = y0 + *at as usize;
            canvas.fill(x0 - 4..x0, tick..tick + 1, palette::RULE);
            if leftmost {
                canvas.text(label, (left - 7.0, top + at), pen(Align::Right));
            }
        }
    }
}

fn counts(axis: Axis, spacing: f32, centre: impl Fn(usize) -> f32) -> Vec<Tick> {
    let step = round_step(f64::from(spacing / axis.pixels_per_cell()).max(1.0));
    let cells = (0..axis.cells).step_by(step as usize);
    cells.map(|cell| (cell.to_string(), centre(cell))).collect()
}

fn coordinates(coordinate: &Coordinate, axis: Axis, step: f64) -> Vec<Tick> {
    let [first, last] = coordinate.ends;
    let (low, high, pixels) = (first.min(last), first.max(last), axis.pixels as f64);
    // Labels have twelve digits, so finer steps would all read the same.
    let finest = 1e-11 * low.abs().max(high.abs());
    let step = step.max(round_step(finest));
    let multiples = tidy(low / step).ceil() as i64..=tidy(high / step).floor() as i64;
    let tick = |multiple: i64| {
        let value = tidy(multiple as f64 * step);
        let at = ((value - first) / (last - first) * pixels).clamp(0.0, pixels);
        (coordinate.label(value), at as f32)
    };
    multiples.map(tick).collect()
}
