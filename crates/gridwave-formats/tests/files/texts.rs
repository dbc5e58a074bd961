//! What all text formats share: encodings, titles, and telling one format from another.

use gridwave_formats::{Format, Input, Inspection, ReadOptions, inspect};
use proptest::prelude::*;

use crate::setters::Setters;
use crate::support::*;

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

/// The same text, as editors and people leave it.
pub fn other_savings(clean: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{clean}");
    let texts = [
        clean.to_owned(),
        marked.clone(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t \n"),
        clean.trim_end().to_owned(),
        format!("\n  \n{clean}\n \n\n"),
        format!("{clean}\x1a"),
        format!("```text\n{clean}```\n"),
        format!("The second floor, east wing, as built\n{clean}"),
        format!(
            "# made by hand on the 3rd of May 2024\n# and mended later on, in the autumn\n\n{clean}"
        ),
    ];
    let encoded = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ];
    let latin = clean.is_ascii().then(|| {
        [
            b"Le caf\xe9 du coin, vu de tout en haut\n",
            clean.as_bytes(),
        ]
        .concat()
    });
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain(encoded)
        .chain(latin)
        .collect()
}

#[test]
fn a_text_saved_another_way_gives_the_clean_result() {
    let none = ReadOptions::default;
    let samples = [
        ("S.#.\n.█.G\n", none(), "..#./.#.."),
        ("####\n#S\n\n#  #\n", none(), "####/#.../..../#..#"),
        ("2 4\nS.#.\n.#.G\n", none(), "..#./.#.."),
        ("1 2.5 3\n4 nan 6\n", none(), "1 2.5 3/4 X 6"),
        ("1,2.5,3\n4,5,6\n", none(), "1 2.5 3/4 5 6"),
        ("0110\n0010\n", walls(&["1"]), ".##./..#."),
        (
            "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n",
            none(),
            "...#/###.",
        ),
        (
            &asc(2, 3, "NODATA_value -1\n1 2 3\n4 -1 6\n"),
            none(),
            "1 2 3/4 X 6",
        ),
    ];
    for (clean, options, expected) in samples {
        for saved in other_savings(clean) {
            assert_reads(saved, &options, expected);
        }
    }
}

#[test]
fn thin_maps_keep_their_shape() {
    for (text, expected) in [
        ("3 4", "3 4"),
        ("7", "7"),
        ("1.5\n20\n3", "1.5/20/3"),
        ("2 1\n10\n20", "10/20"),
        ("12\n34", "1 2/3 4"),
        ("5 6\n7 8", "5 6/7 8"),
        ("J", "."),
        ("1 1\nS", "."),
        ("#\n.", "#/."),
    ] {
        assert_reads(text, &ReadOptions::default(), expected);
    }
    assert_eq!(
        sketch(&load(&Folder::new().file("column.csv", "12\n34"), &costs())),
        "12/34"
    );
    assert_eq!(read(".".repeat(70_000)).unwrap().grid().cols(), 70_000);
}

#[test]
fn a_row_is_never_dropped_as_a_title() {
    for (text, expected) in [
        ("SG.\n...", ".../..."),
        ("3 3\nMMM\nMAM\nMMM", ".../.../..."),
        ("#ab#\n....", "#..#/...."),
        ("1 2\n# #", ".../#.#"),
    ] {
        assert_reads(text, &walls(&["#"]), expected);
    }
    assert_reads("S010\n0100\n0000", &walls(&["1"]), "..#./.#../....");
    assert_reads("XXXX\nXS.X\nXXXX", &walls(&["X"]), "####/#..#/####");
}

#[test]
fn other_formats_do_not_pass_for_tables_or_characters() {
    let grass = "north: 20\nsouth: 0\neast: 30\nwest: 0\nrows: 2\ncols: 3\nnull: 9\n1 9 1\n1 1 1";
    for (text, words) in [
        (grass, "r.out.gdal"),
        (
            "ncols,3\nnrows,1\nxllcorner,0\nyllcorner,0\ncellsize,10\n1,1,1",
            "line 5",
        ),
        (
            "ncols = 3\nnrows = 1\ncellsize = 10\n1 1 1",
            "Esri ASCII grid",
        ),
        ("True,False\nTrue,True", "truth values"),
        ("[[0,1,0],[0,0,0]]", "a list in brackets"),
        ("[\n  [1, 2],\n  [3, 4]\n]", "a list in brackets"),
        ("[[1. 2.]\n [3. 4.]]", "a list in brackets"),
    ] {
        assert_refused(read(text), words);
    }
    assert_reads("[].\n#[]", &walls(&["#"]), ".../#..");
}

