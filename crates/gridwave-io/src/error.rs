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
    forward! {
        0:
        /// What went wrong.
        fn kind() -> ErrorKind;
        /// The options that the message names, such as `cell_size`.
        fn options() -> &[&'static str];
        /// The file at fault, which may be one that the map refers to.
        fn file() -> Option<&Path>;
        /// The line at fault, from 1.
        fn line() -> Option<usize>;
        /// The cell at fault.
        fn cell() -> Option<Cell>;
        /// The system's reason, if it gave one.
        fn io_error() -> Option<&io::Error>;
        /// The message with each option as `spell` writes it, such as `--cell-size`.
        fn to_string_with(spell: impl Fn(&'static str) -> String) -> String;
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
    forward! {
        0:
        /// The options that the message names, such as `cell_size`.
        fn options() -> &[&'static str];
        /// The text with each option as `spell` writes it, such as `--cell-size`.
        fn to_string_with(spell: impl Fn(&'static str) -> String) -> String;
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
