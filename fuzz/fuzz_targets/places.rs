//! Places as typed, and files of places.
#![no_main]

use std::sync::LazyLock;

use gridwave_formats::{Input, Map, Place, ReadOptions, Source, read_map};
use gridwave_fuzz::{checked, scratch_file};

static MAPS: LazyLock<[Map; 3]> = LazyLock::new(|| {
    let texts = [
        "S#\n.█",
        "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3 4 nan 6",
        "voxel 3 1 2\n1 0 1",
    ];
    texts.map(|text| {
        read_map(
            Input::Bytes {
                bytes: text.as_bytes(),
                name: "map",
            },
            &ReadOptions::default(),
        )
        .unwrap()
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let typed =
        checked(String::from_utf8_lossy(bytes).parse::<Source>()).map(|source| source.place);
    // Only the scratch file is opened, never one that the input names.
    let places = typed
        .filter(|place| place.file().is_none())
        .into_iter()
        .chain([Place::File(scratch_file("places", bytes))]);
    for place in places {
        for map in &*MAPS {
            if let Some(located) = checked(map.resolve(&place)) {
                assert!(!located.cells.is_empty());
                assert!(
                    located
                        .cells
                        .iter()
                        .all(|&(row, col)| row < map.grid().rows() && col < map.grid().cols())
                );
            }
        }
    }
});
