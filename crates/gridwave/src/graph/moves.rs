//! How a walker moves, and how a move is priced.

use super::Stencil;
use crate::error::check_range;
use crate::{Error, Result};

/// The moves that a walker may make: four straight ones, or eight with the diagonals.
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
    eight: bool,
    corners: Option<Corners>,
    diagonal: Option<f64>,
}

impl Moves {
    /// Up, down, left and right. This is the default.
    pub const FOUR: Self = Self {
        eight: false,
        corners: None,
        diagonal: None,
    };

    /// The diagonals too. They are √2 long and cut no corner, unless told otherwise.
    pub const EIGHT: Self = Self {
        eight: true,
        ..Self::FOUR
    };

    /// When a diagonal may pass a wall. A query refuses this with four moves.
    #[must_use]
    pub const fn corners(self, corners: Corners) -> Self {
        Self {
            corners: Some(corners),
            ..self
        }
    }

    /// The length of a diagonal in cells, from 1 to 2. A query refuses this with four moves, and on
    /// oblong cells, where a diagonal is the hypotenuse.
    #[must_use]
    pub const fn diagonal(self, length: f64) -> Self {
        Self {
            diagonal: Some(length),
            ..self
        }
    }

    pub(super) fn diagonal_length(self) -> Option<f64> {
        self.diagonal
    }

    /// Checks the options, and gives the moves that they describe.
    pub(crate) fn stencil(self) -> Result<Stencil> {
        for (option, given) in [
            ("corners", self.corners.is_some()),
            ("diagonal", self.diagonal.is_some()),
        ] {
            if given && !self.eight {
                return Err(Error::in_option(option, "applies to diagonals only; set ")
                    .naming("moves", " to 8, or leave it out"));
            }
        }
        check_range("diagonal", self.diagonal.unwrap_or(1.0), 1.0, 2.0)?;
        Ok(match self.eight {
            true => Stencil::Eight(self.corners.unwrap_or_default()),
            false => Stencil::Four,
        })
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

/// Which way a distance field is travelled. It matters under [`CostModel::Enter`] only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Travel {
    /// Each cell holds the cost of going to the sources.
    #[default]
    To,
    /// Each cell holds the cost of coming from the sources.
    From,
}
