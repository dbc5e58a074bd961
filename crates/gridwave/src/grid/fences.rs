//! Putting up and taking down a map's fences.

use super::Grid;
use super::log::Change;
use crate::error::{LARGEST, short};
use crate::graph::{OFFSETS, Stencil, way_of};
use crate::memory::{collect, reserve};
use crate::{Cell, Error, ErrorKind, Fence, Result};

impl Grid {
    /// Puts up a fence between two cells that share a side, as squares or as hexagons. They may be walls. It replaces what
    /// the same crossing cost before, so a one-way fence leaves the way back as it was.
    pub fn fence(&mut self, fence: Fence) -> Result<()> {
        self.add_fences(&[fence])
    }

    /// Puts up many fences, in order. After an error, nothing has changed.
    pub fn add_fences(&mut self, fences: &[Fence]) -> Result<()> {
        let mut changes = Vec::new();
        reserve(&mut changes, 2 * fences.len())?;
        for fence in fences {
            // Adding 0 turns -0 into 0.
            let (from, to, price) = (fence.from(), fence.to(), fence.price() + 0.0);
            let way = self.way_across(from, to)?;
            if !(0.0..=LARGEST).contains(&price) && price != f64::INFINITY {
                let (layout, [price, most]) = (self.terrain().layout, [price, LARGEST].map(short));
                let message = format!(
                    "the fence between {} and {} costs {price}; give a number from 0 to {most}, or infinity",
                    layout.name(from),
                    layout.name(to)
                );
                return Err(layout.blame(from, Error::new(ErrorKind::Cost, message)));
            }
            changes.push((from, Change::Crossing { way, price }));
            if !fence.is_one_way() {
                let way = way_of(OFFSETS[way].map(|by| -by));
                changes.push((to, Change::Crossing { way, price }));
            }
        }
        self.set_crossings(&changes)
    }

    pub(super) fn set_crossings(&mut self, changes: &[(Cell, Change)]) -> Result<()> {
        self.change(changes.iter().copied(), |terrain| {
            let mut crossings = changes.iter().filter_map(|change| change.1.crossing());
            terrain.fences.make_room(terrain.layout, &mut crossings)
        })
    }

    /// Takes down the fence between two cells that share a side, both ways. Returns whether there was one.
    pub fn unfence(&mut self, one: Cell, other: Cell) -> Result<bool> {
        self.way_across(one, other)?;
        let stood = self.fence_cost(one, other) + self.fence_cost(other, one) > 0.0;
        if stood {
            self.fence(Fence::new(one, other).cost(0.0))?;
        }
        Ok(stood)
    }

    /// What a fence adds to the step from one cell to another. It is 0 if there is none, or if they share no side.
    pub fn fence_cost(&self, from: Cell, to: Cell) -> f64 {
        let (layout, fences) = (self.terrain().layout, &self.terrain().fences);
        let way = self
            .has_fences()
            .then(|| self.way_between(from, to))
            .flatten();
        way.map_or(0.0, |way| fences.get(layout.tile_cell(from), way))
    }

    /// Whether the map has any fence.
    pub fn has_fences(&self) -> bool {
        !self.terrain().fences.is_empty()
    }

    /// The fences, in the row order of their first cells. One that differs from its two sides is listed once for each side that charges.
    pub fn fences(&self) -> Result<Vec<Fence>> {
        let layout = self.terrain().layout;
        collect(
            self.terrain()
                .fences
                .crossings(layout)
                .filter_map(|(from, way, price)| {
                    let to = layout.moved(from, [0, OFFSETS[way][0], OFFSETS[way][1]])?;
                    let one_way = self.fence_cost(to, from) != price;
                    (one_way || from < to)
                        .then(|| Fence::new(from, to).cost(price).one_way(one_way))
                }),
        )
    }

    /// The number in [`OFFSETS`] of the step between two cells, if they touch.
    fn way_between(&self, from: Cell, to: Cell) -> Option<usize> {
        let layout = Some(self.terrain().layout).filter(|layout| layout.contains(from))?;
        (OFFSETS.iter()).position(|&[down, right]| layout.moved(from, [0, down, right]) == Some(to))
    }

    /// The same for the cells of a fence. Unless the map has moves of its own, they may yet turn out to be hexagons.
    fn way_across(&self, from: Cell, to: Cell) -> Result<usize> {
        self.check_on_map("fence's first cell", from)?;
        self.check_on_map("fence's second cell", to)?;
        let (at, stencil) = (
            self.terrain().layout.tile_cell(from),
            self.chosen_moves()
                .map(|moves| moves.stencil())
                .transpose()?,
        );
        let shares_a_side = |&way: &usize| match stencil {
            _ if way < 4 => true,
            Some(Stencil::Hex(hex)) => hex.lacking(OFFSETS[way], at.row) >> at.col & 1 == 0,
            stencil => stencil.is_none(),
        };
        self.way_between(from, to)
            .filter(shares_a_side)
            .ok_or_else(|| self.sharing_no_side(from, to, ""))
    }

    /// Refuses moves for which some fence is not on a side.
    #[inline]
    pub(crate) fn check_fences(&self, stencil: Stencil) -> Result<()> {
        match self.terrain().fences.suit(stencil) {
            true => Ok(()),
            false => Err(self.misfit(stencil)),
        }
    }

    #[cold]
    fn misfit(&self, stencil: Stencil) -> Error {
        let layout = self.terrain().layout;
        let is_misfit =
            |&(cell, way, _): &(Cell, usize, f64)| match (stencil, layout.tile_cell(cell)) {
                (Stencil::Hex(hex), at) if way >= 4 => {
                    hex.lacking(OFFSETS[way], at.row) >> at.col & 1 != 0
                }
                _ => way >= 4,
            };
        let (from, way, _) = (self.terrain().fences.crossings(layout).find(is_misfit))
            .expect("the misfits are counted");
        let to = layout
            .moved(from, [0, OFFSETS[way][0], OFFSETS[way][1]])
            .unwrap_or(from);
        self.sharing_no_side(from, to, " with these moves")
            .then(", or give the right ")
            .naming("hex", "")
    }

    fn sharing_no_side(&self, from: Cell, to: Cell, how: &str) -> Error {
        let [one, other] = [from, to].map(|cell| self.terrain().layout.name(cell));
        let message = format!(
            "there is a fence between {one} and {other}, which share no side{how}; put it between neighbours of one layer"
        );
        self.bad_place(from, message)
    }
}