#[test]
fn broken_or_ambiguous_text_is_refused_with_its_cause() {
    for (text, words) in [
        ("", "empty"),
        (" \n\n", "empty"),
        ("....\n...\n....", "line 2 has 3 cells, but line 1 has 4"),
        ("SG\n....\n....", "line 1 has 2 cells"),
        ("#.ab\n.....\n.....", "line 1 has 4 cells"),
        ("....\n.....\n....", "line 2 has 5 cells"),
        ("....\n\n....", "line 2 is blank"),
        ("....\n....\nTotal: 8 cells", "line 3"),
        ("Maze\n....\n#..#", "could be a title or a row"),
        ("..\t.\n....", "line 1, column 3"),
        (
            "3 4\n....\n....",
            "size 3 x 4, but the map below it has 2 rows of 4 cells",
        ),
        (
            "2 2\n1 1\n3 4",
            "header with the table's size, or its first row",
        ),
        ("1 2 3\n4 5\n7 8 9", "line 2 has 2 cells"),
        (
            "1 2 3\n4 x 6\n7 8 9",
            "line 2, column 2: \"x\" is not a number",
        ),
        ("1 2 oops\n4 5 6", "line 1, column 3"),
        ("S 1 G\n1 1 1\n1 1 1", "line 1, column 1"),
        ("# # #\n1 1 1\n1 1 1", "line 1, column 1"),
        ("1,about 2,3\n4,5,6", "line 1, column 2"),
        ("1,2,3\n,,\n4,5,6", "line 2 has only empty fields"),
        ("0AB10\n00000\n00000", "line 1, column 2"),
        ("1 2 ?\n4 5 6", "line 1, column 3"),
        ("1,,3\n4,5,6", "line 1, column 2: the field is empty"),
        ("1 1e999 1", "not a number"),
        ("1;1.234,5\n2;3", "thousands"),
        ("1.234;2,5\n2;3", "thousands"),
        ("1,234\t2\t1\n3\t4\t1", "thousands"),
        ("0110\n011\n0110", "line 2 has 3 cells"),
        ("2 -5 3", "cell (0, 1) holds -5"),
        (
            "type octile\nheight 2\nwidth 2\nmap\n..\n.",
            "line 6 has 1 cell",
        ),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "truncated"),
        (
            "type octile\nheight 1\nwidth 2\nmap\n..\n..",
            "height of 1, but the map has 2 rows",
        ),
        (
            "type octile\nheight -1\nwidth 2\nmap\n..",
            "line 2: the height",
        ),
        ("type octile\nheight 1\nmap\n..", "no \"width\" line"),
        ("PK\x03\x04", "zip archive"),
        ("ab\0\0cd", "neither UTF-8 text nor"),
    ] {
        assert_refused(read(text), words);
    }
    assert_refused(read(b"\xdb\xdb\xdb\n\xdb.\xdb"), "UTF-8");
}

#[test]
fn the_format_option_overrides_the_content() {
    let as_format = |format| ReadOptions {
        format: Some(format),
        ..ReadOptions::default()
    };
    assert_reads("12\n34", &as_format(Format::Numbers), "12/34");
    assert_reads("12\n34", &as_format(Format::Chars).wall('#'), "../..");
    assert_reads(
        "Maze\n#..#",
        &as_format(Format::Chars).wall('#'),
        "..../#..#",
    );
    for name in Format::NAMES {
        let format: Format = name.parse().unwrap();
        assert_eq!(format.name(), name);
        assert_eq!(
            read_with("#.\n.#", &as_format(format)).is_ok(),
            format == Format::Chars,
            "{name}"
        );
    }
    assert_eq!(
        load(
            &Folder::new().file("map.png", "#.\n.#"),
            &ReadOptions::default()
        )
        .format(),
        Format::Chars
    );
}

