//! Inputs that invite a wrong answer under the default options. Each gets the right one, or an error that says what to do.

use crate::{Folder, lines, run};

const WGS_84: &str = r#"GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#;

/// A raster with cells of this side, and `/` between its rows.
fn asc(side: f64, rows: &str) -> String {
    let cols = rows.split('/').next().unwrap().split(' ').count();
    let size = format!("ncols {cols}/nrows {}", rows.split('/').count());
    lines(&format!(
        "{size}/xllcorner 0/yllcorner 0/cellsize {side}/{rows}"
    ))
}

#[test]
fn a_sealed_room_fails_and_one_with_people_fails_even_if_such_rooms_are_ignored() {
    let folder = (Folder::new().with("plan.txt", lines("#######/E..#..#/#######"))).with(
        "people.txt",
        lines("0 0 0 0 0 0 0/0 0 0 0 50 0 0/0 0 0 0 0 0 0"),
    );
    let check = |more: &str| folder.run(&format!("egress plan.txt --max-travel 30 --json {more}"));
    let spread = check("--people 9").json(1);
    assert_eq!(spread["people_sealed"], 0);
    assert_eq!(spread["exits"][0]["people"], 9);
    check("--sealed ignore").json(0);
    check("--block box:1,4:1,5").json(0);
    assert_eq!(
        check("--sealed ignore --people people.txt").json(1)["people_sealed"],
        50
    );
}

#[test]
fn a_wing_that_leaks_is_an_error_in_a_check_and_in_an_escape() {
    let plan = "###########/#....#....#/E....#...../#....#....#/###########";
    run("egress - --max-travel 30", plan).refuses(&["(2, 10)", "--outside"]);
    run("escape - --everyone --people 100 --fire 2,7", plan).refuses(&["(2, 10)"]);
}

#[test]
fn no_way_out_leads_through_a_crack() {
    let side = |gap: usize| format!("#{}{}#", ".".repeat(gap), "#".repeat(10 - gap));
    let plan = |gap| {
        let room = "#..........#/".repeat(12);
        format!("#EEEEEEEEEE#/{room}{}/{room}############", side(gap))
    };
    let check = "egress - --cell-size 0.1 --max-travel 30";
    run(check, &plan(3)).exits(1);
    run(check, &plan(4)).exits(0);
    run(&format!("{check} --min-gap 0"), &plan(3)).exits(0);
}

#[test]
fn a_picture_is_neither_a_crowd_nor_in_metres() {
    let folder = Folder::new().with("plan.pgm", "P2 3 1 255 255 255 255");
    (folder.run("egress plan.pgm --cell-size 1 --exit 0,0 --outside none --people plan.pgm"))
        .refuses(&["765 people", "10"]);
    (folder.run("escape plan.pgm --from 0,1 --speed 1.19")).refuses(&["--cell-size"]);
}

#[test]
fn real_ground_has_eight_moves_and_a_board_four() {
    let folder = (Folder::new().with("ground.asc", asc(10.0, "1 1/1 1")))
        .with("plan.pgm", "P2 2 2 255 255 255 255 255")
        .with("board.txt", lines("../.."));
    for (map, cost, moves) in [
        ("ground.asc", "14.1421", 8),
        ("plan.pgm --cell-size 10", "14.1421", 8),
        ("plan.pgm", "2", 4),
        ("board.txt --cell-size 10", "20", 4),
    ] {
        let answer = folder.run(&format!("route {map} --from 0,0 --to 1,1"));
        let said = [format!("cost {cost} "), format!("with {moves} moves")];
        assert!(
            said.iter().all(|part| answer.exits(0).contains(part)),
            "{answer:?}"
        );
    }
}

#[test]
fn an_opened_wall_on_a_cost_map_needs_its_cost() {
    let costs = "0.01 inf 0.01";
    run("route - --from 0,0 --to 0,2 --open 0,1", costs).refuses(&["=COST"]);
    let way = run("route - --from 0,0 --to 0,2 --open 0,1=0.03 --json", costs);
    assert_eq!(way.json(0)["cost"], 0.04);
}

#[test]
fn no_route_crosses_a_void_or_leaps_a_ridge() {
    let folder = (Folder::new().with("void.asc", asc(10.0, "5 -32768 5")))
        .with("ridge.asc", asc(30.0, "0 60 0/0 60 0"));
    (folder.run("route void.asc --walk r.walk --from 0,0 --to 0,2"))
        .refuses(&["(0, 1)", "no-data"]);
    (folder.run("route ridge.asc --walk tobler --max-slope 0.5 --moves 16 --from 0,0 --to 1,2"))
        .exits(1);
}

