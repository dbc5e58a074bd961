//! Measuring a narrowing as it was before the plan was cut into cells.
//!
//! A slanted wall becomes a staircase, whose corners stick out by up to 0.7 of a cell. Between them, a door of 1 m
//! in cells of 10 cm would lose a fifth of its flow. But the true wall passes between each cell of wall and the
//! open one before it, so the mean of several such faces finds it at any angle.

use super::narrowings::{Narrowing, Post, is_open, point};
use super::site::{Point, Site, between, centre, dot, length};
use crate::Exit;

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

/// The width from wall to wall along a slanted exit, if that is within `leeway` of its own. Its own cells give that only to
/// within a cell or so.
pub(super) fn width_along(site: &Site, exit: &Exit, leeway: f64) -> Option<f64> {
    let (scale, count) = (site.scale(exit.cell().0), exit.cells().len() as f64);
    let points = || exit.cells().iter().map(|&cell| centre(cell));
    let middle = [0, 1].map(|axis| points().map(|at| at[axis]).sum::<f64>() / count);
    let offsets = || points().map(|at| between(middle, at, scale));
    let moment = |a: usize, b: usize| offsets().map(|at| at[a] * at[b]).sum::<f64>();
    // The exit runs along the axis about which its cells spread most.
    let (half, mixed) = ((moment(0, 0) - moment(1, 1)) / 2.0, moment(0, 1));
    let most = length([half, mixed]);
    let axis = if half > 0.0 {
        [half + most, mixed]
    } else {
        [mixed, most - half]
    };
    let (along, side) = (axis.map(|part| part / length(axis)), scale[0].min(scale[1]));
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
        .filter(|_| most > 0.0)
        .filter_map(|aside| {
            let (ends, cell, width) = ([post(aside, -1.0)?, post(aside, 1.0)?], exit.cell(), 0.0);
            (ends[0] != ends[1]).then(|| true_width(site, &Narrowing { ends, cell, width }))
        });
    widths
        .filter(|width| (width - exit.width()).abs() <= leeway)
        .reduce(f64::max)
}
