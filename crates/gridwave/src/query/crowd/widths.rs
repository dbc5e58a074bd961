//! Measuring a narrowing as it was before the plan was cut into cells.
//!
//! Walls that run along the rows and the columns are taken as they are drawn. A slanted wall becomes a staircase,
//! whose corners stick out by up to 0.7 of a cell. So each end of a narrowing is matched with a *block*: a rectangle
//! in the direction of the walls around it, which holds the centres of the wall's cells and of no open ones. That
//! fits a jamb, a corner, a pillar or a plain wall. The largest and the smallest such blocks bound the true width.

use super::narrowings::{Post, is_open, point, sides};
use super::outline::{Face, REACH, TRIM, directions, in_frame};
use super::site::{Point, Site, between, centre, dot, length, unit};
use crate::{Cell, Exit};

/// However the plan was cut, a narrowing passes people no more than this share faster than it should.
const MOST_HASTE: f64 = 0.04;

/// The direction of a long wall is known to within this slope.
const SKEW: f64 = 0.005;

/// What the cells tell of a width, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Width {
    pub least: f64,
    pub likely: f64,
}

impl Width {
    pub fn exactly(metres: f64) -> Self {
        let (least, likely) = (metres, metres);
        Self { least, likely }
    }

    pub fn is_slanted(self) -> bool {
        self.least < self.likely
    }

    /// The likely width, unless that could let a crowd out too soon.
    pub fn safe(self, boundary: f64) -> f64 {
        let usable = (self.least - 2.0 * boundary).max(0.0);
        self.likely.min(self.least + MOST_HASTE * usable)
    }

    /// The width between two cells of wall, on either side of an open one.
    pub fn between(site: &Site, ends: [Post; 2], cell: Cell) -> Self {
        let (scale, floor) = (site.scale(cell.0), site.layout().layer_around(cell.0));
        let is_open = |post: Post| floor.contains(&(post[0] as usize)) && is_open(site, post);
        let middle = [0, 1].map(|axis| (point(ends[0])[axis] + point(ends[1])[axis]) / 2.0);
        let place = |post: Post| between(middle, point(post), scale);
        let outlines = ends.map(|wall| {
            let gap = |&open: &Post| length(place(open)).to_bits();
            let open = sides(wall).filter(|&side| is_open(side)).min_by_key(gap);
            let follow = |turn| open.map(|open| Face { wall, open }.follow(turn, is_open));
            [1, -1].map(|turn| follow(turn).unwrap_or_default())
        });
        // In a plan that was drawn cell by cell, it takes more steps to show a slant.
        let most_jogs = if site.is_picture() { 1 } else { 2 };
        let directions = directions(outlines.as_flattened(), scale, most_jogs);
        let [one, other] = [0, 1].map(|end| {
            let fit = |&direction| Block::longest(&outlines[end], direction, middle, scale);
            let blocks = directions.iter().filter(|_| directions != [None]).map(fit);
            (blocks.reduce(Block::better).and_then(|block| block.tips()))
                .unwrap_or([as_drawn(place(ends[end]), scale); 2])
        });
        let [least, most] = [0, 1].map(|at| length(between(one[at], other[at], [1.0; 2])));
        // A way through open cells is not shut, however little of its width they show.
        let shut = 0.5 * scale[0].min(scale[1]);
        Self {
            least: least.max(shut),
            likely: ((least + most) / 2.0).max(shut),
        }
    }
}

/// A rectangle that explains the first faces of a wall's outline, each way from a narrowing's end.
#[derive(Clone, Copy)]
struct Block<'a> {
    faces: [&'a [Face]; 2],
    direction: Option<Point>,
    /// The middle of the narrowing, from which metres are counted along and across that direction.
    middle: Point,
    scale: Point,
}

impl<'a> Block<'a> {
    fn longest(
        outline: &'a [Vec<Face>; 2],
        direction: Option<Point>,
        middle: Point,
        scale: Point,
    ) -> Self {
        let up_to = |lens: [usize; 2]| Self {
            faces: [0, 1].map(|way| &outline[way][..lens[way].min(outline[way].len())]),
            direction,
            middle,
            scale,
        };
        let grow = |mut lens: [usize; 2], ways: [usize; 2]| {
            let (mut step, mut has_failed) = (1, false);
            while (1..REACH).contains(&step) {
                let longer = [0, 1].map(|way| lens[way] + ways[way] * step);
                match up_to(longer).holds_only_wall() {
                    true => lens = longer,
                    false => has_failed = true,
                }
                step = if has_failed { step / 2 } else { 2 * step };
            }
            lens
        };
        // A face or two beyond an inner corner may fit a short block, and then keep it from growing the other way.
        let starts = [[1, 1], [1, 0], [0, 1]].map(|ways| grow([1, 1], ways));
        let [both, one, other] = starts.map(|lens| up_to(grow(grow(lens, [1, 0]), [0, 1])));
        both.better(one).better(other)
    }

    /// Nearly any block fits a short stretch, so one that is less sure must fit clearly more.
    fn better(self, less_sure: Self) -> Self {
        match 2 * less_sure.len() > 3 * self.len() {
            true => less_sure,
            false => self,
        }
    }

    fn len(&self) -> usize {
        self.faces[0].len() + self.faces[1].len()
    }

    fn places(&self, cell_of: fn(&Face) -> Post) -> impl Iterator<Item = Point> {
        let direction = self.direction.unwrap_or([1.0, 0.0]);
        let cells = self.faces.into_iter().flatten().map(cell_of);
        cells.map(move |cell| in_frame(between(self.middle, point(cell), self.scale), direction))
    }

