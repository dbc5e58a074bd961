//! A problem's description, and how it is used to print a statement, write an input and check one.

use std::ops::RangeInclusive;

use crate::board::{Board, OPEN, SOURCE, WALL};
use crate::legend::Legend;
use crate::{PROBLEMS, Question, Result};

pub struct Problem {
    /// Its number at Baekjoon Online Judge.
    pub number: &'static str,
    pub title: &'static str,
    pub(crate) question: Question,
    /// The task, the cells and the output, in words.
    pub(crate) wording: [&'static str; 3],
    pub(crate) series: Series,
    /// The lines of numbers above each board.
    pub(crate) header: &'static [&'static [Number]],
    pub(crate) legend: Legend,
    pub(crate) limits: Limits,
}

/// How many boards an input has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Series {
    One,
    /// Their number comes first.
    Counted,
    /// A blank line follows each layer, and a header of zeros ends the input.
    UntilZeros,
}

/// A number in a header.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Number {
    Layers,
    Rows,
    Cols,
    Budget,
}

impl Number {
    pub fn name(self) -> &'static str {
        ["layers", "rows", "cols", "K"][self as usize]
    }

    pub fn of(self, board: &Board) -> usize {
        *board.size.get(self as usize).unwrap_or(&board.budget)
    }
}

/// A header line as messages show it, such as `rows cols K`.
pub(crate) fn names(line: &[Number]) -> String {
    let names: Vec<_> = line.iter().map(|number| number.name()).collect();
    names.join(" ")
}

/// The ranges that a problem allows. A number that is not in its header is fixed: 2206 always
/// allows one break, so its budget is `1..=1`.
pub(crate) struct Limits {
    pub layers: RangeInclusive<usize>,
    pub sides: RangeInclusive<usize>,
    pub budget: RangeInclusive<usize>,
}

impl Limits {
    pub fn of(&self, number: Number) -> RangeInclusive<usize> {
        match number {
            Number::Layers => self.layers.clone(),
            Number::Rows | Number::Cols => self.sides.clone(),
            Number::Budget => self.budget.clone(),
        }
    }
}

/// The most boards in one input.
pub(crate) const LONGEST_SERIES: usize = 100;

impl Problem {
    pub fn find(number: &str) -> Option<&'static Problem> {
        PROBLEMS.iter().find(|problem| problem.number == number)
    }

    /// The whole problem, in a few lines.
    pub fn statement(&self) -> String {
        let [task, cells, output] = self.wording;
        let quoted = |line: &&[Number]| format!("\"{}\"", names(line));
        let lines = self.header.iter().map(quoted);
        let header = lines.collect::<Vec<_>>().join(", then ");
        let rows = match self.limits.layers.end() {
            1 => "the rows",
            _ => "the rows of each layer",
        };
        let input = match self.series {
            Series::One => format!("{header}, then {rows}"),
            Series::Counted => {
                format!(
                    "the number of maps, up to {LONGEST_SERIES}; for each, {header}, then {rows}"
                )
            }
            Series::UntilZeros => {
                format!("for each map, {header}, then {rows} and a blank line; at last \"0 0 0\"")
            }
        };
        let limit = |&number: &Number| {
            let range = self.limits.of(number);
            format!("{} {} to {}", number.name(), range.start(), range.end())
        };
        let limits: Vec<_> = self.header.iter().copied().flatten().map(limit).collect();
        let spacing = if self.legend.spaced {
            "spaced"
        } else {
            "joined"
        };
        let parts = [
            format!("{}: {}", self.number, self.title),
            format!("task    {task}"),
            format!("input   {input}"),
            format!("cells   {spacing}: {cells}"),
            format!("limits  {}", limits.join(", ")),
            format!("output  {output}\n"),
        ];
        parts.join("\n  ")
    }

    /// The input that holds these boards, as a judge would write it.
    pub fn text(&self, boards: &[Board]) -> String {
        let (mut text, ends_in_zeros) = (String::new(), self.series == Series::UntilZeros);
        if self.series == Series::Counted {
            text += &format!("{}\n", boards.len());
        }
        for board in boards {
            for line in self.header {
                let numbers: Vec<_> = line.iter().map(|n| n.of(board).to_string()).collect();
                text += &(numbers.join(" ") + "\n");
            }
            for (row, cells) in (1..).zip(board.cells.chunks(board.cols())) {
                for (col, &kind) in cells.iter().enumerate() {
                    if self.legend.spaced && col > 0 {
                        text.push(' ');
                    }
                    let symbol = self.legend.symbol(kind).bytes();
                    symbol.for_each(|byte| text.push(byte.into()));
                }
                text.push('\n');
                if ends_in_zeros && row % board.size[1] == 0 {
                    text.push('\n');
                }
            }
        }
        if ends_in_zeros {
            text += "0 0 0\n";
        }
        text
    }

    pub(crate) fn is_within_limits(&self, board: &Board) -> bool {
        let numbers = [Number::Layers, Number::Rows, Number::Cols, Number::Budget];
        let within = |&number: &Number| self.limits.of(number).contains(&number.of(board));
        numbers.iter().all(within)
    }

    /// Whether a judge could give this board. The reader accepts more than that.
    pub(crate) fn allows(&self, board: &Board) -> Result<bool> {
        let is_single = |kind| kind == SOURCE || board.count(kind) == 1;
        let fits = self.is_within_limits(board)
            && self.legend.markers().all(is_single)
            && self.corners(board).all(|index| board.cells[index] != WALL);
        Ok(fits
            && match self.question {
                Question::Field => board.count(SOURCE) == 1,
                Question::Ripening => board.count(WALL) < board.cell_count(),
                Question::Maze => self.question.measure(board)?.is_some(),
                _ => true,
            })
    }

    /// The indices of the first and last cells, if the problem asks for a route between them.
    pub(crate) fn corners(&self, board: &Board) -> impl Iterator<Item = usize> + use<> {
        use Question::*;
        let joined = matches!(self.question, Maze | Breaks | Jumps | FewestBreaks);
        [0, board.cell_count() - 1]
            .into_iter()
            .filter(move |_| joined)
    }

    /// Opens those corners, as the problem promises.
    pub(crate) fn with_open_corners(&self, mut board: Board) -> Board {
        for index in self.corners(&board) {
            board.cells[index] = OPEN;
        }
        board
    }
}
