//! Character maps and Moving AI maps.

use gridwave_formats::{Format, Marker, ReadOptions};

use crate::setters::Setters;
use crate::support::*;
use crate::texts::other_savings;

#[test]
fn markers_come_in_either_case_and_only_on_character_maps() {
    let map = read("e.jF\nG#fS").unwrap();
    assert_eq!(map.marked(Marker::Start).unwrap(), [(0, 2), (1, 3)]);
    assert_eq!(map.marked(Marker::Goal).unwrap(), [(0, 0), (1, 0)]);
    assert_eq!(map.marked(Marker::Fire).unwrap(), [(0, 3), (1, 2)]);
    assert_eq!(
        (map.char_at((1, 1)), map.char_at((0, 4))),
        (Some('#'), None)
    );
    assert_eq!(
        read("type octile\nheight 1\nwidth 2\nmap\nSG")
            .unwrap()
            .marked(Marker::Start)
            .unwrap(),
        []
    );
}

#[test]
fn letters_with_separators_are_one_to_a_cell() {
    let folder = Folder::new();
    let plan = ["WWW", "WSW", "WWW", "WEW", "WWW"];
    for (before, between, after) in [
        ("", " ", ""),
        ("", ",", ""),
        ("  ", ";  ", ""),
        ("", "\t", ""),
        ("\"", "\",\"", "\""),
        ("", ", ", ","),
        ("  ", "  ", ""),
    ] {
        let row = |row: &str| {
            format!(
                "{before}{}{after}\n",
                row.chars()
                    .map(String::from)
                    .collect::<Vec<_>>()
                    .join(between)
            )
        };
        let clean = plan.map(row).concat();
        for saved in other_savings(&clean)
            .into_iter()
            .chain([format!("5 3\n{clean}").into()])
        {
            assert_reads(saved, &walls(&["W"]), "###/#.#/###/#.#/###");
        }
        let map = load(&folder.file("plan.csv", &clean), &walls(&["W"]));
        assert_eq!(map.marked(Marker::Goal).unwrap(), [(3, 1)]);
    }
    let none = ReadOptions::default();
    assert_reads("# . #\n. . .", &none, "#.#/...");
    assert_reads("#,#,#,#\n#,,S,\n#,#,#,#", &none, "####/#.../####");
    assert_reads("W W\nS E", &walls(&["W"]).format(Format::Chars), "#.#/...");
    for (text, words) in [
        ("W,W,W\nW,SS,W\nW,W,W", "line 2, column 2"),
        ("W W W\nW SS W\nW W W", "line 2, column 4"),
        ("W,W,W\nW,S\nW,W,W", "line 2 has 2 cells"),
        ("0,1,2\nW,W,W\nW,S,W\nW,W,W", "line 1"),
    ] {
        assert_refused(read_with(text, &walls(&["W"])), words);
    }
}

#[test]
fn spaces_that_are_cells_stay_cells() {
    assert_reads("XXXXX\nX S X\nXXXXX", &walls(&["X"]), "#####/#...#/#####");
    assert_reads("X   X\nX   X", &walls(&["X"]), "#...#/#...#");
    assert_reads("S # G", &ReadOptions::default(), "..#..");
    assert_reads(",,#,\n,S.,", &walls(&["#"]), "..#./....");
    let doubtful = "# # # #\n# S   #\n# # # #";
    assert_eq!(read(doubtful).unwrap_err().options(), ["format"]);
    assert_reads(
        doubtful,
        &ReadOptions::default().format(Format::Spaced),
        "####/#..#/####",
    );
    assert_reads(
        doubtful,
        &ReadOptions::default().format(Format::Chars),
        "#.#.#.#/#.....#/#.#.#.#",
    );
}

#[test]
fn an_indent_is_no_part_of_a_map() {
    let none = ReadOptions::default();
    assert_reads(" S.#\n ###\n ..G", &none, "..#/###/...");
    assert_reads("3 2\n    S.#\n    ###", &none, "..#/###");
    assert_refused(read(" S. #\n ####"), "could be an indent");
    assert_reads(" S. #\n ####", &none.format(Format::Chars), "....#/.####");
}

#[test]
fn a_moving_ai_map_needs_no_type() {
    assert_reads(
        "height 2\nwidth 3\nmap\n.T.\n.@G",
        &ReadOptions::default(),
        ".#./.#.",
    );
}
