//! How a problem writes its cells.

use crate::board::{CellKind, GOAL, OPEN, SOURCE, START, WALL};

pub struct Legend {
    /// Blanks stand between the cells.
    pub spaced: bool,
    pub wall: &'static str,
    pub open: u8,
    /// Without these two, a route runs from corner to corner.
    pub start: Option<u8>,
    pub goal: Option<u8>,
    pub source: Option<u8>,
}

impl Legend {
    pub const fn joined(wall: &'static str, open: u8) -> Self {
        Legend {
            spaced: false,
            wall,
            open,
            start: None,
            goal: None,
            source: None,
        }
    }

    pub const fn spaced(wall: &'static str, open: u8) -> Self {
        Legend {
            spaced: true,
            ..Legend::joined(wall, open)
        }
    }

    /// The byte that stands for a wall in a row of symbols: `-` for `-1`.
    pub fn wall_symbol(&self) -> u8 {
        self.wall.as_bytes()[0]
    }

    /// Each kind that is neither wall nor open ground, with its symbol.
    pub fn markers(&self) -> impl Iterator<Item = (CellKind, u8)> {
        [
            (START, self.start),
            (GOAL, self.goal),
            (SOURCE, self.source),
        ]
        .into_iter()
        .filter_map(|(kind, symbol)| Some((kind, symbol?)))
    }

    pub fn write_row(&self, cells: &[CellKind], text: &mut String) {
        for (col, &kind) in cells.iter().enumerate() {
            if self.spaced && col > 0 {
                text.push(' ');
            }
            match kind {
                WALL => text.push_str(self.wall),
                OPEN => text.push(self.open.into()),
                _ => {
                    let marker = self.markers().find(|marker| marker.0 == kind);
                    text.push(marker.map_or(self.open, |marker| marker.1).into());
                }
            }
        }
        text.push('\n');
    }
}
