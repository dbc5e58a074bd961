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
            Ok(value) if value.is_infinite() && text.ends_with(|c: char| c.is_ascii_digit()) => {
                parse_overflow(text)
            }
            Ok(value) => Some(value),
            Err(_) => parse_rare(text),
        },
    }
}

/// R and .NET round the greatest f64 up when they print it. Any other overflow, such as 1e999, is a mistake.
#[cold]
fn parse_overflow(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['e', 'E'])?;
    let digits: f64 = digits.parse().ok()?;
    (exponent.parse() == Ok(308) && digits.abs() <= 1.8).then(|| f64::MAX.copysign(digits))
}

/// Microsoft's C library prints "1.#INF", "-1.#IND", "1.#QNAN0" and "-nan(ind)".
fn parse_microsoft(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    match unsigned.trim_end_matches('0') {
        "1.#INF" => Some(sign * f64::INFINITY),
        "1.#IND" | "1.#QNAN" | "1.#SNAN" | "nan(ind)" | "nan(snan)" => Some(f64::NAN),
        _ => None,
    }
}

#[cold]
fn parse_rare(text: &str) -> Option<f64> {
    if let Some(size) = text.strip_prefix('\u{2212}') {
        let size: f64 = size.parse().ok()?;
        return size.is_sign_positive().then_some(-size);
    }
    if NO_DATA.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return Some(f64::NAN);
    }
    parse_microsoft(text)
}

/// A number with a decimal point, or with the comma that spreadsheets and ArcGIS write in some locales.
#[inline]
pub(crate) fn parse_decimal(text: &str) -> Option<f64> {
    parse_number(text).or_else(|| parse_decimal_comma(text))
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

/// Whether the `mark` in a number could separate its thousands, as in 1.000 or -12,345.
pub(crate) fn could_be_thousands(text: &str, mark: char) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = text.trim_start_matches('-').split_once(mark);
    parts.is_some_and(|(head, tail)| {
        let has_sizes = (1..=3).contains(&head.len()) && tail.len() == 3;
        has_sizes && !head.starts_with('0') && is_digits(head) && is_digits(tail)
    })
}
