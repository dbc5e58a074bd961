//! A ROS map's YAML file, beside a small image.
#![no_main]

use gridwave_formats::{Format, Input};
use gridwave_fuzz::{read_as, scratch_file};

libfuzzer_sys::fuzz_target!(init: { scratch_file("map.pgm", b"P2 3 2 255 0 50 100 205 254 255"); }, |bytes: &[u8]| {
    // A slash or an escape could name an image outside the scratch folder.
    if !bytes.contains(&b'/') && !bytes.contains(&b'\\') {
        read_as(Input::Path(&scratch_file("map.yaml", bytes)), bytes.len(), Some(Format::Ros));
    }
});
