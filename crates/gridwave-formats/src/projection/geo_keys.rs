//! A GeoTIFF's keys as a PROJ string. The numbers are those of the OGC GeoTIFF standard.

use super::formula::definition_of;
use crate::crs::{
    ANGULAR_UNIT, Crs, DEGREES, GEOGRAPHIC_TYPE, LINEAR_UNIT, MAJOR_AXIS, METHOD, PROJECTED_TYPE,
    USER_DEFINED,
};
use crate::error::bail;
use crate::{Georef, Result};

const DATUM: u16 = 2050;
const MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const TO_WGS_84: u16 = 2062;
const PROJECTION_CODE: u16 = 3074;
const LINEAR_UNIT_SIZE: u16 = 3077;

/// Programs store these parameters under different keys, so each has a list to try.
const FIRST_PARALLEL: &[u16] = &[3078];
const SECOND_PARALLEL: &[u16] = &[3079];
const LONGITUDE: &[u16] = &[3084, 3095, 3080, 3088];
const LATITUDE: &[u16] = &[3085, 3081, 3089];
const EASTING: &[u16] = &[3086, 3082, 3090];
const NORTHING: &[u16] = &[3087, 3083, 3091];
const SCALE: &[u16] = &[3092, 3093];

struct Keys<'a>(&'a Georef);

/// The EPSG code of the whole system, if it has one.
pub fn code(georef: &Georef) -> Option<u32> {
    Keys(georef).code(match georef.in_degrees() {
        true => GEOGRAPHIC_TYPE,
        false => PROJECTED_TYPE,
    })
}

/// The code of the geographic system alone.
pub fn base_code(georef: &Georef) -> Option<u32> {
    // The older geographic systems are numbered 2000 below their datums.
    let keys = Keys(georef);
    let datum = keys.code(DATUM).filter(|code| (6001..7000).contains(code));
    keys.code(GEOGRAPHIC_TYPE).or(datum.map(|code| code - 2000))
}

pub fn metres_per_unit(georef: &Georef) -> Option<f64> {
    match Keys(georef).code(LINEAR_UNIT) {
        Some(9001) => Some(1.0),
        Some(9002) => Some(0.3048),
        Some(9003) => Some(1200.0 / 3937.0),
        Some(9036) => Some(1000.0),
        _ => Keys(georef).number(&[LINEAR_UNIT_SIZE]),
    }
}

pub fn definition(georef: &Georef) -> Result<String> {
    let (keys, unit) = (Keys(georef), metres_per_unit(georef));
    let angles = keys.code(ANGULAR_UNIT);
    let has_odd_angles = angles.is_some_and(|code| !DEGREES.contains(&(code as u16)));
    let has_odd_lengths = unit.is_none() && keys.code(LINEAR_UNIT).is_some();
    let definition = match (code(georef), georef.in_degrees()) {
        (Some(code), false) => definition_of(code)?.to_owned(),
        _ if has_odd_angles || has_odd_lengths => {
            bail!(Format, "the coordinate system's unit is unknown")
        }
        (_, true) => return Ok(format!("+proj=longlat {}", keys.datum()?)),
        (None, false) => {
            let projection = keys.projection(unit.unwrap_or(1.0))?;
            format!("{projection} {}", keys.datum()?)
        }
    };
    // As in GDAL, a unit among the keys overrules the code's.
    Ok(match unit {
        Some(unit) => {
            let rest = without(&definition, &["+units=", "+to_meter="]);
            format!("{rest} +to_meter={unit}")
        }
        None => definition,
    })
}

fn without(definition: &str, starts: &[&str]) -> String {
    let terms = definition.split_whitespace();
    let kept = terms.filter(|term| !starts.iter().any(|start| term.starts_with(start)));
    kept.collect::<Vec<_>>().join(" ")
}

