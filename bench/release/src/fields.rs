//! Whole fields, bare and with what is read from them.

use gridwave::Cell;
use gridwave_bench::Result;
use gridwave_bench::maps::{Costs, Mask, generate, movingai};
use gridwave_bench::options::Options;
use gridwave_bench::sections::{Section, section};
use gridwave_bench::table::Unit;
use gridwave_bench::timing::Times;

use crate::{both, compare, table};

#[rustfmt::skip]
pub const SECTIONS: &[Section] = &[
    section("plain", |options| on_maps(options, Job::FOUR), "fields with 4 moves"),
    section("eight", diagonals, "fields with 8 moves, for three lengths of the diagonal"),
    section("flow", flows, "fields with their directions, and with their nearest sources"),
    section("costs", costs, "fields with costs and 8 moves"),
    section("worst", corridors, "fields along corridors"),
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Values,
    Directions,
    Nearest,
}

#[derive(Clone, Copy)]
struct Job {
    /// The length of a diagonal, or `None` for 4 moves.
    diagonal: Option<f64>,
    part: Part,
}

impl Job {
    const FOUR: Self = Self {
        diagonal: None,
        part: Part::Values,
    };
    const EIGHT: Self = Self {
        diagonal: Some(std::f64::consts::SQRT_2),
        ..Self::FOUR
    };

    fn title(self) -> String {
        let moves = match self.diagonal {
            None => "4 moves".to_owned(),
            Some(length) => format!("8 moves, diagonal {length:.2}"),
        };
        let part =
            ["", ", with directions", ", with the nearest of 16 sources"][self.part as usize];
        format!("Fields with {moves}{part}")
    }
}

fn diagonals(options: &Options) -> Result<()> {
    let jobs = [Job::EIGHT.diagonal, Some(1.0), Some(1.5)].map(|diagonal| Job {
        diagonal,
        ..Job::FOUR
    });
    jobs.into_iter().try_for_each(|job| on_maps(options, job))
}

fn flows(options: &Options) -> Result<()> {
    for part in [Part::Directions, Part::Nearest] {
        on_maps(options, Job { part, ..Job::FOUR })?;
        on_maps(options, Job { part, ..Job::EIGHT })?;
    }
    Ok(())
}

fn on_maps(options: &Options, job: Job) -> Result<()> {
    let mut maps = Vec::new();
    for (name, path) in movingai::files(options, "map")? {
        maps.push((name, movingai::read_map(&path)?));
    }
    if maps.is_empty() && options.wants("generated city") {
        maps.push(("generated city".into(), generate::city(options.side(1024))));
    }
    let (mut table, mut rows) = (table(&job.title(), METHOD, Unit::NanosPerCell), Vec::new());
    for (name, mask) in maps {
        let region = mask.largest_region();
        let sources = region.sample(if job.part == Part::Nearest { 16 } else { 1 });
        let times = time(&name, &mask, None, &sources, job, options)?.per(region.0.len());
        table.row(&name, times);
        rows.push(times);
    }
    table.mean("maps", &rows);
    Ok(())
}

const METHOD: &str = "One thread, map prepared, output reused. Times are per reached cell.";

fn costs(options: &Options) -> Result<()> {
    let (side, mut table) = (
        options.side(1024),
        table("Fields with costs", METHOD, Unit::NanosPerCell),
    );
    let (open, source) = (generate::open(side), [(side / 5, side * 2 / 3)]);
    for (kind, costs, part) in [
        ("smooth", generate::smooth(side), Part::Values),
        (
            "smooth, with directions",
            generate::smooth(side),
            Part::Directions,
        ),
        ("white noise", generate::white_noise(&open), Part::Values),
        (
            "12 orders of magnitude",
            generate::log_uniform(side),
            Part::Values,
        ),
    ] {
        if options.wants(kind) {
            let times = time(
                kind,
                &open,
                Some(&costs),
                &source,
                Job { part, ..Job::EIGHT },
                options,
            )?;
            table.row(kind, times.per(side * side));
        }
    }
    Ok(())
}

fn corridors(options: &Options) -> Result<()> {
    let (side, mut table) = (
        options.side(2048),
        table("Corridors", METHOD, Unit::NanosPerCell),
    );
    for (kind, mask) in [
        (
            "serpentine along rows",
            generate::serpentine_along_rows(side),
        ),
        (
            "serpentine along columns",
            generate::serpentine_along_columns(side),
        ),
        ("spiral", generate::spiral(side)),
        ("maze", generate::maze(side)),
    ] {
        let (costs, cells) = (generate::white_noise(&mask), mask.largest_region().0);
        for (moves, costs, job) in [
            ("4 moves", None, Job::FOUR),
            ("8 moves", None, Job::EIGHT),
            ("costs", Some(&costs), Job::EIGHT),
        ] {
            let name = format!("{kind}, {moves}");
            if options.wants(&name) {
                table.row(
                    &name,
                    time(&name, &mask, costs, &cells[..1], job, options)?.per(cells.len()),
                );
            }
        }
    }
    Ok(())
}

fn time(
    name: &str,
    mask: &Mask,
    costs: Option<&Costs>,
    sources: &[Cell],
    job: Job,
    options: &Options,
) -> Result<Times> {
    let (rows, cols) = (mask.rows, mask.cols);
    let versions = both!(api => {
        let grid = match costs {
            Some(costs) => api::Grid::from_costs(rows, cols, &costs.cells)?,
            None => api::Grid::from_mask(rows, cols, &mask.cells)?,
        };
        let moves = job.diagonal.map_or(api::Moves::FOUR, |length| api::Moves::EIGHT.diagonal(length));
        let (mut steps, mut lengths) = (vec![0; rows * cols], vec![0.0; rows * cols]);
        move |check: bool| {
            let query = api::Distance::new(&grid).sources(sources.iter().copied()).moves(moves).threads(1);
            let field = match query.gives_integers() {
                true => query.run_into::<i32>(&mut steps),
                false => query.run_into::<f64>(&mut lengths),
            };
            let field = field.expect("the sources are open");
            let directions = (job.part == Part::Directions).then(|| field.directions().expect("there is memory"));
            let nearest = (job.part == Part::Nearest).then(|| field.nearest().expect("there is memory"));
            let value = |cell| field.get(cell).unwrap_or(f64::INFINITY);
            // Versions may break ties differently, so each part is compared by what it implies.
            let answer = |index: usize| match (directions, &nearest) {
                (Some(all), _) if all[index] != [0, 0] => {
                    let (from, [down, right]) = (mask.cell(index), all[index]);
                    let to = mask.step(from, (down.into(), right.into())).expect("it stays on the map");
                    let length = if down != 0 && right != 0 { job.diagonal.unwrap_or(0.0) } else { 1.0 };
                    let cost = |cell| grid.cost(cell).unwrap_or(f64::INFINITY);
                    value(to) + length * (cost(from) + cost(to)) / 2.0
                }
                (_, Some(all)) if all[index] < 0 => -1.0,
                _ => value(mask.cell(index)),
            };
            Vec::from_iter((0..if check { rows * cols } else { 0 }).map(answer))
        }
    });
    compare(name, options, versions)
}
