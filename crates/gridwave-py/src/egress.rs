//! `gridwave.egress`, and its result.

use crate::arrays::filled;
use crate::error::Result;
use crate::field::LazyArray;
use crate::files;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, MOVE_OPTIONS, Object, SEARCH_OPTIONS, number};
use crate::map::LabelledMap;
use crate::moment::Moment;
use crate::people;
use crate::places::{Tuple, shown};
use crate::route::Route;
use gridwave::{Cell, EgressCheck};
use gridwave_app::options::{OUTSIDES, SEALED};
use gridwave_app::{EgressAnswer, EgressRequest, SearchOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use std::path::PathBuf;

const OPTIONS: &[&str] = &[
    "max_travel",
    "people",
    "speed",
    "flow",
    "delay",
    "outside",
    "min_wall",
    "min_gap",
    "sealed",
];

/// Check a plan with no fire: its longest way out, and how long its people take to leave.
///
/// Lengths are metres, so an array or an image needs a `cell_size`. `moves` is "any" by default.
/// `exits` are places, from wall to wall, such as
/// "line:40,10:40,28". The default is a building file's exits, or a text map's G and E. Everyone
/// leaves at once, walks to the nearest exit, and queues there. Inner doors and stairs have no
/// queue, and the model certifies no building.
///
/// max_travel: the longest way out that passes.
/// sealed: a room with no way out will "fail" the check. With "ignore" it is taken for a shaft,
///     unless it has people or a stair, or only the walker's width shuts it.
/// people: a number, spread evenly where there is a way out, or an array of people per cell.
/// speed, delay: how fast everyone walks, in metres a second, and when they leave.
/// flow: the people who pass each metre of an exit in a second.
/// outside: "edge" leaves out all that the map's edge reaches without crossing an exit. "none" counts it.
/// min_wall: strokes thinner than this are no walls.
/// min_gap: no way out leads through an opening narrower than this.
///
/// help(gridwave) describes the options that every search has.
///
///     >>> room = gw.Grid.from_text("######\n#....E\n######")
///     >>> check = gw.egress(room, max_travel=3, people=13)
///     >>> check.farthest, check.passed, check.area_over, check.time
///     (4.0, False, 1.0, 10.0)
#[pyfunction]
#[pyo3(
    signature = (grid, exits=None, **options),
    text_signature = "(grid, exits=None, *, max_travel=None, people=None, speed=1.19, flow=1.3, delay=0, \
        outside='edge', min_wall=None, min_gap=0.4, sealed='fail', moves='any', hex=None, diagonal=None, corners=None, cost_model='mean', cell_size=None, \
        clearance=None, size=None, snap=None, elevation=None, walk=None, max_slope=None, threads=None, progress=None)"
)]
pub fn egress<'py>(
    grid: Object<'_, 'py>,
    exits: Option<Object<'_, 'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Egress> {
    let keywords = Keywords::new("egress", options, &[OPTIONS, MOVE_OPTIONS, SEARCH_OPTIONS])?;
    // A door is as wide as it is drawn, however wide the walker is.
    let (map, thin) = (
        LabelledMap::for_search(grid, &keywords)?,
        SearchOptions::default(),
    );
    let request = EgressRequest {
        options: keywords.search_options_or(Some(gridwave::Moves::ANY))?,
        exits: people::exits(exits, &map, &thin)?.on(&map.base.grid, &thin)?,
        outside: keywords.choose("outside", OUTSIDES)?,
        max_travel: keywords.read("max_travel", number)?,
        min_gap: keywords.read("min_gap", number)?,
        ignore_sealed: keywords.choose("sealed", SEALED)?,
        people: people::population(&keywords, &map)?,
        speed: keywords.read("speed", number)?,
        flow: keywords.read("flow", number)?,
        delay: keywords.read("delay", number)?,
        map: map.base,
    };
    let check = interruptible(grid.py(), keywords.get("progress"), |progress| {
        Ok(request.run(progress)?)
    })?;
    let values = LazyArray::default();
    Ok(Egress {
        request,
        check,
        values,
    })
}

/// The result of `egress`. It is true unless `passed` is False.
///
///     >>> check = gw.egress(gw.Grid.from_text("######\n#.#..E\n######"))
///     >>> check.area, check.sealed_rooms
///     (4.0, [Room(cell=(1, 1), area=1.0)])
///     >>> check.exits
///     [Exit(cell=(1, 5), width=1.0, people=None, time=None, area=3.0, farthest=2.0)]
#[pyclass(module = "gridwave", frozen)]
pub struct Egress {
    request: EgressRequest,
    check: EgressCheck,
    values: LazyArray,
}

