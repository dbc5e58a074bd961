//! Answers and errors on known inputs, and what `--explain` shows.

use super::{PROBLEMS, test_contestant};
use crate::{lines, run, run_on_bytes};

/// A board of 16954 that ends in some rows.
fn below_open_rows(rows: &str) -> String {
    "......../".repeat(8 - rows.split('/').count()) + rows
}

#[test]
fn answers_worked_out_by_hand() {
    let cases = [
        ("7569", "2 2 2/1 -1/-1 0/0 0/-1 0", "4"),
        ("7569", "2 2 2/-1 -1/1 -1/0 -1/-1 -1", "-1"),
        (
            "6593",
            "2 1 3/S#E//...//1 1 3/S#E//0 0 0",
            "Escaped in 4 minute(s)./Trapped!",
        ),
        ("3055", "2 3/S.D/X*X", "KAKTUS"),
        ("3055", "1 4/S.D*", "2"),
        ("1261", "3 2/011/110", "2"),
        ("16946", "2 3/010/001", "050/005"),
        ("16946", "1 11/10000000000", "10000000000"),
        ("2234", "3 2/3 6 7/9 12 13", "2/4/6"),
        ("2234", "3 2/7 3 6/9 8 12", "1/6/6"),
        ("2234", "2 1/4 1", "2/1/2"),
        ("6087", "3 3/C.*/*../*C.", "1"),
        ("6087", "3 2/C*C/...", "2"),
        ("6087", "3 1/C*C", "-1"),
        ("1194", "1 6/b0.B.1", "6"),
        ("1194", "1 4/a0B1", "-1"),
        ("4991", "8 1/*.o*...*/2 1/o./3 1/ox*/0 0", "9/0/-1"),
        ("16954", &below_open_rows("##....../........"), "0"),
        ("16954", &below_open_rows("#......./........"), "1"),
    ];
    for (problem, input, answer) in cases {
        run(&format!("judge {problem}"), input).prints(answer);
    }
}

#[test]
fn a_broken_promise_is_an_error_that_says_where() {
    let cases: [(&str, &str, &[&str]); 24] = [
        ("7569", "2 2/1 0/0 0", &["line 1", "cols rows layers"]),
        ("7569", "2 2 0", &["line 1", "layers is 0"]),
        ("7569", "2 1 2/1 0/0 7", &["line 3", "(1, 0, 1)", "\"7\""]),
        ("7569", "2 2 2/1 0/0 0", &["2 of the 4 rows"]),
        ("6593", "1 1 2/SE", &["0 0 0"]),
        ("6593", "1 1 2/SE/0 0 0/1 1 2", &["line 4", "goes on"]),
        (
            "6593",
            "2 1 2/SE//.E//0 0 0",
            &["line 4", "second goal", "(1, 0, 1)", "(0, 0, 1)"],
        ),
        ("3055", "1 2/S.", &["line 2", "no goal", "\"D\""]),
        ("1261", "2 1/01", &["line 2", "(0, 1)", "wall"]),
        (
            "2234",
            "2 1/15 14",
            &["line 2", "(0, 0) and (0, 1)", "both"],
        ),
        ("2234", "1 2/7/15", &["line 3", "(0, 0) and (1, 0)"]),
        (
            "2234",
            "2 1/15 16",
            &["line 2", "(0, 1)", "\"16\"", "0 to 15"],
        ),
        ("2234", "1 2/15 15", &["line 2", "2 cells", "order"]),
        ("6087", "2 1/C.", &["line 2", "fewer than two ends"]),
        ("6087", "3 1/CCC", &["line 2", "third end", "(0, 2)"]),
        ("1194", "1 2/0a", &["line 2", "no exit", "\"1\""]),
        ("1194", "1 3/0g1", &["line 2", "(0, 1)", "\"g\""]),
        ("4991", "2 1/o*", &["or \"0 0\""]),
        ("4991", "2 1/o*/0 1", &["line 3", "cols is 0"]),
        (
            "4991",
            "18 1/o*****************/0 0",
            &["line 2", "17 dirty", "16"],
        ),
        ("16954", "......../........", &["2 of the 8 rows"]),
        (
            "16954",
            &below_open_rows("......."),
            &["line 8", "7 cells", "8"],
        ),
        (
            "16954",
            &below_open_rows("#......."),
            &["line 8", "(7, 0)", "wall"],
        ),
        ("16954", &"......../".repeat(9), &["line 9", "goes on"]),
    ];
    for (problem, input, parts) in cases {
        run(&format!("judge {problem}"), input).refuses(parts);
        run(&format!("judge {problem} --explain"), input).refuses(parts);
    }
}

/// Checks that the explanation holds each part, where `|` ends a line and blanks count once.
#[track_caller]
fn explains(problem: &str, input: &str, parts: &[&str]) {
    let found = run_on_bytes(&format!("judge {problem} --explain"), lines(input));
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "|";
    let text: String = found.exits(0).lines().map(squeezed).collect();
    assert!(
        parts.iter().all(|part| text.contains(part)),
        "{}",
        found.stdout
    );
}

