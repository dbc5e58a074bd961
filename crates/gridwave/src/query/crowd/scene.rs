//! Everything about a crowd that is the same in each of its runs.

use std::sync::Arc;

use super::gates::Gates;
use super::options::Rules;
use super::population::Population;
use super::site::Site;
use super::ways::{Aim, Tolls, Way};
use crate::graph::Metric;
use crate::grid::Bitmap;
use crate::memory::push;
use crate::plan::Features;
use crate::workers::Progress;
use crate::{Cell, Crowd, Field, Result};

/// In one step of time the quickest person walks this many metres, or half a cell where cells are large.
const STRIDE: f64 = 0.5;

/// The cells in a step for those who walk as if alone.
const LONE_STRIDE: f64 = 64.0;

pub(super) struct Scene {
    pub site: Site,
    pub rules: Rules,
    pub population: Arc<Population>,
    pub gates: Gates,
    pub metric: Metric,
    /// The cells that are open on the plan, and those that are walkable.
    pub open: Bitmap,
    pub walkable: Bitmap,
    pub link_ends: Bitmap,
    pub families: Vec<Family>,
    /// The index of each batch's family.
    pub family_of: Vec<usize>,
    /// When the first person may set off.
    pub start: f64,
    /// The seconds in a step.
    pub step: f64,
}

/// People who follow the same ways: those with one exit, and ahead of a hazard with one least speed too.
pub(super) struct Family {
    pub exit: Option<usize>,
    /// The cost that the slowest covers in a second.
    pub rate: f64,
    pub nearest: Arc<Way>,
    pub safest: Option<Arc<Way>>,
}

/// A stair, in one direction.
pub(super) struct Flight {
    /// What a level walk would cost that takes as long.
    pub cost: f64,
    pub headway: f64,
}

impl Scene {
    /// `field` has the distances to all exits, if they are at hand.
    pub fn new(
        site: Site,
        rules: Rules,
        population: Arc<Population>,
        field: Option<Arc<Field<'static>>>,
        progress: Option<Progress>,
    ) -> Result<Self> {
        let settings = site.settings(progress);
        let batches = &population.batches;
        let start = batches.iter().map(|batch| batch.delay[0]).reduce(f64::min);
        let (start, mut quickest) = (start.unwrap_or(0.0), 0.0_f64);
        let (mut families, mut family_of) = (Vec::<Family>::new(), Vec::new());
        for batch in batches {
            quickest = quickest.max(batch.speed[1]);
            let (exit, rate) = (batch.exit, batch.speed[0] / site.metres_per_cost());
            let is_kin = |family: &Family| {
                family.exit == exit && (site.hazard.is_none() || family.rate == rate)
            };
            let known = families.iter().position(is_kin);
            push(&mut family_of, known.unwrap_or(families.len()))?;
            if known.is_some() {
                continue;
            }
            let solve = |aim| {
                let field = field.clone().filter(|_| exit.is_none());
                Way::solve(&site, (exit, aim), &Tolls::default(), field, progress).map(Arc::new)
            };
            let nearest = match families.iter().find(|family| family.exit == exit) {
                Some(family) => Arc::clone(&family.nearest),
                None => solve(Aim::Nearest)?,
            };
            let safest = (site.hazard.as_ref()).map(|_| solve(Aim::Safest { rate, start }));
            let family = Family {
                exit,
                rate,
                nearest,
                safest: safest.transpose()?,
            };
            push(&mut families, family)?;
        }
        let mut link_ends = Bitmap::empty(*site.layout())?;
        let ends = site.stairs().flat_map(|(_, link)| [link.from(), link.to()]);
        ends.for_each(|cell| link_ends.insert(cell));
        let stride = match site.is_fine() {
            // Walkers who never meet, and have no hazard to watch, need not look up so often.
            _ if !rules.queues && site.hazard.is_none() => LONE_STRIDE * site.cell_side(),
            true => STRIDE,
            false => site.cell_side() / 2.0,
        };
        Ok(Self {
            gates: Gates::new(&site, &rules, &settings.workers()?)?,
            metric: settings.metric(Features::NONE)?,
            step: stride / quickest,
            open: Bitmap::of_open_cells(site.plan.terrain())?,
            walkable: Bitmap::of_open_cells(site.walkable.terrain())?,
            site,
            rules,
            population,
            link_ends,
            families,
            family_of,
            start,
        })
    }

    /// A link, from one of its ends to the other.
    pub fn flight(&self, number: usize, [from, to]: [Cell; 2]) -> Flight {
        let floor = |cell| self.site.layout().position(cell)[0];
        let share = if floor(to) > floor(from) {
            Crowd::UPSTAIRS
        } else {
            1.0
        };
        Flight {
            cost: self.site.plan.links()[number].cost() / (Crowd::STAIR_SPEED * share),
            headway: self.gates.all[self.gates.of_stair(number)].headway / share,
        }
    }
}
