//! `judge --test`, `--explain`, `--generate` and `--list`.

// It is a module too, so that it is formatted and linted.
#[allow(dead_code)]
mod contestant;
mod explain;
#[cfg(unix)]
mod misbehaviour;
mod mistakes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use crate::{Folder, PROGRAM, Run, run, run_on_bytes};

const PROBLEMS: &str =
    "2178 14940 7576 7569 6593 4179 5427 3055 2206 14442 1600 1261 16946 2234 6087 1194 4991 16954";

/// It is optimised, since it answers maps of a million cells.
static CONTESTANT: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/practice/contestant/mod.rs");
    let name = format!("contestant{}", env::consts::EXE_SUFFIX);
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&name);
    // Each test may be a process of its own, so the program appears whole or not at all.
    let draft = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--edition=2024", "-O", "-o", &name])
        .arg(source);
    assert!(rustc.current_dir(&draft).status().unwrap().success());
    fs::rename(draft.path().join(name), &program).unwrap();
    program
});

/// Runs `judge` with `args` in the folder, and with `command` after `--`.
fn test(folder: &Folder, args: &str, command: &[&str]) -> Run {
    let mut judge = Command::new(PROGRAM);
    judge
        .arg("judge")
        .args(args.split(' '))
        .args(["--test", "--"]);
    let output = judge.args(command).current_dir(folder.path("")).output();
    Run::of(&format!("{args} {command:?}"), output.unwrap())
}

/// Tests the contestant with no time limit to speak of, and checks that every input kept its promises.
fn test_contestant(problem: &str, mistake: &str, args: &str) -> Run {
    let (folder, args) = (Folder::new(), format!("{problem} --time-limit 1000 {args}"));
    let found = test(
        &folder,
        args.trim_end(),
        &[CONTESTANT.to_str().unwrap(), problem, mistake],
    );
    let broken = fs::read_to_string(folder.path("broken-promise"));
    assert!(broken.is_err(), "{problem} was given {broken:.500?}");
    found
}

/// The contestant's output, which is empty if the input breaks a promise.
fn contestant_output(problem: &str, mistake: &str, input: &str) -> String {
    let (folder, mut command) = (Folder::new(), assert_cmd::Command::new(&*CONTESTANT));
    command
        .args([problem, mistake])
        .current_dir(folder.path(""));
    String::from_utf8(command.write_stdin(input).output().unwrap().stdout).unwrap()
}

#[test]
fn the_list_states_every_problem() {
    let all = run("judge --list", "");
    let headings = all
        .exits(0)
        .lines()
        .filter_map(|line| line.split_once(": "));
    let numbers = headings
        .map(|heading| heading.0)
        .filter(|word| !word.contains(' '));
    assert_eq!(numbers.collect::<Vec<_>>().join(" "), PROBLEMS);
    let one = run("judge 1600 --list", "");
    let parts = [
        "\"K\", then \"cols rows\"",
        "K 0 to 30, cols 1 to 200, rows 1 to 200",
    ];
    assert!(parts.iter().all(|part| one.exits(0).contains(part)) && !one.stdout.contains("4179"));
}

#[test]
fn a_generated_input_keeps_the_promises_and_follows_the_seed() {
    for problem in PROBLEMS.split(' ') {
        let generate = |args| {
            run(&format!("judge {problem} --generate {args}"), "")
                .exits(0)
                .to_owned()
        };
        let inputs = ["", "--seed 0", "--seed 1", "--largest --seed 6"].map(generate);
        assert!(
            inputs[0] == inputs[1] && inputs[1] != inputs[2],
            "{problem}"
        );
        for input in &inputs[1..] {
            let answer = run_on_bytes(&format!("judge {problem}"), input);
            assert_eq!(
                answer.exits(0),
                contestant_output(problem, "", input),
                "{input}"
            );
        }
    }
    let largest = run("judge 14442 --generate --largest", "");
    assert!(largest.exits(0).starts_with("1000 1000 10\n"));
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let cases: [(&str, &[&str]); 14] = [
        ("", &["PROBLEM"]),
        ("--explain", &["PROBLEM"]),
        ("4179 --test", &["after --"]),
        ("4179 --test ./solution", &["after --"]),
        ("4179 -- python3 fire.py", &["--test"]),
        ("4179 --generate -- solution", &["--test"]),
        ("4179 --generate input.txt", &["--generate"]),
        ("4179 --explain --generate", &["--explain", "--generate"]),
        ("4179 --seed 1", &["--seed", "--test or --generate"]),
        ("4179 --explain --json", &["--json", "--test"]),
        ("4179 --generate --save a.txt", &["--save", "--test"]),
        (
            "4179 --test --largest -- solution",
            &["--largest", "--generate"],
        ),
        (
            "4179 --test --cases 0 -- solution",
            &["--cases", "1 or more"],
        ),
        (
            "4179 --test --time-limit -1 -- solution",
            &["--time-limit", "above 0"],
        ),
    ];
    for (args, parts) in cases {
        run(&format!("judge {args}"), "").refuses(parts);
    }
    Folder::new()
        .with("-a", "1 1\nJ\n")
        .run("judge 4179 -- -a")
        .prints("1");
}
