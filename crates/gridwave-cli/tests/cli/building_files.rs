//! Building files, lines and boxes, and plans as they are drawn.

use serde_json::json;

use crate::{Folder, lines, run};

pub const HEAD: &str = "gridwave: 1\nfloors:\n  - {name: ground, map: ground.txt}\n  - {name: first, map: first.txt}\n";
pub const STAIR: &str = "stairs:\n  - {from: \"1,2,2\", to: [0, 2, 2], length: 9.5}\n";
pub const EXIT: &str = "exits: [\"line:0,1,6:0,4,6\"]\n";

/// The first floor is smaller, and its paper touches only the padding.
pub fn building(file: &str) -> Folder {
    Folder::new()
        .with(
            "ground.txt",
            lines("......../.######./.#....../.#....../.######./........"),
        )
        .with("first.txt", lines("######/#...#./#...#./#####."))
        .with("house.yaml", file)
}

#[test]
fn every_command_opens_a_building_as_a_stack() {
    let folder = building(&format!("{HEAD}{STAIR}{EXIT}cell_size: 0.5"));
    let info = folder.run("info house.yaml --json").json(0);
    assert_eq!(
        (&info["format"], &info["floors"]),
        (&json!("building"), &json!(["ground", "first"]))
    );
    assert_eq!(
        [
            &info["layers"],
            &info["rows"],
            &info["cols"],
            &info["links"]
        ],
        [2, 6, 8, 1]
    );
    assert_eq!(info["cell_size"], json!([0.5, 0.5, 0.5]));
    assert_eq!(
        folder.run("route house.yaml --from 1,2,3 --json").json(0)["cost"],
        12
    );
    assert_eq!(
        folder
            .run("route house.yaml --from 1,2,3 --cell-size 1 --json")
            .json(0)["cost"],
        14.5
    );
    assert_eq!(
        folder
            .run("matrix house.yaml --from 1,2,3 --moves 4 --json")
            .json(0)["matrix"],
        json!([[12, 12.5]])
    );
    let check = folder.run("egress house.yaml --json").json(0);
    assert_eq!(
        (&check["area"], &check["area_sealed"]),
        (&json!(4), &json!(0))
    );
    folder
        .run("distance house.yaml -o ground.txt")
        .refuses(&["ground.txt"]);
    // Padding never breaks.
    folder
        .run("route house.yaml --from 1,2,3 --to 1,5,7 --breaks 9")
        .refuses(&["solid"]);
}

#[test]
fn a_block_shuts_a_stair_or_an_exit_and_the_file_opens_a_door() {
    let folder = building(&format!("{HEAD}{STAIR}{EXIT}"));
    assert_eq!(
        folder.run("egress house.yaml --block 1,2,2 --json").json(0)["area_sealed"],
        5
    );
    assert_eq!(
        folder.run("egress house.yaml --block 0,2,6 --json").json(0)["exits"][0]["width"],
        1
    );
    folder
        .run("egress house.yaml --block box:0,0,6:0,5,6")
        .refuses(&["every exit", "blocked"]);
    run("escape - --block E", "S.E").refuses(&["every exit", "blocked"]);
    let cut_off = folder.run("egress house.yaml --block 1,2,2 --max-travel 99");
    assert!(
        cut_off
            .exits(1)
            .starts_with("Fails: 5 m² in 1 room is sealed, with a stair")
    );
    assert!(
        cut_off
            .stdout
            .contains("The stair at (1, 2, 2) on first is unused")
    );
    let doors = building(&format!(
        "{HEAD}{STAIR}open: \"0,1,3\"\nblock: line:0,0,6:0,5,6\nexits: [[0, 1, 3]]"
    ));
    assert_eq!(
        doors.run("egress house.yaml --json").json(0)["exits"][0]["cell"],
        json!([0, 1, 3])
    );
}

#[test]
fn the_markers_and_values_of_each_floor_are_places() {
    let folder = building(&format!("{HEAD}stairs: [{{from: a, to: b, length: 3}}]"))
        .with("ground.txt", "b..E\n")
        .with("first.txt", "S\na\n");
    let way = folder.run("route house.yaml --json");
    assert_eq!((&way.json(0)["cost"], way.stderr.as_str()), (&json!(7), ""));
}

#[test]
fn floors_need_no_moves_and_are_never_voxels() {
    let folder = building(&format!("{HEAD}{EXIT}"));
    assert_eq!(
        folder.run("escape house.yaml --everyone --json").json(0)["sealed"],
        6
    );
    folder
        .run("distance house.yaml --limit 1 -o near.png")
        .exits(0);
    folder
        .run("distance house.yaml --moves 6")
        .refuses(&["--moves", "ceilings"]);
}

