//! Fields on floors, hexagons and voxels.

use gridwave::{Cell, Corners, Distance, Grid, Hex, Link, Moves};

use crate::maps::{Map, Mask, generate};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::textbook::{General, STRAIGHT};
use crate::timing::{Times, duel};
use crate::{Result, agree};

const FLOORS: usize = 10;
const LINKS: usize = 100;

pub fn floors(options: &Options) -> Result<()> {
    let side = options.side(1024);
    let mut table = Comparison::new(
        "Floors",
        &format!(
            "Ten copies of a {side}² map, joined by {LINKS} stairs of cost 10, against one flat map of ten copies side by side. \
             One source, one thread. Times are per reached cell."
        ),
        ["flat", "floors"],
        Unit::NanosPerCell,
    );
    for (name, map) in [
        ("city", generate::city(side)),
        ("rooms", generate::rooms(side)),
    ] {
        let places = map.largest_region().sample(LINKS + 1);
        let mut stack = Grid::from_fn(FLOORS * side, side, |cell| map.tiled(cell))?;
        stack.set_layers(FLOORS)?;
        for (at, &(row, col)) in places[1..].iter().enumerate() {
            let floor = at % (FLOORS - 1);
            stack.link(Link::new(
                stack.cell_at(floor, row, col)?,
                stack.cell_at(floor + 1, row, col)?,
                10.0,
            ))?;
        }
        let at_seam = |at: usize| at % side < 2;
        let flat = Grid::from_fn(2 * side, FLOORS / 2 * side, |cell| {
            map.tiled(cell) || at_seam(cell.0) || at_seam(cell.1)
        })?;
        for (count, moves) in [(4, Moves::FOUR), (8, Moves::EIGHT)] {
            let name = format!("{name}, {count} moves");
            if options.wants(&name) {
                table.row(
                    &name,
                    floors_and_flat(&name, [&flat, &stack], moves, places[0], options)?,
                );
            }
        }
    }
    Ok(())
}

fn floors_and_flat(
    name: &str,
    grids: [&Grid; 2],
    moves: Moves,
    source: Cell,
    options: &Options,
) -> Result<Times> {
    let [flat, stack] = grids.map(|grid| {
        Distance::new(grid)
            .sources([source])
            .moves(moves)
            .threads(1)
    });
    let [mut level, mut stacked] = grids.map(|grid| vec![0.0; grid.rows() * grid.cols()]);
    let (times, first, second) = duel(
        options.patience(1000),
        || flat.run_into(&mut level).map(drop),
        || stack.run_into(&mut stacked).map(drop),
    );
    first.and(second)?;
    let fields = [flat.attach(&level)?, stack.attach(&stacked)?];
    for field in &fields {
        agree::equation(name, field, source, moves == Moves::EIGHT)?;
    }
    Ok(Times {
        baseline: times.baseline / fields[0].reached() as f64,
        ours: times.ours / fields[1].reached() as f64,
    })
}

pub fn shapes(options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "Hexagons and voxels",
        "One source, one thread, map prepared, output reused. The textbook is a queue on plain maps, \
         and a binary heap on costs. Times are per reached cell.",
        ["textbook", "gridwave"],
        Unit::NanosPerCell,
    );
    let side = options.side(1024);
    for (name, map) in [
        ("open", generate::open(side)),
        ("city", generate::city(side)),
        ("20% walls", generate::noise(side, 0.2)),
    ] {
        for (layout, hex) in [("odd-r", Hex::OddR), ("odd-q", Hex::OddQ)] {
            let name = format!("hexagons, {name} {side}², {layout}");
            if options.wants(&name) {
                table.row(&name, hexagons(&name, &map, hex, options)?);
            }
        }
    }
    let side = options.side(256);
    for (name, walls) in [("open", 0.0), ("20% walls", 0.2)] {
        let name = format!("voxels, {name} {side}³, 6 moves");
        if options.wants(&name) {
            table.row(&name, plain_voxels(&name, side, walls, options)?);
        }
    }
    let name = format!("voxels, smooth costs {}³, 26 moves", side / 2);
    if options.wants(&name) {
        table.row(&name, priced_voxels(&name, side / 2, options)?);
    }
    Ok(())
}

