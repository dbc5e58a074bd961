//! Moving AI scenario files.

use gridwave_formats::{Input, Result, Scenario, read_scenarios};

use crate::support::*;

fn scenarios(text: &str) -> Result<Vec<Scenario>> {
    read_scenarios(Input::Bytes {
        bytes: text.as_bytes(),
        name: "scen",
    })
}

#[test]
fn x_is_the_column() {
    for text in [
        "version 1\n7\tmaps/my town.map\t3\t2\t2\t0\t0\t1\t2.41421\n\n",
        "version 1.0\r\n7 maps/my town.map 3 2 2 0 0 1 2.41421\r\n",
        "\n7  maps/my town.map  3  2  2  0  0  1  2.41421",
    ] {
        let map = "maps/my town.map".to_owned();
        let expected = Scenario {
            has_length: true,
            line: 2,
            map,
            size: Some((2, 3)),
            start: (0, 2).into(),
            goal: (1, 0).into(),
            length: 2.41421,
        };
        assert_eq!(scenarios(text).unwrap(), [expected]);
    }
}

#[test]
fn lengths_agree_to_their_printed_digits_and_zero_means_no_route() {
    let [far, cut_off, here] =
        &scenarios("0 m 9 9 0 0 1 1 1004.12\n0 m 9 9 0 0 1 1 0\n0 m 9 9 1 1 1 1 0").unwrap()[..]
    else {
        panic!()
    };
    assert!(
        far.agrees(Some(1004.1249)).unwrap()
            && !far.agrees(Some(1004.13)).unwrap()
            && !far.agrees(None).unwrap()
    );
    assert!(cut_off.agrees(None).unwrap() && !cut_off.agrees(Some(0.0)).unwrap());
    assert!(here.agrees(Some(0.0)).unwrap() && !here.agrees(None).unwrap());
}

#[test]
fn the_map_is_found_beside_the_file_and_checked() {
    let folder = Folder::new();
    let scenario = &scenarios("0 C:\\maps\\a.map 3 2 0 0 1 1 1").unwrap()[0];
    assert_refused(scenario.find_map(&folder.path("a.scen")), "`map`");
    let map = folder.file("a.map", "");
    assert_eq!(scenario.find_map(&folder.path("a.scen")).unwrap(), map);
    scenario
        .check_size(&gridwave::Grid::open(2, 3).unwrap())
        .unwrap();
    assert_refused(
        scenario.check_size(&gridwave::Grid::open(3, 2).unwrap()),
        "width 3 and height 2",
    );
}

#[test]
fn a_broken_scenario_is_refused_with_its_line() {
    for (text, words) in [
        ("version 1\n", "no scenario"),
        ("version 2\n0 m 3 2 0 0 1 1 1", "only version 1"),
        (
            "version 1\n0 m 3 2 0 0 1 1",
            "line 2: a scenario has nine fields",
        ),
        ("0 m 3 2 0 0 1 2 1", "line 1: the goal at x 1, y 2 is off"),
        ("0 m 3 2 -1 0 1 1 1", "start x"),
        ("0 m 3 2 0 0 1 1 nan", "length"),
    ] {
        assert_refused(scenarios(text), words);
    }
}
