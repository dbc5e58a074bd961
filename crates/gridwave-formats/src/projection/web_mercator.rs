//! Replaces `formula.rs` in WebAssembly. It knows only Web Mercator, the usual projection on the web.

use crate::crs::LINEAR_UNIT;
use crate::error::bail;
use crate::{Georef, Result};

const RADIUS: f64 = 6_378_137.0;

/// Web Mercator.
pub struct Formula;

impl Formula {
    /// The formula of a map's system.
    pub fn of_map(georef: &Georef) -> Result<Formula> {
        let names = [
            "PSEUDOMERCATOR",
            "WEBMERCATOR",
            "MERCATORAUXILIARYSPHERE",
            "POPULARVISUALISATION",
            "EPSG3857",
        ];
        match &georef.crs {
            Some(crs) if crs.is_among(&[3857, 3785], &names) => Ok(Formula),
            _ => bail!(Format, "this build knows no projection but Web Mercator"),
        }
    }

    /// The metres in one unit of the coordinates. For other systems, this can only tell whether the unit is the foot.
    pub(super) fn unit_of(georef: &Georef) -> Option<f64> {
        let crs = georef.crs.as_ref()?;
        let is_in_feet = matches!(crs.key(LINEAR_UNIT), Some(9002 | 9003))
            || crs.is_among(&[], &["UNITFOOT", "UNITUSSURVEYFOOT"]);
        let of_formula = || Some(Formula::of_map(georef).ok()?.metres_per_unit());
        is_in_feet.then_some(0.3048).or_else(of_formula)
    }

    pub(super) fn metres_per_unit(&self) -> f64 {
        1.0
    }

    pub(super) fn is_on_earth(&self) -> bool {
        true
    }

    pub(super) fn to_degrees(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        Some([x / RADIUS, (y / RADIUS).sinh().atan()].map(f64::to_degrees))
    }

    pub(super) fn convert(&self, point: [f64; 2], _: &Formula) -> Option<[f64; 2]> {
        Some(point)
    }
}
