//! The characters of a map, one byte to a cell.

use crate::error::{bail, quoted};
use crate::text::{Line, check_decoded};
use crate::{Result, memory};

/// An ASCII character is stored as itself. A code from 128 up is an index into `beyond_ascii`.
#[derive(Debug)]
pub(crate) struct Characters {
    codes: Vec<u8>,
    beyond_ascii: Vec<char>,
}

const FIRST_EXTRA: u8 = 128;

impl Characters {
    /// Stores rows no wider than `cols`, and pads the short ones with spaces.
    pub fn from_rows<'a>(
        lines: impl Iterator<Item = Line<'a>>,
        rows: usize,
        cols: usize,
    ) -> Result<Characters> {
        let mut map = Characters {
            codes: memory::with_capacity(rows * cols)?,
            beyond_ascii: Vec::new(),
        };
        for line in lines {
            let end = map.codes.len() + cols;
            // A fold vectorises, where `all` would not.
            let is_plain = |plain, byte| plain & (b' '..=b'~').contains(&byte);
            if line.text.bytes().fold(true, is_plain) {
                map.codes.extend_from_slice(line.text.as_bytes());
            } else {
                map.push_unusual(line)?;
            }
            debug_assert!(map.codes.len() <= end, "a row is wider than the map");
            map.codes.resize(end, b' ');
        }
        Ok(map)
    }

    fn push_unusual(&mut self, line: Line) -> Result<()> {
        check_decoded(line.text).map_err(|error| error.in_line(line.number))?;
        for (c, column) in line.text.chars().zip(1..) {
            if c.is_control() {
                bail!(
                    Format,
                    line: line.number,
                    "line {line}, column {column}: {} is a tab or control character, which has no one width; write one character for each cell",
                    quoted(&c.to_string())
                );
            }
            // Web pages turn spaces into no-break spaces.
            let c = if c == '\u{a0}' { ' ' } else { c };
            let code = match (self.code(c), u8::try_from(self.beyond_ascii.len() + 128)) {
                (Some(code), _) => code,
                (None, Ok(code)) => {
                    self.beyond_ascii.push(c);
                    code
                }
                (None, Err(_)) => bail!(
                    Format,
                    line: line.number,
                    "line {line}, column {column}: a map may hold at most 128 kinds of character beyond ASCII"
                ),
            };
            self.codes.push(code);
        }
        Ok(())
    }

    pub fn codes(&self) -> &[u8] {
        &self.codes
    }

    /// The code of a character, unless the map can't hold it.
    pub fn code(&self, c: char) -> Option<u8> {
        if c.is_ascii() {
            return Some(c as u8);
        }
        let index = self.beyond_ascii.iter().position(|&met| met == c)?;
        Some(FIRST_EXTRA + index as u8)
    }

    pub fn character(&self, code: u8) -> char {
        match code.checked_sub(FIRST_EXTRA) {
            Some(index) => self.beyond_ascii[usize::from(index)],
            None => char::from(code),
        }
    }

    /// The class that each code stands for.
    pub fn classes(&self) -> [i64; 256] {
        let mut of_codes = [gridwave::Grid::NO_CLASS; 256];
        for (code, class) in (0..=u8::MAX).zip(&mut of_codes[..128 + self.beyond_ascii.len()]) {
            *class = crate::class_of_letter(self.character(code));
        }
        of_codes
    }

    /// The indices of the cells that hold this character, in order.
    pub fn positions(&self, c: char) -> impl Iterator<Item = usize> {
        self.code(c)
            .into_iter()
            .flat_map(|code| memchr::memchr_iter(code, &self.codes))
    }
}

/// The only character of a text, if it has exactly one.
pub(crate) fn single(value: &str) -> Option<char> {
    let mut chars = value.chars();
    chars.next().filter(|_| chars.next().is_none())
}
