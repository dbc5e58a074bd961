//! Single routes, with every cell listed.

use gridwave::Cell;
use gridwave_bench::Result;
use gridwave_bench::maps::{Mask, generate, movingai};
use gridwave_bench::options::Options;
use gridwave_bench::sections::{Section, section};
use gridwave_bench::table::Unit;
use gridwave_bench::timing::{Times, duel};

use crate::{both, compare, table};

#[rustfmt::skip]
pub const SECTIONS: &[Section] = &[
    section("routes", |options| scenarios(options, Kind::Never), "routes with 8 moves"),
    section("four", |options| scenarios(options, Kind::Four), "routes with 4 moves"),
    section("one", |options| scenarios(options, Kind::One), "routes that cut one corner"),
    section("always", |options| scenarios(options, Kind::Always), "routes that cut any corner"),
    section("any", |options| scenarios(options, Kind::Any), "routes at any angle, beside the release's with 8 moves"),
    section("made", generated, "routes on generated maps that don't suit jump points"),
    section("near", near, "routes to a near goal"),
    section("cheap", cheap_cells, "routes on a cost map that has, or had, a few cheap cells"),
];

#[derive(Clone, Copy)]
enum Kind {
    Four,
    Never,
    One,
    Always,
    /// The release has no such moves, and takes 8.
    Any,
}

const MOVES: [(&str, Kind); 3] = [
    ("4 moves", Kind::Four),
    ("8 moves", Kind::Never),
    ("any angle (the release has 8 moves)", Kind::Any),
];

fn scenarios(options: &Options, kind: Kind) -> Result<()> {
    let count = if options.quick { 2 } else { 40 };
    let moves = [
        "4 moves",
        "8 moves",
        "8 moves past one wall",
        "8 moves between walls",
        "any angle now, and 8 moves in the release",
    ][kind as usize];
    let method = format!("{count} evenly spaced scenarios of each file, on one thread.");
    let (mut table, mut rows) = (
        table(
            &format!("Routes with {moves}"),
            &method,
            Unit::MicrosPerRoute,
        ),
        Vec::new(),
    );
    for (name, path) in movingai::files(options, "scen")? {
        let (map, sample) = movingai::sample(&path, count)?;
        let trips = Vec::from_iter(sample.iter().map(|one| (one.start, one.goal)));
        let times = time(&name, &map, &trips, kind, options)?;
        table.row(&name, times);
        rows.push(times);
    }
    table.mean("scenario files", &rows);
    Ok(())
}

fn generated(options: &Options) -> Result<()> {
    let (side, method) = (
        options.side(2048),
        "20 routes between seeded cells, on one thread.",
    );
    let mut table = table("Routes on generated maps", method, Unit::MicrosPerRoute);
    for (kind, map) in [
        ("open", generate::open(side)),
        (
            "pillars",
            Mask::square(side, |(row, col)| row % 16 != 0 || col % 16 != 0),
        ),
        ("0.1% walls", generate::noise(side, 0.001)),
        ("2% walls", generate::noise(side, 0.02)),
        (
            "pillars and a long wall",
            Mask::square(side, |(row, col)| {
                (row % 16 != 0 || col % 16 != 0) && (row != side / 2 || col < 9)
            }),
        ),
        ("rooms", generate::rooms(side)),
    ] {
        let cells = map.largest_region().sample(40);
        let trips = Vec::from_iter(cells.chunks_exact(2).map(|pair| (pair[0], pair[1])));
        for (moves, rule) in MOVES {
            let name = format!("{kind}, {side}², {moves}");
            table.row(&name, time(&name, &map, &trips, rule, options)?);
        }
    }
    Ok(())
}

fn near(options: &Options) -> Result<()> {
    let method = "200 routes between cells at most 48 rows and columns apart, in a 256² city.";
    let (mut table, city) = (
        table("A near goal", method, Unit::MicrosPerRoute),
        generate::city(256),
    );
    let trips = city.largest_region().near_pairs();
    for (name, kind) in MOVES {
        table.row(name, time(name, &city, &trips, kind, options)?);
    }
    Ok(())
}

fn cheap_cells(options: &Options) -> Result<()> {
    // A rival that floods the map empties the cache, which one route alone would mostly measure.
    const REPEATS: usize = 10;
    let side = options.side(4096);
    let method = format!(
        "8 moves across {side}² cells that cost 5, a quarter of the way along a row and an eighth down."
    );
    let mut table = table("Cheap cells", &method, Unit::MicrosPerRoute);
    let (start, goal) = ((side / 2, side / 4), (side * 5 / 8, side / 2));
    let far = [
        (3, 3),
        (9, side - 9),
        (side - 5, 40),
        (side - 30, side - 2),
        (side / 9, side / 2),
    ];
    let cases: [(&str, &[(Cell, f64)]); 3] = [
        ("no cheap cell", &[]),
        ("one set and removed", &[(start, 0.01), (start, 5.0)]),
        ("five far away", &far.map(|cell| (cell, 0.01))),
    ];
    for (name, edits) in cases {
        let versions = both!(api => {
            let mut grid = api::Grid::from_cost_rows(side, side, |_, costs| costs.fill(5.0))?;
            edits.iter().try_for_each(|&(cell, cost)| grid.set_cost(cell, cost))?;
            move |_| {
                let query = api::RouteQuery::new(&grid, start, goal).moves(api::Moves::EIGHT);
                let route = |_| query.run().expect("both ends are open");
                Vec::from_iter((0..REPEATS).filter_map(route).map(|route| route.cost()))
            }
        });
        table.row(name, compare(name, options, versions)?.per(REPEATS));
    }
    Ok(())
}

fn time(
    name: &str,
    map: &Mask,
    trips: &[(Cell, Cell)],
    kind: Kind,
    options: &Options,
) -> Result<Times> {
    let mut moves = both!(api => match kind {
        Kind::Four => api::Moves::FOUR,
        Kind::Never | Kind::Any => api::Moves::EIGHT,
        Kind::One => api::Moves::EIGHT.corners(api::Corners::One),
        Kind::Always => api::Moves::EIGHT.corners(api::Corners::Always),
    });
    if matches!(kind, Kind::Any) {
        moves.1 = gridwave::Moves::ANY;
    }
    macro_rules! costs {
        ($api:ident, $moves:expr) => {{
            let grid = $api::Grid::from_mask(map.rows, map.cols, &map.cells)?;
            move |_| {
                let cost = |&(start, goal): &(Cell, Cell)| {
                    let route = $api::RouteQuery::new(&grid, start, goal)
                        .moves($moves)
                        .threads(1)
                        .run();
                    route
                        .expect("both ends are open")
                        .map_or(f64::INFINITY, |route| route.cost())
                };
                Vec::from_iter(trips.iter().map(cost))
            }
        }};
    }
    let (before, now) = (costs!(released, moves.0), costs!(gridwave, moves.1));
    if !matches!(kind, Kind::Any) {
        return Ok(compare(name, options, (before, now))?.per(trips.len()));
    }
    let (times, eight, any) = duel(options.patience(400), || before(false), || now(false));
    for (eight, any) in eight.into_iter().zip(any) {
        // Eight moves are at most 8.3% above the true distance.
        if !(eight / 1.083..=eight * (1.0 + 1e-9)).contains(&any) {
            return Err(format!("{name}: a route costs {any}, and {eight} with 8 moves").into());
        }
    }
    Ok(times.per(trips.len()))
}
