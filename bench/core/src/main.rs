//! Times gridwave beside textbook searches, checks that the answers agree, and prints Markdown.

mod agree;
mod maps;
mod options;
mod sections;
mod table;
mod textbook;
mod timing;

use std::process::ExitCode;

use options::Command;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    match Command::parse()? {
        Command::Help => print!("{}", options::help()),
        Command::Probe { query, side } => sections::probe::run(&query, side)?,
        Command::Run(sections, options) => {
            if cfg!(debug_assertions) {
                eprintln!("warning: these times mean nothing without `cargo run --release`");
            }
            for section in sections {
                (section.run)(&options)?;
            }
        }
    }
    Ok(())
}