fn hexagons(name: &str, map: &Mask, hex: Hex, options: &Options) -> Result<Times> {
    let (grid, source) = (map.grid()?, map.largest_region().sample(1)[0]);
    let offsets = [-1, 1].map(|lean| {
        let ([a, b, c, d], slants) = (STRAIGHT, [(-1, lean), (1, lean)]);
        let [e, f] = slants.map(|(along, across)| {
            if hex == Hex::OddR {
                (along, across)
            } else {
                (across, along)
            }
        });
        [a, b, c, d, e, f]
    });
    let moves = |cell: Cell| {
        let offsets = &offsets[if hex == Hex::OddR { cell.0 } else { cell.1 } % 2];
        offsets
            .iter()
            .filter_map(move |&offset| map.step(cell, offset).filter(|&to| map.get(to)))
    };
    let query = Distance::new(&grid)
        .sources([source])
        .moves(Moves::hex(hex));
    in_steps(
        name,
        query,
        |search| search.count((map.rows, map.cols), source, moves),
        options,
    )
}

fn plain_voxels(name: &str, side: usize, walls: f64, options: &Options) -> Result<Times> {
    let (mut rng, source) = (
        fastrand::Rng::with_seed(1),
        (side / 3 * side + side / 2, side / 4),
    );
    let mut map = cube(side, |_| rng.f64() >= walls);
    map.set(source, true);
    let mut grid = map.grid()?;
    grid.set_layers(side)?;
    let (map, offsets) = (&map, &voxel_offsets(1));
    let moves = |cell| voxels_beside(cell, side, offsets).filter(move |&to| map.get(to));
    let query = Distance::new(&grid).sources([source]).moves(Moves::SIX);
    in_steps(
        name,
        query,
        |search| search.count((map.rows, side), source, moves),
        options,
    )
}

fn in_steps(
    name: &str,
    query: Distance,
    textbook: impl Fn(&mut General),
    options: &Options,
) -> Result<Times> {
    let (query, mut search) = (query.threads(1), General::default());
    let field = query.run()?;
    let mut steps = vec![0; field.rows() * field.cols()];
    let (times, (), solved) = duel(
        options.patience(500),
        || textbook(&mut search),
        || query.run_into(&mut steps).map(drop),
    );
    solved?;
    agree::fields(name, &search.steps, &steps)?;
    Ok(times.per(field.reached()))
}

fn priced_voxels(name: &str, side: usize, options: &Options) -> Result<Times> {
    let (smooth, source) = (
        generate::smooth(2 * side),
        (side / 3 * side + side / 2, side / 4),
    );
    let map = cube(side, |[layer, row, col]| {
        smooth.get((row + layer, col)) + smooth.get((layer, side + col - row))
    });
    let mut grid = map.grid()?;
    grid.set_layers(side)?;
    let (offsets, mut search, mut values) = (
        voxel_offsets(3),
        General::default(),
        vec![0.0; map.cells.len()],
    );
    let price = |from: Cell, to: Cell| {
        let axes = [
            from.0 / side != to.0 / side,
            from.0 % side != to.0 % side,
            from.1 != to.1,
        ];
        f64::from(axes.map(u8::from).iter().sum::<u8>()).sqrt() * (map.get(from) + map.get(to))
            / 2.0
    };
    let query = Distance::new(&grid)
        .sources([source])
        .moves(Moves::TWENTY_SIX.corners(Corners::Always))
        .threads(1);
    let (times, (), solved) = duel(
        options.patience(500),
        || {
            search.add_up(
                (map.rows, side),
                source,
                |cell| voxels_beside(cell, side, &offsets),
                price,
            )
        },
        || query.run_into(&mut values).map(drop),
    );
    solved?;
    agree::fields(name, &search.values, &values)?;
    Ok(times.per(values.len()))
}

fn cube<T>(side: usize, voxel: impl FnMut([usize; 3]) -> T) -> Map<T> {
    let places = (0..side.pow(3)).map(|at| [at / side / side, at / side % side, at % side]);
    Map {
        rows: side * side,
        cols: side,
        cells: places.map(voxel).collect(),
    }
}

/// The moves that run along up to so many axes.
fn voxel_offsets(most_axes: usize) -> Vec<[isize; 3]> {
    let all = (0..27).map(|way| [way / 9 - 1, way / 3 % 3 - 1, way % 3 - 1]);
    all.filter(|offset| (1..=most_axes).contains(&offset.iter().filter(|&&way| way != 0).count()))
        .collect()
}

/// `side` is a power of two.
fn voxels_beside(
    (row, col): Cell,
    side: usize,
    offsets: &[[isize; 3]],
) -> impl Iterator<Item = Cell> {
    let at = [row >> side.ilog2(), row & (side - 1), col];
    offsets.iter().filter_map(move |offset| {
        let [layer, row, col] = [0, 1, 2].map(|axis| at[axis].wrapping_add_signed(offset[axis]));
        ((layer | row | col) < side).then(|| (layer * side + row, col))
    })
}
