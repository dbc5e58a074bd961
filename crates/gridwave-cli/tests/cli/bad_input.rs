//! Bad maps, places and options get status 2 and a message that says where.

use crate::{Folder, run};

#[test]
fn a_bad_map_is_named_with_its_line() {
    let folder = Folder::new()
        .with("short.txt", "S...\n..\n...G\n")
        .with("empty.txt", "");
    folder
        .run("route short.txt")
        .refuses(&["short.txt", "line 2"]);
    folder.run("route empty.txt").refuses(&["empty.txt"]);
    folder.run("route absent.txt").refuses(&["absent.txt"]);
    run("distance - --to 0,1", "0 1 1/1 1 1").refuses(&["standard input", "--wall", "--costs"]);
    run("info - --max-cells 3", "../..").refuses(&["--max-cells"]);
}

#[test]
fn a_bad_place_is_named_with_its_cell() {
    let cases: [(&str, &str, &[&str]); 14] = [
        ("route -", "..G", &["no start", "--from", "S or J"]),
        ("escape -", "..F", &["no start"]),
        ("route -", "S..", &["no goal", "--to"]),
        ("distance -", "...", &["no source", "--to"]),
        ("route -", "S.G/.j.", &["second start", "(0, 0)", "(1, 1)"]),
        ("escape - --from 0,0 --from 0,1", "...", &["--from"]),
        ("route - --from 0,1", ".#G", &["(0, 1)", "wall"]),
        ("route - --to 0,1", "S#.", &["(0, 1)", "wall"]),
        ("escape - --fire 0,1", "S#.", &["(0, 1)", "wall"]),
        ("escape - --exit 7,1", "S#.", &["--exit", "(7, 1)"]),
        ("distance - --to -1,0", "...", &["--to", "-1,0"]),
        ("distance - --to Q", "...", &["--to", "Q"]),
        ("distance - --to xy:1,1", "...", &["--to", "coordinates"]),
        (
            "route - --clearance 1",
            "#S..G",
            &["(0, 1)", "--clearance", "(0, 2) is open"],
        ),
    ];
    for (args, map, parts) in cases {
        run(args, map).refuses(parts);
    }
}

#[test]
fn a_blocked_place_in_a_list_is_named_with_its_line() {
    let folder = Folder::new()
        .with("hall.txt", "S..#..\n")
        .with("list.txt", "0,0\n\n0,2\n0,3\n");
    for (args, told) in [
        ("distance hall.txt --to @list.txt", "--to @list.txt: line 4"),
        (
            "escape hall.txt --fire @list.txt",
            "--fire @list.txt: line 4",
        ),
        (
            "route hall.txt --to 0,5 --to @list.txt --clearance 1",
            "--to @list.txt: line 3",
        ),
    ] {
        folder.run(args).refuses(&[told]);
    }
}

#[test]
fn a_nan_negative_or_absurd_value_names_its_option() {
    let options = [
        ("distance", "--limit"),
        ("distance", "--clearance"),
        ("distance", "--cell-size"),
        ("distance", "--threshold"),
        ("distance", "--max-cells"),
        ("distance", "--threads"),
        ("distance", "--moves"),
        ("distance --moves 8", "--diagonal"),
        ("route", "--breaks"),
        ("route", "--jumps"),
        ("route --breaks 1", "--break-cost"),
        ("escape", "--speed"),
        ("escape", "--fire-speed"),
        ("escape", "--delay"),
        ("escape", "--breaks"),
    ];
    for (command, flag) in options {
        for value in ["nan", "-1", "-1e-3", "-inf", "fast"] {
            run(&format!("{command} - {flag} {value}"), "S.G").refuses(&[flag]);
        }
        // A limit that is never met does no harm.
        if flag != "--limit" {
            run(&format!("{command} - {flag} 1e308"), "S.G").refuses(&[flag]);
        }
    }
    for flag in [
        "--speed",
        "--fire-speed",
        "--threads",
        "--cell-size",
        "--max-cells",
    ] {
        run(&format!("escape - {flag} 0"), "S.G").refuses(&[flag]);
    }
    run("distance - --to 0,0=nan", "...").refuses(&["--to"]);
}

