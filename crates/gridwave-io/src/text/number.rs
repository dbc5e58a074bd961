//! Numbers as text files spell them.

/// How R, GDAL, databases and spreadsheets write a missing value, besides "nan".
const NO_DATA: [&str; 4] = ["na", "n/a", "#n/a", "null"];

/// Plain decimal digits.
pub(crate) fn parse_count(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// A number, or NaN for a word that means no-data.
#[inline]
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    match *text.as_bytes() {
        [ones @ b'0'..=b'9'] => Some(f64::from(ones - b'0')),
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
            Some(f64::from((tens - b'0') * 10 + (ones - b'0')))
        }
        _ => match text.parse::<f64>() {
            // 1e999 is a mistake, not a way to write infinity.
            Ok(value) if value.is_infinite() && text.ends_with(|c: char| c.is_ascii_digit()) => {
                None
            }
            Ok(value) => Some(value),
            Err(_) => parse_rare(text),
        },
    }
}

#[cold]
fn parse_rare(text: &str) -> Option<f64> {
    if let Some(size) = text.strip_prefix('\u{2212}') {
        return size
            .parse::<f64>()
            .ok()
            .filter(|size| size.is_sign_positive())
            .map(|size| -size);
    }
    NO_DATA
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
        .then_some(f64::NAN)
}

/// A number with a comma for its decimal point.
pub(crate) fn parse_decimal_comma(text: &str) -> Option<f64> {
    let comma = text.find(',')?;
    let mut buffer = [0; 64];
    let copy = buffer.get_mut(..text.len())?;
    copy.copy_from_slice(text.as_bytes());
    copy[comma] = b'.';
    parse_number(std::str::from_utf8(copy).ok()?)
}
