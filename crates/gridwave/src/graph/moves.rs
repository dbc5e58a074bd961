//! How a walker moves, and how a move is priced.

use super::Stencil;
use crate::Result;
use crate::error::check_range;

/// The moves that a walker may make: between squares, hexagons or voxels.
///
/// ```
/// use gridwave::{Corners, Grid, Moves, RouteQuery};
///
/// let grid = Grid::from_rows(&[".#", ".."])?;
/// let king = Moves::EIGHT.corners(Corners::One).diagonal(1.0);
/// assert_eq!(RouteQuery::new(&grid, (0, 0), (1, 1)).moves(king).cost()?, Some(1.0));
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moves {
    kind: Kind,
    corners: Option<Corners>,
    diagonal: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Four,
    Eight,
    Sixteen,
    Any,
    Hex(Hex),
    Six,
    Eighteen,
    TwentySix,
}

impl Moves {
    /// Up, down, left and right.
    pub const FOUR: Self = Self::of(Kind::Four);

    /// The diagonals too. They are √2 long and cut no corner, unless told otherwise.
    pub const EIGHT: Self = Self::of(Kind::Eight);

    /// The knight's moves too, at their true length. Each passes over two cells, which must be open
    /// under any corner rule, and whose costs count as those of its ends do.
    pub const SIXTEEN: Self = Self::of(Kind::Sixteen);

    /// At any angle: the walker is a square one cell wide, which slides in straight lines and never
    /// overlaps a wall. This is the one inexact metric. A field is never above that of eight moves, and
    /// below the true distance only where two fronts meet, by a small part of a cell. A route lists its start, its bends and its goal.
    /// On a map in degrees its legs are straight in longitude and latitude, and enough of them follow a geodesic.
    ///
    /// ```
    /// use gridwave::{Grid, Moves, RouteQuery};
    ///
    /// let route = RouteQuery::new(&Grid::open(4, 5)?, (0, 0), (3, 4)).moves(Moves::ANY).run()?.unwrap();
    /// assert_eq!((route.cells(), route.cost()), (&[(0, 0), (3, 4)][..], 5.0));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub const ANY: Self = Self::of(Kind::Any);

    /// Between the voxels of a stack that share a face.
    pub const SIX: Self = Self::of(Kind::Six);

    /// Between voxels that share a face or an edge, at the true length.
    pub const EIGHTEEN: Self = Self::of(Kind::Eighteen);

    /// Between voxels that share a face, an edge or a corner, at the true length.
    pub const TWENTY_SIX: Self = Self::of(Kind::TwentySix);

    const fn of(kind: Kind) -> Self {
        Self {
            kind,
            corners: None,
            diagonal: None,
        }
    }

