//! The way down a field for many walkers at once, by cells or between their centres.

use super::Field;
use crate::graph::{Graph, MoveKind, Offset, Stencil};
use crate::memory::with_room;
use crate::workers::Workers;
use crate::{Cell, Error, ErrorKind, Result};

/// The work of reading the cells around one walker.
const WALKER_WORK: u64 = 200;

/// The way down from a cell along one axis.
#[derive(Clone, Copy)]
struct Descent {
    /// The cell beside it that is lower.
    to: Cell,
    /// -1 or 1.
    way: i8,
    /// The share of the move's cost by which the value falls. It is 1 on a cheapest route.
    rate: f64,
}

impl Field<'_> {
    /// [`Field::next_step`] for many walkers. One that has no move stays in its cell.
    ///
    /// ```
    /// use gridwave::{Distance, Grid};
    ///
    /// let field = Distance::new(&Grid::open(1, 3)?).sources([(0, 0)]).run()?;
    /// assert_eq!(field.next_steps(&[(0, 2), (0, 0)])?, [(0, 1), (0, 0)]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn next_steps(&self, cells: &[Cell]) -> Result<Vec<Cell>> {
        self.for_walkers(cells, |&cell| Ok(self.next_step(cell)?.unwrap_or(cell)))
    }

    /// The way down from each point, as a unit vector `[down, right]`. A point is `[row, col]`, and a cell's
    /// centre lies at whole numbers. Both are measured in cells, whatever their size.
    ///
    /// The vectors blend the slopes of the four nearest cells. A step of up to half a cell along one never
    /// enters a wall or crosses a fence that the route would avoid, and such steps always lead to a source.
    /// The vector is `[0, 0]` wherever [`Field::directions`] is. It needs 4 or 8 moves, or any angle.
    ///
    /// ```
    /// use gridwave::{Distance, Grid};
    ///
    /// let field = Distance::new(&Grid::open(1, 3)?).sources([(0, 0)]).run()?;
    /// assert_eq!(field.steer(&[[0.2, 1.7], [0.0, 0.1]])?, [[0.0, -1.0], [0.0, 0.0]]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn steer(&self, points: &[[f64; 2]]) -> Result<Vec<[f64; 2]>> {
        let graph = self.settled().graph;
        match graph.metric.stencil {
            Stencil::Four | Stencil::Eight(_) => {}
            Stencil::Hex(_) => {
                let complaint = "has no points between its cells to steer by; take the next steps";
                return Err(Error::in_option("hex", complaint));
            }
            _ => {
                let complaint = "must be 4, 8 or any angle for a field that steers";
                return Err(Error::in_option("moves", complaint));
            }
        }
        self.for_walkers(points, |&point| self.steer_from(&graph, point))
    }

    fn for_walkers<T, U>(&self, walkers: &[T], ask: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
        let workers = Workers::new(None, self.progress.0);
        let mut answers = with_room(walkers.len())?;
        for walker in walkers {
            answers.push(ask(walker)?);
            workers.count(WALKER_WORK, answers.len() as f64 / walkers.len() as f64)?;
        }
        Ok(answers)
    }

    fn steer_from(&self, graph: &Graph, point: [f64; 2]) -> Result<[f64; 2]> {
        let centre = point.map(|at| (at + 0.5).floor());
        let cell = (centre[0] as usize, centre[1] as usize);
        if !(centre[0] >= 0.0 && centre[1] >= 0.0 && graph.terrain.layout.contains(cell)) {
            let ([row, col], rows, cols) = (point, self.rows(), self.cols());
            let message = format!(
                "the point ({row}, {col}) is off the {rows} × {cols} map, whose first cell has its centre at (0, 0)"
            );
            return Err(Error::new(ErrorKind::Place, message));
        }
        let within = [point[0] - centre[0], point[1] - centre[1]];
        let next = self.next_step(cell)?;
        let Some((_, offset, _)) = walks(graph, cell).find(|walk| Some(walk.0) == next) else {
            return Ok([0.0; 2]);
        };
        let descents = self.descents(graph, cell);
        let mut vector = self.blend(graph, cell, within, descents);
        match descents {
            [None, None] => vector = toward(offset, within),
            [Some(one), Some(other)] if !self.is_corner_free(graph, cell, [one, other]) => {
                // Either side is safe, but a slant could clip whatever stands between them.
                vector[usize::from(vector[1].abs() < vector[0].abs())] = 0.0;
            }
            _ => {}
        }
        Ok(unit(vector))
    }

    /// The steepest way down to a cell above or below, and to one on the left or the right.
    fn descents(&self, graph: &Graph, cell: Cell) -> [Option<Descent>; 2] {
        let (mut descents, value) = ([None::<Descent>; 2], self.value(cell));
        for (to, offset, cost) in walks(graph, cell).filter(|walk| walk.1.contains(&0)) {
            let (axis, fall) = (usize::from(offset[0] == 0), value - self.value(to));
            let rate = (fall / cost).min(1.0);
            if fall > 0.0
                && rate > descents[axis].map_or(0.0, |best| best.rate)
                && (rate > 1.0 - 1e-6 || !self.is_fenced(cell, to))
            {
                let way = offset[axis];
                descents[axis] = Some(Descent { to, way, rate });
            }
        }
        descents
    }

    /// Weighs the slopes of the four cells around a point. Only what agrees with the cell's own descents
    /// counts, so two ways that part on a ridge never cancel.
    fn blend(
        &self,
        graph: &Graph,
        cell: Cell,
        within: [f64; 2],
        own: [Option<Descent>; 2],
    ) -> [f64; 2] {
        let [down, right] = within.map(|at| if at < 0.0 { -1 } else { 1 });
        let step = |from: Cell, offset: Offset| {
            let to = walks(graph, from).find(|walk| walk.1 == offset)?.0;
            (self.get(to).is_some() && !self.is_fenced(from, to)).then_some(to)
        };
        let (below, beside) = (step(cell, [down, 0]), step(cell, [0, right]));
        let across = beside.and(below).and_then(|below| step(below, [0, right]));
        let [y, x] = within.map(f64::abs);
        let mut sum = [0.0; 2];
        for (near, weight) in [
            (Some(cell), (1.0 - y) * (1.0 - x)),
            (below, y * (1.0 - x)),
            (beside, (1.0 - y) * x),
            (across, y * x),
        ] {
            let descents = match near {
                Some(near) if near != cell && weight > 0.0 => self.descents(graph, near),
                Some(_) => own,
                None => continue,
            };
            let slope = unit(descents.map(|descent| descent.map_or(0.0, |descent| descent.rate)));
            for axis in 0..2 {
                if let (Some(own), Some(theirs)) = (own[axis], descents[axis])
                    && own.way == theirs.way
                {
                    sum[axis] += weight * slope[axis] * f64::from(own.way);
                }
            }
        }
        sum
    }

    /// Whether the cell between two descents is lower too, and can be entered freely from both.
    fn is_corner_free(&self, graph: &Graph, cell: Cell, [one, other]: [Descent; 2]) -> bool {
        let leads_on = |from: Cell, offset: Offset| {
            walks(graph, from).any(|(to, way, _)| {
                way == offset && self.value(to) < self.value(cell) && !self.is_fenced(from, to)
            })
        };
        leads_on(one.to, [0, other.way]) && leads_on(other.to, [one.way, 0])
    }

    fn value(&self, cell: Cell) -> f64 {
        self.get(cell).unwrap_or(f64::INFINITY)
    }

    fn is_fenced(&self, one: Cell, other: Cell) -> bool {
        self.grid().fence_cost(one, other) + self.grid().fence_cost(other, one) > 0.0
    }
}

