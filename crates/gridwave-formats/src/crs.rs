//! Coordinate reference systems. This file carries them from input to output, and `projection` interprets them.

use serde::{Deserialize, Serialize};

use crate::read::tiff::tag;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
pub const GEOGRAPHIC_TYPE: u16 = 2048;
pub const ANGULAR_UNIT: u16 = 2054;
pub const MAJOR_AXIS: u16 = 2057;
pub const PROJECTED_TYPE: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
pub const METHOD: u16 = 3075;
pub const LINEAR_UNIT: u16 = 3076;
const VERTICAL_TYPE: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const MODEL_GEOGRAPHIC: u16 = 2;
pub const USER_DEFINED: u16 = 32767;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
pub const DEGREES: [u16; 2] = [9102, 9122];

/// An ellipsoid whose major axis is in this range, in metres, is taken for the Earth.
pub const EARTH_RADII: std::ops::Range<f64> = 6.35e6..6.4e6;

/// ArcGIS and GDAL both look for a .prj's text after these words in a GeoTIFF's citation.
const WKT_CITATION: &str = "ESRI PE String = ";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Crs {
    /// The text of a .prj file.
    Prj(String),
    Keys(GeoKeys),
}

/// The three GeoTIFF tags that define a reference system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GeoKeys {
    /// A header, then (key, tag or 0, count, value or offset) for each key.
    pub directory: Vec<[u16; 4]>,
    pub doubles: Vec<f64>,
    pub ascii: String,
}

impl GeoKeys {
    /// The keys, without the header.
    fn entries(&self) -> impl Iterator<Item = [u16; 4]> {
        self.directory.iter().skip(1).copied()
    }

    fn get(&self, key: u16) -> Option<u16> {
        Some(self.entries().find(|entry| entry[..2] == [key, 0])?[3])
    }

    /// The numbers that a key holds. There are none if it is missing, or is text.
    pub fn numbers(&self, key: u16) -> Vec<f64> {
        match self.entries().find(|entry| entry[0] == key) {
            Some([_, 0, _, value]) => vec![value.into()],
            Some([_, tag::GEO_DOUBLES, count, start]) => {
                let doubles = self.doubles.iter().skip(start.into());
                doubles.take(count.into()).copied().collect()
            }
            _ => Vec::new(),
        }
    }

    /// Rewrites "pixel is point" as "pixel is area", and says whether the origin must move for it.
    pub fn make_pixels_areas(&mut self) -> bool {
        let as_point = [RASTER_TYPE, 0, 1, PIXEL_IS_POINT];
        let mut entries = self.directory.iter_mut().skip(1);
        let entry = entries.find(|entry| **entry == as_point);
        entry.map(|entry| entry[3] = PIXEL_IS_AREA).is_some()
    }
}

impl Crs {
    pub fn in_degrees(&self) -> bool {
        match self {
            Crs::Keys(keys) => match keys.get(MODEL_TYPE) {
                None => keys.get(GEOGRAPHIC_TYPE).is_some() && keys.get(PROJECTED_TYPE).is_none(),
                Some(USER_DEFINED) => self.prj().is_some_and(prj_in_degrees),
                Some(model) => model == MODEL_GEOGRAPHIC,
            },
            Crs::Prj(text) => prj_in_degrees(text),
        }
    }

    /// Whether a geographic system's angles are degrees on the Earth, as far as it says.
    pub fn is_terrestrial(&self) -> bool {
        let text = self.prj().unwrap_or_default().to_ascii_uppercase();
        let ellipsoid = text
            .split_once("SPHEROID[")
            .or(text.split_once("ELLIPSOID["));
        let of_text = || {
            let (_, after_name) = ellipsoid?.1.split_once("\",")?;
            after_name.split(',').next()?.trim().parse().ok()
        };
        let (radius, unit) = match self {
            Crs::Keys(keys) => (keys.numbers(MAJOR_AXIS).pop(), keys.get(ANGULAR_UNIT)),
            Crs::Prj(_) => (None, None),
        };
        radius
            .or_else(of_text)
            .is_none_or(|metres| EARTH_RADII.contains(&metres))
            && unit.is_none_or(|code| DEGREES.contains(&code))
            && !text.contains("UNIT[\"GRAD")
    }

