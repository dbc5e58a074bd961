//! Where everyone is at each moment. Nothing is stored for that: the run is made again from its seed.

use std::ops::ControlFlow;

use super::run::Run;
use super::site::{Point, Site, cell_at, centre};
use crate::error::{check_positive, short};
use crate::memory::{collect, push, with_room};
use crate::{Cell, Crowd, Error, Result};

const MOST_FRAMES: f64 = 1e7;

/// Where someone is at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// Their index in [`Crowd::persons`].
    pub person: usize,
    /// The layer that they are on.
    pub floor: usize,
    /// The metres from the left edge of that floor.
    pub x: f64,
    /// The metres down from its top edge.
    pub y: f64,
    /// The cell that they are in.
    pub cell: Cell,
    /// What they are doing.
    pub state: State,
}

/// What someone is doing at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// They have not set off, or are sealed in.
    Idle,
    /// They are on their way.
    Walking,
    /// They stand, or creep on in a queue.
    Queueing,
    /// They are on a link, and are shown at its nearer end.
    OnStair,
    /// The hazard has reached them.
    Trapped,
}

/// A straight move at an even speed, after which someone stays until their next. They are out if it has no state.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    who: usize,
    times: [f64; 2],
    points: [Point; 2],
    cell: Cell,
    state: Option<State>,
}

/// The pieces that have not been shown in full, with each person's in order.
pub(super) type Trail = Vec<Piece>;

impl Run<'_> {
    /// Notes for a replay that someone has walked to where they are.
    #[inline]
    pub(super) fn trace(&mut self, who: usize, from: (f64, Point), state: State) -> Result<()> {
        self.note(who, [from.0, self.walkers[who].clock], from.1, Some(state))
    }

    /// Notes for a replay that someone is where they are from a time on.
    #[inline]
    pub(super) fn mark(&mut self, who: usize, time: f64, state: Option<State>) -> Result<()> {
        self.note(who, [time; 2], self.bodies[who].at, state)
    }

    #[inline]
    fn note(
        &mut self,
        who: usize,
        times: [f64; 2],
        from: Point,
        state: Option<State>,
    ) -> Result<()> {
        let Some(trail) = &mut self.trail else {
            return Ok(());
        };
        let piece = Piece {
            who,
            times,
            points: [from, self.bodies[who].at],
            cell: self.walkers[who].cell,
            state,
        };
        push(trail, piece)
    }
}

impl Crowd {
    /// Moves the crowd again, and calls `each` at the times 0, `interval`, 2 × `interval` and so on, up to the
    /// first that is not before [the end](Crowd::end). It gets the time and everyone who is not out, in order, and
    /// may answer `Break` to stop there.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use gridwave::{Egress, Grid, Group, People};
    ///
    /// let (hall, walker) = (Grid::open(1, 5)?, [Group::new(1).within([(0, 0)])]);
    /// let query = Egress::new(&hall).outside(&[]).exits([(0, 4)]).speed(1.0);
    /// let check = query.people(People::Groups(&walker)).run()?;
    /// let mut track = Vec::new();
    /// check.crowd().unwrap().replay(1.5, &mut |_, spots| {
    ///     track.extend(spots.iter().map(|spot| spot.x.round()));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(track[1], 2.0);
    /// assert_eq!(track.len(), 3);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn replay(
        &self,
        interval: f64,
        each: &mut dyn FnMut(f64, &[Spot]) -> ControlFlow<()>,
    ) -> Result<()> {
        check_positive("interval", interval)?;
        let last = (self.end() / interval).ceil();
        if last > MOST_FRAMES {
            let complaint = format!(
                "gives {} frames; raise it, to give 10 million at most",
                short(last)
            );
            return Err(Error::in_option("interval", complaint));
        }
        let (site, mut run) = (&self.scene.site, Run::new(&self.scene, self.run)?);
        let standing = |who: usize| Piece {
            who,
            times: [0.0; 2],
            points: [run.bodies[who].at; 2],
            cell: run.walkers[who].cell,
            state: Some(State::Idle),
        };
        let mut shown = collect((0..run.persons.len()).map(standing))?;
        let (workers, mut spots) = (site.options.workers(None)?, with_room(shown.len())?);
        run.trail = Some(Vec::new());
        let mut is_running = true;
        for time in (0..=last as usize).map(|frame| frame as f64 * interval) {
            loop {
                // Someone who steps off a stair makes up for that step in the next.
                let is_known = !is_running || time < run.now;
                let trail = run.trail.as_mut().expect("a replay keeps a trail");
                trail.retain(|piece| {
                    let has_begun = piece.times[0] <= time;
                    if has_begun && !matches!(shown[piece.who].state, None | Some(State::Trapped)) {
                        shown[piece.who] = *piece;
                    }
                    !has_begun
                });
                if is_known {
                    break;
                }
                is_running = run.step(&workers)?;
            }
            spots.clear();
            spots.extend(shown.iter().filter_map(|piece| piece.spot(site, time)));
            if each(time, &spots).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Piece {
    fn spot(&self, site: &Site, time: f64) -> Option<Spot> {
        let (state, [start, end], [from, to]) = (self.state?, self.times, self.points);
        let share = if time < end {
            (time - start) / (end - start)
        } else {
            1.0
        };
        let mut at = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        // A point on the side of a cell belongs to the one that is nearer to their own, since the other may be a wall.
        let (layout, own) = (site.layout(), centre(self.cell));
        let mut cell =
            cell_at([0, 1].map(|axis| at[axis] + 1e-7 * (own[axis] - at[axis]).signum()));
        let is_on_floor = layout.layer_around(self.cell.0).contains(&cell.0);
        if !is_on_floor || !site.walkable.is_open(cell) {
            cell = self.cell;
        }
        at = super::guide::settled(at, cell);
        let (top, [height, width]) = (layout.layer_around(cell.0).start, site.usual_scale());
        Some(Spot {
            person: self.who,
            floor: layout.position(cell)[0],
            x: at[1] * width,
            y: (at[0] - top as f64) * height,
            cell,
            state,
        })
    }
}