#[test]
fn options_that_do_not_combine_are_named() {
    let cases: [(&str, &[&str]); 9] = [
        ("distance - --to 0,0 --from 0,1", &["--to", "--from"]),
        ("distance - --diagonal 1.5", &["--diagonal", "--moves to 8"]),
        ("distance - --corners one", &["--corners", "--moves to 8"]),
        (
            "distance - --moves 8 --diagonal 1.5 --cell-size 1,2",
            &["--diagonal"],
        ),
        ("route - --break-cost 1", &["--break-cost", "--breaks"]),
        (
            "route - --breaks 1 --clearance 1",
            &["--breaks", "--clearance"],
        ),
        (
            "escape - --breaks 1 --clearance 1",
            &["--breaks", "--clearance"],
        ),
        (
            "escape - --breaks 1 --fire-speed 2",
            &["--breaks", "--fire-speed"],
        ),
        ("escape - --everyone --safest", &["--everyone", "--safest"]),
    ];
    for (args, parts) in cases {
        run(args, "F.S.G").refuses(parts);
    }
    run("route - --from 0,0 --to 0,2 --breaks 1", "1 2 3").refuses(&["--break-cost"]);
    run("escape - --from 0,0 --breaks 1", "1 2 3").refuses(&["--breaks"]);
    let folder = Folder::new()
        .with("hall.txt", "S.E\n")
        .with("flood.csv", "9,9,9\n")
        .with("wide.csv", "9,9,9,9\n");
    folder
        .run("escape hall.txt --breaks 1 --arrival flood.csv")
        .refuses(&["--breaks", "--arrival"]);
    folder
        .run("escape hall.txt --arrival wide.csv")
        .refuses(&["--arrival", "wide.csv"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_larger_than_its_file_is_refused_under_a_memory_cap() {
    let cases = [
        (
            "info",
            "type octile\nheight 30000\nwidth 30000\nmap\n....\n",
        ),
        (
            "info",
            "ncols 30000\nnrows 30000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n",
        ),
        ("info", "P5 30000 30000 255\n...."),
        ("judge 4179", "30000 30000\nJ...\n"),
        ("judge 14940", "30000 1\n2\n"),
        (
            "judge 2206",
            "3000000000000000000 3000000000000000000\n00\n",
        ),
    ];
    for (command, input) in cases {
        let refused = Folder::new()
            .with("big", input)
            .shell(&format!("ulimit -v 1048576; \"$0\" {command} big"));
        refused.refuses(&["big", "30000"]);
        assert!(!refused.stderr.contains("memory"), "{refused:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_refused_allocation_is_an_error() {
    // The file fits under the cap, but a field of eight bytes to a cell does not.
    let image = [b"P5 4000 4000 255\n".as_slice(), &vec![255; 16_000_000]].concat();
    let folder = Folder::new().with("big.pgm", image);
    folder
        .shell("ulimit -v 120000; \"$0\" distance big.pgm --to 0,0 --moves 8 --json")
        .refuses(&["memory"]);
    folder
        .shell("ulimit -v 120000; tr '\\0' 1 < /dev/zero | \"$0\" judge 2206")
        .refuses(&["memory"]);
}

#[test]
fn no_argument_can_steer_the_terminal() {
    let evil = "a\u{1b}]0;x\u{7}\u{9b}2J\r\u{202e}z";
    let cases: [&[&str]; 9] = [
        &["@"],
        &["route", "@"],
        &["route", "-", "@"],
        &["route", "-", "--@"],
        &["route", "-", "--json=@"],
        &["route", "-", "--moves", "@"],
        &["route", "-", "--breaks", "@"],
        &["route", "-", "--to", "@"],
        &["route", "-", "-o", "@"],
    ];
    for args in cases {
        let mut command = std::process::Command::new(crate::PROGRAM);
        command.args(args.iter().map(|arg| arg.replace('@', evil)));
        // Without colours, clap would strip some of the escapes itself.
        command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
        let run = crate::Run::of(&args.join(" "), command.output().unwrap());
        run.refuses(&["a\\u{1b}]0;x"]);
        let steers = run.stderr.contains(['\u{7}', '\u{9b}', '\r', '\u{202e}']);
        assert!(!steers && !run.stderr.contains("\u{1b}]"), "{run:?}");
    }
}
