//! Lines of a stream, through one small buffer.
//!
//! Reading the whole input first would fault in a fresh page for every 4 KiB, which takes longer
//! than the search.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use crate::{Error, Result};

const BLOCK: usize = 1 << 16;

pub struct Lines<R> {
    source: BufReader<R>,
    line: Vec<u8>,
    number: usize,
    /// The CR or LF that ended the last line.
    ending: Option<u8>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Lines {
            source: BufReader::with_capacity(BLOCK, source),
            line: Vec::new(),
            number: 0,
            ending: Some(b'\n'),
        }
    }

    /// The next line that isn't blank, without the blanks around it, and its number from 1.
    pub fn next(&mut self) -> Result<Option<(usize, &[u8])>> {
        while let Some(before) = self.ending {
            self.ending = self.read_line()?;
            let is_crlf = before == b'\r' && self.line.is_empty() && self.ending == Some(b'\n');
            self.number += usize::from(!is_crlf);
            if !self.line.trim_ascii().is_empty() {
                return Ok(Some((self.number, self.line.trim_ascii())));
            }
        }
        Ok(None)
    }

    /// Reads up to a CR or an LF, and returns it. The end of the input gives `None`.
    fn read_line(&mut self) -> Result<Option<u8>> {
        self.line.clear();
        loop {
            let unseen = match self.source.fill_buf() {
                Ok([]) => return Ok(None),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read.map_err(Error::unreadable)?,
            };
            let length = memchr::memchr2(b'\n', b'\r', unseen).unwrap_or(unseen.len());
            let ending = unseen.get(length).copied();
            self.line.try_reserve(length)?;
            self.line.extend_from_slice(&unseen[..length]);
            self.source.consume(length + usize::from(ending.is_some()));
            if ending.is_some() {
                return Ok(ending);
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
