use gridwave::{Cell, Distance, Grid, Hex, Moves};

use super::{colourless, grid, image};
use crate::{Picture, Subject, palette};

const LAYOUTS: [Hex; 4] = [Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ];

/// The pixels that are wall, in a map of 5 × 5 whose only wall is this cell.
fn wall_pixels(layout: Hex, wall: Cell) -> Vec<(f64, f64)> {
    let grid = Grid::from_fn(5, 5, |cell| cell != wall).unwrap();
    let map = image(&Picture {
        hex: Some(layout),
        ..Picture::new(&grid, Subject::Map)
    })
    .map();
    let dark = (0..map.pixels.len()).filter(|&index| map.pixels[index][0] < 140);
    dark.map(|index| ((index % map.width) as f64, (index / map.width) as f64))
        .collect()
}

fn centre(pixels: &[(f64, f64)]) -> (f64, f64) {
    let count = pixels.len() as f64;
    (pixels.iter()).fold((0.0, 0.0), |sum, at| {
        (sum.0 + at.0 / count, sum.1 + at.1 / count)
    })
}

#[test]
fn a_cell_is_a_regular_hexagon() {
    for layout in LAYOUTS {
        let pixels = wall_pixels(layout, (2, 2));
        let (x, y) = centre(&pixels);
        let reach = pixels.iter().map(|at| (at.0 - x).hypot(at.1 - y));
        let (area, corner) = (pixels.len() as f64, reach.fold(0.0, f64::max));
        // A square or a disc of this area would reach 47.4 or 37.8 pixels.
        assert!(
            (area / (72.0 * 72.0 * 0.866) - 1.0).abs() < 0.02,
            "{layout:?}: {area}"
        );
        assert!(
            (corner - 72.0 / 3f64.sqrt()).abs() < 1.2,
            "{layout:?}: {corner}"
        );
    }
}

#[test]
fn the_cells_that_touch_are_those_that_the_library_joins() {
    let open = Grid::open(5, 5).unwrap();
    for layout in LAYOUTS {
        let query = Distance::new(&open).moves(Moves::hex(layout));
        let steps = query.sources([(2, 2)]).run().unwrap();
        let middle = centre(&wall_pixels(layout, (2, 2)));
        for corner in [(1, 1), (1, 3), (3, 1), (3, 3)] {
            let (x, y) = centre(&wall_pixels(layout, corner));
            let touches = ((x - middle.0).hypot(y - middle.1) - 72.0).abs() < 1.0;
            assert_eq!(
                touches,
                steps.get(corner) == Some(1.0),
                "{layout:?} {corner:?}"
            );
        }
    }
}

#[test]
fn a_mark_lies_in_its_hexagon() {
    let open = Grid::open(5, 5).unwrap();
    for layout in LAYOUTS {
        let (x, y) = centre(&wall_pixels(layout, (3, 1)));
        let picture = Picture {
            hex: Some(layout),
            ..Picture::new(&open, Subject::Map)
        };
        let map = image(&Picture {
            goals: &[(3, 1)],
            ..picture
        })
        .map();
        assert_eq!(map.at(x as usize, y as usize), palette::GOAL, "{layout:?}");
    }
}

#[test]
fn hexagons_too_small_to_draw_keep_their_proportions() {
    let open = Grid::open(100, 3000).unwrap();
    let size = |layout| {
        image(&Picture {
            hex: Some(layout),
            ..Picture::new(&open, Subject::Map)
        })
        .map()
        .size()
    };
    assert_eq!((size(Hex::OddR), size(Hex::OddQ)), ((1001, 32), (1300, 51)));
}

#[test]
fn a_terminal_staggers_hexagons() {
    let grid = grid(&["#.#", "###"]);
    let text = |layout| {
        colourless(Picture {
            hex: Some(layout),
            ..Picture::new(&grid, Subject::Map)
        })
    };
    assert_eq!(text(Hex::OddR), "██  ██\n ██████\n█ wall\n");
    assert_eq!(text(Hex::EvenR), " ██  ██\n██████\n█ wall\n");
    assert_eq!(
        text(Hex::OddQ),
        "███   ███\n███   ███\n███   ███\n█████████\n   ███\n█ wall\n"
    );
}
