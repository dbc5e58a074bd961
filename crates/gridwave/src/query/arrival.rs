//! When a hazard reaches each cell, from the frames of a simulation.

use crate::error::{LARGEST, check_range, short};
use crate::memory::filled;
use crate::{Error, Result};

/// The time of the first frame in which each cell is past a limit, such as a depth of water or a visibility.
///
/// Frames are added one at a time, so a long simulation need not fit in memory. Give an [`Escape`](crate::Escape)
/// both the [times](Arrival::times) and their [end](Arrival::until).
///
/// ```
/// use gridwave::{Arrival, Escape, Grid};
///
/// let mut water = Arrival::above(0.5)?;
/// water.add(10.0, &[0.7, 0.1, 0.0])?;
/// water.add(20.0, &[0.2, 0.9, 0.5])?;
/// assert_eq!((water.times(), water.until()), (&[10.0, 20.0, f64::INFINITY][..], 20.0));
///
/// let street = Grid::open(1, 3)?;
/// let query = Escape::new(&street, (0, 0)).exits([(0, 2)]);
/// assert_eq!(query.arrival(water.times()).until(water.until()).run()?.slack(), 10.0);
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Arrival {
    /// A value from the first of these to the second is within the limit.
    bearable: (f64, f64),
    times: Vec<f64>,
    last: Option<f64>,
}

impl Arrival {
    /// A cell is lost once its value is above `limit`.
    pub fn above(limit: f64) -> Result<Self> {
        check_range("above", limit, -LARGEST, LARGEST)?;
        Ok(Self::outside((f64::NEG_INFINITY, limit)))
    }

    /// A cell is lost once its value is below `limit`.
    pub fn below(limit: f64) -> Result<Self> {
        check_range("below", limit, -LARGEST, LARGEST)?;
        Ok(Self::outside((limit, f64::INFINITY)))
    }

    fn outside(bearable: (f64, f64)) -> Self {
        Self {
            bearable,
            times: Vec::new(),
            last: None,
        }
    }

    /// Adds the next frame: a value for each cell in row order, with NaN for none. Times must rise, from 0 up.
    pub fn add(&mut self, time: f64, frame: &[f64]) -> Result<()> {
        check_range("times", time, 0.0, LARGEST)?;
        match self.last {
            None => self.times = filled(frame.len(), f64::INFINITY)?,
            Some(last) if time <= last => {
                let complaint = format!("must rise, but {} follows {}", short(time), short(last));
                return Err(Error::in_option("times", complaint));
            }
            Some(_) if frame.len() != self.times.len() => {
                let (time, cells, first) = (short(time), frame.len(), self.times.len());
                let complaint = format!(
                    "must all have one shape, but that of time {time} has {cells} cells, and the first has {first}"
                );
                return Err(Error::in_option("frames", complaint));
            }
            Some(_) => {}
        }
        let (least, most) = self.bearable;
        for (lost, &value) in self.times.iter_mut().zip(frame) {
            let is_first = (value < least || value > most) && time < *lost;
            *lost = if is_first { time } else { *lost };
        }
        self.last = Some(time);
        Ok(())
    }

    /// When each cell is lost, in row order, or +∞ if no frame has it so. It stays lost even if it clears again.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// [`Arrival::times`], without a copy.
    pub fn into_times(self) -> Vec<f64> {
        self.times
    }

    /// The time of the last frame, after which nothing is known. It is 0 before the first.
    pub fn until(&self) -> f64 {
        self.last.unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Arrival;

    #[test]
    fn a_cell_is_lost_in_the_first_frame_that_is_strictly_past_the_limit() {
        let mut smoke = Arrival::below(10.0).unwrap();
        smoke.add(0.0, &[9.0, 10.0, f64::NAN, 30.0]).unwrap();
        smoke.add(5.0, &[30.0, 10.0, f64::NAN, 2.0]).unwrap();
        smoke.add(7.5, &[1.0, 10.0, f64::NAN, 1.0]).unwrap();
        assert_eq!(smoke.times(), [0.0, f64::INFINITY, f64::INFINITY, 5.0]);
        assert_eq!(smoke.until(), 7.5);
    }

    #[test]
    fn bad_frames_are_refused_by_name_and_change_nothing() {
        assert_eq!(
            Arrival::above(f64::NAN).unwrap_err().option(),
            Some("above")
        );
        let mut water = Arrival::above(0.0).unwrap();
        water.add(1.0, &[0.0]).unwrap();
        for (time, frame, option) in [
            (1.0, &[1.0][..], "times"),
            (f64::NAN, &[1.0], "times"),
            (2.0, &[1.0, 1.0], "frames"),
        ] {
            assert_eq!(water.add(time, frame).unwrap_err().option(), Some(option));
        }
        assert_eq!((water.times(), water.until()), (&[f64::INFINITY][..], 1.0));
    }
}
