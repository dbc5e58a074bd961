//! The one error of the command line: a sentence for the user, with options named as flags.

use std::collections::TryReserveError;
use std::{fmt, io};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error {
    message: String,
    /// Set when standard output failed, which says nothing about any input.
    output: Option<io::ErrorKind>,
}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($format:tt)*) => { return Err($crate::error::Error::new(format!($($format)*))) };
}
pub(crate) use bail;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Error {
            message: message.into(),
            output: None,
        }
    }

    /// Says where it happened: in a file, on a line or under a flag.
    pub fn within(self, place: impl fmt::Display) -> Self {
        match self.output {
            Some(_) => self,
            None => Error::new(format!("{place}: {self}")),
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        self.output == Some(io::ErrorKind::BrokenPipe)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<gridwave::Error> for Error {
    fn from(error: gridwave::Error) -> Self {
        Error::new(error.to_string_with(flag))
    }
}

impl From<gridwave_formats::Error> for Error {
    fn from(error: gridwave_formats::Error) -> Self {
        Error::new(error.to_string_with(flag))
    }
}

/// Files go through `gridwave_formats`, so a bare I/O error comes from standard output.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error {
            message: format!("can't write to standard output: {error}"),
            output: Some(error.kind()),
        }
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Error::new("out of memory; use a smaller map, or give the command more memory")
    }
}

/// `vec![value; len]`, but a refused allocation is an error.
pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len)?;
    values.resize(len, value);
    Ok(values)
}

/// How the command line spells an option, such as `fire_speed`.
pub fn flag(option: &'static str) -> String {
    match option {
        "sources" | "travel" => "--to or --from".into(),
        "start_values" => "=START".into(),
        "start" => "--from".into(),
        "goal" | "goals" => "--to".into(),
        "fires" => "--fire".into(),
        "exits" => "--exit".into(),
        _ => format!("--{}", option.replace('_', "-")),
    }
}
