//! Decompresses a TIFF's strips and tiles.

use super::directory::{Directory, damaged, tag};
use crate::Result;
use crate::error::bail;
use crate::read::bitmap::DEFLATE_RATIO;

pub enum Codec {
    Plain,
    PackBits,
    Lzw(weezl::decode::Decoder),
    Deflate,
}

impl Codec {
    pub fn of(image: &Directory) -> Result<Codec> {
        let name = match image.integer(tag::COMPRESSION)?.unwrap_or(1) {
            1 => return Ok(Codec::Plain),
            5 => {
                let lzw =
                    weezl::decode::Configuration::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                return Ok(Codec::Lzw(lzw.with_yield_on_full_buffer(true).build()));
            }
            8 | 32946 => return Ok(Codec::Deflate),
            32773 => return Ok(Codec::PackBits),
            2..=4 => "CCITT fax",
            6 | 7 => "JPEG",
            34887 => "LERC",
            34925 => "LZMA",
            50000 => "ZSTD",
            50001 => "WebP",
            _ => "an unknown",
        };
        bail!(
            Format,
            "the TIFF uses {name} compression; convert it with gdal_translate -co COMPRESS=DEFLATE"
        )
    }

    /// The most bytes that one stored byte can stand for.
    pub fn best_ratio(&self) -> usize {
        match self {
            Codec::Plain => 1,
            Codec::PackBits => 64,
            Codec::Lzw(_) => 4096,
            Codec::Deflate => DEFLATE_RATIO,
        }
    }

    /// Fills `out` from the start of a chunk. What follows, such as a tile's padding, is not decoded.
    pub fn decode(&mut self, stored: &[u8], out: &mut [u8]) -> Result<()> {
        let filled = match self {
            Codec::Plain => stored
                .get(..out.len())
                .map(|bytes| out.copy_from_slice(bytes)),
            Codec::PackBits => unpack_runs(stored, out),
            Codec::Lzw(decoder) => decode_lzw(decoder, stored, out),
            Codec::Deflate => inflate(stored, out),
        };
        filled.ok_or_else(|| damaged("a strip or tile can't be decompressed"))
    }
}

fn unpack_runs(mut stored: &[u8], mut out: &mut [u8]) -> Option<()> {
    while !out.is_empty() {
        let code = *stored.split_off_first()? as i8;
        if code == i8::MIN {
            continue;
        }
        let run = out.split_off_mut(..out.len().min(usize::from(code.unsigned_abs()) + 1))?;
        match code {
            0.. => run.copy_from_slice(stored.split_off(..run.len())?),
            _ => run.fill(*stored.split_off_first()?),
        }
    }
    Some(())
}

fn decode_lzw(
    decoder: &mut weezl::decode::Decoder,
    mut stored: &[u8],
    mut out: &mut [u8],
) -> Option<()> {
    decoder.reset();
    while !out.is_empty() {
        let step = decoder.decode_bytes(stored, out);
        if step.status.is_err() || step.consumed_in + step.consumed_out == 0 {
            return None;
        }
        (stored, out) = (&stored[step.consumed_in..], &mut out[step.consumed_out..]);
    }
    Some(())
}

fn inflate(stored: &[u8], out: &mut [u8]) -> Option<()> {
    let (_, written) = fdeflate::Decompressor::new()
        .read(stored, out, 0, true)
        .ok()?;
    (written == out.len()).then_some(())
}
