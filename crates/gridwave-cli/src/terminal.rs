//! Standard output and standard error: terminals, colour and closed pipes.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anstyle::{AnsiColor, Style};
use clap::error::ContextValue;
use gridwave_app::results::Record;
use gridwave_app::{Answer, Colour, Medium, UNWATCHED, json};
use gridwave_formats::{Message, Shape, memory};
use terminal_size::{Height, Width, terminal_size_of};

use crate::commands::Verdict;
use crate::error::{Error, Result, flag};

pub type Out = BufWriter<StdoutLock<'static>>;

/// Writes to standard output. A reader that leaves early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut Out) -> Result<()>) -> Result<()> {
    memory::check_room(0)?;
    let mut out = BufWriter::with_capacity(1 << 15, io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if error.is_closed_pipe() => Ok(()),
        result => result,
    }
}

pub fn print_json(answer: &dyn Answer) -> Result<()> {
    print_record(answer.map().shape(), answer.report()?)
}

pub fn print_record(shape: Shape, record: Record) -> Result<()> {
    print(|out| Ok(json::write(out, shape, record)?))
}

pub fn report_error(error: &Error) {
    report("error", AnsiColor::Red, &error.to_string());
}

pub fn report_warning(warning: &Message) {
    report("warning", AnsiColor::Yellow, &warning.to_string_with(flag));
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
        let turns_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || turns_text {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(escape).collect()
}

/// Escapes the arguments that a usage error quotes.
pub fn harmless_usage(mut usage: clap::Error) -> clap::Error {
    let mut escaped = Vec::new();
    for (kind, value) in usage.context() {
        if let ContextValue::String(text) = value
            && harmless(text) != *text
        {
            escaped.push((kind, harmless(text)));
        }
    }
    for (kind, text) in escaped {
        usage.insert(kind, ContextValue::String(text));
        // A tip repeats the argument among clap's own escapes, where it can't be told from them.
        usage.remove(clap::error::ContextKind::Suggested);
    }
    usage
}

pub fn is_dumb() -> bool {
    env::var_os("TERM").is_some_and(|term| term == "dumb")
}

fn wants_colour() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && !is_dumb()
}

/// What standard output can show.
pub struct Screen {
    /// The columns and lines. A pipe or a file has no size, and everything fits it.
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
    pub fn write_picture(&self, out: &mut Out, answer: &dyn Answer) -> Result<()> {
        let Some(size) = self.size else {
            return Ok(());
        };
        let colour = match env::var("COLORTERM").as_deref() {
            _ if !self.coloured => Colour::None,
            Ok("truecolor" | "24bit") => Colour::True,
            _ => Colour::Ansi256,
        };
        Ok(out.write_all(&answer.draw(
            Medium::Terminal(size, colour),
            &Default::default(),
            UNWATCHED,
        )?)?)
    }
}
