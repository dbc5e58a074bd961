//! Errors, as JavaScript throws them.

use std::fmt::Display;

use gridwave_formats::{ErrorKind, Message, Position};

use crate::reply::Reply;
use crate::value::Value;

pub type Result<T> = std::result::Result<T, Error>;

pub struct Error(Box<Details>);

struct Details {
    /// It is a `RangeError` otherwise.
    is_type_error: bool,
    message: String,
    option: Option<String>,
    cell: Option<Position>,
}

impl Error {
    fn new(is_type_error: bool, message: String, option: Option<String>) -> Error {
        Error(Box::new(Details {
            is_type_error,
            message,
            option,
            cell: None,
        }))
    }

    /// A `RangeError` that starts with the argument's name.
    pub(crate) fn bad_value(name: &str, complaint: impl Display) -> Error {
        Error::new(false, format!("`{name}` {complaint}"), Some(name.into()))
    }

    /// A `TypeError` that starts with the argument's name.
    pub(crate) fn bad_type(name: &str, complaint: impl Display) -> Error {
        Error::new(true, format!("`{name}` {complaint}"), Some(name.into()))
    }

    pub(crate) fn expected(name: &str, wanted: &str, given: &Value) -> Error {
        Error::bad_type(name, format_args!("must be {wanted}, not {}", given.kind()))
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        joined.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        joined.extend(letters);
    }
    joined
}

fn spelled(name: &str) -> String {
    format!("`{}`", camel_case(name))
}

pub fn warning(message: &Message) -> String {
    message.to_string_with(spelled)
}

impl From<gridwave_formats::Error> for Error {
    fn from(error: gridwave_formats::Error) -> Error {
        let option = error.options().first();
        let at_fault = option.filter(|_| error.kind() == ErrorKind::Option);
        let message = error.to_string_with(spelled);
        let mut thrown = Error::new(false, message, at_fault.map(|name| camel_case(name)));
        thrown.0.cell = error.position();
        thrown
    }
}

impl From<gridwave::Error> for Error {
    fn from(error: gridwave::Error) -> Error {
        gridwave_formats::Error::from(error).into()
    }
}

impl From<Error> for Reply {
    fn from(Error(details): Error) -> Reply {
        Reply::Failure(vec![
            Reply::Flag(details.is_type_error),
            Reply::Text(details.message),
            details.option.map(Reply::Text).into(),
            details.cell.map(|cell| Reply::sizes(&cell)).into(),
        ])
    }
}
