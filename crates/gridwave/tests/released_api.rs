//! Names the whole API of release 5916a08, with its types, so this compiles only while it stands.
//!
//! It catches a changed parameter or return type, which cargo-semver-checks does not compare.
//! A release adds lines here. None is ever changed or removed.
#![allow(dead_code, clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};

use gridwave::{
    Cell, Corners, CostModel, Distance, Error, ErrorKind, Escape, Field, Grid, Moves, Outcome,
    Result, Route, RouteQuery, Slack, Travel, UNREACHED, Value, Values,
};

/// Each type has each of the traits.
macro_rules! implement {
    ([$($kind:ty),+]: $($traits:tt)+) => {{
        fn check<T: $($traits)+>() {}
        $(check::<$kind>();)+
    }};
}

/// An iterator that is nothing more, so that a stricter bound on a parameter fails.
type Items<'i, T> = &'i mut dyn Iterator<Item = T>;

fn traits<'a>(_: &'a ()) {
    implement!([Grid, Field<'a>, Slack]: Clone + Debug + Send + Sync + Unpin);
    implement!([Distance<'a>, RouteQuery<'a>, Escape<'a>]: Clone + Debug + Send + Sync + Unpin);
    implement!([Route, Outcome]: Clone + Debug + PartialEq + Send + Sync + Unpin);
    implement!([Moves, Values<'a>]: Copy + Debug + PartialEq + Send + Sync + Unpin);
    implement!([Corners, CostModel, Travel, ErrorKind]: Copy + Debug + Eq + Hash + Send + Sync);
    implement!([Moves, Corners, CostModel, Travel]: Default);
    implement!([Error]: std::error::Error + Display + Clone + Eq + Send + Sync + Unpin);
    implement!([Grid, Field<'a>, Slack, Route, Outcome, Error, Moves]: UnwindSafe + RefUnwindSafe);
    implement!([i32, f64]: Value);
}

fn value_implies<T: Value>() {
    implement!([T]: Copy + Send + Sync + 'static);
}

fn aliases(cell: Cell, result: Result<u8>) -> ((usize, usize), std::result::Result<u8, Error>) {
    (cell, result)
}

/// A borrow may be shortened, as callers do without noticing.
fn covariant<'a>(
    long: (Field<'static>, Values<'static>),
    queries: (Distance<'static>, RouteQuery<'static>, Escape<'static>),
) -> (
    (Field<'a>, Values<'a>),
    (Distance<'a>, RouteQuery<'a>, Escape<'a>),
) {
    (long, queries)
}

/// These two may be matched with no wildcard, so they can never gain a variant.
fn exhaustive(values: Values<'_>, travel: Travel) -> (&[i32], &[f64]) {
    let (Travel::To | Travel::From) = travel;
    match values {
        Values::Int(integers) => (integers, &[]),
        Values::Float(floats) => (&[], floats),
    }
}

fn grid<'i>(_: &'i ()) {
    let _: fn(usize, usize) -> Result<Grid> = Grid::open;
    let _: fn(usize, usize, &[bool]) -> Result<Grid> = Grid::from_mask;
    let _: fn(usize, usize, &[u8]) -> Result<Grid> = Grid::from_bytes;
    let _: fn(usize, usize, &'i mut dyn FnMut(Cell) -> bool) -> Result<Grid> = Grid::from_fn;
    let _: fn(&[&str]) -> Result<Grid> = Grid::from_rows;
    let _: fn(usize, usize, &[f64]) -> Result<Grid> = Grid::from_costs;
    let _: fn(usize, usize, &'i mut dyn FnMut(usize, &mut [f64])) -> Result<Grid> =
        Grid::from_cost_rows;
    let _: fn(&Grid, f64) -> Result<Grid> = Grid::with_clearance;
    let _: [fn(&Grid) -> usize; 3] = [Grid::rows, Grid::cols, Grid::open_count];
    let _: fn(&Grid) -> bool = Grid::has_costs;
    let _: [fn(&Grid, Cell) -> bool; 2] = [Grid::is_open, Grid::is_solid];
    let _: fn(&Grid, Cell) -> Option<f64> = Grid::cost;
    let _: fn(&Grid) -> (f64, f64) = Grid::cell_size;
    let _: fn(&Grid) -> Vec<Cell> = Grid::border;
    let _: fn(&Grid) -> Result<Vec<bool>> = Grid::to_mask;
    let _: fn(&Grid) -> Result<Vec<f64>> = Grid::to_costs;
    let _: fn(&mut Grid, Cell, bool) -> Result<()> = Grid::set_open;
    let _: fn(&mut Grid, Cell) -> Result<()> = Grid::set_solid;
    let _: fn(&mut Grid, Cell, f64) -> Result<()> = Grid::set_cost;
    let _: fn(&mut Grid, f64, f64) -> Result<()> = Grid::set_cell_size;
    let _: fn(&Grid, Moves) -> Result<usize> = Grid::regions;
}

/// The options that every query has.
macro_rules! shared_options {
    ($query:ty, $a:lifetime) => {
        let _: fn($query, Moves) -> $query = <$query>::moves;
        let _: fn($query, CostModel) -> $query = <$query>::cost_model;
        let _: fn($query, f64) -> $query = <$query>::clearance;
        let _: fn($query, usize) -> $query = <$query>::threads;
        let _: fn($query, &$a(dyn Fn(f64) -> ControlFlow<()> + Sync)) -> $query =
            <$query>::progress;
    };
}

fn distance<'a, 'i, T: Value>(_: &'a (), _: &'i ()) {
    shared_options!(Distance<'a>, 'a);
    let _: fn(&'a Grid) -> Distance<'a> = Distance::new;
    let _: fn(Distance<'a>, Items<'i, Cell>) -> Distance<'a> = Distance::sources;
    let _: fn(Distance<'a>, Items<'i, (Cell, f64)>) -> Distance<'a> = Distance::sources_with_starts;
    let _: fn(Distance<'a>, Travel) -> Distance<'a> = Distance::travel;
    let _: fn(Distance<'a>, f64) -> Distance<'a> = Distance::limit;
    let _: fn(&Distance<'a>) -> bool = Distance::gives_integers;
    let _: fn(&Distance<'a>) -> Result<Field<'static>> = Distance::run;
    let _: for<'o> fn(&Distance<'a>, &'o mut [T]) -> Result<Field<'o>> = Distance::run_into::<T>;
    let _: for<'o> fn(&Distance<'a>, &'o [T]) -> Result<Field<'o>> = Distance::attach::<T>;
}

fn field<'a>(_: &'a ()) {
    let _: [fn(&Field<'a>) -> usize; 3] = [Field::rows, Field::cols, Field::reached];
    let _: for<'f> fn(&'f Field<'a>) -> &'f Grid = Field::grid;
    let _: for<'f> fn(&'f Field<'a>) -> Values<'f> = Field::values;
    let _: fn(&Field<'a>, Cell) -> Option<f64> = Field::get;
    let _: fn(&Field<'a>) -> Option<f64> = Field::max;
    let _: fn(Field<'a>) -> Result<Field<'static>> = Field::into_owned;
    let _: fn(&Field<'a>, f64) -> Result<Field<'static>> = Field::flee;
    let _: for<'f> fn(&'f Field<'a>, f64) -> Result<Distance<'f>> = Field::flee_query;
    let _: for<'f> fn(&'f Field<'a>) -> Result<&'f [[i8; 2]]> = Field::directions;
    let _: fn(&Field<'a>) -> Result<Vec<i32>> = Field::nearest;
    let _: fn(&Field<'a>, Cell) -> Result<Option<Route>> = Field::route_from;
}

fn route<'a, 'i>(_: &'a (), _: &'i ()) {
    shared_options!(RouteQuery<'a>, 'a);
    let _: fn(&'a Grid, Cell, Cell) -> RouteQuery<'a> = RouteQuery::new;
    let _: fn(&'a Grid, Cell, Items<'i, Cell>) -> RouteQuery<'a> = RouteQuery::to_any;
    let _: [fn(RouteQuery<'a>, u64) -> RouteQuery<'a>; 2] = [RouteQuery::breaks, RouteQuery::jumps];
    let _: fn(RouteQuery<'a>, f64) -> RouteQuery<'a> = RouteQuery::break_cost;
    let _: fn(&RouteQuery<'a>) -> Result<Option<Route>> = RouteQuery::run;
    let _: fn(&RouteQuery<'a>) -> Result<Option<f64>> = RouteQuery::cost;
    let _: fn(&RouteQuery<'a>) -> Result<Vec<(u64, f64)>> = RouteQuery::tradeoff;

    let _: [fn(&Route) -> &[Cell]; 2] = [Route::cells, Route::broken];
    let _: fn(&Route) -> f64 = Route::cost;
    let _: fn(&Route) -> usize = Route::jumps;
}

fn escape<'a, 'i>(_: &'a (), _: &'i ()) {
    shared_options!(Escape<'a>, 'a);
    let _: fn(&'a Grid, Cell) -> Escape<'a> = Escape::new;
    let _: fn(&'a Grid) -> Escape<'a> = Escape::everyone;
    let _: [fn(Escape<'a>, Items<'i, Cell>) -> Escape<'a>; 2] = [Escape::fires, Escape::exits];
    let _: [fn(Escape<'a>, f64) -> Escape<'a>; 3] =
        [Escape::speed, Escape::fire_speed, Escape::delay];
    let _: fn(Escape<'a>, &'a [f64]) -> Escape<'a> = Escape::arrival;
    let _: fn(Escape<'a>, bool) -> Escape<'a> = Escape::safest;
    let _: fn(Escape<'a>, u64) -> Escape<'a> = Escape::breaks;
    let _: fn(&Escape<'a>) -> Result<Outcome> = Escape::run;
    let _: fn(&Escape<'a>) -> Result<Option<f64>> = Escape::time;
    let _: fn(&Escape<'a>) -> Result<Slack> = Escape::slack;
    let _: fn(&Escape<'a>) -> Result<(Outcome, Slack)> = Escape::run_with_slack;
    let _: fn(&Escape<'a>) -> Result<Vec<f64>> = Escape::fire_times;

    let _: fn(&Outcome) -> bool = Outcome::escaped;
    let _: fn(&Outcome) -> Option<f64> = Outcome::time;
    let _: fn(&Outcome) -> Option<&Route> = Outcome::route;
    let _: fn(&Outcome) -> &[f64] = Outcome::times;
    let _: fn(&Outcome) -> f64 = Outcome::slack;

    let _: [fn(&Slack) -> usize; 2] = [Slack::rows, Slack::cols];
    let _: [fn(&Slack) -> usize; 3] = [Slack::safe, Slack::trapped, Slack::sealed];
    let _: fn(&Slack) -> &[f64] = Slack::values;
    let _: fn(Slack) -> Vec<f64> = Slack::into_values;
    let _: fn(&Slack, Cell) -> Option<f64> = Slack::get;
    let _: fn(&Slack, Cell) -> bool = Slack::is_safe;
}

fn errors_and_scratch() {
    use ErrorKind as Kind;
    let _ = [Kind::Shape, Kind::Cost, Kind::Place, Kind::Option];
    let _ = [Kind::Overflow, Kind::OutOfMemory, Kind::Cancelled];
    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> Option<&'static str> = Error::option;
    let _: fn(&Error) -> Option<Cell> = Error::cell;
    let _: fn() = gridwave::release_scratch;
}

const _: Moves = Moves::EIGHT.corners(Corners::One).diagonal(1.5_f64);
const _: (Corners, CostModel) = (Corners::Always, CostModel::Enter);

#[test]
fn constants_and_defaults_are_as_released() {
    assert_eq!(UNREACHED, i32::MAX);
    assert_eq!(Moves::default(), Moves::FOUR);
    assert_eq!(Corners::default(), Corners::Never);
    assert_eq!(CostModel::default(), CostModel::Mean);
    assert_eq!(Travel::default(), Travel::To);
}
