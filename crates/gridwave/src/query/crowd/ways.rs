//! The fields that people follow.

use std::sync::Arc;

use super::site::Site;
use crate::graph::{Graph, Metric};
use crate::grid::Bitmap;
use crate::memory::{collect, push};
use crate::plan::Features;
use crate::query::options::Settings;
use crate::sorting::{sort, sort_by_key};
use crate::workers::Progress;
use crate::{Cell, Distance, Edit, Escape, Field, Grid, Link, Result, Values, Walk};

/// Free ground and free links cost this much, so that every cell has a neighbour with a lower value.
pub(super) const LEAST_COST: f64 = 1e-6;

/// A hazard is taken to be this many seconds away where it never comes. Among the ways that never meet it, the
/// shortest then has the most time to spare.
const NEVER: f64 = 1e6;

/// On small cells, people go up to this many metres at once where nothing is in the way.
const LEAP: f64 = 0.3;

/// What a way is the best by.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Nearest,
    /// The time to spare, for someone who covers `rate` of cost in a second and leaves at `start` or later.
    Safest {
        rate: f64,
        start: f64,
    },
}

/// Extra costs, which turn a way aside from queues.
#[derive(Default)]
pub(super) struct Tolls {
    /// What it adds to cross each of these cells.
    pub cells: Vec<(Cell, f64)>,
    /// What it adds to take each link. It may be empty.
    pub stairs: Vec<f64>,
}

enum Heights {
    Shared(Arc<Field<'static>>),
    Own(Vec<f64>),
}

/// A value for each cell, which falls all the way to an exit. It is +∞ where there is no way out.
pub(super) struct Way {
    /// The map as it was priced for this way, and the moves on it.
    grid: Grid,
    metric: Metric,
    heights: Heights,
    is_end: Bitmap,
    /// The cells that have only plain, open ground within `leap` metres, with no exit, link or toll.
    roomy: Bitmap,
    pub leap: f64,
    pub has_several_exits: bool,
    /// Whether any cell costs more on its map than it does to walk on.
    pub is_repriced: bool,
    /// The cells in which people are out, in order, with the numbers of their exits.
    ends: Vec<(Cell, usize)>,
    /// The two ends of each link in each of its directions, in order, and then the cheapest first, with its number.
    stairs: Vec<([Cell; 2], u64, usize)>,
}

impl Way {
    /// `known` is the field of distances to all exits, if that is the one that is asked for and it is at hand.
    pub fn solve(
        site: &Site,
        (exit, aim): (Option<usize>, Aim),
        tolls: &Tolls,
        mut known: Option<Arc<Field<'static>>>,
        progress: Option<Progress>,
    ) -> Result<Self> {
        let (layout, mut grid) = (*site.layout(), site.walkable.clone());
        let (mut links, mut stairs) = (Vec::new(), Vec::new());
        for (number, link) in site.stairs() {
            let cost = link.cost().max(LEAST_COST) + tolls.stairs.get(number).unwrap_or(&0.0);
            let (from, to) = (link.from(), link.to());
            push(
                &mut links,
                Link::new(from, to, cost).one_way(link.is_one_way()),
            )?;
            push(&mut stairs, ([from, to], cost.to_bits(), number))?;
            if !link.is_one_way() {
                push(&mut stairs, ([to, from], cost.to_bits(), number))?;
            }
        }
        sort(&mut stairs);
        if (links.iter().zip(grid.links())).any(|(new, old)| new.cost() != old.cost()) {
            grid.set_links(&links)?;
            known = None;
        }
        let is_repriced = price_cells(site, &mut grid, tolls)?;
        if is_repriced {
            known = None;
        }

        let (mut ends, mut is_end) = (site.ends(exit)?, Bitmap::empty(layout)?);
        sort_by_key(&mut ends, |end| end.0);
        ends.iter().for_each(|end| is_end.insert(end.0));
        let settings = Settings {
            grid: &grid,
            options: site.options,
            lists: None,
            progress,
        };
        let cells = ends.iter().map(|end| end.0);
        let heights = match (aim, known) {
            _ if ends.is_empty() => {
                Heights::Own(collect(layout.all_cells().map(|_| f64::INFINITY))?)
            }
            (Aim::Nearest, Some(field)) => Heights::of(field)?,
            (Aim::Nearest, None) => Heights::of(Arc::new(
                Distance::with_settings(settings.clone())
                    .sources(cells)
                    .run()?,
            ))?,
            (Aim::Safest { rate, start }, _) => {
                let query = Escape::with_settings(settings.clone()).exits(cells);
                Heights::Own(lateness(site, query, rate, start)?)
            }
        };
        let (roomy, leap) = roomy_cells(site, &is_end, tolls)?;
        Ok(Self {
            roomy,
            leap,
            has_several_exits: ends.iter().any(|end| end.1 != ends[0].1),
            is_repriced,
            metric: settings.metric(Features::NONE)?,
            grid,
            heights,
            is_end,
            ends,
            stairs,
        })
    }

    #[inline]
    pub fn values(&self) -> &[f64] {
        match &self.heights {
            Heights::Own(values) => values,
            Heights::Shared(field) => match field.values() {
                Values::Float(values) => values,
                Values::Int(_) => unreachable!("a field of integers is copied"),
            },
        }
    }

    #[inline]
    pub fn value(&self, cell: Cell) -> f64 {
        self.values()[self.is_end.layout.index(cell)]
    }

