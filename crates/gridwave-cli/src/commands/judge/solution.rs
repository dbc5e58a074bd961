//! Runs someone's program on one input, within limits on its time and its output.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::process_group::ProcessGroup;
use crate::error::{Error, Result};

/// How many bytes are kept from the start of an overlong output, and from the end of standard
/// error, which is where a crash is explained.
const BYTES_KEPT: usize = 4096;
/// How often to check on a program that prints nothing.
const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two checks means that we were suspended, and is not charged to the program.
const LONGEST_GAP: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    /// It printed more than any right answer holds.
    TooMuchOutput,
}

pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// `words` are the program and its arguments.
pub fn run(words: &[OsString], input: &str, limit: Duration, most_bytes: usize) -> Result<Run> {
    let input = as_file(input).map_err(|cause| failed("write a temporary file", cause))?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(input);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = ProcessGroup::start(&mut command);
    let group = started.map_err(|cause| cannot_start(words[0].as_ref(), cause))?;
    watch(group, limit, most_bytes).map_err(|cause| failed("follow the solution", cause))
}

fn cannot_start(program: &Path, cause: io::Error) -> Error {
    let name = program.display().to_string();
    let advice = match cause.kind() {
        ErrorKind::NotFound if program.is_file() && program.components().count() == 1 => {
            format!("for the file in this folder, write ./{name}")
        }
        ErrorKind::NotFound if name.contains(' ') => {
            "no shell reads the command, so give its words without quotes".into()
        }
        ErrorKind::NotFound if !program.exists() => "check its name".into(),
        _ => "compile it first, or name its interpreter before it, such as python3".into(),
    };
    Error::new(format!("can't start {name}: {cause}; {advice}"))
}

pub fn failed(task: &str, cause: io::Error) -> Error {
    Error::new(format!("can't {task}: {cause}"))
}

/// As on a judge, the input is a file. Some solutions ask for its size or map it, and some never read it.
fn as_file(input: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// Nobody waits for the thread, since a process that left the group may hold the pipe open.
fn forward(
    mut pipe: impl Read + Send + 'static,
    chunk: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    let copy = move || {
        let mut buffer = [0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) if sender.send(chunk(buffer[..count].to_vec())).is_ok() => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    };
    thread::Builder::new().spawn(copy).map(drop)
}

/// Collects the output until the program has ended and its pipes are empty, or it passes a limit.
fn watch(mut group: ProcessGroup, time_limit: Duration, most_bytes: usize) -> io::Result<Run> {
    let (sender, chunks) = mpsc::sync_channel(4);
    if let (Some(stdout), Some(stderr)) = (group.0.stdout.take(), group.0.stderr.take()) {
        forward(stdout, Chunk::Stdout, sender.clone())?;
        forward(stderr, Chunk::Stderr, sender)?;
    }
    let mut run = Run {
        ending: Ending::OutOfTime,
        time: Duration::ZERO,
        stdout: Vec::new(),
        stderr: Vec::new(),
    };
    let (mut last_check, mut pause) = (Instant::now(), TICK / 256);
    while run.time <= time_limit {
        if let (Ending::OutOfTime, Some(status)) = (run.ending, group.0.try_wait()?) {
            run.ending = Ending::Exited(status);
            // Its child processes would keep the pipes open.
            group.end();
        }
        match chunks.recv_timeout(TICK) {
            Ok(Chunk::Stdout(bytes)) => run.stdout.extend(bytes),
            Ok(Chunk::Stderr(bytes)) => {
                run.stderr.extend(bytes);
                run.stderr
                    .drain(..run.stderr.len().saturating_sub(BYTES_KEPT));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(_) if matches!(run.ending, Ending::Exited(_)) => break,
            Err(_) => {
                thread::sleep(pause);
                pause = TICK.min(pause * 2);
            }
        }
        if run.stdout.len() > most_bytes {
            run.stdout.truncate(BYTES_KEPT);
            run.ending = Ending::TooMuchOutput;
            break;
        }
        let now = Instant::now();
        run.time += LONGEST_GAP.min(now - std::mem::replace(&mut last_check, now));
    }
    Ok(run)
}
