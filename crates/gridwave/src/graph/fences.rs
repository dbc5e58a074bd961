//! Thin walls between cells.

use super::{Bits, Graph, Hex, Layout, OFFSETS, Offset, SIDE, Stencil, TileCell, ones};
use crate::hashing::{Table, reserve_entries};
use crate::memory::{copied, zeroed};
use crate::{Cell, Result};

/// A thin wall between two cells that share a side: a railing, a river's bank, or a door that opens one way.
///
/// ```
/// use gridwave::{Fence, Grid, RouteQuery};
///
/// let mut grid = Grid::open(2, 2)?;
/// grid.fence(Fence::new((0, 0), (0, 1)).one_way(true))?;
/// assert_eq!(RouteQuery::new(&grid, (0, 0), (0, 1)).cost()?, Some(3.0));
/// assert_eq!(RouteQuery::new(&grid, (0, 1), (0, 0)).cost()?, Some(1.0));
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fence {
    ends: [Cell; 2],
    price: f64,
    one_way: bool,
}

impl Fence {
    /// A fence that neither walkers nor fire can cross.
    pub fn new(from: Cell, to: Cell) -> Self {
        Self {
            ends: [from, to],
            price: f64::INFINITY,
            one_way: false,
        }
    }

    /// What crossing adds to a move, 0 or more. Fire crosses at once unless it is +∞.
    #[must_use]
    pub fn cost(self, price: f64) -> Self {
        Self { price, ..self }
    }

    /// Lets it act only on the way from its first cell to its second.
    #[must_use]
    pub fn one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    /// Its first cell.
    pub fn from(&self) -> Cell {
        self.ends[0]
    }

    /// Its second cell.
    pub fn to(&self) -> Cell {
        self.ends[1]
    }

    /// Its [cost](Fence::cost).
    pub fn price(&self) -> f64 {
        self.price
    }

    /// Whether it acts only on the way from its first cell to its second.
    pub fn is_one_way(&self) -> bool {
        self.one_way
    }
}

const HEXES: [Hex; 4] = [Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ];

/// The number of an offset in [`OFFSETS`].
#[inline(always)]
pub(crate) fn way_of([down, right]: Offset) -> usize {
    [4, 0, 5, 1, usize::MAX, 2, 6, 3, 7][(3 * down + right + 4) as usize]
}

/// A map's fences, as what each *crossing* costs: the step out of a cell by one of [`OFFSETS`]. Only hexagons
/// share a side with a diagonal neighbour.
#[derive(Debug, Default)]
pub(crate) struct Fences {
    /// A bit for each cell, in each [`plane`]. Each is empty until it is needed.
    planes: Vec<Vec<Bits>>,
    /// The prices of the crossings that have one, by their [`key`].
    prices: Table<u64, f64>,
    /// For each tile, how many ends of crossings that are not free lie in it, or in one of the eight around it.
    near: Vec<u16>,
    /// How many there are in all, and how many fences differ from their two sides.
    count: usize,
    lopsided: usize,
    /// How many crossings join cells that share no side under each of [`HEXES`], and as squares.
    misfits: [usize; 5],
}

/// Where the crossings by one way are marked that are shut, or else that have a price. A wave that runs against the way
/// of travel pays for the reverse of each step, and has planes of its own.
#[inline(always)]
fn plane(is_shut: bool, is_backward: bool, way: usize) -> usize {
    16 * usize::from(!is_shut) + 8 * usize::from(is_backward) + way
}

const PLANES: usize = 32;

#[inline(always)]
fn key(at: TileCell, is_backward: bool, way: usize) -> u64 {
    (at.tile as u64) << 12 | ((at.row * SIDE + at.col) * 16 + plane(true, is_backward, way)) as u64
}

fn reverse(way: usize) -> usize {
    way_of(OFFSETS[way].map(|by| -by))
}

impl Fences {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub fn are_near(&self, tile: usize) -> bool {
        self.near.get(tile).is_some_and(|&count| count > 0)
    }

    /// Whether some fence can be crossed for a price.
    #[inline(always)]
    pub fn has_prices(&self) -> bool {
        !self.prices.is_empty()
    }

    /// Whether each fence is the same from both sides.
    #[inline(always)]
    pub fn are_mutual(&self) -> bool {
        self.lopsided == 0
    }

    /// Whether each fence lies on a side of the cells that these moves join.
    #[inline]
    pub fn suit(&self, stencil: Stencil) -> bool {
        let hex = HEXES.iter().position(|&hex| stencil == Stencil::Hex(hex));
        self.misfits[hex.unwrap_or(HEXES.len())] == 0
    }

    #[inline(always)]
    fn marks(&self, plane: usize) -> Option<&[Bits]> {
        self.planes
            .get(plane)
            .map(Vec::as_slice)
            .filter(|marks| !marks.is_empty())
    }

    /// What a walker pays for a crossing.
    #[inline]
    pub fn get(&self, at: TileCell, way: usize) -> f64 {
        self.price(at, false, way)
    }