/// Where a walker may step from a cell, by which offset, and at what cost. It goes against the wave.
fn walks(graph: &Graph, cell: Cell) -> impl Iterator<Item = (Cell, Offset, f64)> {
    let layout = graph.terrain.layout;
    (graph.predecessors(cell))
        .filter(move |step| step.kind == MoveKind::Walk && layout.contains(step.from))
        .filter(|step| !graph.terrain.is_wall(step.from))
        .map(|step| {
            let [_, down, right] = step.offset;
            (step.from, [-down, -right], graph.after(0.0, &step))
        })
}

/// The way out of a cell that has no lower one at its sides. A diagonal leads exactly through the corner.
fn toward(offset: Offset, within: [f64; 2]) -> [f64; 2] {
    let ways = offset.map(f64::from);
    let gaps = [0, 1].map(|axis| 0.5 - ways[axis] * within[axis]);
    match offset.contains(&0) || gaps[0].max(gaps[1]) < 1e-6 {
        true => ways,
        // From the very edge, the way to the corner would scrape along the cell beside it.
        false if gaps[0].min(gaps[1]) < 1e-6 => within.map(|at| -at),
        false => [ways[0] * gaps[0], ways[1] * gaps[1]],
    }
}

fn unit([down, right]: [f64; 2]) -> [f64; 2] {
    // Scaling first keeps the squares of tiny parts from vanishing.
    let longer = down.abs().max(right.abs());
    if longer == 0.0 {
        return [0.0; 2];
    }
    let [down, right] = [down / longer, right / longer];
    let length = (down * down + right * right).sqrt();
    // Adding 0 turns a negative zero into a plain one.
    [down / length + 0.0, right / length + 0.0]
}
