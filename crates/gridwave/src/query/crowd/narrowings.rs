//! Finding the narrowings of a plan: the lines from wall to wall across its doors, corridors and gaps.
//!
//! Where two neighbouring cells have their nearest walls on opposite sides, they are in the middle of a passage,
//! and the line between those walls crosses it. Of such lines that lie close together, the shortest is kept. The
//! map's edge counts as a wall.

use super::site::{Point, Site, between, dot, length};
use super::widths::Width;
use crate::grid::Bitmap;
use crate::memory::{push, with_room, zeroed};
use crate::sorting::sort_by_key;
use crate::workers::Workers;
use crate::{Cell, Result};

/// A cell that may be just off the map.
pub(super) type Post = [i32; 2];

/// Two walls are on opposite sides of a point if the cosine of the angle between them is below minus this.
const OPPOSITE: f64 = 0.8;

/// A narrowing stands for all wider ones whose middles are within this share of its width from its own. Anyone
/// who passes one of those must pass it too, or a third that is no wider.
const SHADE: f64 = 0.45;

#[derive(Clone, Copy, Debug)]
pub(super) struct Narrowing {
    /// The cells of wall at its ends.
    pub ends: [Post; 2],
    /// An open cell at its middle.
    pub cell: Cell,
    pub width: Width,
}

pub(super) fn point(post: Post) -> Point {
    post.map(|at| f64::from(at) + 0.5)
}

pub(super) fn sides([row, col]: Post) -> impl Iterator<Item = Post> {
    [
        [row - 1, col],
        [row + 1, col],
        [row, col - 1],
        [row, col + 1],
    ]
    .into_iter()
}

impl Narrowing {
    /// Whether the line between the centres of two cells crosses it.
    #[inline]
    pub fn parts(&self, from: Cell, to: Cell) -> bool {
        let [from, to] = [from, to].map(|(row, col)| [row as i64, col as i64]);
        let [one, other] = self.ends.map(|end| end.map(i64::from));
        let side = |a: [i64; 2], b: [i64; 2], c: [i64; 2]| {
            (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        };
        (side(one, other, from) < 0) != (side(one, other, to) < 0)
            && side(from, to, one).signum() * side(from, to, other).signum() < 0
    }

    /// Whether a direction, in rows and columns, leads across it toward the side that a cell is on.
    pub fn leads_to(&self, cell: Cell, direction: Point) -> bool {
        let [one, other] = self.ends.map(point);
        let [down, right] = between(one, other, [1.0; 2]);
        let is_left = |vector: Point| dot([-right, down], vector) < 0.0;
        is_left(between(one, super::site::centre(cell), [1.0; 2])) == is_left(direction)
    }

    /// Points along it, no more than `gap` rows and columns apart.
    pub fn points(&self, gap: Point) -> impl Iterator<Item = Point> {
        let [from, to] = self.ends.map(point);
        let [down, right] = between(from, to, [1.0; 2]);
        let steps = (down.abs() / gap[0]).max(right.abs() / gap[1]).ceil();
        let shares = (0..=steps as usize).map(move |step| step as f64 / steps);
        shares.map(move |share| [from[0] + share * down, from[1] + share * right])
    }

    /// The cells that it runs through, some more than once, and with those that it only grazes. No move gets
    /// past them, even at a corner. Some may be walls, or off the map.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let nudges = [[-0.2, -0.2], [-0.2, 0.2], [0.2, -0.2], [0.2, 0.2]];
        self.points([0.35; 2]).flat_map(move |[row, col]| {
            nudges.map(|[down, right]| ((row + down) as usize, (col + right) as usize))
        })
    }
}

pub(super) fn find_narrowings(site: &Site, workers: &Workers) -> Result<Vec<Narrowing>> {
    let (layout, scale) = (*site.layout(), site.usual_scale());
    let mut lines = Vec::new();
    for top in (0..layout.rows).step_by(layout.layer_rows()) {
        lines_across(site, top, workers, &mut lines)?;
    }
    // A corridor is equally wide all along, and then its mouth is the line to keep.
    let is_jamb = |post: Post| sides(post).filter(|&side| is_open(site, side)).count() > 1;
    let plain_ends = |line: &Narrowing| line.ends.iter().filter(|&&end| !is_jamb(end)).count();
    let mut order = with_room(lines.len())?;
    workers.for_all(lines.iter().enumerate(), |(at, line)| {
        push(
            &mut order,
            (line.width.likely.to_bits(), plain_ends(line), at),
        )
    })?;
    sort_by_key(&mut order, |&key| key);

    let (mut shaded, mut kept) = (Bitmap::empty(layout)?, Vec::new());
    workers.for_all(order, |(.., at)| {
        let line = lines[at];
        if shaded.holds(line.cell) {
            return Ok(());
        }
        let width = Width::between(site, line.ends, line.cell);
        if (site.is_picture() || width.is_slanted()) && cuts_a_corner(site, &line) {
            return Ok(());
        }
        shade(&mut shaded, &line, scale);
        push(&mut kept, Narrowing { width, ..line })
    })?;
    Ok(kept)
}

