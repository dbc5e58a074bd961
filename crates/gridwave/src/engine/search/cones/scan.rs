//! Following a cone across the walls. They narrow it and split it, and each corner that it touches starts new ones.

use std::collections::BinaryHeap;

use super::cone::{Cone, Slope, length, place_of, slope};
use crate::Result;
use crate::engine::search::nodes::{InCell, NONE, NodeStore};
use crate::engine::tiles::{Keyed, push_keyed};
use crate::graph::{BitLines, WallLines};

/// A cone works out its key after every so many lines, and waits if that has risen by so many cells.
const LINES_PER_KEY: i64 = 8;
const STRAY: f64 = 1.0;

/// Two lengths are a tie if they differ by less than this share, which covers their rounding.
const TIE: f64 = 1e-13;

/// How many places a word is sure to hold.
const WORD: i64 = 56;

/// The work of reading a word of two lines, of a gap between walls, and of a corner.
const WORD_WORK: u64 = 3;
const GAP_WORK: u64 = 10;
const CORNER_WORK: u64 = 25;

/// A cell at which a route may bend.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub point: [u16; 2],
    /// The number of the bend before this one. The start is number 0.
    pub parent: u32,
    /// The length of the way here, in cells. It becomes +∞ when a shorter one is found.
    length: f64,
}

impl InCell for Bend {
    #[inline(always)]
    fn cell(&self) -> [u16; 2] {
        self.point
    }
}

pub(super) struct Scanner<'a> {
    lines: &'a WallLines,
    goal: [u16; 2],
    /// Each cell is marked with the number of its latest bend.
    pub bends: NodeStore<Bend>,
    /// The cones that wait, by the least length of a route that follows them. Buckets would not do: among
    /// small walls, thousands of routes differ by less than a cell, and each corner met out of order is met again.
    pub queue: BinaryHeap<Keyed<Cone>>,
    /// The length of the shortest route so far, and the number of its last bend.
    pub best: (f64, u32),
    pub work: u64,
}

impl<'a> Scanner<'a> {
    pub fn new(lines: &'a WallLines, start: [u16; 2], goal: [u16; 2]) -> Result<Self> {
        let key = between(start, goal);
        let (mut bends, mut queue) = (NodeStore::default(), BinaryHeap::new());
        bends.make_room(1)?;
        let first = Bend {
            point: start,
            parent: 0,
            length: 0.0,
        };
        bends.add(first, bends.find(start), 0);
        for cone in Cone::all_around(0) {
            push_keyed(&mut queue, cone, key)?;
        }
        Ok(Self {
            lines,
            goal,
            bends,
            queue,
            best: (f64::INFINITY, 0),
            work: 0,
        })
    }

    /// Follows a cone until it ends, or must wait for those whose keys are about `key`.
    #[inline(always)]
    pub fn follow(&mut self, mut cone: Cone, key: f64) -> Result<()> {
        let (from, axis) = (self.bends[cone.bend], usize::from(cone.axis));
        if from.length == f64::INFINITY {
            return Ok(());
        }
        let to_goal = |axis: usize| i64::from(self.goal[axis]) - i64::from(from.point[axis]);
        let goal = [to_goal(axis) * i64::from(cone.sign), to_goal(1 - axis)];
        let lines = [self.lines.rows(), self.lines.cols()][axis];
        let mut strip = Strip::new(lines, from.point, &cone);
        loop {
            let [low, high] = cone.slopes;
            if strip.line == goal[0] && (low..=high).contains(&slope(goal[0], goal[1])) {
                self.arrive(from.length + between(from.point, self.goal), cone.bend);
                return Ok(());
            }
            let places = cone.places(strip.line);
            self.work += WORD_WORK;
            strip.read(places[1][0]);
            if !strip.is_plain(places) {
                match self.pass_walls(&cone, &from, &strip, places[1], goal)? {
                    Some(slopes) => cone.slopes = slopes,
                    None => return Ok(()),
                }
            }
            strip.line += 1;
            if strip.line % LINES_PER_KEY == 0 {
                let new_key = from.length + cone.least_length(strip.line, goal);
                if new_key > key + STRAY {
                    cone.line = strip.line as u16;
                    return push_keyed(&mut self.queue, cone, new_key);
                }
            }
        }
    }

