//! Times gridwave beside tuned and textbook searches, checks that the answers agree, and prints Markdown.

pub mod accuracy;
pub mod agree;
pub mod maps;
pub mod options;
pub mod sections;
pub mod table;
mod textbook;
pub mod timing;
mod tuned;

use std::process::ExitCode;

use options::Command;
use sections::Section;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs those of `sections` that the command line asks for.
pub fn main(sections: &[Section]) -> ExitCode {
    match run(sections) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(sections: &[Section]) -> Result<()> {
    match Command::parse(sections)? {
        Command::Help => print!("{}", options::help(sections)),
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
