//! Just enough of the Moving AI formats for a benchmark, which then needs no image codecs.

use std::fs;
use std::path::{Path, PathBuf};

use gridwave::Cell;

use super::Mask;
use crate::Result;
use crate::options::Options;

#[derive(Clone)]
pub struct Scenario {
    pub map: PathBuf,
    pub start: Cell,
    pub goal: Cell,
    pub length: Option<f64>,
}

/// Those of [`all_files`] that `--only` keeps.
pub fn files(options: &Options, extension: &str) -> Result<Vec<(String, PathBuf)>> {
    let mut files = all_files(options, extension)?;
    files.retain(|(name, _)| options.wants(name));
    Ok(files)
}

/// The files with this extension in the folder of maps, each with a name for its row.
pub fn all_files(options: &Options, extension: &str) -> Result<Vec<(String, PathBuf)>> {
    let Some(folder) = &options.maps else {
        eprintln!("skipped: Moving AI .{extension} files (give --maps DIR or set GRIDWAVE_DATA)");
        return Ok(Vec::new());
    };
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| at(folder, error))? {
        let path = entry?.path();
        if path.extension().is_some_and(|found| found == extension) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            files.push((stem.trim_end_matches(".map").to_owned(), path));
        }
    }
    if files.is_empty() {
        eprintln!("skipped: {}", at(folder, format!("no .{extension} files")));
    }
    files.sort();
    Ok(files)
}

fn at(path: &Path, problem: impl std::fmt::Display) -> String {
    format!("{}: {problem}", path.display())
}

pub fn read_map(path: &Path) -> Result<Mask> {
    let text = fs::read_to_string(path).map_err(|error| at(path, error))?;
    Ok(parse_map(&text).ok_or_else(|| at(path, "not a whole Moving AI map"))?)
}

fn parse_map(text: &str) -> Option<Mask> {
    let mut words = text.split_whitespace();
    let header: Vec<_> = words.by_ref().take_while(|&word| word != "map").collect();
    let number = |key| header.windows(2).find(|w| w[0] == key)?[1].parse().ok();
    let (rows, cols): (usize, usize) = (number("height")?, number("width")?);
    let tiles = words.flat_map(str::bytes);
    let cells: Vec<bool> = tiles.map(|tile| b".GS".contains(&tile)).collect();
    (rows.checked_mul(cols)? == cells.len()).then_some(Mask { rows, cols, cells })
}

/// The map of a scenario file, with `count` of its scenarios, evenly spaced.
pub fn sample(path: &Path, count: usize) -> Result<(Mask, Vec<Scenario>)> {
    let mut all = read_scenarios(path)?;
    let map_path = all
        .first()
        .ok_or_else(|| at(path, "there is no scenario"))?
        .map
        .clone();
    let map = read_map(&map_path)?;
    let is_open = |cell: Cell| map.step(cell, (0, 0)).is_some_and(|cell| map.get(cell));
    all.retain(|one| one.map == map_path && is_open(one.start) && is_open(one.goal));
    if all.is_empty() {
        return Err(at(path, format!("no scenario fits {}", map_path.display())).into());
    }
    let middles = (0..count).map(|part| (2 * part + 1) * all.len() / (2 * count));
    Ok((map, middles.map(|at| all[at].clone()).collect()))
}

fn read_scenarios(path: &Path) -> Result<Vec<Scenario>> {
    let text = fs::read_to_string(path).map_err(|error| at(path, error))?;
    let mut scenarios = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        if !line.trim().is_empty() && !line.starts_with("version") {
            let problem = || at(path, format!("line {number} is not a scenario"));
            scenarios.push(parse_scenario(line, path).ok_or_else(problem)?);
        }
    }
    Ok(scenarios)
}

fn parse_scenario(line: &str, file: &Path) -> Option<Scenario> {
    let words: Vec<_> = line.split_whitespace().collect();
    let [_, map, _, _, start_x, start_y, goal_x, goal_y, length] = words[..] else {
        return None;
    };
    let start = (start_y.parse().ok()?, start_x.parse().ok()?);
    let goal = (goal_y.parse().ok()?, goal_x.parse().ok()?);
    let length: f64 = length.parse().ok()?;
    Some(Scenario {
        map: file.with_file_name(Path::new(map).file_name()?),
        start,
        goal,
        length: (length > 0.0 || start == goal).then_some(length),
    })
}
