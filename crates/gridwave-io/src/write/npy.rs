//! NumPy's .npy arrays.

use std::io::{self, Write};

use super::Layer;
use super::layer::Cells;

pub fn write_layer(layer: &Layer, out: &mut impl Write) -> io::Result<()> {
    let (rows, cols) = (layer.grid.rows(), layer.grid.cols());
    match &layer.cells {
        Cells::Steps(values) => write_array(values, &[rows, cols], out),
        Cells::Nearest(values) => write_array(values, &[rows, cols], out),
        Cells::Distances(values) | Cells::Slack(values) => write_array(values, &[rows, cols], out),
        Cells::Directions { moves, .. } => write_array(moves.as_flattened(), &[rows, cols, 2], out),
    }
}

pub fn write_array<T: npyz::AutoSerialize>(
    values: &[T],
    shape: &[usize],
    out: &mut impl Write,
) -> io::Result<()> {
    use npyz::WriterBuilder;
    let shape: Vec<u64> = shape.iter().map(|&side| side as u64).collect();
    let mut writer = npyz::WriteOptions::<T>::new()
        .default_dtype()
        .shape(&shape)
        .writer(out)
        .begin_nd()?;
    values.iter().try_for_each(|value| writer.push(value))?;
    writer.finish()
}
