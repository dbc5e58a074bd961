//! Packs the strips of a TIFF: a predictor, then Deflate.

use std::io;
use std::ops::Range;

use flate2::{Compress, Compression, FlushCompress};

/// Bytes are judged to be noise in pieces of this size.
const PIECE: usize = 256;

/// Storing noise uncompressed starts a new Deflate block, which is only worth it for a run of at least this length.
const MIN_NOISE: usize = 4 * PIECE;

const MAX_STORED: usize = u16::MAX as usize;

/// Puts a row of doubles in the form of TIFF's predictor 3: a plane for each byte, as differences.
pub fn predict_floats(row: &[f64], out: &mut [u8]) {
    const PART: usize = 256;
    // Extracting bytes from 32-bit words is much faster than from 64-bit ones, so each double is split in two.
    let mut words = [0_u32; PART + 1];
    for (planes, shift) in out.chunks_exact_mut(4 * row.len()).zip([32, 0]) {
        for (start, part) in (0..).step_by(PART).zip(row.chunks(PART)) {
            words[0] = words[PART];
            for (word, value) in words[1..].iter_mut().zip(part) {
                *word = (value.to_bits() >> shift) as u32;
            }
            for (plane, shift) in planes.chunks_exact_mut(row.len()).zip([24, 16, 8, 0]) {
                let slots = plane[start..][..part.len()].iter_mut();
                for ((slot, word), before) in slots.zip(&words[1..]).zip(&words) {
                    *slot = (word >> shift).wrapping_sub(before >> shift) as u8;
                }
            }
        }
    }
    // Each plane goes on from the end of the one before.
    let [first, last] = [row[0], row[row.len() - 1]].map(f64::to_be_bytes);
    out[0] = first[0];
    for plane in 1..8 {
        out[plane * row.len()] = first[plane].wrapping_sub(last[plane - 1]);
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
        self.stream.clear();
        // No code has more than 9 bits for a byte, so this is room enough.
        self.stream
            .try_reserve(bytes.len() + bytes.len() / 4 + PIECE)?;
        self.stream.extend([0x78, 0x01]);
        let mut rest = bytes;
        while !rest.is_empty() {
            let noise = next_noise(rest).unwrap_or(rest.len()..rest.len());
            let (coded, stored) = rest[..noise.end].split_at(noise.start);
            rest = &rest[noise.end..];
            if !coded.is_empty() {
                self.compress(coded)?;
            }
            let length = stored.len() as u16;
            self.stream.push(rest.is_empty().into());
            self.stream
                .extend([length.to_le_bytes(), (!length).to_le_bytes()].as_flattened());
            self.stream.extend(stored);
        }
        self.stream
            .extend(simd_adler32::adler32(&bytes).to_be_bytes());
        Ok(&self.stream)
    }

    /// A full flush ends on a byte, and keeps later matches from reaching back over the noise.
    fn compress(&mut self, bytes: &[u8]) -> io::Result<()> {
        (self.compressor).compress_vec(bytes, &mut self.stream, FlushCompress::Full)?;
        match self.stream.len() < self.stream.capacity() {
            true => Ok(()),
            false => Err(io::Error::other("a strip grew when it was compressed")),
        }
    }
}

/// The first run of noise that is worth storing, or as much of it as one block can take.
fn next_noise(bytes: &[u8]) -> Option<Range<usize>> {
    let mut at = 0;
    while at < bytes.len() {
        let pieces = bytes[at..].chunks_exact(PIECE).take(MAX_STORED / PIECE);
        let end = at + pieces.take_while(|piece| is_noise(piece)).count() * PIECE;
        if end - at >= MIN_NOISE {
            return Some(at..end);
        }
        at = end + PIECE;
    }
    None
}

/// Whether differences look random.
/// One in eight random bytes is within 16 of zero, and far more are if the values follow a pattern.
fn is_noise(piece: &[u8]) -> bool {
    let small = piece
        .iter()
        .map(|byte| u16::from(byte.wrapping_add(16) < 32));
    usize::from(small.sum::<u16>()) < piece.len() / 5
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::{Deflater, MAX_STORED, MIN_NOISE, PIECE};

    /// Noise, runs of one byte, and bytes of very different odds.
    fn strip(rng: &mut fastrand::Rng) -> Vec<u8> {
        let mut bytes = Vec::new();
        for _ in 0..rng.usize(1..12) {
            let most = [3, 300, 3 * MIN_NOISE, 3 * MAX_STORED][rng.usize(..4)];
            let (kind, length) = (rng.u8(..4), rng.usize(1..most));
            let (end, longest) = (bytes.len() + length, rng.usize(2..600));
            while bytes.len() < end {
                match kind {
                    0 => bytes.push(rng.u8(..)),
                    1 => bytes.push(rng.u32(..).trailing_zeros() as u8),
                    2 => bytes.push(0),
                    _ => bytes.resize(bytes.len() + rng.usize(1..longest), rng.u8(..3)),
                }
            }
            if rng.bool() {
                bytes.resize(bytes.len().next_multiple_of(PIECE), 1);
            }
        }
        bytes
    }

    #[test]
    fn the_running_sum_of_predicted_floats_is_their_planes() {
        for cols in [1, 2, 255, 256, 257, 700] {
            let mut rng = fastrand::Rng::with_seed(cols as u64);
            let row: Vec<f64> = (0..cols).map(|_| f64::from_bits(rng.u64(..))).collect();
            let (mut bytes, mut sum) = (vec![7; 8 * cols], 0_u8);
            super::predict_floats(&row, &mut bytes);
            for (at, byte) in bytes.into_iter().enumerate() {
                sum = sum.wrapping_add(byte);
                assert_eq!(
                    sum,
                    row[at % cols].to_be_bytes()[at / cols],
                    "{at} of {cols}"
                );
            }
        }
    }

    #[test]
    fn two_readers_get_every_strip_back() {
        let mut deflater = Deflater::new();
        for seed in 0..150 {
            let bytes = strip(&mut fastrand::Rng::with_seed(seed));
            let (packed, mut read) = (deflater.pack(&bytes).unwrap(), Vec::new());
            let mut reader = flate2::read::ZlibDecoder::new(packed);
            reader.read_to_end(&mut read).unwrap();
            assert!(read == bytes, "seed {seed}");
            assert_eq!(reader.total_in(), packed.len() as u64, "seed {seed}");
            assert!(
                fdeflate::decompress_to_vec(packed).unwrap() == bytes,
                "seed {seed}"
            );
        }
    }
}
