//! A map that has been read.

use std::path::{Path, PathBuf};

use gridwave::{Cell, Grid};

use crate::heights::{check_unit, read_elevation, set_elevation_rows};
use crate::read::{Content, Purpose, Request, Values};
use crate::terrain::{build_grid, plain_numbers};
use crate::{
    CellSize, Error, Format, Georef, Input, Marker, Message, ReadOptions, Result, Shape, Unknown,
    message,
};

/// A grid, with what its file said besides: its values, its coordinates and any warnings.
#[derive(Debug)]
pub struct Map {
    pub(crate) grid: Grid,
    pub(crate) content: Content,
}

/// Opens a map file in any supported format. The [crate's page](crate) has an example.
///
/// # Errors
///
/// A file that is damaged, unsupported or open to two readings is refused, with its place and the remedy.
pub fn load(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Map> {
    let mut options = options.clone();
    options
        .markers
        .extend(Marker::ALL.into_iter().flat_map(Marker::values));
    read_map(Input::Path(path.as_ref()), &options)
}

/// As [`load`], but from any input, and with a warning for each marker that the options don't list.
pub fn read_map(input: Input, options: &ReadOptions) -> Result<Map> {
    let mut content = Request::new(input, options, Purpose::Map)?.read()?;
    let grid = build_grid(&mut content, options).map_err(|error| error.in_file(input))?;
    Map::new(grid, content, input, options)
}

/// A warning, if the projection stretches the map's lengths by more than 1%.
fn mercator_warning(georef: &Georef) -> Option<Message> {
    const EARTH_RADIUS: f64 = 6_378_137.0;
    georef.is_world_mercator().then_some(())?;
    let [_, south, _, north] = georef.extent();
    let stretch = |y: f64| (y / EARTH_RADIUS).cosh();
    let (least, most) = (
        stretch(0_f64.clamp(south, north)),
        stretch(south).max(stretch(north)),
    );
    let times = match most / least < 1.05 {
        true => format!("about {most:.2}"),
        false => format!("{least:.2} to {most:.2}"),
    };
    (most > 1.01).then(|| message!("the raster is in Web Mercator or its like, whose lengths are {times} times the ground's here; reproject it with gdalwarp, or give a `cell_size`"))
}

/// A cell's size: the options', else the file's, else 1. A raster's layers are as deep as its cells are high.
pub(crate) fn cell_size(content: &Content, options: &ReadOptions) -> CellSize {
    let own = content.georef.as_ref().map(Georef::cell_size);
    options.cell_size.unwrap_or(match (own, content.layers) {
        (None, _) => CellSize::Side(1.0),
        (Some((height, width)), None) => CellSize::Flat(height, width),
        (Some((height, width)), Some(_)) => CellSize::Deep(height, height, width),
    })
}

/// Warnings of options that belong to other formats.
fn idle_options(format: Format, options: &ReadOptions) -> impl Iterator<Item = Message> {
    let threshold = (options.threshold.is_some() && format != Format::Image).then(|| {
        message!("`threshold` is for images, and has no effect on a map read as {format}")
    });
    let unknown = (options.unknown == Unknown::Open && format != Format::Ros).then(|| {
        message!("`unknown` is for ROS maps, and has no effect on a map read as {format}")
    });
    threshold.into_iter().chain(unknown)
}

/// Makes a map's own numbers its elevation.
fn raise(grid: &mut Grid, content: &Content) -> Result<Vec<Message>> {
    check_unit(content)?;
    let numbers = plain_numbers(content, "walk")?;
    let walled = (grid.open_count() < content.rows * content.cols).then(|| grid.clone());
    set_elevation_rows(grid, content.georef.as_ref(), |start, heights| {
        numbers.copy_to(start, heights);
        // What marks a wall is no height.
        if let Some(grid) = &walled {
            let row = start / content.cols;
            for (col, height) in heights.iter_mut().enumerate() {
                if !grid.is_open((row, col)) {
                    *height = f64::NAN;
                }
            }
        }
    })
}

impl Map {
    pub(crate) fn new(
        mut grid: Grid,
        mut content: Content,
        input: Input,
        options: &ReadOptions,
    ) -> Result<Map> {
        cell_size(&content, options).apply(&mut grid)?;
        let own_size = content
            .georef
            .as_ref()
            .filter(|_| options.cell_size.is_none());
        let in_file = |error: Error| error.in_file(input);
        if let Some(georef) = own_size.filter(|georef| georef.in_degrees()) {
            georef.measure(&mut grid).map_err(in_file)?;
        }
        content.warnings.extend(own_size.and_then(mercator_warning));
        if options.heights {
            let warnings = raise(&mut grid, &content).map_err(in_file)?;
            content.warnings.extend(warnings);
        }
        content
            .warnings
            .extend(idle_options(content.format, options));
        content
            .warnings
            .iter_mut()
            .for_each(|warning| *warning = warning.clone().within(input.name()));
        if let Some(path) = &options.elevation {
            let (warnings, inputs) =
                read_elevation(&mut grid, content.georef.as_ref(), Input::Path(path))?;
            content.warnings.extend(warnings);
            content.inputs.extend(inputs);
        }
        let mut map = Map { grid, content };
        for source in &options.links {
            map.add_links(source)?;
        }
        Ok(map)
    }

    /// The sides of the grid, as users see them.
    #[doc(hidden)]
    pub fn shape(&self) -> Shape {
        self.content.shape()
    }

    /// The walls, costs, layers, links and cell size.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Gives up the rest of the map for its grid, which can then be edited.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.content.format
    }

    /// The map's coordinates, if its file has any.
    pub fn georef(&self) -> Option<&Georef> {
        self.content.georef.as_ref()
    }

    /// What the user should know about how the file was read.
    pub fn warnings(&self) -> &[Message] {
        &self.content.warnings
    }

    /// Every file that was read for this map.
    #[doc(hidden)]
    pub fn inputs(&self) -> &[PathBuf] {
        &self.content.inputs
    }

    /// The character that a cell was drawn with, on a character or Moving AI map.
    pub fn char_at(&self, (row, col): Cell) -> Option<char> {
        match &self.content.values {
            Values::Characters(characters)
                if row < self.content.rows && col < self.content.cols =>
            {
                Some(characters.character(characters.codes()[row * self.content.cols + col]))
            }
            _ => None,
        }
    }

    /// The number that a cell held in the file, with NaN for no-data, on a map that isn't characters.
    pub fn number_at(&self, (row, col): Cell) -> Option<f64> {
        match &self.content.values {
            Values::Numbers(samples) if row < self.content.rows && col < self.content.cols => {
                Some(samples.get(row * self.content.cols + col))
            }
            _ => None,
        }
    }

    /// The open cells of a character map that hold a marker, in row order.
    ///
    /// # Errors
    ///
    /// It fails only if there is no memory for the list.
    pub fn marked(&self, marker: Marker) -> Result<Vec<Cell>> {
        let (Values::Characters(characters), Format::Chars) =
            (&self.content.values, self.content.format)
        else {
            return Ok(Vec::new());
        };
        let indices = marker
            .letters()
            .chars()
            .flat_map(|letter| characters.positions(letter));
        let cells = indices.map(|index| self.cell_at(index));
        let mut cells = crate::memory::collect(cells.filter(|&cell| self.grid.is_open(cell)))?;
        cells.sort_unstable();
        Ok(cells)
    }

    pub(crate) fn cell_at(&self, index: usize) -> Cell {
        (index / self.content.cols, index % self.content.cols)
    }
}
