//! The options that every search has, and the words that users give for them.

use std::borrow::Cow;

use gridwave::{Cell, Corners, CostModel, Grid, Hex, Moves, Travel, Walk};
use gridwave_io::{Result, Unknown, bail};

/// The words that an option may hold, each with its meaning.
pub type Words<T> = &'static [(&'static str, T)];

pub const MOVES: Words<Moves> = &[
    ("4", Moves::FOUR),
    ("8", Moves::EIGHT),
    ("16", Moves::SIXTEEN),
    ("any", Moves::ANY),
    ("6", Moves::SIX),
    ("18", Moves::EIGHTEEN),
    ("26", Moves::TWENTY_SIX),
];
pub const OUTSIDES: Words<Outside> = &[("edge", Outside::Edge), ("none", Outside::None)];
pub const CORNERS: Words<Corners> = &[
    ("never", Corners::Never),
    ("one", Corners::One),
    ("always", Corners::Always),
];
pub const COST_MODELS: Words<CostModel> = &[("mean", CostModel::Mean), ("enter", CostModel::Enter)];
pub const HEXES: Words<Hex> = &[
    ("odd-r", Hex::OddR),
    ("even-r", Hex::EvenR),
    ("odd-q", Hex::OddQ),
    ("even-q", Hex::EvenQ),
];
pub const TRAVELS: Words<Travel> = &[("to", Travel::To), ("from", Travel::From)];
pub const WALKS: Words<Walk> = &[("tobler", Walk::Tobler), ("r.walk", Walk::RWalk)];
pub const UNKNOWNS: Words<Unknown> = &[("wall", Unknown::Wall), ("open", Unknown::Open)];

/// Which open cells are outside a building, and so are not counted.
#[derive(Clone, Copy, PartialEq)]
pub enum Outside {
    /// Those that the map's edge reaches without crossing an exit.
    Edge,
    None,
}

/// The word for a meaning.
pub fn word_for<T: PartialEq>(words: Words<T>, meaning: T) -> Option<&'static str> {
    words
        .iter()
        .find(|word| word.1 == meaning)
        .map(|word| word.0)
}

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
            $query.progress($progress),
            moves: $options.moves,
            cost_model: $options.cost_model,
            walk: $options.walk,
            max_slope: $options.max_slope,
            clearance: $options.clearance,
            size: $options.side(),
            snap: $options.snap,
            threads: $options.threads.map(|count| count.try_into().unwrap_or(usize::MAX)),
        )
    };
}

pub(crate) use {with_given, with_options};

/// The moves that a number stands for.
pub fn counted_moves(count: u64) -> Result<Moves> {
    match MOVES
        .iter()
        .find(|(_, moves)| moves.count().is_some_and(|own| own as u64 == count))
    {
        Some(&(_, moves)) => Ok(moves),
        None => bail!(
            Option,
            "`moves` must be 4, 8, 16 or \"any\", or 6, 18 or 26 between voxels, not {count}"
        ),
    }
}

/// The moves that the options `moves`, `hex`, `corners` and `diagonal` describe, if any is given.
pub fn moves(
    kind: Option<Moves>,
    hex: Option<Hex>,
    corners: Option<Corners>,
    diagonal: Option<f64>,
) -> Result<Option<Moves>> {
    let moves = match (kind, hex) {
        (None, None) if corners.is_none() && diagonal.is_none() => return Ok(None),
        (None, Some(layout)) => Moves::hex(layout),
        (Some(_), Some(_)) => bail!(
            Option,
            "`hex` does not combine with `moves`, since a hexagon has its own six; leave one of them out"
        ),
        (kind, None) => kind.unwrap_or_default(),
    };
    Ok(Some(
        with_given!(moves, corners: corners, diagonal: diagonal),
    ))
}

#[derive(Clone, Copy, Default)]
pub struct SearchOptions {
    /// Without them the walker has four, but a stack with no links is refused.
    pub moves: Option<Moves>,
    pub cost_model: Option<CostModel>,
    pub walk: Option<Walk>,
    pub max_slope: Option<f64>,
    pub clearance: Option<f64>,
    pub size: Option<u64>,
    pub snap: Option<f64>,
    pub threads: Option<u64>,
}

impl SearchOptions {
    pub(crate) fn side(&self) -> Option<usize> {
        self.size.map(|side| side.try_into().unwrap_or(usize::MAX))
    }

    /// The moves, for work that is no search. A search refuses the same maps itself.
    pub fn moves_on(&self, grid: &Grid) -> Result<Moves> {
        Ok(self.moves.map_or_else(|| grid.default_moves(), Ok)?)
    }

    /// How the walker moves, as the end of a sentence.
    pub fn describe_moves(&self) -> String {
        let moves = self.moves.unwrap_or_default();
        match moves.count() {
            Some(count) => format!("with {count} moves"),
            None => "at any angle".into(),
        }
    }

    /// Whether the layers are voxels, and not floors.
    pub fn joins_layers(&self) -> bool {
        self.moves.is_some_and(Moves::joins_layers)
    }

    /// The open cell nearest to a cell in a straight line, if one is within that distance.
    pub fn snap_on(&self, grid: &Grid, cell: Cell, within: f64) -> Result<Option<Cell>> {
        Ok(grid.snap_for(self.moves_on(grid)?, cell, within)?)
    }

    /// The map as the walker sees it.
    pub fn walkable<'a>(&self, grid: &'a Grid) -> Result<Cow<'a, Grid>> {
        let radius = self.clearance.filter(|&radius| radius != 0.0);
        Ok(match (radius, self.side().filter(|&side| side != 1)) {
            (None, None) => Cow::Borrowed(grid),
            (Some(radius), None) => {
                Cow::Owned(grid.with_clearance_for(self.moves_on(grid)?, radius)?)
            }
            (None, Some(side)) => Cow::Owned(grid.with_size(side)?),
            (Some(_), Some(_)) => bail!(
                Option,
                "`size` does not combine with `clearance`; leave one of them out"
            ),
        })
    }
}
