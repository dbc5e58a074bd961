//! The flags that name a command's files, and those that change its map as it is read.

use std::path::PathBuf;

use clap::Args;
use gridwave::Plan;
use gridwave_app::Options;
use gridwave_app::options::Range;
use gridwave_formats::{CellSize, LinkSource, Opening, OutputFormat, Place, ReadOptions};

use crate::commands::Verdict;
use crate::error::{Result, bail};
use crate::{terminal, values};

const OUTPUT: &str = "Output";
const READING: &str = "Reading the map";
const SLOPES: &str = "Slopes";
const LINKING: &str = "Links";

#[derive(Args)]
pub struct Files {
    /// Print one JSON object, and nothing else
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,

    /// Write a file, in the format of its extension (repeatable)
    #[arg(short, long = "output", value_name = "FILE", help_heading = OUTPUT)]
    pub outputs: Vec<PathBuf>,

    /// The side of a cell, or its height and width, after its depth on a stack [default: the file's, or 1]
    #[arg(long, value_name = "S|H,W|D,H,W", value_parser = values::cell_size, allow_hyphen_values = true, help_heading = READING)]
    cell_size: Option<CellSize>,

    /// Make these cells open, at a cost if the map has costs (repeatable)
    #[arg(long = "open", value_name = "PLACE[=COST]", value_parser = values::parsed::<Opening>, allow_hyphen_values = true, help_heading = READING)]
    opened: Vec<Opening>,

    /// Make these cells walls, even where --open, a stair or an exit is (repeatable)
    #[arg(long = "block", value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true, help_heading = READING)]
    blocked: Vec<Place>,

    /// A raster of each cell's height in metres. Without it, --walk takes the map for the heights
    #[arg(long, value_name = "FILE", help_heading = SLOPES)]
    elevation: Option<PathBuf>,

    /// Join two cells at this cost, as a stair or a door does (repeatable)
    #[arg(long = "link", num_args = 3, value_names = ["A", "B", "COST"], allow_negative_numbers = true, help_heading = LINKING)]
    links: Vec<String>,

    /// The same, from A to B only (repeatable)
    #[arg(long = "one-way", num_args = 3, value_names = ["A", "B", "COST"], allow_negative_numbers = true, help_heading = LINKING)]
    one_ways: Vec<String>,

    /// A CSV file of from_row,from_col,to_row,to_col,cost, and maybe from_layer,to_layer,one_way,fire,width (repeatable)
    #[arg(long = "links", value_name = "FILE", help_heading = LINKING)]
    link_tables: Vec<PathBuf>,
}

impl Files {
    /// `places` are those of the command. A character or a number among them is open ground.
    pub fn reading<'a>(
        &self,
        options: &Options,
        places: impl IntoIterator<Item = &'a Place>,
    ) -> Result<ReadOptions> {
        match (&self.elevation, options.walk, options.max_slope) {
            (Some(_), None, None) => {
                bail!("--elevation has no effect by itself; add --walk or --max-slope")
            }
            (None, None, Some(_)) => bail!(
                "--max-slope needs heights; add --elevation FILE, or --walk if the map holds them"
            ),
            _ => {}
        }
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
        Ok(ReadOptions {
            cell_size: self.cell_size,
            markers,
            links,
            elevation: self.elevation.clone(),
            opened: self.opened.clone(),
            blocked: self.blocked.clone(),
            heights: options.walk.is_some() && self.elevation.is_none(),
            ..options.reading()?
        })
    }

    pub fn writes(&self, format: OutputFormat) -> bool {
        (self.outputs.iter()).any(|path| OutputFormat::of(path).is_ok_and(|own| own == format))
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
}

fn typed_link([from, to, cost]: &[String; 3], one_way: bool) -> Result<LinkSource> {
    let flag = if one_way { "--one-way" } else { "--link" };
    let end = |text| values::parsed(text).map_err(|error| error.within(flag));
    let ends = [end(from)?, end(to)?];
    let cost = values::within(Range::NonNegative, cost)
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
    pub fn is_asked(&self, files: &Files) -> Result<bool> {
        if self.animate && !files.writes(OutputFormat::Gif) {
            bail!("--animate is for a GIF; add one, such as -o wave.gif, or leave it out");
        }
        Ok(self.animate)
    }
}

/// The flag of the commands that search.
#[derive(Args)]
pub struct Explain {
    /// Print how the search would be done, and don't do it
    #[arg(long, conflicts_with_all = ["json", "outputs"], help_heading = OUTPUT)]
    pub explain: bool,
}

pub fn print_plan(plan: Plan) -> Result<Verdict> {
    use std::io::Write;
    terminal::print(|out| Ok(writeln!(out, "{}", plan.to_string().trim_end())?))
        .map(|()| Verdict::Yes)
}
