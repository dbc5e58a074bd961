//! Seeded random rasters that GDAL writes, which must read as GDAL reads them.
//!
//! `GRIDWAVE_GDAL_ROUNDS` picks other rounds, as in `54..2000`. A round's number is its seed.

use fastrand::Rng;
use gridwave_formats::{Input, ReadOptions, read_map};
use serde_json::Value;

use crate::gdal::Gdal;
use crate::setters::Setters;

const CODECS: [&str; 9] = [
    "NONE",
    "LZW",
    "DEFLATE",
    "ZSTD",
    "PACKBITS",
    "JPEG",
    "CCITTFAX4",
    "LZW",
    "ASC",
];

/// Each type with its bits, and the greatest value that the rasters hold in it.
const TYPES: [(&str, u32, f64); 17] = [
    ("Byte", 8, 255.0),
    ("Float32", 32, 1e6),
    ("Byte", 3, 7.0),
    ("Int16", 16, 32767.0),
    ("Float64", 64, 1e12),
    ("UInt16", 12, 4095.0),
    ("UInt32", 32, 4e9),
    ("Byte", 1, 1.0),
    ("UInt16", 16, 65535.0),
    ("Int32", 32, 2e9),
    ("Float32", 16, 2000.0),
    ("UInt32", 24, 16e6),
    ("Int64", 64, 1e15),
    ("Byte", 4, 15.0),
    ("UInt32", 19, 5e5),
    ("UInt64", 64, 1e15),
    ("Byte", 8, 255.0),
];

struct Case {
    rng: Rng,
    codec: &'static str,
    kind: &'static str,
    bits: u32,
    greatest: f64,
    bands: usize,
    is_cog: bool,
    /// The arguments of gdal_translate.
    options: Vec<String>,
}

impl Case {
    fn new(round: usize) -> Case {
        let mut rng = Rng::with_seed(round as u64);
        // The two lengths share no factor, so the rounds reach every pair.
        let codec = CODECS[round % CODECS.len()];
        let (kind, bits, greatest) = match codec {
            "JPEG" => TYPES[0],
            "CCITTFAX4" => ("Byte", 1, 1.0),
            "ASC" => [TYPES[1], TYPES[3]][round % 2],
            _ => TYPES[round % TYPES.len()],
        };
        let bands = match codec {
            "CCITTFAX4" | "ASC" => 1,
            "JPEG" => [1, 3][round % 2],
            _ => [1, 1, 2, 3, 4][rng.usize(..5)],
        };
        let is_cog = rng.u8(..4) == 0 && !matches!(codec, "CCITTFAX4" | "PACKBITS" | "ASC");
        let options = vec![format!("-ot {kind}")];
        let mut case = Case {
            rng,
            codec,
            kind,
            bits,
            greatest,
            bands,
            is_cog,
            options,
        };
        case.is_cog &= case.is_whole();
        case.options
            .extend((1..=bands).map(|band| format!("-b {band}")));
        match codec {
            "ASC" => case.add("-of AAIGrid"),
            _ => case.choose_layout(),
        }
        case.choose_meaning();
        case
    }

    /// Whether the samples have their type's own size.
    fn is_whole(&self) -> bool {
        self.kind.ends_with(&self.bits.to_string()) && self.bits > 8 || self.bits == 8
    }

    fn add(&mut self, option: impl Into<String>) {
        self.options.push(option.into());
    }

    /// Adds one of the options, which may be an empty one.
    fn pick(&mut self, options: &[&str]) {
        let index = self.rng.usize(..options.len());
        self.add(options[index]);
    }

    fn choose_layout(&mut self) {
        self.add(format!("-co COMPRESS={}", self.codec));
        self.pick(&["", "", "-co BIGTIFF=YES"]);
        self.pick(&["", "-co SPARSE_OK=TRUE"]);
        let takes_predictor = matches!(self.codec, "LZW" | "DEFLATE" | "ZSTD") && self.is_whole();
        if self.is_cog {
            self.pick(&["-of COG", "-of COG -co BLOCKSIZE=128"]);
            return self.pick(&["", "-co PREDICTOR=YES"][..1 + usize::from(takes_predictor)]);
        }
        if takes_predictor {
            let predictors = ["", "-co PREDICTOR=2", "-co PREDICTOR=3"];
            self.pick(&predictors[..2 + usize::from(self.kind.starts_with("Float"))]);
        }
        if !self.is_whole() {
            self.add(format!("-co NBITS={}", self.bits));
        }
        self.pick(&["", "-co ENDIANNESS=BIG"]);
        let tiles = "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16";
        self.pick(&["", "-co BLOCKYSIZE=16", "-co TILED=YES", tiles]);
        match (self.codec, self.bands) {
            ("JPEG", 3) => self.pick(&["", "-co INTERLEAVE=BAND", "-co PHOTOMETRIC=YCBCR"]),
            _ => self.pick(&["-co INTERLEAVE=PIXEL", "-co INTERLEAVE=BAND"]),
        }
        // These move the coordinates, the no-data and the scale to side files.
        let world_file = "-co PROFILE=BASELINE -co TFW=YES --config GDAL_PAM_ENABLED NO";
        self.pick(&[
            "",
            "",
            "-co PROFILE=BASELINE",
            "-co PROFILE=GeoTIFF",
            world_file,
        ]);
    }

    fn choose_meaning(&mut self) {
        self.pick(&["", "", "-a_scale 0.01", "-a_scale 0.3 -a_offset 7.25"]);
        self.pick(&["", "", "-mo AREA_OR_POINT=Point"]);
        let mask = format!("-mask {} --config GDAL_TIFF_INTERNAL_MASK", self.bands + 1);
        self.pick(&["", "", &format!("{mask} YES"), &format!("{mask} NO")]);
        if self.codec != "JPEG" {
            let fraction = if self.kind.starts_with("Float") {
                "-a_nodata 0.1"
            } else {
                ""
            };
            self.pick(&["", "-a_nodata 0", "-a_nodata 1", fraction]);
        }
        if matches!(self.bands, 2 | 4) && self.rng.bool() {
            self.add(format!("-colorinterp_{} alpha", self.bands));
        }
    }

