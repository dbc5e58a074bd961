//! Exchanges rasters with GDAL's command-line tools, where they are installed.

use std::process::Command;

use gridwave::Distance;
use gridwave_formats::progress::UNWATCHED;
use gridwave_formats::{
    Input, Layer, Map, Raster, ReadOptions, output_warning, read_map, read_raster,
};
use serde_json::{Value, json};

use crate::support::*;

const ROWS: usize = 37;
const COLS: usize = 45;

/// A folder with `in.asc`: UTM cells of 10 m with no-data 0, in a size that is no multiple of a tile.
pub struct Gdal(pub Folder);

impl Gdal {
    pub fn new() -> Option<Gdal> {
        if Command::new("gdalinfo").arg("--version").output().is_err() {
            skip("GDAL's gdalinfo is not installed");
            return None;
        }
        let folder = Folder::new();
        // The first 16 rows are all no-data, so that a sparse file leaves tiles out.
        let cell = |index: usize| {
            if index < 16 * COLS {
                0
            } else {
                index * 7 % 101
            }
        };
        let cells: Vec<_> = (0..ROWS * COLS)
            .map(|index| cell(index).to_string())
            .collect();
        folder.file(
            "in.asc",
            asc(
                ROWS,
                COLS,
                &format!("NODATA_value 0\n{}\n", cells.join(" ")),
            ),
        );
        folder.file("in.prj", UTM_33N);
        Some(Gdal(folder))
    }

