//! The map as text, a character to a cell, with an answer drawn on it.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use gridwave::Cell;

use crate::error::{Result, filled};
use crate::load::Loaded;
use crate::terminal::{Out, Screen};

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Start,
    Goal,
    Exit,
    Fire,
    Route,
    Broken,
    Blocked,
    Safe,
    Trapped,
    Sealed,
}

impl Mark {
    const ALL: [Mark; 10] = {
        use Mark::*;
        [
            Start, Goal, Exit, Fire, Route, Broken, Blocked, Safe, Trapped, Sealed,
        ]
    };

    fn look(self) -> (char, &'static str, Style) {
        use AnsiColor::*;
        let plain = |colour: AnsiColor| colour.on_default();
        match self {
            Mark::Start => ('S', "start", plain(Green).bold().invert()),
            Mark::Goal => ('G', "goal", plain(Cyan).bold().invert()),
            Mark::Exit => ('E', "exit", plain(Cyan).bold().invert()),
            Mark::Fire => ('F', "fire", plain(Red).bold().invert()),
            Mark::Route => ('*', "route", plain(Yellow).bold()),
            Mark::Broken => ('X', "broken wall", plain(Magenta).bold().invert()),
            Mark::Blocked => (':', "too close to a wall", plain(BrightBlack)),
            Mark::Safe => ('.', "safe", plain(Cyan)),
            Mark::Trapped => ('!', "trapped", plain(Red)),
            Mark::Sealed => ('?', "sealed", plain(Magenta)),
        }
    }
}

pub struct Sketch<'a> {
    loaded: &'a Loaded<'a>,
    /// Row-major.
    marks: Vec<Option<Mark>>,
}

impl<'a> Sketch<'a> {
    /// Whether the map and its key fit on the screen.
    pub fn fits(loaded: &Loaded, screen: &Screen) -> bool {
        screen.fits(loaded.grid().cols(), loaded.grid().rows() + 1)
    }

    pub fn new(loaded: &'a Loaded) -> Result<Self> {
        let grid = loaded.grid();
        let mut sketch = Sketch {
            loaded,
            marks: filled(grid.rows() * grid.cols(), None)?,
        };
        if loaded.seen.open_count() < grid.open_count() {
            sketch.mark_each(|cell| {
                (grid.is_open(cell) && !loaded.seen.is_open(cell)).then_some(Mark::Blocked)
            });
        }
        Ok(sketch)
    }

    /// Later marks cover earlier ones.
    pub fn mark(&mut self, mark: Mark, cells: &[Cell]) -> &mut Self {
        let cols = self.loaded.grid().cols();
        for (row, col) in cells {
            self.marks[row * cols + col] = Some(mark);
        }
        self
    }

    pub fn mark_each(&mut self, mark_of: impl Fn(Cell) -> Option<Mark>) -> &mut Self {
        for (row, marks) in self.marks.chunks_mut(self.loaded.grid().cols()).enumerate() {
            for (col, mark) in marks.iter_mut().enumerate() {
                *mark = mark_of((row, col)).or(*mark);
            }
        }
        self
    }

    /// Writes the map, and on a terminal a key to its marks.
    pub fn write(&self, out: &mut Out, screen: &Screen) -> Result<()> {
        for (row, marks) in self.marks.chunks(self.loaded.grid().cols()).enumerate() {
            for (col, mark) in marks.iter().enumerate() {
                let (symbol, style) = match mark.map(Mark::look) {
                    Some((symbol, _, style)) => (symbol, style),
                    None => self.background((row, col)),
                };
                match screen.style(style) {
                    style if style.is_plain() => {
                        out.write_all(symbol.encode_utf8(&mut [0; 4]).as_bytes())?
                    }
                    style => write!(out, "{style}{symbol}{style:#}")?,
                }
            }
            writeln!(out)?;
        }
        if screen.is_terminal() {
            let used = Mark::ALL
                .into_iter()
                .filter(|&mark| self.marks.contains(&Some(mark)));
            let entry = |(symbol, meaning, style)| {
                let style = screen.style(style);
                format!("{style}{symbol}{style:#} {meaning}")
            };
            writeln!(
                out,
                "{}",
                used.map(Mark::look)
                    .map(entry)
                    .collect::<Vec<_>>()
                    .join("  ")
            )?;
        }
        Ok(())
    }

    /// The map's own character, unless it could be taken for a mark.
    fn background(&self, cell: Cell) -> (char, Style) {
        let (plain, style) = match self.loaded.grid().is_open(cell) {
            true => ('.', Style::new().dimmed()),
            false => ('#', Style::new()),
        };
        let is_clear =
            |own: &char| !own.is_control() && Mark::ALL.iter().all(|mark| mark.look().0 != *own);
        (
            self.loaded
                .map
                .char_at(cell)
                .filter(is_clear)
                .unwrap_or(plain),
            style,
        )
    }
}
