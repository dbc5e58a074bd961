//! What the problems ask. Each module puts some questions to the library, and explains the answers.

mod decimals;
mod falling;
mod keys;
mod mirrors;
mod page;
mod race;
mod regions;
mod rooms;
mod route;
mod spread;
mod tour;

use std::io::{Read, Write};

use crate::problem::Series;
use crate::{Board, Problem, Result};
use Question::*;
use page::Page;

/// Judges count processor time, which threads only add to.
const THREADS: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Every cell's steps to a source.
    Field,
    /// The most steps from the sources to any open cell.
    Ripening,
    /// The steps off the map, ahead of a fire.
    Fire,
    /// The steps to the goal, ahead of water that never enters it.
    Flood,
    /// The cells on a route.
    Maze,
    /// The steps of a route.
    Dungeon,
    /// The cells on a route that may break walls.
    Breaks,
    /// The moves of a route that may jump.
    Jumps,
    /// The fewest walls on a route.
    FewestBreaks,
    /// The size of each wall's region, once it is opened.
    Regions,
    /// The rooms between thin walls, and the largest that taking one wall away makes.
    Rooms,
    /// The fewest turns on a route.
    Mirrors,
    /// The moves to the nearest source, through doors that need keys.
    Keys,
    /// The moves to visit every source.
    Tour,
    /// Whether there is a way between walls that drop a row each second.
    FallingWalls,
}

impl Question {
    /// The number that is asked for, if there is one. For a field that is its largest, for rooms the last, and
    /// among falling walls the seconds to cross.
    pub(crate) fn measure(self, board: &Board) -> Result<Option<u64>> {
        let value = match self {
            Field => spread::field(board)?.max(),
            Ripening => spread::days(board)?,
            Fire | Flood => race::time(self, board)?,
            Maze | Dungeon | Breaks | Jumps => route::length(self, board)?,
            FewestBreaks => Some(route::fewest_breaks(board)?),
            Regions => None,
            Rooms => Some(rooms::Rooms::of(board)?.joined() as f64),
            Mirrors => mirrors::count(board)?,
            Keys => keys::moves(board)?,
            Tour => tour::moves(board)?,
            FallingWalls => falling::seconds(board)?,
        };
        Ok(value.map(|value| value as u64))
    }

    fn answer(self, board: &Board, out: &mut dyn Write) -> Result<()> {
        let written = match self {
            Field => return spread::write_field(board, out),
            Regions => return regions::write(board, out),
            Rooms => return rooms::write(board, out),
            _ => match (self, self.measure(board)?) {
                (FallingWalls, seconds) => writeln!(out, "{}", u8::from(seconds.is_some())),
                (Dungeon, Some(minutes)) => writeln!(out, "Escaped in {minutes} minute(s)."),
                (_, Some(number)) => writeln!(out, "{number}"),
                (Dungeon, None) => writeln!(out, "Trapped!"),
                (Fire, None) => writeln!(out, "IMPOSSIBLE"),
                (Flood, None) => writeln!(out, "KAKTUS"),
                (_, None) => writeln!(out, "-1"),
            },
        };
        Ok(written?)
    }

    fn explain(self, page: &mut Page) -> Result<()> {
        match self {
            Field => spread::explain_field(page),
            Ripening => spread::explain_days(page),
            Fire | Flood => race::explain(self, page),
            Maze | Dungeon | Breaks | Jumps => route::explain(self, page),
            FewestBreaks => route::explain_fewest_breaks(page),
            Regions => regions::explain(page),
            Rooms => rooms::explain(page),
            Mirrors => mirrors::explain(page),
            Keys => keys::explain(page),
            Tour => tour::explain(page),
            FallingWalls => falling::explain(page),
        }
    }
}

impl Problem {
    /// Reads one whole input and writes its answer. Bad input gets no part of an answer.
    pub fn answer(&self, source: &mut dyn Read, out: &mut dyn Write) -> Result<()> {
        const LONGEST_LINE: usize = 64;
        if self.series == Series::One {
            return self.read_each(source, |board| self.question.answer(&board, out));
        }
        let mut lines = Vec::new();
        self.read_each(source, |board| {
            lines.try_reserve(LONGEST_LINE)?;
            self.question.answer(&board, &mut lines)
        })?;
        Ok(out.write_all(&lines)?)
    }

    /// Says why each board has its answer. With `has_maps`, it shows that on the map too.
    pub fn explain(&self, boards: &[Board], has_maps: bool, out: &mut dyn Write) -> Result<()> {
        for (index, board) in boards.iter().enumerate() {
            if index > 0 && has_maps {
                writeln!(out)?;
            }
            if boards.len() > 1 {
                write!(out, "Map {}: ", index + 1)?;
            }
            self.question.explain(&mut Page {
                board,
                has_maps,
                out,
            })?;
        }
        Ok(())
    }
}
