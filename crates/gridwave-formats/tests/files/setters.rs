//! Sets read options in a chain, as gridwave-io's users do.

use std::path::PathBuf;

use gridwave_formats::{CellSize, Encoding, Format, ReadOptions, Unknown};

macro_rules! setters {
    ($($name:ident($($argument:ident: $type:ty),+) => $field:ident $(.push($item:expr))? $(= $value:expr)?;)+) => {
        pub trait Setters: Into<ReadOptions> {$(
            fn $name(self, $($argument: $type),+) -> ReadOptions {
                let mut options = self.into();
                $(options.$field = $value;)?
                $(options.$field.push($item);)?
                options
            }
        )+}
    };
}

setters! {
    format(format: Format) => format = Some(format);
    encoding(encoding: Encoding) => encoding = encoding;
    unknown(unknown: Unknown) => unknown = unknown;
    wall(value: impl ToString) => walls.push(value.to_string());
    solid(value: impl ToString) => solids.push(value.to_string());
    plain(plain: bool) => plain = plain;
    threshold(share: f64) => threshold = Some(share);
    cell_size(height: f64, width: f64) => cell_size = Some(CellSize::Flat(height, width));
    voxel_size(depth: f64, height: f64, width: f64) => cell_size = Some(CellSize::Deep(depth, height, width));
    layers(count: usize) => layers = Some(count);
    cost_table(path: impl Into<PathBuf>) => cost_table = Some(path.into());
    min_wall(width: f64) => min_wall = Some(width);
    band(band: usize) => band = Some(band);
}

impl Setters for ReadOptions {}
