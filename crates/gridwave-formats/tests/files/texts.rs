//! Character maps, tables of numbers, joined digits and Moving AI maps.

use gridwave_formats::{Format, Input, Inspection, Marker, ReadOptions, inspect};
use proptest::prelude::*;

use crate::support::*;

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

/// The same text, as editors and people leave it.
fn other_savings(clean: &str) -> Vec<Vec<u8>> {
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
fn tables_come_with_any_separator_and_header() {
    for table in [
        "1 2.5 30\n4 5 6",
        "  1   2.5  30\n  4   5     6",
        "1\t2.5\t30\n4\t5\t6",
        "1, 2.5, 30\n4, 5, 6",
        "1,2.5,30,\n4,5,6\n,,\n",
        "1;2,5;30\n4;5;6",
        "1;2.5;30\n4;5;6",
        "1\t2,5\t30\n4\t5\t6",
        "\"1\",\"2,5\",\"30\"\n\"4\",\"5\",\"6\"",
        "1e0 +2.50 3.0E+01\n4. 5 6",
        "1,2.5,30\n  \n4,5,6",
        "a,b,c\n1,2.5,30\n4,5,6",
        "\"V1\" \"V2\" \"V3\"\n1 2.5 30\n4 5 6",
        "sep=;\nCosts;;\n;;\n1;2,5;30\n4;5;6",
        "#\n# costs\n1 2.5 30\n4 5 6",
        "2 3\n1 2.5 30\n4 5 6",
        "3,2,\n1,2.5,30\n4,5,6",
        "Level 1\n3 2\n1 2.5 30\n4 5 6",
    ] {
        assert_reads(table, &ReadOptions::default(), "1 2.5 30/4 5 6");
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
fn a_first_row_with_words_in_it_is_refused_not_skipped() {
    for text in [
        "1 2 3 # north side\n4 5 6\n7 8 9",
        "1,2,3,by the old mill\n4,5,6\n7,8,9",
        "#DIV/0!,1,1\n1,1,1\n1,1,1",
        "#NAME?;#NAME?;1\n1;1;1",
        "None,None,None\n1,1,1\n1,1,1",
        "X X X\n1 1 1\n1 1 1",
        "2112 top\n2122\n2222",
        "2112 the top row\n2122\n2222",
        "..#.. north side\n.G#..\n.....",
        "##### <- wall\n#S G#\n#####",
    ] {
        assert_refused(read(text), "line 1");
    }
    let none = ReadOptions::default();
    assert_reads("3 rooms\n2112\n2122", &none, "2 1 1 2/2 1 2 2");
    assert_reads("## Level one\n#..#\n####", &none, "#..#/####");
    assert_reads(",,\n1,2,3", &none, "1 2 3");
}

#[test]
fn an_empty_field_between_tabs_never_shifts_its_row() {
    for (text, words) in [
        ("1\t\t3\n4\t\t6\n7\t\t9", "line 1, column 2"),
        ("1\t\t3\n4\t5\t6\n7\t8\t9", "line 1, column 2"),
        ("1.5\t2\t\r\n\t5\t6\r\n7\t8\t", "line 2, column 1"),
    ] {
        assert_refused(read(text), &format!("{words}: the field is empty"));
    }
    assert_reads(
        "\t1\t2\t3\t\t\n\t4\t5\t6",
        &ReadOptions::default(),
        "1 2 3/4 5 6",
    );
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
fn the_flags_decide_what_numbers_mean() {
    assert_refused(read("1 0 2"), "`wall`");
    assert_refused(read("1 0 2"), "`costs`");
    assert_reads("1 0 2", &costs(), "1 0 2");
    assert_reads("1 0 2 inf nan", &walls(&["0.0"]).plain(true), ".#.#X");
    assert_reads(
        "1 0 2 -1",
        &ReadOptions {
            costs: true,
            ..walls(&["0", "-1"])
        },
        "1 # 2 #",
    );
    assert_reads(
        "1 0 2",
        &ReadOptions {
            solids: strings(&["2"]),
            ..walls(&["0"])
        },
        ".#X",
    );
    assert_reads(
        "1 9 2",
        &ReadOptions {
            solids: strings(&["9"]),
            ..ReadOptions::default()
        },
        "1 X 2",
    );
    assert_refused(read_with("1 2", &walls(&["#"])), "`wall` must be one");
    assert_refused(read_with("#.", &walls(&["XY"])), "one character");
    assert_refused(read_with("#.", &costs()), "`costs` needs a map of numbers");
}

#[test]
fn values_that_may_be_misread_are_refused() {
    let with_markers = |markers, options| ReadOptions {
        markers: strings(markers),
        ..options
    };
    assert_reads("1 0 2", &with_markers(&["2"], walls(&["0"])), ".#.");
    for table in ["1 0 2", "1 0 2.5"] {
        assert_eq!(
            read_with(table, &walls(&["0"])).unwrap_err().options(),
            ["costs", "plain"]
        );
        assert_reads(table, &walls(&["0"]).plain(true), ".#.");
    }
    assert_reads("S.~#", &walls(&["~"]), "..##");
    assert_reads(
        "S.~#",
        &with_markers(&["~"], ReadOptions::default()),
        "...#",
    );
    assert_refused(
        read("S.~~`#"),
        "map: \"\\u{60}\", \"~\" could be walls or open ground, first at cell (0, 2)",
    );
    for text in ["S.X.G", "Call the plumber", "&HEAD CHID='a' /\n&TAIL /"] {
        assert!(read(text).is_err(), "{text}");
    }
}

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
fn a_point_that_may_separate_thousands_is_refused() {
    assert_refused(read("5;20;1.000\n5;5;5"), "decimals or thousands");
    assert_reads("5;2.5;1.000\n5;5;5", &costs(), "5 2.5 1/5 5 5");
    let folder = Folder::new();
    let classes = |table| {
        read_with(
            "1 2 3",
            &ReadOptions::default().cost_table(folder.file("table", table)),
        )
    };
    assert_refused(
        classes("class;cost\n1;1\n2;2,5\n3;1.000"),
        "decimals or thousands",
    );
    for (table, expected) in [
        ("class;cost\n1;1\n2;2,5\n3;1,250", "1 2.5 1.25"),
        ("class,cost\n1,1\n2,2.5\n3,1.000", "1 2.5 1"),
        ("1   1\n2   2.5\n3   missing", "1 2.5 #"),
        ("class cost\n1 NA\n2 2\n3 3", "# 2 3"),
    ] {
        assert_eq!(sketch(&classes(table).unwrap()), expected);
    }
}

#[test]
fn a_header_and_a_first_row_are_not_taken_for_each_other_in_silence() {
    for table in ["0,1,2\n1,1,1", "0\t1\t2\n1\t1\t1", "0,1\n2.5,3.5"] {
        assert_refused(read_with(table, &costs()), "header=False");
        assert_eq!(
            read_with(table, &costs().format(Format::Numbers))
                .unwrap()
                .grid()
                .rows(),
            2
        );
    }
    assert_eq!(read_with("0,1\n1,0", &costs()).unwrap().warnings(), [""; 0]);
    for row in [
        "#,#,x",
        "x,#,#",
        "# # x",
        "S,.,G",
        "W,S,W",
        "wall,wall,open",
        "#,#,door",
    ] {
        let ones = if row.contains(',') { "1,1,1" } else { "1 1 1" };
        assert_refused(read(format!("{row}\n{ones}\n{ones}\n{ones}")), "line 1");
    }
    for header in ["x,y,z", "#,cost,time", "# east west"] {
        assert_reads(format!("{header}\n1,2,3"), &costs(), "1 2 3");
    }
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
