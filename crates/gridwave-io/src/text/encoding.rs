//! Bytes to text, however an editor saved them.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::bail;
use crate::{Result, memory};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Every line ends in LF or CRLF.
///
/// Other 8-bit text is read as Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    Text::decode(bytes).map(|text| text.content)
}

pub(crate) struct Text<'a> {
    pub content: Cow<'a, str>,
    /// The encoding is a guess, so characters outside ASCII can't be trusted.
    pub guessed: bool,
}

impl<'a> Text<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Text<'a>> {
        if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
            bail!(Format, "the text is UTF-32; save it as UTF-8");
        }
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
            [1..=255, 0, ..] => (UTF_16LE, 0),
            [0, 1..=255, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        // DOS tools end a file with Ctrl-Z.
        let bytes = &bytes[mark..];
        let (content, guessed) = if encoding == UTF_8 {
            let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
            match std::str::from_utf8(bytes) {
                Ok(text) => (Cow::Borrowed(text.trim_start_matches('\u{feff}')), false),
                Err(_) => {
                    refuse_binary(bytes)?;
                    (Cow::Owned(transcode(WINDOWS_1252, bytes)?), true)
                }
            }
        } else {
            (Cow::Owned(transcode(encoding, bytes)?), false)
        };
        refuse_binary(content.as_bytes())?;
        Ok(Text {
            content: with_line_feeds(content)?,
            guessed,
        })
    }
}

fn refuse_binary(bytes: &[u8]) -> Result<()> {
    if memchr::memchr(0, bytes).is_some() {
        bail!(
            Format,
            "this is neither text nor a PNG, PGM, BMP, GeoTIFF or .npy file; convert it to one of those"
        );
    }
    Ok(())
}

fn transcode(encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let most = decoder
        .max_utf8_buffer_length(bytes.len())
        .unwrap_or(usize::MAX);
    let mut text = memory::string_with_capacity(most)?;
    let (_, _, malformed) = decoder.decode_to_string(bytes, &mut text, true);
    if malformed {
        bail!(
            Format,
            "this starts like {} text, but is truncated or is no text; save the map as UTF-8",
            encoding.name()
        );
    }
    Ok(text)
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
