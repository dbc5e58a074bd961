//! The options that every search has, and the words that users give for them.

use std::borrow::Cow;

use gridwave::{Cell, Corners, CostModel, Grid, Hex, MapKind, Moves, Travel, Walk};
use gridwave_formats::{Result, Unknown, bail};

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
/// Whether the rooms that are drawn with no way out are ignored.
pub const SEALED: Words<bool> = &[("fail", false), ("ignore", true)];
/// Stored maps hold these words.
pub const KINDS: Words<MapKind> = &[
    ("board", MapKind::Board),
    ("array", MapKind::Array),
    ("image", MapKind::Image),
    ("plan", MapKind::Plan),
    ("ground", MapKind::Ground),
];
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
    Err(
        gridwave_formats::error!(Option, "`{option}` must be {words}, not {given:?}")
            .naming(option),
    )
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
    ($query:expr, $options:expr, $grid:expr, $progress:expr) => {
        $crate::options::with_given!(
            $query.progress($progress),
            // Where there are none, the query gives the same refusal.
            moves: $options.moves_on($grid).ok(),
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

/// The moves that the options `moves` and `hex` name, or else those that are `usual` for a question.
pub fn moves(kind: Option<Moves>, hex: Option<Hex>, usual: Option<Moves>) -> Result<Option<Moves>> {
    if kind.is_some() && hex.is_some() {
        bail!(
            Option,
            "`hex` does not combine with `moves`, since a hexagon has its own six; leave one of them out"
        );
    }
    Ok(kind.or(hex.map(Moves::hex)).or(usual))
}

#[derive(Clone, Copy, Default)]
pub struct SearchOptions {
    /// Without them the map decides. [`SearchOptions::moves_on`] adds the next two.
    pub moves: Option<Moves>,
    pub corners: Option<Corners>,
    pub diagonal: Option<f64>,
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

    /// The walker's moves on a map.
    pub fn moves_on(&self, grid: &Grid) -> Result<Moves> {
        let moves = (self.moves).map_or_else(|| grid.default_moves_with(self.walk), Ok)?;
        Ok(with_given!(moves, corners: self.corners, diagonal: self.diagonal))
    }

    /// How the walker moves, as the end of a sentence.
    pub fn describe_moves(&self, grid: &Grid) -> String {
        let moves = self.moves_on(grid).unwrap_or_default();
        match moves.count() {
            Some(count) => format!("with {count} moves"),
            None => "at any angle".into(),
        }
    }

    /// Whether the layers are voxels, and not floors.
    pub fn joins_layers(&self) -> bool {
        self.moves.is_some_and(Moves::joins_layers)
    }

    /// Where a cell of `grid` snaps to on `walkable`, if it needs to go no farther than `within`.
    pub fn snap_on(
        &self,
        [grid, walkable]: [&Grid; 2],
        cell: Cell,
        within: f64,
    ) -> Result<Option<Cell>> {
        Ok(grid.snap_onto(walkable, self.moves_on(grid)?, cell, within)?)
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
