//! Escapes: by a search over (cell, breaks), and by a simulation tick by tick.

use super::route::{Budget, Curve, layers};
use super::{distances, least_values};
use crate::tests::world::{Ground, World};
use crate::{Cell, Travel, Walk};

/// Everything about an escape but the walker's start and delay.
#[derive(Clone, Debug)]
pub struct Scene {
    pub world: World,
    pub fires: Vec<Cell>,
    /// When each of the first fires starts. The others do at 0.
    pub ignitions: Vec<f64>,
    pub until: Option<f64>,
    pub fire_speed: f64,
    pub arrival: Option<Vec<f64>>,
    pub exits: Option<Vec<Cell>>,
    /// With a `walk`, this multiplies the formula's own speed.
    pub speed: f64,
    pub breaks: usize,
}

pub struct Oracle<'a> {
    scene: &'a Scene,
    /// The world with the clearance applied.
    pub floor: World,
    /// When each cell burns; +inf for never.
    pub fire: Vec<f64>,
    /// When the walker would burn in each cell.
    pub burns: Vec<f64>,
    /// Times this close are a tie.
    pub tie: f64,
    /// The exits, or else the whole border.
    pub ways_out: Vec<Cell>,
    /// NaN in walls.
    pub slack: Vec<f64>,
}

impl<'a> Oracle<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (world, floor, fire) = (&scene.world, scene.world.cleared(), fire_times(scene));
        let parts = |cell| world.covered(cell).flatten();
        let first_burnt = |cell| {
            parts(cell)
                .map(|part| fire[world.index(part)])
                .fold(f64::INFINITY, f64::min)
        };
        let burns = Vec::from_iter(world.cells().map(first_burnt));
        let at_edge = |&cell: &Cell| parts(cell).any(|part| world.on_border(part));
        let border = || floor.cells().filter(at_edge).collect();
        let ways_out: Vec<Cell> = scene.exits.clone().unwrap_or_else(border);
        let finite_times = burns.iter().filter(|time| time.is_finite());
        Self {
            scene,
            tie: 1e-9 * finite_times.fold(0.0, |latest: f64, &time| latest.max(time)),
            slack: slack(scene, &floor, &burns, &ways_out),
            floor,
            fire,
            burns,
            ways_out,
        }
    }

    pub fn budget(&self) -> Budget {
        Budget::free_breaks(self.scene.breaks)
    }

    /// The cheapest ways out for a walker who leaves at `delay` and stays ahead of the fire.
    pub fn quickest(&self, start: Cell, delay: f64) -> Curve {
        self.curve(start, |margin| margin > delay + self.tie)
    }

    /// The cheapest ways out that attain the start's slack.
    pub fn safest(&self, start: Cell) -> Curve {
        let slack = self.slack[self.floor.index(start)];
        self.curve(start, |margin| margin >= slack - self.tie)
    }

    /// The fire's time at a cell less the walker's, who has come that far at `cost`.
    pub fn margin(&self, cell: Cell, cost: f64) -> f64 {
        self.burns[self.floor.index(cell)] - cost / self.scene.speed
    }

    fn curve(&self, start: Cell, enough: impl Fn(f64) -> bool) -> Curve {
        let may_enter = |cell, cost| enough(self.margin(cell, cost));
        let layers = layers(&self.floor, start, self.budget(), may_enter);
        Curve::from_layers(&self.floor, &layers, &self.ways_out)
    }

    /// The moment out, by a route of this cost.
    pub fn time_out(&self, delay: f64, cost: f64) -> f64 {
        let step_off = match self.scene.exits {
            Some(_) => 0.0,
            None => {
                self.floor.cell_size.0
                    * match self.floor.surface.walk {
                        None => 1.0,
                        Some(Walk::Tobler) => 3.6 / (6.0 * (-3.5 * 0.05f64).exp()),
                        Some(_) => 0.72,
                    }
            }
        };
        delay + (cost + step_off) / self.scene.speed
    }
}

impl Scene {
    pub fn timed_fires(&self) -> impl Iterator<Item = (Cell, f64)> {
        let times = self.ignitions.iter().copied().chain(std::iter::repeat(0.0));
        self.fires.iter().copied().zip(times)
    }
}

