//! A map by itself: its description and its picture.

use std::path::Path;

use gridwave::{Grid, Moves};
use gridwave_io::{Format, Georef, Marker, Result, Summary, bail};
use gridwave_picture::Picture;
use serde::Serialize;

use crate::json::Number;
use crate::text::{counted, rounded};
use crate::{Answer, Basemap, Locator, Medium, Progress};

/// The markers of a character map, each with its name.
pub const MARKERS: [(Marker, &str); 3] = [
    (Marker::Start, "start"),
    (Marker::Goal, "goal"),
    (Marker::Fire, "fire"),
];

pub struct MapAnswer<'a> {
    pub map: &'a Basemap,
    /// The map as the walker sees it.
    pub walkable: &'a Grid,
}

impl Answer for MapAnswer<'_> {
    fn map(&self) -> &Basemap {
        self.map
    }

    fn draw(&self, medium: Medium, progress: Progress) -> Result<Vec<u8>> {
        medium.render(
            Picture::map(&self.map.grid).clearance(self.walkable),
            progress,
        )
    }

    fn save_data(&self, _path: &Path, _progress: Progress) -> Result<()> {
        bail!(
            Option,
            "a map is saved only as a picture; end the name in .png or .gif"
        )
    }
}

/// What a map holds. The counts are null for one whose reading is ambiguous.
#[derive(Default, Serialize)]
pub struct MapReport {
    format: &'static str,
    rows: usize,
    cols: usize,
    open: Option<usize>,
    walls: Option<usize>,
    cell_size: [Number; 2],
    regions: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extent: Option<[Number; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<ValueCount>>,
    /// The same for people: lines of a label and what it says.
    #[serde(skip)]
    pub facts: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct ValueCount {
    value: Number,
    cells: usize,
}

impl MapReport {
    /// Describes a map as the walker sees it, with its regions under these moves.
    pub fn of(locator: &Locator, moves: Moves, move_count: u64) -> Result<Self> {
        let (map, grid) = (&locator.map, &locator.walkable);
        let (rows, cols) = (grid.rows(), grid.cols());
        let mut report = Self::outline(map.format(), (rows, cols), grid.cell_size(), map.georef());
        let (open, regions) = (grid.open_count(), grid.regions(moves)?);
        let walls = rows * cols - open;
        (report.open, report.walls, report.regions) = (Some(open), Some(walls), Some(regions));
        let facts = &mut report.facts;
        facts.push(("open", open.to_string()));
        facts.push(("walls", walls.to_string()));
        facts.push(("regions", format!("{regions}, with {move_count} moves")));
        facts.extend(cost_range(grid).map(|range| ("costs", span(range))));
        for (marker, label) in MARKERS {
            match map.marked(marker)?.as_slice() {
                [] => {}
                [cell] => facts.push((label, format!("{cell:?}"))),
                [first, rest @ ..] => {
                    facts.push((label, format!("{first:?} and {} more", rest.len())))
                }
            }
        }
        Ok(report)
    }

    /// Lists the values of a map whose walls are not known.
    pub fn of_ambiguous(map: &Summary) -> Self {
        let shape = (map.rows, map.cols);
        let mut report = Self::outline(map.format, shape, map.cell_size, map.georef.as_ref());
        let (facts, values) = (&mut report.facts, report.values.insert(Vec::new()));
        facts.extend(map.range.map(|range| ("values", span(range))));
        for &(value, cells) in &map.values {
            facts.push(("", format!("{value} in {}", counted(cells, "cell"))));
            let value = Number(value);
            values.push(ValueCount { value, cells });
        }
        facts.extend(map.more_values.then(|| ("", "and others".into())));
        facts.extend((map.no_data > 0).then(|| ("no data", counted(map.no_data, "cell"))));
        report
    }

    /// What is known of a map however its values are read.
    fn outline(
        format: Format,
        (rows, cols): (usize, usize),
        (height, width): (f64, f64),
        georef: Option<&Georef>,
    ) -> Self {
        let size = format!("{}, {}", counted(rows, "row"), counted(cols, "column"));
        let sides = match [height, width].map(rounded) {
            [height, width] if height == width => height,
            [height, width] => format!("{height} high, {width} wide"),
        };
        let mut facts = vec![
            ("format", format.to_string()),
            ("size", size),
            ("cell size", sides),
        ];
        let extent = georef.map(Georef::extent);
        if let Some([left, bottom, right, top]) = extent {
            let (across, up) = (span((left, right)), span((bottom, top)));
            facts.push(("extent", format!("x {across}, y {up}")));
        }
        MapReport {
            format: format.name(),
            rows,
            cols,
            cell_size: [height, width].map(Number),
            extent: extent.map(|edges| edges.map(Number)),
            facts,
            ..MapReport::default()
        }
    }
}

fn span((least, most): (f64, f64)) -> String {
    format!("{} to {}", rounded(least), rounded(most))
}

fn cost_range(grid: &Grid) -> Option<(f64, f64)> {
    let rows = 0..grid.has_costs().then(|| grid.rows())?;
    let costs = rows.flat_map(|row| (0..grid.cols()).filter_map(move |col| grid.cost((row, col))));
    let ranges = costs.map(|cost| (cost, cost));
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
