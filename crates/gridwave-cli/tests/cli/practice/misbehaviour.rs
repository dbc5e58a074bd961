//! Solutions that crash, hang, flood their output, never read their input, or can't start.

use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::test;
use crate::{Folder, PROGRAM};

/// The report on a shell script, which has all the time it needs unless `args` say otherwise.
fn failure(folder: &Folder, args: &str, script: &str) -> Value {
    test(
        folder,
        &format!("4179 --json {args}"),
        &["sh", "-c", script],
    )
    .json(1)
}

const UNHURRIED: &str = "--time-limit 1000";

#[test]
fn a_crash_is_told_with_the_end_of_its_complaint() {
    let folder = Folder::new();
    let found = failure(&folder, UNHURRIED, "echo 1; seq 100000 >&2; exit 3");
    assert!(
        found["verdict"] == "crash" && found["got"] == "1\n",
        "{found}"
    );
    let stderr = found["stderr"].as_str().unwrap();
    assert!(stderr.ends_with("\n100000\n") && stderr.len() <= 4096);

    let found = test(&folder, "4179", &["sh", "-c", "ulimit -c 0; kill -SEGV $$"]);
    assert!(
        found.exits(1).starts_with("Crash (signal: 11 (SIGSEGV))"),
        "{found:?}"
    );
}

#[test]
fn a_hang_is_a_timeout_whatever_it_does_meanwhile() {
    let scripts = [
        "sleep 1000",
        "echo 1; sleep 1000",
        "exec >&- 2>&-; sleep 1000",
        "yes >&2",
    ];
    for script in scripts {
        let found = failure(&Folder::new(), "--time-limit 0.2", script);
        assert!(
            found["verdict"] == "timeout" && found["input"] == "1 1\nJ\n",
            "{found}"
        );
    }
}

#[test]
fn a_hang_is_shrunk() {
    // It hangs on the first wide map, and from then on always, so no run's speed decides the result.
    let script = r#"
        [ -e hung ] && sleep 1000
        touch hung
        read rows cols
        [ $cols -lt 3 ] || sleep 1000
        { echo $rows $cols; cat; } | "$0" judge 4179
        rm hung"#;
    let command = ["sh", "-c", script, PROGRAM];
    let found = test(&Folder::new(), "4179 --json --time-limit 1", &command).json(1);
    assert_eq!(found["verdict"], "timeout");
    assert_eq!(found["input"], "1 1\nJ\n");
}

/// Tests a script that starts a child which would outlive it. Both inherit the pipe that is returned.
fn start_with_child(limit: &str, script: &str) -> (Child, io::PipeReader) {
    let (reader, writer) = io::pipe().unwrap();
    let judge = format!(r#"exec "$0" judge 4179 --test --cases 2 {limit} -- sh -c "$1" 3>&2 2>&-"#);
    let script = format!("(sleep 100; echo survived >&3) & echo >&3; {script}");
    let mut command = Command::new("sh");
    command.args(["-c", &judge, PROGRAM, &script]);
    (
        command
            .stdout(Stdio::null())
            .stderr(writer)
            .spawn()
            .unwrap(),
        reader,
    )
}

/// A pipe ends only when every process that holds it has ended, so a survivor is always heard.
fn wait_for_all(mut judge: Child, pipe: io::PipeReader) -> std::process::ExitStatus {
    assert!(!io::read_to_string(pipe).unwrap().contains("survived"));
    judge.wait().unwrap()
}

#[test]
fn children_end_with_the_solution() {
    for (limit, script) in [("--time-limit 0.3", "wait"), (UNHURRIED, "exit 1")] {
        let (judge, pipe) = start_with_child(limit, script);
        assert_eq!(wait_for_all(judge, pipe).code(), Some(1));
    }
}

#[test]
fn an_interrupt_ends_the_solution_and_its_children() {
    for signal in [Signal::INT, Signal::TERM] {
        let (judge, mut pipe) = start_with_child(UNHURRIED, "wait");
        pipe.read_exact(&mut [0]).unwrap();
        kill_process(Pid::from_child(&judge), signal).unwrap();
        assert_eq!(wait_for_all(judge, pipe).signal(), Some(signal.as_raw()));
    }
}

#[test]
fn a_flood_is_a_wrong_answer() {
    for script in ["yes", "echo 1; yes ''", "cat /dev/zero"] {
        let found = failure(&Folder::new(), UNHURRIED, script);
        let got = found["got"].as_str().unwrap();
        assert!(found["verdict"] == "wrong" && got.len() <= 4096, "{script}");
    }
}

#[test]
fn a_solution_that_never_reads_is_judged_by_its_output() {
    for (script, got) in [("true", ""), ("echo 1", "1\n"), ("exec <&-; echo 1", "1\n")] {
        let found = failure(&Folder::new(), UNHURRIED, script);
        assert!(
            found["verdict"] == "wrong" && found["got"] == got,
            "{found}"
        );
    }
    // This one leaves only the largest input unread, which no pipe would hold.
    let script =
        r#"read size; [ "$size" = "1000 1000" ] || { echo $size; cat; } | "$0" judge 4179"#;
    let command = ["sh", "-c", script, PROGRAM];
    let found = test(
        &Folder::new(),
        "4179 --json --cases 10 --time-limit 1000",
        &command,
    )
    .json(1);
    assert!(found["verdict"] == "wrong" && found["cases"] == 10 && found["got"] == "");
}

#[test]
fn no_output_can_steer_the_terminal() {
    let script = r"printf '\033]0;x\007\377'; printf '\033[2J' >&2";
    let found = test(&Folder::new(), "4179", &["sh", "-c", script]);
    assert!(!found.exits(1).contains(['\x1b', '\x07']) && found.stdout.contains("\\u{1b}[2J"));
}

#[test]
fn no_shell_reads_the_command() {
    let folder = Folder::new();
    let found = test(&folder, "4179 --json", &["echo", "$HOME", ">", "out"]).json(1);
    assert!(found["got"] == "$HOME > out\n" && folder.names().is_empty());
}

#[test]
fn a_command_that_cannot_start_is_an_error() {
    let folder = Folder::new().with("fire.py", "print(1)");
    let cases = [
        ("no-such-program", "check its name"),
        ("fire.py", "./fire.py"),
        ("./fire.py", "interpreter"),
        ("python3 fire.py", "without quotes"),
    ];
    for (program, advice) in cases {
        test(&folder, "4179 --json", &[program]).refuses(&["can't start", program, advice]);
    }
}

#[test]
fn only_a_failing_input_is_saved_and_never_over_the_solution() {
    let folder = Folder::new()
        .with("fire.sh", "echo 1")
        .with("case.txt", "earlier");
    test(
        &folder,
        "4179 --cases 3 --save case.txt",
        &[PROGRAM, "judge", "4179"],
    )
    .exits(0);
    assert_eq!(folder.read("case.txt"), "earlier");

    let found = test(&folder, "4179 --json --save case.txt", &["sh", "fire.sh"]).json(1);
    assert_eq!(found["input"], folder.read("case.txt"));

    test(&folder, "4179 --save fire.sh", &["sh", "fire.sh"]).refuses(&["never overwritten"]);
    test(&folder, "4179 --save absent/case.txt", &["touch", "ran"]).refuses(&["absent"]);
    assert_eq!(folder.names(), ["case.txt", "fire.sh"]);
}
