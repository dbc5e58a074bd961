//! Errors and warnings.

use std::borrow::Borrow;
use std::ops::Deref;
use std::path::Path;
use std::{fmt, io};

use gridwave::Cell;

use crate::ErrorKind;

/// The result of reading a file.
pub type Result<T> = std::result::Result<T, Error>;

/// An error whose message says where it happened and what to do.
#[derive(Debug)]
pub struct Error(pub(crate) gridwave_formats::Error);

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// The options that the message names, such as `cell_size`.
    pub fn options(&self) -> &[&'static str] {
        self.0.options()
    }

    /// The file at fault, which may be one that the map refers to.
    pub fn file(&self) -> Option<&Path> {
        self.0.file()
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line()
    }

    /// The cell at fault.
    pub fn cell(&self) -> Option<Cell> {
        self.0.cell()
    }

    /// The system's reason, if it gave one.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io_error()
    }

    /// The message with each option as `spell` writes it, such as `--cell-size`.
    pub fn to_string_with(&self, spell: impl Fn(&'static str) -> String) -> String {
        self.0.to_string_with(spell)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<gridwave::Error> for Error {
    fn from(cause: gridwave::Error) -> Error {
        Error(cause.into())
    }
}

/// A sentence for the user, which knows the options that it names.
///
/// It displays, and dereferences, as text with each option's name in backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message(pub(crate) gridwave_formats::Message);

impl Message {
    /// The options that the message names, such as `cell_size`.
    pub fn options(&self) -> &[&'static str] {
        self.0.options()
    }

    /// The text with each option as `spell` writes it, such as `--cell-size`.
    pub fn to_string_with(&self, spell: impl Fn(&'static str) -> String) -> String {
        self.0.to_string_with(spell)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Message {
        Message(text.into())
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Message {
        Message(text.into())
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Message {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<&str> for Message {
    fn eq(&self, text: &&str) -> bool {
        self.0 == *text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
