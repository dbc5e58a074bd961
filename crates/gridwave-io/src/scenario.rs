//! Moving AI scenario files.

use std::path::{Path, PathBuf};

use gridwave::{Cell, Grid};

use crate::error::{bail, error, quoted};
use crate::text::{Line, Lines, parse_count, parse_number};
use crate::{Input, Result, decode_text, memory};

/// A route with a published length.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// The line of the file, from 1.
    pub line: usize,
    /// The group of scenarios of about this length.
    pub bucket: u64,
    /// The map's path, as the file gives it.
    pub map: String,
    /// The map's height.
    pub rows: usize,
    /// The map's width.
    pub cols: usize,
    /// Where the route starts.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// Its length, with 8 moves and no corner cut.
    pub length: f64,
}

/// Reads a scenario file. One with no scenario is an error.
pub fn read_scenarios(input: Input) -> Result<Vec<Scenario>> {
    let bytes = input.bytes()?;
    decode_text(&bytes)
        .and_then(|text| parse(Lines::new(&text)))
        .map_err(|error| error.in_file(input))
}

fn parse(mut lines: Lines) -> Result<Vec<Scenario>> {
    let is_title = |line: &Line| {
        !line
            .text
            .trim_start()
            .starts_with(|c: char| c.is_ascii_digit())
            && Scenario::parse(line).is_err()
    };
    while let Some(title) =
        lines.next_if(|line| is_title(line) && line.text.matches('\t').count() < 8)
    {
        if let Some(version) = title.text.trim_start().strip_prefix("version")
            && parse_number(version.trim()).is_some_and(|number| number != 1.0)
        {
            bail!(
                Format,
                line: title.number,
                "line {line}: only version 1 of the scenario format is supported, not {}",
                quoted(version.trim())
            );
        }
    }
    let mut scenarios = Vec::new();
    for line in lines.filter(|line| !line.is_blank()) {
        let scenario = Scenario::parse(&line).map_err(|error| error.in_line(line.number))?;
        memory::push(&mut scenarios, scenario)?;
        // The maps' names are many small allocations.
        if scenarios.len().is_multiple_of(1024) {
            memory::check_room(0)?;
        }
    }
    if scenarios.is_empty() {
        bail!(
            Format,
            "the file holds no scenario; each is a line with {FIELDS}"
        );
    }
    Ok(scenarios)
}

const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y and length";

/// The map's name may hold spaces, so the numbers are taken from both ends.
fn split_fields(text: &str) -> Option<(&str, &str, [&str; 7])> {
    let (bucket, mut map) = text.trim_start().split_once([' ', '\t'])?;
    let mut numbers = [""; 7];
    for number in numbers.iter_mut().rev() {
        (map, *number) = map.trim().rsplit_once([' ', '\t'])?;
    }
    (!map.trim().contains('\t')).then_some((bucket, map, numbers))
}

impl Scenario {
    fn parse(line: &Line) -> Result<Scenario> {
        let (bucket, map, numbers) = split_fields(line.text)
            .ok_or_else(|| error!(Format, "a scenario has nine fields: {FIELDS}"))?;
        let count = |name: &str, text: &str| {
            parse_count(text).ok_or_else(|| {
                error!(
                    Format,
                    "the {name} must be a whole number from 0 up, not {}",
                    quoted(text)
                )
            })
        };
        let [width, height, start_x, start_y, goal_x, goal_y, length] = numbers;
        let scenario = Scenario {
            line: line.number,
            bucket: count("bucket", bucket)? as u64,
            map: memory::copy_of(map.trim())?,
            cols: count("width", width)?,
            rows: count("height", height)?,
            start: (count("start y", start_y)?, count("start x", start_x)?),
            goal: (count("goal y", goal_y)?, count("goal x", goal_x)?),
            length: parse_number(length)
                .filter(|length| (0.0..f64::INFINITY).contains(length))
                .ok_or_else(|| {
                    error!(
                        Format,
                        "the length must be a number from 0 up, not {}",
                        quoted(length)
                    )
                })?,
        };
        for (name, (y, x)) in [("start", scenario.start), ("goal", scenario.goal)] {
            if y >= scenario.rows || x >= scenario.cols {
                bail!(
                    Format,
                    "the {name} at x {x}, y {y} is off a map of width {width} and height {height}"
                );
            }
        }
        Ok(scenario)
    }

    /// The published length, or nothing if the scenario has no route.
    pub fn expected(&self) -> Option<f64> {
        (self.length != 0.0 || self.start == self.goal).then_some(self.length)
    }

    /// Whether a cost is the published one. Some files print only six digits.
    pub fn agrees(&self, cost: Option<f64>) -> bool {
        match (cost, self.expected()) {
            (Some(cost), Some(length)) => (cost - length).abs() <= 0.005 + 1e-6 * length,
            (cost, length) => cost == length,
        }
    }

    /// Looks for the map from the scenario file's folder, by its file name there, then from the working directory.
    pub fn find_map(&self, scen_file: &Path) -> Result<PathBuf> {
        let folder = scen_file.parent().unwrap_or(Path::new(""));
        let name = self.map.rsplit(['/', '\\']).next().unwrap_or(&self.map);
        let candidates = [
            folder.join(&self.map),
            folder.join(name),
            PathBuf::from(&self.map),
        ];
        candidates
            .into_iter()
            .find(|path| path.is_file())
            .ok_or_else(|| {
                error!(
                    Io,
                    "the map {} is not beside this file; give its path as `map`",
                    quoted(name)
                )
                .in_line(self.line)
                .in_file(Input::Path(scen_file))
            })
    }

    /// Checks that a map has the size that the scenario states.
    pub fn check_size(&self, grid: &Grid) -> Result<()> {
        if (grid.rows(), grid.cols()) != (self.rows, self.cols) {
            bail!(
                Format,
                line: self.line,
                "line {line}: the scenario is for a map of width {} and height {}, but this one has width {} and height {}; give the right one as `map`",
                self.cols,
                self.rows,
                grid.cols(),
                grid.rows()
            );
        }
        Ok(())
    }
}
