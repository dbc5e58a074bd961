//! `gridwave judge`

mod decimals;
mod input;
mod lines;
mod problems;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use clap::ValueEnum;

use super::Verdict;
use crate::error::{Error, Result};
use crate::load::{is_stdin, name_of};
use crate::terminal;
use problems::Problem;

const EXAMPLES: &str = "\
Examples:
  gridwave judge 4179 < input.txt
  gridwave judge 14940 input.txt | diff - my-answer.txt

The status is 0 for -1 and IMPOSSIBLE too. Maps may be larger than the problem allows.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem's number
    problem: Problem,

    /// The problem's input, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let source: Box<dyn Read> = match &args.file {
        path if is_stdin(path) => Box::new(io::stdin().lock()),
        path => {
            Box::new(File::open(path).map_err(|error| gridwave_io::Error::io(path, "read", error))?)
        }
    };
    terminal::print(|out| {
        answer(args.problem, source, out).map_err(|error| error.within(name_of(&args.file)))
    })?;
    Ok(Verdict::Yes)
}

/// Streams ASCII input, and decodes the rare file with a byte-order mark or in UTF-16 first.
fn answer(problem: Problem, mut source: impl Read, out: &mut impl Write) -> Result<()> {
    let mut bytes = Vec::new();
    source
        .by_ref()
        .take(2)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.iter().all(|&byte| byte != 0 && byte.is_ascii()) {
        return problems::answer(problem, &mut bytes.as_slice().chain(source), out);
    }
    source.read_to_end(&mut bytes).map_err(unreadable)?;
    problems::answer(
        problem,
        &mut gridwave_io::decode_text(&bytes)?.as_bytes(),
        out,
    )
}

fn unreadable(error: io::Error) -> Error {
    Error::new(format!("can't read it: {error}"))
}

/// The answer to `input`, for the problem that `choice` picks, or None if the input is refused.
pub fn answer_for_fuzzing(choice: u8, input: &[u8]) -> Option<Vec<u8>> {
    let problems = Problem::value_variants();
    let mut out = Vec::new();
    answer(
        problems[usize::from(choice) % problems.len()],
        input,
        &mut out,
    )
    .ok()?;
    Some(out)
}
