//! What is drawn over the map: the marks of places, and the line of a route.

use gridwave::Cell;
use gridwave_io::{Result, memory};
use tiny_skia::{Path, PathBuilder, StrokeDash, Transform};

use super::canvas::{Canvas, Point};
use super::palette::{self, Rgb};
use super::timeline::{Moment, Walker};
use super::{Picture, Subject};

/// Each has a shape of its own, so none depends on its colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Source,
    Fire,
    Exit,
    Goal,
    Broken,
    Start,
    Walker,
    Caught,
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Fire => "fire",
            Self::Exit => "exit",
            Self::Goal => "goal",
            Self::Broken => "broken wall",
            Self::Start => "start",
            Self::Walker => "walker",
            Self::Caught => "caught at the start",
        }
    }

    pub fn colour(self) -> Rgb {
        match self {
            Self::Source | Self::Broken => palette::BREACH,
            Self::Fire => palette::FLAME,
            Self::Exit => palette::EXIT,
            Self::Goal => palette::GOAL,
            Self::Start | Self::Walker => palette::ROUTE,
            Self::Caught => palette::CAUGHT,
        }
    }

    pub fn draw(self, canvas: &mut Canvas, (x, y): Point, radius: f32) {
        let place = Transform::from_scale(radius, radius).post_translate(x, y);
        let (body, rim) = match self {
            Self::Fire => (flame(1.0), palette::PAPER),
            Self::Goal => (star(), palette::INK),
            Self::Exit | Self::Broken => (
                polygon([(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)]),
                palette::PAPER,
            ),
            Self::Source => (
                polygon([(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]),
                palette::PAPER,
            ),
            Self::Start | Self::Walker | Self::Caught => (disc(0.9), palette::PAPER),
        };
        canvas.stroke(
            &body,
            rim,
            if self == Self::Goal { 0.28 } else { 0.4 },
            None,
            place,
        );
        canvas.fill_path(&body, self.colour(), place);
        match self {
            Self::Fire => canvas.fill_path(
                &flame(0.48),
                palette::FIRE_FRONT,
                place.pre_translate(0.0, 0.4),
            ),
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
            Self::Source | Self::Goal | Self::Walker => {}
        }
    }
}

/// The marked cells of a picture at one moment, from the bottom up.
pub struct MarkedCells<'a> {
    picture: &'a Picture<'a>,
    /// The part of the route that is behind the walker.
    pub walked: &'a [Cell],
    broken: Vec<Cell>,
    start: Option<Cell>,
    start_mark: Mark,
}

impl<'a> MarkedCells<'a> {
    pub fn new(picture: &'a Picture<'a>, moment: &Moment) -> Result<Self> {
        let walked = match moment.walker {
            Some(Walker::Waiting) => &[],
            Some(Walker::Running(moves)) => &picture.route[..=moves as usize],
            _ => picture.route,
        };
        let is_wall = |&cell: &Cell| !picture.grid.is_open(cell);
        let broken = memory::collect(walked.iter().copied().filter(is_wall))?;
        let start_mark = if moment.walker == Some(Walker::Caught) {
            Mark::Caught
        } else {
            Mark::Start
        };
        Ok(Self {
            picture,
            walked,
            broken,
            start: picture.start_cell(),
            start_mark,
        })
    }

    pub fn groups(&self) -> impl Iterator<Item = (Mark, &[Cell])> {
        let Picture {
            route,
            sources,
            mut goals,
            mut exits,
            fires,
            ..
        } = *self.picture;
        let end = &route[route.len().saturating_sub(1)..];
        match self.picture.subject {
            Subject::Map if goals.is_empty() => goals = end,
            Subject::Slack { .. } | Subject::Escape { .. } if exits.is_empty() => exits = end,
            _ => {}
        }
        [
            (Mark::Source, sources),
            (Mark::Fire, fires),
            (Mark::Broken, &self.broken[..]),
            (Mark::Exit, exits),
            (Mark::Goal, goals),
            (self.start_mark, self.start.as_slice()),
        ]
        .into_iter()
        .filter(|(_, cells)| !cells.is_empty())
    }
}

pub fn is_jump(from: Cell, to: Cell) -> bool {
    from.0.abs_diff(to.0) > 1 || from.1.abs_diff(to.1) > 1
}

/// A route's line: solid where it walks, and a dotted arc for each jump.
#[derive(Default)]
pub struct Line {
    walks: Vec<Vec<Point>>,
    jumps: Vec<[Point; 2]>,
}

impl Line {
    /// tiny-skia's time grows faster than a path's length, so a long walk is drawn in pieces.
    const PIECE: usize = 256;

    pub fn from(start: Point) -> Self {
        Self {
            walks: vec![vec![start]],
            jumps: Vec::new(),
        }
    }

    pub fn extend(&mut self, to: Point, jump: bool) {
        let Some(walk) = self.walks.last_mut() else {
            return;
        };
        let last = walk[walk.len() - 1];
        let step = (to.0 - last.0, to.1 - last.1);
        if step.0.hypot(step.1) < 0.9 {
            // The step is too short to see. Dropping it bounds the points of a route on a shrunk map.
        } else if jump {
            self.jumps.push([last, to]);
            self.walks.push(vec![to]);
        } else if let [.., before, end] = &mut walk[..]
            && goes_straight(*before, *end, to)
        {
            *end = to;
        } else if walk.len() < Self::PIECE {
            walk.push(to);
        } else {
            self.walks.push(vec![last, to]);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, width: f32, [casing, core]: [Rgb; 2]) {
        let here = Transform::identity();
        for (colour, thickness) in [(casing, width + 2.5), (core, width)] {
            for walk in self
                .walks
                .iter()
                .filter_map(|walk| polyline(walk.iter().copied()).finish())
            {
                canvas.stroke(&walk, colour, thickness, None, here);
            }
            for arc in self.jumps.iter().filter_map(|&[from, to]| arc(from, to)) {
                let dots = StrokeDash::new(vec![0.01, 1.7 * width], 0.0);
                canvas.stroke(&arc, colour, thickness, dots, here);
            }
        }
    }
}

/// Whether three points follow one another along a row or a column.
fn goes_straight(a: Point, b: Point, c: Point) -> bool {
    let in_line = (a.0 == b.0 && b.0 == c.0) || (a.1 == b.1 && b.1 == c.1);
    in_line && (b.0 - a.0) * (c.0 - b.0) + (b.1 - a.1) * (c.1 - b.1) > 0.0
}

fn arc(from: Point, to: Point) -> Option<Path> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let upward = 0.3 * dx.signum();
    let mut path = polyline([from]);
    path.quad_to(
        from.0 + dx / 2.0 + upward * dy,
        from.1 + dy / 2.0 - upward * dx,
        to.0,
        to.1,
    );
    path.finish()
}

fn polyline(points: impl IntoIterator<Item = Point>) -> PathBuilder {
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

fn disc(radius: f32) -> Path {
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
