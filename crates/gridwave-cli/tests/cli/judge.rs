//! All eight problems against naive solutions, and the inputs that break their promises.

use std::collections::HashSet;

use fastrand::Rng;

use crate::naive::Board;
use crate::{Folder, run, run_on_bytes};

/// Runs a problem on seeded cases of (input, answer), which must include a "no" and a "yes".
fn check(problem: &str, no: &str, case: impl Fn(&mut Rng) -> (String, String)) {
    let mut kinds = HashSet::new();
    for seed in 0..60 {
        let (input, answer) = case(&mut Rng::with_seed(seed));
        let found = run_on_bytes(&format!("judge {problem}"), &input);
        assert_eq!(
            (found.exits(0), found.stderr.as_str()),
            (answer.as_str(), ""),
            "seed {seed}:\n{input}"
        );
        kinds.insert(answer.contains(no));
    }
    assert_eq!(kinds.len(), 2, "the cases are too much alike");
}

/// Up to `fires` cells get an `F`. Some boards are wider than the reader's runs of 64 cells.
fn random_board(rng: &mut Rng, fires: usize) -> Board {
    let longest = [3, 9, 20, 70][rng.usize(..4)];
    let (rows, cols) = (rng.usize(1..=longest.min(35)), rng.usize(1..=longest));
    let walls = [0.0, 0.15, 0.35, 0.55][rng.usize(..4)];
    let mut cell = || if rng.f64() < walls { b'#' } else { b'.' };
    let mut board = Board(
        (0..rows)
            .map(|_| (0..cols).map(|_| cell()).collect())
            .collect(),
    );
    (0..rng.usize(..=fires)).for_each(|_| place(&mut board, b'F', rng));
    board
}

fn place(board: &mut Board, symbol: u8, rng: &mut Rng) {
    let (rows, cols) = board.size();
    board.0[rng.usize(..rows)][rng.usize(..cols)] = symbol;
}

fn with_open_corners(rng: &mut Rng) -> (Board, usize, usize) {
    let mut board = random_board(rng, 0);
    let (rows, cols) = board.size();
    (board.0[0][0], board.0[rows - 1][cols - 1]) = (b'.', b'.');
    (board, rows, cols)
}

/// The rows, with `words` for `#`, `.`, `F` and `J`.
fn spell(board: &Board, words: &[&str], between: &str) -> String {
    let word = |symbol: &u8| words[b"#.FJ".iter().position(|known| known == symbol).unwrap()];
    board
        .0
        .iter()
        .map(|row| row.iter().map(word).collect::<Vec<_>>().join(between) + "\n")
        .collect()
}

fn or(answer: Option<usize>, no: &str) -> String {
    answer.map_or(no.into(), |count| count.to_string()) + "\n"
}

fn fire_case(rng: &mut Rng) -> (Board, String) {
    let mut board = random_board(rng, 6);
    place(&mut board, b'J', rng);
    let answer = or(board.escape_time(), "IMPOSSIBLE");
    (board, answer)
}

#[test]
fn problem_14940() {
    check("14940", "-1", |rng| {
        let mut board = random_board(rng, 2);
        place(&mut board, b'F', rng);
        let ((rows, cols), steps) = (board.size(), board.steps_from(b'F'));
        let word = |cell| {
            steps
                .get(&cell)
                .map_or(if board.is_wall(cell) { 0 } else { -1 }, |&steps| {
                    steps as i64
                })
                .to_string()
        };
        let line = |row| {
            (0..cols)
                .map(|col| word((row, col)))
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        };
        (
            format!("{rows} {cols}\n{}", spell(&board, &["0", "1", "2"], " ")),
            (0..rows).map(line).collect(),
        )
    });
}

#[test]
fn problem_4179() {
    check("4179", "IMPOSSIBLE", |rng| {
        let (board, answer) = fire_case(rng);
        let (rows, cols) = board.size();
        (
            format!(
                "{rows} {cols}\n{}",
                spell(&board, &["#", ".", "F", "J"], "")
            ),
            answer,
        )
    });
}

#[test]
fn problem_5427() {
    check("5427", "IMPOSSIBLE", |rng| {
        let count = rng.usize(1..5);
        let (mut input, mut answers) = (format!("{count}\n"), String::new());
        for (board, answer) in (0..count).map(|_| fire_case(rng)) {
            let (rows, cols) = board.size();
            input += &format!(
                "{cols} {rows}\n{}",
                spell(&board, &["#", ".", "*", "@"], "")
            );
            answers += &answer;
        }
        (input, answers)
    });
}

