//! Tells what a test found, to a person or as JSON.

use std::io::Write;
use std::path::Path;

use gridwave_app::results::Node;
use gridwave_formats::counted;
use gridwave_judge::{Problem, tokens};

use super::solution::Ending;
use super::stress::{Case, Fault, Outcome, StressTest, cell_count};
use crate::commands::Verdict;
use crate::error::Result;
use crate::terminal::{self, Out, Screen, harmless};

/// A larger input is explained without its maps.
const DRAWN_CELLS: usize = 400;
/// How much of a long text a person is shown.
const SHOWN_LINES: usize = 40;
const SHOWN_COLUMNS: usize = 120;

pub fn print_json(stress: &StressTest, outcome: &Outcome) -> Result<()> {
    let mut record = vec![
        ("passed", Node::Flag(outcome.failure.is_none())),
        ("cases", Node::Count(outcome.cases)),
        ("seed", Node::Count(stress.seed)),
    ];
    if let Some(case) = &outcome.failure {
        let text = |bytes| Node::Text(String::from_utf8_lossy(bytes));
        let verdict = |fault| Node::Text(["wrong", "timeout", "crash"][fault as usize].into());
        let explanation = explanation(stress.problem, case)?;
        record.extend([
            ("verdict", case.fault().map_or(Node::Null, verdict)),
            ("input", text(case.input.as_bytes())),
            ("expected", text(&case.expected)),
            ("got", text(&case.run.stdout)),
            ("stderr", text(&case.run.stderr)),
            ("explanation", Node::Text(explanation.into())),
        ]);
    }
    terminal::print_record(Default::default(), record)
}

pub fn print(stress: &StressTest, outcome: &Outcome, saved: Option<&Path>) -> Result<()> {
    let screen = Screen::detect();
    terminal::print(|out| {
        let Some(case) = &outcome.failure else {
            let cases = counted(outcome.cases as usize, "case");
            screen.write_verdict(out, Verdict::Yes, format_args!("Passed {cases}"))?;
            let slowest = outcome.slowest.as_secs_f64();
            return Ok(writeln!(out, "The slowest took {slowest:.2} s.")?);
        };
        screen.write_verdict(out, Verdict::No, headline(stress, outcome, case))?;
        let is_whole = section(out, "Input", case.input.as_bytes())?;
        let is_plain =
            section(out, "Expected", &case.expected)? & section(out, "Got", &case.run.stdout)?;
        if case.fault() == Some(Fault::Wrong) && (!is_plain || tokens(&case.expected).count() > 4) {
            writeln!(out, "\n{}", first_difference(case))?;
        }
        if !case.run.stderr.is_empty() {
            section(out, "Standard error", last_lines(&case.run.stderr))?;
        }
        write!(out, "\n{}", explanation(stress.problem, case)?)?;
        match saved.map(|path| harmless(&path.display().to_string())) {
            Some(name) => writeln!(out, "\nThe input is in {name}.")?,
            None if !is_whole => writeln!(out, "\nAdd --save FILE to keep the whole input.")?,
            None => {}
        }
        Ok(())
    })
}

fn headline(stress: &StressTest, outcome: &Outcome, case: &Case) -> String {
    let what = match case.run.ending {
        Ending::OutOfTime => format!("Timeout after {} s", stress.time_limit.as_secs_f64()),
        Ending::TooMuchOutput => "Wrong answer, with far too much output,".into(),
        Ending::Exited(status) if status.success() => "Wrong answer".into(),
        Ending::Exited(status) => format!("Crash ({status})"),
    };
    let headline = format!("{what} on case {} of {}", outcome.cases, stress.cases);
    match (outcome.cells, cell_count(&case.boards)) {
        (from, to) if to < from => format!("{headline}, shrunk from {from} cells to {to}"),
        _ => headline,
    }
}

/// Shows the start of a text under a title, and returns whether that was all of it.
fn section(out: &mut Out, title: &str, text: &[u8]) -> Result<bool> {
    let text = String::from_utf8_lossy(text.trim_ascii_end());
    let nothing = if text.is_empty() { " nothing" } else { "" };
    writeln!(out, "\n{title}:{nothing}")?;
    let mut is_whole = true;
    for line in text.lines().take(SHOWN_LINES) {
        let shown: String = line.chars().take(SHOWN_COLUMNS).collect();
        let is_cut = shown.len() < line.len();
        let more = if is_cut { " (and more)" } else { "" };
        writeln!(out, "{}{more}", harmless(&shown.replace('\t', "    ")))?;
        is_whole &= !is_cut;
    }
    let left = text.lines().skip(SHOWN_LINES).count();
    if left > 0 {
        writeln!(out, "(and {})", counted(left, "more line"))?;
    }
    Ok(is_whole && left == 0)
}

fn last_lines(text: &[u8]) -> &[u8] {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let length: usize = lines.rev().take(SHOWN_LINES).map(<[u8]>::len).sum();
    &text[text.len() - length..]
}

/// Names the first token that differs, by its place in the expected answer.
fn first_difference(case: &Case) -> String {
    let mut got = tokens(&case.run.stdout);
    for (line, text) in (1..).zip(case.expected.split(|&byte| byte == b'\n')) {
        for (number, expected) in (1..).zip(tokens(text)) {
            let Some(token) = got.next() else {
                return format!("The output ends before line {line}, token {number}.");
            };
            if token != expected {
                let same = expected.iter().zip(token).take_while(|(a, b)| a == b);
                let place = match expected.len() {
                    ..=10 => format!("token {number}"),
                    _ => format!("character {}", same.count() + 1),
                };
                return format!("The first difference is at line {line}, {place}.");
            }
        }
    }
    "The output goes on after the right answer.".into()
}

fn explanation(problem: &Problem, case: &Case) -> Result<String> {
    let mut text = Vec::new();
    let has_maps = cell_count(&case.boards) <= DRAWN_CELLS;
    problem.explain(&case.boards, has_maps, &mut text)?;
    Ok(String::from_utf8_lossy(&text).into())
}