    fn arrive(&mut self, length: f64, last_bend: u32) {
        if length < self.best.0 {
            self.best = (length, last_bend);
        }
    }

    /// Takes a cone through each gap between the walls of a strip. Returns its last part, and queues the others.
    #[inline(always)]
    fn pass_walls(
        &mut self,
        cone: &Cone,
        from: &Bend,
        strip: &Strip,
        [first, last]: [i64; 2],
        goal: [i64; 2],
    ) -> Result<Option<[Slope; 2]>> {
        let (mut left, mut part) = (strip.find(false, first, last), None);
        self.work += WORD_WORK * ((last - first) / WORD) as u64;
        while left <= last {
            let right = strip.find(true, left, last) - 1;
            // Rays that slant toward a side of the gap are stopped at its far end, and others at its near end.
            let is_far = [left <= 0, right >= 0];
            let [left_line, right_line] = is_far.map(|is_far| strip.line + i64::from(is_far));
            let bounds = [
                if left > first {
                    slope(left_line, left)
                } else {
                    Slope::MIN
                },
                if right < last {
                    slope(right_line, right)
                } else {
                    Slope::MAX
                },
            ];
            let slopes @ [low, high] =
                [cone.slopes[0].max(bounds[0]), cone.slopes[1].min(bounds[1])];
            let mut goes_on = low <= high;
            for (end, corner, side) in [(0, [left_line, left], -1), (1, [right_line, right], 1)] {
                let [low, high] = if is_far[end] { slopes } else { cone.slopes };
                if (low..=high).contains(&bounds[end])
                    && strip.is_open([corner[0], corner[1] + side])
                {
                    goes_on &= self.turn(cone, from, strip, corner, side, slopes[1 - end])?;
                }
            }
            if goes_on && let Some(slopes) = part.replace(slopes) {
                let line = strip.line as u16 + 1;
                let cone = Cone {
                    line,
                    slopes,
                    ..*cone
                };
                let key = from.length + cone.least_length(line.into(), goal);
                push_keyed(&mut self.queue, cone, key)?;
            }
            self.work += GAP_WORK;
            left = strip.find(false, right + 1, last);
        }
        Ok(part)
    }

    /// Starts the cones around a corner, if no way there is as short. Returns whether the rays from the
    /// corner to the `farthest` are still of use: they are not if that other way gets to all of them sooner.
    /// A tie is not enough, since two cones might then each leave the rest to the other.
    #[inline(always)]
    fn turn(
        &mut self,
        cone: &Cone,
        from: &Bend,
        strip: &Strip,
        corner @ [line, place]: [i64; 2],
        side: i64,
        farthest: Slope,
    ) -> Result<bool> {
        let ahead = line * i64::from(cone.sign);
        let offset = if cone.axis == 0 {
            [ahead, place]
        } else {
            [place, ahead]
        };
        let bend = Bend {
            point: [0, 1].map(|axis| (i64::from(from.point[axis]) + offset[axis]) as u16),
            parent: cone.bend,
            length: from.length + length(line as f64, place as f64),
        };
        if bend.point == self.goal {
            self.arrive(bend.length, cone.bend);
            return Ok(false);
        }
        let tie = TIE * bend.length;
        self.work += CORNER_WORK;
        self.bends.make_room(1)?;
        let (slot, number) = (self.bends.find(bend.point), self.bends.next_number());
        let latest = self.bends.mark(slot);
        if latest != NONE {
            let other = &mut self.bends[latest];
            if other.length > bend.length + tie {
                other.length = f64::INFINITY;
            } else if other.parent != bend.parent {
                let far = place_of(farthest, line);
                let straight = from.length + length(line as f64, far);
                return Ok(other.length + (far - place as f64).abs() > straight - tie);
            }
            // With the same parent, one ray has touched the corners of two walls in one cell.
        }
        self.bends.add(bend, slot, number);
        let key = bend.length + between(bend.point, self.goal);
        let (one, other) = cone.around(number, corner, side);
        push_keyed(&mut self.queue, one, key)?;
        // In a narrow way, only the ray along the wall gets anywhere.
        let aside = if place == 0 { side } else { place.signum() };
        if let Some(other) = other.filter(|_| strip.is_open([line + 1, place + aside])) {
            push_keyed(&mut self.queue, other, key)?;
        }
        Ok(true)
    }
}

