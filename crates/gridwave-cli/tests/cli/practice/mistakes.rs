//! A right solution passes, and each classic mistake is caught and shrunk.

use serde_json::Value;

use super::{PROBLEMS, contestant_output, test_contestant};

#[test]
fn a_right_solution_passes_every_problem() {
    for problem in PROBLEMS.split(' ') {
        let found = test_contestant(problem, "", "--json").json(0);
        assert!(
            found["passed"] == true && found["cases"] == 300,
            "{problem}"
        );
        assert_eq!(found.get("verdict"), None);
    }
}

#[test]
fn blanks_and_a_last_newline_make_no_difference() {
    for problem in ["14940", "6593", "16946"] {
        let found = test_contestant(problem, "untidy", "--cases 9");
        assert!(found.exits(0).starts_with("Passed 9 cases\n"));
    }
}

fn text<'a>(found: &'a Value, key: &str) -> &'a str {
    found[key].as_str().unwrap()
}

/// The cells of an input, by its headers.
fn cells(problem: &str, input: &str) -> usize {
    let maps = super::contestant::input::read(problem, input).unwrap();
    maps.iter().map(|map| map.cells.len()).sum()
}

/// Checks that each problem's test ends in the verdict, with a true report on at most so many cells.
fn is_caught(mistake: &str, problems: &str, verdict: &str, most_cells: usize) {
    for problem in problems.split(' ') {
        let found = test_contestant(problem, mistake, "--json").json(1);
        let input = text(&found, "input");
        assert!(
            found["passed"] == false && found["verdict"] == verdict,
            "{problem}: {found}"
        );
        assert!(cells(problem, input) <= most_cells, "{problem}: {input}");
        assert_eq!(
            text(&found, "expected"),
            contestant_output(problem, "", input)
        );
        assert_eq!(
            text(&found, "got"),
            contestant_output(problem, mistake, input)
        );
        assert_ne!(found["expected"], found["got"]);
    }
}

#[test]
fn a_tie_with_the_fire_survives() {
    is_caught("survives-a-tie", "4179 5427 3055", "wrong", 9);
}

#[test]
fn only_one_fire() {
    is_caught("only-one-fire", "4179 5427 3055 7576 7569", "wrong", 9);
}

#[test]
fn no_fire_at_all() {
    is_caught("needs-a-fire", "4179 5427 3055 7576 7569", "crash", 4);
    is_caught("zero-for-no-fire", "4179 5427 3055", "wrong", 9);
    is_caught("ignores-fire", "4179 5427 3055", "wrong", 9);
}

#[test]
fn one_visited_flag_despite_a_budget() {
    is_caught("one-visited-flag", "2206 14442 1600 1261", "wrong", 12);
}

#[test]
fn a_mistake_that_needs_a_long_corridor_is_caught_with_every_seed() {
    for seed in 0..8 {
        let found = test_contestant(
            "2206",
            "reads-the-last-layer",
            &format!("--json --seed {seed}"),
        );
        assert_eq!(found.json(1)["verdict"], "wrong", "seed {seed}");
    }
}

#[test]
fn depth_first_search() {
    // Any search finds regions, rooms, or a way between falling walls.
    let (problems, _) = PROBLEMS.split_once(" 16946").unwrap();
    is_caught("depth-first", problems, "wrong", 20);
    is_caught("depth-first", "6087 1194 4991", "wrong", 20);
}

#[test]
fn rows_and_columns_swapped() {
    // The board of 16954 is square.
    is_caught("swapped", PROBLEMS.trim_end_matches(" 16954"), "wrong", 12);
}

#[test]
fn a_map_of_one_cell() {
    is_caught(
        "one-cell",
        "4179 5427 2206 14442 1600 1261 16946",
        "wrong",
        1,
    );
}

#[test]
fn zero_for_an_unreached_cell() {
    let problems = "14940 7576 7569 6593 4179 5427 3055 2206 14442 1600 1194 4991";
    is_caught("zero-for-unreached", problems, "wrong", 9);
}

#[test]
fn the_mistakes_of_single_problems() {
    is_caught("floods-the-den", "3055", "wrong", 12);
    is_caught("one-way-stairs", "7569 6593", "wrong", 8);
    is_caught("stale-walls", "5427 6593", "wrong", 2 * 12);
    is_caught("only-right-and-down", "2178 1261", "wrong", 15);
    is_caught("counts-twice", "16946", "wrong", 4);
    is_caught("no-remainder", "16946", "wrong", 10);
}

#[test]
fn the_mistakes_of_a_walker_with_a_state() {
    is_caught("one-visited-flag", "6087 1194 4991", "wrong", 25);
    for mistake in ["toggles-keys", "five-keys", "any-key", "only-one-exit"] {
        is_caught(mistake, "1194", "wrong", 8);
    }
    is_caught("nearest-first", "4991", "wrong", 9);
    is_caught("stale-walls", "4991", "wrong", 2 * 9);
}

#[test]
fn the_mistakes_among_thin_walls_and_falling_ones() {
    for mistake in ["counts-twice", "tells-rooms-by-size", "only-side-walls"] {
        is_caught(mistake, "2234", "wrong", 8);
    }
    for mistake in ["never-stays", "no-diagonals", "swaps-with-a-wall"] {
        is_caught(mistake, "16954", "wrong", 64);
    }
}

#[test]
fn arrays_that_are_too_small_are_shrunk_to_their_size() {
    is_caught("small-arrays", "2206 3055", "crash", 50);
}

#[test]
fn a_fault_that_needs_a_huge_input_is_shown_in_part() {
    let found = test_contestant("14940", "sixteen-bits", "");
    let report = found.exits(1);
    let parts = [
        "shrunk from 1000000 cells",
        "The first difference is at line",
        "--save FILE",
    ];
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
    assert!(report.len() < 20_000);
}

#[test]
fn the_seed_decides_the_whole_report() {
    let report = |seed| {
        test_contestant("5427", "stale-walls", seed)
            .exits(1)
            .to_owned()
    };
    assert_eq!(report("--seed 1"), report("--seed 1"));
    assert_ne!(report("--seed 1"), report("--seed 2"));
}
