use gridwave::{Distance, Escape, Grid, Link, Moves, RouteQuery, Values};

use super::{Image, colourless, grid, image, is_warm, lightness, stack, with_route};
use crate::links::Badges;
use crate::panels::{MOST_PANELS, Panels};
use crate::{Picture, Subject, palette};

/// Two floors, with a stair at their right ends.
fn house() -> Grid {
    let mut grid = stack(2, &[".###", "....", "###.", "...."]);
    grid.link(Link::new((1, 3), (3, 3), 1.0)).unwrap();
    grid
}

fn headings(picture: &Picture) -> Vec<String> {
    Panels::new(picture, MOST_PANELS).headings().collect()
}

#[test]
fn floors_share_one_scale() {
    let grid = house();
    let field = Distance::new(&grid).sources([(1, 0)]).run().unwrap();
    let floors = image(&Picture::new(&grid, Subject::Field(field.values()))).panels();
    let along = [
        (0, 0),
        (0, 1),
        (0, 2),
        (0, 3),
        (1, 3),
        (1, 2),
        (1, 1),
        (1, 0),
    ];
    let tones = along.map(|(floor, col)| lightness(floors[floor].cell(&grid, (1, col)).at(1, 60)));
    assert!(
        floors.len() == 2 && tones.is_sorted_by(|a, b| a > b),
        "{tones:?}"
    );
    for floor in &floors {
        assert!(floor.cell(&grid, (1, 3)).has(palette::LINK));
        assert!(!floor.cell(&grid, (0, 0)).has(palette::LINK));
    }
}

#[test]
fn a_route_goes_on_at_the_other_end_of_a_link() {
    let grid = house();
    let route = RouteQuery::new(&grid, (0, 0), (2, 3))
        .run()
        .unwrap()
        .unwrap();
    let picture = with_route(Picture::new(&grid, Subject::Map), &route);
    let floors = image(&picture).panels();
    assert_eq!(floors[0].cell(&grid, (1, 1)).at(36, 36), palette::ROUTE);
    assert_eq!(floors[1].cell(&grid, (0, 3)).at(36, 36), palette::GOAL);
    assert_eq!(floors[1].cell(&grid, (0, 3)).at(36, 68), palette::ROUTE);
    assert_eq!(
        colourless(picture),
        "layer 0  layer 1\nS███     ███G\n***a        a\nS start  G goal  * route  a link  █ wall\n"
    );
}

#[test]
fn a_link_on_a_flat_map_is_no_jump_and_a_long_walk_is_none_either() {
    let mut grid = grid(&["..#....."]);
    grid.link(Link::new((0, 1), (0, 4), 0.0).one_way(true))
        .unwrap();
    let route = RouteQuery::new(&grid, (0, 0), (0, 5))
        .run()
        .unwrap()
        .unwrap();
    let legs = |picture: Picture| -> Vec<_> {
        crate::steps::steps(&picture)
            .map(|step| step.kind)
            .collect()
    };
    use crate::steps::StepKind::{Jump, Link as Linked, Walk, Wrap};
    assert!(legs(with_route(Picture::new(&grid, Subject::Map), &route)) == [Walk, Linked, Walk]);
    let cells = [(0, 3), (0, 5), (0, 7), (0, 0)];
    assert!(
        legs(Picture {
            route: &cells,
            jumps_taken: &[0, 1, 2],
            ..Picture::new(&grid, Subject::Map)
        }) == [Jump, Jump, Jump]
    );
    assert!(
        legs(Picture {
            route: &cells,
            ..Picture::new(&grid, Subject::Map)
        }) == [Walk, Walk, Walk]
    );
    let text = colourless(Picture {
        route: &[(0, 3), (0, 7)],
        ..Picture::new(&grid, Subject::Map)
    });
    assert!(text.starts_with(" a█Sa**G"), "{text}");
    grid.set_degrees(45.0, 45.0, 45.0).unwrap();
    assert!(
        legs(Picture {
            route: &cells,
            jumps_taken: &[0, 1, 2],
            ..Picture::new(&grid, Subject::Map)
        }) == [Jump, Jump, Wrap]
    );
}

