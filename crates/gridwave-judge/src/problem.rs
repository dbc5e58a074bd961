//! A problem's description, and how it is used to print a statement, write an input and check one.

use std::ops::RangeInclusive;

use crate::board::{Board, GOAL, OPEN, SOURCE, START, WALL, fenced, fences_of};
use crate::legend::{Legend, sum_of_walls};
use crate::{PROBLEMS, Question, Result};

pub struct Problem {
    /// Its number at Baekjoon Online Judge.
    pub number: &'static str,
    pub title: &'static str,
    pub(crate) question: Question,
    /// The task, the cells and the output, in words.
    pub(crate) wording: [&'static str; 3],
    pub(crate) series: Series,
    /// The lines of numbers above each board. With none, it has the one size that the limits allow.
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
    /// A header of zeros ends the input. If it counts layers, a blank line follows each.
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

/// The most cells that a judge gives a tour to visit.
pub(crate) const LONGEST_TOUR: usize = 10;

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
            Series::One if self.header.is_empty() => format!("{rows} alone"),
            Series::One => format!("{header}, then {rows}"),
            Series::Counted => {
                format!(
                    "the number of maps, up to {LONGEST_SERIES}; for each, {header}, then {rows}"
                )
            }
            Series::UntilZeros => {
                let gap = if self.parts_layers() {
                    " and a blank line"
                } else {
                    ""
                };
                format!(
                    "for each map, {header}, then {rows}{gap}; at last \"{}\"",
                    self.zeros()
                )
            }
        };
        let limit = |&number: &Number| {
            let range = self.limits.of(number);
            format!("{} {} to {}", number.name(), range.start(), range.end())
        };
        let mut limits: Vec<_> = self.header.iter().copied().flatten().map(limit).collect();
        if limits.is_empty() {
            limits.push(format!("{0} rows of {0} cells", self.limits.sides.start()));
        }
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

    /// The header that ends a series of [`Series::UntilZeros`].
    pub(crate) fn zeros(&self) -> String {
        vec!["0"; self.header[0].len()].join(" ")
    }

    fn parts_layers(&self) -> bool {
        self.series == Series::UntilZeros && self.header[0].contains(&Number::Layers)
    }

    /// Whether a board's grid, start, goal, sources and budget say all that there is to say about it.
    pub fn has_plain_boards(&self) -> bool {
        !matches!(self.question, Question::Keys | Question::FallingWalls)
    }

    /// The input that holds these boards, as a judge would write it.
    pub fn text(&self, boards: &[Board]) -> String {
        let mut text = String::new();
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
                    if self.legend.has_sums() {
                        text += &sum_of_walls(board, (row - 1, col)).to_string();
                    }
                    let symbol = self.legend.symbol(kind).bytes();
                    symbol.for_each(|byte| text.push(byte.into()));
                }
                text.push('\n');
                if self.parts_layers() && row % board.size[1] == 0 {
                    text.push('\n');
                }
            }
        }
        if self.series == Series::UntilZeros {
            text += &(self.zeros() + "\n");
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
                Question::Maze | Question::Mirrors => self.question.measure(board)?.is_some(),
                Question::Keys => board.count(SOURCE) > 0,
                Question::Tour => board.count(SOURCE) <= LONGEST_TOUR,
                Question::Rooms => board.grid()?.regions(board.moves())? > 1,
                _ => true,
            })
    }

    /// The indices of the corners that the problem promises to be open.
    pub(crate) fn corners(&self, board: &Board) -> impl Iterator<Item = usize> + use<> {
        use Question::*;
        let corners = match self.question {
            Maze | Breaks | Jumps | FewestBreaks => [Some(0), Some(board.cell_count() - 1)],
            FallingWalls => [Some(board.cell_count() - board.cols()), None],
            _ => [None; 2],
        };
        corners.into_iter().flatten()
    }

    /// Opens those corners, and makes the board what reading its text would give.
    pub(crate) fn tidied(&self, mut board: Board) -> Board {
        for index in self.corners(&board) {
            board.cells[index] = OPEN;
        }
        if let (Question::Mirrors, Some(start), Some(goal)) =
            (self.question, board.find(START), board.find(GOAL))
        {
            (board.cells[start.min(goal)], board.cells[start.max(goal)]) = (START, GOAL);
        }
        if self.legend.has_sums() {
            for index in 0..board.cell_count() {
                let ((row, col), [right, below]) =
                    (board.cell(index), fences_of(board.cells[index]));
                board.cells[index] = fenced([
                    right && col + 1 < board.cols(),
                    below && row + 1 < board.size[1],
                ]);
            }
        }
        board
    }
}
