//! Flow fields: a whole field, with each cell's next move.

use gridwave::{Distance, Field, Moves};

use crate::maps::{Map, generate, movingai};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::timing::duel;
use crate::tuned::{Bfs, Dijkstra};
use crate::{Result, agree};

pub fn run(options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "Flow fields",
        "One source in a city, one thread, map prepared, values reused. The tuned searches give \
         the values alone. Times are per reached cell.",
        ["tuned", "gridwave"],
        Unit::NanosPerCell,
    );
    let files = movingai::files(options, "map")?;
    let (city, map) = match files
        .iter()
        .find(|file| file.0 == "Berlin_0_1024" && !options.quick)
    {
        Some((name, path)) => (name.as_str(), movingai::read_map(path)?),
        None => ("generated", generate::city(options.side(1024))),
    };
    let (grid, region) = (map.grid()?, map.largest_region());
    let costs = Map::square(
        map.rows,
        |cell| if map.get(cell) { 1.0 } else { f64::INFINITY },
    );
    let (source, cells, patience) = (region.sample(1)[0], map.cells.len(), options.patience(500));
    let (mut bfs, mut dijkstra) = (Bfs::new(&map), Dijkstra::<f64, 8>::new(&costs, 1.0));
    let (mut steps, mut lengths) = (vec![0; cells], vec![0.0; cells]);
    let query = Distance::new(&grid).sources([source]).threads(1);
    let derive = |field: Field| field.directions().map(|moves| moves[0]);

    let (name, eight) = (
        format!("{city}, 4 moves"),
        query.clone().moves(Moves::EIGHT),
    );
    let (times, (), flow) = duel(
        patience,
        || bfs.run(source),
        || query.run_into(&mut steps).and_then(derive),
    );
    flow?;
    agree::fields(&name, &bfs.steps(), &steps)?;
    agree::directions(&name, &query.attach(&steps)?)?;
    table.row(&name, times.per(region.0.len()));

    let name = format!("{city}, 8 moves");
    let (times, (), flow) = duel(
        patience,
        || dijkstra.run(source),
        || eight.run_into(&mut lengths).and_then(derive),
    );
    flow?;
    agree::fields(&name, &dijkstra.values(), &lengths)?;
    agree::directions(&name, &eight.attach(&lengths)?)?;
    table.row(&name, times.per(region.0.len()));
    Ok(())
}
