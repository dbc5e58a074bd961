//! The text of errors and warnings, and how users' own text is quoted in it.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::path::Path;

/// A sentence for the user, which knows the options that it names.
///
/// It displays, and dereferences, as text with each option's name in backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub(crate) text: String,
    options: Vec<&'static str>,
}

impl Message {
    /// Formats a message. `template` is its format string, whose backticks mark the options.
    #[cold]
    pub fn from_template(template: &'static str, arguments: fmt::Arguments) -> Message {
        let names = template.split('`').skip(1).step_by(2);
        let fixed_names = names.filter(|name| !name.contains('{'));
        fixed_names.fold(fmt::format(arguments).into(), Message::naming)
    }

    /// Records an option that the text names in backticks.
    #[cold]
    pub fn naming(mut self, option: &'static str) -> Message {
        if !self.options.contains(&option) {
            self.options.push(option);
        }
        self
    }

    /// Starts the message with the place that it is about.
    #[inline(never)]
    pub fn within(mut self, place: impl fmt::Display) -> Message {
        self.text = format!("{place}: {}", self.text);
        self
    }

    /// The options that the message names, such as `cell_size`.
    pub fn options(&self) -> &[&'static str] {
        &self.options
    }

    /// The text with each option as `spell` writes it, such as `--cell-size`.
    pub fn to_string_with(&self, spell: impl Fn(&'static str) -> String) -> String {
        let respell = |text: String, &name| text.replace(&format!("`{name}`"), &spell(name));
        self.options.iter().fold(self.text.clone(), respell)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Message {
        let options = Vec::new();
        Message { text, options }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Message {
        text.to_owned().into()
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for Message {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<&str> for Message {
    fn eq(&self, text: &&str) -> bool {
        self.text == *text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

/// Formats a [`Message`]. Each word in backticks in the format string is an option's name.
#[macro_export]
macro_rules! message {
    ($template:literal $($arguments:tt)*) => {
        $crate::Message::from_template($template, format_args!($template $($arguments)*))
    };
}

/// Escapes text from a file or a user, so that it can't control a terminal or be mistaken for an option's name.
pub fn escaped(text: impl fmt::Display) -> String {
    escape(&text)
}

#[inline(never)]
fn escape(text: &dyn fmt::Display) -> String {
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
#[inline(never)]
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", escaped(&text[..end])),
        None => format!("\"{}\"", escaped(text)),
    }
}

pub(crate) fn path_name(path: &Path) -> String {
    escaped(path.display())
}

/// "1 row", "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
