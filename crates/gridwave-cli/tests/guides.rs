//! Runs the `console` blocks of the README and the docs, and compares what they print.
//!
//! Each page runs in its own scratch copy of `examples/`. A line that starts with `$ gridwave`,
//! `$ cat` or `$ head` goes to `sh`. The lines below it are its output, where `...` stands for any
//! lines. A command with no output shown only has to answer (status 0 or 1).
//!
//! With `GRIDWAVE_UPDATE_DOCS=1`, output that differs is written into the page, and each picture
//! that a page makes replaces the one of its name in `docs/images/`.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const RUN_PREFIXES: [&str; 3] = ["$ gridwave ", "$ cat ", "$ head "];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
}

fn updating() -> bool {
    env::var_os("GRIDWAVE_UPDATE_DOCS").is_some()
}

/// Whether the command answered, and all that it printed.
fn run(command: &str, folder: &Path) -> (bool, String) {
    let programs = Path::new(env!("CARGO_BIN_EXE_gridwave")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .current_dir(folder)
        .env_clear()
        .env(
            "PATH",
            format!("{}:{}", programs.display(), env::var("PATH").unwrap()),
        )
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let answered = matches!(output.status.code(), Some(0 | 1));
    (answered, String::from_utf8(output.stdout).unwrap())
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        ([a, shown @ ..], [b, printed @ ..]) => {
            a.trim_end() == b.trim_end() && matches(shown, printed)
        }
        _ => shown.iter().chain(printed).all(|line| line.is_empty()),
    }
}

/// Returns how many commands the page has, and a report on each that went wrong.
fn check_page(page: &Path) -> (usize, Vec<String>) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::create_dir(folder.join("examples")).unwrap();
    fs::create_dir_all(folder.join("docs/images")).unwrap();
    for example in files_in(&root().join("examples")) {
        fs::copy(
            &example,
            folder.join("examples").join(example.file_name().unwrap()),
        )
        .unwrap();
    }

    let text = fs::read_to_string(page).unwrap();
    let mut lines = text.lines().peekable();
    let (mut commands, mut faults, mut updated) = (0, Vec::new(), Vec::new());
    let mut in_console = false;
    while let Some(line) = lines.next() {
        updated.push(line.to_owned());
        if line.starts_with("```") {
            in_console = line == "```console";
        }
        if !in_console || !RUN_PREFIXES.iter().any(|prefix| line.starts_with(prefix)) {
            continue;
        }
        let mut command = line[2..].to_owned();
        while let Some(more) = lines.next_if(|_| command.ends_with('\\')) {
            updated.push(more.to_owned());
            command = format!("{command}\n{more}");
        }
        let is_output = |line: &&str| !line.starts_with("$ ") && !line.starts_with("```");
        let shown: Vec<_> = std::iter::from_fn(|| lines.next_if(is_output)).collect();
        let (answered, output) = run(&command, folder);
        let printed: Vec<_> = output.lines().map(str::trim_end).collect();
        let is_silent = shown.iter().all(|line| line.is_empty());
        let agrees = if is_silent {
            answered
        } else {
            matches(&shown, &printed)
        };
        if !agrees && (is_silent || !updating()) {
            faults.push(format!(
                "{}: `{command}` printed:\n{output}",
                page.display()
            ));
        }
        let kept = if agrees || is_silent { shown } else { printed };
        updated.extend(kept.into_iter().map(str::to_owned));
        commands += 1;
    }
    if updating() {
        fs::write(page, updated.join("\n") + "\n").unwrap();
        update_pictures(folder);
    }
    (commands, faults)
}

fn update_pictures(folder: &Path) {
    for made in files_in(folder).chain(files_in(&folder.join("docs/images"))) {
        let kept = root().join("docs/images").join(made.file_name().unwrap());
        if kept.exists() {
            fs::copy(made, kept).unwrap();
        }
    }
}

/// Returns the number of commands on each page.
fn check_pages(files: impl Iterator<Item = PathBuf>) -> Vec<usize> {
    let pages = files.filter(|file| file.extension().is_some_and(|ending| ending == "md"));
    let (commands, faults): (Vec<_>, Vec<_>) = pages.map(|page| check_page(&page)).unzip();
    let report = faults.concat().join("\n");
    assert!(
        report.is_empty(),
        "{report}\nIf that is right, run again with GRIDWAVE_UPDATE_DOCS=1."
    );
    commands
}

#[test]
fn the_guides_show_what_their_commands_print() {
    let commands = check_pages(files_in(&root().join("docs/guides")));
    assert!(!commands.is_empty() && !commands.contains(&0));
}

#[test]
fn the_readme_and_the_manual_show_what_their_commands_print() {
    let commands = check_pages(files_in(&root().join("docs")).chain([root().join("README.md")]));
    assert!(commands.iter().any(|&count| count > 0));
}

#[test]
fn only_dots_stand_for_lines_that_are_not_shown() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "...", "d"], &["a", "d", "e"]));
    assert!(!matches(&["a"], &["a", "b"]) && !matches(&["a", "b"], &["a"]));
}