    /// The range of the walls' centres on each axis.
    fn bounds(&self) -> [[f64; 2]; 2] {
        let nothing = [[f64::INFINITY, f64::NEG_INFINITY]; 2];
        self.places(|face| face.wall).fold(nothing, |bounds, at| {
            [0, 1].map(|axis| [bounds[axis][0].min(at[axis]), bounds[axis][1].max(at[axis])])
        })
    }

    fn holds_only_wall(&self) -> bool {
        let bounds = self.bounds();
        let mut open = self.places(|face| face.open);
        !open.any(|at| is_within(at[0], bounds[0]) && is_within(at[1], bounds[1]))
    }

    /// If it is slanted, its nearest point to the middle when it is as large as it can be, and when as small.
    fn tips(&self) -> Option<[Point; 2]> {
        let direction = self.direction.filter(|_| self.len() > 0)?;
        // Its last faces may be on the next wall, beyond an inner corner, and would make it too thick.
        let faces = self
            .faces
            .map(|faces| &faces[..faces.len().saturating_sub(TRIM).max(1)]);
        let bounds = Self { faces, ..*self }.bounds();
        let far = bounds.map(|[low, high]| 0.0_f64.max(low).min(high));
        let near = [0, 1].map(|axis| {
            let cell =
                direction[axis].abs() * self.scale[0] + direction[1 - axis].abs() * self.scale[1];
            // A cell that is only just before the block may be beside it, if its direction is a little off.
            let ([low, high], doubt) =
                (bounds[1 - axis], SKEW * (bounds[axis][1] - bounds[axis][0]));
            let abreast = (self.places(|face| face.open))
                .filter(|at| is_within(at[1 - axis], [low + doubt, high - doubt]));
            let gaps = abreast.map(|at| (far[axis] - at[axis]) * far[axis].signum());
            let gap = gaps.filter(|&gap| gap >= 0.0).fold(cell, f64::min);
            far[axis] - far[axis].clamp(-gap, gap)
        });
        Some([near, far].map(|tip| in_frame(tip, [direction[0], -direction[1]])))
    }
}

/// The nearest point to the origin of the cell that has a centre.
fn as_drawn(centre: Point, scale: Point) -> Point {
    [0, 1].map(|axis| centre[axis] - centre[axis].clamp(-scale[axis] / 2.0, scale[axis] / 2.0))
}

/// The centres along a wall at 45° are level but for rounding.
fn is_within(value: f64, [low, high]: [f64; 2]) -> bool {
    low - 1e-9 <= value && value <= high + 1e-9
}

/// The width of an exit, whose own cells give that only to within a cell or so.
/// It is measured from wall to wall, if that comes within `leeway` of its own, and the answer says whether it was.
pub(super) fn width_along(site: &Site, exit: &Exit, leeway: f64) -> (Width, bool) {
    let (scale, count) = (site.scale(exit.cell().0), exit.cells().len() as f64);
    let points = || exit.cells().iter().map(|&cell| centre(cell));
    let middle = [0, 1].map(|axis| points().map(|at| at[axis]).sum::<f64>() / count);
    let offsets = || points().map(|at| between(middle, at, scale));
    let moment = |a: usize, b: usize| offsets().map(|at| at[a] * at[b]).sum::<f64>();
    // The exit runs along the axis about which its cells spread most.
    let (half, mixed) = ((moment(0, 0) - moment(1, 1)) / 2.0, moment(0, 1));
    let most = length([half, mixed]);
    if most == 0.0 {
        return (Width::exactly(exit.width()), false);
    }
    let axis = if half > 0.0 {
        [half + most, mixed]
    } else {
        [mixed, most - half]
    };
    let (along, side) = (unit(axis), scale[0].min(scale[1]));
    let post = |aside: f64, sign: f64| {
        let at = |metres: f64| {
            let offset = [
                metres * along[0] - aside * along[1],
                metres * along[1] + aside * along[0],
            ];
            [0, 1].map(|part| (middle[part] + offset[part] / scale[part]).floor() as i32)
        };
        let quarters = 0..=(4.0 * exit.width() / side) as usize;
        quarters
            .map(|count| at(sign * count as f64 * side / 4.0))
            .find(|&post| !is_open(site, post))
    };
    // The line through its middle may graze a wall behind it, so those on both sides are tried too.
    let widths = [-1.5 * side, 0.0, 1.5 * side]
        .into_iter()
        .filter_map(|aside| {
            let ends = [post(aside, -1.0)?, post(aside, 1.0)?];
            // A line may slip between two walls that meet at a corner.
            let has_faces = ends
                .iter()
                .all(|&end| sides(end).any(|side| is_open(site, side)));
            (has_faces && ends[0] != ends[1]).then(|| Width::between(site, ends, exit.cell()))
        });
    let widths = widths.filter(|width| (width.likely - exit.width()).abs() <= leeway);
    let measured = widths.max_by(|a, b| a.least.total_cmp(&b.least));
    if along.iter().any(|part| part.abs() < 1e-9) {
        return (
            measured.unwrap_or(Width::exactly(exit.width())),
            measured.is_some(),
        );
    }
    // A slanted exit reaches at least from the first of its centres to the last.
    let reach = |sign: f64| {
        offsets()
            .map(|at| sign * dot(at, along))
            .fold(0.0, f64::max)
    };
    let span = (reach(1.0) + reach(-1.0))
        .min(exit.width() - side)
        .max(side / 2.0);
    let width = Width {
        least: measured.map_or(span, |width| width.least.max(span)),
        likely: measured.map_or(exit.width(), |width| width.likely.max(span + side / 2.0)),
    };
    (width, measured.is_some())
}
