//! The flags that come from the table of options.

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use gridwave_app::Options;
use gridwave_app::options::scope::{CLI, LOAD, SAVE, Scope};
use gridwave_app::options::{Form, HELP, Help, ROWS, Row, Value};

use crate::error::{Result, flag};
use crate::values;

/// The options of some queries, with those of reading a map and of saving.
pub struct Flags<const QUERIES: Scope>(Vec<(&'static Row, Value)>);

impl<const QUERIES: Scope> Flags<QUERIES> {
    pub fn options(&self) -> Result<Options> {
        options(&self.0, QUERIES)
    }
}

fn options(given: &[(&Row, Value)], queries: Scope) -> Result<Options> {
    let mut options = Options::default();
    for (row, value) in given {
        (row.set)(&mut options, value.clone())?;
    }
    options.finish(queries)?;
    Ok(options)
}

fn rows(queries: Scope) -> impl Iterator<Item = (&'static Row, &'static Help)> {
    ROWS.iter()
        .zip(HELP)
        .filter(move |(row, _)| row.serves(CLI, queries | LOAD | SAVE))
}

fn with_flags(command: Command, queries: Scope) -> Command {
    command.args(rows(queries).map(|(row, help)| argument(row, help, queries)))
}

fn argument(row: &'static Row, help: &Help, queries: Scope) -> Arg {
    let mut text = help.spelled(flag);
    if row.form == Form::Texts {
        text += " It can be repeated.";
    }
    text.extend(
        help.default_for(queries)
            .map(|default| format!(" [default: {default}]")),
    );
    let named = Arg::new(row.name)
        .long(row.name.replace('_', "-"))
        .help(text)
        .help_heading(help.heading);
    let valued = named.clone().value_name(help.placeholder);
    // A negative number gets the complaint of its range, and a wall may be drawn as a hyphen.
    let signed = valued.clone().allow_hyphen_values(true);
    let word = |word: String| word.parse().map_or(Value::Text(word), Value::Count);
    match row.form {
        // A flag that is on by default needs a value to turn it off.
        Form::Flag if !help.defaults.is_empty() => valued
            .hide_possible_values(true)
            .value_parser(BoolishValueParser::new().map(Value::Flag)),
        Form::Flag => named.action(ArgAction::SetTrue),
        Form::Number(range) => {
            signed.value_parser(move |text: &str| values::within(range, text).map(Value::Number))
        }
        Form::Count(least) => {
            signed.value_parser(move |text: &str| values::whole(text, least).map(Value::Count))
        }
        Form::Word(words) | Form::CountOrWord(words) => {
            signed.value_parser(PossibleValuesParser::new(words).map(word))
        }
        Form::Texts => signed.action(ArgAction::Append),
        Form::Numbers => signed
            .action(ArgAction::Append)
            .value_delimiter(',')
            .value_parser(values::number),
        Form::Path => valued.value_parser(value_parser!(std::path::PathBuf)),
        Form::Text | Form::Data => valued,
    }
}

fn given(matches: &ArgMatches, queries: Scope) -> Vec<(&'static Row, Value)> {
    let value = |&Row { name, form, .. }, help: &Help| match form {
        Form::Flag if help.defaults.is_empty() => {
            matches.get_flag(name).then_some(Value::Flag(true))
        }
        Form::Texts => Some(Value::Texts(matches.get_many(name)?.cloned().collect())),
        Form::Numbers => Some(Value::Numbers(matches.get_many(name)?.copied().collect())),
        Form::Path => matches.get_one(name).cloned().map(Value::Path),
        Form::Text => matches.get_one(name).cloned().map(Value::Text),
        _ => matches.get_one(name).cloned(),
    };
    rows(queries)
        .filter_map(|(row, help)| Some((row, value(row, help)?)))
        .collect()
}

impl<const QUERIES: Scope> clap::Args for Flags<QUERIES> {
    fn augment_args(command: Command) -> Command {
        with_flags(command, QUERIES)
    }

    fn augment_args_for_update(command: Command) -> Command {
        with_flags(command, QUERIES)
    }
}

impl<const QUERIES: Scope> clap::FromArgMatches for Flags<QUERIES> {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        Ok(Self(given(matches, QUERIES)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