    #[inline]
    fn price(&self, at: TileCell, is_backward: bool, way: usize) -> f64 {
        let is_marked = |is_shut| {
            self.marks(plane(is_shut, is_backward, way))
                .is_some_and(|marks| at.is_set(marks))
        };
        match (is_marked(true), is_marked(false)) {
            (true, _) => f64::INFINITY,
            (_, true) => self.prices[&key(at, is_backward, way)],
            _ => 0.0,
        }
    }

    /// Allocates all that setting these crossings needs, so that [`Fences::set`] cannot fail.
    pub fn make_room(
        &mut self,
        layout: Layout,
        crossings: &mut dyn Iterator<Item = (usize, f64)>,
    ) -> Result<()> {
        if self.near.is_empty() {
            self.near = zeroed(layout.tiles())?;
            self.planes.resize(PLANES, Vec::new());
        }
        let mut priced = 0;
        for (way, price) in crossings.filter(|crossing| crossing.1 > 0.0) {
            for (is_backward, way) in [(false, way), (true, reverse(way))] {
                let marks = &mut self.planes[plane(price == f64::INFINITY, is_backward, way)];
                if marks.is_empty() {
                    *marks = zeroed(layout.tiles())?;
                }
                priced += usize::from(price.is_finite());
            }
        }
        reserve_entries(&mut self.prices, priced)
    }

    /// Sets what a crossing between two cells of the map costs.
    pub fn set(&mut self, layout: Layout, cell: Cell, way: usize, price: f64) {
        let (at, offset @ [down, right]) = (layout.tile_cell(cell), OFFSETS[way]);
        let other = layout.moved(cell, [0, down, right]);
        let other = layout.tile_cell(other.expect("a fence has two cells"));
        let (old, back) = (self.get(at, way), self.get(other, reverse(way)));
        self.lopsided = self.lopsided + usize::from(price != back) - usize::from(old != back);
        let more = i16::from(price > 0.0) - i16::from(old > 0.0);
        self.count = self.count.wrapping_add_signed(more.into());
        for (number, count) in self.misfits.iter_mut().enumerate().filter(|_| way >= 4) {
            let lacks = |hex: &Hex| hex.lacking(offset, at.row) >> at.col & 1 != 0;
            if HEXES.get(number).is_none_or(lacks) {
                *count = count.wrapping_add_signed(more.into());
            }
        }
        for (at, is_backward, way) in [(at, false, way), (other, true, reverse(way))] {
            let has_price = price > 0.0 && price < f64::INFINITY;
            for (is_shut, is_marked) in [(true, price == f64::INFINITY), (false, has_price)] {
                let marks = &mut self.planes[plane(is_shut, is_backward, way)];
                if !marks.is_empty() {
                    at.set(marks, is_marked);
                }
            }
            match has_price {
                true => self.prices.insert(key(at, is_backward, way), price),
                false => self.prices.remove(&key(at, is_backward, way)),
            };
            for tile in layout.tiles_around(at.tile) {
                self.near[tile] = self.near[tile].wrapping_add_signed(more);
            }
        }
    }

    /// Each crossing that is not free, in row order, with the way and the price.
    pub fn crossings(&self, layout: Layout) -> impl Iterator<Item = (Cell, usize, f64)> {
        let rows = (0..layout.rows).take_while(|_| !self.is_empty());
        let lines = rows.flat_map(move |row| layout.tiles_of_row(row).map(move |tile| (tile, row)));
        lines
            .filter(|line| self.are_near(line.0))
            .flat_map(move |(tile, row)| {
                let row = layout.row_in_tile(row);
                let marked = (self.planes.iter().filter_map(|marks| marks.get(tile)))
                    .fold(0, |all, bits| all | bits[row]);
                let ways = ones(marked.into()).flat_map(|col| (0..8).map(move |way| (col, way)));
                ways.filter_map(move |(col, way)| {
                    let at = TileCell { tile, row, col };
                    let price = self.get(at, way);
                    (price > 0.0).then(|| (layout.cell(at), way, price))
                })
            })
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let planes = self.planes.iter().map(|marks| copied(marks));
        let mut copy = Self {
            planes: planes.collect::<Result<_>>()?,
            prices: Table::default(),
            near: copied(&self.near)?,
            ..*self
        };
        reserve_entries(&mut copy.prices, self.prices.len())?;
        copy.prices.extend(&self.prices);
        Ok(copy)
    }
}

impl<'a> Graph<'a> {
    /// The cells that the wave can't leave by one of [`OFFSETS`], for a fence. `None` if there is none.
    #[inline(always)]
    pub fn shut_by_fences(&self, way: usize) -> Option<&'a [Bits]> {
        self.terrain
            .fences
            .marks(plane(true, self.metric.is_backward, way))
    }

    /// Those that it must pay to leave.
    #[inline(always)]
    pub fn charged_by_fences(&self, way: usize) -> Option<&'a [Bits]> {
        let marks = self
            .terrain
            .fences
            .marks(plane(false, self.metric.is_backward, way));
        marks.filter(|_| self.metric.weights.per_toll > 0.0)
    }

    /// What a fence adds to the wave's step out of a cell.
    #[inline]
    pub fn fence_toll(&self, at: TileCell, way: usize) -> f64 {
        match self.terrain.fences.price(at, self.metric.is_backward, way) {
            f64::INFINITY => f64::INFINITY,
            price => price * self.metric.weights.per_toll,
        }
    }
}
