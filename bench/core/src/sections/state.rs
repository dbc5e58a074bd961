//! Walkers with a state: headings, and keys.

use gridwave::{Cell, Distance, Moves, RouteQuery, Travel, UNREACHED};

use crate::maps::generate::{self, Generator};
use crate::maps::{Mask, movingai};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::timing::{Times, duel};
use crate::tuned::{HeadingSearch, KeySearch};
use crate::{Result, agree};

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

const GENERATED: [(&str, Generator<Mask>); 4] = [
    ("open", generate::open),
    ("blocks", generate::city),
    ("rooms", generate::rooms),
    ("10% walls", |side| generate::noise(side, 0.1)),
];

/// The generated maps and the public ones of 512², and then the generated ones with ten times the cells.
fn maps(options: &Options) -> Result<[Vec<(String, Mask)>; 2]> {
    let generated = |full| {
        let side = options.side(full);
        Vec::from(GENERATED.map(|(kind, make)| (format!("{kind}, {side}²"), make(side))))
    };
    let mut usual = generated(512);
    for (name, path) in movingai::all_files(options, "map")? {
        let map = movingai::read_map(&path)?;
        usual.extend(((map.rows, map.cols) == (512, 512) && !options.quick).then_some((name, map)));
    }
    Ok([usual, generated(1620)])
}

/// Prints a row for each map and the mean of those, and then the same for the large maps.
fn compare(
    table: &mut Comparison,
    (options, maps): (&Options, &[Vec<(String, Mask)>; 2]),
    job: &str,
    time: impl Fn(&str, &Mask) -> Result<Times>,
) -> Result<()> {
    for (maps, size) in maps.iter().zip(["usual", "large"]) {
        let mut rows = Vec::new();
        for (name, map) in maps {
            let name = format!("{job}: {name}");
            if options.wants(&format!("{size} {name}")) {
                rows.push(time(&name, map)?);
                table.row(&name, rows[rows.len() - 1]);
            }
        }
        table.mean(&format!("{size} maps"), &rows);
    }
    Ok(())
}

pub fn turns(options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "Fields with turn costs",
        "One thread, map prepared, output reused. The baseline is Dijkstra's search over (cell, heading) in \
         whole numbers, with a ring of buckets, with or without branches, whichever is quicker. Times are per reached cell.",
        ["tuned", "gridwave"],
        Unit::NanosPerCell,
    );
    let cases = (options, &maps(options)?);
    for cost in [1.0, 5.0] {
        let job = |moves| format!("{moves} moves, turns of {cost}");
        compare(&mut table, cases, &job(4), |name, map| {
            time_turns::<4>(name, map, cost, options)
        })?;
        compare(&mut table, cases, &job(8), |name, map| {
            time_turns::<8>(name, map, cost, options)
        })?;
    }
    Ok(())
}

fn time_turns<const HEADINGS: usize>(
    name: &str,
    map: &Mask,
    cost: f64,
    options: &Options,
) -> Result<Times> {
    let (grid, mut search) = (map.grid()?, HeadingSearch::<HEADINGS>::new(map, cost));
    let (moves, region) = (
        if HEADINGS == 4 {
            Moves::FOUR
        } else {
            Moves::EIGHT
        },
        map.largest_region(),
    );
    let (mut total, mut out, sources) = (
        Times::default(),
        vec![0.0; map.cells.len()],
        region.sample(2),
    );
    for &source in &sources {
        let query = Distance::new(&grid)
            .sources([source])
            .moves(moves)
            .turn_cost(cost)
            .threads(1);
        let (mut ours, patience) = (|| query.run_into(&mut out).map(drop), options.patience(30));
        let (first, ..) = duel(patience, || search.run::<true>(source), &mut ours);
        let (mut times, (), outcome) = duel(patience, || search.run::<false>(source), &mut ours);
        outcome?;
        (times.baseline, times.ours) = (
            times.baseline.min(first.baseline),
            times.ours.min(first.ours),
        );
        agree::fields(name, &search.values(), &out)?;
        total += times;
    }
    Ok(total.per(region.0.len() * sources.len()))
}

/// A map with six keys and their doors, each with the number of its name.
struct Dungeon {
    map: Mask,
    start: Cell,
    keys: Vec<(usize, Cell)>,
    doors: Vec<(usize, Cell)>,
}

