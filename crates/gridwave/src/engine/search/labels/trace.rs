//! Reading a route out of the labels.

use super::Walker;
use super::lists::Pass;
use crate::Result;
use crate::engine::trace::Path;
use crate::graph::MoveKind;
use crate::memory::{collect, push};

impl Pass<'_> {
    /// The way to the label with this number. With a state, it has its times, waits and headings too.
    pub(super) fn trace(&self, last: u32) -> Result<Path> {
        let parent =
            |&number: &usize| Some(self.labels[number].parent as usize / 2).filter(|&at| at > 0);
        let numbers = collect(std::iter::successors(Some(last as usize), parent))?;
        let space = match self.search.walker {
            Walker::Stateful(space) => Some(space),
            Walker::Plain(_) => None,
        };
        let headings = space.and_then(|space| space.rules.headings.as_ref());
        let (mut path, mut moves) = (Path::default(), Vec::new());
        // This is the walker's latest label that is more than a wait.
        let mut ready = 0;
        for &number in numbers.iter().rev() {
            let (label, before) = (&self.labels[number], &self.labels[ready]);
            if ready != 0 && (label.cell(), label.spent) == (before.cell(), before.spent) {
                if space.is_some() && self.states[number].heading != self.states[ready].heading {
                    // A walker who has waited may turn after that, and is as late as one who turns first.
                    let waited = self.labels[label.parent as usize / 2].cost - before.cost;
                    path.waits
                        .last_mut()
                        .into_iter()
                        .for_each(|wait| *wait += waited);
                    ready = number;
                }
                continue;
            }
            let kind = match label.parent % 2 {
                1 => MoveKind::Link,
                _ if label.spent[0] > before.spent[0] => MoveKind::Break,
                _ if label.spent[1] > before.spent[1] => MoveKind::Jump,
                _ => MoveKind::Walk,
            };
            path.push(label.cell(), kind)?;
            if let Some(space) = space {
                push(&mut path.times, label.cost)?;
                if let Some(headings) = headings {
                    push(
                        &mut path.headings,
                        headings.all[usize::from(self.states[number].heading)],
                    )?;
                }
                if let Some(wait) = path.waits.last_mut() {
                    let from = (before, &self.states[ready]);
                    self.search
                        .list_moves(space, from, self.masks, &mut moves)?;
                    let same = (moves.iter())
                        .filter(|(step, ..)| (step.to, step.kind) == (label.cell(), kind));
                    let earliest = same.fold(label.cost, |least, &(.., cost)| least.min(cost));
                    *wait += label.cost - earliest;
                }
                if space.rules.timetable.is_some() {
                    push(&mut path.waits, 0.0)?;
                }
            }
            ready = number;
        }
        if let Some((headings, end)) = headings.zip(path.headings.last_mut()) {
            *end = headings.all[usize::from(self.states[last as usize].heading)];
        }
        Ok(path)
    }
}
