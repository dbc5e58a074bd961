//! Checks that what a picture is given fits its map.

use gridwave::{Cell, Grid, Values};
use gridwave_formats::{Result, bail, memory};

use super::{Picture, Subject};

/// The eye can't match more bands than this to a legend.
const MOST_LEVELS: usize = 30;

/// Checks the edges that a user chose for the bands.
pub fn check_levels(levels: &[f64]) -> Result<()> {
    if let Some(level) = levels.iter().find(|level| !level.is_finite()) {
        bail!(Option, "`levels` must be finite numbers, not {level}");
    }
    if let Some(&[before, after]) = levels.windows(2).find(|pair| pair[0] >= pair[1]) {
        bail!(Option, "`levels` must rise, but {after} follows {before}");
    }
    if levels.len() > MOST_LEVELS {
        let count = levels.len();
        bail!(
            Option,
            "a picture can show {MOST_LEVELS} `levels`, not {count}; give fewer"
        );
    }
    Ok(())
}

impl Picture<'_> {
    pub(super) fn check(&self) -> Result<()> {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        if let Some(count) = self.lengths().iter().find(|&&count| count != rows * cols) {
            bail!(
                Option,
                "cannot draw {count} values on a map of {rows} × {cols}: give one for each cell"
            );
        }
        let differs = |other: &&Grid| (other.rows(), other.cols()) != (rows, cols);
        let others = [self.walkable, self.inside, self.drawn];
        if others.iter().flatten().any(differs) {
            bail!(
                Option,
                "cannot draw the clearance of another map: it must be {rows} × {cols}"
            );
        }
        let places = [
            self.route,
            self.start.as_slice(),
            self.sources,
            self.goals,
            self.exits,
            self.fires,
            self.rules.occupied,
            self.rules.stop_at,
        ];
        let is_off = |cell: &&Cell| cell.0 >= rows || cell.1 >= cols;
        if let Some((row, col)) = places.into_iter().flatten().find(is_off) {
            bail!(
                Option,
                "cannot draw cell ({row}, {col}): it is off the map of {rows} × {cols}"
            );
        }
        self.check_times()?;
        check_levels(self.levels)?;
        memory::check_room(0)
    }

    /// The length of each array that must hold a value for every cell.
    fn lengths(&self) -> Vec<usize> {
        match self.subject {
            Subject::Map => vec![],
            Subject::Wave(wave) if wave.stages.is_empty() => vec![0],
            Subject::Wave(wave) => wave.stages.iter().map(Vec::len).collect(),
            Subject::Field(Values::Int(values)) | Subject::Areas { labels: values, .. } => {
                vec![values.len()]
            }
            Subject::Field(Values::Float(values))
            | Subject::Slack { slack: values, .. }
            | Subject::Escape(values)
            | Subject::Waits(values) => vec![values.len()],
        }
    }

    fn check_times(&self) -> Result<()> {
        match self.subject {
            Subject::Slack { delay, .. } if !delay.is_finite() => bail!(
                Option,
                "cannot draw a `delay` of {delay}: it must be finite"
            ),
            Subject::Escape(_)
                if self.times.len() != self.route.len()
                    || !self.times.iter().all(|time| time.is_finite())
                    || !self.times.is_sorted() =>
            {
                bail!(
                    Option,
                    "cannot draw the walker: give a finite time for each of its {} cells, in order",
                    self.route.len()
                )
            }
            _ => Ok(()),
        }
    }
}
