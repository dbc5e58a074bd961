//! `gridwave completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Verdict};
use crate::error::Result;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  source <(gridwave completions bash)
  gridwave completions zsh > ~/.zfunc/_gridwave
  gridwave completions fish > ~/.config/fish/completions/gridwave.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Verdict> {
    // The generator panics if its writer fails, so it doesn't get the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "gridwave", &mut script);
    terminal::print(|out| Ok(out.write_all(&script)?))?;
    Ok(Verdict::Yes)
}
