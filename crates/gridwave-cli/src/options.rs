//! The flags that go with any map.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use gridwave::{Corners, CostModel, Moves};
use gridwave_io::{Format, ReadOptions, Unknown};

use crate::error::{Result, bail};
use crate::values;

const OUTPUT: &str = "Output";
const READING: &str = "Reading the map";
const MOVING: &str = "Moving";

#[derive(Args)]
pub struct MapOptions {
    /// Print one JSON object, and nothing else
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,

    /// Write a file, in the format of its extension (repeatable)
    #[arg(short, long = "output", value_name = "FILE", help_heading = OUTPUT)]
    pub outputs: Vec<PathBuf>,

    /// A character or number that is a wall, besides the format's own (repeatable)
    #[arg(long = "wall", value_name = "VALUE", allow_hyphen_values = true, help_heading = READING)]
    walls: Vec<String>,

    /// Read numbers as costs, where 0 is free ground
    #[arg(long, help_heading = READING)]
    costs: bool,

    /// The side of a cell, or its height and width [default: the file's, or 1]
    #[arg(long, value_name = "S|H,W", value_parser = values::cell_size, allow_hyphen_values = true, help_heading = READING)]
    cell_size: Option<(f64, f64)>,

    /// What the unknown cells of a ROS map are [default: wall]
    #[arg(long, value_name = "KIND", help_heading = READING,
          value_parser = PossibleValuesParser::new(["wall", "open"]).try_map(|name| values::parsed::<Unknown>(&name)))]
    unknown: Option<Unknown>,

    /// In an image, grey below this share of full scale is a wall [default: 0.5]
    #[arg(long, value_name = "T", value_parser = values::non_negative, allow_hyphen_values = true, help_heading = READING)]
    threshold: Option<f64>,

    /// The map's format [default: by content, then by extension]
    #[arg(long, value_name = "NAME", help_heading = READING,
          value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| values::parsed::<Format>(&name)))]
    format: Option<Format>,

    /// Refuse a map with more cells than this [default: 2^30]
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true, help_heading = READING)]
    max_cells: Option<u64>,

    /// Straight moves alone, or diagonals too [default: 4; for scen, 8]
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = MOVING)]
    moves: Option<MoveCount>,

    /// The length of a diagonal, from 1 to 2 [default: the square root of 2]
    #[arg(long, value_name = "L", value_parser = values::diagonal, allow_hyphen_values = true, help_heading = MOVING)]
    diagonal: Option<f64>,

    /// When a diagonal may cut a corner: never, past one wall, or between two [default: never]
    #[arg(long, value_name = "RULE", help_heading = MOVING)]
    corners: Option<CornerRule>,

    /// Price a move by the mean of both cells, or by the cell entered [default: mean]
    #[arg(long, value_name = "MODEL", help_heading = MOVING)]
    cost_model: Option<Pricing>,

    /// The agent's radius: cells this close to a wall are blocked
    #[arg(long, value_name = "R", value_parser = values::non_negative, allow_hyphen_values = true, help_heading = MOVING)]
    pub clearance: Option<f64>,

    /// Use at most this many threads; the result is the same [default: every core]
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true)]
    threads: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MoveCount {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

#[derive(Clone, Copy, ValueEnum)]
enum CornerRule {
    Never,
    One,
    Always,
}

#[derive(Clone, Copy, ValueEnum)]
enum Pricing {
    Mean,
    Enter,
}

/// What every query of the library is told.
#[derive(Clone, Copy)]
pub struct Rules {
    pub moves: Moves,
    pub move_count: MoveCount,
    pub cost_model: CostModel,
    pub clearance: Option<f64>,
    pub threads: Option<usize>,
}

/// Gives [`Rules`] to a `Distance`, `RouteQuery` or `Escape`, which share these methods but no trait.
macro_rules! with_rules {
    ($query:expr, $rules:expr) => {{
        let query = $query.moves($rules.moves).cost_model($rules.cost_model);
        let query = $rules
            .clearance
            .into_iter()
            .fold(query, |query, radius| query.clearance(radius));
        $rules
            .threads
            .into_iter()
            .fold(query, |query, count| query.threads(count))
    }};
}
pub(crate) use with_rules;

impl MapOptions {
    pub fn reading(&self) -> ReadOptions {
        ReadOptions {
            format: self.format,
            walls: self.walls.clone(),
            costs: self.costs,
            unknown: self.unknown.unwrap_or_default(),
            threshold: self.threshold,
            cell_size: self.cell_size,
            max_cells: self.max_cells,
            ..ReadOptions::default()
        }
    }

    pub fn rules(&self, default: MoveCount) -> Result<Rules> {
        let move_count = self.moves.unwrap_or(default);
        Ok(Rules {
            moves: self.moves(move_count)?,
            move_count,
            cost_model: match self.cost_model {
                None | Some(Pricing::Mean) => CostModel::Mean,
                Some(Pricing::Enter) => CostModel::Enter,
            },
            clearance: self.clearance,
            threads: self
                .threads
                .map(|count| count.try_into().unwrap_or(usize::MAX)),
        })
    }

    fn moves(&self, count: MoveCount) -> Result<Moves> {
        if count == MoveCount::Four {
            for (flag, given) in [
                ("--diagonal", self.diagonal.is_some()),
                ("--corners", self.corners.is_some()),
            ] {
                if given {
                    bail!("{flag} is about diagonal moves; add --moves 8, or leave it out");
                }
            }
            return Ok(Moves::FOUR);
        }
        let moves = Moves::EIGHT.corners(match self.corners {
            None | Some(CornerRule::Never) => Corners::Never,
            Some(CornerRule::One) => Corners::One,
            Some(CornerRule::Always) => Corners::Always,
        });
        Ok(self.diagonal.map_or(moves, |length| moves.diagonal(length)))
    }
}
