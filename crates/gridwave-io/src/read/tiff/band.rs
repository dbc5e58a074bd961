//! Assembles a band from its chunks, which are strips or tiles.

use super::codec::Codec;
use super::directory::{Directory, damaged, tag};
use super::pixels::PixelFormat;
use crate::samples::Samples;
use crate::{Result, memory};

/// A whole row of a tile is decoded at once, so tiles can't be absurdly wide.
const WIDEST_TILE: usize = 1 << 20;

pub struct Band<'a> {
    rows: usize,
    cols: usize,
    chunk_rows: usize,
    chunk_cols: usize,
    /// Each chunk's bytes. A sparse file leaves out the chunks that hold only no-data.
    chunks: Vec<&'a [u8]>,
    pub format: PixelFormat,
    codec: Codec,
}

impl<'a> Band<'a> {
    pub fn new(image: &Directory<'a>, rows: usize, cols: usize) -> Result<Band<'a>> {
        let (chunk_rows, chunk_cols, offsets, lengths) = match image.integer(tag::TILE_WIDTH)? {
            Some(width) => {
                let height = image.integer(tag::TILE_HEIGHT)?.unwrap_or(0);
                (height, width, tag::TILE_OFFSETS, tag::TILE_LENGTHS)
            }
            None => {
                let height = image.integer(tag::STRIP_ROWS)?.unwrap_or(rows);
                (height, cols, tag::STRIP_OFFSETS, tag::STRIP_LENGTHS)
            }
        };
        if chunk_rows == 0 || chunk_cols == 0 {
            return Err(damaged("its strips or tiles have no size"));
        }
        let mut band = Band {
            rows,
            cols,
            chunk_rows,
            chunk_cols,
            chunks: Vec::new(),
            format: PixelFormat::of(image)?,
            codec: Codec::of(image)?,
        };
        let count = rows.div_ceil(chunk_rows) * cols.div_ceil(chunk_cols);
        for (offset, length) in image
            .integers(offsets)?
            .zip(image.integers(lengths)?)
            .take(count)
        {
            let needed = band.decoded_bytes(band.chunks.len());
            let can_hold =
                |stored: &&[u8]| needed <= stored.len().saturating_mul(band.codec.best_ratio());
            let stored = image
                .slice(offset, length)
                .filter(|stored| (offset, length) == (0, 0) || can_hold(stored));
            memory::push(
                &mut band.chunks,
                stored.ok_or_else(|| memory::truncated(rows, cols))?,
            )?;
        }
        if band.chunks.len() < count || chunk_cols > cols.max(WIDEST_TILE) {
            return Err(memory::truncated(rows, cols));
        }
        Ok(band)
    }

    /// A chunk's top row and left column, and how many rows and columns of the map it holds.
    fn window(&self, chunk: usize) -> [usize; 4] {
        let across = self.cols.div_ceil(self.chunk_cols);
        let (top, left) = (
            chunk / across * self.chunk_rows,
            chunk % across * self.chunk_cols,
        );
        debug_assert!(top < self.rows);
        let (rows, cols) = (self.rows - top, self.cols - left);
        [
            top,
            left,
            self.chunk_rows.min(rows),
            self.chunk_cols.min(cols),
        ]
    }

    /// The size of those rows of a chunk that lie on the map.
    fn decoded_bytes(&self, chunk: usize) -> usize {
        let [_, _, rows, _] = self.window(chunk);
        self.format.row_bytes(self.chunk_cols).saturating_mul(rows)
    }

    /// The band's samples, with `absent` in the chunks that are left out.
    pub fn read(mut self, absent: f64) -> Result<Samples> {
        let (dtype, row_bytes) = (self.format.dtype, self.format.row_bytes(self.chunk_cols));
        let mut samples = dtype.samples(self.rows * self.cols)?;
        let mut buffer = memory::zeroed(self.decoded_bytes(0))?;
        let mut spare = memory::zeroed(self.chunk_cols.min(self.cols) * dtype.bytes)?;
        for (chunk, stored) in self.chunks.iter().enumerate() {
            let [top, left, rows, cols] = self.window(chunk);
            let starts = (top..top + rows).map(|row| row * self.cols + left);
            if stored.is_empty() {
                starts.for_each(|start| samples.fill(start..start + cols, absent));
                continue;
            }
            let decoded = &mut buffer[..rows * row_bytes];
            self.codec.decode(stored, decoded)?;
            for (row, start) in decoded.chunks_exact_mut(row_bytes).zip(starts) {
                let raw = self
                    .format
                    .decode_row(row, &mut spare[..cols * dtype.bytes]);
                dtype.store(raw, &mut samples, start, 1);
            }
        }
        Ok(samples)
    }
}
