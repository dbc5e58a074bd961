//! The place that a crowd leaves, as a query hands it over.

use std::sync::Arc;

use crate::graph::Layout;
use crate::memory::{collect, push};
use crate::query::options::{Options, Settings};
use crate::workers::Progress;
use crate::{Cell, Distance, Edit, Exit, Field, Grid, Link, Passage, Result, Walk};

/// A position in cells, down and right from the map's top left corner, or a vector in that order.
pub(super) type Point = [f64; 2];

/// The side of a patch, in metres, unless cells are larger.
const PATCH: f64 = 1.0;

/// On cells up to this size, in metres, people keep their distance from one another. On larger ones they are
/// only counted.
const LARGEST_FINE_CELL: f64 = 2.0;

/// Cells up to this size, in metres, are taken for a picture of a plan, and larger ones for the plan itself.
const LARGEST_PIXEL: f64 = 0.25;

#[derive(Clone)]
pub(in crate::query) struct Site {
    /// The cells that people may be in.
    pub walkable: Grid,
    /// The walls that make narrowings, and bound the room that people have. No clearance has thickened them.
    pub plan: Grid,
    /// How people move on `walkable`.
    pub options: Options,
    pub exits: Vec<Exit>,
    /// Whether the exits are the map's border, from which it is one more step to be out.
    pub steps_off: bool,
    /// When each cell is lost.
    pub hazard: Option<Arc<Vec<f64>>>,
    /// The speed and the delay of those who have none of their own.
    pub speed: f64,
    pub delay: f64,
    pub shut: Option<Passage>,
}

impl Site {
    pub(super) fn layout(&self) -> &Layout {
        &self.walkable.terrain().layout
    }

    /// The height and the width of the cells in a row, in metres.
    #[inline]
    pub(super) fn scale(&self, row: usize) -> Point {
        match &self.walkable.terrain().degrees {
            Some(degrees) => degrees.cell_size(row).into(),
            None => self.walkable.cell_size().into(),
        }
    }

    pub(super) fn usual_scale(&self) -> Point {
        self.scale(self.layout().rows / 2)
    }

    /// The longer side of a cell.
    pub(super) fn cell_side(&self) -> f64 {
        let [height, width] = self.usual_scale();
        height.max(width)
    }

    pub(super) fn is_fine(&self) -> bool {
        self.cell_side() <= LARGEST_FINE_CELL
    }

    pub(super) fn is_picture(&self) -> bool {
        self.cell_side() <= LARGEST_PIXEL
    }

    /// The rows and the columns of a square of the lattice that cuts the map into patches.
    pub(super) fn square(&self) -> [usize; 2] {
        (self.usual_scale()).map(|side| (0.99 * PATCH / side).ceil().clamp(1.0, 1e6) as usize)
    }

    /// The metres on level ground that a unit of cost stands for. With a `walk`, costs are seconds.
    pub(super) fn metres_per_cost(&self) -> f64 {
        self.options.walk.map_or(1.0, Walk::level_speed)
    }

    #[inline]
    pub(super) fn lost_at(&self, cell: Cell) -> f64 {
        (self.hazard.as_ref()).map_or(f64::INFINITY, |times| times[self.layout().index(cell)])
    }

    /// The links that are not shut, with their numbers.
    pub(super) fn stairs(&self) -> impl Iterator<Item = (usize, Link)> {
        let links = self.plan.links().iter().copied().enumerate();
        links.filter(|&(number, _)| self.shut != Some(Passage::Stair(number)))
    }

    /// The cells in which people are out, each with the number of its exit. `only` picks one exit.
    pub fn ends(&self, only: Option<usize>) -> Result<Vec<(Cell, usize)>> {
        let mut ends = Vec::new();
        for (number, exit) in self.exits.iter().enumerate() {
            if only.is_none_or(|only| only == number) {
                let mut open = (exit.cells().iter()).filter(|&&cell| self.walkable.is_open(cell));
                open.try_for_each(|&cell| push(&mut ends, (cell, number)))?;
            }
        }
        Ok(ends)
    }

    /// Each cell's distance to the nearest exit, unless there is none. The sources are the [ends](Site::ends).
    pub fn distances(&self, progress: Option<Progress>) -> Result<Option<Arc<Field<'static>>>> {
        let ends = self.ends(None)?;
        let query = Distance::with_settings(self.settings(progress));
        let query = query.sources(ends.iter().map(|end| end.0));
        (!ends.is_empty())
            .then(|| query.run().map(Arc::new))
            .transpose()
    }

    pub fn settings<'a>(&'a self, progress: Option<Progress<'a>>) -> Settings<'a> {
        Settings {
            grid: &self.walkable,
            options: self.options,
            lists: None,
            progress,
        }
    }

    /// Each exit and each stair, with a cell to name it by.
    pub fn passages(&self) -> Result<Vec<(Passage, Cell)>> {
        let exits = self.exits.iter().enumerate();
        let exits = exits.map(|(number, exit)| (Passage::Exit(number), exit.cell()));
        let stairs = (self.stairs()).map(|(number, link)| (Passage::Stair(number), link.from()));
        collect(exits.chain(stairs))
    }

    /// The same place with an exit walled up, or a stair taken out.
    pub fn without(&self, shut: Passage) -> Result<Self> {
        let mut site = Self {
            shut: Some(shut),
            ..self.clone()
        };
        if let Passage::Exit(number) = shut {
            let cells = self.exits[number].cells().iter();
            site.walkable.edit(cells.map(|&cell| (cell, Edit::Wall)))?;
        }
        let links = collect(site.stairs().map(|(_, link)| link))?;
        site.walkable.set_links(&links)?;
        Ok(site)
    }
}

pub(super) fn centre((row, col): Cell) -> Point {
    [float(row) + 0.5, float(col) + 0.5]
}

/// This is one instruction, where the cast of an unsigned number is several.
#[inline(always)]
pub(super) fn float(index: usize) -> f64 {
    index as i64 as f64
}

#[inline(always)]
pub(super) fn dot(one: Point, other: Point) -> f64 {
    one[0] * other[0] + one[1] * other[1]
}

/// Unlike `hypot`, this rounds the same way on every platform.
#[inline(always)]
pub(super) fn length(vector: Point) -> f64 {
    dot(vector, vector).sqrt()
}

/// The vector of length 1 in the direction of another.
#[inline(always)]
pub(super) fn unit(vector: Point) -> Point {
    vector.map(|part| part / length(vector))
}

/// The vector from one point to another, in metres.
#[inline(always)]
pub(super) fn between(from: Point, to: Point, scale: Point) -> Point {
    [(to[0] - from[0]) * scale[0], (to[1] - from[1]) * scale[1]]
}

#[inline(always)]
pub(super) fn cell_at(point: Point) -> Cell {
    (point[0] as u32 as usize, point[1] as u32 as usize)
}
