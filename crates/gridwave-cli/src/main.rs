use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(gridwave_cli::run(std::env::args_os()))
}
