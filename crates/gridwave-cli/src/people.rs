//! The flags that say who is in a building, and where they can be.

use std::path::PathBuf;

use gridwave_app::options::{OUTSIDES, Outside};
use gridwave_app::{Locator, Population};

use crate::error::Result;
use crate::values;

#[derive(clap::Args)]
pub struct Occupants {
    /// How many people there are, spread evenly where there is a way out; or a raster of people per cell
    #[arg(long, value_name = "N|FILE", value_parser = people, allow_hyphen_values = true)]
    people: Option<People>,

    /// What is not counted: all that the map's edge reaches without crossing an exit, or nothing
    #[arg(long, value_name = "RULE", value_parser = values::word(OUTSIDES))]
    pub outside: Option<Outside>,

    /// No one passes an opening narrower than this [default: 0.4 on the plan of a building]
    #[arg(long, value_name = "W", value_parser = values::non_negative, allow_hyphen_values = true)]
    pub min_gap: Option<f64>,
}

#[derive(Clone)]
enum People {
    Count(f64),
    Raster(PathBuf),
}

fn people(text: &str) -> Result<People> {
    match text.trim().parse::<f64>() {
        Ok(_) => values::non_negative(text).map(People::Count),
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
