//! Pulling a way from cell to cell taut, into a few straight legs.

use super::geodesic::along_geodesics;
use super::path::Path;
use crate::graph::{Graph, MoveKind, Terrain};
use crate::memory::{copied, push};
use crate::{Cell, Result};

/// A pass may double the length of each leg, so these are enough for any map.
const MOST_PASSES: usize = 32;

/// The start, the bends and the end of a way of walks and links, with its cost.
pub(crate) fn pulled_taut(graph: &Graph, way: &Path) -> Result<(Path, f64)> {
    let (mut taut, mut cost, mut first) = (Path::default(), 0.0, 0);
    taut.push(way.cells[0], MoveKind::Walk)?;
    let mut links = way.steps(MoveKind::Link).peekable();
    for (last, &end) in way.cells.iter().enumerate() {
        // Each stretch between links, and on one side of the seam, is pulled by itself.
        let beyond = way.cells.get(last + 1).copied();
        let kind = links
            .next_if_eq(&last)
            .map_or(MoveKind::Walk, |_| MoveKind::Link);
        if kind == MoveKind::Walk && beyond.is_some_and(|next| next.1.abs_diff(end.1) <= 1) {
            continue;
        }
        let cells = &way.cells[first..=last];
        let mut bends = Bends(vec![cells[0]]);
        if graph.metric.is_in_degrees() {
            let curve = along_geodesics(graph, cut_corners(graph, cells)?)?;
            bends.go_through(&cut_corners(graph, &curve)?)?;
        } else if graph.metric.priced {
            bends.go_through(&cut_corners(graph, cells)?)?;
        } else {
            pull_through(&gates(graph.terrain, cells)?, &mut bends)?;
        }
        cost = cost_of_legs(graph, cost, &bends.0);
        for &bend in &bends.0[1..] {
            taut.push(bend, MoveKind::Walk)?;
        }
        if let Some(beyond) = beyond {
            cost = graph.after_step(cost, end, beyond, kind);
            taut.push(beyond, kind)?;
        }
        first = last + 1;
    }
    Ok((taut, cost))
}

/// A cost so far, plus that of going straight from each bend to the next.
pub(crate) fn cost_of_legs(graph: &Graph, before: f64, bends: &[Cell]) -> f64 {
    (bends.windows(2)).fold(before, |cost, leg| cost + graph.leg_cost(leg[0], leg[1]))
}

/// Some cells, of which no three in a row lie on one line.
struct Bends(Vec<Cell>);

impl Bends {
    fn last(&self) -> Cell {
        self.0[self.0.len() - 1]
    }

    fn go_through(&mut self, cells: &[Cell]) -> Result<()> {
        cells.iter().try_for_each(|&cell| self.go_to(cell))
    }

    fn go_to(&mut self, cell: Cell) -> Result<()> {
        if let [.., before, last] = self.0[..]
            && turn(before, last, cell) == 0
        {
            self.0.pop();
        }
        if cell != self.last() {
            push(&mut self.0, cell)?;
        }
        Ok(())
    }
}

/// This is above 0 if, on the way down from `from`, `other` lies to the right of the line through `one`.
fn turn(from: Cell, one: Cell, other: Cell) -> i64 {
    let [one, other] =
        [one, other].map(|cell| [cell.0 as i64 - from.0 as i64, cell.1 as i64 - from.1 as i64]);
    one[0] * other[1] - one[1] * other[0]
}

/// A part of a row that the way must touch.
#[derive(Clone, Copy, PartialEq)]
struct Gate {
    row: usize,
    first: usize,
    last: usize,
}

impl Gate {
    fn at((row, col): Cell) -> Self {
        let (first, last) = (col, col);
        Self { row, first, last }
    }
}