impl Keys<'_> {
    fn number(&self, keys: &[u16]) -> Option<f64> {
        keys.iter()
            .find_map(|&key| self.numbers(key).first().copied())
    }

    fn numbers(&self, key: u16) -> Vec<f64> {
        match &self.0.crs {
            Some(Crs::Keys(keys)) => keys.numbers(key),
            _ => Vec::new(),
        }
    }

    fn code(&self, key: u16) -> Option<u32> {
        let code = self.number(&[key])? as u32;
        (1..USER_DEFINED.into()).contains(&code).then_some(code)
    }

    fn datum(&self) -> Result<String> {
        let known = base_code(self.0).and_then(|code| definition_of(code).ok());
        let shift: Vec<_> = self.numbers(TO_WGS_84).iter().map(f64::to_string).collect();
        let number = |key| self.number(&[key]);
        let datum = match (known, number(MAJOR_AXIS), number(INVERSE_FLATTENING)) {
            (Some(known), ..) => without(known, &["+proj="]),
            (None, Some(major), flattening) => {
                let minor = match flattening.filter(|&inverse| inverse != 0.0) {
                    Some(inverse) => major * (1.0 - 1.0 / inverse),
                    None => number(MINOR_AXIS).unwrap_or(major),
                };
                let meridian = number(PRIME_MERIDIAN).unwrap_or(0.0);
                format!("+a={major} +b={minor} +pm={meridian}")
            }
            (None, None, _) => bail!(Format, "the coordinate system's datum is unknown"),
        };
        Ok(match shift.is_empty() {
            true => datum,
            false => {
                let rest = without(&datum, &["+towgs84="]);
                format!("{rest} +towgs84={}", shift.join(","))
            }
        })
    }

    fn projection(&self, unit: f64) -> Result<String> {
        match self.code(PROJECTION_CODE) {
            Some(code @ 16001..=16060) => return Ok(format!("+proj=utm +zone={}", code - 16000)),
            Some(code @ 16101..=16160) => {
                return Ok(format!("+proj=utm +south +zone={}", code - 16100));
            }
            _ => {}
        }
        let number = |keys| self.number(keys).unwrap_or(0.0);
        let (longitude, scale) = (number(LONGITUDE), self.number(SCALE).unwrap_or(1.0));
        let (x, y) = (number(EASTING) * unit, number(NORTHING) * unit);
        let method = self.method(number(LATITUDE), scale)?;
        Ok(format!(
            "+proj={method} +lon_0={longitude} +x_0={x} +y_0={y}"
        ))
    }

    fn method(&self, latitude: f64, scale: f64) -> Result<String> {
        let parallel = self.number(FIRST_PARALLEL);
        let first = parallel.unwrap_or(0.0);
        let second = self.number(SECOND_PARALLEL).unwrap_or(first);
        let centred = |name| format!("{name} +lat_0={latitude} +k={scale}");
        let conic = |name| format!("{name} +lat_0={latitude} +lat_1={first} +lat_2={second}");
        let pole = 90_f64.copysign(latitude);
        Ok(match self.code(METHOD) {
            Some(1) => centred("tmerc"),
            Some(7) if parallel.is_some() => format!("merc +lat_ts={first}"),
            Some(7) if latitude == 0.0 => centred("merc"),
            Some(8) => conic("lcc"),
            Some(9) => format!("{} +lat_1={latitude}", centred("lcc")),
            Some(10) => centred("laea"),
            Some(11) => conic("aea"),
            Some(12) => centred("aeqd"),
            Some(13) => conic("eqdc"),
            Some(14) => centred("stere"),
            Some(15) if latitude == pole => centred("stere"),
            Some(15) => format!("stere +lat_0={pole} +lat_ts={latitude}"),
            Some(16) => centred("sterea"),
            Some(17) => format!("eqc +lat_0={latitude} +lat_ts={first}"),
            Some(18) => centred("cass"),
            Some(22) => centred("poly"),
            Some(24) => "sinu".into(),
            Some(28) => format!("cea +lat_ts={first}"),
            _ => bail!(Format, "the coordinate system's projection is unknown"),
        })
    }
}
