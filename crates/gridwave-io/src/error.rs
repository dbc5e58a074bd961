//! The crate's error, and how users' text is quoted in it.

use std::fmt;
use std::io;
use std::path::Path;

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, for front ends that map errors to exceptions or statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The system refused a read or a write.
    Io,
    /// The content is broken, or of a kind that is not supported.
    Format,
    /// The content can be read in two ways.
    Ambiguous,
    /// The map has more cells than allowed.
    TooLarge,
    /// An option is invalid, or doesn't suit the map.
    Option,
    /// A place is malformed or picks no cell.
    Place,
    /// An allocation was refused.
    OutOfMemory,
    /// The caller stopped the work.
    Cancelled,
}

/// An error whose message says where it happened and what to do.
///
/// Only option names stand in backticks, so a front end can respell them.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    io_kind: Option<io::ErrorKind>,
    message: String,
}

impl Error {
    /// An error with this message.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error {
            kind,
            io_kind: None,
            message: message.into(),
        }
    }

    /// A failure of the system while `doing` ("read" or "write") something to a file.
    pub fn io(path: &Path, doing: &str, cause: io::Error) -> Error {
        let kind = match cause.kind() {
            io::ErrorKind::OutOfMemory => ErrorKind::OutOfMemory,
            _ => ErrorKind::Io,
        };
        let message = format!("can't {doing} {}: {}", path_name(path), escaped(&cause));
        Error {
            kind,
            io_kind: Some(cause.kind()),
            message,
        }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The system's reason, if it gave one.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    /// Says where the error happened.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Error {
        self.message = format!("{place}: {}", self.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<gridwave::Error> for Error {
    fn from(error: gridwave::Error) -> Error {
        let kind = match error.kind() {
            gridwave::ErrorKind::OutOfMemory => ErrorKind::OutOfMemory,
            gridwave::ErrorKind::Cancelled => ErrorKind::Cancelled,
            gridwave::ErrorKind::Option => ErrorKind::Option,
            gridwave::ErrorKind::Place => ErrorKind::Place,
            _ => ErrorKind::Format,
        };
        Error::new(kind, error.to_string())
    }
}

/// Makes an [`Error`] from a kind's name and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`] from the enclosing function.
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error::error!($($error)+))
    };
}

pub(crate) use {bail, error};

/// Makes foreign text inert: it can't steer a terminal or pass for an option's name.
pub(crate) fn escaped(text: impl fmt::Display) -> String {
    let mut out = String::new();
    for c in text.to_string().chars() {
        match c {
            '`' => out.push_str("\\u{60}"),
            '\\' | '\'' | '"' => out.push(c),
            _ => out.extend(c.escape_debug()),
        }
    }
    out
}

/// The start of a user's text, in double quotes.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", escaped(&text[..end])),
        None => format!("\"{}\"", escaped(text)),
    }
}

pub(crate) fn path_name(path: &Path) -> String {
    escaped(path.display())
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