/// The gates of all ways that pass each wall on the same side as `cells` do. From one single cell to the next, they only descend or only climb.
///
/// Between two rows the walker's centre is free in a rectangle for each run of columns that are open in both. The way crosses each by its top and its bottom.
fn gates(terrain: &Terrain, cells: &[Cell]) -> Result<Vec<Gate>> {
    let (left, right) = (cells.iter()).fold((usize::MAX, 0), |(left, right), cell| {
        (cell.1.min(left), cell.1.max(right))
    });
    let mut crossings: Vec<[Gate; 2]> = Vec::new();
    for step in cells.windows(2).filter(|step| step[0].0 != step[1].0) {
        let (first, last) = terrain
            .open_run([step[0].0, step[1].0], step[0].1, left..=right)
            .into_inner();
        let [from, to] = [step[0].0, step[1].0].map(|row| Gate { row, first, last });
        if crossings.pop_if(|before| *before == [to, from]).is_none() {
            push(&mut crossings, [from, to])?;
        }
    }
    let (mut gates, mut arrival) = (Vec::new(), Gate::at(cells[0]));
    for [departure, next] in crossings
        .into_iter()
        .chain([[Gate::at(cells[cells.len() - 1]); 2]])
    {
        let row = arrival.row;
        let first = arrival.first.max(departure.first);
        let last = arrival.last.min(departure.last);
        if first <= last {
            push(&mut gates, Gate { row, first, last })?;
        } else {
            // The way runs along the row, from the end of one rectangle to the start of the other.
            let cols = if arrival.last == last {
                [last, first]
            } else {
                [first, last]
            };
            cols.into_iter()
                .try_for_each(|col| push(&mut gates, Gate::at((row, col))))?;
        }
        arrival = next;
    }
    Ok(gates)
}

/// Finds the shortest way through the gates, by narrowing a funnel from each bend until its sides cross.
fn pull_through(gates: &[Gate], bends: &mut Bends) -> Result<()> {
    let mut apex = 0;
    while apex + 1 < gates.len() {
        let (from, mut sides) = (bends.last(), [apex + 1; 2]);
        let end = |at: usize, side: usize| (gates[at].row, [gates[at].first, gates[at].last][side]);
        let is_right_of = |one: Cell, other: Cell| {
            turn(from, one, other) * if one.0 > from.0 { 1 } else { -1 } > 0
        };
        let (mut at, mut bend) = (apex + 1, None);
        while bend.is_none() {
            let [left, right] = [0, 1].map(|side| end(sides[side], side));
            if is_right_of(right, end(at, 0)) {
                bend = Some((sides[1], right));
            } else if is_right_of(end(at, 1), left) {
                bend = Some((sides[0], left));
            } else if gates[at].first == gates[at].last {
                bend = Some((at, end(at, 0)));
            }
            if !is_right_of(end(at, 0), left) {
                sides[0] = at;
            }
            if !is_right_of(right, end(at, 1)) {
                sides[1] = at;
            }
            at += 1;
        }
        let (at, cell) = bend.expect("the loop ends with a bend");
        bends.go_to(cell)?;
        apex = at;
    }
    Ok(())
}

/// Among costs, drops each cell that a clear leg can skip at no more cost. A pass never drops two in a row, so that
/// legs grow evenly. One that grew at once for as long as it beat the steps would bend away from a curve.
fn cut_corners(graph: &Graph, cells: &[Cell]) -> Result<Vec<Cell>> {
    let mut kept = copied(cells)?;
    for _ in 0..MOST_PASSES {
        let (mut last, mut at) = (0, 1);
        while at < kept.len() {
            let skips = kept.get(at + 1).is_some_and(|&to| {
                let (from, by) = (kept[last], kept[at]);
                graph.terrain.is_clear(from, to)
                    && graph.leg_cost(from, to)
                        <= cost_of_legs(graph, 0.0, &[from, by, to]) * (1.0 + 1e-12)
            });
            at += usize::from(skips);
            kept[last + 1] = kept[at];
            (last, at) = (last + 1, at + 1);
        }
        if last + 1 == kept.len() {
            break;
        }
        kept.truncate(last + 1);
    }
    Ok(kept)
}