fn fire_times(scene: &Scene) -> Vec<f64> {
    let world = scene.world.bare();
    let mut spread = Vec::from_iter(world.cells().map(|_| f64::INFINITY));
    for (fire, ignition) in scene.timed_fires() {
        let lengths = distances(&world, &[(fire, 0.0)], Travel::From);
        for (time, length) in spread.iter_mut().zip(lengths) {
            *time = time.min(ignition + length / scene.fire_speed);
        }
    }
    let time = |cell| {
        let index = world.index(cell);
        let given = scene.arrival.as_ref().filter(|_| world.is_open(cell));
        // `min` passes over NaN, which means never.
        let until = scene.until.filter(|_| world.is_open(cell));
        let time = spread[index].min(given.map_or(f64::NAN, |times| times[index]));
        time.min(until.unwrap_or(f64::NAN))
    };
    world.cells().map(time).collect()
}

/// A backward search over (cell, breaks left) for the least of minus the slack.
fn slack(scene: &Scene, floor: &World, burns: &[f64], ways_out: &[Cell]) -> Vec<f64> {
    let deadline = |cell| -burns[floor.index(cell)];
    let ends = ways_out
        .iter()
        .filter(|&&end| floor.at(end) != Ground::Solid);
    let seeds = ends.flat_map(|&end| (0..=scene.breaks).map(move |k| ((end, k), deadline(end))));
    let layers = least_values(floor, scene.breaks, seeds, |(to, left), value, offers| {
        if floor.halts_in(to) && !ways_out.contains(&to) {
            return;
        }
        for (from, length) in floor.neighbours(to) {
            if floor.at(from) != Ground::Solid {
                let walk = floor.price(from, to, length) / scene.speed;
                let needed = left + usize::from(!floor.is_open(to));
                offers.extend(
                    walk.is_finite()
                        .then_some(((from, needed), deadline(from).max(value + walk))),
                );
            }
        }
        for (from, cost) in floor.links_at(to, false) {
            offers.push(((from, left), deadline(from).max(value + cost / scene.speed)));
        }
    });
    let value = |cell| match floor.is_open(cell) {
        true => -layers[scene.breaks][floor.index(cell)],
        false => f64::NAN,
    };
    floor.cells().map(value).collect()
}

/// Plays out a scene in which each move takes one tick and the fire moves every few ticks.
/// Returns the tick at which the walker is out.
pub fn simulate(scene: &Scene, start: Cell, delay: usize) -> Option<usize> {
    let world = &scene.world;
    let ticks_per_spread = (1.0 / scene.fire_speed).round() as usize;
    let mut burning = Vec::from_iter(world.cells().map(|cell| scene.fires.contains(&cell)));
    // Everywhere the walker could be now, with the fewest breaks spent.
    let mut walkers: Vec<Option<usize>> = vec![None; burning.len()];
    for tick in 0..=delay + burning.len() {
        let (burnt, walked) = (burning.clone(), walkers.clone());
        let spreads = tick > 0 && tick.is_multiple_of(ticks_per_spread);
        for cell in world.cells() {
            let here = world.index(cell);
            let around = || world.neighbours(cell).map(|(from, _)| world.index(from));
            burning[here] |= spreads && world.is_open(cell) && around().any(|from| burnt[from]);

            let toll = usize::from(!world.is_open(cell));
            let arriving = around().filter_map(|from| Some(walked[from]? + toll));
            let setting_out = (tick == delay && cell == start).then_some(0);
            let spent = arriving.chain(walked[here]).chain(setting_out).min();
            let habitable = !burning[here] && world.at(cell) != Ground::Solid;
            walkers[here] = spent.filter(|&spent| habitable && spent <= scene.breaks);
        }
        let mut places = world
            .cells()
            .filter(|&at| walkers[world.index(at)].is_some());
        match &scene.exits {
            Some(exits) if places.any(|place| exits.contains(&place)) => return Some(tick),
            None if places.any(|place| world.on_border(place)) => return Some(tick + 1),
            _ if tick > delay && walkers == walked => break,
            _ => {}
        }
    }
    None
}
