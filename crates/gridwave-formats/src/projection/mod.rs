//! Interprets a map's coordinate system: where its points lie on the Earth, and how long its cells are.

// In WebAssembly proj4rs needs wasm-bindgen's JavaScript glue, which our modules don't have.
#[cfg_attr(target_family = "wasm", path = "web_mercator.rs")]
mod formula;
#[cfg(not(target_family = "wasm"))]
mod geo_keys;
mod lengths;

pub use formula::Formula;

use crate::Georef;

/// Two definitions of the same datum may differ by this many metres.
const DATUM_TOLERANCE: f64 = 10.0;

/// The length of a degree at the equator. It is only used to scale tolerances.
pub const METRES_PER_DEGREE: f64 = 111_320.0;

impl Georef {
    /// Whether another raster's coordinates mean the same places as this one's, as far as both say.
    pub(crate) fn shares_system_with(&self, other: &Georef) -> bool {
        if !self.has_crs() || !other.has_crs() || self.crs == other.crs {
            return true;
        }
        let (Ok(ours), Ok(theirs)) = (Formula::of_map(self), Formula::of_map(other)) else {
            return self.in_degrees() == other.in_degrees();
        };
        let (rows, cols) = self.shape();
        let ((x, y), (height, width)) = (self.xy((rows / 2, cols / 2)), self.cell_size());
        let unit = if self.in_degrees() {
            METRES_PER_DEGREE
        } else {
            ours.metres_per_unit()
        };
        let leeway = (height.min(width) / 2.0).max(DATUM_TOLERANCE / unit);
        ours.convert([x, y], &theirs).is_some_and(|[east, north]| {
            let across = if self.in_degrees() {
                wrap_longitude(east - x, 0.0)
            } else {
                east - x
            };
            across.hypot(north - y) < leeway
        })
    }

    /// The length of one unit of a projected map's coordinates, if its system says.
    pub fn metres_per_unit(&self) -> Option<f64> {
        (!self.in_degrees()).then(|| Formula::unit_of(self))?
    }
}

/// The same longitude, moved by whole turns to within 180° of `near`.
#[inline]
pub fn wrap_longitude(lon: f64, near: f64) -> f64 {
    match (lon - near).abs() <= 180.0 {
        true => lon,
        false => lon - 360.0 * ((lon - near) / 360.0).round(),
    }
}
