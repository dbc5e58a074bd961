//! How a problem writes its cells.

use gridwave::Cell;

use crate::board::{Board, CellKind, DOORS, GOAL, KEYS, SOURCE, START, fences_of};

pub struct Legend {
    /// Blanks stand between the cells.
    pub spaced: bool,
    /// The symbols of a wall, open ground, the start, the goal and a source, and then of the keys and the doors.
    /// Those that a problem lacks are empty, or left off the end. Without a start and a goal, a route runs from
    /// corner to corner. With no symbols at all, each cell is written as [a sum](Legend::has_sums).
    pub symbols: &'static [&'static str],
}

pub const fn joined(symbols: &'static [&'static str]) -> Legend {
    Legend {
        spaced: false,
        symbols,
    }
}

pub const fn spaced(symbols: &'static [&'static str]) -> Legend {
    Legend {
        spaced: true,
        symbols,
    }
}

/// What a thin wall on each side of a cell adds to its sum.
pub const LEFT: u8 = 1;
pub const ABOVE: u8 = 2;
pub const RIGHT: u8 = 4;
pub const BELOW: u8 = 8;

/// The sum for a cell's thin walls, with those on the map's edge.
pub fn sum_of_walls(board: &Board, cell @ (row, col): Cell) -> u8 {
    let [right, below] = fences_of(board.kind(cell));
    let sides = [
        (LEFT, col == 0 || fences_of(board.kind((row, col - 1)))[0]),
        (ABOVE, row == 0 || fences_of(board.kind((row - 1, col)))[1]),
        (RIGHT, right || col + 1 == board.cols()),
        (BELOW, below || row + 1 == board.size[1]),
    ];
    sides.iter().filter(|side| side.1).map(|side| side.0).sum()
}

impl Legend {
    pub fn symbol(&self, kind: CellKind) -> &'static str {
        self.symbols.get(usize::from(kind)).unwrap_or(&"")
    }

    /// Whether each cell is a number that says which of its sides have a thin wall.
    pub fn has_sums(&self) -> bool {
        self.symbols.is_empty()
    }

    /// The problem's kinds of key and of door.
    pub fn locks(&self) -> impl Iterator<Item = CellKind> {
        KEYS.chain(DOORS).filter(|&kind| self.byte(kind).is_some())
    }

    /// The byte that stands for a kind in a row of symbols, which is `-` for `-1`.
    pub fn byte(&self, kind: CellKind) -> Option<u8> {
        self.symbol(kind).bytes().next()
    }

    /// Those of the start, the goal and a source that the problem has.
    pub fn markers(&self) -> impl DoubleEndedIterator<Item = CellKind> {
        let kinds = [START, GOAL, SOURCE].into_iter();
        kinds.filter(|&kind| self.byte(kind).is_some())
    }
}
