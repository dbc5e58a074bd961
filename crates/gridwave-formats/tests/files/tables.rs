//! Tables of numbers, and what their values mean.

use gridwave_formats::{Format, ReadOptions};

use crate::setters::Setters;
use crate::support::*;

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
