//! Markdown tables, printed a row at a time.

use crate::timing::Times;

/// A table whose heading appears with its first row, so that `--only` leaves no empty ones.
pub struct Table {
    heading: Option<String>,
}

impl Table {
    pub fn new(title: &str, method: &str, columns: &[impl AsRef<str>]) -> Self {
        let rule = " ---: |".repeat(columns.len() - 1);
        let columns = line(columns);
        Self {
            heading: Some(format!(
                "\n### {title}\n\n{method}\n\n{columns}\n| --- |{rule}"
            )),
        }
    }

    pub fn row(&mut self, cells: &[String]) {
        if let Some(heading) = self.heading.take() {
            println!("{heading}");
        }
        println!("{}", line(cells));
    }
}

fn line(cells: &[impl AsRef<str>]) -> String {
    let escaped = cells.iter().map(|cell| cell.as_ref().replace('|', "\\|"));
    format!("| {} |", escaped.collect::<Vec<_>>().join(" | "))
}

#[derive(Clone, Copy)]
pub enum Unit {
    NanosPerCell,
    MicrosPerRoute,
}

/// The usual table: both times and their ratio.
pub struct Comparison {
    table: Table,
    per_second: f64,
}

impl Comparison {
    pub fn new(title: &str, method: &str, rivals: [&str; 2], unit: Unit) -> Self {
        let (label, per_second) = match unit {
            Unit::NanosPerCell => ("ns/cell", 1e9),
            Unit::MicrosPerRoute => ("µs/route", 1e6),
        };
        let [baseline, ours] = rivals.map(|rival| format!("{rival}, {label}"));
        let columns = ["case", &baseline, &ours, "ratio"];
        Self {
            table: Table::new(title, method, &columns),
            per_second,
        }
    }

    pub fn row(&mut self, name: &str, times: Times) {
        self.table.row(&[
            name.to_owned(),
            figure(times.baseline * self.per_second),
            figure(times.ours * self.per_second),
            format!("{}×", figure(times.ratio())),
        ]);
    }

    pub fn mean(&mut self, of: &str, rows: &[Times]) {
        if rows.len() > 1 {
            let name = format!("**geometric mean of {} {of}**", rows.len());
            self.row(&name, Times::geometric_mean(rows));
        }
    }
}

/// A number to about three figures.
pub fn figure(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