    /// Writes the source, with one more band for masks. It has both flat parts and noise.
    fn write_source(&mut self, gdal: &Gdal) {
        let mut side = || [1, 15, 16, 33, 129, 257][self.rng.usize(..6)] + self.rng.usize(..3);
        let (rows, cols) = (side(), side());
        let mut bytes = Vec::new();
        for _ in 0..=self.bands {
            let flat = self.rng.usize(..rows) * cols;
            for cell in 0..rows * cols {
                let value = match self.rng.u8(..8) {
                    _ if cell < flat => 0.0,
                    rare @ 0..=2 => [0.0, 1.0, 0.1][usize::from(rare)],
                    3 if self.kind.starts_with(['I', 'F']) => -self.rng.f64() * self.greatest,
                    _ => self.rng.f64() * self.greatest,
                };
                bytes.extend(value.to_le_bytes());
            }
        }
        gdal.0.file("source.bin", bytes);
        let header = format!(
            "ENVI\nsamples = {cols}\nlines = {rows}\nbands = {}\ndata type = 5\ninterleave = bsq\nbyte order = 0\n\
             map info = {{UTM, 1, 1, 500000, 4000000, 30, 30, 33, North, WGS-84}}\n",
            self.bands + 1
        );
        gdal.0.file("source.hdr", header);
    }

    /// JPEG decoders may round differently, and fill in colour differently.
    fn tolerance(&self) -> f64 {
        match (self.codec, self.bands) {
            ("JPEG", 1) => 1.0,
            ("JPEG", _) => 6.0,
            _ => 0.0,
        }
    }
}

/// A band's values as GDAL gives them, with NaN where it masks them.
fn gdal_values(gdal: &Gdal, name: &str, band: usize, info: &Value) -> Vec<f64> {
    gdal.run(&format!("gdal_translate -of ENVI -ot Float64 -b {band} -b mask,{band} -co INTERLEAVE=BSQ {name} seen.bin"));
    let bytes = std::fs::read(gdal.0.path("seen.bin")).unwrap();
    let numbers: Vec<f64> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&raw| f64::from_ne_bytes(raw))
        .collect();
    let (values, mask) = numbers.split_at(numbers.len() / 2);
    let (scale, offset) = (
        info["scale"].as_f64().unwrap_or(1.0),
        info["offset"].as_f64().unwrap_or(0.0),
    );
    // A mask band hides the no-data value from GDAL's mask, but its tools honour both.
    let no_data = info["noDataValue"].as_f64().map(|value| value as f32);
    // Here alone gridwave follows Esri rather than GDAL.
    let no_data = no_data.or(name.ends_with(".asc").then_some(-9999.0));
    let meaning = |(&value, &mask): (&f64, &f64)| match mask == 0.0 || Some(value as f32) == no_data
    {
        true => f64::NAN,
        false => value * scale + offset,
    };
    values.iter().zip(mask).map(meaning).collect()
}

fn check_round(gdal: &Gdal, round: usize) {
    let mut case = Case::new(round);
    case.write_source(gdal);
    let name = if case.codec == "ASC" {
        "out.asc"
    } else {
        "out.tif"
    };
    let command = format!(
        "gdal_translate {} source.bin {name}",
        case.options.join(" ")
    );
    gdal.run(&command);
    if !case.is_cog && case.codec != "ASC" && case.rng.u8(..4) == 0 {
        gdal.run("gdaladdo out.tif 2");
    }
    let band = case.rng.usize(1..=case.bands);
    let context = format!("round {round}, band {band}: {command}");
    let info = gdal.info(name);
    let theirs = gdal_values(gdal, name, band, &info["bands"][band - 1]);

    let options = ReadOptions {
        band: (case.codec != "ASC").then_some(band),
        ..ReadOptions::default()
    };
    let map = read_map(Input::Path(&gdal.0.path(name)), &options.plain(true));
    let map = map.unwrap_or_else(|error| panic!("{context}: {error}"));
    let transform = map.georef().map(|georef| georef.transform());
    assert_eq!(
        serde_json::json!(transform),
        info["geoTransform"],
        "{context}"
    );
    assert_eq!(
        theirs.len(),
        map.grid().rows() * map.grid().cols(),
        "{context}"
    );
    for (index, theirs) in theirs.into_iter().enumerate() {
        let cell = (index / map.grid().cols(), index % map.grid().cols());
        let ours = map.number_at(cell).unwrap();
        // GDAL reads the decimals of an .asc as f32.
        let rounding = if case.codec == "ASC" { 1e-6 } else { 1e-14 };
        let is_close = (ours - theirs).abs() <= case.tolerance() + rounding * (theirs.abs() + 10.0);
        assert!(
            is_close || (ours.is_nan() && theirs.is_nan()),
            "{context}: {cell:?} is {ours}, not {theirs}"
        );
    }
}

#[test]
fn random_rasters_read_as_gdal_reads_them() {
    let rounds = std::env::var("GRIDWAVE_GDAL_ROUNDS").unwrap_or("0..54".into());
    let (first, end) = rounds.split_once("..").unwrap_or(("0", &rounds));
    let Some(gdal) = Gdal::new() else { return };
    for round in first.parse().unwrap()..end.parse().unwrap() {
        for name in gdal.0.names() {
            std::fs::remove_file(gdal.0.path(&name)).unwrap();
        }
        check_round(&gdal, round);
    }
}
