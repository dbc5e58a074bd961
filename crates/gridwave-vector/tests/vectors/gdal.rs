//! GDAL's programs as the reference, where they are installed.

use std::io::Write;
use std::process::Command;

use gridwave_formats::{CellSize, Input, ReadOptions, read_map};
use serde_json::{Value, json};

use crate::{Site, awkward_sites};

struct Gdal(tempfile::TempDir);

impl Gdal {
    fn new() -> Option<Gdal> {
        if Command::new("gdalinfo").arg("--version").output().is_err() {
            // This bypasses the capture of a passing test's output.
            let notice = b"SKIPPED: GDAL's gdalinfo is not installed\n";
            std::io::stderr().write_all(notice).unwrap();
            return None;
        }
        Some(Gdal(tempfile::tempdir().unwrap()))
    }

    /// Runs a command, with one more argument that may hold blanks.
    fn run(&self, command: &str, last: &str) -> String {
        let mut words = command.split_whitespace();
        let mut program = Command::new(words.next().unwrap());
        let output = program
            .args(words)
            .arg(last)
            .current_dir(&self.0)
            .output()
            .unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{command} {last}: {complaint}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn site(&self, name: &str) -> Site {
        let map = read_map(
            Input::Path(&self.0.path().join(name)),
            &ReadOptions {
                cell_size: Some(CellSize::Flat(1.0, 1.0)),
                ..ReadOptions::default()
            },
        )
        .unwrap();
        let georef = map.georef().unwrap().clone();
        let grid = map.into_grid();
        Site { grid, georef }
    }
}

/// Each system, a point in it, and the cell size within which we must agree with GDAL.
const SYSTEMS: &[(&str, [f64; 2], f64)] = &[
    ("EPSG:32648", [5e5, 13e5], 0.01),
    ("EPSG:3857", [1e6, 6e6], 0.01),
    ("EPSG:3035", [4e6, 3e6], 1.0),
    ("EPSG:2263", [1e6, 2e5], 15.0),
    ("EPSG:3413", [2e5, -2e6], 0.01),
    ("EPSG:27700", [53e4, 18e4], 10.0),
    ("EPSG:2056", [26e5, 12e5], 5.0),
    ("EPSG:31467", [35e5, 55e5], 10.0),
    ("EPSG:4277", [-1.0, 52.0], 1e-4),
    ("ESRI:54009", [2e6, 3e6], 0.01),
    (
        "+proj=aea +lat_1=29.5 +lat_2=45.5 +datum=WGS84",
        [156e4, 198e4],
        0.01,
    ),
    (
        "+proj=lcc +lat_1=33 +lat_2=45 +lat_0=39 +lon_0=-96 +x_0=7e5 +datum=WGS84 +units=us-ft",
        [1e6, 2e5],
        0.01,
    ),
    (
        "+proj=lcc +lat_1=40 +lat_0=40 +lon_0=9 +k_0=0.999 +datum=WGS84",
        [1e5, 2e5],
        0.01,
    ),
    (
        "+proj=tmerc +lat_0=4 +lon_0=9 +k=0.99 +y_0=50 +ellps=intl +towgs84=-87,-98,-121",
        [1e5, 2e5],
        0.05,
    ),
    ("+proj=utm +zone=33 +south +ellps=WGS84", [4e5, 8e6], 0.01),
    (
        "+proj=stere +lat_0=-90 +lat_ts=-65 +lon_0=30 +datum=WGS84",
        [1e6, 2e5],
        0.01,
    ),
    (
        "+proj=sterea +lat_0=52 +lon_0=5 +k=0.9 +datum=WGS84",
        [1e5, 2e5],
        0.01,
    ),
    (
        "+proj=laea +lat_0=5 +lon_0=20 +datum=WGS84",
        [1e6, 2e5],
        0.01,
    ),
    (
        "+proj=aeqd +lat_0=8.5 +lon_0=21.5 +x_0=5e6 +datum=WGS84",
        [4e6, 2e5],
        0.01,
    ),
    (
        "+proj=merc +lat_ts=40 +lon_0=7 +datum=WGS84",
        [1e6, 2e6],
        0.01,
    ),
    ("+proj=cea +lat_ts=30 +datum=WGS84", [1e6, 2e6], 0.01),
    ("+proj=sinu +R=6371007.181", [1e6, 2e6], 0.01),
];

#[test]
fn points_land_where_gdal_puts_them() {
    let Some(gdal) = Gdal::new() else { return };
    for &(system, [x, y], side) in SYSTEMS {
        let [left, top, right, bottom] = [
            x - 1.5 * side,
            y + 1.5 * side,
            x + 1.5 * side,
            y - 1.5 * side,
        ];
        let place = format!("-a_ullr {left} {top} {right} {bottom} -a_srs");
        gdal.run(
            &format!("gdal_create map.tif -outsize 3 3 -burn 1 {place}"),
            system,
        );
        let point = format!(r#"{{"type": "Point", "coordinates": [{x}, {y}]}}"#);
        let convert = "ogr2ogr -f GeoJSON /vsistdout/ point.json -t_srs EPSG:4326 -s_srs";
        std::fs::write(gdal.0.path().join("point.json"), point).unwrap();
        let theirs = gdal.run(convert, system);
        let site = gdal.site("map.tif");
        assert_eq!(site.cells(&theirs), [(1, 1)], "{system}");
        let ours = site.written(|out| out.add_route(&[(1, 1)], 0.0, ["a", "b"].map(String::from)));
        assert_eq!(site.cells(&ours), [(1, 1)], "{system}");
        let is_in_feet = site
            .georef
            .metres_per_unit()
            .is_some_and(|unit| unit < 0.31);
        assert_eq!(
            is_in_feet,
            system.ends_with("2263") || system.ends_with("ft")
        );

        gdal.run("gdal_translate -q map.tif", "map.asc");
        let site = gdal.site("map.asc");
        // Esri's WKT has no place for the shift of a datum that has no name.
        if system.contains("+towgs84") {
            assert!(
                site.pick(&theirs, None)
                    .unwrap_err()
                    .to_string()
                    .contains("datum is unknown")
            );
            continue;
        }
        assert_eq!(site.cells(&theirs), [(1, 1)], "{system}, from a .prj");
    }
}

#[test]
fn gdal_finds_every_level_valid_and_anticlockwise() {
    let Some(gdal) = Gdal::new() else { return };
    for (number, site) in awkward_sites().iter().enumerate() {
        let levels =
            [(5, 0.5), (6, 0.8), (7, 2.0)].map(|(seed, level)| site.noise_within(seed, level).0);
        let features =
            levels.map(|text| serde_json::from_str::<Value>(&text).unwrap()["features"][0].take());
        let all = json!({"type": "FeatureCollection", "features": features});
        std::fs::write(gdal.0.path().join("levels.geojson"), all.to_string()).unwrap();
        let query = "SELECT sum(ST_IsValid(geometry) = 1 AND ST_IsPolygonCCW(geometry) = 1 \
            AND MbrMinX(geometry) >= -180 AND MbrMaxX(geometry) <= 180) AS good FROM levels";
        let report = gdal.run("ogrinfo -q levels.geojson -dialect sqlite -sql", query);
        assert!(
            report.contains("good (Integer) = 3"),
            "site {number}: {report}"
        );
    }
}