#[test]
fn unmapped_space_is_unknown_whatever_the_thresholds() {
    let keys =
        "image: map.pgm/resolution: 0.05/origin: [0,0,0]/occupied_thresh: 0.65/free_thresh: 0.25";
    let folder =
        (Folder::new().with("map.yaml", lines(keys))).with("map.pgm", "P2 3 1 255 254 205 254");
    folder.run("route map.yaml --from 0,0 --to 0,2").exits(1);
    folder
        .run("route map.yaml --from 0,0 --to 0,2 --unknown open")
        .exits(0);
}

#[test]
fn a_column_of_true_and_false_that_is_not_understood_is_refused() {
    let links = "from_row,from_col,to_row,to_col,cost,directed/0,2,0,0,1,true";
    let folder = (Folder::new().with("map.txt", "S#G")).with("links.csv", lines(links));
    (folder.run("route map.txt --links links.csv")).refuses(&["directed", "one_way"]);
}

#[test]
fn a_first_row_that_numbers_the_columns_is_refused_until_it_is_settled() {
    let (table, ask) = (
        "0,1,2,3/1,1,1,1",
        "route - --wall 0 --plain --from 1,0 --to 1,3",
    );
    run(ask, table).refuses(&["header=False", "--format"]);
    run(&format!("{ask} --format numbers"), table).exits(0);
}

#[test]
fn so_is_a_first_column_that_numbers_the_rows() {
    let (table, ask) = ("0,2.5,1/1,1,1/2,4,1", "route - --costs --from 0,1 --to 0,2");
    run(ask, table).refuses(&["index=False", "--format"]);
    run(&format!("{ask} --format numbers"), table).exits(0);
}

#[test]
fn scenarios_whose_lengths_are_all_zero_give_none_to_compare() {
    let folder = (Folder::new().with("a.map", lines("height 1/width 3/map/...")))
        .with("a.scen", lines("version 1/0\ta.map\t3\t1\t0\t0\t2\t0\t0"));
    assert!(
        folder
            .run("scen a.scen")
            .exits(0)
            .contains("no lengths to compare")
    );
}

fn matrix_of(places: impl AsRef<[u8]>, more: &str) -> crate::Run {
    let folder = (Folder::new().with("map.asc", asc(1.0, "1 1 1"))).with("map.prj", WGS_84);
    (folder.with("places.csv", places)).run(&format!(
        "matrix map.asc --from @places.csv --to @places.csv --id name {more}"
    ))
}

#[test]
fn a_table_of_places_gives_the_same_matrix_however_it_was_saved() {
    let clean = matrix_of(lines("name,lat,lon/A,0.5,0.5/B,0.5,2.5"), "");
    assert!(clean.exits(0).starts_with("origin,A,B\nA,0,222630.5"));
    for saved in [
        "name,lat,lon/A,\"0,500\",\"0,5\"/B,\"0,5\",\"2,500\"",
        "id\tname\tdecimalLatitude\tdecimalLongitude/1\tA\t0.5\t0.5/2\tB\t0.5\t2.5",
        "WKT,name/\"POINT (0.5 0.5)\",A/\"POINT (2.5 0.5)\",B",
    ] {
        assert_eq!(matrix_of(lines(saved), "").exits(0), clean.stdout);
    }
}

#[test]
fn no_place_is_lost_or_garbled_in_silence() {
    let stray = "name,lat,lon/\"A,0.5,0.5/B,0.5,1.5/\"C,0.5,2.5";
    matrix_of(lines(stray), "").refuses(&["line 2", "quote"]);
    let korean = b"name,lat,lon\n\xbc\xad\xbf\xef,0.5,0.5\n";
    matrix_of(korean, "").refuses(&["line 2", "--encoding"]);
    matrix_of(korean, "--encoding cp949").prints("origin,서울/서울,0");
    let twins = matrix_of(
        lines("name,lat,lon/A,0.5,0.5/A,0.5,1.5/B,0.5,2.5"),
        "-o costs.csv",
    );
    assert!(twins.exits(0).contains("joined"), "{twins:?}");
}

#[test]
fn a_cost_table_is_read_as_it_was_meant_or_refused() {
    let cost = |table: &str| {
        let folder = (Folder::new().with("cover.asc", asc(100.0, "1 2 3 1")))
            .with("table.txt", lines(table));
        folder.run("route cover.asc --from 0,0 --to 0,3 --cost-table table.txt --json")
    };
    assert_eq!(cost("1   1/2   2.5/3   4").json(0)["cost"], 750);
    cost("class;cost/1;1/2;2,5/3;1.000").refuses(&["line 4", "thousands"]);
    for word in ["missing", "NA"] {
        cost(&format!("1 1/2 {word}/3 4")).json(1);
    }
}
