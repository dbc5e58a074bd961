//! The places that pass only so many people a second: the narrowings, the exits and the stairs.

use super::narrowings::{Narrowing, find_narrowings, point};
use super::options::Rules;
use super::site::{Point, Site, between, centre, length};
use super::widths::width_along;
use crate::memory::{extend, push};
use crate::sorting::sort;
use crate::workers::Workers;
use crate::{Cell, Crowd, Exit, Link, Passage, Result};

/// However much the boundaries take, people squeeze through this much of a gap, in metres. So none jams for good.
const LEAST_WIDTH: f64 = 0.05;

/// A narrowing that ends this near to an exit at both sides, in metres, may be that exit's door.
const DOOR_DEPTH: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub kind: Passage,
    pub cell: Cell,
    pub width: f64,
    /// The part of the width that is used.
    pub usable: f64,
    /// The seconds between one person and the next. For a stair, that is on the way down.
    pub headway: f64,
}

/// The narrowings come first, then the exits, and then the stairs.
pub(super) struct Gates {
    pub all: Vec<Gate>,
    pub narrowings: Vec<Narrowing>,
    first_stair: usize,
    /// The most columns that a move spans.
    longest_move: usize,
    /// The row and the column of each square of the lattice that a narrowing or a stair's mouth lies in, and the gate.
    by_square: Vec<[u32; 3]>,
}

impl Gates {
    pub fn new(site: &Site, rules: &Rules, workers: &Workers) -> Result<Self> {
        let narrowings = match rules.queues {
            true => find_narrowings(site, workers)?,
            false => Vec::new(),
        };
        let gate = |kind, cell, width: f64, flow: f64| {
            let usable = (width - 2.0 * rules.boundary).max(LEAST_WIDTH);
            let headway = if rules.queues {
                1.0 / (flow * usable)
            } else {
                0.0
            };
            Gate {
                kind,
                cell,
                width,
                usable,
                headway,
            }
        };
        let mut gates = Self {
            all: Vec::new(),
            longest_move: if site.layout().wraps { 2 } else { usize::MAX },
            first_stair: narrowings.len() + site.exits.len(),
            narrowings,
            by_square: Vec::new(),
        };
        let lines = gates.narrowings.iter();
        let inner = lines.map(|line| {
            gate(
                Passage::Narrowing,
                line.cell,
                line.width.safe(rules.boundary),
                rules.flow,
            )
        });
        extend(&mut gates.all, inner)?;
        gates.list_by_square(site, workers)?;
        for (number, exit) in site.exits.iter().enumerate() {
            let (kind, width) = (
                Passage::Exit(number),
                gates.claim_door(site, number, exit, rules.boundary)?,
            );
            push(&mut gates.all, gate(kind, exit.cell(), width, rules.flow))?;
        }
        for (number, link) in site.plan.links().iter().enumerate() {
            let (kind, width) = (Passage::Stair(number), width_of(link));
            push(
                &mut gates.all,
                gate(kind, link.from(), width, Crowd::STAIR_FLOW),
            )?;
        }
        Ok(gates)
    }

    pub fn of_exit(&self, number: usize) -> usize {
        self.narrowings.len() + number
    }

    pub fn of_stair(&self, number: usize) -> usize {
        self.first_stair + number
    }

    /// Those of some gates that are narrowings between two cells, in order.
    #[inline]
    pub fn crossed(&self, among: &[u32], from: Cell, to: Cell) -> impl Iterator<Item = usize> {
        let lines =
            (among.iter()).map_while(|&gate| Some((gate, self.narrowings.get(gate as usize)?)));
        // A move across the seam of a map that circles the earth does not pass the columns between.
        let is_short = from.1.abs_diff(to.1) <= self.longest_move;
        lines
            .filter(move |(_, line)| line.parts(from, to) && is_short)
            .map(|(gate, _)| gate as usize)
    }

