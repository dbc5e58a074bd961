//! Lines over the map: solid for a walk, a dotted arc for a jump, and a dashed one for a link.

use tiny_skia::{Path, PathBuilder, StrokeDash, Transform};

use super::canvas::{Canvas, Point};
use super::marks::polyline;
use super::palette::Rgb;
use super::steps::StepKind;

/// The greatest distance from an arc's chord to its control point, in pixels.
const MOST_BULGE: f32 = 70.0;

#[derive(Default)]
pub struct Line {
    walks: Vec<Vec<Point>>,
    arcs: Vec<(Arc, StepKind)>,
    /// Where the last step ended, even if it was too short to keep.
    end: Option<Point>,
}

impl Line {
    /// tiny-skia's time grows faster than a path's length, so a long walk is drawn in pieces.
    const PIECE: usize = 256;

    pub fn add(&mut self, from: Point, to: Point, kind: StepKind) {
        match kind {
            StepKind::Walk => self.walk(from, to),
            StepKind::Jump | StepKind::Link if length(from, to) >= 0.9 => {
                self.arcs.push((Arc(from, to), kind))
            }
            _ => {}
        }
    }

    fn walk(&mut self, from: Point, to: Point) {
        if self.end.replace(to) != Some(from) {
            self.walks.push(vec![from]);
        }
        let Some(walk) = self.walks.last_mut() else {
            return;
        };
        let last = walk[walk.len() - 1];
        if length(last, to) < 0.9 {
            // The step is too short to see. Dropping it bounds the points of a route on a shrunk map.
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

    /// One thin, unbroken line, whatever the kinds of step.
    pub fn draw_faintly(&self, canvas: &mut Canvas, colour: Rgb) {
        for (path, _) in self.paths() {
            canvas.stroke(&path, colour, 1.8, None, Transform::identity());
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, width: f32, [casing, core]: [Rgb; 2]) {
        for (colour, thickness) in [(casing, width + 2.5), (core, width)] {
            for (path, kind) in self.paths() {
                let dash = match kind {
                    StepKind::Jump => StrokeDash::new(vec![0.01, 1.7 * width], 0.0),
                    StepKind::Link => StrokeDash::new(vec![2.0 * width, 2.2 * width], 0.0),
                    _ => None,
                };
                canvas.stroke(&path, colour, thickness, dash, Transform::identity());
            }
        }
    }

    fn paths(&self) -> impl Iterator<Item = (Path, StepKind)> {
        let walk = |points: &Vec<Point>| (polyline(points.iter().copied()), StepKind::Walk);
        let arcs = self.arcs.iter().map(|&(arc, kind)| (arc.path(), kind));
        let paths = self.walks.iter().map(walk).chain(arcs);
        paths.filter_map(|(path, kind)| Some((path.finish()?, kind)))
    }
}

pub fn length(from: Point, to: Point) -> f32 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

pub fn between(from: Point, to: Point, share: f32) -> Point {
    (
        from.0 + (to.0 - from.0) * share,
        from.1 + (to.1 - from.1) * share,
    )
}

/// Whether three points follow one another along a row or a column.
fn goes_straight(a: Point, b: Point, c: Point) -> bool {
    let in_line = (a.0 == b.0 && b.0 == c.0) || (a.1 == b.1 && b.1 == c.1);
    in_line && (b.0 - a.0) * (c.0 - b.0) + (b.1 - a.1) * (c.1 - b.1) > 0.0
}

/// A curve between two points. It is the same curve in both directions.
#[derive(Clone, Copy)]
pub struct Arc(pub Point, pub Point);

impl Arc {
    fn control(self) -> Point {
        let Self(from, to) = self;
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let way = if dx == 0.0 { dy } else { dx };
        let upward = (MOST_BULGE / length(from, to)).min(0.3) * way.signum();
        (
            from.0 + dx / 2.0 + upward * dy,
            from.1 + dy / 2.0 - upward * dx,
        )
    }

    pub fn at(self, share: f32) -> Point {
        let control = self.control();
        let near = between(self.0, control, share);
        between(near, between(control, self.1, share), share)
    }

    fn path(self) -> PathBuilder {
        let (mut path, control) = (polyline([self.0]), self.control());
        path.quad_to(control.0, control.1, self.1.0, self.1.1);
        path
    }
}
