//! A building file, beside two small floors.
#![no_main]

use gridwave_formats::{Format, Input};
use gridwave_fuzz::{read_as, scratch_file};

libfuzzer_sys::fuzz_target!(init: {
    scratch_file("a.pgm", b"P2 3 2 255 0 255 255 255 255 255");
    scratch_file("b.txt", b"S.#E\n..#.\n....\n");
}, |bytes: &[u8]| {
    // A slash or an escape could name a file outside the scratch folder.
    if !bytes.contains(&b'/') && !bytes.contains(&b'\\') {
        read_as(Input::Path(&scratch_file("building.yaml", bytes)), bytes.len(), Some(Format::Building));
    }
});
