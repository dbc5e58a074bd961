//! Small cases that other path-finding tools have got wrong, each named for its kind of fault.

use std::f64::consts::SQRT_2;

use serde_json::json;

use crate::{Folder, assert_close, cells, numbers, run, run_on_bytes};

/// The cost of `gridwave route`, or None for no route.
fn cost(options: &str, map: &str) -> Option<f64> {
    let found = run(&format!("route - --json {options}"), map);
    found.json(found.stdout.contains("\"found\":false").into())["cost"].as_f64()
}

fn npy_of_bytes(shape: &str, fortran_order: &str, values: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '|u1', 'fortran_order': {fortran_order}, 'shape': {shape}, }}");
    [
        b"\x93NUMPY\x01\x00\x76\x00",
        format!("{header:<117}\n").as_bytes(),
        values,
    ]
    .concat()
}

fn ros_map() -> Folder {
    let yaml = "image: map.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\nfree_thresh: 0.196\noccupied_thresh: 0.65\n";
    Folder::new()
        .with("map.yaml", yaml)
        .with("map.pgm", "P2 3 3 255\n255 255 255\n255 0 255\n255 0 255\n")
}

#[test]
fn cost_wraps() {
    let costs = npy_of_bytes("(1, 4)", "False", &[1, 200, 200, 1]);
    run_on_bytes("distance - --cost-model enter --from 0,0", costs).prints("0 200 400 401");
}

#[test]
fn size_wraps() {
    run("info -", "type octile/height 65536/width 65536/map/....").refuses(&["65536"]);
}

#[test]
fn thin_map() {
    assert_eq!(
        cost("--from 0,0 --to 0,69999", &".".repeat(70_000)),
        Some(69_999.0)
    );
}

#[test]
fn memory_grows_with_the_budget() {
    assert_eq!(
        cost("--from 0,0 --to 2,2 --breaks 1000000000", ".#./###/.#."),
        Some(4.0)
    );
}

#[test]
fn one_visited_flag_per_cell() {
    let costs = [0, 1, 2].map(|k| cost(&format!("--from 0,0 --to 1,3 --breaks {k}"), ".#.#/..#."));
    assert_eq!(costs, [None, Some(4.0), Some(4.0)]);
    let costs = [0, 1, 2].map(|k| cost(&format!("--from 0,0 --to 1,4 --jumps {k}"), "..##./...#."));
    assert_eq!(costs, [None, Some(5.0), Some(3.0)]);
}

#[test]
fn heap_sized_by_the_cell_count() {
    let found = run(
        "distance - --from 0,1 --from 1,1 --moves 8",
        "9 50 50/5 5 9",
    );
    assert_close(
        &numbers(found.exits(0)),
        &[7.0 * SQRT_2, 0.0, 36.5, 5.0, 0.0, 7.0],
        1e-9,
    );
}

#[test]
fn x_and_y_swapped() {
    assert_eq!(cost("--from 0,0 --to 0,2", ".#./.#./..."), Some(6.0));
}

#[test]
fn array_layout() {
    for (fortran_order, values) in [("False", [1, 9, 2, 3, 4, 5]), ("True", [1, 3, 9, 4, 2, 5])] {
        let costs = npy_of_bytes("(2, 3)", fortran_order, &values);
        run_on_bytes("distance - --cost-model enter --from 0,0", costs).prints("0 9 11/3 7 12");
    }
}

#[test]
fn negative_cost() {
    run("distance - --from 0,0", "2 -5 3").refuses(&["(0, 1)"]);
}

#[test]
fn no_data_as_a_cost() {
    let raster = "ncols 3/nrows 2/xllcorner 0/yllcorner 0/cellsize 1/NODATA_value 0/0 0 0/4 9 4";
    assert_eq!(
        cost("--cost-model enter --from 1,0 --to 1,2", raster),
        Some(13.0)
    );
}

#[test]
fn zero_costs() {
    let found = run(
        "route - --costs --from 0,0 --to 0,2 --json",
        "0 0 0/0 0 0/0 0 0",
    )
    .json(0);
    let route = cells(&found["route"]);
    assert_eq!(
        (&found["cost"], route[0], route[route.len() - 1]),
        (&json!(0), (0, 0), (0, 2))
    );
    assert!(route.len() <= 9);
}

