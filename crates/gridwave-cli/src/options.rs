//! The flags that go with any map.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridwave::{Corners, CostModel, Hex, Moves, Walk};
use gridwave_app::options::{CORNERS, COST_MODELS, HEXES, MOVES, UNKNOWNS, WALKS, moves};
use gridwave_app::{SearchOptions, Style, pick_vectors};
use gridwave_formats::{
    CellSize, Encoding, Format, LinkSource, Opening, OutputFormat, Place, ReadOptions, Unknown,
};

use crate::error::{Result, bail};
use crate::values;

const OUTPUT: &str = "Output";
const READING: &str = "Reading the map";
const DRAWING: &str = "Plans as they are drawn";
const MOVING: &str = "Moving";
const SLOPES: &str = "Slopes";
const LINKING: &str = "Links";

#[derive(Args)]
pub struct MapOptions {
    /// Print one JSON object, and nothing else
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,

    /// Write a file, in the format of its extension (repeatable)
    #[arg(short, long = "output", value_name = "FILE", help_heading = OUTPUT)]
    pub outputs: Vec<PathBuf>,

    /// The edges of a picture's bands, and the polygons of a field's .geojson
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = values::number, allow_hyphen_values = true, help_heading = OUTPUT)]
    levels: Vec<f64>,

    /// A picture's title [default: the summary]
    #[arg(long, value_name = "TEXT", help_heading = OUTPUT)]
    title: Option<String>,

    /// What a picture calls the unit of its values, such as min; no number changes
    #[arg(long, value_name = "TEXT", help_heading = OUTPUT)]
    units: Option<String>,

    /// A character or number that is a wall, besides the format's own (repeatable)
    #[arg(long = "wall", value_name = "VALUE", allow_hyphen_values = true, help_heading = READING)]
    walls: Vec<String>,

    /// Read numbers as costs, where 0 is free ground
    #[arg(long, help_heading = READING)]
    costs: bool,

    /// Read all numbers that are no walls as open ground of cost 1, even if they differ
    #[arg(long, help_heading = READING)]
    plain: bool,

    /// Read numbers as classes, with their costs in this CSV file of class,cost; wall is a cost too
    #[arg(long, value_name = "FILE", help_heading = READING)]
    cost_table: Option<PathBuf>,

    /// The side of a cell, or its height and width, after its depth on a stack [default: the file's, or 1]
    #[arg(long, value_name = "S|H,W|D,H,W", value_parser = values::cell_size, allow_hyphen_values = true, help_heading = READING)]
    cell_size: Option<CellSize>,

    /// Cut the map's rows into N equal layers; a cell is then LAYER,ROW,COL
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true, help_heading = READING)]
    layers: Option<u64>,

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

    /// How text files are stored, such as windows-1252 or cp949 [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = values::parsed::<Encoding>, help_heading = READING)]
    encoding: Option<Encoding>,

    /// Refuse a map with more cells than this [default: 2^30]
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true, help_heading = READING)]
    max_cells: Option<u64>,

    /// Strokes thinner than this, in the map's units, are no walls: door swings, labels, furniture
    #[arg(long, value_name = "W", value_parser = values::non_negative, allow_hyphen_values = true, help_heading = DRAWING)]
    min_wall: Option<f64>,

    /// Make these cells open, at a cost if the map has costs (repeatable)
    #[arg(long = "open", value_name = "PLACE[=COST]", value_parser = values::parsed::<Opening>, allow_hyphen_values = true, help_heading = DRAWING)]
    opened: Vec<Opening>,

    /// Make these cells walls, even where --open, a stair or an exit is (repeatable)
    #[arg(long = "block", value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true, help_heading = DRAWING)]
    blocked: Vec<Place>,

    /// 4 straight moves, 8 with diagonals, 16 with the knight's, or any angle; 6, 18 or 26 make a stack voxels [default: 8 on real ground, and else 4; for egress, any; for scen, 8 or 26]
    #[arg(long, value_name = "N", value_parser = values::word(MOVES), allow_hyphen_values = true, help_heading = MOVING)]
    pub moves: Option<Moves>,

    /// Cells are hexagons: the odd or even rows (r) lie half a cell right, or those columns (q) half a cell down
    #[arg(long, value_name = "LAYOUT", value_parser = values::word(HEXES), help_heading = MOVING)]
    hex: Option<Hex>,

    /// The length of a diagonal, from 1 to 2 [default: the square root of 2]
    #[arg(long, value_name = "L", value_parser = values::diagonal, allow_hyphen_values = true, help_heading = MOVING)]
    diagonal: Option<f64>,

    /// When a diagonal may cut a corner: never, past one wall, or between two [default: never]
    #[arg(long, value_name = "RULE", value_parser = values::word(CORNERS), help_heading = MOVING)]
    corners: Option<Corners>,

    /// Price a move by the mean of both cells, or by the cell entered [default: mean]
    #[arg(long, value_name = "MODEL", value_parser = values::word(COST_MODELS), help_heading = MOVING)]
    cost_model: Option<CostModel>,

    /// The agent's radius: a cell is blocked if a disc there would overlap a wall
    #[arg(long, value_name = "R", value_parser = values::non_negative, allow_hyphen_values = true, help_heading = MOVING)]
    clearance: Option<f64>,

    /// The agent is a square of N by N cells, named by its top left cell
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_hyphen_values = true, help_heading = MOVING)]
    size: Option<u64>,

    /// Price moves in seconds of walking, by their slope; without --elevation, the map is the heights
    #[arg(long, value_name = "MODEL", value_parser = values::word(WALKS), help_heading = SLOPES)]
    walk: Option<Walk>,

    /// A raster of each cell's height in metres
    #[arg(long, value_name = "FILE", help_heading = SLOPES)]
    elevation: Option<PathBuf>,

    /// Forbid moves whose rise or fall, divided by their length on the flat, is above this
    #[arg(long, value_name = "S", value_parser = values::non_negative, allow_hyphen_values = true, help_heading = SLOPES)]
    max_slope: Option<f64>,

    /// Join two cells at this cost, as a stair or a door does (repeatable)
    #[arg(long = "link", num_args = 3, value_names = ["A", "B", "COST"], allow_negative_numbers = true, help_heading = LINKING)]
    links: Vec<String>,

    /// The same, from A to B only (repeatable)
    #[arg(long = "one-way", num_args = 3, value_names = ["A", "B", "COST"], allow_negative_numbers = true, help_heading = LINKING)]
    one_ways: Vec<String>,

    /// A CSV file of from_row,from_col,to_row,to_col,cost, and maybe from_layer,to_layer,one_way,fire (repeatable)
    #[arg(long = "links", value_name = "FILE", help_heading = LINKING)]
    link_tables: Vec<PathBuf>,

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
    /// `places` are those of the command. A character or a number among them is open ground.
    pub fn reading<'a>(
        &self,
        solids: &[String],
        places: impl IntoIterator<Item = &'a Place>,
    ) -> Result<ReadOptions> {
        let links = self.link_sources()?;
        let ends = links.iter().flat_map(|source| match source {
            LinkSource::Between { ends, .. } => &ends[..],
            LinkSource::Table(_) => &[],
        });
        let edited = self
            .opened
            .iter()
            .map(|opening| &opening.place)
            .chain(&self.blocked);
        let value = |place: &Place| place.value().map(String::from);
        let markers = (places.into_iter().filter_map(value))
            .chain(ends.chain(edited).filter_map(value))
            .collect();
        let size = |count: u64| count.try_into().unwrap_or(usize::MAX);
        Ok(ReadOptions {
            format: self.format,
            walls: self.walls.clone(),
            costs: self.costs,
            plain: self.plain,
            encoding: self.encoding.unwrap_or_default(),
            unknown: self.unknown.unwrap_or_default(),
            threshold: self.threshold,
            cell_size: self.cell_size,
            max_cells: self.max_cells,
            solids: solids.to_vec(),
            markers,
            band: self.band.map(size),
            layers: self.layers.map(size),
            links,
            cost_table: self.cost_table.clone(),
            elevation: self.elevation.clone(),
            min_wall: self.min_wall,
            opened: self.opened.clone(),
            blocked: self.blocked.clone(),
            pick_vectors: Some(pick_vectors),
            heights: self.walk.is_some() && self.elevation.is_none(),
        })
    }

    pub fn writes(&self, format: OutputFormat) -> bool {
        (self.outputs.iter()).any(|path| OutputFormat::of(path).is_ok_and(|own| own == format))
    }

    pub fn style(&self) -> Style {
        Style {
            title: self.title.clone(),
            units: self.units.clone(),
            levels: self.levels.clone(),
        }
    }

    fn link_sources(&self) -> Result<Vec<LinkSource>> {
        let both_ways = self.links.as_chunks().0.iter();
        let one_way = self.one_ways.as_chunks().0.iter();
        let tables = self.link_tables.iter().cloned().map(LinkSource::Table);
        (both_ways.map(|words| typed_link(words, false)))
            .chain(one_way.map(|words| typed_link(words, true)))
            .chain(tables.map(Ok))
            .collect()
    }

    pub fn search(&self) -> Result<SearchOptions> {
        self.search_or(None)
    }

    /// The same, for a command that has default moves of its own.
    pub fn search_or(&self, default_moves: Option<Moves>) -> Result<SearchOptions> {
        match (&self.elevation, self.walk, self.max_slope) {
            (Some(_), None, None) => {
                bail!("--elevation has no effect by itself; add --walk or --max-slope")
            }
            (None, None, Some(_)) => bail!(
                "--max-slope needs heights; add --elevation FILE, or --walk if the map holds them"
            ),
            _ => {}
        }
        Ok(SearchOptions {
            moves: moves(self.moves, self.hex, default_moves)?,
            corners: self.corners,
            diagonal: self.diagonal,
            cost_model: self.cost_model,
            walk: self.walk,
            max_slope: self.max_slope,
            clearance: self.clearance,
            size: self.size,
            snap: None,
            threads: self.threads,
        })
    }
}

fn typed_link([from, to, cost]: &[String; 3], one_way: bool) -> Result<LinkSource> {
    let flag = if one_way { "--one-way" } else { "--link" };
    let end = |text| values::parsed(text).map_err(|error| error.within(flag));
    let ends = [end(from)?, end(to)?];
    let cost = values::non_negative(cost)
        .map_err(|error| error.within(format_args!("{flag} {} {}: the cost", ends[0], ends[1])))?;
    Ok(LinkSource::Between {
        ends,
        cost,
        one_way,
    })
}

/// The flag of the commands that can show their wave.
#[derive(Args)]
pub struct Animate {
    /// Make a .gif show the wave step by step
    #[arg(long)]
    animate: bool,
}

impl Animate {
    pub fn is_asked(&self, options: &MapOptions) -> Result<bool> {
        if self.animate && !options.writes(OutputFormat::Gif) {
            bail!("--animate is for a GIF; add one, such as -o wave.gif, or leave it out");
        }
        Ok(self.animate)
    }
}
