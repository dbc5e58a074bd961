//! What errors and warnings carry besides their text.

use gridwave_formats::{Input, ReadOptions, read_map};

use crate::setters::Setters;
use crate::support::*;

fn flag(option: &'static str) -> String {
    format!("--{option}")
}

#[test]
fn options_can_be_respelt_but_users_text_cannot() {
    let error = read("1 0").unwrap_err();
    assert_eq!(error.options(), ["wall", "costs"]);
    assert!(error.to_string_with(flag).contains("give --wall the"));

    let error = read_with("1 2", &ReadOptions::default().solid("`wall`")).unwrap_err();
    assert_eq!(error.options(), ["solid"]);
    assert!(!error.to_string_with(flag).contains("--wall"));

    let map = read_with(".", &ReadOptions::default().min_wall(0.5)).unwrap();
    assert!(map.warnings()[0].to_string_with(flag).contains("--min"));
}

#[test]
fn an_error_knows_its_place() {
    let folder = Folder::new();
    let refusal = |path: &_| read_map(Input::Path(path), &ReadOptions::default()).unwrap_err();
    for (text, line, cell) in [
        ("1 2 3\n4 x 6\n7 8 9", Some(2), None),
        ("...\n...\n..", Some(3), None),
        ("1 2 3\n4 5 -6", None, Some((1, 2))),
    ] {
        let path = folder.file("map.txt", text);
        let error = refusal(&path);
        assert_eq!(error.file(), Some(&*path));
        assert_eq!((error.line(), error.cell()), (line, cell));
    }
    let error = refusal(&ros(&folder, "P2 2 2 255 1", ""));
    assert_eq!(error.file(), Some(&*folder.path("map.pgm")));
    let error = refusal(&folder.path("absent"));
    assert_eq!(error.io_error().unwrap().raw_os_error(), Some(2));
}
