//! How a problem writes its cells.

use crate::board::{CellKind, GOAL, SOURCE, START};

pub struct Legend {
    /// Blanks stand between the cells.
    pub spaced: bool,
    /// The symbols of a wall, open ground, the start, the goal and a source. Those that a problem
    /// lacks are empty. Without a start and a goal, a route runs from corner to corner.
    pub symbols: [&'static str; 5],
}

pub const fn joined(symbols: [&'static str; 5]) -> Legend {
    Legend {
        spaced: false,
        symbols,
    }
}

pub const fn spaced(symbols: [&'static str; 5]) -> Legend {
    Legend {
        spaced: true,
        symbols,
    }
}

impl Legend {
    pub fn symbol(&self, kind: CellKind) -> &'static str {
        self.symbols[usize::from(kind)]
    }

    /// The byte that stands for a kind in a row of symbols, which is `-` for `-1`.
    pub fn byte(&self, kind: CellKind) -> Option<u8> {
        self.symbol(kind).bytes().next()
    }

    /// The problem's kinds of cell that are neither wall nor open ground.
    pub fn markers(&self) -> impl DoubleEndedIterator<Item = CellKind> {
        let kinds = [START, GOAL, SOURCE].into_iter();
        kinds.filter(|&kind| self.byte(kind).is_some())
    }
}
