//! The object of options that ends a call.

use gridwave::{Edit, Grid, Moves};
use gridwave_app::SearchOptions;
use gridwave_app::options::{self, CORNERS, COST_MODELS, HEXES, WALKS, Words};

use crate::error::{Error, Result};
use crate::value::{Call, Value};
use crate::{grid, places};

/// A function knows the options that it reads, and [`Options::finish`] refuses any other.
pub struct Options<'c, 'a> {
    function: &'a str,
    given: &'c [(&'a str, Value<'a>)],
    known: Vec<&'static str>,
    /// The moves of a function that has a default of its own.
    pub default_moves: Option<Moves>,
    /// Whether they come from `toData`, and so must be taken as they are.
    pub is_stored: bool,
}

impl<'c, 'a> Options<'c, 'a> {
    /// The options that stand at `index` among a call's arguments.
    pub fn at(call: &'c Call<'a>, index: usize) -> Result<Self> {
        Options::of(call.name, call.argument(index))
    }

    pub fn of(function: &'a str, object: &'c Value<'a>) -> Result<Self> {
        let given = match object {
            Value::Record(given) => &given[..],
            Value::Missing => &[],
            _ => return Err(Error::expected("options", "an object", object)),
        };
        let known = Vec::with_capacity(if given.is_empty() { 0 } else { 24 });
        Ok(Options {
            function,
            given,
            known,
            default_moves: None,
            is_stored: false,
        })
    }

    /// An option that is `undefined` or `null` counts as not given.
    pub fn get(&mut self, name: &'static str) -> Option<&'c Value<'a>> {
        if !self.given.is_empty() {
            self.known.push(name);
        }
        let (_, value) = self.given.iter().find(|(given, _)| *given == name)?;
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

    pub fn count(&mut self, name: &'static str) -> Result<Option<u64>> {
        self.read(name, Value::count)
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.read(name, Value::flag)?.unwrap_or_default())
    }

    /// The meaning of the word that an option holds.
    pub fn choose<T: Copy>(&mut self, name: &'static str, words: Words<T>) -> Result<Option<T>> {
        self.read(name, |word, name| {
            Ok(options::choose(name, words, word.text(name)?)?)
        })
    }

    pub fn finish(self) -> Result<()> {
        let is_unknown = |(name, _): &&(&str, _)| !self.known.contains(name);
        let Some((name, _)) = self.given.iter().find(is_unknown) else {
            return Ok(());
        };
        let (function, known) = (self.function, self.known.join(", "));
        let complaint = format!("is not an option of {function}(); its options are {known}");
        Err(Error::bad_type(name, complaint))
    }

    /// The options that say how a walker moves.
    pub fn moves(&mut self) -> Result<SearchOptions> {
        let kind = self.read("moves", |moves, name| match moves.text(name) {
            Ok("any") => Ok(Moves::ANY),
            _ => Ok(options::counted_moves(moves.count(name)?)?),
        })?;
        let hex = self.choose("hex", HEXES)?;
        Ok(SearchOptions {
            moves: options::moves(kind, hex, self.default_moves)?,
            corners: self.choose("corners", CORNERS)?,
            diagonal: self.number("diagonal")?,
            ..SearchOptions::default()
        })
    }

    /// The moves of a function that has no other options.
    pub fn only_moves(mut self, grid: &Grid) -> Result<Moves> {
        let options = self.moves()?;
        self.finish()?;
        Ok(options.moves_on(grid)?)
    }

    /// The options of every search. Those that change the map are applied to `grid`.
    pub fn search(&mut self, grid: &mut Grid) -> Result<SearchOptions> {
        self.measure(grid)?;
        Ok(SearchOptions {
            cost_model: self.choose("costModel", COST_MODELS)?,
            walk: self.choose("walk", WALKS)?,
            max_slope: self.number("maxSlope")?,
            clearance: self.number("clearance")?,
            size: self.count("size")?,
            snap: self.number("snap")?,
            ..self.moves()?
        })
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
