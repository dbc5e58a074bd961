//! Links, floors, voxels and hexagons.

use serde_json::json;

use crate::{Folder, lines, run};

/// Two floors, with the foot of a stair at (0, 0, 3) and its head at (1, 0, 3).
const HOUSE: &str = "S..</F##.//G..>/###.";
const STAIR: &str = "- --layers 2 --link < > 5";

#[test]
fn a_route_takes_the_stair() {
    let args = format!("route {STAIR} --wall F");
    run(&args, HOUSE).prints(
        "Route from (0, 0, 0) to (1, 0, 0): cost 11 in 7 steps, 1 link, with 4 moves/S**^/###.//G**^/###.",
    );
    let found = run(&format!("{args} --json"), HOUSE).json(0);
    assert_eq!(
        (&found["links"], &found["route"][4]),
        (&json!([3]), &json!([1, 0, 3]))
    );
    let down = "route - --layers 2 --one-way > < 5 --json";
    assert_eq!(run(down, HOUSE).json(1)["links"], json!([]));
    assert_eq!(
        run(&format!("{down} --from G --to S"), HOUSE).json(0)["cost"],
        11
    );
}

#[test]
fn a_field_on_floors_knows_the_way_of_travel() {
    let args = "distance - --layers 2 --one-way < > 5";
    run(&format!("{args} --to G"), HOUSE).prints("11 10 9 8/12 # # 9/0 1 2 3/# # # 4");
    run(&format!("{args} --from G"), HOUSE).prints("- - - -/- # # -/0 1 2 3/# # # 4");
    let counts = run(&format!("{args} --json"), HOUSE).json(0);
    assert_eq!(
        [&counts["layers"], &counts["rows"], &counts["max"]],
        [2, 2, 12]
    );
}

#[test]
fn a_limit_tells_the_next_floor_from_a_sealed_one() {
    let folder = Folder::new().with("house.txt", lines(HOUSE));
    let done = folder.run("distance house.txt --layers 2 --link < > 5 --limit 4 -o field.npy");
    assert!(
        done.exits(0).ends_with("with 6 cells past it\n"),
        "{done:?}"
    );
}

#[test]
fn fire_climbs_the_stair_unless_its_door_is_shut() {
    let header = "from_layer,from_row,from_col,to_layer,to_row,to_col,cost,fire";
    let folder = Folder::new()
        .with("house.txt", lines(HOUSE))
        .with("open.csv", format!("{header}\n0,0,3,1,0,3,5,true"))
        .with("shut.csv", format!("{header}\n0,0,3,1,0,3,5,false"));
    let slack = |links| {
        let args =
            format!("escape house.txt --wall # --layers 2 --from 1,1,3 --links {links} --json");
        folder.run(&args).json(0)["slack"].clone()
    };
    assert_eq!(
        (slack("open.csv"), slack("shut.csv")),
        (json!(8), json!(null))
    );
    (folder.run("distance house.txt --wall # --layers 2 --links open.csv -o open.csv"))
        .refuses(&["open.csv"]);
}

#[test]
fn what_is_written_of_a_stack_can_be_read_back() {
    let folder = Folder::new().with("cube.3dmap", "voxel 3 2 2\n1 0 0\n");
    let cube = "cube.3dmap --moves 6";
    (folder.run(&format!(
        "route {cube} --from 0,1,0 --to 1,1,1 -o way.csv -o way.npy"
    )))
    .exits(0);
    let way = folder.read("way.csv");
    assert!(way.starts_with("layer,row,col\n0,1,0\n") && way.ends_with("\n1,1,1\n"));
    let args = format!("distance {cube} --to @way.csv=1 -o a.npy -o a.tif --directions d.npy");
    folder.run(&args).exits(0);
    for (name, shape) in [
        ("way.npy", "(3, 3, )"),
        ("a.npy", "(2, 2, 3, )"),
        ("d.npy", "(2, 2, 3, 3, )"),
    ] {
        let bytes = std::fs::read(folder.path(name)).unwrap();
        assert!(String::from_utf8_lossy(&bytes).contains(shape), "{name}");
    }
    for arrival in ["a.npy", "a.tif"] {
        let args = format!("escape {cube} --from 0,1,0 --exit 0,1,0 --arrival {arrival} --json");
        assert_eq!(folder.run(&args).json(0)["slack"], 1);
    }
    (folder.run(&format!("distance {cube} --to 0,0,0 --directions d.tif"))).refuses(&[".npy"]);
}

