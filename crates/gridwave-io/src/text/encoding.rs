//! Bytes to text, however an editor saved them.

use std::borrow::Cow;

use crate::error::{bail, error};
use crate::{Result, memory};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Every line ends in LF or CRLF.
///
/// Other 8-bit text is read as Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    Text::decode(bytes).map(|text| text.decoded)
}

pub(crate) struct Text<'a> {
    pub decoded: Cow<'a, str>,
    /// The encoding is a guess, so characters outside ASCII can't be trusted.
    pub guessed: bool,
}

impl<'a> Text<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Text<'a>> {
        if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
            bail!(Format, "the text is UTF-32; save it as UTF-8");
        }
        let (content, guessed) = match bytes {
            [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, ..] => {
                (from_utf16(rest, "UTF-16LE", u16::from_le_bytes)?, false)
            }
            [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, ..] => {
                (from_utf16(rest, "UTF-16BE", u16::from_be_bytes)?, false)
            }
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
                // DOS tools end a file with Ctrl-Z.
                let rest = rest.strip_suffix(b"\x1a").unwrap_or(rest);
                match str::from_utf8(rest) {
                    Ok(text) => (text.trim_start_matches('\u{feff}').into(), false),
                    Err(_) => (from_windows_1252(rest)?, true),
                }
            }
        };
        refuse_binary(content.as_bytes())?;
        Ok(Text {
            decoded: with_line_feeds(content)?,
            guessed,
        })
    }
}

fn refuse_binary(bytes: &[u8]) -> Result<()> {
    if memchr::memchr(0, bytes).is_some() {
        bail!(
            Format,
            "this is neither text nor a PNG, JPEG, PGM, BMP, GeoTIFF or .npy file; convert it to one of those"
        );
    }
    Ok(())
}

fn from_utf16(bytes: &[u8], name: &str, unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let malformed = || {
        error!(
            Format,
            "this starts like {name} text, but is truncated or is no text; save the map as UTF-8"
        )
    };
    let (units, []) = bytes.as_chunks() else {
        return Err(malformed());
    };
    let mut text = memory::string_with_capacity(3 * units.len())?;
    for c in char::decode_utf16(units.iter().copied().map(unit)) {
        text.push(c.map_err(|_| malformed())?);
    }
    Ok(text.into())
}

fn from_windows_1252(bytes: &[u8]) -> Result<Cow<'static, str>> {
    // The encoding differs from Latin-1 only in the 32 codes from 128.
    const FROM_128: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    refuse_binary(bytes)?;
    let beyond_ascii = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    let mut text = memory::string_with_capacity(bytes.len() + 2 * beyond_ascii)?;
    text.extend(bytes.iter().map(|&byte| {
        let special = byte
            .checked_sub(128)
            .and_then(|index| FROM_128.chars().nth(index.into()));
        special.unwrap_or(byte.into())
    }));
    Ok(text.into())
}

/// Turns the bare carriage returns of classic Mac files into line feeds.
fn with_line_feeds(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    let body = text.trim_end();
    if body.contains('\n') || !body.contains('\r') {
        return Ok(text);
    }
    let mut mended = memory::string_with_capacity(text.len())?;
    mended.extend(text.chars().map(|c| if c == '\r' { '\n' } else { c }));
    Ok(Cow::Owned(mended))
}
