//! NumPy's .npy arrays.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::raster::Cells;
use super::{Layer, write_atomically};
use crate::progress::Progress;
use crate::{Result, Shape};

/// Writes numbers in row order, as an array with these two sides.
pub fn save_matrix(
    path: &Path,
    values: &[f64],
    sides: [usize; 2],
    inputs: &[PathBuf],
    progress: Progress,
) -> Result<()> {
    write_atomically(path, inputs, progress, |out| {
        write_array(values, &sides, out)
    })
}

pub fn write_raster(raster: &Layer, out: &mut impl Write) -> io::Result<()> {
    let sides = Shape::of(raster.grid).sides();
    match &raster.cells {
        Cells::Steps(values) => write_array(values, &sides, out),
        Cells::Labels(values) => write_array(values, &sides, out),
        Cells::Distances(values) | Cells::Slack(values) => write_array(values, &sides, out),
        Cells::Directions { moves, .. } => {
            write_array(moves, &[&sides[..], &[sides.len()]].concat(), out)
        }
    }
}

/// A number that NumPy has a type for.
pub trait Item: Copy {
    const DTYPE: &str;

    fn bytes(self) -> impl AsRef<[u8]>;
}

macro_rules! items {
    ($($item:ty: $dtype:literal),+) => {$(
        impl Item for $item {
            const DTYPE: &str = $dtype;

            fn bytes(self) -> impl AsRef<[u8]> {
                self.to_le_bytes()
            }
        }
    )+};
}
items!(i8: "|i1", i32: "<i4", i64: "<i8", f64: "<f8");

/// Writes version 1.0 of the format. The header is padded to 128 bytes, which hold any shape.
pub fn write_array<T: Item>(values: &[T], shape: &[usize], out: &mut impl Write) -> io::Result<()> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let header = format!(
        "{{'descr': '{}', 'fortran_order': False, 'shape': ({sides}), }}",
        T::DTYPE
    );
    debug_assert!(header.len() <= 117);
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    values
        .iter()
        .try_for_each(|value| out.write_all(value.bytes().as_ref()))
}