#[test]
fn corners() {
    let costs = |map| {
        ["never", "one", "always"].map(|rule| {
            cost(
                &format!("--from 0,0 --to 1,1 --moves 8 --corners {rule}"),
                map,
            )
        })
    };
    assert_eq!(costs(".#/.."), [Some(2.0), Some(SQRT_2), Some(SQRT_2)]);
    assert_eq!(costs(".#/#."), [None, None, Some(SQRT_2)]);
}

#[test]
fn start_is_goal() {
    let found = run("route - --from 0,0 --to 0,0 --json", ".").json(0);
    assert_eq!(
        (&found["cost"], &found["route"]),
        (&json!(0), &json!([[0, 0]]))
    );
    assert_eq!(cost("--from 0,0 --to 0,2", ".#."), None);
}

#[test]
fn source_is_not_0() {
    run("distance - --from 0,0 --from 0,3", "....").prints("0 1 1 0");
}

#[test]
fn two_goals_in_a_row() {
    run("judge 14940", "1 3/2 2 1").prints("0 0 1");
}

#[test]
fn state_left_by_a_search() {
    let folder = Folder::new()
        .with(
            "bend.map",
            "type octile\nheight 3\nwidth 3\nmap\n...\n@@.\n...\n",
        )
        .with("twice.scen", "0 bend.map 3 3 0 0 0 2 6\n".repeat(2));
    assert_eq!(
        folder.run("scen twice.scen --threads 1 --json").json(0)["matched"],
        2
    );
}

#[test]
fn y_axis_flipped() {
    let found = ros_map()
        .run("route map.yaml --from xy:0.5,0.5 --to xy:2.5,0.5 --json")
        .json(0);
    assert_eq!(found["cost"], 6);
    assert_eq!(
        (&found["route_xy"][0], &found["route_xy"][2]),
        (&json!([0.5, 0.5]), &json!([0.5, 2.5]))
    );
}

#[test]
fn point_off_the_map() {
    ros_map()
        .run("route map.yaml --from xy:-4,0.5 --to xy:2.5,0.5")
        .refuses(&["--from", "-4", "0 to 3"]);
}

#[test]
fn fire_count_and_ties() {
    let cases = [
        ("1 1/J", "1"),
        ("3 3/###/#J./###", "2"),
        ("3 3/F##/#J./###", "2"),
        ("3 3/##F/#J./###", "IMPOSSIBLE"),
        ("4 3/##F/#J./#.#/#.#", "3"),
    ];
    for (input, answer) in cases {
        run("judge 4179", input).prints(answer);
    }
}

#[test]
fn rounding_buys_a_break() {
    let found = run(
        "route - --from 0,0 --to 3,5 --moves 8 --breaks 1 --json",
        "....../....../....#./......",
    )
    .json(0);
    assert_close(
        &[found["cost"].as_f64().unwrap()],
        &[2.0 + 3.0 * SQRT_2],
        1e-9,
    );
    assert_eq!(found["broken"], json!([]));
}

#[test]
fn rounding_beats_the_fire() {
    assert_eq!(
        run("escape - --cell-size 0.1 --json", "F..E..S").json(1)["escaped"],
        false
    );
    run("escape - --cell-size 0.1 --everyone", "F..E..S")
        .prints("Of 7 open cells: 5 safe, 2 trapped, 0 sealed, with 4 moves/F..E..!");
}

#[test]
fn field_points_the_wrong_way() {
    run("distance - --cost-model enter --to 0,0 --to 0,3", "9 1 1 1").prints("0 2 1 0");
}

#[test]
fn sweeps_stop_early() {
    let found = run(
        "distance - --cost-model enter --moves 8 --cell-size 1,2 --from 2,0",
        "9 50 1/1 50 50/1 9 50",
    );
    assert_close(&numbers(found.exits(0))[5..6], &[120.2], 0.05);
}

#[test]
fn depth_first_is_not_shortest() {
    run("judge 4179", "4 4/###./#J.#/...#/...#").prints("3");
}
