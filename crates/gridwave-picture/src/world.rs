//! A map's place in the world: the true size of its cells, and its coordinates.

use gridwave_formats::Georef;

use super::Picture;
use super::canvas::one_line;
use super::numbers::{grouped, number, round_step, tidy};

/// The latitudes of the middle of a map in degrees, and of its edge that is nearest to a pole.
pub fn latitudes(picture: &Picture) -> Option<(f64, f64)> {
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
    /// The coordinates across and down. Rotated maps, stacks and hexagons have none.
    pub fn of(picture: &Picture<'a>) -> Option<[Self; 2]> {
        let (georef, grid) = (picture.georef?, picture.grid);
        let [left, width, skew_x, top, skew_y, height] = georef.transform();
        let is_plain = !grid.is_stack() && picture.hex.is_none();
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

    /// A round step of at least this much. Large steps in degrees divide 90°.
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

pub fn angle(degrees: f64, [above, below]: [char; 2]) -> String {
    let degrees = tidy(degrees - 360.0 * (degrees / 360.0).round());
    match degrees.abs() {
        size @ (0.0 | 180.0) => format!("{size}°"),
        size if degrees > 0.0 => format!("{}°{above}", number(size)),
        size => format!("{}°{below}", number(size)),
    }
}
