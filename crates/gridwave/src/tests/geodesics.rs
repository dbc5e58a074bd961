//! Fields and routes at any angle on maps in degrees, against true geodesics and against eight moves.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use super::any_angle::is_clear;
use super::geometry::Shape;
use super::oracle::distances;
use super::random::{Random, Variety};
use super::{bits, for_flat_cases, on_every_path};
use crate::{Cell, Corners, CostModel, Distance, Grid, Moves, RouteQuery, Travel};

const SIDE: usize = 120;

/// The lowest and the highest error of a field, and of routes, on an open map. Each is a share of the
/// geodesic from `source`, among the cells at least 20 of the longer sides away.
fn errors(
    degrees @ (top, height, width): (f64, f64, f64),
    source: Cell,
    moves: Moves,
) -> [[f64; 2]; 2] {
    let mut grid = Grid::open(SIDE, SIDE).unwrap();
    grid.set_degrees(top, height, width).unwrap();
    let place = |(row, col): Cell| (top - (row as f64 + 0.5) * height, col as f64 * width);
    let field = Distance::new(&grid)
        .sources([source])
        .moves(moves)
        .run()
        .unwrap();
    let mut errors = [[f64::INFINITY, f64::NEG_INFINITY]; 2];
    for cell in (0..SIDE * SIDE)
        .step_by(211)
        .map(|at| (at / SIDE, at % SIDE))
    {
        let [from, to] = [source, cell].map(place);
        let exact: f64 = Geodesic::wgs84().inverse(from.0, from.1, to.0, to.1);
        if exact < 20.0 * grid.cell_size().0.max(grid.cell_size().1) {
            continue;
        }
        let route = RouteQuery::new(&grid, cell, source).moves(moves).cost();
        for (range, cost) in errors.iter_mut().zip([field.get(cell), route.unwrap()]) {
            let error = cost.unwrap() / exact - 1.0;
            *range = [range[0].min(error), range[1].max(error)];
        }
    }
    assert!(errors[0][1].is_finite(), "{degrees:?} has no far cell");
    errors
}

#[test]
fn any_angle_follows_geodesics_more_closely_than_16_moves_on_cells_of_any_shape() {
    // Each has room on the side of the pole, toward which geodesics curve.
    for degrees in [
        (0.6, 0.01, 0.01),
        (47.0, 0.001, 0.001),
        (61.0, 0.01, 0.01),
        (76.0, 0.01, 0.01),
        (85.0, 0.01, 0.01),
        (88.5, 0.01, 0.01),
        (10.0, 0.01, 0.04),
        (80.0, 0.5, 0.5),
        (-75.0, -0.5, 1.0),
        (90.0, 1.5, 3.0),
    ] {
        let [[field, routes], [sixteen, _]] =
            [Moves::ANY, Moves::SIXTEEN].map(|moves| errors(degrees, (40, 10), moves));
        let what = format!(
            "{degrees:?}: a field has {field:?}, routes {routes:?}, and 16 moves {sixteen:?}"
        );
        assert!(
            field[0] > -0.001 && field[1] < sixteen[1].min(0.022),
            "{what}"
        );
        // A route keeps the place where its way down the wave crossed the seam.
        let most = if degrees.2 * SIDE as f64 == 360.0 {
            0.03
        } else {
            0.003
        };
        assert!(routes[0] > -1e-4 && routes[1] < most, "{what}");
    }
}

#[test]
fn in_degrees_a_field_is_never_above_eight_moves_and_routes_are_clear() {
    let make = |random: &mut Random| {
        let variety = random.pick(&[Variety::Lengths, Variety::Costs, Variety::WildCosts]);
        let mut world = random.world(variety);
        (world.shape, world.corners, world.diagonal) = (Shape::Squares, Some(Corners::Never), None);
        world.model = CostModel::Mean;
        random.put_in_degrees(&mut world);
        let cells = random.some(&world.open_cells(), 6..=6);
        if random.chance(0.3) && cells[1] != cells[2] {
            world
                .links
                .push(crate::Link::new(cells[1], cells[2], world.cell_size.0));
        }
        (cells, world)
    };
    for_flat_cases(150, 40, make, |(cells, world)| {
        let (grid, sources) = (world.grid(), &cells[..2]);
        let most = distances(world, &[(cells[0], 0.0), (cells[1], 0.0)], Travel::To);
        // A leg never crosses the seam.
        let mut flat = world.clone();
        flat.surface.degrees = None;
        on_every_path(|| {
            let query = Distance::new(&grid).sources(sources.iter().copied());
            let field = query.moves(Moves::ANY).run().unwrap();
            for (cell, &most) in world.cells().zip(&most) {
                let value = field.get(cell).unwrap_or(f64::INFINITY);
                assert_eq!(value.is_finite(), most.is_finite(), "at {cell:?}");
                assert!(
                    (0.0..=most * (1.0 + 1e-9) + 1e-6).contains(&value),
                    "{cell:?} has {value}, above {most}"
                );
            }
            let (nearest, mut costs) = (field.nearest().unwrap(), Vec::new());
            for &cell in cells {
                let query = RouteQuery::to_any(&grid, cell, sources.iter().copied());
                let routes =
                    [field.route_from(cell), query.moves(Moves::ANY).run()].map(Result::unwrap);
                assert!(
                    routes
                        .iter()
                        .all(|route| route.is_some() == field.get(cell).is_some())
                );
                if let Some(down) = &routes[0] {
                    assert_eq!(
                        down.cells().last(),
                        Some(&sources[nearest[world.index(cell)] as usize])
                    );
                }
                for route in routes.iter().flatten() {
                    assert!(
                        route.cells()[0] == cell && sources.contains(route.cells().last().unwrap())
                    );
                    for (at, leg) in route.cells().windows(2).enumerate() {
                        let is_one_move =
                            route.links().contains(&at) || world.length(leg[0], leg[1]).is_some();
                        assert!(
                            is_one_move || is_clear(&flat, leg[0], leg[1]),
                            "{leg:?} is not clear"
                        );
                    }
                    costs.push(route.cost());
                }
            }
            bits(&costs)
        });
    });
}
