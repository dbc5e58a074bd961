//! Files and pipes: what is written, and what is never harmed.

use std::fs;

use crate::{Folder, lines};

fn hall() -> Folder {
    Folder::new().with("hall.txt", "F..S.E\n#####.\n")
}

#[test]
fn distance_writes_fields_that_read_back() {
    let folder = Folder::new().with("row.txt", ".....\n");
    let command = "distance row.txt --to 0,4=1.5 --to 0,0=1 --nearest near.txt --directions way.txt -o f.txt -o f.npy -o f.csv -o f.asc -o f.tif";
    folder
        .run(command)
        .prints("Reached 5 of 5 open cells with 4 moves, the farthest at 3");
    assert_eq!(folder.read("f.txt"), lines("1 2 3 2.5 1.5"));
    assert_eq!(folder.read("near.txt"), lines("1 1 1 0 0"));
    assert_eq!(folder.read("way.txt"), lines("0 16 16 1 0"));
    for name in ["f.npy", "f.csv", "f.asc", "f.tif"] {
        folder
            .run(&format!("distance {name} --from 0,0 --cost-model enter"))
            .prints("0 2 5 7.5 9");
    }
}

#[test]
fn route_writes_its_cells_and_escape_the_slack() {
    let folder = hall();
    folder
        .run("route hall.txt -o route.csv")
        .prints("Route from (0, 3) to (0, 5): cost 2 in 2 steps, with 4 moves");
    assert_eq!(folder.read("route.csv"), lines("row,col/0,3/0,4/0,5"));
    assert_eq!(
        folder.run("escape hall.txt -o slack.txt --json").json(0)["slack"],
        3
    );
    assert_eq!(folder.read("slack.txt"), lines("0 1 2 3 4 5/# # # # # 4"));
}

#[test]
fn every_map_command_draws_pictures() {
    for command in ["distance", "route", "escape", "escape --everyone", "info"] {
        let folder = hall();
        folder
            .run(&format!("{command} hall.txt -o a.png -o a.gif"))
            .exits(0);
        assert!(
            fs::read(folder.path("a.png"))
                .unwrap()
                .starts_with(b"\x89PNG"),
            "{command}"
        );
        assert!(
            fs::read(folder.path("a.gif")).unwrap().starts_with(b"GIF8"),
            "{command}"
        );
    }
}

#[test]
fn a_bad_output_is_refused_before_the_map_is_read() {
    let folder = Folder::new().with("bad.txt", "S..\n.\n..G\n");
    fs::create_dir(folder.path("folder.csv")).unwrap();
    let cases: [(&str, &[&str]); 7] = [
        (
            "distance -o good.npy -o field.xyz",
            &["-o field.xyz", ".npy"],
        ),
        ("distance --nearest near.geojson", &["--nearest", ".npy"]),
        (
            "distance -o a.npy --directions ./a.npy",
            &["--directions", "already"],
        ),
        ("route -o route.tif", &["route.tif", ".csv"]),
        ("escape -o absent/slack.npy", &["absent"]),
        ("escape -o folder.csv", &["folder.csv"]),
        ("info -o map.npy", &[".png"]),
    ];
    for (args, parts) in cases {
        folder.run(&format!("{args} bad.txt")).refuses(parts);
    }
    assert_eq!(folder.names(), ["bad.txt", "folder.csv"]);
}

#[test]
#[cfg(unix)]
fn an_input_is_never_overwritten() {
    let folder = hall()
        .with("doors.txt", "0,5\n")
        .with("smoke.csv", "9,9,9,9,9,9\n".repeat(2));
    std::os::unix::fs::symlink("hall.txt", folder.path("link.txt")).unwrap();
    let contents = || {
        folder
            .names()
            .iter()
            .map(|name| folder.read(name))
            .collect::<Vec<_>>()
    };
    let before = contents();
    for args in [
        "escape hall.txt -o ./hall.txt",
        "escape hall.txt -o link.txt",
        "escape - -o hall.txt < hall.txt",
        "escape hall.txt -o first.csv --exit @doors.txt -o doors.txt",
        "escape hall.txt --arrival smoke.csv -o smoke.csv",
        "distance hall.txt --to @doors.txt --nearest doors.txt",
    ] {
        folder.shell(&format!("\"$0\" {args}")).refuses(&["input"]);
        assert_eq!(contents(), before, "{args}");
    }
}

