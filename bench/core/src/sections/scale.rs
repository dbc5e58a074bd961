//! Time and peak memory as maps grow, each measured in a process of its own.

use std::process::{Command, Stdio};

use super::probe::{COMPARED_UP_TO, QUERIES, Reading};
use crate::Result;
use crate::options::Options;
use crate::table::{Table, figure};

pub fn run(options: &Options) -> Result<()> {
    let sides: &[usize] = match options.quick {
        true => &[256, 512],
        false => &[256, 1024, 4096, 8192, 16384],
    };
    let mut columns = vec!["query".to_owned()];
    columns.extend(sides.iter().map(|side| format!("{side}²")));
    let mut time_table = Table::new(
        "Time by size",
        &format!(
            "Milliseconds (ns per cell of the map) for the first query of a new process, on one \
             thread, so with the page faults of its scratch space and output. Plain maps are \
             cities and cost maps smooth terrain; routes run corner to corner. Answers are \
             compared with the textbook's up to {COMPARED_UP_TO}². At every size, distance \
             fields are checked against their neighbours at sampled cells."
        ),
        &columns,
    );
    let mut memory_rows = Vec::new();
    for &(query, _) in QUERIES.iter().filter(|(query, _)| options.wants(query)) {
        let (mut times, mut memory) = (vec![query.to_owned()], vec![query.to_owned()]);
        for &side in sides {
            let Reading { seconds, bytes } = probe(query, side)?;
            let cells = (side * side) as f64;
            let (millis, nanos) = (figure(seconds * 1e3), figure(seconds * 1e9 / cells));
            times.push(format!("{millis} ({nanos})"));
            memory.push(bytes.map_or("n/a".to_owned(), |bytes| figure(bytes / cells)));
        }
        time_table.row(&times);
        memory_rows.push(memory);
    }
    let mut memory_table = Table::new(
        "Peak memory by size",
        "Bytes per cell: the growth of peak resident memory over the same runs, grid and output \
         included. On the smallest maps, the program's own code is much of it. Linux only.",
        &columns,
    );
    memory_rows.iter().for_each(|row| memory_table.row(row));
    Ok(())
}

fn probe(query: &str, side: usize) -> Result<Reading> {
    let child = Command::new(std::env::current_exe()?)
        .args(["--probe", query, &side.to_string()])
        .stderr(Stdio::inherit())
        .output()?;
    let reading = Reading::parse(&String::from_utf8_lossy(&child.stdout));
    let reading = reading.filter(|_| child.status.success());
    Ok(reading.ok_or(format!("{query} at {side}² failed ({})", child.status))?)
}
