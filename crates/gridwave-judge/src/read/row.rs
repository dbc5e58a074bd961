//! Turns the lines of a board into its cells.

use gridwave::Cell;

use crate::board::{Board, CellKind, GOAL, OPEN, SOURCE, START, WALL};
use crate::error::{bail, quote};
use crate::legend::Legend;
use crate::{Error, Problem, Result};

/// The symbols that are searched for markers at once.
const RUN: usize = 64;

/// The parts of a text between blanks, which is how judges read and compare.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// A board while its rows come in.
pub struct Rows<'a> {
    legend: &'a Legend,
    has_header: bool,
    board: &'a mut Board,
    /// The current row of a spaced board, a byte to a cell.
    symbols: Vec<u8>,
    /// Where each kind of marker was found.
    seen: [Option<Cell>; 5],
}

impl<'a> Rows<'a> {
    pub fn new(problem: &'a Problem, board: &'a mut Board) -> Self {
        Rows {
            legend: &problem.legend,
            has_header: !problem.header.is_empty(),
            board,
            symbols: Vec::new(),
            seen: [None; 5],
        }
    }

    pub fn push(&mut self, row: usize, line: &[u8]) -> Result<()> {
        if self.legend.has_sums() {
            self.check_length(tokens(line).count())?;
            return super::sums::push(self.board, row, line);
        } else if !self.legend.spaced {
            return self.push_symbols(row, line);
        }
        let mut symbols = std::mem::take(&mut self.symbols);
        self.strip_spaces(row, line, &mut symbols)?;
        self.push_symbols(row, &symbols)?;
        self.symbols = symbols;
        Ok(())
    }

    /// Turns a spaced line into a byte for each cell.
    fn strip_spaces(&self, row: usize, line: &[u8], symbols: &mut Vec<u8>) -> Result<()> {
        symbols.clear();
        symbols.try_reserve(line.len() / 2 + 1)?;
        // The usual row, single characters between single spaces, is read without a branch.
        let (pairs, last) = line.as_chunks::<2>();
        let pairs = pairs.iter().map(|pair| u16::from_le_bytes(*pair));
        let digit_then_space = |pair: u16| pair & 0xfff0 == u16::from_le_bytes(*b"0 ");
        if let [last @ b'0'..=b'9'] = last
            && pairs
                .clone()
                .fold(true, |all, pair| all & digit_then_space(pair))
        {
            symbols.extend(pairs.map(|pair| pair as u8));
            symbols.push(*last);
            return Ok(());
        }
        let wall = self.legend.symbol(WALL).as_bytes();
        for word in tokens(line) {
            if !matches!(word, [b'0'..=b'9']) && word != wall {
                return Err(self.unknown_symbol(word, (row, symbols.len())));
            }
            symbols.push(word[0]);
        }
        Ok(())
    }

    fn push_symbols(&mut self, row: usize, symbols: &[u8]) -> Result<()> {
        let [wall, open] = [WALL, OPEN].map(|kind| self.legend.symbol(kind).as_bytes()[0]);
        let source = self.legend.byte(SOURCE);
        let plain = |symbol: u8| (symbol == wall) | (symbol == open);
        let first = self.board.cells.len();
        self.board.cells.try_reserve(symbols.len())?;
        let cells = symbols.iter().map(|&symbol| CellKind::from(symbol != wall));
        self.board.cells.extend(cells);
        for (index, run) in symbols.chunks(RUN).enumerate() {
            // `fold` is vectorised where `all` is not, and most runs hold no marker.
            if run.iter().fold(true, |all, &symbol| all & plain(symbol)) {
                continue;
            }
            for (col, &symbol) in (index * RUN..).zip(run).filter(|cell| !plain(*cell.1)) {
                self.board.cells[first + col] = match source == Some(symbol) {
                    true => SOURCE,
                    false => self.marker(symbol, (row, col))?,
                };
            }
        }
        // Symbols come before the length, since a stray one is the likelier cause.
        self.check_length(symbols.len())
    }

    fn check_length(&self, len: usize) -> Result<()> {
        match self.board.cols() {
            cols if cols == len => Ok(()),
            cols if self.has_header => bail!(
                "the row has {len} cells, but the header promises {cols}; mend the row, or check the order of the header's sizes"
            ),
            cols => bail!("the row has {len} cells, but this problem's have {cols}; mend the row"),
        }
    }

    /// The kind of a key or a door, or else of the start or the goal, of which there may be only one.
    fn marker(&mut self, symbol: u8, cell: Cell) -> Result<CellKind> {
        let is_its = |&kind: &CellKind| self.legend.byte(kind) == Some(symbol);
        if let Some(kind) = self.legend.locks().find(is_its) {
            return Ok(kind);
        }
        // If the start and the goal have one symbol, the start comes first.
        let is_seen = |&kind: &CellKind| self.seen[usize::from(kind)].is_some();
        let Some(kind) = self.legend.markers().filter(is_its).min_by_key(is_seen) else {
            return Err(self.unknown_symbol(&[symbol], cell));
        };
        if let Some(first) = self.seen[usize::from(kind)].replace(cell) {
            if self.legend.symbol(START) == self.legend.symbol(GOAL) {
                bail!(
                    "a third end {} at {}; keep only two",
                    quote([symbol]),
                    self.board.name(cell)
                );
            }
            let name = if kind == START { "start" } else { "goal" };
            let [cell, first] = [cell, first].map(|cell| self.board.name(cell));
            let symbol = quote([symbol]);
            bail!("a second {name} {symbol} at {cell}, after the one at {first}; keep only one");
        }
        Ok(kind)
    }

    fn unknown_symbol(&self, symbol: &[u8], cell: Cell) -> Error {
        let legend = self.legend;
        let known = Vec::from_iter(
            legend
                .symbols
                .iter()
                .copied()
                .filter(|each| !each.is_empty()),
        );
        Error::Input(format!(
            "cell {} is {}, but this problem's cells are {}, with {} between them",
            self.board.name(cell),
            quote(symbol),
            known.join(" "),
            if legend.spaced { "spaces" } else { "nothing" }
        ))
    }
}
