//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use lexopt::prelude::*;

use crate::Result;
use crate::sections::Section;

pub enum Command {
    Help,
    Run(Vec<Section>, Options),
    /// One measurement of the `scale` section, which starts a process for each.
    Probe {
        query: String,
        side: usize,
    },
}

#[derive(Default)]
pub struct Options {
    pub maps: Option<PathBuf>,
    pub quick: bool,
    only: Option<String>,
}

impl Command {
    pub fn parse(known: &[Section]) -> Result<Self> {
        let mut parser = lexopt::Parser::from_env();
        let mut options = Options::default();
        let mut sections = Vec::new();
        while let Some(arg) = parser.next()? {
            match arg {
                Short('h') | Long("help") => return Ok(Self::Help),
                Long("maps") => options.maps = Some(parser.value()?.into()),
                Long("only") => options.only = Some(parser.value()?.string()?.to_lowercase()),
                Long("quick") => options.quick = true,
                Long("probe") => {
                    let query = parser.value()?.string()?;
                    let side = parser.value()?.parse()?;
                    return Ok(Self::Probe { query, side });
                }
                Value(name) => {
                    let section = known.iter().copied().find(|section| name == section.name);
                    sections.push(section.ok_or(format!("no section {name:?}: see --help"))?);
                }
                _ => return Err(arg.unexpected().into()),
            }
        }
        if sections.is_empty() {
            sections.extend(known);
        }
        if let (None, Some(data)) = (&options.maps, std::env::var_os("GRIDWAVE_DATA")) {
            options.maps = Some(PathBuf::from(data).join("movingai"));
        }
        Ok(Self::Run(sections, options))
    }
}

impl Options {
    pub fn wants(&self, row: &str) -> bool {
        let row = row.to_lowercase();
        self.only.as_ref().is_none_or(|part| row.contains(part))
    }

    /// The side of a generated map whose full size is `full`.
    pub fn side(&self, full: usize) -> usize {
        if self.quick { full / 8 } else { full }
    }

    /// How long to go on repeating one measurement.
    pub fn patience(&self, millis: u64) -> Duration {
        Duration::from_millis(if self.quick { 0 } else { millis })
    }
}

pub fn help(sections: &[Section]) -> String {
    let mut text = String::from(
        "Arguments: [SECTION...] [OPTIONS]

Options:
  --maps DIR        a folder of Moving AI maps and scenarios [default: $GRIDWAVE_DATA/movingai]
  --only SUBSTRING  only the rows whose name holds it
  --quick           small maps and few repeats, to check the answers

Sections (default: all):
",
    );
    for Section { name, about, .. } in sections {
        text += &format!("  {name:8} {about}\n");
    }
    text
}
