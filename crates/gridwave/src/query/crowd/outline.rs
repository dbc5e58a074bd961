//! The outline of a wall, and the directions in which the plan's walls ran before it was cut into cells.
//!
//! A true wall passes between the centre of each cell of wall and that of the open cell before it. So a long
//! staircase of cells leaves a straight wall only a narrow range of directions.

use super::narrowings::{Post, point};
use super::site::{Point, between, dot, unit};
use crate::sorting::{sort, sort_by_key};

/// How many faces of an outline are followed each way.
pub(super) const REACH: usize = 80;

/// The faces at each end of a straight stretch may belong to the next one, so this many are left out.
pub(super) const TRIM: usize = 3;

/// A shorter stretch than this says nothing of its direction.
const SHORTEST: usize = 5;

/// A cell of wall and an open one that it touches: by a side, or at an outer corner by that.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Face {
    pub wall: Post,
    pub open: Post,
}

impl Face {
    fn normal(&self) -> Post {
        [0, 1].map(|axis| self.open[axis] - self.wall[axis])
    }

    /// The outline from this face on, with `turn` of 1 or −1 for each way round. It ends when it is back here.
    pub fn follow(self, turn: i32, is_open: impl Fn(Post) -> bool) -> Vec<Self> {
        let (mut faces, mut face) = (Vec::with_capacity(REACH + 1), self);
        while faces.len() < REACH && (face != self || faces.is_empty()) {
            faces.push(face);
            let [down, right] = face.normal();
            let onward = |[row, col]: Post| [row - turn * right, col + turn * down];
            let (wall, open) = (onward(face.wall), onward(face.open));
            if !is_open(open) {
                face.wall = open;
            } else if !is_open(wall) {
                face = Self { wall, open };
            } else {
                faces.push(Self { open, ..face });
                face.open = wall;
            }
        }
        faces
    }
}

/// A stretch of outline that one straight wall could have made.
struct Straight<'a> {
    faces: &'a [Face],
    /// That wall's direction lies between these.
    range: [Point; 2],
}

impl<'a> Straight<'a> {
    /// The longest that starts with the first of some faces.
    fn longest(faces: &'a [Face], scale: Point) -> Self {
        let cross = |a: Post, b: Post| a[0] * b[1] - a[1] * b[0];
        // All vectors from a wall to an open cell lie between these two, which must be less than a half turn apart.
        let mut cone = [faces[0].normal(); 2];
        // The faces in the middle of a flat piece add nothing to those at its ends.
        let (mut ends, mut len) = (vec![faces[0]], 1);
        'faces: for pair in faces.windows(2) {
            if pair[0].normal() != pair[1].normal() {
                ends.extend(pair.iter().skip(usize::from(ends.last() == Some(&pair[0]))));
            }
            let mut wider = cone;
            for end in &ends {
                for (wall, open) in [(end.wall, pair[1].open), (pair[1].wall, end.open)] {
                    let vector = Face { wall, open }.normal();
                    let [first, last] = [cross(wider[0], vector), cross(vector, wider[1])];
                    if first.min(last) < 0 && first.max(last) <= 0 {
                        break 'faces;
                    } else if first.min(last) < 0 {
                        wider[usize::from(last < 0)] = vector;
                    }
                }
            }
            (cone, len) = (wider, len + 1);
        }
        let direction = |from: Post, to: Post| unit(between(point(from), point(to), scale));
        Self {
            faces: &faces[..len],
            range: [direction([0; 2], cone[1]), direction(cone[0], [0; 2])],
        }
    }

    /// The cell of wall at the corner of each of its steps.
    fn steps(&self) -> impl Iterator<Item = Post> {
        let corners = self.faces.iter().filter(|face| !face.normal().contains(&0));
        corners.map(|face| face.wall)
    }

    fn middle(&self) -> Point {
        unit([0, 1].map(|axis| self.range[0][axis] + self.range[1][axis]))
    }

    /// Its range as slopes from a direction, or from the one at right angles to that if it is nearer.
    fn slopes(&self, from: Point) -> [f64; 2] {
        let [along, across] = in_frame(self.middle(), from);
        let from = if along.abs() < across.abs() {
            [-from[1], from[0]]
        } else {
            from
        };
        (self.range.map(|end| in_frame(end, from))).map(|[along, across]| across / along)
    }
}

/// The parts of a vector along a direction, and at right angles to it.
pub(super) fn in_frame(vector: Point, direction: Point) -> Point {
    [direction, [-direction[1], direction[0]]].map(|axis| dot(vector, axis))
}

/// The directions of the walls along some outlines, the surest first. Each stands for the one at right angles too.
/// `None` is the direction of the rows and the columns, which is always among them. Walls with no more steps than
/// `most_jogs` have that.
pub(super) fn directions(
    outlines: &[Vec<Face>],
    scale: Point,
    most_jogs: usize,
) -> Vec<Option<Point>> {
    let mut straights = Vec::new();
    for mut rest in outlines.iter().map(Vec::as_slice) {
        while !rest.is_empty() {
            let len = Straight::longest(rest, scale).faces.len();
            if len >= SHORTEST + 2 * TRIM {
                let straight = Straight::longest(&rest[TRIM..len - TRIM], scale);
                straights.push((straights.len(), straight));
            }
            rest = &rest[len..];
        }
    }
    sort_by_key(&mut straights, |(at, straight)| {
        (!straight.faces.len(), *at)
    });

    // Walls that are parallel or at right angles narrow each other's range.
    let mut found = Vec::new();
    while let Some((_, longest)) = straights.first() {
        let (from, mut steps) = (longest.middle(), Vec::new());
        let [mut least, mut most] = [f64::NEG_INFINITY, f64::INFINITY];
        straights.retain(|(_, straight)| {
            let [low, high] = straight.slopes(from);
            let differs = low >= most || high <= least;
            if !differs {
                (least, most) = (least.max(low), most.min(high));
                steps.extend(straight.steps().take(most_jogs + 1));
            }
            differs
        });
        let slope = (least + most) / 2.0;
        let direction = unit([from[0] - slope * from[1], from[1] + slope * from[0]]);
        // Round a small room, the outlines meet the same step more than once.
        sort(&mut steps);
        steps.dedup();
        found.push((steps.len() > most_jogs).then_some(direction));
    }
    found.push(None);
    found.dedup();
    found
}
