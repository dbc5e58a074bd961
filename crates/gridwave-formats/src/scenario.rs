//! Moving AI scenario files, for flat maps and for voxels.

use std::path::{Path, PathBuf};

use gridwave::Grid;

use crate::error::{bail, error, quoted};
use crate::text::{Line, Lines, parse_count, parse_number};
use crate::{Error, Input, Position, Result, Shape, memory};

/// A route with a published length.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// The line of the file, from 1.
    pub line: usize,
    /// The map's path, as the file gives it.
    pub map: String,
    /// The map's rows and columns. A voxel scenario doesn't state them.
    pub size: Option<(usize, usize)>,
    /// Where the route starts.
    pub start: Position,
    /// Where it ends.
    pub goal: Position,
    /// Its length, with 8 moves, or 26 between voxels, and no corner cut.
    pub length: f64,
    /// Whether the file gives lengths at all. Some hold a 0 for each.
    pub has_length: bool,
}

/// Reads a scenario file. One with no scenario is an error.
pub fn read_scenarios(input: Input) -> Result<Vec<Scenario>> {
    input.parse(Default::default(), |text| parse(Lines::new(text)))
}

fn parse(mut lines: Lines) -> Result<Vec<Scenario>> {
    let voxel_map = read_header(&mut lines)?;
    let mut scenarios = Vec::new();
    for line in lines.filled() {
        let scenario = match voxel_map {
            Some(map) => Scenario::parse_voxels(&line, map),
            None => Scenario::parse(&line),
        };
        let scenario = scenario.map_err(|error| error.in_line(line.number))?;
        memory::push(&mut scenarios, scenario)?;
        // Each name is a small allocation that would abort on failure, so check now and then that memory is left.
        if scenarios.len().is_multiple_of(1024) {
            memory::check_room(0)?;
        }
    }
    if scenarios.is_empty() {
        bail!(
            Format,
            "the file holds no scenario; each is a line with {}",
            voxel_map.map_or(FIELDS, |_| VOXEL_FIELDS)
        );
    }
    let has_length = scenarios.iter().any(|scenario| scenario.length != 0.0);
    for scenario in &mut scenarios {
        scenario.has_length = has_length;
    }
    Ok(scenarios)
}

/// Moves past the titles, and gives the voxel map that one of them names.
fn read_header<'a>(lines: &mut Lines<'a>) -> Result<Option<&'a str>> {
    let names_voxels = |line: &Line| line.text.to_ascii_lowercase().ends_with(".3dmap");
    let is_title = |line: &Line| {
        let text = line.text.trim_start();
        !text.starts_with(|c: char| c.is_ascii_digit())
            && Scenario::parse(line).is_err()
            && text.matches('\t').count() < 8
    };
    while let Some(title) = lines.next_if(|line| names_voxels(line) || is_title(line)) {
        if names_voxels(&title) {
            return Ok(Some(title.text.trim_start()));
        }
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
    Ok(None)
}

fn count(name: &str, text: &str) -> Result<usize> {
    parse_count(text).ok_or_else(|| must_be(name, "a whole number", text))
}

fn length_in(text: &str) -> Result<f64> {
    let length = parse_number(text).filter(|length| (0.0..f64::INFINITY).contains(length));
    length.ok_or_else(|| must_be("length", "a number", text))
}

fn must_be(name: &str, kind: &str, text: &str) -> Error {
    let text = quoted(text);
    error!(Format, "the {name} must be {kind} from 0 up, not {text}")
}

const VOXEL_FIELDS: &str = "the start's x, y and z, the goal's, the length and a ratio";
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
        let Some((bucket, map, numbers)) = split_fields(line.text) else {
            bail!(
                Format,
                "a scenario has nine fields: {FIELDS}; for voxels, a line above must name the .3dmap"
            );
        };
        let [width, height, start_x, start_y, goal_x, goal_y, length] = numbers;
        count("bucket", bucket)?;
        let (cols, rows) = (count("width", width)?, count("height", height)?);
        let start = (count("start y", start_y)?, count("start x", start_x)?);
        let goal = (count("goal y", goal_y)?, count("goal x", goal_x)?);
        let length = length_in(length)?;
        for (name, (y, x)) in [("start", start), ("goal", goal)] {
            if y >= rows || x >= cols {
                bail!(
                    Format,
                    "the {name} at x {x}, y {y} is off a map of width {cols} and height {rows}"
                );
            }
        }
        Ok(Scenario {
            line: line.number,
            map: memory::copy_of(map.trim())?,
            size: Some((rows, cols)),
            start: start.into(),
            goal: goal.into(),
            length,
            has_length: true,
        })
    }

    fn parse_voxels(line: &Line, map: &str) -> Result<Scenario> {
        let fields: Vec<_> = line.text.split_whitespace().take(9).collect();
        let [x, y, z, goal_x, goal_y, goal_z, length, _ratio] = fields[..] else {
            bail!(Format, "a voxel scenario has eight fields: {VOXEL_FIELDS}");
        };
        let voxel = |x, y, z| -> Result<Position> {
            Ok((count("z", z)?, count("y", y)?, count("x", x)?).into())
        };
        Ok(Scenario {
            line: line.number,
            map: memory::copy_of(map)?,
            size: None,
            start: voxel(x, y, z)?,
            goal: voxel(goal_x, goal_y, goal_z)?,
            length: length_in(length)?,
            has_length: true,
        })
    }

    /// The moves that the published length is for.
    pub fn moves(&self) -> gridwave::Moves {
        match self.start.len() {
            3 => gridwave::Moves::TWENTY_SIX,
            _ => gridwave::Moves::EIGHT,
        }
    }

    /// The published length, or nothing if the scenario has no route.
    pub fn expected(&self) -> Option<f64> {
        (self.length != 0.0 || self.start == self.goal).then_some(self.length)
    }

    /// Whether a cost is the published one, if there is any. Some files print only six digits.
    pub fn agrees(&self, cost: Option<f64>) -> Option<bool> {
        self.has_length.then(|| match (cost, self.expected()) {
            (Some(cost), Some(length)) => (cost - length).abs() <= 0.005 + 1e-6 * length,
            (cost, length) => cost == length,
        })
    }

    /// Looks for the map from the scenario file's folder, by its file name there, then from the working directory.
    pub fn find_map(&self, scen_file: &Path) -> Result<PathBuf> {
        let input = Input::Path(scen_file);
        let name = self.map.rsplit(['/', '\\']).next().unwrap_or(&self.map);
        let beside = [&self.map, name].map(|path| input.folder().join(path));
        let mut candidates = beside.into_iter().chain([PathBuf::from(&self.map)]);
        candidates.find(|path| path.is_file()).ok_or_else(|| {
            let name = quoted(name);
            let error = error!(
                Io,
                "the map {name} is not beside this file; give its path as `map`"
            );
            error.in_line(self.line).in_file(input)
        })
    }

    /// Checks that a map has the size that the scenario states, and holds its ends.
    pub fn check_size(&self, grid: &Grid) -> Result<()> {
        let shape = Shape::of(grid);
        if let Some((rows, cols)) = self.size.filter(|&size| size != (shape.rows, shape.cols)) {
            bail!(
                Format,
                line: self.line,
                "line {line}: the scenario is for a map of width {cols} and height {rows}, but this one has width {} and height {}; give the right one as `map`",
                shape.cols,
                shape.rows
            );
        }
        let ends = shape.cell(self.start).and(shape.cell(self.goal));
        ends.map(drop).map_err(|error| error.in_line(self.line))
    }
}
