//! An explanation is a sentence, and maps with a label in each cell.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;

use gridwave::{Cell, Route};

use crate::board::{SOURCE, WALL};
use crate::{Board, Result};

/// The explanation of one board, while it is written.
pub struct Page<'a> {
    pub board: &'a Board,
    pub has_maps: bool,
    pub out: &'a mut dyn Write,
}

impl Page<'_> {
    pub fn say(&mut self, sentence: impl Display) -> Result<()> {
        Ok(writeln!(self.out, "{sentence}")?)
    }

    /// Draws the board in columns. A cell without a label is `#` or `.`.
    pub fn draw(&mut self, caption: &str, label: &dyn Fn(Cell) -> Option<String>) -> Result<()> {
        if !self.has_maps {
            return Ok(());
        }
        let board = self.board;
        let text = |index: usize| {
            let plain = if board.cells[index] == WALL { "#" } else { "." };
            label(board.cell(index)).unwrap_or_else(|| plain.into())
        };
        let widths = (0..board.cell_count()).map(|index| text(index).len());
        let width = widths.max().unwrap_or(0);
        writeln!(self.out, "\n{caption}:")?;
        for index in 0..board.cell_count() {
            let [layer, row, col] = board.position(index);
            if board.size[0] > 1 && (row, col) == (0, 0) {
                writeln!(self.out, "layer {layer}")?;
            }
            let end = if col + 1 == board.cols() { "\n" } else { "" };
            write!(self.out, "  {:>width$}{end}", text(index))?;
        }
        Ok(())
    }

    /// Numbers the cells of a route from `first`. Off the route, a source shows as `source`.
    pub fn draw_route(&mut self, route: &Route, first: usize, source: &str) -> Result<()> {
        let (board, steps) = (self.board, numbered(route.cells())?);
        let mut caption = format!("The route, counted from {first}");
        if !route.broken().is_empty() {
            caption += ", with # before a broken wall";
        }
        if route.jumps() > 0 {
            caption += ", with ^ where a jump lands";
        }
        self.draw(&caption, &|cell| {
            let kind = board.kind(cell);
            let Some(&step) = steps.get(&cell) else {
                return (kind == SOURCE).then(|| source.into());
            };
            let mark = match kind {
                WALL => "#",
                _ if step > 0 && route.jump_steps().binary_search(&(step - 1)).is_ok() => "^",
                _ => "",
            };
            Some(format!("{mark}{}", first + step))
        })
    }
}

/// The index at which each cell first comes in a list.
pub fn numbered(cells: &[Cell]) -> Result<HashMap<Cell, usize>> {
    let mut steps = HashMap::new();
    steps.try_reserve(cells.len())?;
    steps.extend(cells.iter().copied().zip(0..cells.len()).rev());
    Ok(steps)
}

/// "1 step", "2 steps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