#[test]
fn an_ambiguous_map_is_described() {
    let found = inspect(
        Input::Bytes {
            bytes: b"1 0 1\nnan 2 1",
            name: "map",
        },
        &ReadOptions::default(),
    )
    .unwrap();
    let Inspection::Ambiguous(summary) = found else {
        panic!("{found:?}")
    };
    assert_eq!(
        (summary.shape.rows, summary.shape.cols, summary.no_data),
        (2, 3, 1)
    );
    assert_eq!(summary.values, [(0.0, 1), (1.0, 3), (2.0, 1)]);
    assert_eq!(
        (summary.range, summary.more_values),
        (Some((0.0, 2.0)), false)
    );
}

/// Rows of indices into a palette. Most cells take the first two, so that fast and slow blocks mix.
fn cells() -> impl Strategy<Value = Vec<Vec<usize>>> {
    let cell = || prop_oneof![400 => 0..2_usize, 1 => 2..5_usize];
    (1..6_usize, 3..400_usize).prop_flat_map(move |(rows, cols)| {
        prop::collection::vec(prop::collection::vec(cell(), cols), rows)
    })
}

fn spell(cells: &[Vec<usize>], palette: [&str; 5], gap: &str, line_end: &str) -> String {
    let row = |row: &Vec<usize>| {
        row.iter()
            .map(|&cell| palette[cell])
            .collect::<Vec<_>>()
            .join(gap)
    };
    cells.iter().map(row).collect::<Vec<_>>().join(line_end)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_spelling_of_a_map_reads_alike(cells in cells()) {
        let plain = spell(&cells, [".", "#", ".", "#", "X"], "", "/");
        let options = |wall: &[&str], solid| ReadOptions { solids: strings(&[solid]), plain: true, ..walls(wall) };
        assert_reads(spell(&cells, [".", "#", "S", "█", "*"], "", "\n"), &options(&[], "*"), &plain);
        assert_reads(spell(&cells, ["1", "0", "2", "8", "9"], "", "\n"), &options(&["0", "8"], "9"), &plain);
        for gap in [" ", ",", ";", "\t", ", "] {
            assert_reads(spell(&cells, ["1", "0", "25", "-1", "9"], gap, "\n"), &options(&["0", "-1"], "9"), &plain);
            let palette = ["1", "0", "255", "256", "0.1"];
            assert_reads(spell(&cells, palette, gap, "\n"), &costs(), &spell(&cells, palette, " ", "/"));
        }
    }
}

#[test]
fn text_is_utf_8_unless_a_mark_or_the_option_says_otherwise() {
    let as_ = |name: &str| ReadOptions::default().encoding(name.parse().unwrap());
    let bare = utf16("#.\n.#", u16::to_le_bytes);
    assert_refused(read(&bare), "`encoding`");
    assert_reads(&bare, &as_("utf-16le"), "#./.#");
    assert_refused(read(b"\xdb.\n.\xdb"), "`encoding`");
    assert_reads(b"\xdb.\n.\xdb", &as_("cp866"), "#./.#");
    assert_refused(
        "klingon".parse::<gridwave_formats::Encoding>(),
        "such as windows-1252",
    );
}

#[test]
fn xml_and_json_are_refused_by_name() {
    for (text, words) in [
        ("<?xml version=\"1.0\"?>\n<map/>", "XML"),
        (
            "<VRTDataset rasterXSize=\"3\">\n</VRTDataset>",
            "gdal_translate",
        ),
        ("{\n  \"rows\": 2\n}", "JSON"),
        ("[\"#.\",\n \".#\"]", "JSON"),
        (
            "{\"type\": \"Point\", \"coordinates\": [1, 2]}",
            "gdal_rasterize",
        ),
    ] {
        assert_refused(read(text), words);
        assert_eq!(read(text).unwrap_err().options(), [""; 0]);
    }
    assert_reads("<S.\n#.>", &walls(&["#"]), ".../#..");
}