#[test]
fn problem_2206() {
    check("2206", "-1", |rng| {
        let (board, rows, cols) = with_open_corners(rng);
        let cells = board.moves_across(1, 0).map(|moves| moves + 1);
        (
            format!("{rows} {cols}\n{}", spell(&board, &["1", "0"], "")),
            or(cells, "-1"),
        )
    });
}

#[test]
fn problem_14442() {
    check("14442", "-1", |rng| {
        let ((board, rows, cols), breaks) = (with_open_corners(rng), rng.usize(..6));
        let cells = board.moves_across(breaks, 0).map(|moves| moves + 1);
        (
            format!("{rows} {cols} {breaks}\n{}", spell(&board, &["1", "0"], "")),
            or(cells, "-1"),
        )
    });
}

#[test]
fn problem_1600() {
    check("1600", "-1", |rng| {
        let ((board, rows, cols), jumps) = (with_open_corners(rng), rng.usize(..6));
        (
            format!(
                "{jumps}\n{cols} {rows}\n{}",
                spell(&board, &["1", "0"], " ")
            ),
            or(board.moves_across(0, jumps), "-1"),
        )
    });
}

#[test]
fn problem_2178() {
    check("2178", "-1", |rng| {
        let (board, rows, cols) = with_open_corners(rng);
        let cells = board.moves_across(0, 0).map(|moves| moves + 1);
        (
            format!("{rows} {cols}\n{}", spell(&board, &["0", "1"], "")),
            or(cells, "-1"),
        )
    });
}

#[test]
fn problem_7576() {
    check("7576", "-1", |rng| {
        let board = random_board(rng, 4);
        let ((rows, cols), steps) = (board.size(), board.steps_from(b'F'));
        let days = board
            .find(b'.')
            .iter()
            .try_fold(0, |days, cell| Some(days.max(*steps.get(cell)?)));
        (
            format!("{cols} {rows}\n{}", spell(&board, &["-1", "0", "1"], " ")),
            or(days, "-1"),
        )
    });
    run("judge 7576", "2 1/-1 -1").prints("0");
    run("judge 7576", "2 1/-1 0").prints("-1");
}

#[test]
fn a_field_past_the_limits_of_the_problem_and_of_16_bits() {
    let steps: Vec<_> = (0..70_000).map(|steps| steps.to_string()).collect();
    let found = run("judge 14940", &format!("1 70000/2{}", " 1".repeat(69_999)));
    assert!(found.exits(0) == steps.join(" ") + "\n");
}

#[test]
fn an_input_saved_another_way_has_the_same_answer() {
    let clean = "2 3\n2 1 0\n0 1 1\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(order)
            .collect()
    };
    let forms: [Vec<u8>; 8] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', " \n\n").into(),
        clean.replace(' ', "\t").into(),
        clean.replace(' ', "  ").into(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for form in forms {
        Folder::new()
            .with("input", form)
            .run("judge 14940 input")
            .prints("0 1 0/0 2 3");
    }
}

#[test]
fn a_broken_promise_is_an_error_that_says_where() {
    let cases: [(&str, &str, &[&str]); 18] = [
        ("4179", "", &["standard input", "rows cols"]),
        ("4179", "1 3/...", &["line", "no start", "\"J\""]),
        (
            "4179",
            "2 2/J./.J",
            &["line 3", "second start", "(1, 1)", "(0, 0)"],
        ),
        ("4179", "2 3/J../..", &["line 3", "2 cells", "3"]),
        ("4179", "1 3/J...", &["line 2", "4 cells"]),
        ("4179", "1 3/J.\x1b", &["line 2", "(0, 2)", "\\u{1b}"]),
        ("4179", "3 3/J../...", &["2 of the 3 rows"]),
        ("4179", "1 1/J/.", &["line 3"]),
        ("4179", "0 1", &["line 1", "rows is 0"]),
        ("5427", "2/1 1/@/1 1/*", &["line 5", "no start"]),
        ("14940", "1 2/1 1", &["no goal"]),
        ("14940", "1 3/2 1 3", &["line 2", "(0, 2)", "\"3\""]),
        ("14940", "1 3/211", &["line 2", "\"211\"", "spaces"]),
        ("2206", "2 2/00/01", &["line 3", "(1, 1)", "wall"]),
        ("2178", "2 2/01/11", &["line 2", "(0, 0)", "wall"]),
        ("14442", "1 1/0", &["line 1", "rows cols K"]),
        ("1600", "-1/1 1/0", &["line 1", "\"-1\""]),
        ("7576", "2 1/1 -", &["line 2", "(0, 1)"]),
    ];
    for (problem, input, parts) in cases {
        run(&format!("judge {problem}"), input).refuses(parts);
    }
    run("judge 1000", "1 2").refuses(&["1000", "14940"]);
    Folder::new()
        .run("judge 4179 absent.txt")
        .refuses(&["absent.txt"]);
}
