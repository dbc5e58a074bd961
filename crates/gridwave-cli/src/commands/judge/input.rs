//! The parts that judges' inputs are made of: a line of sizes, and a board of symbols.

use std::io::Read;

use gridwave::{Cell, Grid};

use super::lines::Lines;
use crate::error::{Error, Result, bail, quote};

/// The most that a header alone can make us set aside. Beyond it, memory follows the rows read.
const TRUSTED_CELLS: usize = 1 << 22;

/// How one problem writes its cells.
pub struct Legend {
    /// Blanks stand between the cells.
    pub spaced: bool,
    pub wall: &'static str,
    pub open: u8,
    /// Marks the one cell where the walker starts.
    pub start: Option<u8>,
    /// Marks goals, fires or sources.
    pub mark: Option<u8>,
}

pub struct Board {
    pub grid: Grid,
    /// Row-major: 1 for open, 0 for a wall.
    pub open: Vec<u8>,
    pub start: Option<Cell>,
    pub marks: Vec<Cell>,
    /// The numbers of the lines that hold the first and the last row.
    pub lines: (usize, usize),
}

pub struct Input<R> {
    lines: Lines<R>,
    /// The current row of a spaced board, a byte to a cell.
    symbols: Vec<u8>,
}

impl<R: Read> Input<R> {
    pub fn new(source: R) -> Self {
        Input {
            lines: Lines::new(source),
            symbols: Vec::new(),
        }
    }

    /// A line of whole numbers. Those named `rows` and `cols` must be at least 1.
    pub fn numbers<const N: usize>(&mut self, names: [&str; N]) -> Result<[usize; N]> {
        let wanted = || names.join(" ");
        let Some((number, line)) = self.lines.next()? else {
            bail!(
                "the input ends where a line with \"{}\" should be",
                wanted()
            );
        };
        let misfit = || {
            let (wanted, found) = (wanted(), quote(line));
            Error::new(format!(
                "line {number}: expected \"{wanted}\" in whole numbers from 0 up, but found {found}"
            ))
        };
        let mut words = words(line);
        let mut values = [0; N];
        for (value, name) in values.iter_mut().zip(names) {
            let word = words.next().and_then(|word| str::from_utf8(word).ok());
            *value = word.and_then(|word| word.parse().ok()).ok_or_else(misfit)?;
            if *value == 0 && matches!(name, "rows" | "cols") {
                bail!(
                    "line {number}: {name} is 0, but a map needs at least one row and one column"
                );
            }
        }
        if words.next().is_some() {
            Err(misfit())
        } else {
            Ok(values)
        }
    }

    pub fn board(&mut self, rows: usize, cols: usize, legend: &Legend) -> Result<Board> {
        let mut cells = Cells {
            legend,
            open: Vec::new(),
            start: None,
            marks: Vec::new(),
        };
        cells
            .open
            .try_reserve(rows.saturating_mul(cols).min(TRUSTED_CELLS))?;
        let mut lines = (0, 0);
        for row in 0..rows {
            let Some((number, line)) = self.lines.next()? else {
                bail!(
                    "the input ends after {row} of the {rows} rows that its header promises; correct the header or add the rows"
                );
            };
            lines = (if row == 0 { number } else { lines.0 }, number);
            let on_line = |error: Error| error.within(format_args!("line {number}"));
            let symbols = if legend.spaced {
                legend
                    .unspace(line, row, &mut self.symbols)
                    .map_err(on_line)?;
                &self.symbols
            } else {
                line
            };
            // Symbols come before the length, since a stray one is the likelier cause.
            cells.push_row(row, symbols).map_err(on_line)?;
            if symbols.len() != cols {
                bail!(
                    "line {number}: the row has {} cells, but the header promises {cols}; mend the row, or check the order of the header's sizes",
                    symbols.len()
                );
            }
        }
        let Cells {
            open, start, marks, ..
        } = cells;
        Ok(Board {
            grid: Grid::from_bytes(rows, cols, &open)?,
            open,
            start,
            marks,
            lines,
        })
    }

    /// Refuses anything after the last board.
    pub fn finish(&mut self) -> Result<()> {
        match self.lines.next()? {
            Some((number, _)) => bail!(
                "line {number}: the input goes on past what its header promises; correct the header or remove the rest"
            ),
            None => Ok(()),
        }
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

impl Legend {
    /// The byte that stands for a wall in a row of symbols: `-` for `-1`.
    fn wall_symbol(&self) -> u8 {
        self.wall.as_bytes()[0]
    }

    /// Turns a spaced line into a byte for each cell.
    fn unspace(&self, line: &[u8], row: usize, symbols: &mut Vec<u8>) -> Result<()> {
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
        for word in words(line) {
            if !matches!(word, [b'0'..=b'9']) && word != self.wall.as_bytes() {
                return Err(self.stranger(word, (row, symbols.len())));
            }
            symbols.push(word[0]);
        }
        Ok(())
    }

    fn stranger(&self, symbol: &[u8], (row, col): Cell) -> Error {
        let others = [Some(self.open), self.start, self.mark]
            .into_iter()
            .flatten();
        let others: String = others
            .map(|symbol| format!(" {}", char::from(symbol)))
            .collect();
        let between = if self.spaced {
            "with spaces"
        } else {
            "with nothing"
        };
        Error::new(format!(
            "cell ({row}, {col}) is {}, but this problem's cells are {}{others}, {between} between them",
            quote(symbol),
            self.wall
        ))
    }
}

/// A board while its rows come in.
struct Cells<'a> {
    legend: &'a Legend,
    open: Vec<u8>,
    start: Option<Cell>,
    marks: Vec<Cell>,
}

impl Cells<'_> {
    fn push_row(&mut self, row: usize, symbols: &[u8]) -> Result<()> {
        const RUN: usize = 64;
        let (wall, open) = (self.legend.wall_symbol(), self.legend.open);
        let plain = |symbol: u8| (symbol == wall) | (symbol == open);
        self.open.try_reserve(symbols.len())?;
        self.open
            .extend(symbols.iter().map(|&symbol| u8::from(symbol != wall)));
        for (index, run) in symbols.chunks(RUN).enumerate() {
            // `fold` is vectorised where `all` is not, and most runs hold no marker.
            if run.iter().fold(true, |all, &symbol| all & plain(symbol)) {
                continue;
            }
            for (col, &symbol) in (index * RUN..)
                .zip(run)
                .filter(|&(_, &symbol)| !plain(symbol))
            {
                self.push_marker(symbol, (row, col))?;
            }
        }
        Ok(())
    }

    fn push_marker(&mut self, symbol: u8, cell: Cell) -> Result<()> {
        if Some(symbol) == self.legend.mark {
            self.marks.try_reserve(1)?;
            self.marks.push(cell);
        } else if Some(symbol) != self.legend.start {
            return Err(self.legend.stranger(&[symbol], cell));
        } else if let Some(first) = self.start.replace(cell) {
            bail!(
                "a second start {} at {cell:?}, after the one at {first:?}; keep only one",
                quote([symbol])
            );
        }
        Ok(())
    }
}
