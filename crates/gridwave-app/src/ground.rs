//! A map as a piece of the Earth: its units, its heights and the vectors on it.

use std::path::Path;
use std::sync::Arc;

use gridwave_formats::{Input, Message, Result, bail, error};

use crate::text::rounded;
use crate::{Basemap, Grouping, Options, Patches, vectors};

impl Basemap {
    /// The metres in a unit of length, if the map's coordinates give its lengths and say their unit.
    pub(crate) fn metres_per_length(&self) -> Option<f64> {
        if self.grid.latitudes().is_some() {
            return Some(1.0);
        }
        let georef = self.georef()?;
        (georef.cell_size() == self.grid.cell_size()).then(|| georef.metres_per_unit())?
    }

    /// The unit of lengths, if the format or the coordinates say it.
    pub(crate) fn unit_of_lengths(&self) -> Option<&str> {
        self.unit().or_else(|| unit_name(self.metres_per_length()?))
    }

    /// The unit of the coordinates, if it is known and they are true to the ground.
    pub(crate) fn unit_of_coordinates(&self) -> Option<&str> {
        let georef = self.georef().filter(|georef| georef.is_true_to_scale())?;
        self.unit().or_else(|| unit_name(georef.metres_per_unit()?))
    }

    /// The unit of a route's cost, if it is known.
    pub(crate) fn unit_of_costs(&self, options: &Options) -> Option<&str> {
        match options.walk {
            Some(_) => Some("s"),
            None if self.grid.has_costs() => None,
            None => self.unit_of_lengths(),
        }
    }

    /// Checks that lengths are metres, as some `users` need them, unless nothing says what they are.
    pub fn check_metres(&self, users: &str) -> Result<()> {
        match self.metres_per_length().filter(|&metres| metres != 1.0) {
            Some(metres) => bail!(
                Option,
                "the map's lengths are in {}, but {users} need metres; reproject it with gdalwarp, or give a `cell_size` in metres, such as {}",
                unit_name(metres).map_or_else(|| format!("units of {metres} m"), String::from),
                rounded(self.grid.cell_size().0 * metres)
            ),
            None => Ok(()),
        }
    }

    /// Gives each cell its height in metres.
    pub fn set_elevation(&mut self, heights: &[f64]) -> Result<()> {
        gridwave_formats::set_elevation(&mut self.grid, heights)?;
        (self.georef()).map_or(Ok(()), |georef| {
            gridwave_formats::check_not_degrees(&self.grid, georef)
        })
    }

    /// The same from a raster, which becomes one of the map's inputs.
    pub fn read_elevation(&mut self, path: &Path) -> Result<Vec<Message>> {
        let file = Arc::make_mut(self.file.get_or_insert_default());
        let (warnings, inputs) = gridwave_formats::read_elevation(
            &mut self.grid,
            file.georef.as_ref(),
            Input::Path(path),
        )?;
        file.inputs.extend(inputs);
        Ok(warnings)
    }

    /// The cells of each feature of a GeoJSON text, for a walker with these options, and any warnings.
    pub fn pick(
        &self,
        text: &str,
        grouping: &Grouping,
        options: &Options,
    ) -> Result<(Patches, Vec<Message>)> {
        let found = vectors::find(
            text,
            &*options.walkable(&self.grid)?,
            self.georef(),
            grouping,
        )?;
        let found = found.ok_or_else(|| error!(Format, "this is not GeoJSON"))?;
        Ok((found.patches, found.warnings))
    }
}

fn unit_name(metres: f64) -> Option<&'static str> {
    let known = [(1.0, "m"), (1000.0, "km"), (0.3048, "ft")];
    // The survey foot is 2 parts in a million longer.
    let unit = known
        .into_iter()
        .find(|unit| (metres / unit.0 - 1.0).abs() < 1e-5);
    unit.map(|unit| unit.1)
}
