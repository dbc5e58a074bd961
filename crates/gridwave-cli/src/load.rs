//! Reads the map, and finds the places that flags or markers name on it.

use std::fmt;
use std::path::{Path, PathBuf};

use gridwave::{Cell, ErrorKind, Grid};
use gridwave_io::{Format, Input, Layer, Map, Marker, Place, ReadOptions};
use gridwave_picture::Picture;

use crate::error::{Error, Result, bail};
use crate::progress::Progress;

const STDIN: &str = "standard input";

/// A file named on the command line, where `-` is standard input.
pub enum Origin<'a> {
    File(&'a Path),
    Stdin(Vec<u8>),
}

impl<'a> Origin<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Ok(if is_stdin(path) {
            Origin::Stdin(gridwave_io::read_stdin()?)
        } else {
            Origin::File(path)
        })
    }

    pub fn input(&self) -> Input<'_> {
        match self {
            Origin::File(path) => Input::Path(path),
            Origin::Stdin(bytes) => Input::Bytes { bytes, name: STDIN },
        }
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call a file.
pub fn name_of(path: &Path) -> String {
    if is_stdin(path) {
        STDIN.into()
    } else {
        path.display().to_string()
    }
}

/// The part that some places play, and the two ways to name them.
#[derive(Clone, Copy)]
pub struct Role {
    pub noun: &'static str,
    pub flag: &'static str,
    pub marker: Marker,
}

impl Role {
    pub const START: Role = Role {
        noun: "start",
        flag: "--from",
        marker: Marker::Start,
    };
    pub const GOAL: Role = Role {
        noun: "goal",
        flag: "--to",
        marker: Marker::Goal,
    };
    pub const EXIT: Role = Role {
        noun: "exit",
        flag: "--exit",
        marker: Marker::Goal,
    };
    pub const FIRE: Role = Role {
        noun: "fire",
        flag: "--fire",
        marker: Marker::Fire,
    };

    /// The values that this role gives a meaning, so that the reader doesn't warn of them.
    pub fn values(self, places: &[Place]) -> Vec<String> {
        let named = places.iter().filter_map(Place::value).map(String::from);
        named.chain(self.marker.values()).collect()
    }

    fn letters(self) -> &'static str {
        match self.marker {
            Marker::Start => "S or J",
            Marker::Goal => "G or E",
            Marker::Fire => "F",
        }
    }
}

pub struct Loaded<'p> {
    pub map: Map,
    name: String,
    /// The map as an agent of the given radius sees it.
    pub seen: Grid,
    /// Every file read so far.
    pub inputs: Vec<PathBuf>,
    progress: &'p Progress,
}

impl<'p> Loaded<'p> {
    pub fn read(
        path: &Path,
        reading: &ReadOptions,
        clearance: Option<f64>,
        progress: &'p Progress,
    ) -> Result<Self> {
        let origin = Origin::open(path)?;
        progress.stage("Reading");
        Loaded::new(
            gridwave_io::read_map(origin.input(), reading)?,
            path,
            clearance,
            progress,
        )
    }

    pub fn new(
        map: Map,
        path: &Path,
        clearance: Option<f64>,
        progress: &'p Progress,
    ) -> Result<Self> {
        map.warnings()
            .iter()
            .for_each(|warning| progress.warn(warning));
        let seen = match clearance {
            Some(radius) => map.grid().with_clearance(radius)?,
            None => map.grid().clone(),
        };
        Ok(Loaded {
            name: name_of(path),
            seen,
            inputs: map.inputs().to_vec(),
            map,
            progress,
        })
    }

    pub fn grid(&self) -> &Grid {
        self.map.grid()
    }

    /// The cells of one place. `border` and masks give only cells where the role can be.
    pub fn locate(&mut self, role: Role, place: &Place) -> Result<Vec<Cell>> {
        let under_flag = |error: Error| error.within(format_args!("{} {place}", role.flag));
        let mut located = self
            .map
            .resolve(place)
            .map_err(|error| under_flag(error.into()))?;
        self.inputs.append(&mut located.inputs);
        located
            .warnings
            .iter()
            .for_each(|warning| self.progress.warn(warning));
        // Fire ignores clearance.
        if located.is_mask && !matches!(role.marker, Marker::Fire) {
            located.cells.retain(|&cell| self.seen.is_open(cell));
            if located.cells.is_empty() {
                return Err(under_flag(Error::new(
                    "--clearance blocks all of its cells; use a smaller radius or another place",
                )));
            }
        }
        Ok(located.cells)
    }