    /// The unit of heights, if the system names one other than the metre.
    pub fn height_unit(&self) -> Option<&'static str> {
        // These are the usual vertical systems in feet: NAVD88, NGVD29 and mean sea level.
        const IN_FEET: [u16; 5] = [6360, 8228, 5702, 8050, 8052];
        if let Crs::Keys(keys) = self {
            match (keys.get(VERTICAL_UNIT), keys.get(VERTICAL_TYPE)) {
                (Some(9001), _) => return None,
                (Some(9002 | 9003), _) => return Some("ft"),
                (Some(9004..USER_DEFINED), _) => return Some("another unit"),
                (_, Some(code)) if IN_FEET.contains(&code) => return Some("ft"),
                _ => {}
            }
        }
        let text = self.prj()?.to_ascii_uppercase();
        let starts = ["VERT_CS[", "VERTCS[", "VERTCRS[", "ZUNITS"];
        let (_, vertical) = starts
            .into_iter()
            .find_map(|start| text.split_once(start))?;
        let vertical = vertical.split("\nUNITS").next()?;
        (vertical.contains("FOOT") || vertical.contains("FEET")).then_some("ft")
    }

    /// Whether the system has one of these EPSG codes, or its text contains one of these names.
    /// Names are given in capitals, with letters and digits only.
    pub fn is_among(&self, codes: &[u16], names: &[&str]) -> bool {
        let (code, text) = match self {
            Crs::Keys(keys) => (keys.get(PROJECTED_TYPE), &keys.ascii),
            Crs::Prj(text) => (None, text),
        };
        let letters = text.chars().take(4096).filter(char::is_ascii_alphanumeric);
        let letters = letters.collect::<String>().to_ascii_uppercase();
        code.is_some_and(|code| codes.contains(&code))
            || names.iter().any(|name| letters.contains(name))
    }

    /// The value of a GeoTIFF key that holds a code.
    pub fn key(&self, key: u16) -> Option<u16> {
        match self {
            Crs::Keys(keys) => keys.get(key),
            Crs::Prj(_) => None,
        }
    }

    /// Whether a system is named at all. GeoTIFF keys may do no more than say whether a pixel is a point or an area.
    pub fn is_defined(&self) -> bool {
        match self {
            Crs::Keys(keys) => keys.entries().any(|entry| entry[0] >= GEOGRAPHIC_TYPE),
            Crs::Prj(_) => true,
        }
    }

    /// The text for a .prj file, where there is one. An EPSG code alone would need a database.
    pub fn prj(&self) -> Option<&str> {
        match self {
            Crs::Prj(text) => Some(text),
            Crs::Keys(keys) => keys.ascii.split_once(WKT_CITATION)?.1.split('|').next(),
        }
    }

    /// The GeoTIFF tags, unless the system is a .prj that is not WKT.
    pub fn keys(&self) -> Option<GeoKeys> {
        let text = match self {
            Crs::Keys(keys) => return Some(keys.clone()),
            Crs::Prj(text) => text.trim(),
        };
        if !text.ends_with(']') {
            return None;
        }
        let wkt: String = text.lines().map(str::trim).collect();
        let ascii = format!("{WKT_CITATION}{}|", wkt.replace('|', "_"));
        let length = u16::try_from(ascii.len()).ok()?;
        let directory = vec![
            [1, 1, 0, 3],
            [MODEL_TYPE, 0, 1, USER_DEFINED],
            [RASTER_TYPE, 0, 1, PIXEL_IS_AREA],
            [PROJECTED_CITATION, tag::GEO_TEXT, length, 0],
        ];
        Some(GeoKeys {
            directory,
            doubles: Vec::new(),
            ascii,
        })
    }
}

/// Whether a .prj describes a geographic system. It may be WKT 1 or 2, a PROJ string, or ArcInfo's list of keywords.
fn prj_in_degrees(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let geographic = has(&[
        "GEOGCS",
        "GEOGCRS",
        "GEODCRS",
        "GEOGRAPHIC",
        "=LONGLAT",
        "=LATLONG",
        "EPSG:4326",
    ]);
    geographic && !has(&["PROJCS", "PROJCRS", "PROJECTEDCRS"])
}
