//! What may stand above a map: titles, comments and a line with its size.

use crate::error::{bail, counted, error};
use crate::text::{Line, Lines};
use crate::{Error, Marker, ReadOptions, Result};

/// The characters that mean something on a character map.
pub struct Legend(Vec<char>);

impl Legend {
    pub fn new(options: &ReadOptions) -> Legend {
        let usual = Marker::LETTERS.chars().chain("#█. ".chars());
        Legend(usual.chain(options.named_characters()).collect())
    }

    /// Adds the characters of a text that is known to hold only cells. A map has at most 256 kinds.
    pub fn with_letters_of(mut self, text: &str) -> Legend {
        for c in text.chars() {
            if self.0.len() < 512 && !self.knows(c) {
                self.0.push(c);
            }
        }
        self
    }

    fn knows(&self, c: char) -> bool {
        self.0.contains(&c)
    }

    /// Whether a line holds only the legend's characters and digits.
    pub fn could_draw(&self, line: &Line) -> bool {
        line.text
            .chars()
            .all(|c| self.knows(c) || c.is_ascii_digit())
    }

    /// Whether at least half of a line is outside the legend.
    pub fn is_foreign(&self, line: &Line) -> bool {
        !line.is_blank()
            && line.text.chars().filter(|&c| !self.knows(c)).count() * 2 >= line.width()
    }

    /// Whether a line holds a word, as opposed to markers that happen to be neighbours.
    pub fn has_words(&self, line: &Line) -> bool {
        // "#note" is a comment, but the letters of "#ab#" and "..ab" are cells.
        let comment = line.text.strip_prefix('#');
        let text = (comment.filter(|rest| !rest.contains('#'))).unwrap_or(line.text);
        let pieces = text.split(|c: char| !c.is_alphabetic() && !"#█.".contains(c));
        let mut words = pieces.filter_map(|piece| piece.split(['#', '█', '.']).next());
        words.any(|word| {
            let is_varied = word.chars().any(|c| !word.starts_with(c));
            is_varied && word.chars().any(|c| !self.knows(c))
        })
    }
}

/// A line of two whole numbers above a map.
#[derive(Clone, Copy)]
pub struct SizeLine {
    pub number: usize,
    pub pair: (usize, usize),
}

impl SizeLine {
    /// Skips titles and takes the size line among them, if rows follow it.
    pub fn take<'a>(
        lines: &mut Lines<'a>,
        is_title: impl Fn(&Line<'a>) -> bool,
    ) -> Option<SizeLine> {
        let is_skipped = |line: &Line<'a>| line.is_blank() || is_title(line);
        lines.skip_all(is_skipped);
        let mut below = lines.clone();
        let line = below.next()?;
        let size = SizeLine {
            number: line.number,
            pair: line.pair()?,
        };
        below.skip_all(is_skipped);
        below.peek()?;
        *lines = below;
        Some(size)
    }

    pub fn fits(self, rows: usize, cols: usize) -> bool {
        self.pair == (rows, cols) || self.pair == (cols, rows)
    }

    pub fn check(self, rows: usize, cols: usize) -> Result<()> {
        if !self.fits(rows, cols) {
            let (number, (first, second)) = (self.number, self.pair);
            bail!(
                Format,
                line: number,
                "line {line} reads as a header with the size {first} x {second}, but the map below it has {} of {}; mend the line or remove it",
                counted(rows, "row"),
                counted(cols, "cell")
            );
        }
        Ok(())
    }
}

/// The error for rows of different widths. It names the first row that differs from the most common width.
#[cold]
pub fn uneven_rows(lines: &Lines, skips_blanks: bool, width_of: &dyn Fn(&Line) -> usize) -> Error {
    let is_row = |line: &Line| !(skips_blanks && line.is_blank());
    let rows = lines.clone().filter(is_row);
    let widths = || lines.filled().map(|line| width_of(&line));
    let frequency = |width| widths().filter(|&other| other == width).count();
    let candidates = [widths().next(), widths().last(), widths().max()];
    let candidates = candidates.into_iter().flatten();
    let usual = (candidates.max_by_key(|&width| (frequency(width), width))).unwrap_or(0);
    let model = rows.clone().find(|line| width_of(line) == usual);
    let model = model.map_or(0, |line| line.number);
    match rows.clone().find(|line| width_of(line) != usual) {
        Some(line) if width_of(&line) > 0 => error!(
            Format,
            line: line.number,
            "line {line} has {}, but line {model} has {usual}; every row must have the same length",
            counted(width_of(&line), "cell")
        ),
        Some(line) => error!(
            Format,
            line: line.number,
            "line {line} is blank, inside the map; remove it, or keep one map to a file"
        ),
        None => no_rows(),
    }
}

pub fn no_rows() -> Error {
    error!(
        Format,
        "no line is a row of cells; check the file, or name its `format`"
    )
}
