//! How dense the crowd is.
//!
//! A lattice of squares, about a metre wide, cuts the floor into *patches*. A wall through a square makes two
//! patches of it, so no one is slowed by the people in the next room. A patch is made when someone first comes
//! near it, so empty ground costs nothing.

use std::ops::Range;

use super::scene::Scene;
use super::site::{Point, Site, dot};
use crate::memory::{extend, push, zeroed};
use crate::simd::prefetch;
use crate::{Cell, Result};

/// The end of a list of people.
pub(super) const NO_ONE: u32 = u32::MAX;

pub(super) struct Patch {
    pub cell: Cell,
    /// The top left corner of its square.
    pub corner: [u32; 2],
    /// Whether it fills that square.
    is_whole: bool,
    pub area: f64,
    pub longest_wait: f64,
    /// When the hazard reaches the first of its cells, and the first of those or its neighbours'.
    lost: f64,
    pub lost_around: f64,
    /// Its parts of the lists of neighbours and of gates. The first is empty until someone enters it.
    around: Range<u32>,
    gates: Range<u32>,
    /// The area of itself and its neighbours.
    area_around: Spread,
}

/// Who is in a patch. It is kept apart from the rest, since all who are near read it.
#[derive(Clone, Copy)]
pub(super) struct Roll {
    pub people: u32,
    /// The first of the list of those people.
    pub first: u32,
}

/// An amount in the squares around a patch, and the sum of each part of it times its square's offset.
#[derive(Clone, Copy, Default)]
struct Spread {
    sum: f64,
    moment: Point,
}

/// The crowd around someone, without them.
pub(super) struct Throng {
    people: Spread,
    area: Spread,
}

impl Spread {
    #[inline]
    fn of(around: &[Neighbour], amount: impl Fn(u32) -> f64) -> Self {
        around
            .iter()
            .fold(Self::default(), |Self { sum, moment }, near| {
                let part = amount(near.patch);
                let moment = [0, 1].map(|axis| moment[axis] + part * f64::from(near.offset[axis]));
                Self {
                    sum: sum + part,
                    moment,
                }
            })
    }

    /// The part that lies ahead. What lies abreast counts half.
    fn ahead(&self, heading: Point) -> f64 {
        (self.sum + dot(self.moment, heading)) / 2.0
    }
}

impl Throng {
    /// The people to a square metre.
    pub fn density(&self) -> f64 {
        self.people.sum / self.area.sum
    }

    /// The same ahead. Those behind don't slow anyone, which lets the front of a crowd walk away from it.
    pub fn density_ahead(&self, heading: Point) -> f64 {
        // Before a door, the little floor that is left ahead would make a few people seem a crush.
        self.people.ahead(heading) / self.area.ahead(heading).max(self.area.sum / 2.0)
    }

    /// How much denser it gets from one square to the next, in a direction.
    pub fn rise(&self, direction: Point) -> f64 {
        let even = self.density() * dot(self.area.moment, direction);
        1.5 * (dot(self.people.moment, direction) - even) / self.area.sum
    }
}

/// One of the patches in the nine squares around a patch, which a short walk leads to.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub patch: u32,
    /// How many squares down and right it lies.
    pub offset: [i8; 2],
}

pub(super) struct Patches<'a> {
    scene: &'a Scene,
    /// One more than the number of each cell's patch, or 0 if that is not made yet.
    numbers: Vec<u32>,
    pub all: Vec<Patch>,
    pub rolls: Vec<Roll>,
    neighbours: Vec<Neighbour>,
    gates: Vec<u32>,
    pub square: [usize; 2],
    cells: Vec<Cell>,
    found: Vec<u32>,
}

