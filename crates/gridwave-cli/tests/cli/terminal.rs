//! What a terminal gets that a pipe doesn't.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};

use crate::{Folder, PROGRAM};

const COLUMNS: u16 = 60;
const LINES: u16 = 20;

/// A command whose output and errors go to a new terminal, and the end that reads them.
fn on_terminal(folder: &Folder, args: &str) -> (Command, File) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = pty::openpt(flags).unwrap();
    pty::unlockpt(&screen).unwrap();
    termios::tcsetwinsize(
        &screen,
        Winsize {
            ws_row: LINES,
            ws_col: COLUMNS,
            ws_xpixel: 0,
            ws_ypixel: 0,
        },
    )
    .unwrap();
    let device = File::from(pty::ioctl_tiocgptpeer(&screen, flags).unwrap());
    let mut command = Command::new(PROGRAM);
    command
        .args(args.split(' '))
        .current_dir(folder.path(""))
        .env_remove("NO_COLOR")
        .env("TERM", "xterm-256color");
    command.stdout(device.try_clone().unwrap()).stderr(device);
    (command, screen.into())
}

fn shown(folder: &Folder, args: &str, no_color: &str) -> String {
    let (mut command, mut screen) = on_terminal(folder, args);
    let mut child = command.env("NO_COLOR", no_color).spawn().unwrap();
    drop(command);
    let mut bytes = Vec::new();
    // A terminal that nobody holds any more ends with an error.
    screen.read_to_end(&mut bytes).unwrap_err();
    assert!(child.wait().unwrap().success(), "{args}");
    // On a slow machine a progress bar comes first, and is erased.
    String::from_utf8(bytes)
        .unwrap()
        .rsplit("\x1b[2K")
        .next()
        .unwrap()
        .replace('\r', "")
}

const COMMANDS: [&str; 5] = [
    "distance map --to G --wall F --wall S",
    "route map --wall F",
    "escape map",
    "escape map --everyone",
    "info map",
];

#[test]
fn colour_is_for_terminals_that_want_it() {
    let folder = Folder::new().with("map", "F....\n..S.G\n");
    for args in COMMANDS {
        assert!(shown(&folder, args, "").contains("\x1b["), "{args}");
        assert!(!shown(&folder, args, "1").contains('\x1b'), "{args}");
        let piped = folder.run(args);
        assert!(
            !piped.exits(0).contains('\x1b') && piped.stderr.is_empty(),
            "{piped:?}"
        );
    }
    assert_eq!(
        shown(&folder, "route map --wall F --json", ""),
        folder.run("route map --wall F --json").exits(0)
    );
}

#[test]
fn a_field_that_fits_is_a_table() {
    let folder = Folder::new().with("map", "G.#.\n..#.\n");
    assert_eq!(
        shown(&folder, "distance map --cell-size 5", "1"),
        " 0  5  #  -\n 5 10  #  -\n"
    );
}

#[test]
fn a_map_that_does_not_fit_is_scaled() {
    let row = |first: &str| format!("{first:.<300}\n");
    let folder = Folder::new().with(
        "map",
        row("F") + &row("").repeat(100) + &row("S") + &row("").repeat(30) + &row("G"),
    );
    for args in COMMANDS {
        let text = shown(&folder, args, "1");
        assert!(
            (8..usize::from(LINES)).contains(&text.lines().count()),
            "{args}\n{text}"
        );
        assert!(
            text.lines()
                .skip(1)
                .all(|line| line.chars().count() <= COLUMNS.into()),
            "{args}\n{text}"
        );
    }
}

#[test]
fn long_work_shows_progress_until_it_ends() {
    // Reading a map from a pipe lasts as long as this test likes.
    let (mut command, mut screen) = on_terminal(&Folder::new(), "info /dev/stdin --json");
    let mut child = command
        .current_dir("/")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    drop(command);
    let mut bytes = Vec::new();
    while !bytes.ends_with(b"Reading") {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        bytes.extend(byte);
    }
    child.stdin.take().unwrap().write_all(b"..#\n").unwrap();
    screen.read_to_end(&mut bytes).unwrap_err();
    assert!(child.wait().unwrap().success());
    let text = String::from_utf8(bytes).unwrap();
    assert!(
        text.rsplit_once("\x1b[2K")
            .unwrap()
            .1
            .starts_with("{\"schema\""),
        "{text:?}"
    );
}
