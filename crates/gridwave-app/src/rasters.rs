//! The rasters that follow from a map alone.

use std::path::Path;

use gridwave::{Grid, Moves, Values};
use gridwave_formats::{Layer, Result, bail};
use gridwave_picture::{Picture, Subject};

use crate::{Answer, Basemap, Medium, Progress, Style};

/// The number of each cell's region.
pub struct RegionsAnswer<'a> {
    pub map: &'a Basemap,
    /// The map as the walker sees it.
    pub walkable: &'a Grid,
    pub moves: Moves,
}

impl Answer for RegionsAnswer<'_> {
    fn map(&self) -> &Basemap {
        self.map
    }

    fn pictures(
        &self,
        _medium: Medium,
        _style: &Style,
        _progress: Progress,
    ) -> Result<Vec<Vec<u8>>> {
        bail!(Option, "regions have no picture; save them as a raster")
    }

    fn save_data(&self, path: &Path, progress: Progress) -> Result<()> {
        let labels = self.walkable.region_labels(self.moves)?;
        self.map
            .save(Layer::labels(self.walkable, labels), path, progress)
    }
}

/// How far each cell is from a wall.
pub struct WallDistanceAnswer<'a> {
    pub map: &'a Basemap,
    pub moves: Moves,
}

impl Answer for WallDistanceAnswer<'_> {
    fn map(&self) -> &Basemap {
        self.map
    }

    fn pictures(&self, medium: Medium, style: &Style, progress: Progress) -> Result<Vec<Vec<u8>>> {
        let distances = self.map.grid.with_moves(self.moves).wall_distance()?;
        let mut picture = Picture::new(&self.map.grid, Subject::Field(Values::Float(&distances)));
        picture.title = "The distance to the nearest wall";
        picture.unit = self.map.unit_of_lengths().unwrap_or_default();
        medium.render(picture, self.map(), Some(self.moves), style, progress)
    }

    fn save_data(&self, path: &Path, progress: Progress) -> Result<()> {
        let grid = &self.map.grid;
        let distances = self.map.grid.with_moves(self.moves).wall_distance()?;
        self.map
            .save(Layer::distances(grid, &distances), path, progress)
    }
}
