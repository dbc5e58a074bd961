//! Reads a row in which each cell is the sum for its thin walls.

use super::tokens;
use crate::Result;
use crate::board::{Board, fenced};
use crate::error::{bail, quote};
use crate::legend::{ABOVE, BELOW, LEFT, RIGHT, sum_of_walls};

/// The line must have a word for each column. The map's edge is a wall, whatever the sums say.
pub fn push(board: &mut Board, row: usize, line: &[u8]) -> Result<()> {
    let [_, rows, cols] = board.size;
    board.cells.try_reserve(cols)?;
    for (col, word) in tokens(line).enumerate() {
        let sum = match *word {
            [digit @ b'0'..=b'9'] => digit - b'0',
            [b'1', digit @ b'0'..=b'5'] => 10 + digit - b'0',
            _ => bail!(
                "cell ({row}, {col}) is {}, but this problem's cells are 0 to 15, with spaces between them",
                quote(word)
            ),
        };
        let has = |side: u8| sum & side != 0;
        board.cells.push(fenced([
            has(RIGHT) && col + 1 < cols,
            has(BELOW) && row + 1 < rows,
        ]));
        let differences = sum ^ sum_of_walls(board, (row, col));
        let earlier = [
            (LEFT, col.checked_sub(1).map(|col| (row, col))),
            (ABOVE, row.checked_sub(1).map(|row| (row, col))),
        ];
        for (side, other) in earlier {
            if let Some(other) = other.filter(|_| differences & side != 0) {
                bail!(
                    "only one of the cells {other:?} and ({row}, {col}) has the wall between them; give it to both, or to neither"
                );
            }
        }
    }
    Ok(())
}