impl Egress {
    fn answer(&self) -> EgressAnswer<'_> {
        let (request, check) = (&self.request, &self.check);
        EgressAnswer { request, check }
    }

    fn shown(&self, cell: Cell) -> Tuple {
        shown(self.request.map.shape(), cell)
    }
}

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("gridwave._egress")?.getattr(name)
}

#[pymethods]
impl Egress {
    /// The longest way to an exit, from a cell that has one.
    #[getter]
    fn farthest(&self) -> f64 {
        self.check.farthest()
    }

    /// Where that way starts.
    #[getter]
    fn farthest_cell(&self) -> Tuple {
        self.shown(self.check.farthest_cell())
    }

    /// That way, as a Route. At any angle its cost is exact, and mostly a little below `farthest`.
    #[getter]
    fn route(&self) -> Route {
        let moment = Moment::of(self.request.map.clone());
        Route::new(
            self.check.route().clone(),
            moment,
            self.request.options,
            &[],
        )
    }

    /// When someone from there is out who meets no queue, delay included.
    #[getter]
    fn walk_time(&self) -> f64 {
        self.check.walk_time()
    }

    /// Each cell's distance to its nearest exit, as float64, with +inf where it is sealed or not counted.
    #[getter]
    fn values(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        let (field, sides) = (self.check.field(), self.request.map.shape().sides());
        let distance = |index: usize| field.get((index / field.cols(), index % field.cols()));
        let copy = |out: &mut [f64]| {
            (0..)
                .zip(out)
                .for_each(|(index, held)| *held = distance(index).unwrap_or(f64::INFINITY))
        };
        self.values.get(|| Ok(filled(py, &sides, copy)?))
    }

    /// The area that is counted: inside, and with room for the walker.
    #[getter]
    fn area(&self) -> f64 {
        self.check.area()
    }

    /// The part of it that has no way out.
    #[getter]
    fn area_sealed(&self) -> f64 {
        self.check.area_sealed()
    }

    /// The open area that is outside, and so not counted.
    #[getter]
    fn area_outside(&self) -> f64 {
        self.check.area_outside()
    }

    /// The counted area that is farther than `max_travel`, or None without that.
    #[getter]
    fn area_over(&self) -> Option<f64> {
        self.check.area_over()
    }

    /// Whether no way out is longer than `max_travel` and no room is sealed, or None without
    /// `max_travel`.
    #[getter]
    fn passed(&self) -> Option<bool> {
        self.check.passed()
    }

    /// A Room for each sealed part that is 1 m² or more, or fails the check, the largest first.
    #[getter]
    fn sealed_rooms<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (class, answer) = (class(py, "Room")?, self.answer());
        let rooms = answer.sealed_rooms().into_iter();
        rooms
            .map(|room| class.call1((self.shown(room.cell()), room.area())))
            .collect()
    }

    /// An Exit for each group of exit cells that touch, in the order in which they were given.
    #[getter]
    fn exits<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (class, loads) = (class(py, "Exit")?, self.check.exits().iter());
        let exits = loads.map(|load| {
            let (cell, width) = (self.shown(load.exit().cell()), load.exit().width());
            class.call1((
                cell,
                width,
                load.people(),
                load.time(),
                load.area(),
                load.farthest(),
            ))
        });
        exits.collect()
    }

    /// Sentences on what is worth a look, such as an exit or a stair that no one can use.
    #[getter]
    fn doubts(&self) -> Vec<String> {
        self.answer().doubts().collect()
    }

    /// When the last exit is clear, or None without `people`.
    #[getter]
    fn time(&self) -> Option<f64> {
        self.check.time()
    }

    /// How many of the `people` have no way out.
    #[getter]
    fn people_sealed(&self) -> Option<f64> {
        self.check.headcount().map(|count| count.sealed)
    }

    /// How many an array puts in a wall, too near one, or outside. They are in no other count.
    #[getter]
    fn people_left_out(&self) -> Option<f64> {
        self.check.headcount().map(|count| count.left_out)
    }

    /// Write a report to .html, a picture to .png, or `values` to .npy, .csv, .txt, .asc, .tif or .geojson.
    ///
    /// A report or a picture takes `title`, `units` and `levels`, as in `Field.save`.
    #[pyo3(signature = (path, **style))]
    fn save(&self, py: Python<'_>, path: PathBuf, style: Option<&Bound<'_, PyDict>>) -> Result<()> {
        files::save(py, &self.answer(), &path, &files::style(style, &path)?)
    }

    fn __bool__(&self) -> bool {
        self.check.passed() != Some(false)
    }

    fn __repr__(&self) -> String {
        format!("<Egress: {}>", self.answer().verdict())
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        files::png(py, &self.answer())
    }
}