    fn list_by_square(&mut self, site: &Site, workers: &Workers) -> Result<()> {
        let square = site.square().map(|cells| cells as f64);
        let (first_stair, list) = (self.first_stair, &mut self.by_square);
        let mut add = |at: Point, gate: usize| {
            let entry = [at[0] / square[0], at[1] / square[1], gate as f64].map(|x| x as u32);
            match list.last() == Some(&entry) {
                true => Ok(()),
                false => push(list, entry),
            }
        };
        workers.for_all(self.narrowings.iter().enumerate(), |(gate, line)| {
            let mut points = line.points(square.map(|cells| cells / 2.0));
            points.try_for_each(|at| add(at, gate))
        })?;
        for (number, link) in site.plan.links().iter().enumerate() {
            let reach = (mouth(width_of(link)) / (square[0] * site.usual_scale()[0])) as i32;
            let around = (-reach..=reach).flat_map(|a| (-reach..=reach).map(move |b| [a, b]));
            for [down, right] in around.map(|offset| offset.map(f64::from)) {
                for [row, col] in [link.from(), link.to()].map(centre) {
                    let at = [row + down * square[0], col + right * square[1]];
                    add(at, first_stair + number)?;
                }
            }
        }
        sort(list);
        Ok(())
    }

    /// Lists the narrowings that a move from a cell may cross, and the stairs whose mouths are near, in order.
    pub fn near(&self, site: &Site, cell: Cell, found: &mut Vec<u32>) -> Result<()> {
        let square = site.square();
        let [row, col] = [cell.0 / square[0], cell.1 / square[1]].map(|at| at as u32);
        let [rows, cols] = square.map(|cells| if cells > 2 { 1 } else { 2 });
        found.clear();
        for row in row.saturating_sub(rows)..=row + rows {
            let first = [row, col.saturating_sub(cols), 0];
            let rest = &self.by_square[self.by_square.partition_point(|&entry| entry < first)..];
            let own = (rest.iter()).take_while(|entry| entry[0] == row && entry[1] <= col + cols);
            extend(found, own.map(|entry| entry[2]))?;
        }
        sort(found);
        found.dedup();
        Ok(())
    }

    /// Names the narrowings that are an exit's own door after it, and returns its width.
    fn claim_door(
        &mut self,
        site: &Site,
        number: usize,
        exit: &Exit,
        boundary: f64,
    ) -> Result<f64> {
        let (scale, side, cells) = (site.scale(exit.cell().0), site.cell_side(), exit.cells());
        let is_straight = cells.iter().all(|cell| cell.0 == cells[0].0)
            || cells.iter().all(|cell| cell.1 == cells[0].1);
        let leeway = |is_slanted| {
            side * if site.is_picture() || is_slanted {
                2.5
            } else {
                0.01
            }
        };
        let is_beside = |end| {
            let gap = |&cell: &Cell| length(between(centre(cell), point(end), scale));
            cells
                .iter()
                .any(|cell| gap(cell) <= DOOR_DEPTH + 1.5 * side)
        };
        let (mut near, mut door) = (Vec::new(), f64::INFINITY);
        self.near(site, exit.cell(), &mut near)?;
        for gate in near.into_iter().map(|gate| gate as usize) {
            if let Some(line) = self.narrowings.get(gate)
                && (line.width.likely - exit.width()).abs() <= leeway(line.width.is_slanted())
                && line.ends.into_iter().all(is_beside)
            {
                self.all[gate].kind = Passage::Exit(number);
                door = door.min(self.all[gate].width);
            }
        }
        let (own, fills_a_doorway) = width_along(site, exit, leeway(true));
        Ok(match (is_straight, door < f64::INFINITY) {
            // An exit in one row or column has just its own width, unless the walls beside it are slanted.
            (true, false) if own.is_slanted() => own.safe(boundary).min(exit.width()),
            (true, _) => door.min(exit.width()),
            // The line that was found for its door may only cut across a corner of the doorway.
            (false, true) if fills_a_doorway => door.max(own.safe(boundary)),
            (false, true) => door,
            (false, false) => own.safe(boundary),
        })
    }
}

fn width_of(link: &Link) -> f64 {
    link.given_width().unwrap_or(Link::WIDTH)
}

/// A link ends in one cell, but a stair's end is as wide as the stair. This is how far it reaches from that cell.
pub(super) fn mouth(width: f64) -> f64 {
    (0.4 + width / 2.0).min(10.0)
}
