//! .npy arrays, images and GeoTIFF.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gridwave_fuzz::read_every_way(bytes, &[]));
