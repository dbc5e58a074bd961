//! Decompresses a TIFF's strips and tiles.

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use weezl::decode::{Configuration, Decoder as LzwDecoder};

use super::directory::{Directory, damaged, tag};
use crate::error::bail;
use crate::read::bitmap::DEFLATE_RATIO;
use crate::read::bitmap::jpeg::{self, Channels, Jpeg};
use crate::{Result, memory};

pub const YCBCR: usize = 6;

/// The size of a whole strip or tile, padding included.
#[derive(Clone, Copy)]
pub struct ChunkSize {
    pub rows: usize,
    pub cols: usize,
    pub row_bytes: usize,
}

pub enum Codec {
    Plain,
    PackBits,
    Lzw(LzwDecoder),
    Deflate,
    Zstd,
    Fax4,
    /// The tables that all chunks share, and the channels that the bands are.
    Jpeg(Vec<u8>, Channels),
}

impl Codec {
    pub fn of(image: &Directory) -> Result<Codec> {
        let bits = image.integer(tag::BITS_PER_SAMPLE)?.unwrap_or(1);
        let is_ycbcr = image.integer(tag::PHOTOMETRIC)? == Some(YCBCR);
        let name = match image.integer(tag::COMPRESSION)?.unwrap_or(1) {
            7 if bits == 8 => {
                let tables = image.integers(tag::JPEG_TABLES)?.map(|byte| byte as u8);
                let channels = if is_ycbcr {
                    Channels::Rgb
                } else {
                    Channels::AsStored
                };
                return Ok(Codec::Jpeg(memory::collect(tables)?, channels));
            }
            6 => "old-style JPEG",
            _ if is_ycbcr => "YCbCr",
            1 => return Ok(Codec::Plain),
            4 if bits == 1 => return Ok(Codec::Fax4),
            5 => {
                let lzw = Configuration::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                return Ok(Codec::Lzw(lzw.with_yield_on_full_buffer(true).build()));
            }
            8 | 32946 => return Ok(Codec::Deflate),
            32773 => return Ok(Codec::PackBits),
            50000 => return Ok(Codec::Zstd),
            2 | 3 => "CCITT group 3",
            7 => "12-bit JPEG",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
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
            Codec::Zstd => 1 << 15,
            Codec::Jpeg(..) => 4 * jpeg::BEST_RATIO,
            // A row that repeats the last takes one bit, however wide it is.
            Codec::Fax4 => usize::MAX,
        }
    }

    /// Whether the predictor tag applies. The other codecs ignore it.
    pub fn takes_predictor(&self) -> bool {
        matches!(self, Codec::Lzw(_) | Codec::Deflate | Codec::Zstd)
    }

    /// Whether the rows of a tile that lie below the map are decoded too.
    pub fn decodes_whole_chunks(&self) -> bool {
        matches!(self, Codec::Zstd | Codec::Jpeg(..))
    }

    /// Fills `out` with the first rows of a chunk.
    pub fn decode(&mut self, stored: &[u8], size: ChunkSize, out: &mut [u8]) -> Result<()> {
        debug_assert!(out.len().is_multiple_of(size.row_bytes));
        let filled = match self {
            Codec::Plain => copy_start(stored, out),
            Codec::PackBits => unpack_runs(stored, out),
            Codec::Lzw(decoder) => decode_lzw(decoder, stored, out),
            Codec::Deflate => inflate(stored, out),
            Codec::Zstd => {
                let whole = size.rows * size.row_bytes;
                // The decoder's buffer grows by doubling, and the last block may overshoot.
                memory::check_room(3 * whole + (2 << 20))?;
                decode_zstd(stored, whole, out)
            }
            Codec::Fax4 => {
                memory::check_room(32 * size.cols)?;
                decode_fax(stored, size, out)
            }
            Codec::Jpeg(tables, channels) => decode_jpeg(tables, stored, *channels, size, out)?,
        };
        filled.ok_or_else(|| damaged("a strip or tile can't be decompressed"))
    }
}

fn copy_start(bytes: &[u8], out: &mut [u8]) -> Option<()> {
    out.copy_from_slice(bytes.get(..out.len())?);
    Some(())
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

fn decode_lzw(decoder: &mut LzwDecoder, mut stored: &[u8], mut out: &mut [u8]) -> Option<()> {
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

fn decode_zstd(mut stored: &[u8], whole: usize, out: &mut [u8]) -> Option<()> {
    let mut frame = FrameDecoder::new();
    frame.init(&mut stored).ok()?;
    let enough = BlockDecodingStrategy::UptoBytes(whole + 1);
    frame.decode_blocks(&mut stored, enough).ok()?;
    std::io::Read::read_exact(&mut frame, out).ok()
}

/// A set bit is black.
fn decode_fax(stored: &[u8], size: ChunkSize, out: &mut [u8]) -> Option<()> {
    use fax::decoder::{DecodeStatus, Group4Decoder};
    // The decoder looks ahead, past the end of a chunk that lacks its end mark.
    let bytes = stored.iter().chain(&[0; 4]).copied().map(Ok::<u8, ()>);
    let mut decoder = Group4Decoder::new(bytes, size.cols.try_into().ok()?).ok()?;
    out.fill(0);
    for row in out.chunks_exact_mut(size.row_bytes) {
        if decoder.advance().ok()? == DecodeStatus::End {
            return None;
        }
        for (col, colour) in decoder.line().pels().enumerate() {
            row[col / 8] |= u8::from(colour == fax::Color::Black) << (7 - col % 8);
        }
    }
    Some(())
}

fn decode_jpeg(
    tables: &[u8],
    stored: &[u8],
    channels: Channels,
    size: ChunkSize,
    out: &mut [u8],
) -> Result<Option<()>> {
    // The tables and the chunk each have two-byte start and end markers.
    // To join them, drop the two markers in the middle.
    let (head, tail) = match (tables, stored) {
        ([head @ .., _, _], [_, _, tail @ ..]) => (head, tail),
        _ => (&[][..], stored),
    };
    let stream = memory::collect(head.iter().chain(tail).copied())?;
    let jpeg = Jpeg::open(&stream)?;
    if jpeg.cols != size.cols || jpeg.rows > size.rows.next_multiple_of(16) {
        return Ok(None);
    }
    let bitmap = jpeg.decode(channels)?;
    let has_all_bands = bitmap.data.len() == bitmap.rows * size.row_bytes;
    Ok(copy_start(&bitmap.data, out).filter(|()| has_all_bands))
}
