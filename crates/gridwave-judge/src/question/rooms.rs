//! The question of the rooms between thin walls.

use std::io::Write;

use gridwave::Cell;

use super::page::{Page, counted};
use crate::board::fences_of;
use crate::error::filled;
use crate::{Board, Result};

pub struct Rooms<'a> {
    board: &'a Board,
    /// The number of each cell's room.
    labels: Vec<i32>,
    sizes: Vec<usize>,
}

impl<'a> Rooms<'a> {
    pub fn of(board: &'a Board) -> Result<Self> {
        let labels = board.grid()?.region_labels(board.moves())?;
        let mut sizes = filled(labels.iter().max().map_or(0, |&last| last as usize + 1), 0)?;
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        Ok(Self {
            board,
            labels,
            sizes,
        })
    }

    fn label(&self, cell: Cell) -> usize {
        self.labels[self.board.index(cell)] as usize
    }

    fn size(&self, cell: Cell) -> usize {
        self.sizes[self.label(cell)]
    }

    fn largest(&self) -> usize {
        self.sizes.iter().copied().max().unwrap_or(0)
    }

    /// The first of the walls that part the two largest rooms. One with the same room on both sides joins nothing.
    fn best_wall(&self) -> Option<[Cell; 2]> {
        let walls =
            (self.board.fences()).filter(|&[one, other]| self.label(one) != self.label(other));
        walls.min_by_key(|&[one, other]| std::cmp::Reverse(self.size(one) + self.size(other)))
    }

    /// The cells of the largest room once that wall has gone.
    pub fn joined(&self) -> usize {
        (self.best_wall()).map_or(self.largest(), |[one, other]| {
            self.size(one) + self.size(other)
        })
    }
}

pub fn write(board: &Board, out: &mut dyn Write) -> Result<()> {
    let rooms = Rooms::of(board)?;
    let (count, largest) = (rooms.sizes.len(), rooms.largest());
    Ok(writeln!(out, "{count}\n{largest}\n{}", rooms.joined())?)
}

pub fn explain(page: &mut Page) -> Result<()> {
    let rooms = Rooms::of(page.board)?;
    let (best, largest) = (rooms.best_wall(), counted(rooms.largest(), "cell"));
    match best {
        Some([one, other]) => page.say(format_args!(
            "There are {} rooms, and the largest has {largest}. Without the wall between {one:?} and {other:?}, one has {} + {} = {}.",
            rooms.sizes.len(),
            rooms.size(one),
            rooms.size(other),
            rooms.joined()
        ))?,
        None => page.say(format_args!("There is one room, of {largest}, and no wall makes it larger."))?,
    }
    if page.has_maps {
        draw(page, &rooms, best)?;
    }
    Ok(())
}

fn draw(page: &mut Page, rooms: &Rooms, best: Option<[Cell; 2]>) -> Result<()> {
    let (board, width) = (page.board, rooms.largest().to_string().len() + 2);
    let [_, rows, cols] = board.size;
    writeln!(
        page.out,
        "\nThe size of each cell's room, with * for that wall:"
    )?;
    let edge = format!("{}+", "-".repeat(width)).repeat(cols);
    writeln!(page.out, "  +{edge}")?;
    for row in 0..rows {
        let (mut cells, mut floor) = (String::from("  |"), String::from("  +"));
        for cell @ (_, col) in (0..cols).map(|col| (row, col)) {
            let side = |next: Cell, is_wall: bool, wall| match best == Some([cell, next]) {
                true => "*",
                false if is_wall => wall,
                false => " ",
            };
            let [right, below] = fences_of(board.kind(cell));
            let right = side((row, col + 1), right || col + 1 == cols, "|");
            cells += &format!("{:>1$} {right}", rooms.size(cell), width - 1);
            floor += &(side((row + 1, col), below || row + 1 == rows, "-").repeat(width) + "+");
        }
        writeln!(page.out, "{cells}\n{floor}")?;
    }
    Ok(())
}
