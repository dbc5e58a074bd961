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
        write_array(values, ('f', f64::to_le_bytes), &sides, out)
    })
}

pub fn write_raster(raster: &Layer, out: &mut impl Write) -> io::Result<()> {
    let sides = Shape::of(raster.grid).sides();
    match &raster.cells {
        Cells::Steps(values) => write_array(values, ('i', i32::to_le_bytes), &sides, out),
        Cells::Labels(values) => write_array(values, ('i', i32::to_le_bytes), &sides, out),
        Cells::Distances(values) | Cells::Slack(values) => {
            write_array(values, ('f', f64::to_le_bytes), &sides, out)
        }
        Cells::Directions { moves, .. } => {
            let sides = [&sides[..], &[sides.len()]].concat();
            write_array(moves, ('i', i8::to_le_bytes), &sides, out)
        }
    }
}

/// Writes version 1.0 of the format. The header is padded to 128 bytes, which hold any shape.
/// `kind` is NumPy's letter for the type, and `bytes` gives a value's little-endian bytes.
pub fn write_array<T: Copy, const N: usize>(
    values: &[T],
    (kind, bytes): (char, impl Fn(T) -> [u8; N]),
    shape: &[usize],
    out: &mut impl Write,
) -> io::Result<()> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let dtype = format!("{}{kind}{N}", if N == 1 { '|' } else { '<' });
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sides}), }}");
    debug_assert!(header.len() <= 117);
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    let mut block = [[0; N]; 1024];
    values.chunks(block.len()).try_for_each(|values| {
        block
            .iter_mut()
            .zip(values)
            .for_each(|(to, &value)| *to = bytes(value));
        out.write_all(block[..values.len()].as_flattened())
    })
}
