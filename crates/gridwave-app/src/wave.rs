//! The wave behind a route, which an animation shows.

use gridwave::Route;
use gridwave_formats::{Result, bail};
use gridwave_picture::Wave;

use crate::{Options, Progress, RouteRequest};

/// A budget that the route leaves unspent gets panels up to this number.
const MOST_UNSPENT: u64 = 11;
/// All stages together may hold this many costs, which take 2 GiB.
const MOST_COSTS: u64 = 1 << 28;

/// The costs from the start, up to that of the route, with each number of breaks or jumps.
pub fn of_route(request: &RouteRequest, route: Option<&Route>, progress: Progress) -> Result<Wave> {
    let unspent = Options {
        breaks: None,
        jumps: None,
        ..request.options.clone()
    };
    if unspent.has_state() {
        bail!(
            Option,
            "`animate` shows one cost in each cell, but a walker with turns, keys or stops has several; leave it out"
        );
    }
    let spent = route.map_or(0, |route| (route.broken().len() + route.jumps()) as u64);
    let shown = |budget: Option<u64>| budget.unwrap_or(0).min(spent.max(MOST_UNSPENT));
    let (breaks, jumps) = (shown(request.options.breaks), shown(request.options.jumps));
    let (grid, stages) = (&request.map.grid, breaks.max(jumps) + 1);
    let cells = (grid.rows() * grid.cols()) as u64;
    if stages > 1 && stages.saturating_mul(cells) > MOST_COSTS {
        bail!(
            Option,
            "`animate` would need {stages} waves of {cells} cells each; give a smaller map or budget"
        );
    }
    // A search that reaches no goal has been everywhere.
    let limit = (route.filter(|route| route.complete())).map_or(f64::INFINITY, Route::cost);
    let query = request.query(progress)?.breaks(breaks).jumps(jumps);
    Ok(Wave {
        stages: query.stages(limit)?,
        jumps: jumps > 0,
    })
}

#[cfg(test)]
mod tests {
    use gridwave::{Grid, Hex, Link, Moves, RouteQuery};

    use super::of_route;
    use crate::{Options, RouteRequest, UNWATCHED};

    /// Forty columns span three tiles, and about a third of the cells are walls.
    fn rubble(rows: usize, priced: bool) -> Grid {
        let cost = |index: usize| match index.wrapping_mul(2_654_435_761) >> 7 & 15 {
            11.. if index > 0 => f64::INFINITY,
            draw => 0.5 + draw as f64,
        };
        let costs: Vec<f64> = (0..rows * 40).map(cost).collect();
        match priced {
            true => Grid::from_costs(rows, 40, &costs),
            false => Grid::from_fn(rows, 40, |(row, col)| costs[row * 40 + col].is_finite()),
        }
        .unwrap()
    }

    /// Holds every cell of every stage against a route to that cell alone.
    fn check(grid: &Grid, query: impl Fn(RouteQuery, u64) -> RouteQuery) {
        let to = |goal, budget| query(RouteQuery::new(grid, (0, 0), goal), budget);
        for limit in [f64::INFINITY, 25.0] {
            let stages = to((0, 0), 3).stages(limit).unwrap();
            assert!(stages.len() > 2);
            for (budget, costs) in (0..).zip(stages) {
                for (index, cost) in costs.into_iter().enumerate() {
                    let cell = (index / grid.cols(), index % grid.cols());
                    let route = to(cell, budget).cost().ok().flatten();
                    let expected = route.filter(|&cost| cost <= limit).unwrap_or(f64::INFINITY);
                    let agrees = cost == expected || (cost - expected).abs() < 1e-9;
                    assert!(agrees, "{cell:?} with {budget}: {cost}, not {expected}");
                }
            }
        }
    }

    #[test]
    fn each_stage_holds_the_cost_of_a_route_to_each_cell() {
        for grid in [rubble(6, false), rubble(6, true)] {
            for moves in [Moves::FOUR, Moves::EIGHT, Moves::hex(Hex::EvenQ)] {
                check(&grid, |query, most| {
                    query.moves(moves).breaks(most).break_cost(0.25)
                });
            }
            check(&grid, |query, most| query.moves(Moves::EIGHT).jumps(most));
            let mut stack = grid.clone();
            stack.set_layers(2).unwrap();
            check(&stack, |query, most| {
                query.moves(Moves::SIX).breaks(most).break_cost(0.0)
            });
            let landing = stack.snap((4, 30), 9.0).unwrap().unwrap();
            stack.link(Link::new((0, 0), landing, 2.0)).unwrap();
            check(&stack, |query, most| query.breaks(most).break_cost(1.0));
        }
    }

    #[test]
    fn a_wave_ends_with_its_route_and_a_huge_budget_with_its_gains() {
        let grid = Grid::from_rows(&[".#..#."]).unwrap();
        let wave_to = |goal, breaks| {
            let options = Options {
                breaks: Some(breaks),
                ..Options::default()
            };
            let request = RouteRequest {
                map: grid.clone().into(),
                options,
                start: (0, 0),
                goals: vec![goal],
                ends_anywhere: false,
            };
            let route = request.query(UNWATCHED).unwrap().run().unwrap();
            let wave = of_route(&request, route.as_ref(), UNWATCHED).unwrap();
            let reached = |costs: &Vec<f64>| costs.iter().filter(|cost| cost.is_finite()).count();
            wave.stages.iter().map(reached).collect::<Vec<_>>()
        };
        assert_eq!(wave_to((0, 2), u64::MAX), [1, 3]);
        assert_eq!(wave_to((0, 5), u64::MAX), [1, 4, 6]);
        assert_eq!(wave_to((0, 5), 1), [1, 4]);
    }
}
