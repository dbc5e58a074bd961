//! A crowd as text files: its tracks, and how many are inside.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use gridwave::{Fate, Spot, State};
use gridwave_formats::progress::poll;
use gridwave_formats::{Result, bail, memory, write_atomically};
use gridwave_picture::Count;

use super::CrowdAnswer;
use crate::Progress;
use crate::text::rounded;

/// The frames a second of a file of tracks, by default.
pub const FRAME_RATE: f64 = 5.0;

/// So many lines of tracks take about 30 GB.
const MOST_LINES: f64 = 1e9;

impl CrowdAnswer<'_> {
    /// The count at the start, and then at each time at which someone gets out or is trapped.
    pub(super) fn counts(&self) -> Result<Vec<Count>> {
        let persons = self.crowd.persons();
        let ends = persons.iter().filter(|one| one.fate != Fate::Sealed);
        let mut ends = memory::collect(ends.map(|one| (one.time, one.fate)))?;
        ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut count = Count {
            time: 0.0,
            inside: persons.len(),
            trapped: 0,
        };
        let mut counts = vec![count];
        for at_once in ends.chunk_by(|a, b| a.0 == b.0) {
            let trapped = at_once.iter().filter(|end| end.1 == Fate::Trapped).count();
            count.time = at_once[0].0.max(0.0);
            count.inside -= at_once.len() - trapped;
            count.trapped += trapped;
            memory::push(&mut counts, count)?;
        }
        Ok(counts)
    }

    pub(super) fn save_counts(&self, path: &Path, progress: Progress) -> Result<()> {
        let counts = self.counts()?;
        write_atomically(path, self.map.inputs(), progress, |out| {
            writeln!(out, "time,inside,trapped")?;
            let mut lines = counts.iter();
            lines.try_for_each(|at| writeln!(out, "{},{},{}", at.time, at.inside, at.trapped))
        })
    }

    /// Writes the text format that PedPy reads, a frame at a time.
    pub(super) fn save_tracks(&self, path: &Path, rate: f64, progress: Progress) -> Result<()> {
        let (crowd, end) = (self.crowd, self.crowd.end());
        if !(1e-6..=1000.0).contains(&rate) {
            bail!(
                Option,
                "`frame_rate` must be above 0 and at most 1000, not {rate}"
            );
        }
        let inside = |one: &gridwave::Person| {
            if one.fate == Fate::Safe {
                one.time
            } else {
                end
            }
        };
        let lines = rate * crowd.persons().iter().map(inside).sum::<f64>();
        if lines > MOST_LINES {
            let lines = rounded(lines.round());
            bail!(
                Option,
                "the tracks would take {lines} lines, and the most is 1e9; lower `frame_rate`"
            );
        }
        write_atomically(path, self.map.inputs(), progress, |out| {
            writeln!(out, "# description: a crowd simulated by gridwave")?;
            writeln!(out, "# framerate: {rate}\n# id frame x/m y/m floor")?;
            let mut write = |time: f64, spots: &[Spot]| {
                // Reporting 1 is left to the last step of the save.
                poll(progress, (time / end).min(0.99)).map_err(io::Error::other)?;
                let frame = (time * rate).round() as u64;
                spots.iter().try_for_each(|spot| {
                    let ((x, y), person) = (self.point(spot), spot.person);
                    // A stair takes up no floor, so those on it must not count toward a landing's density.
                    let floor = if spot.state == State::OnStair {
                        -1
                    } else {
                        spot.floor as i64
                    };
                    writeln!(out, "{person} {frame} {x:.3} {y:.3} {floor}")
                })
            };
            let mut written = Ok(());
            let replayed = crowd.replay(1.0 / rate, &mut |time, spots| {
                written = write(time, spots);
                match written {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            });
            written.and(
                replayed.map_err(|error| io::Error::other(gridwave_formats::Error::from(error))),
            )
        })
    }

    /// The map's own coordinates if they are its lengths, and else the metres from its bottom left corner.
    fn point(&self, spot: &Spot) -> (f64, f64) {
        let grid = &self.map.grid;
        let (height, width) = grid.cell_size();
        match self.map.georef() {
            _ if grid.latitudes().is_some() => (spot.x, -spot.y),
            Some(georef) if georef.cell_size() == (height, width) => {
                georef.point(spot.y / height, spot.x / width)
            }
            _ => (spot.x, grid.layer_rows() as f64 * height - spot.y),
        }
    }
}
