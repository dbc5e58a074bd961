//! Checks on answers. A time counts only if the answer behind it is right.

use std::fmt::Debug;

use gridwave::{Cell, Field, Route};

use crate::Result;
use crate::textbook::{DIAGONAL, Path, STRAIGHT};

pub trait Answer: Copy + Debug {
    fn agrees(self, other: Self) -> bool;
}

impl Answer for i32 {
    fn agrees(self, other: Self) -> bool {
        self == other
    }
}

impl Answer for f64 {
    fn agrees(self, other: Self) -> bool {
        if self.is_finite() && other.is_finite() {
            (self - other).abs() <= 1e-9 * self.abs().max(other.abs())
        } else {
            self == other || (self.is_nan() && other.is_nan())
        }
    }
}

impl<T: Answer> Answer for Option<T> {
    fn agrees(self, other: Self) -> bool {
        match (self, other) {
            (Some(one), Some(other)) => one.agrees(other),
            _ => self.is_none() && other.is_none(),
        }
    }
}

pub fn value<T: Answer>(case: &str, expected: T, answer: T) -> Result<()> {
    if expected.agrees(answer) {
        return Ok(());
    }
    Err(format!("{case}: expected {expected:?}, but gridwave gave {answer:?}").into())
}

pub fn fields<T: Answer>(case: &str, expected: &[T], answer: &[T]) -> Result<()> {
    assert_eq!(expected.len(), answer.len());
    match expected.iter().zip(answer).position(|(a, b)| !a.agrees(*b)) {
        Some(at) => value(&format!("{case}, index {at}"), expected[at], answer[at]),
        None => Ok(()),
    }
}

/// Equal routes may differ in their cells, so this compares the costs and the ends.
pub fn routes(case: &str, expected: Option<&Path>, answer: Option<&Route>) -> Result<()> {
    let cost = expected.map(|path| path.cost);
    value(case, cost, answer.map(Route::cost))?;
    let ends = |cells: &[Cell]| (cells.first().copied(), cells.last().copied());
    if expected.map(|path| ends(&path.cells)) != answer.map(|route| ends(route.cells())) {
        return Err(format!("{case}: the route has the wrong ends").into());
    }
    Ok(())
}

/// Slack is a difference of times, so its rounding follows the size of the times, not its own.
pub fn slack(case: &str, expected: &[f64], answer: &[f64]) -> Result<()> {
    let rounded: Vec<f64> = answer.iter().map(|s| (s * 1e6).round() / 1e6).collect();
    fields(case, expected, &rounded)
}

/// Checks at sampled cells that a value is the best of its neighbours' plus a step: for fields
/// too large to search again the slow way.
pub fn equation(case: &str, field: &Field, source: Cell, diagonals: bool) -> Result<()> {
    let grid = field.grid();
    let mut rng = fastrand::Rng::with_seed(1);
    value(case, Some(0.0), field.get(source))?;
    for _ in 0..50_000 {
        let (row, col) = (rng.usize(..grid.rows()), rng.usize(..grid.cols()));
        let Some(cost) = grid.cost((row, col)).filter(|_| (row, col) != source) else {
            continue;
        };
        let steps = STRAIGHT.iter().chain(DIAGONAL.iter().filter(|_| diagonals));
        let offers = steps.filter_map(|&(down, right)| {
            let to = (
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
            );
            let length = (down as f64).hypot(right as f64);
            let offer = field.get(to)? + length * (cost + grid.cost(to)?) / 2.0;
            let is_on_floor = grid.position(to).0 == grid.position((row, col)).0;
            (is_on_floor && grid.is_open((to.0, col)) && grid.is_open((row, to.1))).then_some(offer)
        });
        let linked = grid.links().iter().filter_map(|link| {
            let ends = [link.from(), link.to()];
            Some(
                field.get(ends[1 - ends.iter().position(|&end| end == (row, col))?])? + link.cost(),
            )
        });
        value(
            case,
            offers.chain(linked).reduce(f64::min),
            field.get((row, col)),
        )?;
    }
    Ok(())
}

/// Checks that on a plain map each cell's move leads down by its own length, and only a source has none.
pub fn directions(case: &str, field: &Field) -> Result<()> {
    for (index, &[down, right]) in field.directions()?.iter().enumerate() {
        let (row, col) = (index / field.cols(), index % field.cols());
        let next = (
            row.wrapping_add_signed(down.into()),
            col.wrapping_add_signed(right.into()),
        );
        let length = f64::from(down).hypot(right.into());
        let through = field
            .get(next)
            .map(|there| if length > 0.0 { there + length } else { 0.0 });
        value(case, field.get((row, col)), through)?;
    }
    Ok(())
}
