//! What the page of a check holds.

use gridwave::{Egress, Moves};
use gridwave_formats::Result;

use super::EgressAnswer;
use crate::crowd::loss_table;
use crate::options::Outside;
use crate::page::{Page, Table, figures, inputs};
use crate::text::{measured, rounded, tenths};
use crate::{Answer, HasCrowd, Progress, Style};

const LIMITS: [&str; 2] = [
    "There is no fire and no smoke",
    "Furniture counts only where it is drawn as a wall, and doors only as gaps",
];

impl EgressAnswer<'_> {
    pub(super) fn contents(&self, style: &Style, progress: Progress) -> Result<Page> {
        let losses = loss_table(self.map(), self.check.without(), false);
        let mut page = Page {
            title: "Travel distance and clearing time".into(),
            passed: self.check.passed(),
            findings: self.findings(),
            tables: vec![self.exit_table(), losses],
            figures: figures(self, "The way to the nearest exit", false, style, progress)?,
            inputs: self.inputs(),
            assumptions: self.assumptions(),
            limits: LIMITS.map(String::from).into(),
        };
        match self.crowd() {
            Some(crowd) => crowd.add_to(&mut page, progress)?,
            None => page
                .limits
                .push("There are no people, and so no queues".into()),
        }
        page.tables.extend([self.floor_table(), self.room_table()]);
        Ok(page)
    }

    fn exit_table(&self) -> Table {
        let rows = self.check.exits().iter().enumerate().map(|(index, load)| {
            let [floor, cell] = self.map().columns_of(load.exit().cell());
            [
                ("Exit", Some((index + 1).to_string())),
                ("Floor", floor),
                ("Cell", cell),
                ("Width (m)", Some(measured(load.exit().width()))),
                ("Serves (m²)", Some(measured(load.area()))),
                ("Longest way (m)", Some(measured(load.farthest()))),
                ("People", load.people().map(measured)),
                ("Clear after (s)", load.time().map(tenths)),
            ]
        });
        Table::new("Exits", rows)
    }

    fn floor_table(&self) -> Table {
        let (field, limit) = (self.check.field(), self.request.options.max_travel);
        let (grid, (height, width)) = (field.grid(), field.grid().cell_size());
        let area = |cells: usize| measured(cells as f64 * height * width);
        let layers = 0..if grid.is_stack() { grid.layers() } else { 0 };
        let rows = layers.map(|layer| {
            let rows = layer * grid.layer_rows()..(layer + 1) * grid.layer_rows();
            let cells = rows.flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
            let is_outside =
                |&cell: &_| self.map().grid.is_open(cell) && !self.check.inside().is_open(cell);
            let outside = cells.clone().filter(is_outside).count();
            let counted = cells.filter(|&cell| grid.is_open(cell));
            let ways = counted.clone().filter_map(|cell| field.get(cell));
            let over = |limit: f64| {
                ways.clone()
                    .filter(|&way| way > limit * (1.0 + 1e-9))
                    .count()
            };
            let (counted, longest) = (counted.count(), ways.clone().reduce(f64::max));
            [
                ("Floor", self.map().floor_name(layer)),
                ("Outside (m²)", Some(area(outside))),
                ("Counted (m²)", Some(area(counted))),
                ("Sealed (m²)", Some(area(counted - ways.clone().count()))),
                (
                    "Longest way (m)",
                    Some(longest.map_or("none".into(), measured)),
                ),
                ("Over the limit (m²)", limit.map(over).map(area)),
            ]
        });
        Table::new("Floors", rows)
    }

    fn room_table(&self) -> Table {
        let rows = Vec::from_iter(self.sealed_rooms()).into_iter().map(|room| {
            let [floor, cell] = self.map().columns_of(room.cell());
            [
                ("Floor", floor),
                ("Cell", cell),
                ("Area (m²)", Some(measured(room.area()))),
                (
                    "Fails the check",
                    self.check
                        .passed()
                        .map(|_| if room.fails() { "yes" } else { "no" }.into()),
                ),
            ]
        });
        Table::new("Sealed rooms", rows)
    }

    fn inputs(&self) -> Vec<(&'static str, String)> {
        let request = self.request;
        let in_unit = |value: f64, unit: &str| format!("{} {unit}", rounded(value));
        let mut inputs = inputs(self.map(), &request.options, " m");
        inputs.extend(
            request
                .options
                .max_travel
                .map(|limit| ("Longest way allowed", in_unit(limit, "m"))),
        );
        inputs.push((
            "Narrowest opening",
            in_unit(request.options.min_gap.unwrap_or(Egress::MIN_GAP), "m"),
        ));
        inputs.push((
            "Speed",
            in_unit(request.options.speed.unwrap_or(Egress::SPEED), "m/s"),
        ));
        inputs.push(("Delay", in_unit(request.options.delay.unwrap_or(0.0), "s")));
        inputs.extend((request.people.as_ref()).map(|people| ("People", people.describe())));
        inputs
    }

    fn assumptions(&self) -> Vec<String> {
        let distance = match self.request.options.moves == Some(Moves::ANY) {
            true => {
                "Distances are walked around the walls, at any angle. Beyond 20 cells they are up to about 2% too long among rooms, and more among clutter. A stair counts with its given length"
            }
            false => {
                "Distances are walked around the walls by the grid's moves, so a slanted way is too long: by up to 41% with 4 moves, 8.2% with 8 and 2.8% with 16. A stair counts with its given length"
            }
        };
        let counted = match self.request.options.outside {
            Some(Outside::None) => {
                "Every open cell is counted, but for those that the walker does not fit in"
            }
            _ => {
                "What the edge of the drawing reaches without crossing an exit is outside, and is not counted. Nor are the cells that the walker does not fit in"
            }
        };
        let sealed = match self.request.options.sealed {
            Some(true) => {
                "A room that is drawn with no way out is taken for a shaft, and fails the check only if it has people or a stair"
            }
            _ => {
                "A part with no way out fails the check, unless it is drawn smaller than 1 m² and has no people and no stair"
            }
        };
        [distance, counted, sealed].map(String::from).into()
    }
}
