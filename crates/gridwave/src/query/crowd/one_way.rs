//! The common path of travel: how far people must walk before they have two separate ways out.
//!
//! The narrowings cut the floor into spaces. Two ways are separate if they share no narrowing, stair or exit, so a
//! space has two unless one of those lies on all its ways. That is a dominator in the graph that leads from the
//! outside back into the building, which the method of Cooper, Harvey and Kennedy finds.

use std::ops::Range;

use super::gates::Gates;
use super::options::Rules;
use super::site::Site;
use crate::grid::{Bitmap, Regions};
use crate::memory::{collect, filled, push, zeroed};
use crate::sorting::sort;
use crate::workers::Progress;
use crate::{Cell, Distance, Result};

const NONE: usize = usize::MAX;

/// The longest such walk, and where it starts.
pub(in crate::query) fn one_way_out(
    site: &Site,
    progress: Option<Progress>,
) -> Result<(f64, Cell)> {
    let (layout, settings) = (*site.layout(), site.settings(progress));
    let gates = Gates::new(site, &Rules::default(), &settings.workers()?)?;
    let spaces = Spaces::new(site, &gates)?;

    // The nodes are the spaces, then the gates, and last the outside. Each pair is a step toward that.
    let (count, mut steps) = (spaces.count, Vec::new());
    let outside = count + gates.all.len();
    let mut through = |from: Cell, gate: usize, to: usize| {
        push(&mut steps, [spaces.of(from), count + gate])?;
        push(&mut steps, [count + gate, to])
    };
    for (gate, line) in gates.narrowings.iter().enumerate() {
        for from in line.cells().filter(|&cell| site.walkable.is_open(cell)) {
            for to in sides(site, from).filter(|&to| line.parts(from, to)) {
                through(from, gate, spaces.of(to))?;
                through(to, gate, spaces.of(from))?;
            }
        }
    }
    for (number, link) in site.stairs() {
        let ends = [link.from(), link.to()];
        if ends.iter().all(|&end| site.walkable.is_open(end)) {
            through(ends[0], gates.of_stair(number), spaces.of(ends[1]))?;
            if !link.is_one_way() {
                through(ends[1], gates.of_stair(number), spaces.of(ends[0]))?;
            }
        }
    }
    let ends = site.ends(None)?;
    for &(cell, number) in &ends {
        through(cell, gates.of_exit(number), outside)?;
    }
    let has_two = free_of_gates(steps, count..outside)?;

    let is_free = |&cell: &Cell| site.walkable.is_open(cell) && has_two[spaces.of(cell)];
    let sources = layout
        .all_cells()
        .filter(is_free)
        .chain(ends.iter().map(|end| end.0));
    let field = Distance::with_settings(settings).sources(sources).run()?;
    let longest = field.max().unwrap_or(0.0);
    let cell = layout
        .all_cells()
        .find(|&cell| field.get(cell) == Some(longest));
    Ok((longest, cell.expect("an exit is reached")))
}

/// The walkable cells that share a side with one.
fn sides(site: &Site, cell: Cell) -> impl Iterator<Item = Cell> {
    let steps = [[0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0]].into_iter();
    let around = steps.filter_map(move |step| site.layout().moved(cell, step));
    around.filter(|&cell| site.walkable.is_open(cell))
}

/// The parts that the narrowings cut the walkable cells into.
struct Spaces {
    /// The regions of the cells that no narrowing runs through.
    regions: Regions,
    /// The other cells, in order. Each is a region of its own, numbered after those.
    edges: Vec<Cell>,
    /// The space that each region is part of.
    roots: Vec<usize>,
    count: usize,
}

impl Spaces {
    fn new(site: &Site, gates: &Gates) -> Result<Self> {
        let mut open = Bitmap::of_open_cells(site.walkable.terrain())?;
        let cells = gates.narrowings.iter().flat_map(|line| line.cells());
        let mut edges = collect(cells.filter(|&cell| site.walkable.is_open(cell)))?;
        sort(&mut edges);
        edges.dedup();
        edges.iter().for_each(|&cell| open.remove(cell));
        let regions = Regions::of_cells(&open, false)?;
        let count = regions.count + edges.len();
        let mut spaces = Self {
            regions,
            edges,
            roots: collect(0..count)?,
            count,
        };
        let mut near = Vec::new();
        for at in 0..spaces.edges.len() {
            let from = spaces.edges[at];
            gates.near(site, from, &mut near)?;
            for to in
                sides(site, from).filter(|&to| gates.crossed(&near, from, to).next().is_none())
            {
                let [one, other] = [from, to].map(|cell| spaces.root(spaces.region(cell)));
                spaces.roots[one.max(other)] = one.min(other);
            }
        }
        (0..count).for_each(|region| spaces.roots[region] = spaces.root(region));
        Ok(spaces)
    }

    fn region(&self, cell: Cell) -> usize {
        let edge = || self.regions.count + self.edges.partition_point(|&edge| edge < cell);
        self.regions.of(cell).unwrap_or_else(edge)
    }

    fn root(&mut self, mut region: usize) -> usize {
        while self.roots[region] != region {
            self.roots[region] = self.roots[self.roots[region]];
            region = self.roots[region];
        }
        region
    }

    fn of(&self, cell: Cell) -> usize {
        self.roots[self.region(cell)]
    }
}

/// For each node, whether it leads to the last, which follows the `gates`, with no one gate on all its ways.
fn free_of_gates(mut steps: Vec<[usize; 2]>, gates: Range<usize>) -> Result<Vec<bool>> {
    let outside = gates.end;
    sort(&mut steps);
    steps.dedup();
    let mut back = collect(steps.iter().map(|&[from, to]| [to, from]))?;
    sort(&mut back);
    let first = |list: &[[usize; 2]], node| list.partition_point(|step| step[0] < node);

    // A search in breadth ranks every node after its dominators.
    let (mut order, mut rank) = (vec![outside], filled(outside + 1, NONE)?);
    let mut dominator = filled(outside + 1, NONE)?;
    (rank[outside], dominator[outside]) = (0, outside);
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        for &[_, next] in &back[first(&back, node)..first(&back, node + 1)] {
            if rank[next] == NONE {
                (rank[next], dominator[next]) = (order.len(), node);
                push(&mut order, next)?;
            }
        }
        done += 1;
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &node in &order[1..] {
            let mut common = dominator[node];
            for &[_, mut other] in &steps[first(&steps, node)..first(&steps, node + 1)] {
                while rank[other] != NONE && other != common {
                    match rank[other] > rank[common] {
                        true => other = dominator[other],
                        false => common = dominator[common],
                    }
                }
            }
            has_changed |= std::mem::replace(&mut dominator[node], common) != common;
        }
    }
    let mut is_free = zeroed::<bool>(outside + 1)?;
    is_free[outside] = true;
    for &node in &order[1..] {
        is_free[node] = !gates.contains(&node) && is_free[dominator[node]];
    }
    Ok(is_free)
}