#[test]
fn voxels_have_true_lengths() {
    let cost = |flags| {
        let args = format!("route - --layers 2 --json {flags}");
        run(&args, "S./../../.G").json(0)["cost"].as_f64().unwrap()
    };
    assert_eq!(cost("--moves 6"), 3.0);
    assert!((cost("--moves 18") - 1.0 - 2_f64.sqrt()).abs() < 1e-12);
    assert!((cost("--moves 26 --cell-size 6,3,2") - 7.0).abs() < 1e-12);
    assert_eq!(cost("--moves 6 --cell-size 2"), 6.0);
}

#[test]
fn each_layout_of_hexagons_has_its_neighbours() {
    for (layout, field) in [
        ("odd-r", "2 1 1/1 0 1/2 1 1"),
        ("even-r", "1 1 2/1 0 1/1 1 2"),
        ("odd-q", "2 1 2/1 0 1/1 1 1"),
        ("even-q", "1 1 1/1 0 1/2 1 2"),
    ] {
        run(&format!("distance - --hex {layout}"), ".../.G./...").prints(field);
    }
    let snapped = run("distance - --hex odd-r --to 0,0 --snap 1", "##/.#");
    assert!(snapped.stderr.contains("to (1, 0), 1 away"), "{snapped:?}");
}

#[test]
fn info_describes_a_stack_before_its_moves_are_known() {
    let facts = run("info - --wall # --layers 2 --cell-size 3,1,1 --json", HOUSE).json(0);
    assert_eq!(
        (&facts["cell_size"], &facts["regions"]),
        (&json!([3, 1, 1]), &json!(null))
    );
    let linked = run(&format!("info {STAIR} --json"), HOUSE).json(0);
    assert_eq!(
        [&linked["layers"], &linked["links"], &linked["regions"]],
        [2, 1, 1]
    );
    assert_eq!(
        run("info - --wall # --layers 2 --moves 4 --json", HOUSE).json(0)["regions"],
        2
    );
}

#[test]
fn mistakes_say_what_to_write() {
    for (args, parts) in [
        ("route - --layers 2", &["--moves", "26"][..]),
        ("route - --layers 3 --moves 4", &["line 3"]),
        (
            "route - --layers 2 --moves 6 --from 0,0",
            &["--from 0,0", "(layer, row, col)"],
        ),
        (
            "route - --layers 2 --moves 6 --to 0,1,1",
            &["(0, 1, 1)", "wall", "close by"],
        ),
        (
            "route - --layers 2 --moves 26 --corners one",
            &["--corners"],
        ),
        (
            "route - --layers 2 --moves 6 --cell-size 1,2",
            &["--cell-size", "depth"],
        ),
        (
            "route - --layers 2 --link < . 1",
            &["--link < . 1", "names 6 cells"],
        ),
        (
            "route - --layers 2 --link < 0,1,1 1",
            &["--link", "(0, 1, 1)", "wall"],
        ),
        (
            "route - --layers 2 --one-way < > -1",
            &["--one-way", "cost", "0 or more"],
        ),
        (
            "route - --layers 2 --hex odd-r --moves 4",
            &["--hex", "--moves"],
        ),
        (
            "route - --layers 2 --hex odd-r --jumps 1",
            &["--hex", "--jumps"],
        ),
        (
            "route - --layers 2 --moves 4 --animate",
            &["--animate", ".gif"],
        ),
    ] {
        run(&format!("{args} --wall #"), HOUSE).refuses(parts);
    }
    run("escape - --layers 2 --moves 6", "S./..").refuses(&["--exit"]);
    run("route - --moves 6", "S.G").refuses(&["--moves"]);
    run("route - --from 0,0,0", "S.G").refuses(&["flat", "--layers"]);
}

#[test]
fn voxel_scenarios_cut_no_corner() {
    let scenarios = "version 1\ncube.3dmap\n0 0 0 1 1 1 2.41421356 1.4\n0 0 0 1 0 0 1 1\n";
    let folder = Folder::new()
        .with("cube.3dmap", "voxel 2 2 2\n1 0 0\n")
        .with("cube.3dscen", scenarios);
    let done = folder.run("scen cube.3dscen -o all.csv");
    assert!(
        done.exits(1)
            .contains("found that (0, 0, 1) is blocked\n2 scenarios: 1 matched")
    );
    let header = "line,start_layer,start_row,start_col,goal_layer,goal_row,goal_col,expected";
    assert!(folder.read("all.csv").starts_with(header));
}

#[test]
fn flags_reach_the_picture() {
    let folder = Folder::new().with("map.txt", lines("S.#./..#G"));
    let drawn = |args: String| {
        folder.run(&format!("{args} -o out.gif"));
        std::fs::read(folder.path("out.gif")).unwrap()
    };
    for command in ["distance map.txt", "route map.txt --breaks 1"] {
        assert!(drawn(format!("{command} --animate")).len() > drawn(command.into()).len());
    }
    assert_ne!(
        drawn("info map.txt --hex odd-r".into()),
        drawn("info map.txt".into())
    );
}
