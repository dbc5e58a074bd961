//! The scale bar below a map.

use super::canvas::{Align, Canvas, Pen, Point, one_line, text_width};
use super::numbers::{grouped, round_step, tidy};
use super::view::{Shape, View};
use super::world::{angle, latitudes};
use super::{Picture, palette};

const BAR_TEXT: f32 = 19.0;
const LONGEST_BAR: f64 = 200.0;

/// A chequered bar of a round length. It measures distances from left to right.
pub struct ScaleBar {
    pub pixels: f32,
    parts: usize,
    pub label: String,
}

impl ScaleBar {
    /// There is one if the map has coordinates or a unit of length.
    pub fn new(picture: &Picture, view: View) -> Option<Self> {
        let (shape, latitudes) = (Shape::of(picture), latitudes(picture));
        let unit = match (latitudes, picture.length_unit) {
            (Some(_), _) => "m",
            (None, "") => picture.georef.map(|_| "map units")?,
            (None, unit) => unit,
        };
        let per_pixel = shape.extent.0 * shape.side / view.x.pixels as f64;
        let room = LONGEST_BAR.min(view.x.pixels as f64) * per_pixel;
        let length = tidy(round_step(room / 2.5));
        let mut label = match unit {
            "m" if length >= 1000.0 => format!("{} km", grouped(length / 1000.0)),
            _ => format!("{} {}", grouped(length), one_line(unit, 12)),
        };
        // If the bar is over 2% wrong at the map's edge, say at which latitude it holds.
        if let Some((middle, edge)) = latitudes
            && edge.to_radians().cos() < 0.98 * middle.to_radians().cos()
        {
            label += &match (middle * 10.0).round() / 10.0 {
                0.0 => " at the equator".to_owned(),
                middle => format!(" at {}", angle(middle, ['N', 'S'])),
            };
        }
        let starts_with_two = format!("{length:e}").starts_with('2');
        length.is_normal().then(|| Self {
            pixels: (length / per_pixel).round() as f32,
            parts: if starts_with_two { 4 } else { 5 },
            label,
        })
    }

    pub fn width(&self) -> f32 {
        self.pixels + text_width(&self.label, BAR_TEXT) + 24.0
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, y): Point) {
        let pen = Pen::ink(BAR_TEXT, Align::Left);
        canvas.text("0", (left, y), pen);
        canvas.text(&self.label, (left + self.pixels + 23.0, y), pen);
        let (start, y) = (left as usize + 15, y as usize);
        let edge = |part: usize| start + part * self.pixels as usize / self.parts;
        canvas.fill(start..edge(self.parts), y - 4..y + 4, palette::INK);
        for part in (1..self.parts).step_by(2) {
            let end = edge(part + 1).min(edge(self.parts) - 1);
            canvas.fill(edge(part)..end, y - 3..y + 3, palette::PAPER);
        }
    }
}