#[cfg(unix)]
fn large_map() -> Folder {
    Folder::new().with("open.txt", (".".repeat(500) + "\n").repeat(500))
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_or_killed_write_leaves_the_earlier_file_and_no_litter() {
    let folder = large_map().with("field.csv", "earlier");
    let write = "ulimit -c 0; ulimit -f 16; exec \"$0\" distance open.txt --to 0,0 -o field.csv";
    // Passing the size limit kills the process part-way, or fails the write if the signal is ignored.
    assert_eq!(folder.shell(write).status, None);
    folder
        .shell(&format!("trap '' XFSZ; {write}"))
        .refuses(&["field.csv"]);
    assert_eq!(folder.read("field.csv"), "earlier");
    assert_eq!(folder.names(), ["field.csv", "open.txt"]);
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_ends_quietly_with_the_status_of_the_answer() {
    let folder = large_map()
        .with("input", "1 2\n2 1\n")
        .with("walled.txt", "S#G\n");
    let cases = [
        ("distance open.txt --to 0,0", 0),
        ("route open.txt --from 0,0 --to 499,499", 0),
        ("route walled.txt --json", 1),
        ("escape open.txt --everyone", 0),
        ("judge 14940 input", 0),
        ("info open.txt", 0),
        ("completions bash", 0),
        ("--help", 0),
    ];
    for (args, status) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(crate::PROGRAM);
        let output = command
            .args(args.split(' '))
            .current_dir(folder.path(""))
            .stdout(writer)
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), output.stderr.as_slice()),
            (Some(status), &b""[..]),
            "{args}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    hall()
        .shell("\"$0\" escape hall.txt > /dev/full")
        .refuses(&["standard output"]);
}

#[test]
#[cfg(unix)]
fn an_output_that_links_or_its_name_would_lose_is_refused_before_the_map_is_read() {
    let folder = Folder::new().with("bad.txt", "S..\n.\n..G\n");
    for (link, target) in [
        ("l.csv", "t.csv"),
        ("m.csv", "here/l.csv"),
        ("here", "."),
        ("loop.csv", "loop.csv"),
        ("lost.csv", "absent/t.csv"),
    ] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let (before, long) = (folder.names(), "n".repeat(300) + ".csv");
    for (args, told) in [
        ("l.csv --nearest t.csv", "already"),
        ("t.csv --directions m.csv", "already"),
        ("loop.csv", "can't write loop.csv"),
        ("lost.csv", "folder doesn't exist"),
        ("t.csv/", "names a folder"),
        ("bad.txt/t.csv", "can't write bad.txt/t.csv"),
        (&long, "too long"),
    ] {
        folder
            .run(&format!("distance bad.txt -o {args}"))
            .refuses(&[told]);
    }
    assert_eq!(folder.names(), before);
}

#[test]
fn a_prj_that_cannot_be_written_is_refused_before_any_output() {
    let folder = Folder::new()
        .with(
            "in.asc",
            "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1\n",
        )
        .with("in.prj", "LOCAL_CS[\"site\"]");
    fs::create_dir(folder.path("out.prj")).unwrap();
    folder
        .run("distance in.asc --to 0,0 -o a.csv -o out.asc")
        .refuses(&["out.prj"]);
    assert_eq!(folder.names(), ["in.asc", "in.prj", "out.prj"]);
}

#[test]
fn side_files_of_an_earlier_raster_are_deleted_with_it() {
    let stale = ["a.tif.ovr", "a.tif.aux.xml", "a.tif.msk", "a.asc.aux.xml"];
    let folder = stale
        .iter()
        .fold(hall(), |folder, name| folder.with(name, "old"));
    let run = folder.run("escape hall.txt -o a.tif -o a.asc");
    run.exits(0);
    for name in stale {
        assert!(!folder.path(name).exists(), "{name}");
    }
    assert_eq!(folder.run("escape hall.txt -o b.tif -o a.csv").stderr, "");
}

#[test]
fn an_infinite_slack_may_have_a_finite_stand_in() {
    let folder = Folder::new().with("rooms.txt", "F.E#.#.E\n");
    let run = |args| folder.run(&format!("escape rooms.txt --everyone {args}"));
    run("--infinity 99 -o a.txt -o a.png").exits(0);
    assert_eq!(folder.read("a.txt"), lines("0 1 2 # -99 # 99 99"));
    run("--infinity 2 -o b.txt").refuses(&["--infinity", "more than 2"]);
    run("--infinity 1e31 -o b.txt").refuses(&["--infinity", "1e30"]);
    run("--infinity 99 -o b.png").refuses(&["--infinity", "data"]);
}