#[test]
fn an_error_gives_its_line_and_key() {
    let stair = |keys: &str| format!("{HEAD}stairs:\n  - {{{keys}}}\n");
    for (file, parts) in [
        (
            HEAD.replace("gridwave: 1", "gridwave: 2"),
            &["line 1: gridwave:", "version \"2\""][..],
        ),
        (
            HEAD.replace("gridwave: 1\n", ""),
            &["line 1:", "gridwave is missing"],
        ),
        (
            format!("{HEAD}cellsize: 2"),
            &["line 5:", "\"cellsize\" is no key", "cell_size"],
        ),
        (
            format!("{HEAD}cell_size: 0,05"),
            &["line 5: cell_size:", "above 0"],
        ),
        (
            format!("{HEAD}min_wall: [1]"),
            &["line 5: min_wall:", "one value"],
        ),
        (
            "gridwave: 1\nfloors: []".into(),
            &["line 2: floors:", "no floor"],
        ),
        (
            "gridwave: 1\nfloors: [ground.txt]".into(),
            &["line 2: floors[0]:", "name, map"],
        ),
        (
            HEAD.replace("first.txt", "lost.png"),
            &["line 4: floors[1].map:", "lost.png", "folder"],
        ),
        (
            HEAD.replace("first.txt", "house.yaml"),
            &["line 4: floors[1].map:", "building file"],
        ),
        (
            stair("from: '1,2,2', to: '0,2,2'"),
            &["line 6: stairs[0]:", "length is missing"],
        ),
        (
            stair("from: '1,2,2', to: '0,1,1', length: 4"),
            &["line 6: stairs[0]:", "(0, 1, 1) is in a wall"],
        ),
        (
            stair("from: '1,2,2', to: '5,2,2', length: 4"),
            &["line 6: stairs[0]:", "off the map"],
        ),
        (
            stair("from: '1,2,2', to: '0,2,2', length: -4"),
            &["line 6: stairs[0].length:", "from 0"],
        ),
        (
            stair("from: 1,2,3, to: '0,2,2', length: 4"),
            &["line 6: stairs[0]:", "quotes"],
        ),
        (
            format!("{HEAD}exits: [0,2,6]"),
            &["line 5: exits[0]:", "quotes"],
        ),
        (
            format!("{HEAD}exits: [line:0,1,6:0,4,6]"),
            &["line 5: exits[0]:", "quotes"],
        ),
        (
            format!("{HEAD}exits: ['0,1,1']"),
            &["line 5: exits[0]:", "in a wall"],
        ),
        (
            format!("{HEAD}exits: ['2,6']"),
            &["line 5: exits[0]:", "no layer"],
        ),
        (
            format!("{HEAD}block: ['line:0,1,1:1,1,1']"),
            &["line 5: block[0]:", "one layer"],
        ),
        ("gridwave:\u{a0}1".into(), &["line 1:", "ordinary space"]),
        (format!("{HEAD}exits: ["), &["line", "not valid YAML"]),
    ] {
        building(&file)
            .run("info house.yaml")
            .refuses(&[&["house.yaml"], parts].concat());
    }
    building(HEAD)
        .run("info house.yaml --max-cells 60")
        .refuses(&["line 3: floors:", "--max-cells"]);
}

#[test]
fn a_line_has_no_diagonal_gap_and_is_the_same_from_either_end() {
    let page = ".......".to_owned() + &"/.......".repeat(4);
    for (a, b) in [
        ("0,0", "4,6"),
        ("4,0", "0,5"),
        ("0,3", "4,3"),
        ("2,0", "2,6"),
        ("0,1", "4,5"),
    ] {
        let draw = |a, b| run(&format!("distance - --to 0,6 --block line:{a}:{b}"), &page).stdout;
        assert_eq!(draw(a, b), draw(b, a));
        let info = run(
            &format!("info - --moves 8 --corners always --block line:{a}:{b} --json"),
            &page,
        );
        assert_eq!(info.json(0)["regions"], 2, "{a} to {b}");
    }
    run("distance - --to box:1,2:0,1", "..#./....").prints("1 0 # 2/1 0 0 1");
    run(
        "distance - --to 0,0 --open line:0,0:0,3 --block 0,3",
        ".##.",
    )
    .prints("0 1 2 #");
    run("distance - --to line:0,1:0,2", ".##.").refuses(&["--to line:0,1:0,2", "walls"]);
    run("distance - --to line:0,1", ".##.").refuses(&["line:A:B"]);
    run("info - --open box:0,0:1,1", ".##.").refuses(&["--open box:0,0:1,1", "off the map"]);
    assert!(
        run("info - --block 0,1", ".##.")
            .stderr
            .contains("changes nothing")
    );
}

#[test]
fn thin_strokes_go_and_are_counted() {
    let plan = "##..#../##..#../##...#.";
    let info = run("info - --cell-size 0.1 --min-wall 0.2 --json", plan).json(0);
    assert_eq!(
        [&info["erased"], &info["walls"], &info["regions"]],
        [3, 6, 1]
    );
    assert!(
        run("info - --min-wall 0.2", plan)
            .stderr
            .contains("erases nothing")
    );
}