pub(super) fn is_open(site: &Site, [row, col]: Post) -> bool {
    row >= 0 && col >= 0 && site.plan.is_open((row as usize, col as usize))
}

/// Whether a line only cuts off the corner of a room. Within a few cells, angles are too rough to tell.
fn cuts_a_corner(site: &Site, line: &Narrowing) -> bool {
    let [one, other] = line.ends.map(point);
    let [down, right] = between(one, other, [1.0; 2]);
    let (cells, middle) = (
        length([down, right]),
        [one[0] + down / 2.0, one[1] + right / 2.0],
    );
    let is_shut = |depth: f64| {
        let at = [
            middle[0] - depth * right / cells,
            middle[1] + depth * down / cells,
        ];
        !is_open(site, at.map(|part| part.floor() as i32))
    };
    cells <= 6.0 && [-0.5, 0.5].iter().any(|half| is_shut(half * (cells + 1.0)))
}

fn shade(shaded: &mut Bitmap, line: &Narrowing, scale: Point) {
    let (layout, (row, col)) = (shaded.layout, line.cell);
    // The line ends at the walls' centres, and so is about a cell longer than the gap.
    let radius = SHADE * (line.width.likely - scale[0].min(scale[1]));
    let (floor, rows) = (layout.layer_around(row), (radius / scale[0]) as usize);
    for other in row.saturating_sub(rows).max(floor.start)..floor.end.min(row + rows + 1) {
        let rise = other.abs_diff(row) as f64 * scale[0];
        let cols = ((radius * radius - rise * rise).max(0.0).sqrt() / scale[1]) as usize;
        shaded.insert_run(
            other,
            col.saturating_sub(cols)..layout.cols.min(col + cols + 1),
        );
    }
}

/// Lists the lines across the passages of the floor that starts at a row, with their lengths for widths.
fn lines_across(
    site: &Site,
    top: usize,
    workers: &Workers,
    lines: &mut Vec<Narrowing>,
) -> Result<()> {
    let (cols, scale) = (site.layout().cols, site.usual_scale());
    let are_apart =
        |[near, far]: [Post; 2]| (near[0].abs_diff(far[0]) > 1) | (near[1].abs_diff(far[1]) > 1);
    let mut compare = |one: Post, other: Post, [near, far]: [Post; 2]| {
        let middle = [0, 1].map(|axis| f64::from(one[axis] + other[axis] + 1) / 2.0);
        let [a, b] = [near, far].map(|wall| between(middle, point(wall), scale));
        if dot(a, b) >= -OPPOSITE * (dot(a, a) * dot(b, b)).sqrt() {
            return Ok(());
        }
        let [row, col] = if near == one { other } else { one };
        let line = Narrowing {
            ends: [near, far],
            cell: (row as usize, col as usize),
            width: Width::exactly(length(between(a, b, [1.0; 2]))),
        };
        push(lines, line)
    };

    let mut below = zeroed::<Post>(cols + 2)?;
    let last = site.layout().layer_around(top).end as i32;
    site.plan.scan_nearest_walls(top, scale, |row, here| {
        // Few cells are in the middle of a passage, so they are sought a whole stretch at a time.
        let rows = [(&here[1..], [0, 1]), (&below[..], [1, 0])];
        for (others, [down, right]) in rows.into_iter().take(1 + usize::from(row < last)) {
            for (first, (own, others)) in (-1..)
                .step_by(16)
                .zip(here.chunks(16).zip(others.chunks(16)))
            {
                let pairs = || own.iter().zip(others).map(|(&near, &far)| [near, far]);
                if pairs().fold(false, |any, pair| any | are_apart(pair)) {
                    for (col, pair) in (first..).zip(pairs()).filter(|&(_, pair)| are_apart(pair)) {
                        compare([row, col], [row + down, col + right], pair)?;
                    }
                }
            }
        }
        below.copy_from_slice(here);
        workers.count(15 * cols as u64, 0.0)
    })
}