    /// The cells of the flag's places or, without the flag, of the role's markers. There may be none.
    pub fn any(&mut self, role: Role, places: &[Place]) -> Result<Vec<Cell>> {
        let Some((first, rest)) = places.split_first() else {
            return Ok(self.map.marked(role.marker));
        };
        let mut cells = self.locate(role, first)?;
        for place in rest {
            let more = self.locate(role, place)?;
            cells.try_reserve(more.len())?;
            cells.extend(more);
        }
        Ok(cells)
    }

    pub fn at_least_one(&mut self, role: Role, places: &[Place]) -> Result<Vec<Cell>> {
        let cells = self.any(role, places)?;
        if cells.is_empty() {
            bail!(
                "{}: there is no {}; give {} ROW,COL{}",
                self.name,
                role.noun,
                role.flag,
                self.or_mark(role)
            );
        }
        Ok(cells)
    }

    pub fn start(&mut self, place: Option<&Place>) -> Result<Cell> {
        let cells = self.at_least_one(Role::START, place.map_or(&[], std::slice::from_ref))?;
        let first = cells[0];
        let Some(second) = cells.iter().find(|&&cell| cell != first) else {
            return Ok(first);
        };
        bail!(
            "{}: there is a second start at {second:?}, after the one at {first:?}; keep one, or choose with --from {},{}",
            self.name,
            first.0,
            first.1
        )
    }

    /// The values of a raster of the map's shape, with NaN for no-data.
    pub fn raster(&mut self, flag: &str, path: &Path) -> Result<Vec<f64>> {
        let raster = self
            .map
            .read_raster(path)
            .map_err(|error| Error::from(error).within(flag))?;
        raster
            .warnings
            .iter()
            .for_each(|warning| self.progress.warn(warning));
        self.inputs.extend(raster.inputs);
        Ok(raster.values)
    }

    /// Writes a value for each cell, placed as the map is.
    pub fn save(&self, layer: &Layer, path: &Path, inputs: &[PathBuf]) -> Result<()> {
        if let Some(warning) = gridwave_io::output_warning(path, self.map.georef()) {
            self.progress.warn(&warning);
        }
        Ok(layer.save(path, self.map.georef(), inputs)?)
    }

    /// The other way to name a place, for a format that has it.
    fn or_mark(&self, role: Role) -> String {
        match self.map.format() {
            Format::Chars => format!(", or mark a cell with {}", role.letters()),
            _ => String::new(),
        }
    }

    /// Names the map in an error about one of its cells, and offers a place that would do.
    pub fn explain(&self, error: gridwave::Error) -> Error {
        let Some(cell) = error.cell() else {
            return error.into();
        };
        let is_blocked = error.kind() == ErrorKind::Place && !self.seen.is_open(cell);
        let error = Error::from(error).within(self);
        match self.open_cell_near(cell).filter(|_| is_blocked) {
            Some(near) => Error::new(format!("{error}; {near:?} is open and close by")),
            None => error,
        }
    }

    fn open_cell_near(&self, (row, col): Cell) -> Option<Cell> {
        const REACH: usize = 100;
        let around = |middle: usize| middle.saturating_sub(REACH)..=middle.saturating_add(REACH);
        let cells = around(row).flat_map(|row| around(col).map(move |col| (row, col)));
        let open = cells.filter(|&cell| self.seen.is_open(cell));
        open.min_by_key(|near| near.0.abs_diff(row).pow(2) + near.1.abs_diff(col).pow(2))
    }

    /// The unit of lengths, where the format fixes one.
    pub fn unit(&self) -> Option<&'static str> {
        (self.map.format() == Format::Ros).then_some("m")
    }

    /// Shows on a picture what the agent's radius blocks.
    pub fn frame<'a>(&'a self, picture: Picture<'a>) -> Picture<'a> {
        picture.clearance(&self.seen)
    }
}

impl fmt::Display for Loaded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