    /// The six moves between hexagons, each one cell size long.
    ///
    /// ```
    /// use gridwave::{Distance, Grid, Hex, Moves, Values};
    ///
    /// let grid = Grid::open(2, 3)?;
    /// let field = Distance::new(&grid).sources([(0, 1)]).moves(Moves::hex(Hex::OddR)).run()?;
    /// assert_eq!(field.values(), Values::Int(&[1, 0, 1, 1, 1, 2]));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub const fn hex(layout: Hex) -> Self {
        Self::of(Kind::Hex(layout))
    }

    /// How the hexagons lie, if the moves are between hexagons.
    pub const fn hex_layout(self) -> Option<Hex> {
        match self.kind {
            Kind::Hex(layout) => Some(layout),
            _ => None,
        }
    }

    /// Whether the moves make voxels of a stack. Under any others it is floors, which only links join.
    pub const fn joins_layers(self) -> bool {
        matches!(self.kind, Kind::Six | Kind::Eighteen | Kind::TwentySix)
    }

    /// When a diagonal may pass a wall. A query refuses this with moves that have no diagonals.
    #[must_use]
    pub const fn corners(mut self, corners: Corners) -> Self {
        self.corners = Some(corners);
        self
    }

    /// The length of a diagonal in cells, from 1 to 2. A query takes this with eight moves only, and not on
    /// oblong cells, where a diagonal is the hypotenuse.
    #[must_use]
    pub const fn diagonal(mut self, length: f64) -> Self {
        self.diagonal = Some(length);
        self
    }

    /// How many moves lead out of a cell in the open. At any angle there is no such number.
    pub const fn count(self) -> Option<usize> {
        match self.kind {
            Kind::Four => Some(4),
            Kind::Hex(_) | Kind::Six => Some(6),
            Kind::Eight => Some(8),
            Kind::Sixteen => Some(16),
            Kind::Eighteen => Some(18),
            Kind::TwentySix => Some(26),
            Kind::Any => None,
        }
    }

    pub(crate) fn is_any_angle(self) -> bool {
        self.kind == Kind::Any
    }

    /// The rule that [`Moves::corners`] was given, if any.
    pub const fn corner_rule(self) -> Option<Corners> {
        self.corners
    }

    /// The length that [`Moves::diagonal`] was given, if any.
    pub const fn diagonal_length(self) -> Option<f64> {
        self.diagonal
    }

    /// The walks of these moves. Which options combine with them is checked in `plan/refusals.rs`.
    pub(crate) fn stencil(self) -> Result<Stencil> {
        let corners = self.corners.unwrap_or_default();
        let stencil = match self.kind {
            Kind::Four => Stencil::Four,
            Kind::Eight | Kind::Any => Stencil::Eight(corners),
            Kind::Sixteen => Stencil::Sixteen(corners),
            Kind::Hex(layout) => Stencil::Hex(layout),
            Kind::Six => Stencil::Six,
            Kind::Eighteen => Stencil::Eighteen(corners),
            Kind::TwentySix => Stencil::TwentySix(corners),
        };
        check_range("diagonal", self.diagonal.unwrap_or(1.0), 1.0, 2.0)?;
        Ok(stencil)
    }
}

/// How the rows and columns of a map lie as hexagons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hex {
    /// The odd rows lie half a cell to the right.
    OddR,
    /// The even rows lie half a cell to the right.
    EvenR,
    /// The odd columns lie half a cell down.
    OddQ,
    /// The even columns lie half a cell down.
    EvenQ,
}

/// How long a move takes on a slope, in seconds. Its `run` is its length on the flat and its `rise`
/// its gain in height, both in metres, and `c` is what the cost model gives for a unit of its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Walk {
    /// Tobler's hiking function: 6 × exp(−3.5 × |rise ÷ run + 0.05|) km/h. On a cost map the time is multiplied by `c`.
    Tobler,
    /// The rule of GRASS `r.walk`: 0.72 × run + k × rise, plus `c` × run on a cost map. k is 6 uphill,
    /// 1.9998 downhill, and −1.9998 where rise ÷ run is below −0.2125.
    RWalk,
}

impl Walk {
    /// The formula's own speed on level ground, in metres a second.
    pub const fn level_speed(self) -> f64 {
        match self {
            // This is 6 × exp(−3.5 × 0.05) km/h.
            Walk::Tobler => 1.399_095_034_615_345_7,
            Walk::RWalk => 1.0 / 0.72,
        }
    }
}

/// When a diagonal move may cut a corner. It passes between two side cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Corners {
    /// Both side cells must be open.
    #[default]
    Never,
    /// At least one side cell must be open.
    One,
    /// The side cells don't matter.
    Always,
}

/// How the costs of two cells price the move between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CostModel {
    /// The move's length times the mean of both costs, as in GIS tools.
    #[default]
    Mean,
    /// The move's length times the cost of the cell entered, as in games.
    Enter,
}

/// Which way a distance field is travelled. It matters under [`CostModel::Enter`], on slopes, and with one-way links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Travel {
    /// Each cell holds the cost of going to the sources.
    #[default]
    To,
    /// Each cell holds the cost of coming from the sources.
    From,
}
