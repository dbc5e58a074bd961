//! What the text formats share: encodings, lines and numbers.

mod encoding;
mod lines;
mod number;
mod table;
pub(crate) mod xml;
pub(crate) mod yaml;

pub(crate) use encoding::check_decoded;
pub use encoding::{Encoding, decode_text};
pub(crate) use lines::{Line, Lines};
pub(crate) use number::*;
pub(crate) use table::unquoted;
pub use table::{Row, Table};
