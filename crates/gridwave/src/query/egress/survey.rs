//! Reading a check's figures off the field of distances to the exits.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Egress, EgressCheck, ExitLoad, Floors};
use crate::memory::collect;
use crate::query::crowd::{Population, Site};
use crate::workers::Progress;
use crate::{Field, Result, TOLERANCE, UNREACHED, Values};

/// The part of a plan for which one exit is the nearest.
#[derive(Default)]
struct Catchment {
    cells: usize,
    farthest: f64,
}

/// A longer stretch of cells is cut, so that the work can be counted.
const LONGEST_RUN: usize = 1 << 12;

/// How many items at the start of a list pass a test. Testing a block at a time vectorises.
fn leading<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> usize {
    let blocks = items.as_chunks::<8>().0.iter();
    let whole = 8 * blocks
        .take_while(|block| block.iter().fold(true, |all, &item| all & test(item)))
        .count();
    whole
        + items[whole..]
            .iter()
            .take_while(|&&item| test(item))
            .count()
}

pub(in crate::query) fn in_floats<'a>(field: &'a Field) -> Result<Cow<'a, [f64]>> {
    let float = |&steps: &i32| {
        if steps == UNREACHED {
            f64::INFINITY
        } else {
            steps.into()
        }
    };
    match field.values() {
        Values::Int(values) => collect(values.iter().map(float)).map(Cow::Owned),
        Values::Float(values) => Ok(Cow::Borrowed(values)),
    }
}

impl Egress<'_> {
    /// `field` has the [distances](Site::distances) of the site.
    pub(super) fn survey(
        &self,
        field: Arc<Field<'static>>,
        site: &Site,
        Floors { inside, floor }: &Floors,
        population: Option<&Arc<Population>>,
        progress: Option<Progress>,
    ) -> Result<EgressCheck> {
        let (counted, workers) = (field.grid(), site.options.workers(progress)?);
        let (exits, ends) = (&site.exits, site.ends(None)?);
        let (layout, (height, width)) = (counted.terrain().layout, counted.cell_size());
        let area = |cells: usize| cells as f64 * height * width;
        let reached = field.reached();
        let nearest = (exits.len() > 1).then(|| field.nearest()).transpose()?;
        let exit_at =
            |index: usize| (nearest.as_ref()).map_or(0, |nearest| ends[nearest[index] as usize].1);
        let limit = self.max_travel.map(|limit| limit * (1.0 + TOLERANCE));

        let distances = in_floats(&field)?;
        let mut catchments = collect(exits.iter().map(|_| Catchment::default()))?;
        let (mut farthest, mut farthest_index) = (f64::NEG_INFINITY, 0);
        let (mut over, mut index) = (0, 0);
        while index < distances.len() {
            let rest = &distances[index..distances.len().min(index + LONGEST_RUN)];
            let is_reached = rest[0] < f64::INFINITY;
            let len = match &nearest {
                Some(nearest) => leading(&nearest[index..][..rest.len()], |source| {
                    source == nearest[index]
                }),
                None => leading(rest, |distance| (distance < f64::INFINITY) == is_reached),
            };
            let (run, here) = (index..index + len, &rest[..len]);
            index = run.end;
            workers.count(10 * len as u64, 0.0)?;
            if !is_reached {
                continue;
            }
            let most = (here.iter()).fold(0.0, |most, &next| if next > most { next } else { most });
            if most > farthest {
                (farthest, farthest_index) =
                    (most, run.start + leading(here, |distance| distance < most));
            }
            if let Some(limit) = limit.filter(|&limit| most > limit) {
                over += here.iter().filter(|&&distance| distance > limit).count();
            }
            let catchment = &mut catchments[exit_at(run.start)];
            catchment.farthest = catchment.farthest.max(most);
            catchment.cells += len;
        }
        let farthest_exit = exit_at(farthest_index);
        let farthest_cell = (farthest_index / layout.cols, farthest_index % layout.cols);

        let loads = exits
            .iter()
            .zip(catchments)
            .map(|(exit, catchment)| ExitLoad {
                exit: exit.clone(),
                area: area(catchment.cells),
                farthest: catchment.farthest,
                cleared: None,
            });
        let sealed_rooms = match reached < counted.open_count() {
            true => self.sealed_rooms(&field, floor, exits, population.map(Arc::as_ref))?,
            false => Vec::new(),
        };

        let route = field.route_from(farthest_cell)?;
        Ok(EgressCheck {
            farthest,
            farthest_exit,
            route: route.expect("the farthest cell is reached"),
            walk_time: self.delay + farthest / self.speed,
            area: area(counted.open_count()),
            area_sealed: area(counted.open_count() - reached),
            area_outside: area(self.settings.grid.open_count() - inside.open_count()),
            area_over: limit.map(|_| area(over)),
            sealed_rooms,
            exits: collect(loads)?,
            inside: inside.clone(),
            crowd: None,
            without: Vec::new(),
            one_way_out: None,
            field,
        })
    }
}