impl<'a> Patches<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self> {
        Ok(Self {
            scene,
            numbers: zeroed(scene.site.layout().cells())?,
            all: Vec::new(),
            rolls: Vec::new(),
            neighbours: Vec::new(),
            gates: Vec::new(),
            square: scene.site.square(),
            cells: Vec::new(),
            found: Vec::new(),
        })
    }

    /// The patch of an open cell, with its neighbours and its gates known.
    #[inline]
    pub fn visit(&mut self, cell: Cell) -> Result<u32> {
        let patch = self.of(cell)?;
        if self.all[patch as usize].around.is_empty() {
            self.look_around(patch)?;
        }
        Ok(patch)
    }

    /// The same, for a cell that is most likely in a patch that has been visited.
    #[inline]
    pub fn visit_from(&mut self, here: u32, cell: Cell) -> Result<u32> {
        let Patch {
            corner, is_whole, ..
        } = self.all[here as usize];
        let is_within =
            |axis: usize, at: usize| at.wrapping_sub(corner[axis] as usize) < self.square[axis];
        match is_whole & is_within(0, cell.0) & is_within(1, cell.1) {
            true => Ok(here),
            false => self.visit(cell),
        }
    }

    #[inline]
    pub fn of(&mut self, cell: Cell) -> Result<u32> {
        match self.numbers[self.scene.site.layout().index(cell)] {
            0 => self.make(cell),
            number => Ok(number - 1),
        }
    }

    #[cold]
    fn make(&mut self, cell: Cell) -> Result<u32> {
        let (site, number) = (&self.scene.site, self.all.len() as u32);
        flood_patch(
            self.scene,
            cell,
            (&mut self.numbers, number + 1),
            &mut self.cells,
        )?;
        let [height, width] = site.scale(cell.0);
        let patch = Patch {
            cell,
            area: self.cells.len() as f64 * height * width,
            corner: [
                cell.0 - cell.0 % self.square[0],
                cell.1 - cell.1 % self.square[1],
            ]
            .map(|at| at as u32),
            is_whole: self.cells.len() == self.square[0] * self.square[1],
            longest_wait: 0.0,
            lost: (self.cells.iter())
                .fold(f64::INFINITY, |first, &cell| site.lost_at(cell).min(first)),
            lost_around: 0.0,
            around: 0..0,
            gates: 0..0,
            area_around: Spread::default(),
        };
        let (people, first) = (0, NO_ONE);
        push(&mut self.rolls, Roll { people, first })?;
        push(&mut self.all, patch).map(|()| number)
    }

    #[cold]
    fn look_around(&mut self, patch: u32) -> Result<()> {
        let (start, cell) = (self.neighbours.len(), self.all[patch as usize].cell);
        let offset = [0, 0];
        push(&mut self.neighbours, Neighbour { patch, offset })?;
        for side in [[-1, 0], [1, 0], [0, -1], [0, 1]] {
            self.add_beyond(start, start, side)?;
        }
        for at in start + 1..self.neighbours.len() {
            let [down, right] = self.neighbours[at].offset;
            self.add_beyond(start, at, [right, down])?;
            self.add_beyond(start, at, [-right, -down])?;
        }
        let (scene, first_gate) = (self.scene, self.gates.len() as u32);
        scene.gates.near(&scene.site, cell, &mut self.found)?;
        extend(&mut self.gates, self.found.iter().copied())?;
        let area_around = Spread::of(&self.neighbours[start..], |near| {
            self.all[near as usize].area
        });
        let lost = self.neighbours[start..]
            .iter()
            .map(|near| self.all[near.patch as usize].lost);
        let lost = lost.fold(f64::INFINITY, f64::min);
        let patch = &mut self.all[patch as usize];
        patch.lost_around = lost;
        patch.around = start as u32..self.neighbours.len() as u32;
        (patch.gates, patch.area_around) = (first_gate..self.gates.len() as u32, area_around);
        Ok(())
    }

    /// Adds the patches that touch one side of the neighbour `at` to the list that begins at `start`.
    fn add_beyond(&mut self, start: usize, at: usize, [down, right]: [i8; 2]) -> Result<()> {
        let (site, from) = (&self.scene.site, self.neighbours[at]);
        let [rows, cols] = square_around(site, self.all[from.patch as usize].cell, self.square);
        let edge = |all: Range<usize>, way: i8| match way {
            0 => all,
            ..0 => all.start..all.start + 1,
            _ => all.end - 1..all.end,
        };
        let offset = [from.offset[0] + down, from.offset[1] + right];
        for row in edge(rows, down) {
            for col in edge(cols.clone(), right) {
                if self.numbers[site.layout().index((row, col))] == from.patch + 1
                    && let Some(next) = site.layout().moved((row, col), [0, down, right])
                    && self.scene.open.holds(next)
                {
                    let patch = self.of(next)?;
                    if !self.neighbours[start..]
                        .iter()
                        .any(|near| near.patch == patch)
                    {
                        push(&mut self.neighbours, Neighbour { patch, offset })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Asks for a patch's neighbours, and for the number of a cell's patch, to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, patch: u32, cell: Cell) {
        prefetch(
            &self.neighbours,
            self.all[patch as usize].around.start as usize,
        );
        prefetch(
            &self.neighbours,
            self.all[patch as usize].around.end as usize,
        );
        prefetch(&self.numbers, self.scene.site.layout().index(cell));
    }

    /// A visited patch itself, and then its neighbours.
    #[inline]
    pub fn around(&self, patch: u32) -> &[Neighbour] {
        let Range { start, end } = self.all[patch as usize].around;
        &self.neighbours[start as usize..end as usize]
    }

    #[inline]
    pub fn gates(&self, patch: u32) -> &[u32] {
        let Range { start, end } = self.all[patch as usize].gates;
        &self.gates[start as usize..end as usize]
    }

    /// The crowd around someone in a patch.
    #[inline]
    pub fn throng(&self, patch: u32) -> Throng {
        let mut people = Spread::of(self.around(patch), |near| {
            self.rolls[near as usize].people.into()
        });
        people.sum -= 1.0;
        let area = self.all[patch as usize].area_around;
        Throng { people, area }
    }

    pub fn density(&self, patch: u32) -> f64 {
        f64::from(self.rolls[patch as usize].people) / self.all[patch as usize].area
    }
}

/// The rows and the columns of the square that a cell lies in.
fn square_around(site: &Site, (row, col): Cell, [tall, wide]: [usize; 2]) -> [Range<usize>; 2] {
    let (floor, top, left) = (
        site.layout().layer_around(row),
        row - row % tall,
        col - col % wide,
    );
    [
        top.max(floor.start)..floor.end.min(top + tall),
        left..site.layout().cols.min(left + wide),
    ]
}

/// Lists the cells of the patch around an open cell, and gives each a mark in place of 0.
pub(super) fn flood_patch(
    Scene { site, open, .. }: &Scene,
    first: Cell,
    (marks, mark): (&mut [u32], u32),
    cells: &mut Vec<Cell>,
) -> Result<()> {
    let (layout, [rows, cols]) = (site.layout(), square_around(site, first, site.square()));
    cells.clear();
    // Most squares have no wall.
    if rows.clone().all(|row| open.holds_run(row, cols.clone())) {
        for row in rows {
            marks[row * layout.cols..][cols.clone()].fill(mark);
            extend(cells, cols.clone().map(|col| (row, col)))?;
        }
        return Ok(());
    }
    marks[layout.index(first)] = mark;
    push(cells, first)?;
    let mut done = 0;
    while let Some(&(row, col)) = cells.get(done) {
        let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        for next in [(up, col), (row + 1, col), (row, left), (row, col + 1)] {
            let is_inside = rows.contains(&next.0) && cols.contains(&next.1);
            if is_inside && marks[layout.index(next)] == 0 && open.holds(next) {
                marks[layout.index(next)] = mark;
                push(cells, next)?;
            }
        }
        done += 1;
    }
    Ok(())
}
