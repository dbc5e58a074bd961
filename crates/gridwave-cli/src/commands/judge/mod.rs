//! `gridwave judge`

mod process_group;
mod report;
mod solution;
mod stress;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gridwave_judge::{PROBLEMS, Problem};

use super::Verdict;
use crate::error::{Error, Result, bail};
use crate::load::{is_stdin, name_of};
use crate::progress::ProgressBar;
use crate::terminal::{self, Out};
use crate::values;
use process_group::ProcessGroup;
use stress::StressTest;

const EXAMPLES: &str = "\
Examples:
  gridwave judge 4179 < input.txt                   The right answer
  gridwave judge 4179 --test -- python3 fire.py     Find a small input that breaks fire.py
  gridwave judge 4179 --explain input.txt           Why that is the answer
  gridwave judge 4179 --generate --seed 7           An input to try
  gridwave judge --list                             What each problem asks

The status is 0 for -1 and IMPOSSIBLE too. Maps may be larger than the problem allows.
With --test it is 0 if every case passes, 1 if one fails, and 2 if the command can't start.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("mode").args(["test", "explain", "generate", "list"]))]
pub struct Args {
    /// The problem's number
    #[arg(value_parser = problem_by_number(), required_unless_present = "list")]
    problem: Option<&'static Problem>,

    /// The problem's input, or - for standard input
    #[arg(default_value = "-", conflicts_with_all = ["generate", "list"])]
    file: PathBuf,

    /// Show why the input has its answer
    #[arg(long)]
    explain: bool,

    /// State the problem, or all of them
    #[arg(long)]
    list: bool,

    /// Print a small random input
    #[arg(long)]
    generate: bool,

    /// With --generate, print one of the largest inputs
    #[arg(long)]
    largest: bool,

    /// Other random inputs, for --generate and --test [default: 0]
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten, next_help_heading = "Testing a solution")]
    testing: Testing,
}

#[derive(clap::Args)]
struct Testing {
    /// Run COMMAND on generated inputs, and shrink the first that it fails
    #[arg(long)]
    test: bool,

    /// How many inputs to try [default: 300]
    #[arg(long, value_name = "N", value_parser = values::positive_count, allow_negative_numbers = true)]
    cases: Option<u64>,

    /// The seconds that each run may take [default: 10]
    #[arg(long, value_name = "S", value_parser = values::positive, allow_negative_numbers = true)]
    time_limit: Option<f64>,

    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,

    /// The solution and its arguments. No shell reads them
    #[arg(last = true, value_hint = clap::ValueHint::CommandName)]
    command: Vec<OsString>,
}

fn problem_by_number() -> impl TypedValueParser<Value = &'static Problem> {
    let value = |problem: &Problem| PossibleValue::new(problem.number).help(problem.title);
    PossibleValuesParser::new(PROBLEMS.iter().map(value))
        .try_map(|number| Problem::find(&number).ok_or("there is no such problem"))
}

impl Args {
    /// Refuses a flag that would have no effect.
    fn check(&self) -> Result<()> {
        let Testing { test, .. } = self.testing;
        if self.largest && !self.generate {
            bail!("--largest needs --generate");
        }
        if self.seed.is_some() && !test && !self.generate {
            bail!("--seed needs --test or --generate");
        }
        for (flag, is_given) in [
            ("--cases", self.testing.cases.is_some()),
            ("--time-limit", self.testing.time_limit.is_some()),
            ("--save", self.testing.save.is_some()),
            ("--json", self.testing.json),
        ] {
            if is_given && !test {
                bail!("{flag} needs --test");
            }
        }
        if test && (self.testing.command.is_empty() || !is_stdin(&self.file)) {
            bail!(
                "--test reads no file, and takes the solution after --, as in: --test -- ./solution"
            );
        }
        Ok(())
    }

    /// The input's file. A name that begins with a hyphen may stand after `--`.
    fn file(&self) -> Result<&Path> {
        match self.testing.command.as_slice() {
            [] => Ok(&self.file),
            [file] if is_stdin(&self.file) && !self.generate && !self.list => Ok(file.as_ref()),
            _ => bail!("a command after -- needs --test"),
        }
    }
}

