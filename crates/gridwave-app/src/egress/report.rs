//! A check's findings, as sentences.

use gridwave::{Cell, Room};

use super::EgressAnswer;
use crate::crowd::loss_lines;
use crate::people::{left_out, people};
use crate::text::{counted, measured, rounded, seconds};
use crate::{Answer, HasCrowd};

/// The most sealed rooms that one sentence names.
const MOST_NAMED: usize = 12;

impl<'a> EgressAnswer<'a> {
    /// The sealed parts that fail the check, or are large enough to be rooms, the largest first.
    pub(crate) fn sealed_rooms(&self) -> impl Iterator<Item = &'a Room> + use<'a> {
        let rooms = self.check.sealed_rooms().iter();
        rooms.filter(|room| room.fails() || room.area() >= Room::LEAST_AREA)
    }

    /// One sentence: pass or fail, or else the longest way. It never hides that some rooms have none.
    pub fn verdict(&self) -> String {
        let (check, limit) = (self.check, self.request.options.max_travel.map(rounded));
        let rooms = Vec::from_iter(self.sealed_rooms().copied());
        let failing = Vec::from_iter(rooms.iter().copied().filter(Room::fails));
        let area = |rooms: &[Room]| measured(rooms.iter().map(Room::area).sum());
        let sealed = |rooms: &[Room]| {
            format!(
                "{} m² in {} is sealed",
                area(rooms),
                counted(rooms.len(), "room")
            )
        };
        let (verdict, and) = match (limit, check.area_over()) {
            (Some(_), Some(0.0)) if !failing.is_empty() => {
                let inside = check
                    .headcount()
                    .map(|count| count.sealed)
                    .filter(|&count| count > 0.0);
                let with = match inside {
                    Some(count) => format!(", with {}", people(count)),
                    None if failing.iter().any(Room::has_stair) => ", with a stair".into(),
                    None => String::new(),
                };
                return format!("Fails: {}{with}", sealed(&failing));
            }
            (Some(limit), Some(0.0)) => (
                format!("Passes: no way out is longer than {limit} m"),
                "but",
            ),
            (Some(limit), Some(over)) => (
                format!(
                    "Fails: {} m² is more than {limit} m from an exit",
                    measured(over)
                ),
                "and",
            ),
            _ => (
                format!("The longest way out is {} m", measured(check.farthest())),
                "but",
            ),
        };
        match rooms.is_empty() {
            true => verdict,
            false => format!("{verdict}, {and} {}", sealed(&rooms)),
        }
    }

    /// What to do about the sealed rooms that fail the check.
    fn remedies(&self) -> impl Iterator<Item = String> {
        let fails = |room: &&Room| room.fails() && self.check.passed().is_some();
        let failing = self.check.sealed_rooms().iter().filter(fails);
        let cut_off: f64 = (failing.clone().filter(|room| room.is_cut_off()))
            .map(Room::area)
            .sum();
        let is_drawn_shut = |room: &Room| !room.is_cut_off() && !room.has_stair();
        let may_be_shaft =
            self.request.options.sealed != Some(true) && failing.into_iter().any(is_drawn_shut);
        let remedies = [
            (cut_off > 0.0).then(|| format!("{} m² has a way out that this walker can't take", measured(cut_off))),
            may_be_shaft.then(|| {
                "Open the door of each sealed room. Block a shaft or a hollow wall, or set sealed to ignore".into()
            }),
        ];
        remedies.into_iter().flatten()
    }

    /// The verdict, and then what stands behind it.
    pub fn findings(&self) -> Vec<String> {
        let check = self.check;
        let farthest = format!(
            "The farthest point is {}: {} m from exit {}, and out after {} s with no queue",
            self.name(check.farthest_cell()),
            measured(check.farthest()),
            check.farthest_exit() + 1,
            measured(check.walk_time())
        );
        let mut findings = vec![self.verdict(), farthest, self.areas()];
        if let Some(crowd) = self.crowd() {
            findings.push(crowd.verdict());
            findings.extend(crowd.findings());
        }
        findings.extend(check.headcount().as_ref().and_then(left_out));
        findings.extend(loss_lines(self.map(), check.without()));
        findings.extend(check.one_way_out().map(|(way, cell)| {
            format!(
                "The longest walk with only one way out is {} m, from {}",
                measured(way),
                self.name(cell)
            )
        }));
        findings.extend(self.remedies().chain(self.doubts()));
        findings
    }

    /// A sentence for each exit.
    pub fn exit_lines(&self) -> impl Iterator<Item = String> {
        (1..).zip(self.check.exits()).map(|(number, load)| {
            let (name, width) = (self.name(load.exit().cell()), measured(load.exit().width()));
            let queue = (load.people().zip(load.time()))
                .map(|(count, time)| format!(", {}, clear after {}", people(count), seconds(time)));
            let (area, queue) = (measured(load.area()), queue.unwrap_or_default());
            format!("Exit {number} at {name}: {width} m wide, for {area} m²{queue}")
        })
    }

    fn areas(&self) -> String {
        let (check, rooms) = (self.check, Vec::from_iter(self.sealed_rooms().copied()));
        let counted_area = match check.area_outside() {
            0.0 => format!("{} m² is counted", measured(check.area())),
            outside => format!(
                "{} m² is outside. {} m² is counted",
                measured(outside),
                measured(check.area())
            ),
        };
        let room =
            |room: &Room| format!("{} m² at {}", measured(room.area()), self.name(room.cell()));
        let mut named: Vec<_> = rooms.iter().take(MOST_NAMED).map(room).collect();
        let more = rooms.len() - named.len();
        named.extend((more > 0).then(|| format!("and {}", counted(more, "smaller room"))));
        let sealed = measured(check.area_sealed());
        match check.area_sealed() {
            0.0 => counted_area + ", and all of it has a way out",
            _ if named.is_empty() => {
                format!("{counted_area}, of which {sealed} m² is sealed, in parts under 1 m²")
            }
            _ => format!(
                "{counted_area}, of which {sealed} m² is sealed: {}",
                named.join(", ")
            ),
        }
    }

    pub(super) fn name(&self, cell: Cell) -> String {
        self.map().name_of(cell)
    }
}