    pub fn run(&self, command: &str) -> String {
        let mut words = command.split_whitespace();
        let output = Command::new(words.next().unwrap())
            .args(words)
            .current_dir(self.0.path(""))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{command}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn info(&self, name: &str) -> Value {
        serde_json::from_str(&self.run(&format!("gdalinfo -json -proj4 {name}"))).unwrap()
    }

    fn raster(&self, name: &str) -> Raster {
        read_raster(Input::Path(&self.0.path(name)), None).unwrap()
    }

    fn map(&self, name: &str) -> Map {
        load(&self.0.path(name), &ReadOptions::default())
    }

    #[track_caller]
    fn assert_placed(&self, name: &str, transform: [f64; 6]) {
        let theirs: [f64; 6] =
            serde_json::from_value(self.info(name)["geoTransform"].clone()).unwrap();
        assert!(
            theirs
                .iter()
                .zip(transform)
                .all(|(a, b)| (a - b).abs() < 1e-9),
            "{name}: {theirs:?} is not {transform:?}"
        );
    }
}

#[test]
fn we_read_what_gdal_writes() {
    let Some(gdal) = Gdal::new() else { return };
    let original = gdal.raster("in.asc");
    for options in [
        "-ot Byte",
        "-ot Byte -co COMPRESS=PACKBITS -co BLOCKYSIZE=5",
        "-ot Byte -co PHOTOMETRIC=MINISWHITE",
        "-ot Byte -co PHOTOMETRIC=PALETTE -co BIGTIFF=YES -co ENDIANNESS=BIG",
        "-ot Byte -co PIXELTYPE=SIGNEDBYTE",
        "-ot UInt16 -co COMPRESS=LZW -co PREDICTOR=2",
        "-ot Int16 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co ENDIANNESS=BIG TILES",
        "-ot UInt32 -co BIGTIFF=YES",
        "-ot Int32 -co COMPRESS=LZW -co SPARSE_OK=TRUE TILES",
        "-ot Float32 -co COMPRESS=LZW -co PREDICTOR=3 TILES",
        "-ot Float32 -co NBITS=16",
        "-ot Float64 -co COMPRESS=DEFLATE -co PREDICTOR=3 -co BIGTIFF=YES",
        "-ot Float64 -co COMPRESS=DEFLATE -co PREDICTOR=2 TILES",
        "-ot Float32 -mo AREA_OR_POINT=Point",
        "-ot Float32 -of COG",
        "-ot Float32 -of AAIGrid",
    ] {
        let options = options.replace("TILES", "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16");
        gdal.run(&format!("gdal_translate {options} in.asc out.tif"));
        let copy = gdal.raster("out.tif");
        assert_eq!(
            format!("{:?}", copy.values),
            format!("{:?}", original.values),
            "{options}"
        );
        assert_eq!(
            copy.georef.unwrap().transform(),
            [100.0, 10.0, 0.0, 570.0, 0.0, -10.0],
            "{options}"
        );
    }
}

#[test]
fn bits_and_no_data_are_read_in_the_bands_type() {
    let Some(gdal) = Gdal::new() else { return };
    gdal.0.file("bits.asc", asc(2, 5, "1 0 1 1 0\n0 1 0 0 1\n"));
    for bits in [1, 2, 4] {
        gdal.run(&format!(
            "gdal_translate -ot Byte -co NBITS={bits} bits.asc bits.tif"
        ));
        assert_eq!(
            sketch(&load(&gdal.0.path("bits.tif"), &costs())),
            "1 0 1 1 0/0 1 0 0 1"
        );
    }
    for no_data in ["0.1", "-3.402823e38", "-3.4028234663852886e38", "3.4e38"] {
        gdal.0
            .file("odd.asc", asc(1, 2, &format!("{no_data} 2.0\n")));
        gdal.run(&format!(
            "gdal_translate -ot Float32 -a_nodata {no_data} odd.asc odd.tif"
        ));
        assert_eq!(sketch(&gdal.map("odd.tif")), "X 2", "{no_data}");
    }
}

#[test]
fn what_we_cannot_honour_is_named() {
    let Some(gdal) = Gdal::new() else { return };
    for (options, words) in [
        ("-a_srs EPSG:4807 -a_ullr 10 50 11 49", "not degrees"),
        ("-b 1 -b 1", "2 bands"),
        ("-ot CFloat32", "complex"),
        (
            "-co COMPRESS=LZMA",
            "LZMA compression; convert it with gdal_translate",
        ),
        ("-co COMPRESS=LERC", "LERC compression"),
        (
            "-ot Byte -co NBITS=1 -co COMPRESS=CCITTFAX3",
            "CCITT group 3",
        ),
        ("-gcp 0 0 1 1 -gcp 9 0 5 1 -gcp 0 9 1 5", "control points"),
    ] {
        gdal.run(&format!("gdal_translate {options} in.asc out.tif"));
        assert_refused(
            read_map(Input::Path(&gdal.0.path("out.tif")), &costs()),
            words,
        );
    }
}

#[test]
fn an_aux_xml_overrules_the_tags() {
    let Some(gdal) = Gdal::new() else { return };
    gdal.run("gdal_translate -a_scale 2 in.asc out.tif");
    let band =
        "<PAMRasterBand band=\"1\"><NoDataValue>7</NoDataValue><Scale>3</Scale></PAMRasterBand>";
    gdal.0.file(
        "out.tif.aux.xml",
        format!("<PAMDataset><GeoTransform>1, 2, 0, 3, 0, -2</GeoTransform>{band}</PAMDataset>"),
    );
    let (ours, theirs) = (gdal.raster("out.tif"), &gdal.info("out.tif")["bands"][0]);
    gdal.assert_placed("out.tif", ours.georef.unwrap().transform());
    assert_eq!(theirs["noDataValue"].as_f64(), Some(7.0));
    // GDAL 3.10 prefers this scale too, though 3.6 keeps the tag's.
    assert_eq!(format!("{:?}", &ours.values[808..811]), "[0.0, NaN, 42.0]");
}

#[test]
fn gdal_reads_what_we_write() {
    let Some(gdal) = Gdal::new() else { return };
    gdal.run("gdal_translate -a_srs EPSG:32633 -mo AREA_OR_POINT=Point in.asc in.tif");
    for (input, outputs) in [("in.asc", &["a.asc", "a.tif"][..]), ("in.tif", &["b.tif"])] {
        let map = gdal.map(input);
        let field = Distance::new(map.grid()).sources([(20, 3)]).run().unwrap();
        let next_door = field.get((20, 4)).unwrap();
        let layers = [
            (Layer::field(&field), -9999.0, next_door),
            (
                Layer::labels(field.grid(), field.nearest().unwrap()),
                -1.0,
                0.0,
            ),
            (Layer::directions(&field, UNWATCHED).unwrap(), 255.0, 16.0),
        ];
        for (layer, no_data, next_door) in &layers {
            for name in outputs {
                layer
                    .save(&gdal.0.path(name), map.georef(), map.inputs())
                    .unwrap();
                let info = gdal.info(name);
                assert_eq!(info["size"], json!([COLS, ROWS]));
                assert_eq!(
                    info["geoTransform"],
                    json!([100.0, 10.0, 0.0, 570.0, 0.0, -10.0])
                );
                assert_eq!(info["bands"][0]["noDataValue"].as_f64(), Some(*no_data));
                let system = info["coordinateSystem"]["proj4"].as_str().unwrap_or("none");
                assert!(
                    system.starts_with("+proj=utm +zone=33 +datum=WGS84"),
                    "{name}: {system}"
                );
                let value = gdal.run(&format!("gdallocationinfo -valonly -geoloc {name} 145 365"));
                assert_eq!(value.trim().parse(), Ok(*next_door), "{name}");
            }
        }
    }
    assert!(
        output_warning(&gdal.0.path("b.asc"), gdal.map("in.tif").georef())
            .unwrap()
            .contains("no .prj")
    );
    assert_eq!(
        output_warning(&gdal.0.path("b.asc"), gdal.raster("a.tif").georef.as_ref()),
        None
    );
}

#[test]
fn gdal_reads_every_bit_of_a_compressed_field() {
    let Some(gdal) = Gdal::new() else { return };
    // Rows this long have runs of noise, which are stored between the compressed stretches.
    let (rows, cols, mut rng) = (60, 1500, fastrand::Rng::with_seed(3));
    let value = |at: usize| match at / cols % 7 {
        0 => f64::INFINITY,
        _ => 1000.0 + (at % cols) as f64 + rng.f64(),
    };
    let values: Vec<f64> = (0..rows * cols).map(value).collect();
    let (grid, path) = (
        gridwave::Grid::open(rows, cols).unwrap(),
        gdal.0.path("a.tif"),
    );
    Layer::distances(&grid, &values)
        .save(&path, None, &[])
        .unwrap();
    assert!(path.metadata().unwrap().len() < 6 * values.len() as u64);
    gdal.run("gdal_translate -co COMPRESS=NONE a.tif plain.tif");
    for name in ["a.tif", "plain.tif"] {
        let read = gdal.raster(name).values.into_iter();
        assert!(
            read.map(|value| value.min(f64::INFINITY))
                .eq(values.iter().copied()),
            "{name}"
        );
    }
}

#[test]
fn rotated_south_up_and_oblong_maps_keep_their_place() {
    let Some(gdal) = Gdal::new() else { return };
    ros(
        &gdal.0,
        format!("P2 {COLS} {ROWS} 1{}", " 1".repeat(ROWS * COLS)),
        "origin: [2, 3, 1]",
    );
    gdal.run("gdal_translate -a_ullr 0 0 45 74 in.asc south.tif");
    gdal.run("gdal_translate -a_ullr 0 74 45 0 in.asc oblong.tif");
    gdal.assert_placed(
        "south.tif",
        gdal.map("south.tif").georef().unwrap().transform(),
    );
    for (input, output) in [
        ("map.yaml", "a.tif"),
        ("south.tif", "b.tif"),
        ("oblong.tif", "c.asc"),
    ] {
        let map = gdal.map(input);
        let field = Distance::new(map.grid()).sources([(20, 3)]).run().unwrap();
        Layer::field(&field)
            .save(&gdal.0.path(output), map.georef(), &[])
            .unwrap();
        let transform = map.georef().unwrap().transform();
        gdal.assert_placed(output, transform);
        assert_eq!(gdal.raster(output).georef.unwrap().transform(), transform);
    }
}
