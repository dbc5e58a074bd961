//! Names the whole API of releases 5916a08 and ab7907f, with its types, so this compiles only while it stands.
//!
//! It catches a changed parameter or return type, which cargo-semver-checks does not compare.
//! A release adds lines here. One is removed only with a method that scripts/check-rust-api lists as removed.
#![allow(dead_code, clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};

use gridwave::{
    Cell, Corners, Corridor, CostModel, Distance, Edit, Egress, EgressCheck, Error, ErrorKind,
    Escape, Exit, ExitLoad, Field, Grid, Headcount, Hex, Link, Matrix, Moves, Outcome, People,
    Reach, Result, Room, Route, RouteQuery, Routes, Slack, Travel, UNREACHED, Value, Values, Walk,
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
        let _: fn($query, Walk) -> $query = <$query>::walk;
        let _: [fn($query, f64) -> $query; 2] = [<$query>::max_slope, <$query>::snap];
        let _: fn($query, usize) -> $query = <$query>::size;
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

fn layers_links_and_terrain<'i>(_: &'i ()) {
    implement!([Link, Edit]: Copy + Debug + PartialEq + Send + Sync + Unpin);
    implement!([Hex, Walk]: Copy + Debug + Eq + Hash + Send + Sync);
    let (Hex::OddR | Hex::EvenR | Hex::OddQ | Hex::EvenQ) = Hex::OddR;
    let _ = [Edit::Open, Edit::Wall, Edit::Solid, Edit::Cost(1.5_f64)];
    let _: fn(&mut Grid, Items<'i, (Cell, Edit)>) -> Result<()> = Grid::edit;

    let _: [fn(&mut Grid, usize) -> Result<()>; 2] = [Grid::set_layers, Grid::set_floors];
    let _: [fn(&Grid) -> bool; 2] = [Grid::is_stack, Grid::has_elevation];
    let _: [fn(&Grid) -> usize; 2] = [Grid::layers, Grid::layer_rows];
    let _: fn(&Grid, usize, usize, usize) -> Result<Cell> = Grid::cell_at;
    let _: fn(&Grid, Cell) -> (usize, usize, usize) = Grid::position;
    let _: fn(&Grid) -> f64 = Grid::cell_depth;
    let _: fn(&mut Grid, f64) -> Result<()> = Grid::set_cell_depth;
    let _: fn(&Grid) -> Result<Moves> = Grid::default_moves;

    let _: fn(&mut Grid, Link) -> Result<()> = Grid::link;
    let _: fn(&mut Grid, Cell, Cell) -> Result<usize> = Grid::unlink;
    let _: fn(&Grid) -> &[Link] = Grid::links;
    let _: fn(Cell, Cell, f64) -> Link = Link::new;
    let _: [fn(Link, bool) -> Link; 2] = [Link::one_way, Link::fire];
    let _: [fn(&Link) -> Cell; 2] = [Link::from, Link::to];
    let _: fn(&Link) -> f64 = Link::cost;
    let _: [fn(&Link) -> bool; 2] = [Link::is_one_way, Link::carries_fire];

    let _: fn(&mut Grid, &[f64]) -> Result<()> = Grid::set_elevation;
    let _: fn(&mut Grid, &'i mut dyn FnMut(usize, &mut [f64])) -> Result<()> =
        Grid::set_elevation_rows;
    let _: fn(&Grid, Cell) -> Option<f64> = Grid::height;
    let _: fn(&Grid) -> Result<Option<Vec<f64>>> = Grid::to_elevation;
    let _: fn(&mut Grid, f64, f64, f64) -> Result<()> = Grid::set_degrees;
    let _: fn(&Grid) -> Option<(f64, f64, f64)> = Grid::degrees;

    let _: fn(&Grid, usize) -> Result<Grid> = Grid::with_size;
    let _: fn(&Grid, Cell, Cell) -> bool = Grid::is_clear;
    let _: fn(&Grid, Cell, f64) -> Result<Option<Cell>> = Grid::snap;
    let _: fn(&Grid) -> Result<Vec<f64>> = Grid::wall_distance;
    let _: fn(&Grid, Moves) -> Result<Vec<i32>> = Grid::region_labels;

    let _: fn(Hex) -> Moves = Moves::hex;
    let _: fn(Moves) -> Option<Hex> = Moves::hex_layout;
    let _: fn(Moves) -> bool = Moves::joins_layers;
    let _: fn(Moves) -> Option<usize> = Moves::count;
    let _: fn(Moves) -> Option<Corners> = Moves::corner_rule;
    let _: fn(Moves) -> Option<f64> = Moves::diagonal_length;
    let _: fn(&Error) -> Option<(usize, usize, usize)> = Error::position;
}

fn ranges_and_batches<'a, 'i, T: Value>(_: &'a (), _: &'i ()) {
    implement!([Reach, Routes<'a>, Matrix<'a>, Corridor<'a>]: Clone + Debug + Send + Sync + Unpin);
    let _: fn(&Distance<'a>, Vec<T>) -> Result<Field<'static>> = Distance::run_into_vec::<T>;
    let _: fn(Field<'a>) -> Option<Vec<T>> = Field::into_vec::<T>;
    let _: fn(&Field<'a>, Cell) -> Result<Option<Cell>> = Field::next_step;
    let _: fn(&Distance<'a>) -> Result<Reach> = Distance::reach;
    let _: fn(&Reach) -> &[Cell] = Reach::cells;
    let _: fn(&Reach) -> Values<'_> = Reach::values;
    let _: fn(&Reach, Cell) -> Option<f64> = Reach::get;

    let _: fn(RouteQuery<'a>, bool) -> RouteQuery<'a> = RouteQuery::closest;
    let _: fn(&Route) -> bool = Route::complete;
    let _: fn(&Route) -> &[usize] = Route::links;
    shared_options!(Routes<'a>, 'a);
    let _: fn(&'a Grid, Items<'i, (Cell, Cell)>) -> Routes<'a> = Routes::new;
    let _: [fn(Routes<'a>, u64) -> Routes<'a>; 2] = [Routes::breaks, Routes::jumps];
    let _: fn(Routes<'a>, f64) -> Routes<'a> = Routes::break_cost;
    let _: fn(Routes<'a>, bool) -> Routes<'a> = Routes::closest;
    let _: fn(&Routes<'a>) -> Result<Vec<Option<Route>>> = Routes::run;

    shared_options!(Matrix<'a>, 'a);
    let _: fn(&'a Grid) -> Matrix<'a> = Matrix::new;
    let _: [fn(Matrix<'a>, Items<'i, Cell>) -> Matrix<'a>; 4] = [
        Matrix::origins,
        Matrix::origin,
        Matrix::destinations,
        Matrix::destination,
    ];
    let _: fn(&Matrix<'a>) -> Result<Vec<f64>> = Matrix::run;
    shared_options!(Corridor<'a>, 'a);
    let _: fn(&'a Grid, Items<'i, Cell>, Items<'i, Cell>) -> Corridor<'a> = Corridor::new;
    let _: fn(&Corridor<'a>) -> Result<Vec<f64>> = Corridor::run;
}

fn buildings<'a, 'i>(_: &'a (), _: &'i (), count: Headcount) -> [f64; 6] {
    implement!([Egress<'a>, EgressCheck]: Clone + Debug + Send + Sync + Unpin);
    implement!([Exit, ExitLoad]: Clone + Debug + PartialEq + Send + Sync + Unpin);
    implement!([Room, Headcount, People<'a>]: Copy + Debug + PartialEq + Send + Sync + Unpin);
    let _: fn(&Grid, f64) -> Result<Grid> = Grid::with_min_wall;
    let _: fn(&Grid, &[Cell], &[Cell]) -> Result<Grid> = Grid::inside;
    let _: fn(&Grid, &[Cell]) -> Result<Vec<Exit>> = Grid::group_exits;
    let _: [People; 2] = [People::Evenly(1.5_f64), People::PerCell(&[1.5_f64])];

    shared_options!(Egress<'a>, 'a);
    let _: fn(&'a Grid) -> Egress<'a> = Egress::new;
    let _: fn(Egress<'a>, Items<'i, Cell>) -> Egress<'a> = Egress::exits;
    let _: fn(Egress<'a>, &'a [Cell]) -> Egress<'a> = Egress::outside;
    let _: fn(Egress<'a>, People<'a>) -> Egress<'a> = Egress::people;
    let _: [fn(Egress<'a>, f64) -> Egress<'a>; 4] = [
        Egress::max_travel,
        Egress::speed,
        Egress::flow,
        Egress::delay,
    ];
    let _: fn(&Egress<'a>) -> Result<EgressCheck> = Egress::run;

    use EgressCheck as Check;
    let _: fn(&Check) -> &Field<'static> = Check::field;
    let _: fn(&Check) -> &Grid = Check::inside;
    let _: [fn(&Check) -> f64; 2] = [Check::farthest, Check::walk_time];
    let _: [fn(&Check) -> f64; 3] = [Check::area, Check::area_sealed, Check::area_outside];
    let _: [fn(&Check) -> Option<f64>; 2] = [Check::area_over, Check::time];
    let _: fn(&Check) -> Cell = Check::farthest_cell;
    let _: fn(&Check) -> usize = Check::farthest_exit;
    let _: fn(&Check) -> &Route = Check::route;
    let _: fn(&Check) -> Option<bool> = Check::passed;
    let _: fn(&Check) -> &[Room] = Check::sealed_rooms;
    let _: fn(&Check) -> &[ExitLoad] = Check::exits;
    let _: fn(&Check) -> Option<Headcount> = Check::headcount;
    let _: fn(&ExitLoad) -> &Exit = ExitLoad::exit;
    let _: [fn(&ExitLoad) -> f64; 2] = [ExitLoad::area, ExitLoad::farthest];
    let _: [fn(&ExitLoad) -> Option<f64>; 2] = [ExitLoad::people, ExitLoad::time];
    let _: fn(&Exit) -> &[Cell] = Exit::cells;
    let _: fn(&Exit) -> Cell = Exit::cell;
    let _: fn(&Exit) -> f64 = Exit::width;
    let _: fn(&Room) -> bool = Room::has_stair;
    let _: fn(&Room) -> Cell = Room::cell;
    let _: fn(&Room) -> f64 = Room::area;

    let _: fn(Escape<'a>, Items<'i, (Cell, f64)>) -> Escape<'a> = Escape::fires_with_times;
    let _: fn(Escape<'a>, f64) -> Escape<'a> = Escape::until;
    let _: fn(Escape<'a>, &'a Grid) -> Escape<'a> = Escape::within;
    let _: fn(&Slack, People) -> Result<Headcount> = Slack::headcount;
    [
        Egress::SPEED,
        Egress::FLOW,
        count.safe,
        count.trapped,
        count.sealed,
        count.left_out,
    ]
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
const _: [Moves; 5] = [
    Moves::SIXTEEN,
    Moves::ANY,
    Moves::SIX,
    Moves::EIGHTEEN,
    Moves::TWENTY_SIX,
];
const _: [Walk; 2] = [Walk::Tobler, Walk::RWalk];
const _: (Corners, CostModel) = (Corners::Always, CostModel::Enter);

#[test]
fn constants_and_defaults_are_as_released() {
    assert_eq!(UNREACHED, i32::MAX);
    assert_eq!(Moves::default(), Moves::FOUR);
    assert_eq!(Corners::default(), Corners::Never);
    assert_eq!(CostModel::default(), CostModel::Mean);
    assert_eq!(Travel::default(), Travel::To);
}
