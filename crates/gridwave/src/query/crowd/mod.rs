//! A crowd of individuals, who follow the fields out of a place and queue wherever it narrows.
//!
//! A query describes its [`Site`] and its [`Population`]. From those, a `Scene` finds what all runs share: the
//! gates, and the ways that people follow. A `Run` then draws the individuals and moves them.

mod choice;
mod gates;
mod guide;
mod lanes;
mod narrowings;
mod one_way;
mod options;
mod outline;
mod outlook;
mod patches;
mod population;
mod queues;
mod replay;
mod results;
mod run;
mod scene;
mod site;
mod spacing;
mod stairs;
mod tally;
mod walk;
mod ways;
mod widths;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(super) use one_way::one_way_out;
pub use options::{Choice, Group};
pub(super) use options::{Rules, crowd_options};
pub(super) use population::Population;
pub use replay::{Spot, State};
pub use results::{Bottleneck, Crowd, ExitUse, Fate, Loss, Passage, Person};
use run::Run;
use scene::Scene;
pub(super) use site::Site;

use crate::memory::{collect, push};
use crate::sorting::sort_by_key;
use crate::workers::Progress;
use crate::{Field, Headcount, Result};

/// One of several equal parts of a query's progress.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    progress: Option<Progress<'a>>,
    from: f64,
    to: f64,
}

impl<'a> Stage<'a> {
    pub fn whole(progress: Option<Progress<'a>>) -> Self {
        let (from, to) = (0.0, 1.0);
        Self { progress, from, to }
    }

    pub fn part(self, number: usize, count: usize) -> Self {
        let at = |number: usize| self.from + (self.to - self.from) * number as f64 / count as f64;
        let (from, to) = (at(number), at(number + 1));
        Self { from, to, ..self }
    }

    /// A report for the fields that a crowd needs. They take little of its time, but must be easy to cancel.
    pub fn standing(self) -> impl Fn(f64) -> ControlFlow<()> + Sync + 'a {
        move |_| (self.progress).map_or(ControlFlow::Continue(()), |report| report(self.from))
    }
}

/// Moves a crowd out of a site. `field` has the distances to all its exits, if they are at hand.
pub(super) fn evacuate(
    site: Site,
    rules: Rules,
    population: &Arc<Population>,
    field: Option<Arc<Field<'static>>>,
    stage: Stage,
) -> Result<Crowd> {
    let scene = Scene::new(
        site,
        rules,
        Arc::clone(population),
        field,
        Some(&stage.standing()),
    )?;
    // To keep every run would take their memory, so the one that is reported is made again.
    let passes = rules.runs + usize::from(rules.runs > 1);
    let record = |number: usize, pass: usize| {
        let (stage, mut run) = (stage.part(pass, passes), Run::new(&scene, number)?);
        let workers = scene.site.options.workers(stage.progress)?;
        workers.begin_stage(stage.from, stage.to);
        workers.count(crate::workers::WORK_PER_REPORT, 0.0)?;
        while run.step(&workers)? {}
        run.into_record()
    };
    let (mut run_times, mut run_trapped, mut only) = (Vec::new(), Vec::new(), None);
    for number in 0..rules.runs {
        let record = record(number, number)?;
        push(&mut run_times, record.time())?;
        push(&mut run_trapped, record.headcount.trapped)?;
        only = (rules.runs == 1).then_some(record);
    }
    let mut order = collect(0..rules.runs)?;
    let rank = (95 * rules.runs).div_ceil(100) - 1;
    sort_by_key(&mut order, |&run| run_times[run].to_bits());
    let time = run_times[order[rank]];
    // A run that traps many may well be over soon, so the trapped count first.
    sort_by_key(&mut order, |&run| {
        (run_trapped[run].to_bits(), run_times[run].to_bits(), run)
    });
    let run = order[rank];
    Ok(Crowd {
        record: only.map_or_else(|| record(run, rules.runs), Ok)?,
        scene: Arc::new(scene),
        time,
        run,
        run_times,
        run_trapped,
    })
}

impl Crowd {
    pub(super) fn with_headcount(mut self, count: Headcount) -> Self {
        self.record.headcount = count;
        self.run_trapped.fill(count.trapped);
        self
    }
}
