//! Thin walls between cells.

use super::sparse::{Sparse, reserve_entries};
use super::{Bits, Hex, Layout, OFFSETS, Offset, SIDE, Stencil, TileCell, ones};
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
    /// For each way, the cells that can't be left by it. Each list is empty until it is needed.
    pub(super) shut: [Vec<Bits>; 8],
    /// The cells with a crossing that has a price, and those prices.
    pub(super) priced: Vec<Bits>,
    prices: Sparse<f64>,
    /// How many crossings are not free, and how many fences differ from their two sides.
    count: usize,
    lopsided: usize,
    /// How many crossings join cells that share no side under each of [`HEXES`], and as squares.
    misfits: [usize; 5],
}

fn key(at: TileCell, way: usize) -> u64 {
    (at.tile as u64) << 11 | ((at.row * SIDE + at.col) * 8 + way) as u64
}

fn is_marked(marks: &[Bits], at: TileCell) -> bool {
    !marks.is_empty() && at.is_set(marks)
}

impl Fences {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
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

    #[inline]
    pub fn get(&self, at: TileCell, way: usize) -> f64 {
        if is_marked(&self.shut[way], at) {
            f64::INFINITY
        } else if is_marked(&self.priced, at) {
            self.prices.get(&key(at, way)).copied().unwrap_or(0.0)
        } else {
            0.0
        }
    }

    /// Allocates all that setting these crossings needs, so that [`Fences::set`] cannot fail.
    pub fn make_room(
        &mut self,
        layout: Layout,
        crossings: &mut dyn Iterator<Item = (usize, f64)>,
    ) -> Result<()> {
        let mut priced = 0;
        for (way, price) in crossings.filter(|crossing| crossing.1 > 0.0) {
            let marks = match price {
                f64::INFINITY => &mut self.shut[way],
                _ => &mut self.priced,
            };
            if marks.is_empty() {
                *marks = zeroed(layout.tiles())?;
            }
            priced += usize::from(price.is_finite());
        }
        reserve_entries(&mut self.prices, priced)
    }

    /// Sets what a crossing between two cells of the map costs.
    pub fn set(&mut self, layout: Layout, cell: Cell, way: usize, price: f64) {
        let (at, offset @ [down, right]) = (layout.tile_cell(cell), OFFSETS[way]);
        let other = layout.moved(cell, [0, down, right]);
        let other = layout.tile_cell(other.expect("a fence has two cells"));
        let (old, back) = (self.get(at, way), self.get(other, way_of([-down, -right])));
        self.lopsided = self.lopsided + usize::from(price != back) - usize::from(old != back);
        let recount = |count: usize| count + usize::from(price > 0.0) - usize::from(old > 0.0);
        self.count = recount(self.count);
        for (number, count) in self.misfits.iter_mut().enumerate().filter(|_| way >= 4) {
            let lacks = |hex: &Hex| hex.lacking(offset, at.row) >> at.col & 1 != 0;
            if HEXES.get(number).is_none_or(lacks) {
                *count = recount(*count);
            }
        }
        if !self.shut[way].is_empty() {
            at.set(&mut self.shut[way], price == f64::INFINITY);
        }
        match price > 0.0 && price < f64::INFINITY {
            true => self.prices.insert(key(at, way), price),
            false => self.prices.remove(&key(at, way)),
        };
        if !self.priced.is_empty() {
            let has_price = (0..8).any(|way| self.prices.contains_key(&key(at, way)));
            at.set(&mut self.priced, has_price);
        }
    }

    /// Each crossing that is not free, in row order, with the way and the price.
    pub fn crossings(&self, layout: Layout) -> impl Iterator<Item = (Cell, usize, f64)> {
        let rows = (0..layout.rows).take_while(|_| !self.is_empty());
        let lines = rows.flat_map(move |row| layout.tiles_of_row(row).map(move |tile| (tile, row)));
        lines.flat_map(move |(tile, row)| {
            let row = layout.row_in_tile(row);
            let all = self.shut.iter().chain([&self.priced]);
            let marked =
                (all.filter_map(|marks| marks.get(tile))).fold(0, |all, bits| all | bits[row]);
            let ways = ones(marked.into()).flat_map(|col| (0..8).map(move |way| (col, way)));
            ways.filter_map(move |(col, way)| {
                let at = TileCell { tile, row, col };
                let price = self.get(at, way);
                (price > 0.0).then(|| (layout.cell(at), way, price))
            })
        })
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let mut copy = Self {
            shut: Default::default(),
            priced: copied(&self.priced)?,
            prices: Sparse::default(),
            ..*self
        };
        for (copy, marks) in copy.shut.iter_mut().zip(&self.shut) {
            *copy = copied(marks)?;
        }
        reserve_entries(&mut copy.prices, self.prices.len())?;
        copy.prices.extend(&self.prices);
        Ok(copy)
    }
}
