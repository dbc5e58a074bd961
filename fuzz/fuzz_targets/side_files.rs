//! Each kind of side file, beside a small TIFF that has no coordinates of its own.
#![no_main]

use gridwave_formats::Input;
use gridwave_fuzz::{read_as, scratch_file};

const RASTER: &[u8] = include_bytes!("../seeds/side_files/raster.tif");

libfuzzer_sys::fuzz_target!(init: { scratch_file("prj.tfw", b"1 0 0 -1 0 0"); }, |bytes: &[u8]| {
    for (raster, side) in [
        ("aux.tif", "aux.tif.aux.xml"),
        ("world.tif", "world.tfw"),
        ("prj.tif", "prj.prj"),
        ("mask.tif", "mask.tif.msk"),
    ] {
        let path = scratch_file(side, bytes).with_file_name(raster);
        if !path.exists() {
            scratch_file(raster, RASTER);
        }
        read_as(Input::Path(&path), bytes.len(), None);
    }
});
