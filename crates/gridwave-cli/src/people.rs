//! The flag that says who is in a building.

use std::path::PathBuf;

use gridwave_app::options::Range;
use gridwave_app::{Locator, Population};

use crate::error::Result;
use crate::values;

#[derive(clap::Args)]
pub struct Occupants {
    /// How many people there are, spread evenly where there is a way out; or a raster of people per cell
    #[arg(long, value_name = "N|FILE", value_parser = people, allow_hyphen_values = true)]
    people: Option<People>,
}

#[derive(Clone)]
enum People {
    Count(f64),
    Raster(PathBuf),
}

fn people(text: &str) -> Result<People> {
    match text.trim().parse::<f64>() {
        Ok(_) => values::within(Range::NonNegative, text).map(People::Count),
        // A place in a file starts with @, so some will write that here too.
        Err(_) => Ok(People::Raster(
            text.strip_prefix('@').unwrap_or(text).into(),
        )),
    }
}

impl Occupants {
    pub fn has_people(&self) -> bool {
        self.people.is_some()
    }

    pub fn population(&self, locator: &mut Locator) -> Result<Option<Population>> {
        Ok(match &self.people {
            None => None,
            Some(People::Count(count)) => Some(Population::Evenly(*count)),
            Some(People::Raster(path)) => {
                Some(Population::PerCell(locator.raster("people", path)?))
            }
        })
    }
}
