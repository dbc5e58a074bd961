//! The marks of places.

use tiny_skia::{Path, PathBuilder, Transform};

use super::canvas::{Align, Canvas, Pen, Point, text_width};
use super::palette::{self, Rgb};

/// Each has a shape of its own, so none depends on its colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Source,
    Fire,
    /// Where smoke, water or anything else but fire starts.
    Hazard,
    Exit,
    Goal,
    Broken,
    Start,
    Walker,
    Caught,
    /// The end of a link that has no letter.
    Link,
    Up,
    Down,
    Bottleneck,
    Occupied,
    /// A cell that the walker may enter, but not leave.
    Stop,
    /// A cell that the route must pass.
    Waypoint,
    Key,
    Door,
    /// A cell that a schedule blocks.
    Shut,
    /// The walker of a reserved route.
    Other,
    Wait,
}

impl Mark {
    /// Its name in a key, its colour, and its letter in a terminal.
    pub fn style(self) -> (&'static str, Rgb, char) {
        match self {
            Self::Source => ("source", palette::BREACH, '@'),
            Self::Fire => ("fire", palette::FLAME, 'F'),
            Self::Hazard => ("hazard", palette::BREACH, 'F'),
            Self::Exit => ("exit", palette::EXIT, 'E'),
            Self::Goal => ("goal", palette::GOAL, 'G'),
            Self::Broken => ("broken wall", palette::BREACH, 'X'),
            Self::Start => ("start", palette::ROUTE, 'S'),
            Self::Walker => ("walker", palette::ROUTE, 'S'),
            Self::Caught => ("caught at the start", palette::CAUGHT, 'S'),
            Self::Link => ("link", palette::LINK, 'L'),
            Self::Up => ("to the next layer", palette::ROUTE, '↑'),
            Self::Down => ("to the layer before", palette::ROUTE, '↓'),
            Self::Bottleneck => ("bottleneck", palette::ROUTE, 'O'),
            Self::Occupied => ("occupied", palette::OTHER, 'M'),
            Self::Stop => ("no way on", palette::OTHER, 'Z'),
            Self::Waypoint => ("cell to pass", palette::EXIT, 'V'),
            Self::Key => ("key", palette::KEY, 'K'),
            Self::Door => ("locked door", palette::KEY, 'D'),
            Self::Shut => ("shut at times", palette::CAUGHT, 'T'),
            Self::Other => ("other walker", palette::OTHER, 'W'),
            Self::Wait => ("wait", palette::ROUTE, '%'),
        }
    }

    pub fn colour(self) -> Rgb {
        self.style().1
    }

    pub fn draw(self, canvas: &mut Canvas, (x, y): Point, radius: f32) {
        let place = Transform::from_scale(radius, radius).post_translate(x, y);
        let body = match self {
            Self::Fire => flame(1.0),
            Self::Hazard => polygon([(0.0, -1.1), (1.1, 0.85), (-1.1, 0.85)]),
            Self::Goal => star(),
            Self::Exit | Self::Broken | Self::Door | Self::Shut => {
                polygon([(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)])
            }
            Self::Source | Self::Waypoint => {
                polygon([(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)])
            }
            Self::Start | Self::Walker | Self::Caught | Self::Other | Self::Wait => disc(0.9),
            Self::Key => disc(1.05),
            Self::Occupied => polygon([
                (-0.5, -0.87),
                (0.5, -0.87),
                (1.0, 0.0),
                (0.5, 0.87),
                (-0.5, 0.87),
                (-1.0, 0.0),
            ]),
            Self::Stop => {
                let cross = strokes(&[
                    [(-0.45, -0.45), (0.45, 0.45)],
                    [(-0.45, 0.45), (0.45, -0.45)],
                ]);
                canvas.stroke(&cross, palette::PAPER, 0.5, None, place);
                return canvas.stroke(&cross, self.colour(), 0.24, None, place);
            }
            Self::Link => disc(0.5),
            Self::Bottleneck => {
                canvas.stroke(&disc(1.0), palette::PAPER, 0.42, None, place);
                return canvas.stroke(&disc(1.0), self.colour(), 0.22, None, place);
            }
            Self::Up => polygon([(-0.75, 0.5), (0.75, 0.5), (0.0, -0.8)]),
            Self::Down => polygon([(-0.75, -0.5), (0.75, -0.5), (0.0, 0.8)]),
        };
        match self {
            Self::Goal => canvas.stroke(&body, palette::INK, 0.28, None, place),
            _ => canvas.stroke(&body, palette::PAPER, 0.4, None, place),
        }
        canvas.fill_path(&body, self.colour(), place);
        match self {
            Self::Fire => {
                let core = place.pre_translate(0.0, 0.4);
                canvas.fill_path(&flame(0.48), palette::FIRE_FRONT, core);
            }
            Self::Hazard => {
                let sign = strokes(&[[(0.0, -0.4), (0.0, 0.15)], [(0.0, 0.52), (0.0, 0.55)]]);
                canvas.stroke(&sign, palette::PAPER, 0.22, None, place);
            }
            Self::Start => canvas.fill_path(&disc(0.45), palette::PAPER, place),
            Self::Waypoint => canvas.fill_path(&disc(0.3), palette::PAPER, place),
            Self::Key => {
                let bit = strokes(&[
                    [(-0.1, 0.0), (0.7, 0.0)],
                    [(0.35, 0.0), (0.35, 0.3)],
                    [(0.7, 0.0), (0.7, 0.3)],
                ]);
                canvas.stroke(&bit, palette::PAPER, 0.2, None, place);
                canvas.stroke(
                    &disc(0.3),
                    palette::PAPER,
                    0.2,
                    None,
                    place.pre_translate(-0.42, 0.0),
                );
            }
            Self::Door => {
                canvas.fill_path(&disc(0.28), palette::PAPER, place.pre_translate(0.0, -0.22));
                canvas.stroke(
                    &strokes(&[[(0.0, 0.0), (0.0, 0.42)]]),
                    palette::PAPER,
                    0.24,
                    None,
                    place,
                );
            }
            Self::Shut => canvas.stroke(
                &strokes(&[[(-0.42, 0.0), (0.42, 0.0)]]),
                palette::PAPER,
                0.3,
                None,
                place,
            ),
            Self::Wait => {
                let bars = strokes(&[
                    [(-0.25, -0.35), (-0.25, 0.35)],
                    [(0.25, -0.35), (0.25, 0.35)],
                ]);
                canvas.stroke(&bars, palette::PAPER, 0.24, None, place);
            }
            Self::Exit => {
                let arrow = strokes(&[
                    [(-0.45, 0.0), (0.45, 0.0)],
                    [(0.08, -0.38), (0.45, 0.0)],
                    [(0.08, 0.38), (0.45, 0.0)],
                ]);
                canvas.stroke(&arrow, palette::PAPER, 0.22, None, place);
            }
            Self::Broken | Self::Caught => {
                let cross = strokes(&[
                    [(-0.38, -0.38), (0.38, 0.38)],
                    [(-0.38, 0.38), (0.38, -0.38)],
                ]);
                canvas.stroke(&cross, palette::PAPER, 0.24, None, place);
            }
            _ => {}
        }
    }
}