pub fn run(args: &Args) -> Result<Verdict> {
    args.check()?;
    let seed = args.seed.unwrap_or(0);
    if let (Some(problem), true) = (args.problem, args.testing.test) {
        return test(problem, seed, &args.testing);
    }
    let file = args.file()?;
    terminal::print(|out| match args.problem {
        None => list(PROBLEMS, out),
        Some(problem) if args.list => list(std::slice::from_ref(problem), out),
        Some(problem) if args.generate => {
            let boards = match args.largest {
                true => problem.generate_largest(seed)?,
                false => problem.generate(seed)?,
            };
            Ok(out.write_all(problem.text(&boards).as_bytes())?)
        }
        Some(problem) if args.explain => read(file, |text| {
            problem.explain(&problem.read(text)?, true, out)
        }),
        Some(problem) => read(file, |text| problem.answer(text, out)),
    })?;
    Ok(Verdict::Yes)
}

fn list(problems: &[Problem], out: &mut Out) -> Result<()> {
    for problem in problems {
        writeln!(out, "{}", problem.statement())?;
    }
    let note = "A step goes up, down, left or right, unless a task says otherwise. Spaced cells have a space between them, and joined ones nothing.";
    Ok(writeln!(out, "{note}")?)
}

/// Streams ASCII input, and decodes the rare file with a byte-order mark or in UTF-16 first.
fn read(
    path: &Path,
    parse: impl FnOnce(&mut dyn Read) -> gridwave_judge::Result<()>,
) -> Result<()> {
    let mut source: Box<dyn Read> = match is_stdin(path) {
        true => Box::new(io::stdin().lock()),
        false => Box::new(
            File::open(path).map_err(|error| gridwave_formats::Error::io(path, "read", error))?,
        ),
    };
    let decode_and_parse = || -> Result<()> {
        let unreadable = gridwave_judge::Error::unreadable;
        let mut bytes = Vec::new();
        let mut start = source.by_ref().take(2);
        start.read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.iter().all(|&byte| byte != 0 && byte.is_ascii()) {
            return Ok(parse(&mut bytes.as_slice().chain(source))?);
        }
        source.read_to_end(&mut bytes).map_err(unreadable)?;
        let text = gridwave_formats::decode_text(&bytes, Default::default())?;
        Ok(parse(&mut text.as_bytes())?)
    };
    decode_and_parse().map_err(|error| error.within(name_of(path)))
}

fn test(problem: &'static Problem, seed: u64, args: &Testing) -> Result<Verdict> {
    // Any word of the command may name the solution's source, which must not be overwritten.
    let guarded: Vec<PathBuf> = args.command.iter().map(PathBuf::from).collect();
    if let Some(path) = &args.save {
        gridwave_formats::check_output(path, &guarded)?;
    }
    ProcessGroup::end_on_signals().map_err(|cause| solution::failed("watch for Ctrl-C", cause))?;
    let seconds = args.time_limit.unwrap_or(10.0);
    let stress = StressTest {
        problem,
        command: &args.command,
        seed,
        cases: args.cases.unwrap_or(300),
        time_limit: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
    };
    let outcome = stress.run(&ProgressBar::default())?;
    if let (Some(path), Some(failure)) = (&args.save, &outcome.failure) {
        gridwave_formats::write_atomically(path, &guarded, gridwave_app::UNWATCHED, |file| {
            file.write_all(failure.input.as_bytes())
        })?;
    }
    match args.json {
        true => report::print_json(&stress, &outcome)?,
        false => report::print(&stress, &outcome, args.save.as_deref())?,
    }
    Ok(outcome.failure.is_none().into())
}

impl From<gridwave_judge::Error> for Error {
    fn from(error: gridwave_judge::Error) -> Self {
        use gridwave_judge::Error::*;
        match error {
            Input(message) => Error::new(message),
            OutOfMemory(cause) => cause.into(),
            Search(cause) => cause.into(),
            Output(cause) => cause.into(),
        }
    }
}