#[test]
fn a_race_shows_both_times_in_each_cell() {
    let tie = ["in a tie", "|# # !2/0|# 0/2 !1/1|# # #|"];
    explains("4179", "3 3/##F/#J./###", &tie);
    let escape = ["takes 2 steps", "|F 0 1|", "|!1/0 0/1 1/2|"];
    explains("5427", "1/3 3/###/*@./###", &escape);
    explains(
        "4179",
        "3 3/###/#J#/##.",
        &["Walls block", "|# 0/- #|# # -/-|"],
    );
    explains("4179", "3 3/###/#JF/###", &["The fire cuts off"]);
    explains(
        "3055",
        "1 4/S.D*",
        &["takes 2 steps", "|0 1 2 *|", "|0/- 1/- den -/0|"],
    );
    explains("3055", "2 3/S.D/X*X", &["water wins a tie"]);
}

#[test]
fn a_route_is_numbered_as_the_problem_counts() {
    explains("2178", "2 2/10/11", &["3 cells", "|1 #|2 3|"]);
    explains(
        "2206",
        "1 3/010",
        &["3 cells, and breaks 1 wall", "|1 #2 3|"],
    );
    explains(
        "1600",
        "1/3 2/0 1 1/1 1 0",
        &["1 move, with 1 jump", "|0 # #|# # ^1|"],
    );
    explains("1261", "4 1/0110", &["breaks 2 walls", "|0 #1 #2 3|"]);
    let two_maps = "2 1 3/S#E/.../1 1 2/ES/0 0 0";
    explains(
        "6593",
        two_maps,
        &["|layer 0|0 # 4|layer 1|1 2 3|", "Map 2:", "|1 0|"],
    );
}

#[test]
fn no_route_shows_what_it_would_take() {
    explains(
        "14442",
        "1 5 2/01110",
        &["at least 3 breaks", "limit is 2", "|1 #2 #3 #4 5|"],
    );
    explains(
        "1600",
        "0/3 2/0 1 1/1 1 0",
        &["at least 1 jump", "limit is 0"],
    );
    explains(
        "1600",
        "9/4 1/0 0 1 0",
        &["any number of jumps", "|0 1 # G|"],
    );
    explains("6593", "1 1 3/E#S/0 0 0", &["No route", "|G # 0|"]);
}

#[test]
fn a_spread_and_regions_show_every_cell() {
    explains(
        "14940",
        "1 4/2 1 0 1",
        &["1 wall", "1 open cell with no route", "|0 1 # .|"],
    );
    explains("7576", "3 1/1 0 0", &["on day 2", "|0 1 2|"]);
    explains("7576", "3 1/1 -1 0", &["1 unripe one", "|0 # .|"]);
    explains("7576", "2 1/0 0", &["No tomato is ripe"]);
    explains("7569", "1 1 2/-1/1", &["0 days"]);
    explains("16946", "2 3/010/001", &["2 regions", "|3 #5 1|3 3 #5|"]);
}

#[test]
fn rooms_show_the_wall_to_take_away() {
    let parts = [
        "2 rooms",
        "between (0, 1) and (0, 2)",
        "4 + 2 = 6",
        "|| 4 4 * 2 ||+ + + +|| 4 4 | 2 ||",
    ];
    explains("2234", "3 2/3 6 7/9 12 13", &parts);
    explains("2234", "1 1/15", &["one room"]);
}

#[test]
fn a_beam_shows_its_mirrors() {
    explains(
        "6087",
        "3 3/C*C/.*./...",
        &["2 mirrors", "|C # C|| # ||\\ - /|"],
    );
    explains("6087", "4 1/C.*C", &["Walls part", "|C + # C|"]);
}

#[test]
fn a_route_that_comes_back_shows_each_stretch() {
    let parts = [
        "6 moves, and takes b at move 1",
        "|b1 0 . B . >|",
        "|b1 2 3 B4 5 >6|",
    ];
    explains("1194", "1 6/b0.B.1", &parts);
    explains("1194", "1 4/a0B1", &["No route", "|a1 0 B >|"]);
    explains(
        "4991",
        "8 1/*.o*...*/0 0",
        &["9 moves", "|*2 1 0 *5 6 7 8 *9|"],
    );
    explains(
        "4991",
        "4 1/*ox*/0 0",
        &["cuts off 1 dirty cell", "|*1 0 # *|"],
    );
}

#[test]
fn falling_walls_show_each_second() {
    let waits = below_open_rows(".#######/#......./........");
    explains(
        "16954",
        &waits,
        &["The quickest way takes", "|0 1 2 3 4 5 6 7|", "|@....... #"],
    );
    let crushed = below_open_rows("##....../........");
    explains(
        "16954",
        &crushed,
        &["a wall lands", "|@....... ##...... ........"],
    );
}

#[test]
fn a_failure_is_explained_as_its_input_is() {
    for problem in PROBLEMS.split(' ') {
        let mistake = if problem == "16954" {
            "never-stays"
        } else {
            "swapped"
        };
        let found = test_contestant(problem, mistake, "--json").json(1);
        let input = found["input"].as_str().unwrap();
        let explained = run_on_bytes(&format!("judge {problem} --explain"), input);
        assert_eq!(found["explanation"], explained.exits(0));
    }
}
