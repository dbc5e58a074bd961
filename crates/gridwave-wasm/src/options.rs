//! The object of options that ends a call.

use gridwave::{Edit, Grid};
use gridwave_app::Options;
use gridwave_app::options::scope::{JS, MOVES, Scope};
use gridwave_app::options::{self, Form, ROWS, Row, Words, camel_case};

use crate::error::{Error, Result};
use crate::value::{Call, Value};
use crate::{grid, places, rules};

/// A search knows its options from the table, and any other function those that it reads. [`Given::finish`] refuses the rest.
pub struct Given<'c, 'a> {
    function: &'a str,
    given: &'c [(&'a str, Value<'a>)],
    known: Vec<&'static str>,
    /// The queries whose rows in the table of options it has read.
    queries: Scope,
    /// The options that [`Given::table`] has left until there is a map.
    located: Vec<(&'static Row, &'c Value<'a>)>,
    /// Whether they come from `toData`, and so must be taken as they are.
    pub is_stored: bool,
}

impl<'c, 'a> Given<'c, 'a> {
    /// The options that stand at `index` among a call's arguments.
    pub fn at(call: &'c Call<'a>, index: usize) -> Result<Self> {
        Given::of(call.name, call.argument(index))
    }

    pub fn of(function: &'a str, object: &'c Value<'a>) -> Result<Self> {
        let given = match object {
            Value::Record(given) => &given[..],
            Value::Missing => &[],
            _ => return Err(Error::expected("options", "an object", object)),
        };
        Ok(Given {
            function,
            given,
            known: Vec::new(),
            queries: 0,
            located: Vec::new(),
            is_stored: false,
        })
    }

    /// An option that is `undefined` or `null` counts as not given.
    pub fn get(&mut self, name: &'static str) -> Option<&'c Value<'a>> {
        if !self.given.is_empty() && self.queries == 0 {
            self.known.push(name);
        }
        let (_, value) = self.given.iter().find(|(given, _)| spells(given, name))?;
        (!matches!(value, Value::Missing)).then_some(value)
    }

    pub fn read<T>(
        &mut self,
        name: &'static str,
        convert: impl FnOnce(&'c Value<'a>, &'static str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(|value| convert(value, name)).transpose()
    }

    pub fn number(&mut self, name: &'static str) -> Result<Option<f64>> {
        self.read(name, Value::number)
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.read(name, Value::flag)?.unwrap_or_default())
    }

    /// The meaning of the word that an option holds.
    pub fn choose<W: Words>(&mut self, name: &'static str) -> Result<Option<W::Value>> {
        self.read(name, |word, name| Ok(W::meaning(name, word.text(name)?)?))
    }

    pub fn finish(&self) -> Result<()> {
        let rows = ROWS
            .iter()
            .filter(|row| row.serves(JS, self.queries))
            .map(|row| row.name);
        let known = rows.chain(self.known.iter().copied());
        let is_unknown = |(given, _): &&(&str, _)| !known.clone().any(|name| spells(given, name));
        let Some((name, _)) = self.given.iter().find(is_unknown) else {
            return Ok(());
        };
        let function = self.function;
        let known = Vec::from_iter(known.map(camel_case)).join(", ");
        Err(Error::unknown(
            name,
            format_args!("is not an option of {function}(); its options are {known}"),
        ))
    }

    /// Reads the options of a query by the table. Arrays and places are left for [`Given::get`].
    pub fn table(&mut self, query: Scope) -> Result<Options> {
        let mut options = Options::default();
        self.queries = query;
        for (key, value) in self
            .given
            .iter()
            .filter(|given| !matches!(given.1, Value::Missing))
        {
            let Some(row) = ROWS
                .iter()
                .find(|row| row.serves(JS, query) && spells(key, row.name))
            else {
                continue;
            };
            let value = match (row.form, row.name) {
                (Form::Flag, name) => options::Value::Flag(value.flag(name)?),
                (Form::Number(_), name) => options::Value::Number(value.number(name)?),
                (Form::CountOrWord(_), _) if matches!(value, Value::Text("any")) => {
                    options::Value::Text("any".into())
                }
                (Form::Count(_) | Form::CountOrWord(_), name) => {
                    options::Value::Count(value.count(name)?)
                }
                (Form::Word(_) | Form::Text, name) => {
                    options::Value::Text(value.text(name)?.into())
                }
                (Form::Texts, name) => options::Value::Texts(crate::read::spellings(value, name)?),
                (Form::Offset, name) => options::Value::Numbers(value.numbers(name)?.into()),
                (Form::Outline, name) => options::Value::Numbers(rules::outline(value, name)?),
                (Form::Costs, name) => options::Value::Costs(rules::cost_table(value, name)?),
                (form, _) => {
                    if form.needs_map() {
                        self.located.push((row, value));
                    }
                    continue;
                }
            };
            (row.set)(&mut options, value)?;
        }
        options.finish(query)?;
        Ok(options)
    }

    /// The map with the moves of a method that has no other options.
    pub fn only_moves(mut self, grid: &Grid) -> Result<Grid> {
        let options = self.table(MOVES)?;
        self.finish()?;
        Ok(options.moving_on(grid)?)
    }

    /// The options of a search. Those that change the map are applied to `grid`.
    pub fn search(&mut self, query: Scope, grid: &mut Grid) -> Result<Options> {
        let mut options = self.table(query)?;
        self.finish()?;
        self.measure(grid)?;
        if options.wrap.is_some() {
            grid.set_wrap(options.wrap)?;
        }
        if let Some(width) = options.min_wall {
            *grid = grid.with_min_wall(width)?;
        }
        self.solidify(grid)?;
        for &(row, value) in &self.located {
            let value = rules::located(row, value, grid, &options)?;
            (row.set)(&mut options, value)?;
        }
        Ok(options)
    }

    /// Gives the map its `cellSize` and its `elevation`.
    pub fn measure(&mut self, grid: &mut Grid) -> Result<()> {
        self.read(
            "cellSize",
            |size, _| Ok(grid::cell_size(size)?.apply(grid)?),
        )?;
        let is_stored = self.is_stored;
        self.read("elevation", |heights, name| {
            let heights = heights.numbers(name)?;
            places::check_length(name, heights.len(), grid)?;
            match is_stored {
                true => Ok(grid.set_elevation(&heights)?),
                false => Ok(gridwave_formats::set_elevation(grid, &heights)?),
            }
        })?;
        Ok(())
    }

    /// Makes walls that never break of the places in `solid`.
    pub fn solidify(&mut self, grid: &mut Grid) -> Result<()> {
        let cells = self.read("solid", |solid, name| places::with_walls(solid, name, grid))?;
        Ok(grid.edit(cells.into_iter().flatten().map(|cell| (cell, Edit::Solid)))?)
    }
}

/// Whether a key is JavaScript's spelling of a name, such as `maxSlope` of `max_slope`.
fn spells(key: &str, name: &str) -> bool {
    let (mut key, mut name) = (key.bytes(), name.bytes());
    while let Some(letter) = name.next() {
        let letter = if letter == b'_' {
            name.next().map(|first| first.to_ascii_uppercase())
        } else {
            Some(letter)
        };
        if key.next() != letter {
            return false;
        }
    }
    key.next().is_none()
}
