//! Under any memory cap, a command answers or says that memory ran out. It never aborts.

use crate::{Folder, Run};

/// `GRIDWAVE_CAP_STEP` sets a finer step, in KiB.
const STEP: usize = 1500;

fn capped(folder: &Folder, kibibytes: usize, args: &str) -> Run {
    folder.shell(&format!(
        "ulimit -c 0; ulimit -v {kibibytes}; exec \"$0\" {args}"
    ))
}

/// Raises the cap until the command answers, from one at which the program can just start.
fn sweep(commands: &[&str]) {
    let side = 300;
    let row = |symbol: &str| symbol.repeat(side) + "\n";
    let (open, wall) = (row("."), format!("..{}\n", "#".repeat(side - 2)));
    let floor = format!(
        "S{}{wall}{}F{}",
        &open[1..],
        open.repeat(side - 3),
        &open[1..]
    );
    let folder = Folder::new()
        .with("map.txt", floor.replacen(".\n", "E\n", 1))
        .with(
            "costs.csv",
            format!("{}2\n", "1,".repeat(side - 1)).repeat(side),
        )
        .with(
            "a.scen",
            format!("0 map.txt {side} {side} 0 0 9 9 1\n").repeat(4),
        )
        .with(
            "2206.txt",
            format!("{side} {side}\n{}", row("0").repeat(side)),
        );
    let step = std::env::var("GRIDWAVE_CAP_STEP").map_or(STEP, |step| step.parse().unwrap());
    let mut caps = (4000..400_000).step_by(250);
    let least = caps.find(|&cap| capped(&folder, cap, "--help").status == Some(0));
    for args in commands {
        let (expected, mut refusals) = (folder.run(args), 0);
        assert!(matches!(expected.status, Some(0 | 1)), "{expected:?}");
        for cap in (least.unwrap() + 500..).step_by(step) {
            let run = capped(&folder, cap, args);
            if run.status == expected.status {
                assert_eq!(run.stdout, expected.stdout, "{}", run.args);
                break;
            }
            assert!(
                run.status == Some(2) && run.stderr.contains("memory") && cap < 400_000,
                "{run:?}"
            );
            refusals += 1;
        }
        assert!(refusals > 0, "no cap was tight enough for {args}");
    }
}

#[test]
fn distance_and_its_outputs() {
    sweep(&[
        "distance map.txt",
        "distance map.txt --to . --json",
        "distance costs.csv --to border --moves 8 -o a.npy -o a.csv -o a.txt -o a.asc -o a.tif",
        "distance map.txt --nearest a.tif --directions b.tif --json",
        "distance map.txt --limit 99 -o a.png",
        "distance map.txt -o a.gif",
    ]);
}

#[test]
fn route_and_its_outputs() {
    sweep(&[
        "route map.txt --clearance 0.5",
        "route map.txt --to 99,99 --breaks 2 --tradeoff --json -o a.npy -o a.csv -o a.txt",
        "route map.txt -o a.png -o a.gif",
    ]);
}

#[test]
fn escape_and_its_outputs() {
    sweep(&[
        "escape map.txt --safest",
        "escape map.txt --everyone --arrival costs.csv",
        "escape map.txt --infinity 1e6 -o a.tif -o a.png",
        "escape map.txt --exit 0,3 -o a.gif",
    ]);
}

#[test]
fn the_other_commands() {
    sweep(&[
        "info costs.csv -o a.png",
        "info map.txt --json -o a.gif",
        "scen a.scen -o a.csv",
        "judge 2206 2206.txt",
    ]);
}
