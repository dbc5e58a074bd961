//! Packs the strips of a TIFF: a predictor, then Deflate.

use std::io;

use flate2::{Compress, Compression, FlushCompress};

/// Bytes are judged to be noise in pieces of this size.
const PIECE: usize = 1024;

/// Setting noise aside restarts the compressor, which pays only for a run of this length.
const LEAST_NOISE: usize = 4 * PIECE;

/// Puts a row of doubles in the form of TIFF's predictor 3: a plane for each byte, as differences.
pub fn predict_floats(row: &[f64], out: &mut [u8]) {
    let mut last = 0_u8;
    for (plane, shift) in out
        .chunks_exact_mut(row.len())
        .zip([56, 48, 40, 32, 24, 16, 8, 0])
    {
        let byte = |value: &f64| (value.to_bits() >> shift) as u8;
        plane[0] = byte(&row[0]).wrapping_sub(last);
        for ((slot, value), before) in plane[1..].iter_mut().zip(&row[1..]).zip(row) {
            *slot = byte(value).wrapping_sub(byte(before));
        }
        last = byte(&row[row.len() - 1]);
    }
}

/// Puts a row of whole numbers of `SIZE` bytes in the form of TIFF's predictor 2: as differences.
pub fn predict_integers<const SIZE: usize>(row: &[f64], out: &mut [u8]) {
    let mut last = 0_i32;
    for (slot, &value) in out.as_chunks_mut::<SIZE>().0.iter_mut().zip(row) {
        slot.copy_from_slice(&(value as i32).wrapping_sub(last).to_le_bytes()[..SIZE]);
        last = value as i32;
    }
}

/// Makes zlib streams. The low bytes of a field's values are noise, on which a compressor would
/// spend most of its time for no gain, so long runs of it are stored as they are.
pub struct Deflater {
    compressor: Compress,
    stream: Vec<u8>,
}

impl Deflater {
    pub fn new() -> Deflater {
        Deflater {
            compressor: Compress::new(Compression::fast(), false),
            stream: Vec::new(),
        }
    }

    pub fn pack(&mut self, bytes: &[u8]) -> io::Result<&[u8]> {
        self.compressor.reset();
        self.stream.clear();
        // A block that would grow is stored, so this is room enough.
        self.stream
            .try_reserve(bytes.len() + bytes.len() / 4 + PIECE)?;
        self.stream.extend([0x78, 0x01]);
        let (mut packed, mut at) = (0, 0);
        while at < bytes.len() {
            let noise = bytes[at..]
                .chunks_exact(PIECE)
                .take_while(|piece| is_noise(piece));
            let end = at + noise.count() * PIECE;
            if end - at >= LEAST_NOISE {
                // A full flush ends on a byte, and lets nothing after it refer to what came before.
                self.compress(&bytes[packed..at], FlushCompress::Full)?;
                self.store(&bytes[at..end]);
                packed = end;
            }
            at = end + PIECE;
        }
        self.compress(&bytes[packed..], FlushCompress::Finish)?;
        self.stream
            .extend(simd_adler32::adler32(&bytes).to_be_bytes());
        Ok(&self.stream)
    }

    fn compress(&mut self, bytes: &[u8], flush: FlushCompress) -> io::Result<()> {
        let before = self.compressor.total_in();
        self.compressor
            .compress_vec(bytes, &mut self.stream, flush)?;
        let is_whole = self.compressor.total_in() - before == bytes.len() as u64;
        match is_whole && self.stream.len() < self.stream.capacity() {
            true => Ok(()),
            false => Err(io::Error::other("a strip grew when it was compressed")),
        }
    }

    fn store(&mut self, bytes: &[u8]) {
        for block in bytes.chunks(u16::MAX.into()) {
            let length = block.len() as u16;
            self.stream.push(0);
            self.stream
                .extend([length.to_le_bytes(), (!length).to_le_bytes()].as_flattened());
            self.stream.extend(block);
        }
    }
}

/// Of random differences, one in eight is small. Of those that follow a pattern, far more are.
fn is_noise(piece: &[u8]) -> bool {
    let small = piece
        .iter()
        .map(|byte| u16::from(byte.wrapping_add(16) < 32));
    usize::from(small.sum::<u16>()) < piece.len() / 5
}
