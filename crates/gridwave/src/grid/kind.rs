//! What a map stands for, and the defaults that follow from that.

use super::Grid;
use crate::{Error, Moves, Result, Walk};

/// What a map stands for. Four moves would make a distance on real ground up to 41% too long, so
/// there the default is eight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MapKind {
    /// A game's level or a puzzle, in its own units. Every new [`Grid`] is one.
    #[default]
    Board,
    /// Numbers that don't say how large a cell is. [`Grid::set_cell_size`] makes it a board.
    Array,
    /// A drawing that doesn't say how large a pixel is. [`Grid::set_cell_size`] makes it a plan.
    Image,
    /// A drawing to scale.
    Plan,
    /// A piece of the earth, or a robot's map of its surroundings.
    Ground,
}

impl Grid {
    /// What the map stands for.
    pub fn kind(&self) -> MapKind {
        self.kind
    }

    /// Says what the map stands for, which decides its [default moves](Grid::default_moves).
    ///
    /// ```
    /// use gridwave::{Grid, MapKind, RouteQuery};
    ///
    /// let mut meadow = Grid::open(2, 2)?;
    /// meadow.set_kind(MapKind::Ground);
    /// assert_eq!(RouteQuery::new(&meadow, (0, 0), (1, 1)).cost()?, Some(2_f64.sqrt()));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn set_kind(&mut self, kind: MapKind) {
        self.kind = kind;
    }

    /// The moves of a query that names none: eight on a plan, on ground and on a building's floors, and
    /// else four. A stack that could be floors or voxels has no default.
    pub fn default_moves(&self) -> Result<Moves> {
        self.default_moves_with(None)
    }

    /// The same for a query that may have a [`Walk`], with which any map is ground.
    pub fn default_moves_with(&self, walk: Option<Walk>) -> Result<Moves> {
        if self.is_stack() && !self.has_floors && self.terrain().links.is_empty() {
            let complaint = "must be given for a stack with no links: 6, 18 or 26 for voxels, or 4 or 8 for separate floors";
            return Err(Error::in_option("moves", complaint));
        }
        let is_real = matches!(self.kind, MapKind::Plan | MapKind::Ground) || self.has_floors;
        Ok(match is_real || walk.is_some() {
            true => Moves::EIGHT,
            false => Moves::FOUR,
        })
    }
}
