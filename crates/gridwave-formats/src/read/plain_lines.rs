//! Fast paths for lines of numbers with nothing unusual in them. Other lines are parsed field by field.

use super::fields::Separator;
use crate::Result;
use crate::samples::Samples;

/// Pushes all of a line's numbers, or none of them.
pub fn push_line(samples: &mut Samples, text: &str, separator: Separator) -> Result<bool> {
    let start = samples.len();
    let pushed = push_single_digits(samples, text.as_bytes(), separator)
        || push_decimals(samples, text.as_bytes(), separator)?;
    if !pushed {
        samples.truncate(start);
    }
    Ok(pushed)
}

/// A line such as "0 1 1 0", the commonest kind in large tables.
fn push_single_digits(samples: &mut Samples, text: &[u8], separator: Separator) -> bool {
    let (Samples::Bytes { values, .. }, (pairs, &[last])) = (samples, text.as_chunks::<2>()) else {
        return false;
    };
    let mark = match separator {
        Separator::Blanks => b' ',
        Separator::Mark(mark) => mark,
    };
    // As 16-bit words, both loops vectorise.
    let zero = u16::from_le_bytes([b'0', mark]);
    let digits = pairs
        .iter()
        .map(|&pair| u16::from_le_bytes(pair).wrapping_sub(zero));
    let has_room = pairs.len() < values.capacity() - values.len();
    let fits = has_room
        && digits
            .clone()
            .fold(last.is_ascii_digit(), |all, digit| all & (digit < 10));
    if fits {
        values.extend(digits.map(|digit| digit as u8));
        values.push(last - b'0');
    }
    fits
}

/// Finds each number's end while parsing it, which saves a pass.
fn push_decimals(samples: &mut Samples, mut text: &[u8], separator: Separator) -> Result<bool> {
    loop {
        while let [b' ', rest @ ..] = text {
            text = rest;
        }
        let (value, length) = match fast_float2::parse_partial::<f64, _>(text) {
            // Infinity may be a number that overflowed, such as 1e999. The slow path tells the two apart.
            Ok((value, length)) if !value.is_infinite() => (value, length),
            _ => return Ok(false),
        };
        samples.push(value)?;
        text = match (&text[length..], separator) {
            ([], _) => return Ok(true),
            ([b' ' | b'\t', rest @ ..], Separator::Blanks) => rest,
            ([next, rest @ ..], Separator::Mark(mark)) if *next == mark => rest,
            _ => return Ok(false),
        };
    }
}
