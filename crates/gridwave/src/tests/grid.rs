//! Building, editing and reading grids.

use super::oracle::distances;
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{assert_close, finite, for_cases, on_every_path, with_rules};
use crate::{Cell, Distance, Grid, Travel};

fn assert_holds(grid: &Grid, world: &World) {
    assert_eq!((grid.rows(), grid.cols()), (world.rows, world.cols));
    assert_eq!(grid.has_costs(), world.has_costs);
    assert_eq!(grid.to_mask().unwrap(), world.mask());
    let open = world.open_cells();
    assert_eq!(grid.open_count(), open.len());
    let border = open.into_iter().filter(|&cell| world.on_border(cell));
    assert_eq!(grid.border(), Vec::from_iter(border));
    let costs = grid.to_costs().unwrap().into_iter().zip(world.costs());
    for (cell, (cost, expected)) in world.cells().zip(costs) {
        assert!(cost == expected || (cost.is_nan() && expected.is_nan()));
        assert_eq!(grid.cost(cell), finite(expected), "at {cell:?}");
        assert_eq!(grid.is_open(cell), world.is_open(cell), "at {cell:?}");
        assert_eq!(grid.is_solid(cell), expected.is_nan(), "at {cell:?}");
    }
    for off in [(world.rows, 0), (0, world.cols), (usize::MAX, usize::MAX)] {
        assert!(!grid.is_open(off) && !grid.is_solid(off) && grid.cost(off).is_none());
    }
}

fn any_world(random: &mut Random) -> World {
    random.world(Variety::WildCosts)
}

#[test]
fn every_constructor_gives_the_same_map() {
    for_cases(300, 140, any_world, |world| {
        let (rows, cols, mask, costs) = (world.rows, world.cols, world.mask(), world.costs());
        let byte = |(index, &open): (usize, &bool)| u8::from(open) << (index % 8);
        let bytes = Vec::from_iter(mask.iter().enumerate().map(byte));
        let fill = |row: usize, out: &mut [f64]| out.copy_from_slice(&costs[row * cols..][..cols]);
        let mut priced = world.clone();
        priced.has_costs = true;
        assert_holds(&world.grid(), world);
        assert_holds(&Grid::from_cost_rows(rows, cols, fill).unwrap(), &priced);
        let from_fn = Grid::from_fn(rows, cols, |cell| world.is_open(cell));
        assert_eq!(from_fn.unwrap().to_mask().unwrap(), mask);
        on_every_path(|| {
            let from_bytes = Grid::from_bytes(rows, cols, &bytes);
            assert_eq!(from_bytes.unwrap().to_mask().unwrap(), mask);
        });
    });
}

#[test]
fn clearance_matches_brute_force() {
    let make = |random: &mut Random| {
        let mut world = any_world(random);
        random.add_clearance(&mut world);
        world
    };
    for_cases(500, 70, make, |world| {
        let (grid, radius) = (world.grid(), world.clearance.unwrap_or(0.0));
        // Another radius first, since the grid remembers the last.
        grid.with_clearance(radius + 1.0).unwrap();
        let mask = grid.with_clearance(radius).unwrap().to_mask().unwrap();
        assert_eq!(mask, world.cleared().mask());
        assert_holds(&grid, world);
    });
}

#[test]
fn regions_match_flood_fills() {
    for_cases(300, 40, any_world, |world| {
        let mut unseen = world.open_cells();
        let mut regions = 0;
        while let Some(&seed) = unseen.first() {
            let values = distances(world, &[(seed, 0.0)], Travel::To);
            unseen.retain(|&cell| values[world.index(cell)] == f64::INFINITY);
            regions += 1;
        }
        assert_eq!(world.grid().regions(world.moves()).unwrap(), regions);
    });
}

/// A query between the edits fills whatever the grid caches, which each edit must then drop.
#[test]
fn an_edited_grid_answers_as_a_new_one() {
    let make = |random: &mut Random| {
        let mut world = any_world(random);
        if random.chance(0.3) {
            random.add_clearance(&mut world);
        }
        let cost = Ground::Open(random.pick(&[0.0, 1.0, 1e-3, 500.0]));
        let grounds = [Ground::Wall, Ground::Solid, Ground::Open(1.0), cost];
        let cells = random.some(&Vec::from_iter(world.cells()), 1..=8);
        let edits = Vec::from_iter(cells.into_iter().map(|cell| (cell, random.pick(&grounds))));
        (world, edits)
    };
    for_cases(200, 50, make, |(original, edits)| {
        let (mut world, mut grid) = (original.clone(), original.grid());
        let untouched = grid.clone();
        for &(cell, ground) in edits {
            edit(&mut grid, &mut world, cell, ground);
            assert_holds(&grid, &world);
            let floor = world.cleared();
            let Some(&source) = floor.open_cells().first() else {
                continue;
            };
            let query = with_rules!(Distance::new(&grid), world).sources([source]);
            let field = query.run().unwrap();
            let expected = distances(&floor, &[(source, 0.0)], Travel::To);
            for (cell, expected) in world.cells().zip(expected) {
                assert_close("a value", field.get(cell), finite(expected));
            }
        }
        assert_holds(&untouched, original);
    });
}

fn edit(grid: &mut Grid, world: &mut World, cell: Cell, ground: Ground) {
    match ground {
        Ground::Wall => grid.set_open(cell, false),
        Ground::Solid => grid.set_solid(cell),
        Ground::Open(1.0) if !world.is_open(cell) => grid.set_open(cell, true),
        Ground::Open(cost) => {
            world.has_costs = true;
            grid.set_cost(cell, cost)
        }
    }
    .unwrap();
    world.set(cell, ground);
}
