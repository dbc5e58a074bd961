//! Short ways to make files, read them, and see what was read.

use std::io::Write;
use std::path::{Path, PathBuf};

use gridwave::Grid;
use gridwave_formats::{Input, Map, ReadOptions, Result, read_map, read_raster};

pub fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Map> {
    read_map(
        Input::Bytes {
            bytes: bytes.as_ref(),
            name: "map",
        },
        options,
    )
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Map> {
    read_with(bytes, &ReadOptions::default())
}

/// A file's numbers, with NaN for no-data.
pub fn numbers(bytes: impl AsRef<[u8]>) -> Vec<f64> {
    let (bytes, name) = (bytes.as_ref(), "raster");
    read_raster(Input::Bytes { bytes, name }, None)
        .unwrap()
        .values
}

pub fn load(path: &Path, options: &ReadOptions) -> Map {
    read_map(Input::Path(path), options).unwrap()
}

pub fn strings(values: &[&str]) -> Vec<String> {
    values.iter().map(|value| value.to_string()).collect()
}

pub fn walls(values: &[&str]) -> ReadOptions {
    ReadOptions {
        walls: strings(values),
        ..ReadOptions::default()
    }
}

pub fn costs() -> ReadOptions {
    ReadOptions {
        costs: true,
        ..ReadOptions::default()
    }
}

/// Rows between slashes: `#` is a wall, `X` a solid one, and an open cell `.` or its cost.
pub fn sketch(map: &Map) -> String {
    let grid: &Grid = map.grid();
    let cell = |cell| match grid.cost(cell) {
        None if grid.is_solid(cell) => "X".to_owned(),
        None => "#".to_owned(),
        Some(cost) if grid.has_costs() => cost.to_string(),
        Some(_) => ".".to_owned(),
    };
    let gap = if grid.has_costs() { " " } else { "" };
    let row = |row| {
        (0..grid.cols())
            .map(|col| cell((row, col)))
            .collect::<Vec<_>>()
            .join(gap)
    };
    (0..grid.rows()).map(row).collect::<Vec<_>>().join("/")
}

#[track_caller]
pub fn assert_reads(bytes: impl AsRef<[u8]>, options: &ReadOptions, expected: &str) {
    let seen = read_with(&bytes, options)
        .map(|map| sketch(&map))
        .map_err(|error| error.to_string());
    assert_eq!(
        seen.as_deref(),
        Ok(expected),
        "from {:?}",
        String::from_utf8_lossy(bytes.as_ref())
    );
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

/// A folder that is deleted after the test.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

/// Says so past the test harness, which hides `eprintln!`.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

pub fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

pub fn asc(rows: usize, cols: usize, rest: &str) -> String {
    format!("ncols {cols}\nnrows {rows}\nxllcorner 100\nyllcorner 200\ncellsize 10\n{rest}")
}

pub fn png(
    cols: u32,
    rows: u32,
    color: png::ColorType,
    depth: png::BitDepth,
    data: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, cols, rows);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        // White, black, and a black that is transparent.
        encoder.set_palette(&[255, 255, 255, 0, 0, 0, 0, 0, 0][..]);
        encoder.set_trns(&[255, 255, 0][..]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

pub fn bmp(cols: u32, rows: u32, color: image::ExtendedColorType, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    image::codecs::bmp::BmpEncoder::new(&mut bytes)
        .encode(data, cols, rows, color)
        .unwrap();
    bytes
}

/// A ROS map of resolution 1 at the origin. `keys` replace or add to the usual ones.
pub fn ros(folder: &Folder, image: impl AsRef<[u8]>, keys: &str) -> PathBuf {
    folder.file("map.pgm", image);
    let usual = [
        "image: map.pgm",
        "resolution: 1",
        "origin: [0, 0, 0]",
        "negate: 0",
        "occupied_thresh: 0.65",
        "free_thresh: 0.196",
    ];
    let kept = usual
        .into_iter()
        .filter(|line| !keys.contains(line.split(' ').next().unwrap()));
    folder.file(
        "map.yaml",
        kept.chain([keys]).collect::<Vec<_>>().join("\n"),
    )
}

pub const UTM_33N: &str = r#"PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;
