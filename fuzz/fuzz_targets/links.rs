//! CSV files of links, on a flat map and on a stack.
#![no_main]

use gridwave_formats::{Input, ReadOptions, read_map};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for layers in [None, Some(2)] {
        let options = ReadOptions {
            layers,
            ..Default::default()
        };
        let input = |bytes, name| Input::Bytes { bytes, name };
        let mut map = read_map(input(b"..#\n...\n...\n#..", "map"), &options).unwrap();
        gridwave_fuzz::checked(map.add_link_table(input(bytes, "links")));
        (map.warnings().iter()).for_each(|warning| gridwave_fuzz::check_message(warning));
        for link in map.grid().links() {
            assert!(map.grid().is_open(link.from()) && map.grid().is_open(link.to()));
            assert!(link.cost().is_finite() && link.cost() >= 0.0);
        }
    }
});
