//! Adding up a finished run.

use std::cmp::Reverse;

use super::results::Record;
use super::run::Run;
use crate::memory::{collect, push, zeroed};
use crate::sorting::sort_by_key;
use crate::{Bottleneck, ExitUse, Fate, Headcount, Passage, Result};

/// A shorter wait than this, in seconds, is no queue.
const LEAST_WAIT: f64 = 1.0;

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
        // An exit and the narrowings of its own door are one bottleneck.
        let mut at_exits = zeroed::<f64>(exits.len())?;
        for (gate, queue) in gates.all.iter().zip(&self.queues) {
            let mut found = Bottleneck {
                kind: gate.kind,
                cell: queue.cell,
                width: gate.width,
                people: queue.passed as f64,
                longest_wait: queue.longest_wait,
            };
            if let Passage::Exit(number) = gate.kind {
                at_exits[number] = at_exits[number].max(queue.longest_wait);
                if !std::ptr::eq(gate, &gates.all[gates.of_exit(number)]) {
                    continue;
                }
                (found.people, found.longest_wait) = (exits[number].people, at_exits[number]);
            }
            if found.longest_wait >= LEAST_WAIT {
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
}
