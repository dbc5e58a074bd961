//! Prints the time and peak memory of reading each format, at two sizes a factor of ten apart.
//!
//! `cargo run --release -p gridwave-formats --example read_scaling [-- --quick]`

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use gridwave_formats::{Input, ReadOptions, read_map};
use tiff::encoder::{Compression, TiffEncoder, colortype::Gray32Float};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const COLS: usize = 2000;
const RUNS: usize = 3;

/// What each file is called in the table, and its name. Those named `plain` have 0 for a wall.
const FILES: [(&str, &str); 10] = [
    ("characters", "chars.txt"),
    ("Moving AI", "town.map"),
    ("joined digits", "plain-digits.txt"),
    ("table of 0 and 1", "plain-table.txt"),
    ("PNG, grey", "plan.png"),
    ("ROS map, PGM", "robot.yaml"),
    ("CSV of costs", "costs.csv"),
    (".asc of costs", "costs.asc"),
    (".npy of float32 costs", "costs.npy"),
    ("GeoTIFF of float32 costs, LZW", "costs.tif"),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path] = &arguments[..]
        && flag == "--measure"
    {
        return measure(Path::new(path));
    }
    let is_quick = arguments.iter().any(|argument| argument == "--quick");
    let rows = if is_quick { 50 } else { 500 };
    let (small, large) = (rows * COLS, 10 * rows * COLS);
    println!(
        "| file | ns per cell, {small} cells | {large} cells | bytes per cell, {small} cells | {large} cells |"
    );
    println!("| --- | ---: | ---: | ---: | ---: |");
    for (label, name) in FILES {
        let ((time, memory), (time_10, memory_10)) =
            (per_cell(name, rows)?, per_cell(name, 10 * rows)?);
        println!("| {label} | {time:.1} | {time_10:.1} | {memory:.1} | {memory_10:.1} |");
    }
    Ok(())
}

/// The best time and the peak memory, each in a fresh process as on the command line.
fn per_cell(name: &str, rows: usize) -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(name);
    let costs = noise(rows * COLS);
    write(name, &path, &costs)?;
    let open = costs.iter().filter(|cost| cost.is_finite()).count();
    let mut best = (f64::INFINITY, 0.0);
    for _ in 0..RUNS {
        let mut command = Command::new(std::env::current_exe()?);
        let output = command.arg("--measure").arg(&path).output()?;
        let words = str::from_utf8(&output.stdout)?.split_whitespace();
        let figures: Vec<f64> = words.flat_map(str::parse).collect();
        match figures[..] {
            [time, memory, found] if found == open as f64 => best = (best.0.min(time), memory),
            _ => return Err(format!("{name} was misread: {output:?}").into()),
        }
    }
    Ok((best.0 / costs.len() as f64, best.1 / costs.len() as f64))
}

fn measure(path: &Path) -> Result<()> {
    let mut options = ReadOptions::default();
    if path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"plain"))
    {
        options.walls.push("0".into());
    }
    let (before, start) = (peak_memory(), Instant::now());
    let map = read_map(Input::Path(path), &options)?;
    let (time, memory) = (start.elapsed().as_nanos(), peak_memory() - before);
    println!("{time} {memory} {}", map.grid().open_count());
    Ok(())
}

/// In bytes, on Linux; NaN elsewhere.
fn peak_memory() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let (_, rest) = status.split_once("VmHWM:").unwrap_or_default();
    let kibibytes = rest.split_whitespace().next().unwrap_or_default();
    kibibytes.parse().unwrap_or(f64::NAN) * 1024.0
}

/// Costs from 1 to 9 with two decimals, and NaN in a fifth of the cells.
fn noise(cells: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(1);
    let next = |_| match rng.u16(..1000) {
        ..200 => f32::NAN,
        hundredths => f32::from(hundredths - 100) / 100.0,
    };
    (0..cells).map(next).collect()
}

fn write(name: &str, path: &Path, costs: &[f32]) -> Result<()> {
    let rows = costs.len() / COLS;
    let mut out = BufWriter::new(File::create(path)?);
    let grey = |cost: &f32| if cost.is_nan() { 0 } else { 254 };
    let greys: Vec<u8> = costs.iter().map(grey).collect();
    let mut text = |header: &str, wall: &str, open: Option<&str>, gap: &str| -> Result<()> {
        out.write_all(header.as_bytes())?;
        for (cost, count) in costs.iter().zip(1..) {
            let end = if count % COLS == 0 { "\n" } else { gap };
            match open {
                _ if cost.is_nan() => write!(out, "{wall}{end}")?,
                Some(open) => write!(out, "{open}{end}")?,
                None => write!(out, "{cost:?}{end}")?,
            }
        }
        Ok(())
    };
    match name {
        "chars.txt" => text("", "#", Some("."), "")?,
        "town.map" => {
            let header = format!("type octile\nheight {rows}\nwidth {COLS}\nmap\n");
            text(&header, "@", Some("."), "")?;
        }
        "plain-digits.txt" => text("", "0", Some("1"), "")?,
        "plain-table.txt" => text("", "0", Some("1"), " ")?,
        "costs.csv" => text("", "nan", None, ",")?,
        "costs.asc" => {
            let header = format!(
                "ncols {COLS}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n"
            );
            text(&header, "-9999", None, " ")?;
        }
        "plan.png" => png::Encoder::new(&mut out, COLS as u32, rows as u32)
            .write_header()?
            .write_image_data(&greys)?,
        "robot.yaml" => {
            let header = format!("P5 {COLS} {rows} 255\n").into_bytes();
            fs::write(path.with_extension("pgm"), [header, greys].concat())?;
            out.write_all(b"image: robot.pgm\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6\n")?;
        }
        "costs.npy" => {
            let header = format!("{{'descr':'<f4','fortran_order':False,'shape':({rows},{COLS})}}");
            out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
            writeln!(out, "{header:117}")?;
            out.write_all(bytemuck::cast_slice(costs))?;
        }
        _ => TiffEncoder::new(&mut out)?
            .with_compression(Compression::Lzw)
            .write_image::<Gray32Float>(COLS as u32, rows as u32, costs)?,
    }
    Ok(out.flush()?)
}