/// The mark of an exit, with its number in place of the arrow.
pub fn draw_numbered(canvas: &mut Canvas, number: usize, (x, y): Point, radius: f32) {
    let (text, size) = (number.to_string(), 2.0 * radius);
    let half_width = (text_width(&text, size) / 2.0 + 3.0).max(radius);
    for (rim, colour) in [(2.0, palette::PAPER), (0.0, palette::EXIT)] {
        let span = |at: f32, half: f32| (at - half - rim) as usize..(at + half + rim) as usize;
        canvas.fill(span(x, half_width), span(y, radius), colour);
    }
    let pen = Pen::ink(size, Align::Centre).coloured(palette::PAPER);
    canvas.text(&text, (x, y), pen);
}

pub fn polyline(points: impl IntoIterator<Item = Point>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for (x, y) in points {
        if path.is_empty() {
            path.move_to(x, y)
        } else {
            path.line_to(x, y)
        }
    }
    path
}

fn shape(path: PathBuilder) -> Path {
    path.finish().expect("a fixed shape has a size")
}

pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Path {
    let mut path = polyline(corners);
    path.close();
    shape(path)
}

fn strokes(lines: &[[Point; 2]]) -> Path {
    let mut path = PathBuilder::new();
    for [from, to] in lines {
        path.move_to(from.0, from.1);
        path.line_to(to.0, to.1);
    }
    shape(path)
}

pub fn disc(radius: f32) -> Path {
    let mut path = PathBuilder::new();
    path.push_circle(0.0, 0.0, radius);
    shape(path)
}

fn star() -> Path {
    polygon((0..10).map(|corner| {
        let (sin, cos) = (corner as f32 * std::f32::consts::PI / 5.0).sin_cos();
        let reach = if corner % 2 == 0 { 1.15 } else { 0.52 };
        (reach * sin, 0.08 - reach * cos)
    }))
}

fn flame(size: f32) -> Path {
    let mut path = polyline([(0.1 * size, -1.2 * size)]);
    for curve in [
        [0.2, -0.6, 0.82, -0.35, 0.82, 0.25],
        [0.82, 0.72, 0.45, 1.0, 0.0, 1.0],
        [-0.45, 1.0, -0.82, 0.72, -0.82, 0.25],
        [-0.82, 0.0, -0.7, -0.25, -0.55, -0.45],
        [-0.5, -0.3, -0.42, -0.2, -0.32, -0.15],
        [-0.36, -0.55, -0.2, -0.95, 0.1, -1.2],
    ] {
        let [x1, y1, x2, y2, x, y] = curve.map(|coordinate: f32| coordinate * size);
        path.cubic_to(x1, y1, x2, y2, x, y);
    }
    path.close();
    shape(path)
}
