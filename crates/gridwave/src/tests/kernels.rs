//! Each kernel, against the moves that the graph lists one by one.

use super::random::{Random, Variety};
use super::world::World;
use super::{for_cases, on_every_path};
use crate::engine::kernel::downhill::{self, Floats, LEVEL, STAY};
use crate::engine::tiles::{Rule, TileLane};
use crate::engine::{BudgetLevels, Wave};
use crate::graph::{Budget, Graph, Move};
use crate::simd::with_simd;
use crate::workers::Workers;
use crate::{Cell, Grid, tuning};

#[derive(Debug)]
struct Case {
    world: World,
    source: Cell,
    budget: Budget,
}

impl Case {
    fn new(random: &mut Random) -> Self {
        let variety = random.pick(&[Variety::Steps, Variety::Costs]);
        let world = random.world(variety);
        Self {
            source: random.pick(&world.open_cells()),
            budget: match random.chance(0.5) && world.allows_jumps() {
                true => Budget {
                    jumps: 1,
                    ..Budget::default()
                },
                false => Budget {
                    breaks: 1,
                    jumps: 0,
                    break_cost: 2.0,
                },
            },
            world,
        }
    }

    fn graph<'a>(&self, grid: &'a Grid) -> Graph<'a> {
        let (surface, lengths) = (
            &self.world.surface,
            grid.lengths(self.world.moves(), false).unwrap(),
        );
        let lengths = lengths.on_slopes(surface.walk, surface.max_slope);
        let metric = match grid.has_costs() {
            true => lengths.with_costs(self.world.model),
            false => lengths,
        };
        Graph::new(grid.terrain(), metric)
    }

    fn value(&self, values: &[f64], cell: Cell) -> f64 {
        let on_map = cell.0 < self.world.rows && cell.1 < self.world.cols;
        if on_map {
            values[self.world.index(cell)]
        } else {
            f64::INFINITY
        }
    }

    /// The values before and after one unit of budget.
    fn layers<T: TileLane>(&self, graph: Graph) -> [Vec<f64>; 2] {
        let workers = Workers::new(None, None);
        let mut wave = Wave::<T>::new(Rule::new(graph), &workers).unwrap();
        let read =
            |wave: &Wave<T>| Vec::from_iter(self.world.cells().map(|cell| wave.values.get(cell)));
        wave.seed(self.source, 0.0);
        wave.settle().unwrap();
        let walked = read(&wave);
        wave.spend(&mut BudgetLevels::new(self.budget)).unwrap();
        [walked, read(&wave)]
    }

    fn check_layers(&self, graph: Graph, [walked, spent]: &[Vec<f64>; 2]) {
        let offer = |step: Move| graph.after(self.value(walked, step.from), &step);
        for (index, cell) in self.world.cells().enumerate() {
            let own = if cell == self.source {
                0.0
            } else {
                f64::INFINITY
            };
            let best = graph.predecessors(cell).map(offer).fold(own, f64::min);
            assert_eq!(walked[index], best, "walking to {cell:?}");
            let bought = graph
                .budget_predecessors(self.budget.only().0, cell, |_| true)
                .map(offer);
            let best = bought.fold(best, f64::min);
            let is_rounding = spent[index] == walked[index] && spent[index] <= best * (1.0 + 2e-13);
            assert!(spent[index] == best || is_rounding, "spending to {cell:?}");
        }
    }

    fn check_downhill(&self, graph: Graph, values: &[f64]) {
        let mut moves = vec![STAY; values.len()];
        let reader = Floats { graph, values };
        with_simd!(tuning::get().level, _simd => downhill::point(&graph, &reader, 0, &mut moves));
        for (cell, (&offset, &value)) in self.world.cells().zip(moves.iter().zip(values)) {
            let lower = graph.predecessors(cell).find(|step| {
                let there = self.value(values, step.from);
                there < value && graph.after(there, step) <= value
            });
            let stuck = if value.is_finite() { LEVEL } else { STAY };
            let expected = lower.map_or(stuck, |step| [-step.offset[1], -step.offset[2]]);
            assert_eq!(offset, expected, "from {cell:?}");
        }
    }
}

#[test]
fn kernels_make_the_moves_of_the_graph() {
    for_cases(200, 50, Case::new, |case| {
        let grid = case.world.grid();
        let graph = case.graph(&grid);
        on_every_path(|| {
            let layers = case.layers::<f64>(graph);
            case.check_layers(graph, &layers);
            if graph.is_simple() {
                case.check_downhill(graph, &layers[0]);
            }
            let steps = Graph::new(graph.terrain, graph.metric.in_steps_of(1.0));
            if !graph.is_simple() {
                return (steps.metric.uniform())
                    .map_or((), |_| case.check_layers(steps, &case.layers::<u16>(steps)));
            }
            let counted = |straight, diagonal| {
                Graph::new(graph.terrain, graph.metric.in_counts(straight, diagonal))
            };
            for graph in [counted(1.0, 1.0), counted(2.0, 3.0), counted(1.0, 2.0)] {
                case.check_layers(graph, &case.layers::<u16>(graph));
                if !graph.metric.stencil.has_diagonals() {
                    return;
                }
            }
            let graph = counted(33461.0, 47321.0);
            case.check_layers(graph, &case.layers::<u32>(graph));
        });
    });
}

#[test]
fn the_graph_lists_the_same_moves_forward_and_backward() {
    for_cases(200, 40, Case::new, |case| {
        let (grid, world) = (case.world.grid(), &case.world);
        let graph = case.graph(&grid);
        let (mut forward, mut backward, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        for cell in world.open_cells() {
            graph.for_successors(cell, |step| forward.push((step.from, step.to)));
            let arriving = graph.predecessors(cell).map(|step| (step.from, step.to));
            backward.extend(arriving.filter(|step| grid.is_open(step.0)));
            let leaving = world.neighbours(cell).map(|(to, _)| (cell, to));
            expected.extend(leaving.filter(|step| world.is_open(step.1)));
            expected.extend(world.links_at(cell, true).map(|(to, _)| (cell, to)));
        }
        forward.sort_unstable();
        backward.sort_unstable();
        expected.sort_unstable();
        assert_eq!((&forward, &backward), (&expected, &expected));
    });
}
