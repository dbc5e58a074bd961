//! Reads the file that a command names, where `-` is standard input.

use std::path::{Path, PathBuf};

use gridwave_app::{Locator, Options};
use gridwave_formats::{Input, Map, ReadOptions};

use crate::error::Result;
use crate::progress::ProgressBar;

const STDIN: &str = "standard input";

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call a file.
pub fn name_of(path: &Path) -> String {
    match is_stdin(path) {
        true => STDIN.into(),
        false => path.display().to_string(),
    }
}

/// The file that no output may replace. Standard input may be redirected from one that `-o` names.
pub fn guarded(path: &Path) -> PathBuf {
    match is_stdin(path) {
        true => "/dev/stdin".into(),
        false => path.into(),
    }
}

/// Hands the file to `parse`. The bar starts only once a map has been typed in.
pub fn parse<T>(
    path: &Path,
    bar: &ProgressBar,
    parse: impl FnOnce(Input) -> gridwave_formats::Result<T>,
) -> Result<T> {
    let typed = is_stdin(path)
        .then(gridwave_formats::read_stdin)
        .transpose()?;
    bar.stage("Reading");
    Ok(parse(match &typed {
        Some(bytes) => Input::Bytes { bytes, name: STDIN },
        None => Input::Path(path),
    })?)
}

pub fn read_map<'a>(
    path: &Path,
    reading: &ReadOptions,
    options: &Options,
    bar: &'a ProgressBar,
) -> Result<Locator<'a>> {
    let map = parse(path, bar, |input| {
        gridwave_formats::read_map(input, reading)
    })?;
    locator(map, path, options, bar)
}

pub fn locator<'a>(
    map: Map,
    path: &Path,
    options: &Options,
    bar: &'a ProgressBar,
) -> Result<Locator<'a>> {
    let mut locator = Locator::new(map, name_of(path), options, bar)?;
    locator.file.inputs.push(guarded(path));
    Ok(locator)
}