#[test]
fn links_that_share_a_cell_or_lie_side_by_side_share_a_letter() {
    let mut grid = Grid::open(3, 90).unwrap();
    grid.set_layers(3).unwrap();
    let ledge = Link::new((2, 50), (0, 50), 1.0).one_way(true);
    let stairs = [(0, 1, 0), (0, 1, 1), (1, 2, 0)];
    let stairs = stairs.map(|(from, to, col)| Link::new((from, col), (to, col), 1.0));
    for link in [stairs[0], ledge, stairs[1], stairs[2]] {
        grid.link(link).unwrap();
    }
    let badges = Badges::new(&grid, 2).unwrap();
    let found: Vec<_> = (badges.lettered.iter())
        .map(|badge| (badge.letter, badge.cell, badge.dead_end))
        .collect();
    let expected = [
        ('a', (0, 0), false),
        ('a', (1, 0), false),
        ('b', (2, 50), false),
        ('b', (0, 50), true),
        ('a', (2, 0), false),
    ];
    assert_eq!((found, badges.distinct.len()), (expected.to_vec(), 3));

    for col in 55..85 {
        grid.link(Link::new((0, col), (1, col), 1.0)).unwrap();
    }
    let badges = Badges::new(&grid, 0).unwrap();
    assert_eq!((badges.lettered.len(), badges.unlettered.len()), (0, 68));
}

#[test]
fn fire_and_walker_take_the_stairs_in_an_animation() {
    let grid = house();
    let query = Escape::new(&grid, (1, 2)).fires([(1, 1)]).exits([(3, 0)]);
    let (outcome, fire) = (query.run().unwrap(), query.fire_times().unwrap());
    let route = outcome.route().unwrap();
    let picture = Picture {
        route: route.cells(),
        times: outcome.times(),
        ..Picture::new(&grid, Subject::Escape(&fire))
    };
    let frames = Image::from_gif(&with_route(picture, route).gif().unwrap());
    let upstairs = |frame: &Image| frame.panels()[1].cell(&grid, (1, 2));
    let (first, last) = (upstairs(&frames[0]), upstairs(&frames[frames.len() - 1]));
    assert!(!is_warm(first.at(1, 60)) && !first.has(palette::ROUTE));
    assert!(is_warm(last.at(1, 60)) && last.has(palette::ROUTE));
}

#[test]
fn a_climb_through_voxels_points_to_its_layer() {
    let grid = stack(3, &["..#", "#..", "##."]);
    let query = RouteQuery::new(&grid, (0, 0), (2, 2)).moves(Moves::SIX);
    let route = query.run().unwrap().unwrap();
    let text = colourless(with_route(Picture::new(&grid, Subject::Map), &route));
    assert!(
        text.starts_with("layer 0  layer 1  layer 2\nS↑█      █*↑      ██G\n"),
        "{text}"
    );
}

#[test]
fn the_slices_of_a_volume_cover_what_matters() {
    let layer_of = |heading: &String| heading["layer ".len()..].parse::<usize>().unwrap();
    let layers = |picture: Picture| headings(&picture).iter().map(layer_of).collect::<Vec<_>>();
    let mut grid =
        Grid::from_fn(500, 2, |(row, col)| col > 0 || !(100..=210).contains(&row)).unwrap();
    grid.set_layers(500).unwrap();
    assert_eq!(
        layers(Picture::new(&grid, Subject::Map)),
        (100..=210).step_by(10).collect::<Vec<_>>()
    );

    let values = [0; 1000];
    let field = layers(Picture {
        sources: &[(333, 1)],
        ..Picture::new(&grid, Subject::Field(Values::Int(&values)))
    });
    assert!(field.len() == 12 && [0, 333, 499].iter().all(|layer| field.contains(layer)));

    let climb: Vec<_> = (300..=305).map(|row| (row, 1)).collect();
    assert_eq!(
        layers(Picture {
            route: &climb,
            ..Picture::new(&grid, Subject::Map)
        }),
        [300, 301, 302, 303, 304, 305]
    );
}

#[test]
fn the_key_counts_the_layers_that_are_left_out() {
    let mut grid = Grid::open(200, 1).unwrap();
    grid.set_layers(200).unwrap();
    let mut slack = [5.0; 200];
    slack[1] = -1.0;
    let text = colourless(Picture::new(
        &grid,
        Subject::Slack {
            slack: &slack,
            delay: 0.0,
        },
    ));
    assert!(
        text.contains("+ 199 safe  ! 1 trapped  (12 of 200 layers)"),
        "{text}"
    );
}
