//! Standard output and standard error: terminals, colour and closed pipes.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anstyle::{AnsiColor, Style};
use gridwave_picture::{Colour, Picture};
use terminal_size::{Height, Width, terminal_size_of};

use crate::commands::Verdict;
use crate::error::{Error, Result, with_flags};

pub type Out = BufWriter<StdoutLock<'static>>;

/// Writes to standard output. A reader that leaves early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut Out) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 15, io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if error.is_closed_pipe() => Ok(()),
        result => result,
    }
}

pub fn report_error(error: &Error) {
    report("error", AnsiColor::Red, &error.to_string());
}

pub fn report_warning(warning: &str) {
    report("warning", AnsiColor::Yellow, &with_flags(warning));
}

fn report(label: &str, colour: AnsiColor, message: &str) {
    let mut stderr = io::stderr().lock();
    let style = if stderr.is_terminal() && wants_colour() {
        colour.on_default().bold()
    } else {
        Style::new()
    };
    // There is nowhere left to say that standard error is closed.
    let _ = writeln!(stderr, "{style}{label}:{style:#} {}", harmless(message));
}

/// Escapes control characters, so that a file's name or content can't drive the terminal.
pub fn harmless(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(escape).collect()
}

fn wants_colour() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// What standard output can show.
pub struct Screen {
    /// Columns and lines. None for a pipe or a file, where everything fits.
    size: Option<(usize, usize)>,
    coloured: bool,
}

impl Screen {
    pub fn detect() -> Self {
        let stdout = io::stdout();
        let size = stdout
            .is_terminal()
            .then(|| match terminal_size_of(&stdout) {
                Some((Width(columns), Height(lines))) => (columns.into(), lines.into()),
                None => (80, 24),
            });
        Screen {
            size,
            coloured: size.is_some() && wants_colour(),
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.size.is_some()
    }

    /// The screen that is left below some lines of text, with the prompt still to come.
    pub fn below(&self, text_lines: usize) -> Screen {
        const LEAST_LINES: usize = 8;
        let shrink = |(columns, lines): (usize, usize)| {
            (
                columns,
                lines.saturating_sub(text_lines + 1).max(LEAST_LINES),
            )
        };
        Screen {
            size: self.size.map(shrink),
            ..*self
        }
    }

    pub fn fits(&self, columns: usize, lines: usize) -> bool {
        self.size
            .is_none_or(|size| columns <= size.0 && lines <= size.1)
    }

    pub fn style(&self, style: Style) -> Style {
        if self.coloured { style } else { Style::new() }
    }

    pub fn write_verdict(&self, out: &mut Out, verdict: Verdict, text: impl Display) -> Result<()> {
        let colour = if verdict == Verdict::Yes {
            AnsiColor::Green
        } else {
            AnsiColor::Red
        };
        let style = self.style(colour.on_default().bold());
        Ok(writeln!(out, "{style}{text}{style:#}")?)
    }

    /// Draws a picture scaled to a terminal; a pipe gets none.
    pub fn write_picture(&self, out: &mut Out, picture: &Picture) -> Result<()> {
        let Some((columns, lines)) = self.size else {
            return Ok(());
        };
        let colour = match env::var("COLORTERM").as_deref() {
            _ if !self.coloured => Colour::None,
            Ok("truecolor" | "24bit") => Colour::True,
            _ => Colour::Ansi256,
        };
        Ok(out.write_all(picture.terminal(columns, lines, colour)?.as_bytes())?)
    }
}

/// A number for people to read: six significant digits, but all of a whole part.
pub fn rounded(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 {
        return "0".into();
    }
    if !(1e-5..1e15).contains(&size) {
        let short: f64 = format!("{value:.5e}").parse().unwrap_or(value);
        return format!("{short:e}");
    }
    let decimals = (5 - size.log10().floor() as i32).max(0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 {
        text
    } else {
        text.trim_end_matches('0').trim_end_matches('.').into()
    }
}

/// `1 wall`, `2 walls`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::rounded;

    #[test]
    fn rounds_to_six_digits_without_losing_the_size() {
        let values = [
            0.0,
            -0.0,
            100.0,
            0.1 + 0.2,
            -2_f64.sqrt(),
            12_345_678.9,
            0.000_123_456_78,
            1e-9,
            2.5e300,
            f64::INFINITY,
        ];
        let texts = [
            "0",
            "0",
            "100",
            "0.3",
            "-1.41421",
            "12345679",
            "0.000123457",
            "1e-9",
            "2.5e300",
            "inf",
        ];
        assert_eq!(values.map(rounded), texts);
    }
}
