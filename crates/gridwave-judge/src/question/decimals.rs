//! Prints a million small integers in about the time that it takes to find them.

use std::io::{self, Write};

/// Numbers below this are looked up whole, and larger ones four digits at a time.
const GROUP: u32 = 10_000;
/// Numbers formatted between two looks at the buffer's fill.
const BATCH: usize = 1024;
/// Ten digits and a space.
const WIDEST: usize = 11;
const FLUSH_AT: usize = 1 << 16;

/// Writes lines of numbers from -1 up, with spaces between them.
pub struct Decimals<W> {
    out: W,
    /// At `n + 1`: the text of `n` and a space, with its length in the last byte.
    short: Vec<[u8; 8]>,
    /// At `n`: `n` as four digits.
    padded: Vec<[u8; 4]>,
    buffer: Vec<u8>,
    filled: usize,
}

impl<W: Write> Decimals<W> {
    pub fn new(out: W) -> Self {
        let digits =
            |n: u32| [n / 1000, n / 100 % 10, n / 10 % 10, n % 10].map(|digit| b'0' + digit as u8);
        let padded: Vec<_> = (0..GROUP).map(digits).collect();
        let short = (0..GROUP).zip(&padded).map(|(n, digits)| {
            let length = u64::from(n.max(1).ilog10() + 1);
            let text = u64::from(u32::from_le_bytes(*digits)) | u64::from(b' ') << 32;
            (text >> (8 * (4 - length)) | (length + 1) << 56).to_le_bytes()
        });
        let short = std::iter::once(*b"-1 \0\0\0\0\x03").chain(short).collect();
        // Whole entries are copied, so the last may reach past its text.
        let buffer = vec![0; FLUSH_AT + BATCH * WIDEST + 8];
        Decimals {
            out,
            short,
            padded,
            buffer,
            filled: 0,
        }
    }

    /// `numbers` must not be empty.
    pub fn write_line(&mut self, numbers: &[i32]) -> io::Result<()> {
        for batch in numbers.chunks(BATCH) {
            if self.filled >= FLUSH_AT {
                self.flush()?;
            }
            self.format(batch);
        }
        self.buffer[self.filled - 1] = b'\n';
        Ok(())
    }

    fn format(&mut self, numbers: &[i32]) {
        let (short, padded) = (self.short.as_slice(), self.padded.as_slice());
        let (buffer, mut at) = (self.buffer.as_mut_slice(), self.filled);
        for &number in numbers {
            if let Some(text) = short.get(number.wrapping_add(1) as usize) {
                buffer[at..at + 8].copy_from_slice(text);
                at += usize::from(text[7]);
                continue;
            }
            let (high, low) = (number as u32 / GROUP, number as u32 % GROUP);
            let text = &short[1 + if high < GROUP { high } else { high / GROUP } as usize];
            buffer[at..at + 8].copy_from_slice(text);
            at += usize::from(text[7]) - 1;
            if high >= GROUP {
                buffer[at..at + 4].copy_from_slice(&padded[(high % GROUP) as usize]);
                at += 4;
            }
            buffer[at..at + 4].copy_from_slice(&padded[low as usize]);
            buffer[at + 4] = b' ';
            at += 5;
        }
        self.filled = at;
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out
            .write_all(&self.buffer[..std::mem::take(&mut self.filled)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_formatter() {
        let powers = (0..10).map(|power| 10_i32.pow(power));
        let edges = powers.flat_map(|n| [n - 1, n, n + 1, n * 2 + 7]);
        let mixed: Vec<i32> = (-1..30_000)
            .chain(edges)
            .chain((0..i32::MAX).step_by(99_991))
            .collect();
        let lines = [mixed, vec![-1], vec![i32::MAX; 20_000]];

        let mut text = Vec::new();
        let mut decimals = Decimals::new(&mut text);
        lines
            .iter()
            .for_each(|line| decimals.write_line(line).unwrap());
        decimals.flush().unwrap();

        let plain = |line: &Vec<i32>| {
            line.iter()
                .map(i32::to_string)
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        };
        assert!(text == lines.iter().map(plain).collect::<String>().as_bytes());
    }
}