#[inline(always)]
fn between(one: [u16; 2], other: [u16; 2]) -> f64 {
    let [down, across] = [0, 1].map(|axis| f64::from(one[axis].abs_diff(other[axis])));
    length(down, across)
}

/// The line that a cone has reached, and the next. Between them the walker overlaps both.
struct Strip<'a> {
    lines: &'a BitLines,
    line: i64,
    /// The bend's line and place on the map, and the way from one line to the next.
    bend: [i32; 2],
    sign: i32,
    /// The walls of both lines from place `origin` on. Most cones are so narrow that they need no others.
    words: [u64; 2],
    origin: i64,
}

impl<'a> Strip<'a> {
    #[inline(always)]
    fn new(lines: &'a BitLines, bend: [u16; 2], cone: &Cone) -> Self {
        Self {
            lines,
            line: cone.line.into(),
            bend: [cone.axis, 1 - cone.axis].map(|axis| bend[usize::from(axis)].into()),
            sign: cone.sign.into(),
            words: [0; 2],
            origin: 0,
        }
    }

    #[inline(always)]
    fn walls(&self, lines_on: i64, place: i64) -> u64 {
        let line = self.bend[0] + self.sign * (self.line + lines_on) as i32;
        self.lines.word(line, self.bend[1] + place as i32)
    }

    #[inline(always)]
    fn is_open(&self, [line, place]: [i64; 2]) -> bool {
        match self.words.get((line - self.line) as usize) {
            Some(word) if (0..64).contains(&(place - self.origin)) => {
                word >> (place - self.origin) & 1 == 0
            }
            _ => self.walls(line - self.line, place) & 1 == 0,
        }
    }

    /// Reads the walls from just before a cone's first place on.
    #[inline(always)]
    fn read(&mut self, first: i64) {
        self.origin = first - 1;
        self.words = [self.walls(0, self.origin), self.walls(1, self.origin)];
    }

    /// Whether those show that a cone meets no wall, and that none which it touches begins or ends here.
    #[inline(always)]
    fn is_plain(&self, [overlapped, [first, last]]: [[i64; 2]; 2]) -> bool {
        let within =
            |[from, to]: [i64; 2]| (2u64 << (to - self.origin)) - (1 << (from - self.origin));
        let [near, far] = self.words;
        last - first < WORD && near & within(overlapped) | (near ^ far) & within([first, last]) == 0
    }

    /// The first place from `place` on that has a wall in either line, or that has none. It is at most `last + 1`.
    #[inline(always)]
    fn find(&self, is_wall: bool, mut place: i64, last: i64) -> i64 {
        let first_in = |walls: u64, from: i64| {
            i64::from((if is_wall { walls } else { !walls } >> from).trailing_zeros())
        };
        if last - self.origin < WORD {
            return (place + first_in(self.words[0] | self.words[1], place - self.origin))
                .min(last + 1);
        }
        while place <= last {
            let passed = first_in(self.walls(0, place) | self.walls(1, place), 0);
            place += passed;
            if passed < 64 {
                break;
            }
        }
        place.min(last + 1)
    }
}
