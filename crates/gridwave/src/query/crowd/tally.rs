//! Adding up a finished run.

use std::cmp::Reverse;

use super::results::Record;
use super::run::Run;
use super::site::{between, centre, length};
use crate::memory::{collect, push, zeroed};
use crate::sorting::sort_by_key;
use crate::{Bottleneck, ExitUse, Fate, Headcount, Passage, Result};

/// A shorter wait than this, in seconds, is no queue.
const LEAST_WAIT: f64 = 1.0;

/// The most metres, beyond its width, from one gate of a queue to the next, and the most of those in a row.
const ROW_GAP: f64 = 1.0;
const LONGEST_ROW: usize = 64;

impl Run<'_> {
    pub(super) fn into_record(self) -> Result<Record> {
        let (site, population) = (&self.scene.site, &self.scene.population);
        let unused = |exit: &crate::Exit| ExitUse {
            exit: exit.clone(),
            people: 0.0,
            time: 0.0,
        };
        let mut exits = collect(site.exits.iter().map(unused))?;
        let (mut fates, mut persons) = ([0.0; 3], self.persons.iter());
        for batch in &population.batches {
            let (mut by_fate, mut by_exit) = ([0; 3], zeroed::<usize>(exits.len())?);
            for person in persons.by_ref().take(batch.count) {
                by_fate[person.fate as usize] += 1;
                if let Some(exit) = person.exit {
                    by_exit[exit] += 1;
                    exits[exit].time = exits[exit].time.max(person.time);
                }
            }
            let people = |count: usize| match count == batch.count {
                true => batch.people,
                false => count as f64 * (batch.people / batch.count as f64),
            };
            (fates.iter_mut().zip(by_fate)).for_each(|(sum, count)| *sum += people(count));
            (exits.iter_mut().zip(by_exit)).for_each(|(exit, count)| exit.people += people(count));
        }
        let time_out = |person: &crate::Person| match person.fate {
            Fate::Safe => person.time,
            _ => f64::INFINITY,
        };
        let queued = self
            .patches
            .all
            .iter()
            .filter(|patch| patch.longest_wait >= LEAST_WAIT);
        Ok(Record {
            times_out: collect(self.persons.iter().map(time_out))?,
            headcount: Headcount {
                safe: fates[Fate::Safe as usize],
                trapped: fates[Fate::Trapped as usize],
                sealed: fates[Fate::Sealed as usize],
                left_out: population.left_out,
            },
            bottlenecks: self.bottlenecks(&exits)?,
            waits: collect(queued.map(|patch| (patch.cell, patch.longest_wait)))?,
            exits,
            persons: self.persons,
        })
    }

    fn bottlenecks(&self, exits: &[ExitUse]) -> Result<Vec<Bottleneck>> {
        let (gates, mut list) = (&self.scene.gates, Vec::new());
        let mut waits = zeroed::<f64>(gates.all.len())?;
        let queued = self
            .queues
            .iter()
            .enumerate()
            .filter(|(_, queue)| queue.longest_wait >= LEAST_WAIT);
        for (gate, queue) in queued {
            let first = std::iter::successors(Some(gate), |&gate| self.feeder(gate))
                .take(LONGEST_ROW)
                .last();
            // An exit and the narrowings of its own door are one bottleneck.
            let named = first
                .into_iter()
                .flat_map(|first| [gate, first])
                .find_map(|gate| match gates.all[gate].kind {
                    Passage::Exit(number) => Some(gates.of_exit(number)),
                    Passage::Stair(_) => Some(gate),
                    Passage::Narrowing => None,
                });
            let longest = &mut waits[named.or(first).unwrap_or(gate)];
            *longest = longest.max(queue.longest_wait);
        }
        for ((gate, queue), longest_wait) in gates.all.iter().zip(&self.queues).zip(waits) {
            let found = Bottleneck {
                kind: gate.kind,
                cell: queue.cell,
                width: gate.width,
                people: match gate.kind {
                    Passage::Exit(number) => exits[number].people,
                    _ => queue.passed as f64,
                },
                longest_wait,
            };
            if longest_wait > 0.0 {
                push(&mut list, found)?;
            }
        }
        sort_by_key(&mut list, |found| {
            (
                Reverse(found.longest_wait.to_bits()),
                found.cell,
                found.kind,
            )
        });
        Ok(list)
    }

    /// The gate just before another, if it passes much the same people and is no wider. One queue waits at
    /// a whole row of such gates, and is named after the first.
    fn feeder(&self, gate: usize) -> Option<usize> {
        let (site, gates, queue) = (&self.scene.site, &self.scene.gates.all, &self.queues[gate]);
        let (last, lead) = (queue.fed_by.0 as usize, queue.fed_by.1);
        let before = self.queues.get(last)?;
        let gap = length(between(
            centre(queue.cell),
            centre(before.cell),
            site.scale(queue.cell.0),
        ));
        let is_near =
            gap <= ROW_GAP + gates[gate].width && gates[last].width <= 1.1 * gates[gate].width;
        (is_near && 2 * lead > before.passed.max(queue.passed)).then_some(last)
    }
}
