//! A map's place in the world: the true size of its cells, its coordinates, and its scale bar.

use gridwave_formats::Georef;

use super::Picture;
use super::canvas::{Align, Canvas, Pen, Point, one_line, text_width};
use super::numbers::{grouped, number, round_step, tidy};
use super::palette;
use super::view::{Shape, View};

const BAR_TEXT: f32 = 19.0;
const LONGEST_BAR: f64 = 200.0;

/// The latitudes of the middle of a map in degrees, and of its edge that is nearest to a pole.
fn latitudes(picture: &Picture) -> Option<(f64, f64)> {
    let [_, south, _, north] = picture
        .georef
        .filter(|georef| georef.in_degrees())?
        .extent();
    let middle = ((south + north) / 2.0).clamp(-89.9, 89.9);
    Some((middle, south.abs().max(north.abs())))
}

/// A cell's height and width. For a map in degrees they are metres on WGS 84, at its middle.
pub fn cell_size(picture: &Picture) -> (f64, f64) {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
    let (height, width) = (picture.georef).map_or(picture.grid.cell_size(), Georef::cell_size);
    let Some((latitude, _)) = latitudes(picture) else {
        return (height, width);
    };
    let (sin, cos) = latitude.to_radians().sin_cos();
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let across = RADIUS / squeeze.sqrt();
    (
        height.to_radians() * across * (1.0 - ECCENTRICITY_SQUARED) / squeeze,
        width.to_radians() * across * cos,
    )
}

/// The coordinates along one side of a panel.
pub struct Coordinate<'a> {
    /// The values at the side's first edge and at its last.
    pub ends: [f64; 2],
    /// The letters for degrees above 0 and below.
    hemispheres: Option<[char; 2]>,
    unit: &'a str,
}

impl<'a> Coordinate<'a> {
    /// Those across and down, unless the map is rotated or is not drawn as its raster lies.
    pub fn of(picture: &Picture<'a>) -> Option<[Self; 2]> {
        let (georef, grid) = (picture.georef?, picture.grid);
        let [left, width, skew_x, top, skew_y, height] = georef.transform();
        let is_plain = !grid.is_stack() && picture.moves.hex_layout().is_none();
        let along = |first: f64, length: f64, letters| Self {
            ends: [first, first + length],
            hemispheres: georef.in_degrees().then_some(letters),
            unit: picture.length_unit,
        };
        (is_plain && skew_x == 0.0 && skew_y == 0.0).then(|| {
            [
                along(left, width * grid.cols() as f64, ['E', 'W']),
                along(top, height * grid.rows() as f64, ['N', 'S']),
            ]
        })
    }

    /// A round step of at least this much. Whole degrees go in parts of a right angle.
    pub fn step(&self, at_least: f64) -> f64 {
        let angles = [15.0, 30.0, 45.0, 90.0].into_iter();
        let mut angles = angles.filter(|_| self.hemispheres.is_some() && at_least > 10.0);
        (angles.find(|&step| step >= at_least)).unwrap_or_else(|| round_step(at_least))
    }

    pub fn label(&self, value: f64) -> String {
        match (self.hemispheres, self.unit) {
            (Some(letters), _) => angle(value, letters),
            (None, "") => grouped(value),
            (None, unit) => format!("{} {}", grouped(value), one_line(unit, 12)),
        }
    }
}

fn angle(degrees: f64, [above, below]: [char; 2]) -> String {
    let degrees = tidy(degrees - 360.0 * (degrees / 360.0).round());
    match degrees.abs() {
        size @ (0.0 | 180.0) => format!("{size}°"),
        size if degrees > 0.0 => format!("{}°{above}", number(size)),
        size => format!("{}°{below}", number(size)),
    }
}

/// A chequered bar of a round length, true from left to right.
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
        // Away from its own latitude, the bar would be off by more than it can be read.
        if let Some((middle, edge)) = latitudes
            && edge.to_radians().cos() < 0.98 * middle.to_radians().cos()
        {
            label += &match (middle * 10.0).round() / 10.0 {
                0.0 => " at the equator".to_owned(),
                middle => format!(" at {}", angle(middle, ['N', 'S'])),
            };
        }
        length.is_normal().then(|| Self {
            pixels: (length / per_pixel).round() as f32,
            parts: if format!("{length:e}").starts_with('2') {
                4
            } else {
                5
            },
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
