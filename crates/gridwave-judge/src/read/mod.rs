//! Reads an input, a board at a time. It may exceed the problem's limits.

mod lines;
mod row;
mod sums;

use std::io::Read;

use crate::board::{Board, GOAL, SOURCE, START, WALL};
use crate::error::{bail, quote};
use crate::problem::{Number, Series, names};
use crate::{Problem, Question, Result};
use lines::Lines;
use row::Rows;
pub use row::tokens;

/// A header may claim any size, so at most this many cells are reserved before the rows arrive.
const MOST_RESERVED: usize = 1 << 22;

/// The most cells that the library puts in their best order.
const MOST_VISITS: usize = 16;

impl Problem {
    pub fn read(&self, source: &mut dyn Read) -> Result<Vec<Board>> {
        let mut boards = Vec::new();
        self.read_each(source, |board| {
            boards.try_reserve(1)?;
            boards.push(board);
            Ok(())
        })?;
        Ok(boards)
    }

    /// Hands each board to `take`. If an input has only one, the whole input is checked first.
    pub(crate) fn read_each(
        &self,
        source: &mut dyn Read,
        mut take: impl FnMut(Board) -> Result<()>,
    ) -> Result<()> {
        let mut reader = Reader {
            problem: self,
            lines: Lines::new(source),
        };
        let count = match self.series {
            Series::One => 1,
            Series::Counted => reader.numbers("cases")?.1[0],
            Series::UntilZeros => usize::MAX,
        };
        for _ in 0..count {
            let Some(mut board) = reader.header()? else {
                break;
            };
            let lines = reader.fill(&mut board)?;
            if self.series == Series::One {
                reader.finish()?;
            }
            self.check_places(&board, lines)?;
            take(board)?;
        }
        match self.series {
            Series::One => Ok(()),
            _ => reader.finish(),
        }
    }

    /// Refuses a board that lacks a place which the question needs. Its rows are on `first..=last`.
    fn check_places(&self, board: &Board, (first, last): (usize, usize)) -> Result<()> {
        for kind in self.legend.markers() {
            let lacked = match kind {
                START | GOAL
                    if self.question == Question::Mirrors && board.find(GOAL).is_none() =>
                {
                    bail!(
                        "line {first}: the map that begins here has fewer than two ends; mark two cells with {}",
                        quote(self.legend.symbol(kind))
                    )
                }
                START => "start",
                GOAL => "goal",
                SOURCE if self.question == Question::Field => "goal",
                SOURCE if self.question == Question::Keys => "exit",
                _ => continue,
            };
            if board.find(kind).is_none() {
                bail!(
                    "line {first}: the map that begins here has no {lacked}; mark one cell with {}",
                    quote(self.legend.symbol(kind))
                );
            }
        }
        if self.question == Question::Tour && board.count(SOURCE) > MOST_VISITS {
            bail!(
                "line {first}: the map that begins here has {} dirty cells, but the best order is found for {MOST_VISITS} at most; clean some",
                board.count(SOURCE)
            );
        }
        for index in self.corners(board) {
            let line = if index == 0 { first } else { last };
            if board.cells[index] == WALL {
                bail!(
                    "line {line}: the corner {:?} is a wall, but the problem promises that it is open; check which symbol means a wall",
                    board.cell(index)
                );
            }
        }
        Ok(())
    }
}

struct Reader<'a> {
    problem: &'a Problem,
    lines: Lines<&'a mut dyn Read>,
}

impl Reader<'_> {
    /// The next line's number, and a whole number from it for each word of `wanted`.
    fn numbers(&mut self, wanted: &str) -> Result<(usize, Vec<usize>)> {
        let Some((number, line)) = self.lines.next()? else {
            let or = match self.problem.series {
                Series::UntilZeros => format!(" or \"{}\"", self.problem.zeros()),
                _ => String::new(),
            };
            bail!("the input ends where a line with \"{wanted}\"{or} should be");
        };
        let count = wanted.split(' ').count();
        let parse = |word| str::from_utf8(word).ok()?.parse().ok();
        let values: Option<Vec<_>> = tokens(line).take(count + 1).map(parse).collect();
        match values {
            Some(values) if values.len() == count => Ok((number, values)),
            _ => bail!(
                "line {number}: expected \"{wanted}\" in whole numbers from 0 up, but found {}",
                quote(line)
            ),
        }
    }

    /// A board without its cells, or None at the zeros that end a series.
    fn header(&mut self) -> Result<Option<Board>> {
        let side = *self.problem.limits.sides.start();
        let mut board = Board {
            size: [1, side, side],
            budget: *self.problem.limits.budget.start(),
            cells: Vec::new(),
        };
        for numbers in self.problem.header {
            let (line, values) = self.numbers(&names(numbers))?;
            if self.problem.series == Series::UntilZeros && values.iter().all(|&value| value == 0) {
                return Ok(None);
            }
            for (&number, value) in numbers.iter().zip(values) {
                match (number, value) {
                    (Number::Budget, _) => board.budget = value,
                    (Number::Layers, 0) => {
                        bail!("line {line}: layers is 0, but a map needs at least one")
                    }
                    (_, 0) => bail!(
                        "line {line}: {} is 0, but a map needs at least one row and one column",
                        number.name()
                    ),
                    _ => board.size[number as usize] = value,
                }
            }
        }
        Ok(Some(board))
    }

    /// Reads the cells, and returns the numbers of the first and the last line that hold them.
    fn fill(&mut self, board: &mut Board) -> Result<(usize, usize)> {
        let [layers, rows, cols] = board.size;
        let rows = layers.saturating_mul(rows);
        let reserved = rows.saturating_mul(cols).min(MOST_RESERVED);
        board.cells.try_reserve(reserved)?;
        let (mut parser, mut span) = (Rows::new(self.problem, board), (0, 0));
        for row in 0..rows {
            let Some((number, line)) = self.lines.next()? else {
                if self.problem.header.is_empty() {
                    bail!(
                        "the input ends after {row} of the {rows} rows of this problem's maps; add the rest"
                    );
                }
                bail!(
                    "the input ends after {row} of the {rows} rows that its header promises; correct the header or add the rows"
                );
            };
            span = (if row == 0 { number } else { span.0 }, number);
            let pushed = parser.push(row, line);
            pushed.map_err(|error| error.on_line(number))?;
        }
        Ok(span)
    }

    /// Refuses anything after the last board.
    fn finish(&mut self) -> Result<()> {
        match self.lines.next()? {
            Some((number, _)) if self.problem.header.is_empty() => {
                bail!("line {number}: the input goes on past its one map; remove the rest")
            }
            Some((number, _)) => bail!(
                "line {number}: the input goes on past what its header promises; correct the header or remove the rest"
            ),
            None => Ok(()),
        }
    }
}
