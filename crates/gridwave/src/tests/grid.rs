//! Building, editing and reading grids.

use super::oracle::distances;
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{assert_close, finite, for_cases, for_flat_cases, on_every_path, with_rules};
use crate::{Cell, Distance, Edit, Grid, Travel};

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
    for_flat_cases(300, 140, any_world, |world| {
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

/// The map that a world's walker sees.
fn inflated(grid: &Grid, world: &World) -> Grid {
    let grid = grid
        .with_moves(world.moves())
        .with_size(world.size.unwrap_or(1))
        .unwrap();
    grid.with_clearance(world.clearance.unwrap_or(0.0)).unwrap()
}

#[test]
fn clearance_and_size_match_brute_force() {
    let make = |random: &mut Random| {
        let mut world = any_world(random);
        random.add_clearance(&mut world);
        world
    };
    for_cases(500, 70, make, |world| {
        let grid = world.grid();
        // Another radius first, since the grid keeps its results.
        let other = world.clearance.unwrap_or(0.0) + 1.0;
        grid.with_moves(world.moves())
            .with_clearance(other)
            .unwrap();
        assert_holds(&inflated(&grid, world), &world.cleared());
        assert_holds(&grid, world);
    });
}

/// Several walkers take turns, so each inflated map misses some edits, and clones hold some.
#[test]
fn inflated_maps_follow_any_edits() {
    let make = |random: &mut Random| {
        let mut world = any_world(random);
        let walkers = [(); 3].map(|()| {
            random.add_clearance(&mut world);
            (world.clearance, world.size)
        });
        let cost = Ground::Open(if world.has_costs || random.chance(0.1) {
            7.0
        } else {
            1.0
        });
        let (cells, grounds) = (
            Vec::from_iter(world.cells()),
            [Ground::Wall, Ground::Solid, Ground::Open(1.0), cost],
        );
        let frames = [(); 10].map(|()| {
            let edits = random.some(&cells, 0..=4).into_iter();
            let edits = Vec::from_iter(edits.map(|cell| (cell, random.pick(&grounds))));
            (edits, random.pick(&walkers), random.chance(0.3))
        });
        (world, frames)
    };
    for_cases(150, 60, make, |(world, frames)| {
        let (mut world, mut grid, mut held) = (world.clone(), world.grid(), Vec::new());
        for (edits, walker, is_held) in frames {
            let edits = edits
                .iter()
                .map(|&(cell, ground)| (cell, edit(&mut world, cell, ground)));
            grid.edit(edits).unwrap();
            (world.clearance, world.size) = *walker;
            let (seen, floor) = (inflated(&grid, &world), world.cleared());
            assert_holds(&seen, &floor);
            if *is_held {
                held.push((seen, grid.clone(), floor, world.clone()));
            }
        }
        for (seen, grid, floor, world) in held {
            assert_holds(&seen, &floor);
            assert_holds(&inflated(&grid, &world), &floor);
        }
    });
}

#[test]
fn regions_match_flood_fills() {
    for_cases(300, 40, any_world, |world| {
        let (mut labels, mut regions) = (vec![-1; world.ground.len()], 0);
        let mut both_ways = world.clone();
        both_ways.surface.max_slope = None;
        both_ways
            .links
            .iter_mut()
            .for_each(|link| *link = link.one_way(false));
        for seed in world.open_cells() {
            if labels[world.index(seed)] < 0 {
                let values = distances(&both_ways, &[(seed, 0.0)], Travel::To);
                let reached = labels
                    .iter_mut()
                    .zip(values)
                    .filter(|(_, value)| value.is_finite());
                reached.for_each(|(label, _)| *label = regions as i32);
                regions += 1;
            }
        }
        assert_eq!(world.grid().regions(world.moves()), Ok(regions));
        assert_eq!(world.grid().region_labels(world.moves()), Ok(labels));
    });
}

#[test]
fn wall_distances_match_brute_force() {
    for_cases(300, 45, any_world, |world| {
        if world.surface.degrees.is_some() {
            // Those have their own oracle in `globe`.
            return;
        }
        let walls = Vec::from_iter(world.cells().filter(|&cell| !world.is_open(cell)));
        let distances = world
            .grid()
            .with_moves(world.moves())
            .wall_distance()
            .unwrap();
        for (cell, distance) in world.cells().zip(distances) {
            let nearest = walls.iter().filter_map(|&wall| world.straight(cell, wall));
            assert_close("a distance", finite(distance), nearest.reduce(f64::min));
        }
    });
}

/// A query between the edits fills whatever the grid keeps, which must then follow each edit.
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
            grid.edit([(cell, edit(&mut world, cell, ground))]).unwrap();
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

/// Changes a world, and returns the edit that does the same to its grid.
fn edit(world: &mut World, cell: Cell, ground: Ground) -> Edit {
    let edit = match ground {
        Ground::Wall => Edit::Wall,
        Ground::Solid => Edit::Solid,
        Ground::Open(1.0) if !world.has_costs || !world.is_open(cell) => Edit::Open,
        Ground::Open(cost) => Edit::Cost(cost),
    };
    world.has_costs |= matches!(edit, Edit::Cost(_));
    world.set(cell, ground);
    edit
}

/// Snapshots, clones and inflated maps all read or share one map, so each frame may take any of them.
#[test]
fn snapshots_restore_the_map_after_any_changes() {
    let make = |random: &mut Random| {
        let world = any_world(random);
        let cells = Vec::from_iter(world.cells());
        let cost = if world.has_costs || random.chance(0.2) {
            7.0
        } else {
            1.0
        };
        let grounds = [
            Ground::Wall,
            Ground::Solid,
            Ground::Open(1.0),
            Ground::Open(cost),
        ];
        let frames = [(); 25].map(|()| {
            // The log reaches back a little over 64 edits.
            let most = random.pick(&[1, 1, 4, 4, 30, 100]);
            let edits = random.some(&cells, 0..=most).into_iter();
            let edits = Vec::from_iter(edits.map(|cell| (cell, random.pick(&grounds))));
            (
                edits,
                [0.7, 0.1, 0.1, 0.3, 0.05].map(|odds| random.chance(odds)),
            )
        });
        (world, frames)
    };
    for_cases(100, 20, make, |(world, frames)| {
        let (mut world, mut grid) = (world.clone(), world.grid());
        let (mut snapshots, mut clone) = (Vec::new(), None);
        for (edits, [takes, forgets, clones, inflates, unlinks]) in frames {
            if *forgets {
                snapshots.clear();
            }
            if *takes {
                snapshots.push((grid.snapshot(), world.clone(), grid.links().to_vec()));
            }
            clone = clones.then(|| (grid.clone(), world.clone()));
            let edits =
                (edits.iter()).map(|&(cell, ground)| (cell, edit(&mut world, cell, ground)));
            grid.edit(edits).unwrap();
            if *unlinks {
                grid.set_links(&[]).unwrap();
            }
            if let (true, Ok(inflated)) = (*inflates, grid.with_size(2)) {
                let fresh = world.grid().with_size(2).unwrap();
                assert_eq!(inflated.to_mask(), fresh.to_mask());
            }
            assert_holds(&grid, &world);
            (clone.iter()).for_each(|(grid, world)| assert_holds(grid, world));
        }
        drop((grid, clone));
        for (snapshot, world, links) in snapshots {
            let mut restored = snapshot.restore().unwrap();
            assert_holds(&restored, &world);
            assert_eq!(restored.links(), links);
            // The other snapshots must not see this.
            restored.set_solid((0, 0)).unwrap();
        }
    });
}
