//! Measuring a narrowing as it was before the plan was cut into cells.
//!
//! A slanted wall becomes a staircase, whose corners stick out by up to 0.7 of a cell. Between them, a door of 1 m
//! in cells of 10 cm would lose a fifth of its flow. But the true wall passes between each cell of wall and the
//! open one before it, so the mean of several such faces finds it at any angle.

use super::narrowings::{Narrowing, Post, is_open, point};
use super::site::{Point, Site, between, dot, length};

/// How far along a wall its faces are averaged, in metres.
const SPAN: f64 = 0.3;

/// A corner that stands alone may be a true one, so no more than this is taken off it, in metres.
const MOST_OFF_A_CORNER: f64 = 0.075;

pub(super) fn true_width(site: &Site, line: &Narrowing) -> f64 {
    let (scale, [one, other]) = (site.scale(line.cell.0), line.ends);
    let span = between(point(one), point(other), scale);
    let across = span.map(|part| part / length(span));
    let insets = inset(site, one, across, scale) + inset(site, other, across.map(|x| -x), scale);
    (length(span) - insets).max(0.5 * scale[0].min(scale[1]))
}

/// How far the true wall lies from the centre of one of its cells, in the direction `across`.
fn inset(site: &Site, tip: Post, across: Point, scale: Point) -> f64 {
    let depths = [0, 1].map(|axis| across[axis].abs() * scale[axis]);
    let (out, along) = if depths[0] > depths[1] {
        (0, 1)
    } else {
        (1, 0)
    };
    let (depth, sign) = (depths[out], across[out].signum() as i32);
    let reach = (SPAN / scale[along]).clamp(2.0, 8.0) as i32;
    let (mut sum, mut count, mut sides) = (0.0, 0.0, [false; 2]);
    for aside in -reach..=reach {
        for back in -aside.abs() - 1..=aside.abs() + 1 {
            let mut wall = tip;
            wall[along] += aside;
            wall[out] += back;
            let mut before = wall;
            before[out] += sign;
            // A face that lies a whole cell behind the tip belongs to another stretch of wall.
            let ahead = dot(between(point(tip), point(wall), scale), across);
            let is_level = ahead > -0.99 * depth && ahead < 0.5 * depth;
            if is_level && !is_open(site, wall) && is_open(site, before) {
                (sum, count) = (sum + ahead, count + 1.0);
                sides = [sides[0] || aside < 0, sides[1] || aside > 0];
            }
        }
    }
    let face = sum / f64::max(count, 1.0) + depth / 2.0;
    match sides {
        [true, true] => face,
        _ => face.max((depths[0] + depths[1]) / 2.0 - MOST_OFF_A_CORNER),
    }
}
