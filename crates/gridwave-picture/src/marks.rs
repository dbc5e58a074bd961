//! The marks of places.

use tiny_skia::{Path, PathBuilder, Transform};

use super::canvas::{Canvas, Point};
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
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Fire => "fire",
            Self::Hazard => "hazard",
            Self::Exit => "exit",
            Self::Goal => "goal",
            Self::Broken => "broken wall",
            Self::Start => "start",
            Self::Walker => "walker",
            Self::Caught => "caught at the start",
            Self::Link => "link",
            Self::Up => "to the next layer",
            Self::Down => "to the layer before",
        }
    }

    pub fn colour(self) -> Rgb {
        match self {
            Self::Source | Self::Broken | Self::Hazard => palette::BREACH,
            Self::Fire => palette::FLAME,
            Self::Exit => palette::EXIT,
            Self::Goal => palette::GOAL,
            Self::Start | Self::Walker | Self::Up | Self::Down => palette::ROUTE,
            Self::Link => palette::LINK,
            Self::Caught => palette::CAUGHT,
        }
    }

    pub fn draw(self, canvas: &mut Canvas, (x, y): Point, radius: f32) {
        let place = Transform::from_scale(radius, radius).post_translate(x, y);
        let body = match self {
            Self::Fire => flame(1.0),
            Self::Hazard => polygon([(0.0, -1.1), (1.1, 0.85), (-1.1, 0.85)]),
            Self::Goal => star(),
            Self::Exit | Self::Broken => {
                polygon([(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)])
            }
            Self::Source => polygon([(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]),
            Self::Start | Self::Walker | Self::Caught => disc(0.9),
            Self::Link => disc(0.5),
            Self::Up => triangle(-1.0),
            Self::Down => triangle(1.0),
        };
        match self {
            Self::Goal => canvas.stroke(&body, palette::INK, 0.28, None, place),
            _ => canvas.stroke(&body, palette::PAPER, 0.4, None, place),
        }
        canvas.fill_path(&body, self.colour(), place);
        match self {
            Self::Fire => canvas.fill_path(
                &flame(0.48),
                palette::FIRE_FRONT,
                place.pre_translate(0.0, 0.4),
            ),
            Self::Hazard => {
                let sign = strokes(&[[(0.0, -0.4), (0.0, 0.15)], [(0.0, 0.52), (0.0, 0.55)]]);
                canvas.stroke(&sign, palette::PAPER, 0.22, None, place);
            }
            Self::Start => canvas.fill_path(&disc(0.45), palette::PAPER, place),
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

fn triangle(down: f32) -> Path {
    polygon([(-0.75, -0.5 * down), (0.75, -0.5 * down), (0.0, 0.8 * down)])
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
