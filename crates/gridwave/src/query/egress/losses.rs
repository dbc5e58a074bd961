//! Checking a building again with each exit, and each stair, shut in turn.

use std::sync::Arc;

use super::{Egress, Floors};
use crate::memory::push;
use crate::query::crowd::{Population, Site, Stage};
use crate::{Loss, Result};

impl Egress<'_> {
    /// The first part of `stage` was the check itself.
    pub(super) fn losses(
        &self,
        site: &Site,
        floors: &Floors,
        population: Option<&Arc<Population>>,
        stage: Stage,
    ) -> Result<Vec<Loss>> {
        let (passages, mut losses) = (site.passages()?, Vec::new());
        let (height, width) = site.walkable.cell_size();
        for (number, &(shut, cell)) in passages.iter().enumerate() {
            let (site, stage) = (
                site.without(shut)?,
                stage.part(number + 1, passages.len() + 1),
            );
            let field = site.distances(Some(&stage.standing()))?;
            let crowd = self.crowd(&site, population, field.clone(), stage)?;
            let headcount = crowd.as_ref().map(|crowd| crowd.headcount());
            let mut loss = Loss {
                shut,
                cell,
                farthest: None,
                area_sealed: site.walkable.open_count() as f64 * height * width,
                passed: self.max_travel.map(|_| false),
                time: crowd.map(|crowd| crowd.time()),
                headcount,
            };
            if let Some(field) = field {
                let check =
                    self.survey(field, &site, floors, population, Some(&stage.standing()))?;
                let is_anyone_shut_in = headcount.is_some_and(|count| count.sealed > 0.0);
                (loss.farthest, loss.area_sealed) = (Some(check.farthest), check.area_sealed);
                loss.passed = check.passed().map(|passed| passed && !is_anyone_shut_in);
            }
            push(&mut losses, loss)?;
        }
        Ok(losses)
    }
}
