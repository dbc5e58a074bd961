//! Numbered lines, without copies.

use super::parse_count;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Lines count from 1.
    pub number: usize,
    /// The text without trailing blanks.
    pub text: &'a str,
    /// The text with its trailing blanks, but without the line end.
    pub untrimmed: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// The width in characters.
    #[inline(never)]
    pub fn width(&self) -> usize {
        if self.text.is_ascii() {
            self.text.len()
        } else {
            self.text.chars().count()
        }
    }

    /// The line's two whole numbers, if that is all it holds.
    pub fn pair(&self) -> Option<(usize, usize)> {
        let text = self.text.trim_start();
        // Two tabs enclose an empty field, which makes three.
        if text.len() > 64 || text.contains("\t\t") {
            return None;
        }
        let (first, second) = text
            .split_once([',', ';'])
            .or_else(|| text.split_once([' ', '\t']))?;
        // Spreadsheets pad a short line with empty fields.
        let second = second.trim_end_matches([',', ';']);
        let count = |field: &str| parse_count(field.trim().trim_matches('"'));
        Some((count(first)?, count(second)?))
    }
}

/// The lines of a text up to its last that isn't blank. Cloning is cheap, for a second pass.
#[derive(Clone, Debug)]
pub(crate) struct Lines<'a> {
    rest: &'a str,
    pub next_number: usize,
    skips_blanks: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        let lines = Lines {
            rest: text,
            next_number: 1,
            skips_blanks: false,
        }
        .without_last(char::is_whitespace);
        lines.inside_fence().unwrap_or(lines)
    }

    /// Leaves out the blank lines, if they part the text into `count` blocks of one height.
    pub fn joining_blocks(self, count: usize) -> Lines<'a> {
        let mut ahead = self.clone();
        let mut next_height = || {
            ahead.skip_all(Line::is_blank);
            ahead.by_ref().take_while(|line| !line.is_blank()).count()
        };
        let skips_blanks = count > 1 && {
            let height = next_height();
            height > 0 && (1..count).all(|_| next_height() == height) && next_height() == 0
        };
        Lines {
            skips_blanks,
            ..self
        }
    }

    /// Continues with another text in place of the rest of this one, and keeps the line numbers.
    pub fn replaced_by<'b>(&self, rest: &'b str) -> Lines<'b> {
        Lines { rest, ..*self }.without_last(char::is_whitespace)
    }

    /// The lines of a Markdown code block that was pasted with its fences.
    fn inside_fence(&self) -> Option<Lines<'a>> {
        let mut inside = Lines {
            rest: self.rest.trim_end().strip_suffix("\n```")?,
            ..*self
        };
        inside.skip_all(Line::is_blank);
        inside.next_if(|line| line.text.starts_with("```"))?;
        Some(inside.without_last(char::is_whitespace))
    }

    /// Drops the last lines that hold only such characters.
    pub fn without_last(self, is_filler: impl Fn(char) -> bool) -> Lines<'a> {
        let filled = self.rest.trim_end_matches(is_filler).len();
        let end = match self.rest[filled..].find('\n') {
            _ if filled == 0 => 0,
            Some(blanks) => filled + blanks,
            None => self.rest.len(),
        };
        let rest = &self.rest[..end];
        Lines { rest, ..self }
    }

    /// The text of the lines not yet taken.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The remaining lines that aren't blank.
    pub fn filled(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.clone().filter(|line| !line.is_blank())
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    /// Takes the next line if it passes the test.
    pub fn next_if(&mut self, test: impl FnOnce(&Line<'a>) -> bool) -> Option<Line<'a>> {
        let mut ahead = self.clone();
        let line = ahead.next().filter(test)?;
        *self = ahead;
        Some(line)
    }

    /// Skips the next lines for as long as they pass the test.
    pub fn skip_all(&mut self, test: impl Fn(&Line<'a>) -> bool) {
        while self.next_if(&test).is_some() {}
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    // This has many callers, so inlining it would slow the build, and one call for each line is cheap.
    #[inline(never)]
    fn next(&mut self) -> Option<Line<'a>> {
        while !self.rest.is_empty() {
            let (line, rest) = match memchr::memchr(b'\n', self.rest.as_bytes()) {
                Some(end) => (&self.rest[..end], &self.rest[end + 1..]),
                None => (self.rest, ""),
            };
            let line = Line {
                number: self.next_number,
                text: line.trim_end(),
                untrimmed: line.trim_end_matches('\r'),
            };
            (self.rest, self.next_number) = (rest, line.number + 1);
            if !(self.skips_blanks && line.is_blank()) {
                return Some(line);
            }
        }
        None
    }
}
