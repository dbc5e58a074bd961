//! What the page of an escape holds.

use gridwave::{Outcome, Slack, Walk};
use gridwave_formats::Result;

use super::{EscapeAnswer, Fate, Turnout};
use crate::crowd::loss_table;
use crate::page::{Page, Table, figures, inputs, lines};
use crate::text::{measured, rounded, tenths};
use crate::{Answer, HasCrowd, Population, Progress, Style};

impl EscapeAnswer<'_> {
    pub(super) fn contents(
        &self,
        slack: &Slack,
        style: &Style,
        progress: Progress,
    ) -> Result<Page> {
        let (hazard, options) = (self.request.hazard(), &self.request.options);
        let without = self.turnout.map_or(&[][..], |turnout| &turnout.without);
        let walker = self.outcome.filter(|_| !self.counts_everyone);
        let mut page = Page {
            title: format!("Escape ahead of the {hazard}"),
            passed: walker
                .map(Outcome::escaped)
                .or(self.turnout.map(Turnout::is_everyone_out)),
            findings: self.summaries(),
            tables: vec![
                self.exit_table(progress)?,
                loss_table(self.map(), without, true),
            ],
            figures: figures(
                self,
                "Time to spare for someone alone",
                options.joins_layers(),
                style,
                progress,
            )?,
            inputs: self.inputs(),
            assumptions: self.assumptions(),
            limits: vec![
                format!("Everyone knows where the {hazard} will be, and takes the best way"),
                format!(
                    "A cell is either clear or lost: there is no dose, and the {hazard} slows no one. A closed door does not hold it back"
                ),
            ],
        };
        match self.crowd() {
            Some(crowd) => crowd.add_to(&mut page, progress)?,
            None => page.limits.push("No one queues at a door or on a stair, is slowed by a crowd, turns back or needs help".into()),
        }
        page.tables.push(self.floor_table(slack));
        Ok(page)
    }

    fn exit_table(&self, progress: Progress) -> Result<Table> {
        let (request, grid) = (self.request, &self.map().grid);
        let exits = grid.group_exits(request.exits.as_deref().unwrap_or_default())?;
        let times = request.query(progress)?.fire_times()?;
        let time = |time: Option<f64>| {
            Some(
                match (time.unwrap_or(f64::INFINITY), request.options.until) {
                    (time, Some(until)) if time >= until => {
                        format!("not before {}", rounded(until))
                    }
                    (f64::INFINITY, _) => "never".into(),
                    (time, _) => measured(time),
                },
            )
        };
        let unit = self
            .map()
            .unit_of_lengths()
            .map(|unit| format!(" {unit}"))
            .unwrap_or_default();
        let crowd = self.turnout.and_then(|turnout| turnout.crowd.as_ref());
        let used = |index: usize| crowd?.exits().get(index);
        let rows = exits.iter().enumerate().map(|(index, exit)| {
            let [floor, cell] = self.map().columns_of(exit.cell());
            let times = exit
                .cells()
                .iter()
                .map(|(row, col)| times[row * grid.cols() + col]);
            let is_taken = |end| {
                if exit.cells().contains(end) {
                    "yes"
                } else {
                    "no"
                }
                .into()
            };
            [
                ("Exit", Some((index + 1).to_string())),
                ("Floor", floor),
                ("Cell", cell),
                ("Width", Some(measured(exit.width()) + &unit)),
                ("First reached at", time(times.clone().reduce(f64::min))),
                ("Lost at", time(times.reduce(f64::max))),
                ("People", used(index).map(|used| measured(used.people))),
                ("Last out at", used(index).map(|used| tenths(used.time))),
                ("Taken by the walker", self.cells().last().map(is_taken)),
            ]
        });
        Ok(Table::new("Exits", rows))
    }

    fn floor_table(&self, slack: &Slack) -> Table {
        let grid = &self.map().grid;
        let (height, width) = grid.cell_size();
        let unit = self
            .map()
            .unit_of_lengths()
            .map(|unit| format!(" {unit}²"))
            .unwrap_or_default();
        let rows = (0..grid.layers()).map(|layer| {
            let mut cells = [0_usize; 3];
            for row in layer * grid.layer_rows()..(layer + 1) * grid.layer_rows() {
                let fates = (0..grid.cols()).filter_map(|col| Fate::of(slack, (row, col)));
                fates.for_each(|fate| cells[fate as usize] += 1);
            }
            let [safe, trapped, sealed] =
                cells.map(|cells| Some(measured(cells as f64 * height * width) + &unit));
            [
                ("Floor", self.map().floor_name(layer)),
                ("Safe", safe),
                ("Trapped", trapped),
                ("Sealed", sealed),
            ]
        });
        Table::new("Areas, for someone alone", rows)
    }

    fn inputs(&self) -> Vec<(&'static str, String)> {
        let (request, shape) = (self.request, self.map().shape());
        let fires = request.fires.iter().enumerate().map(|(index, &cell)| {
            let time = request
                .fire_times
                .as_ref()
                .map_or(0.0, |times| times[index]);
            format!("{:?}, at time {}", shape.position(cell), rounded(time))
        });
        let own_speed = request.options.walk.map_or(1.0, Walk::level_speed);
        let spreads = !request.fires.is_empty();
        let own = [
            (
                "Start",
                request
                    .start
                    .map(|cell| format!("{:?}", shape.position(cell))),
            ),
            (
                "Narrowest opening",
                Some(request.min_gap())
                    .filter(|&gap| gap > 0.0)
                    .map(rounded),
            ),
            (
                "Speed",
                Some(rounded(request.options.speed.unwrap_or(own_speed))),
            ),
            ("Delay", Some(rounded(request.options.delay.unwrap_or(0.0)))),
            (
                "Walls that may be broken",
                request.options.breaks.map(|most| most.to_string()),
            ),
            ("People", request.people.as_ref().map(Population::describe)),
            ("Hazard", Some(request.hazard().into())),
            ("It starts in", lines(fires)),
            (
                "Its speed",
                spreads.then(|| rounded(request.options.fire_speed.unwrap_or(1.0))),
            ),
            (
                "Its arrival",
                request
                    .arrival
                    .as_ref()
                    .map(|_| "given for each cell".into()),
            ),
            ("It is known until", request.options.until.map(rounded)),
        ];
        let own = own
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)));
        let unit = self.map().unit_of_lengths().map(|unit| format!(" {unit}"));
        inputs(self.map(), &request.options, &unit.unwrap_or_default())
            .into_iter()
            .chain(own)
            .collect()
    }

    fn assumptions(&self) -> Vec<String> {
        let (request, hazard) = (self.request, self.request.hazard());
        let assumptions = [
            (self.crowd().is_none(), "Lengths are in the unit of the cell size, and times in that of the speeds".into()),
            (true, format!("Someone may be in a cell only strictly before the {hazard}. A cell's slack is how long they may wait there and still get out")),
            (true, "A cell is safe if its slack is above the delay, trapped if it has a way out but not in time, and sealed if it has none".into()),
            (!request.fires.is_empty(), format!("The {hazard} spreads around the walls and along the stairs, at one speed")),
            (request.arrival.is_some(), "The times of arrival come from another model, and are taken as they are".into()),
            (request.options.until.is_some(), "Nothing is known past the last time, so every cell counts as reached by then".into()),
            (request.exits.is_none(), "There are no exits: a step off the map leads out".into()),
            (request.inside.is_some(), "What the edge of the drawing reaches without crossing an exit is outside, and is not counted".into()),
        ];
        assumptions
            .into_iter()
            .filter_map(|(holds, text)| holds.then_some(text))
            .collect()
    }
}