impl Dungeon {
    /// The keys lie about, so they can be taken in any order. The doors are those of six vaults, one within the other.
    fn with_vaults(map: &Mask) -> Self {
        let mut dungeon = Self::with_loose_keys(map);
        let middle = map.largest_region().nearest((map.rows / 2, map.cols / 2));
        for (down, right) in
            (-12..=12isize).flat_map(|down| (-12..=12isize).map(move |right| (down, right)))
        {
            let (Some(cell), ring) = (map.step(middle, (down, right)), down.abs().max(right.abs()))
            else {
                continue;
            };
            let is_wall = ring > 0 && ring % 2 == 0;
            dungeon
                .map
                .set(cell, !is_wall || (down, right) == (0, ring));
            dungeon.doors.extend(
                ((down, right) == (0, ring) && is_wall).then(|| (ring as usize / 2 - 1, cell)),
            );
        }
        dungeon
            .keys
            .iter()
            .for_each(|key| dungeon.map.set(key.1, true));
        dungeon.map.set(dungeon.start, true);
        dungeon
    }

    /// The same keys, with sixty doors strewn over the map. Few of them part anything.
    fn with_many_doors(map: &Mask) -> Self {
        let doors = (0..NAMES.len())
            .cycle()
            .zip(map.largest_region().sample(67).split_off(7))
            .collect();
        Self {
            doors,
            ..Self::with_loose_keys(map)
        }
    }

    fn with_loose_keys(map: &Mask) -> Self {
        let (places, cells) = (map.largest_region().sample(7), map.cells.clone());
        Self {
            map: Mask { cells, ..*map },
            start: places[6],
            keys: (0..NAMES.len()).zip(places).collect(),
            doors: Vec::new(),
        }
    }

    /// Six walls cut the map into strips. Each has one door, whose key lies in the strip before it.
    fn in_a_chain(map: &Mask) -> Self {
        let (mut dungeon, width) = (Self::with_loose_keys(map), map.cols / 7);
        dungeon.keys.clear();
        for name in 0..NAMES.len() {
            let (col, door) = ((name + 1) * width, map.rows * (1 + 5 * name % 6) / 8);
            // A lane on each side keeps the strips in one piece.
            for row in 0..map.rows {
                (col - 1..=col + 1)
                    .for_each(|at| dungeon.map.set((row, at), at != col || row == door));
            }
            dungeon.doors.push((name, (door, col)));
            dungeon.keys.push((name, (map.rows - 1 - door, col - 1)));
        }
        dungeon.start = (0, width - 1);
        dungeon
    }
}

pub fn keys(options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "Six keys",
        "One thread, 4 moves, map prepared, output reused. The baseline is a breadth-first search over (cell, \
         set of keys). A route leads to the farthest cell, and the baseline stops there and \
         traces nothing. Times are per reached cell.",
        ["layered queue", "gridwave"],
        Unit::NanosPerCell,
    );
    let cases = (options, &maps(options)?);
    let kinds = [
        ("vaults", Dungeon::with_vaults as fn(&Mask) -> Dungeon),
        ("sixty doors", Dungeon::with_many_doors),
        ("a chain", Dungeon::in_a_chain),
    ];
    for (kind, make) in kinds {
        for (job, is_route) in [("field", false), ("route", true)] {
            let time = |name: &str, map: &Mask| time_keys(name, &make(map), is_route, options);
            compare(&mut table, cases, &format!("{kind}, {job}"), time)?;
        }
    }
    Ok(())
}

fn time_keys(name: &str, dungeon: &Dungeon, is_route: bool, options: &Options) -> Result<Times> {
    let Dungeon {
        map,
        start,
        keys,
        doors,
    } = dungeon;
    let (grid, mut search, patience) = (
        map.grid()?,
        KeySearch::new(map, keys, doors),
        options.patience(30),
    );
    macro_rules! locked {
        ($query:expr) => {{
            let query = keys.iter().fold($query, |query, &(name, cell)| {
                query.key(NAMES[name], [cell])
            });
            doors
                .iter()
                .fold(query, |query, &(name, cell)| {
                    query.door(NAMES[name], [cell])
                })
                .threads(1)
        }};
    }
    search.run(*start, None);
    let steps = search.steps();
    let reached = || (0..steps.len()).filter(|&at| steps[at] != UNREACHED);
    let times = if is_route {
        let goal = map.cell(reached().max_by_key(|&at| steps[at]).unwrap_or(0));
        let query = locked!(RouteQuery::new(&grid, *start, goal));
        let (times, expected, route) =
            duel(patience, || search.run(*start, Some(goal)), || query.run());
        agree::value(
            name,
            expected.map(f64::from),
            route?.map(|route| route.cost()),
        )?;
        times
    } else {
        let (query, mut out) = (
            locked!(Distance::new(&grid).sources([*start]).travel(Travel::From)),
            vec![0; steps.len()],
        );
        let (times, _, outcome) = duel(
            patience,
            || search.run(*start, None),
            || query.run_into(&mut out).map(drop),
        );
        outcome?;
        agree::fields(name, &steps, &out)?;
        times
    };
    Ok(times.per(reached().count()))
}