    /// Asks for what a leg from a cell reads to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, (row, col): Cell) {
        let cols = self.is_end.layout.cols;
        for row in [row.saturating_sub(1), row, row + 1] {
            crate::simd::prefetch(self.values(), row * cols + col);
        }
        self.roomy.prefetch((row, col));
        self.is_end.prefetch((row, col));
    }

    #[inline]
    pub fn graph(&self) -> Graph<'_> {
        Graph::new(self.grid.terrain(), self.metric)
    }

    #[inline]
    pub fn is_any_angle(&self) -> bool {
        self.metric.is_any_angle
    }

    #[inline]
    pub fn terrain(&self) -> &crate::graph::Terrain {
        self.grid.terrain()
    }

    #[inline]
    pub fn ends_in(&self, cell: Cell) -> bool {
        self.is_end.holds(cell)
    }

    #[inline]
    pub fn is_roomy(&self, cell: Cell) -> bool {
        self.roomy.holds(cell)
    }

    #[inline]
    pub fn has_stairs(&self) -> bool {
        !self.stairs.is_empty()
    }

    pub fn ends(&self) -> impl Iterator<Item = Cell> {
        self.ends.iter().map(|end| end.0)
    }

    /// The number of the exit that a cell belongs to, given that the way [ends](Way::ends_in) in it.
    pub fn exit_at(&self, cell: Cell) -> usize {
        self.ends[self.ends.partition_point(|end| end.0 < cell)].1
    }

    /// The number of the cheapest link from one cell to another, given that there is one.
    pub fn stair(&self, ends: [Cell; 2]) -> usize {
        self.stairs[self.stairs.partition_point(|stair| stair.0 < ends)].2
    }
}

impl Heights {
    fn of(field: Arc<Field<'static>>) -> Result<Self> {
        Ok(match field.values() {
            Values::Float(_) => Self::Shared(field),
            Values::Int(_) => Self::Own(crate::query::egress::in_floats(&field)?.into_owned()),
        })
    }
}

/// The cells from which people may leap, and how many metres.
fn roomy_cells(site: &Site, is_end: &Bitmap, tolls: &Tolls) -> Result<(Bitmap, f64)> {
    let (terrain, [height, width]) = (site.walkable.terrain(), site.usual_scale());
    let reach = (1.01 * LEAP / site.cell_side()).min(32.0) as isize;
    if reach < 2
        || terrain.costs.is_some()
        || terrain.heights.is_some()
        || terrain.degrees.is_some()
    {
        return Ok((Bitmap::empty(terrain.layout)?, 0.0));
    }
    let mut plain = Bitmap::of_open_cells(terrain)?.with(is_end, |open, end| open & !end);
    let stairs = site.stairs().flat_map(|(_, link)| [link.from(), link.to()]);
    let cells = stairs.chain(tolls.cells.iter().map(|toll| toll.0));
    cells
        .filter(|&cell| terrain.layout.contains(cell))
        .for_each(|cell| plain.remove(cell));
    let square = collect((-reach..=reach).map(|down| (down, -reach..reach + 1)))?;
    Ok((
        plain.eroded(&square)?,
        reach as f64 * height.min(width) * (1.0 - 1e-6),
    ))
}

/// Raises free ground to the least cost, and adds the tolls. Returns whether that changed the map.
fn price_cells(site: &Site, grid: &mut Grid, tolls: &Tolls) -> Result<bool> {
    // Under `r.walk` a cell's cost is added to the time, so a plain map is like one on which all cost 0.
    let adds_costs = site.options.walk == Some(Walk::RWalk);
    let is_free = |costs: &crate::graph::Costs| costs.least.overall <= 0.0 && !adds_costs;
    let has_free_ground = grid.terrain().costs.as_ref().is_some_and(is_free);
    if has_free_ground || (adds_costs && !grid.has_costs() && !tolls.cells.is_empty()) {
        grid.rewrite(true, |_, costs| {
            let is_free = |cost: &&mut f64| **cost == 0.0 || (adds_costs && cost.is_finite());
            (costs.iter_mut().filter(is_free)).for_each(|cost| *cost = LEAST_COST);
        })?;
    }
    let per_metre = site
        .options
        .walk
        .filter(|_| !adds_costs)
        .map_or(1.0, Walk::level_speed);
    let raised = tolls.cells.iter().filter_map(|&(cell, toll)| {
        let cost = grid.cost(cell)? + toll * per_metre / site.cell_side();
        Some((cell, Edit::Cost(cost)))
    });
    let raised = collect(raised)?;
    grid.edit(raised)?;
    Ok(has_free_ground || !tolls.cells.is_empty())
}

/// Each cell's slack after `start`, as a cost and with its sign turned, so that it falls toward the exits.
fn lateness(site: &Site, query: Escape, rate: f64, start: f64) -> Result<Vec<f64>> {
    let times = site.hazard.iter().flat_map(|times| times.iter());
    let mut times = collect(times.map(|time| (time - start).max(0.0)))?;
    let last = (times.iter().filter(|&&time| time < NEVER)).fold(0.0, |last, time| time.max(last));
    (times.iter_mut()).for_each(|time| *time = time.min(last + NEVER));
    let query = query.arrival(&times).speed(rate * site.metres_per_cost());
    let mut values = query.slack()?.into_values();
    for value in &mut values {
        *value = if value.is_nan() {
            f64::INFINITY
        } else {
            -*value * rate
        };
    }
    Ok(values)
}
