//! The options that every search has, and the words that users give for them.

use std::borrow::Cow;

use gridwave::{Corners, CostModel, Grid, Moves, Travel};
use gridwave_io::{Result, Unknown, bail};

/// The words that an option may hold, each with its meaning.
pub type Words<T> = &'static [(&'static str, T)];

pub const CORNERS: Words<Corners> = &[
    ("never", Corners::Never),
    ("one", Corners::One),
    ("always", Corners::Always),
];
pub const COST_MODELS: Words<CostModel> = &[("mean", CostModel::Mean), ("enter", CostModel::Enter)];
pub const TRAVELS: Words<Travel> = &[("to", Travel::To), ("from", Travel::From)];
pub const UNKNOWNS: Words<Unknown> = &[("wall", Unknown::Wall), ("open", Unknown::Open)];

/// The meaning of the word that an option holds.
pub fn choose<T: Copy>(option: &'static str, words: Words<T>, given: &str) -> Result<T> {
    if let Some(&(_, meaning)) = words.iter().find(|(word, _)| *word == given) {
        return Ok(meaning);
    }
    let words: Vec<_> = words.iter().map(|(word, _)| format!("{word:?}")).collect();
    let words = words.join(" or ");
    Err(gridwave_io::error!(Option, "`{option}` must be {words}, not {given:?}").naming(option))
}

/// Calls each builder method whose argument is `Some`, so that the defaults stay the library's.
macro_rules! with_given {
    ($builder:expr, $($method:ident: $option:expr),+ $(,)?) => {{
        let mut builder = $builder;
        $(if let Some(value) = $option {
            builder = builder.$method(value);
        })+
        builder
    }};
}

/// Applies [`SearchOptions`] to any of the library's queries, which share no trait.
macro_rules! with_options {
    ($query:expr, $options:expr, $progress:expr) => {
        $crate::options::with_given!(
            $query.moves($options.moves).progress($progress),
            cost_model: $options.cost_model,
            clearance: $options.clearance,
            size: $options.side(),
            snap: $options.snap,
            threads: $options.threads.map(|count| count.try_into().unwrap_or(usize::MAX)),
        )
    };
}

pub(crate) use {with_given, with_options};

/// The moves that the options `moves`, `corners` and `diagonal` describe.
pub fn moves(count: u64, corners: Option<Corners>, diagonal: Option<f64>) -> Result<Moves> {
    let moves = match count {
        4 => Moves::FOUR,
        8 => Moves::EIGHT,
        _ => bail!(Option, "`moves` must be 4 or 8, not {count}"),
    };
    Ok(with_given!(moves, corners: corners, diagonal: diagonal))
}

#[derive(Clone, Copy, Default)]
pub struct SearchOptions {
    pub moves: Moves,
    pub cost_model: Option<CostModel>,
    pub clearance: Option<f64>,
    pub size: Option<u64>,
    pub snap: Option<f64>,
    pub threads: Option<u64>,
}

impl SearchOptions {
    pub(crate) fn side(&self) -> Option<usize> {
        self.size.map(|side| side.try_into().unwrap_or(usize::MAX))
    }

    /// The map as the walker sees it.
    pub fn walkable<'a>(&self, grid: &'a Grid) -> Result<Cow<'a, Grid>> {
        let radius = self.clearance.filter(|&radius| radius != 0.0);
        Ok(match (radius, self.side().filter(|&side| side != 1)) {
            (None, None) => Cow::Borrowed(grid),
            (Some(radius), None) => Cow::Owned(grid.with_clearance(radius)?),
            (None, Some(side)) => Cow::Owned(grid.with_size(side)?),
            (Some(_), Some(_)) => bail!(
                Option,
                "`size` does not combine with `clearance`; leave one of them out"
            ),
        })
    }
}
