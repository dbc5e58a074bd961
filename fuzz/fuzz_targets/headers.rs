//! Moving AI maps, voxels and scenarios, and Esri ASCII grids.
#![no_main]

use gridwave_formats::{Format, Input, read_scenarios};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridwave_fuzz::read_every_way(bytes, &[Format::MovingAi, Format::Voxels, Format::Asc]);
    let scenarios = gridwave_fuzz::checked(read_scenarios(Input::Bytes {
        bytes,
        name: "input",
    }));
    for scenario in scenarios.unwrap_or_default() {
        assert_ne!(scenario.agrees(scenario.expected()), Some(false));
    }
});
