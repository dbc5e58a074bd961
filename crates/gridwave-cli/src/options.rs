//! The flags that go with any map.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridwave::{Corners, CostModel};
use gridwave_app::SearchOptions;
use gridwave_app::options::{CORNERS, COST_MODELS, UNKNOWNS, moves};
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
    #[arg(long, value_name = "KIND", value_parser = values::word(UNKNOWNS), help_heading = READING)]
    unknown: Option<Unknown>,

    /// In an image, grey below this share of full scale is a wall [default: 0.5]
    #[arg(long, value_name = "T", value_parser = values::non_negative, allow_hyphen_values = true, help_heading = READING)]
    threshold: Option<f64>,

    /// The band to read from a TIFF that has several, counted from 1
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true, help_heading = READING)]
    band: Option<u64>,

    /// The map's format [default: by content, then by extension]
    #[arg(long, value_name = "NAME", help_heading = READING,
          value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| values::parsed::<Format>(&name)))]
    format: Option<Format>,

    /// Refuse a map with more cells than this [default: 2^30]
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true, help_heading = READING)]
    max_cells: Option<u64>,

    /// Straight moves alone, or diagonals too [default: 4; for scen, 8]
    #[arg(long, value_name = "N", value_parser = values::word(&[("4", 4_u64), ("8", 8)]), allow_hyphen_values = true, help_heading = MOVING)]
    pub moves: Option<u64>,

    /// The length of a diagonal, from 1 to 2 [default: the square root of 2]
    #[arg(long, value_name = "L", value_parser = values::diagonal, allow_hyphen_values = true, help_heading = MOVING)]
    diagonal: Option<f64>,

    /// When a diagonal may cut a corner: never, past one wall, or between two [default: never]
    #[arg(long, value_name = "RULE", value_parser = values::word(CORNERS), help_heading = MOVING)]
    corners: Option<Corners>,

    /// Price a move by the mean of both cells, or by the cell entered [default: mean]
    #[arg(long, value_name = "MODEL", value_parser = values::word(COST_MODELS), help_heading = MOVING)]
    cost_model: Option<CostModel>,

    /// The agent's radius: cells this close to a wall are blocked
    #[arg(long, value_name = "R", value_parser = values::non_negative, allow_hyphen_values = true, help_heading = MOVING)]
    clearance: Option<f64>,

    /// The agent is a square of N by N cells, named by its top left cell
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true, help_heading = MOVING)]
    size: Option<u64>,

    /// Use at most this many threads; the result is the same [default: every core]
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true)]
    threads: Option<u64>,
}

/// The flag of the commands that take places.
#[derive(Args)]
pub struct Snap {
    /// Move a blocked place to the nearest open cell within this distance, with a warning
    #[arg(long, value_name = "D", value_parser = values::non_negative, allow_hyphen_values = true)]
    snap: Option<f64>,
}

impl Snap {
    pub fn add_to(&self, options: SearchOptions) -> SearchOptions {
        let snap = self.snap;
        SearchOptions { snap, ..options }
    }
}

impl MapOptions {
    /// `markers` are the values that the command gives a meaning.
    pub fn reading(&self, solids: &[String], markers: Vec<String>) -> ReadOptions {
        ReadOptions {
            format: self.format,
            walls: self.walls.clone(),
            costs: self.costs,
            unknown: self.unknown.unwrap_or_default(),
            threshold: self.threshold,
            cell_size: self.cell_size,
            max_cells: self.max_cells,
            solids: solids.to_vec(),
            markers,
            band: self.band.map(|band| band.try_into().unwrap_or(usize::MAX)),
        }
    }

    pub fn search(&self, default_moves: u64) -> Result<SearchOptions> {
        let count = self.moves.unwrap_or(default_moves);
        let diagonal_flag =
            (self.diagonal.map(|_| "--diagonal")).or(self.corners.map(|_| "--corners"));
        if let (4, Some(flag)) = (count, diagonal_flag) {
            bail!("{flag} is about diagonal moves; add --moves 8, or leave it out");
        }
        Ok(SearchOptions {
            moves: moves(count, self.corners, self.diagonal)?,
            cost_model: self.cost_model,
            clearance: self.clearance,
            size: self.size,
            snap: None,
            threads: self.threads,
        })
    }
}
