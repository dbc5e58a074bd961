//! Encodings, format detection, character maps, tables of numbers and joined digits.
#![no_main]

use gridwave_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridwave_fuzz::read_every_way(bytes, &[Format::Chars, Format::Numbers, Format::Digits]);
});
