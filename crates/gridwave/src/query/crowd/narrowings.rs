//! Finding the narrowings of a plan: the lines from wall to wall across its doors, corridors and gaps.
//!
//! Where two neighbouring cells have their nearest walls on opposite sides, they are in the middle of a passage,
//! and the line between those walls crosses it. Of such lines that lie close together, the shortest is kept. The
//! map's edge counts as a wall.

use std::ops::Range;

use super::site::{Point, Site, between, dot, length};
use super::widths::true_width;
use crate::grid::Bitmap;
use crate::memory::{filled, push, with_room, zeroed};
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
    pub width: f64,
}

pub(super) fn point(post: Post) -> Point {
    post.map(|at| f64::from(at) + 0.5)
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
    let (open, mut lines) = (Bitmap::of_open_cells(site.plan.terrain())?, Vec::new());
    for top in (0..layout.rows).step_by(layout.layer_rows()) {
        lines_across(&open, layout.layer_around(top), scale, workers, &mut lines)?;
    }
    // A corridor is equally wide all along, and then its mouth is the line to keep.
    let is_jamb = |post: Post| {
        let sides = [[-1, 0], [1, 0], [0, -1], [0, 1]].into_iter();
        let sides = sides.map(|[down, right]| [post[0] + down, post[1] + right]);
        sides.filter(|&side| is_open(site, side)).count() > 1
    };
    let plain_ends = |line: &Narrowing| line.ends.iter().filter(|&&end| !is_jamb(end)).count();
    let mut order = with_room(lines.len())?;
    workers.for_all(lines.iter().enumerate(), |(at, line)| {
        push(&mut order, (line.width.to_bits(), plain_ends(line), at))
    })?;
    sort_by_key(&mut order, |&key| key);

    let (mut shaded, mut kept) = (Bitmap::empty(layout)?, Vec::new());
    workers.for_all(order, |(.., at)| {
        let line = lines[at];
        if shaded.holds(line.cell) || cuts_a_corner(site, &line) {
            return Ok(());
        }
        shade(&mut shaded, &line, scale);
        let width = true_width(site, &line);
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
    site.is_picture()
        && cells <= 6.0
        && [-0.5, 0.5].iter().any(|half| is_shut(half * (cells + 1.0)))
}

fn shade(shaded: &mut Bitmap, line: &Narrowing, scale: Point) {
    let (layout, (row, col)) = (shaded.layout, line.cell);
    // The line ends at the walls' centres, and so is about a cell longer than the gap.
    let radius = SHADE * (line.width - scale[0].min(scale[1]));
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

/// Lists the lines across the passages of one floor, with their lengths for widths.
fn lines_across(
    open: &Bitmap,
    floor: Range<usize>,
    scale: Point,
    workers: &Workers,
    lines: &mut Vec<Narrowing>,
) -> Result<()> {
    let cols = open.layout.cols;
    let wall_rows = nearest_in_columns(open, floor.clone())?;
    let mut compare = |one: Post, other: Post, [near, far]: [Post; 2]| {
        if near[0].abs_diff(far[0]).max(near[1].abs_diff(far[1])) <= 1 {
            return Ok(());
        }
        let middle = [0, 1].map(|axis| f64::from(one[axis] + other[axis] + 1) / 2.0);
        let [a, b] = [near, far].map(|wall| between(middle, point(wall), scale));
        if dot(a, b) >= -OPPOSITE * (dot(a, a) * dot(b, b)).sqrt() {
            return Ok(());
        }
        let [row, col] = if near == one { other } else { one };
        let line = Narrowing {
            ends: [near, far],
            cell: (row as usize, col as usize),
            width: length(between(a, b, [1.0; 2])),
        };
        push(lines, line)
    };

    // These hold the nearest wall of each cell in two rows, with a column of wall at each end.
    let (mut above, mut here) = (zeroed::<Post>(cols + 2)?, zeroed::<Post>(cols + 2)?);
    let mut hull = with_room(cols + 2)?;
    for row in floor.start as i32 - 1..=floor.end as i32 {
        (-1..)
            .zip(&mut here)
            .for_each(|(col, wall)| *wall = [row, col]);
        if row >= 0 && floor.contains(&(row as usize)) {
            let wall_rows = &wall_rows[(row as usize - floor.start) * cols..][..cols];
            (here[1..].iter_mut().zip(wall_rows)).for_each(|(wall, &row)| wall[0] = row);
            nearest_in_row(&mut here, row, scale, &mut hull);
        }
        for (at, col) in (1..cols + 2).zip(0..) {
            compare([row, col - 1], [row, col], [here[at - 1], here[at]])?;
            if row >= floor.start as i32 {
                compare([row - 1, col], [row, col], [above[at], here[at]])?;
            }
        }
        std::mem::swap(&mut above, &mut here);
        workers.count(15 * cols as u64, 0.0)?;
    }
    Ok(())
}

/// For each cell of a floor, the row of the nearest wall in its column.
fn nearest_in_columns(open: &Bitmap, floor: Range<usize>) -> Result<Vec<i32>> {
    let cols = open.layout.cols;
    let mut nearest = zeroed::<i32>(floor.len() * cols)?;
    let mut last = filled(cols, floor.start as i32 - 1)?;
    for (row, line) in floor.clone().zip(nearest.chunks_exact_mut(cols)) {
        for (last, &word) in last.chunks_mut(64).zip(open.row(row)) {
            for (bit, last) in last.iter_mut().enumerate().filter(|_| word != u64::MAX) {
                *last = if word >> bit & 1 == 0 {
                    row as i32
                } else {
                    *last
                };
            }
        }
        line.copy_from_slice(&last);
    }
    last.fill(floor.end as i32);
    for (row, line) in floor.zip(nearest.chunks_exact_mut(cols)).rev() {
        let row = row as i32;
        for (above, below) in line.iter_mut().zip(&mut last) {
            *below = if *above == row { row } else { *below };
            *above = if *below - row < row - *above {
                *below
            } else {
                *above
            };
        }
    }
    Ok(nearest)
}

/// Replaces the nearest wall in each cell's column by the nearest of all. Each column's wall is nearest for one
/// stretch of the row at most, and `hull` lists those that have one, with the column at which it starts.
fn nearest_in_row(walls: &mut [Post], row: i32, scale: Point, hull: &mut Vec<(Post, f64, f64)>) {
    let aspect = scale[0] / scale[1];
    hull.clear();
    for &wall in &*walls {
        let (rise, col) = (f64::from(wall[0] - row) * aspect, f64::from(wall[1]));
        let (height, mut start) = (rise * rise + col * col, f64::NEG_INFINITY);
        while let Some(&(last, last_height, last_start)) = hull.last() {
            start = (height - last_height) / (2.0 * (col - f64::from(last[1])));
            if start > last_start {
                break;
            }
            hull.pop();
        }
        hull.push((wall, height, start));
    }
    for (at, wall) in walls.iter_mut().enumerate().rev() {
        while hull.pop_if(|last| last.2 > at as f64 - 1.0).is_some() {}
        *wall = hull[hull.len() - 1].0;
    }
}
