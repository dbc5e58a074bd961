//! JPEG, as a file of its own or inside a TIFF.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Bitmap, damaged};
use crate::Result;
use crate::memory::{self, CellLimit};

/// A block of 64 pixels takes at least a bit.
pub const BEST_RATIO: usize = 512;

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xd8\xff")
}

/// The channels that a JPEG is decoded to.
#[derive(Clone, Copy)]
pub enum Channels {
    /// One grey if the file stores it, or else red, green and blue.
    Fewest,
    Rgb,
    AsStored,
}

pub struct Jpeg<'a> {
    decoder: JpegDecoder<ZCursor<&'a [u8]>>,
    pub rows: usize,
    pub cols: usize,
}

impl<'a> Jpeg<'a> {
    /// Reads the headers alone.
    pub fn open(bytes: &'a [u8]) -> Result<Jpeg<'a>> {
        // Without the strict mode, the missing part of a truncated image would be grey.
        let options = DecoderOptions::default().set_strict_mode(true);
        let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
        // The decoder copies the metadata.
        memory::check_room(bytes.len())?;
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers().map_err(unreadable)?;
        let (cols, rows) = decoder.dimensions().unwrap_or_default();
        Ok(Jpeg {
            decoder,
            rows,
            cols,
        })
    }

    pub fn decode(mut self, channels: Channels) -> Result<Bitmap> {
        let stored = (self.decoder.input_colorspace()).unwrap_or(ColorSpace::Unknown);
        let wanted = match (channels, stored) {
            (Channels::AsStored, _) => stored,
            (Channels::Fewest, ColorSpace::Luma | ColorSpace::YCbCr) => ColorSpace::Luma,
            _ => ColorSpace::RGB,
        };
        self.decoder
            .set_options(self.decoder.options().jpeg_set_out_colorspace(wanted));
        let (rows, cols, channels) = (self.rows, self.cols, wanted.num_components());
        let mut data = memory::zeroed(rows * cols * channels)?;
        // The decoder keeps two bytes for each sample of some rows, or of all in a progressive file.
        let keeps_all = self.decoder.buffers_all_coefficients() != Some(false);
        let kept_rows = 256 + if keeps_all { rows } else { 0 };
        memory::check_room(2 * stored.num_components() * kept_rows * (cols + 32))?;
        self.decoder.decode_into(&mut data).map_err(unreadable)?;
        Ok(Bitmap::of_bytes(rows, cols, channels, data))
    }
}

/// The decoder's own messages would mean nothing to a user, so they are dropped.
fn unreadable(_: zune_jpeg::errors::DecodeErrors) -> crate::Error {
    damaged("JPEG", "or is of a rare kind, such as 12-bit")
}

pub fn decode(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
    let jpeg = Jpeg::open(bytes)?;
    if limit.check(jpeg.rows, jpeg.cols)? / BEST_RATIO > bytes.len() {
        return Err(memory::truncated(jpeg.rows, jpeg.cols));
    }
    jpeg.decode(Channels::Fewest)
}

/// The tags that the camera wrote, which are laid out as a TIFF's.
pub fn exif(bytes: &[u8]) -> Option<Vec<u8>> {
    Jpeg::open(bytes).ok()?.decoder.exif().cloned()
}
