//! The documented error at any angle, on the public maps in the folder that `GRIDWAVE_DATA` names.

use std::path::Path;

use gridwave::{Distance, Moves};
use gridwave_bench::accuracy::{Excess, Trial};
use gridwave_bench::maps::movingai::read_map;

#[track_caller]
fn assert_within(what: &str, excess: Excess, [least, mean, worst]: [f64; 3]) {
    let is_within = excess.least >= least && excess.mean <= mean && excess.worst <= worst;
    assert!(is_within, "{what}: {excess:?}");
}

fn check(name: &str) {
    let data = std::env::var_os("GRIDWAVE_DATA").expect("GRIDWAVE_DATA is not set");
    let map = read_map(&Path::new(&data).join(format!("movingai/{name}.map"))).unwrap();
    let trial = Trial::new(&map, 100).unwrap();
    let [field, down_the_field] = trial.excess_of_field().unwrap();
    let [plain, linked] = [&trial.grid, &trial.linked].map(|grid| {
        let routes = trial.routes(grid, Moves::ANY).unwrap();
        trial.excess_of_routes(&routes).unwrap()
    });
    assert!(plain.is_none(), "routes: {plain:?}");
    assert_within("the field", field, [-0.1, 0.6, 1.5]);
    assert_within("routes down the field", down_the_field, [-1e-7, 0.3, 2.0]);
    assert_within("routes on a map with a link", linked, [-1e-7, 0.3, 2.0]);

    // Where several fronts meet, the way down must still end in a source that is about the nearest.
    let (sources, cells) = trial.goals.split_at(5);
    let query = Distance::new(&trial.grid).sources(sources.iter().map(|source| source.0));
    let field = query.moves(Moves::ANY).run().unwrap();
    for &(cell, _) in cells {
        let (value, route) = (
            field.get(cell).unwrap(),
            field.route_from(cell).unwrap().unwrap(),
        );
        let agrees = (0.985..=1.02).contains(&(route.cost() / value));
        assert!(
            agrees || value <= 20.0,
            "{cell:?} has {value}, and {route:?}"
        );
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn cities_are_within_the_documented_error() {
    ["Berlin_0_256", "Berlin_0_1024"]
        .into_iter()
        .for_each(check);
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn rooms_and_game_maps_are_within_the_documented_error() {
    ["64room_000", "brc202d", "den520d", "rmtst01"]
        .into_iter()
        .for_each(check);
}
