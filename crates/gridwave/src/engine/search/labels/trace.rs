//! Reading a route out of the labels.

use super::lists::{Label, Pass};
use super::{StateSpace, Walker};
use crate::Result;
use crate::engine::state::State;
use crate::engine::trace::Path;
use crate::graph::MoveKind;
use crate::memory::{collect, push};

impl Pass<'_> {
    /// The way to the label with this number. With a state, it has its times, waits and headings too.
    pub(super) fn trace(&mut self, last: u32) -> Result<Path> {
        let parent =
            |&number: &usize| Some(self.labels[number].parent as usize / 2).filter(|&at| at > 0);
        let numbers = collect(std::iter::successors(Some(last as usize), parent))?;
        // This is the label with which the walker came into its latest cell.
        let (mut path, mut arrived) = (Path::default(), 0);
        for &number in numbers.iter().rev() {
            let (label, before) = (self.labels[number], self.labels[arrived]);
            if arrived != 0 && (label.cell(), label.spent) == (before.cell(), before.spent) {
                continue;
            }
            let kind = match label.parent % 2 {
                1 => MoveKind::Link,
                _ if label.spent[0] > before.spent[0] => MoveKind::Break,
                _ if label.spent[1] > before.spent[1] => MoveKind::Jump,
                _ => MoveKind::Walk,
            };
            path.push(label.cell(), kind)?;
            if let Walker::Stateful(space) = self.search.walker {
                push(&mut path.times, label.cost)?;
                if let Some(headings) = &space.rules.headings {
                    push(
                        &mut path.headings,
                        headings.all[usize::from(self.states[number].heading)],
                    )?;
                }
                if let Some(wait) = path.waits.last_mut() {
                    *wait = self.wait(space, [arrived, number], kind)?;
                }
                if space.rules.timetable.is_some() {
                    push(&mut path.waits, 0.0)?;
                }
            }
            arrived = number;
        }
        if let (Walker::Stateful(space), Some(end)) = (self.search.walker, path.headings.last_mut())
        {
            let heading = usize::from(self.states[last as usize].heading);
            *end = (space.rules.headings.as_ref()).map_or(*end, |headings| headings.all[heading]);
        }
        Ok(path)
    }

    /// How much later the walker arrives in a cell than it could from its arrival in the one before. A label with time to
    /// spare may have turned the long way round, so the turn is worked out afresh.
    fn wait(&mut self, space: &StateSpace, [from, to]: [usize; 2], kind: MoveKind) -> Result<f64> {
        let (before, after, heading) =
            (self.labels[from], self.labels[to], self.states[to].heading);
        let mut ready = f64::INFINITY;
        for way in 0..2 {
            let (mut faced, mut time) = (self.states[from].heading, before.cost);
            while let Some(headings) = space.rules.headings.as_ref().filter(|_| faced != heading) {
                let (next, price) = headings.beside(faced)[way];
                faced = next;
                time += if self.fits(before.cell(), next)? {
                    price
                } else {
                    f64::INFINITY
                };
            }
            ready = ready.min(time);
        }
        let turned = Label::new(0, before.cell(), ready, before.spent);
        let state = State {
            heading,
            ..self.states[from]
        };
        (self.search).list_moves(space, (&turned, &state), self.masks, &mut self.moves)?;
        let same =
            (self.moves.iter()).filter(|(step, ..)| (step.to, step.kind) == (after.cell(), kind));
        Ok(after.cost - same.fold(after.cost, |least, &(.., cost)| least.min(cost)))
    }
}
