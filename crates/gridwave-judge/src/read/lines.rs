//! Lines of a stream, through one small buffer.
//!
//! Reading the whole input first would fault in a fresh page for every 4 KiB, which takes longer
//! than the search.

use std::io::{ErrorKind, Read};

use crate::{Error, Result};

const BLOCK: usize = 1 << 16;

pub struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is read but not yet handed out.
    start: usize,
    end: usize,
    number: usize,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Lines {
            source,
            buffer: vec![0; BLOCK],
            start: 0,
            end: 0,
            number: 0,
            after_cr: false,
        }
    }

    /// The next line that isn't blank, without the blanks around it, and its number from 1.
    pub fn next(&mut self) -> Result<Option<(usize, &[u8])>> {
        while let Some((start, end)) = self.next_span()? {
            if !self.buffer[start..end].trim_ascii().is_empty() {
                return Ok(Some((self.number, self.buffer[start..end].trim_ascii())));
            }
        }
        Ok(None)
    }

    fn next_span(&mut self) -> Result<Option<(usize, usize)>> {
        if self.after_cr && (self.start < self.end || self.refill()?) {
            self.start += usize::from(self.buffer[self.start] == b'\n');
        }
        let mut length = 0;
        let ending = loop {
            let unseen = &self.buffer[self.start + length..self.end];
            if let Some(at) = memchr::memchr2(b'\n', b'\r', unseen) {
                length += at;
                break Some(unseen[at]);
            }
            length += unseen.len();
            if !self.refill()? {
                break None;
            }
        };
        if length == 0 && ending.is_none() {
            return Ok(None);
        }
        let span = (self.start, self.start + length);
        self.start += length + usize::from(ending.is_some());
        self.after_cr = ending == Some(b'\r');
        self.number += 1;
        Ok(Some(span))
    }

    /// Reads more behind the unfinished line. False at the end of the input.
    fn refill(&mut self) -> Result<bool> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() {
            self.buffer.try_reserve(BLOCK)?;
            self.buffer.resize(self.end + BLOCK, 0);
        }
        loop {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(count) => {
                    self.end += count;
                    return Ok(count > 0);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::unreadable(error)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out a byte at a time, as a slow pipe may.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn all(source: impl Read) -> Vec<(usize, Vec<u8>)> {
        let mut lines = Lines::new(source);
        std::iter::from_fn(|| lines.next().unwrap().map(|(n, line)| (n, line.to_vec()))).collect()
    }

    #[test]
    fn line_ends_count_once_wherever_a_read_stops() {
        let long = vec![b'x'; 3 * BLOCK + 5];
        let text = [b"a\r\n\r\n b \rc\n\n".as_slice(), &long, b"\r\nd"].concat();
        let expected = [
            (1, b"a".to_vec()),
            (3, b"b".to_vec()),
            (4, b"c".to_vec()),
            (6, long),
            (7, b"d".to_vec()),
        ];
        assert_eq!(all(text.as_slice()), expected);
        assert_eq!(all(Trickle(&text)), expected);
    }
}
