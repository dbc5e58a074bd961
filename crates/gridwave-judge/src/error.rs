//! What can go wrong.

use std::collections::TryReserveError;
use std::{fmt, io};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    /// A sentence about the input.
    Input(String),
    OutOfMemory(TryReserveError),
    Search(gridwave::Error),
    /// The answer could not be written, which says nothing about the input.
    Output(io::Error),
}

/// Returns an [`Error::Input`] with a formatted message.
macro_rules! bail {
    ($($format:tt)*) => { return Err($crate::Error::Input(format!($($format)*))) };
}
pub(crate) use bail;

impl Error {
    pub fn unreadable(cause: io::Error) -> Self {
        Error::Input(format!("can't read it: {cause}"))
    }

    pub(crate) fn on_line(self, number: usize) -> Self {
        match self {
            Error::Input(message) => Error::Input(format!("line {number}: {message}")),
            other => other,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Input(message) => f.write_str(message),
            Error::OutOfMemory(_) => f.write_str("out of memory; use a smaller map"),
            Error::Search(cause) => cause.fmt(f),
            Error::Output(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<TryReserveError> for Error {
    fn from(cause: TryReserveError) -> Self {
        Error::OutOfMemory(cause)
    }
}

impl From<gridwave::Error> for Error {
    fn from(cause: gridwave::Error) -> Self {
        Error::Search(cause)
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Error::Output(cause)
    }
}

/// `vec![value; len]`, but a refused allocation is an error.
pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len)?;
    values.resize(len, value);
    Ok(values)
}

/// The start of some input in double quotes, safe to show on a terminal.
pub(crate) fn quote(bytes: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 40;
    let bytes = bytes.as_ref();
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]);
    let more = if bytes.len() > LONGEST { "..." } else { "" };
    format!("{shown:?}{more}")
}
