use gridwave::{Grid, UNREACHED, Values};

use super::{INF, Image, grid, is_blue, is_warm, lightness};
use crate::{Colour, Picture, Subject, palette};

fn map_of(picture: Picture) -> Image {
    Image::from_png(&picture.png().unwrap()).map()
}

#[test]
fn a_field_darkens_with_distance_and_tells_walls_from_unreached_cells() {
    let grid = grid(&["....#."]);
    let map = map_of(Picture::new(
        &grid,
        Subject::Field(Values::Int(&[0, 1, 2, 3, UNREACHED, UNREACHED])),
    ));
    let cell = |col| map.cell(&grid, (0, col));
    for col in 0..3 {
        assert!(lightness(cell(col).ground()) > lightness(cell(col + 1).ground()));
    }
    assert!(
        cell(4).pixels.iter().all(|&pixel| pixel == palette::WALL),
        "a wall has sharp edges"
    );
    assert!(cell(5).has(palette::CUT_OFF) && cell(5).has(palette::HATCH));
    assert!(!cell(3).has(palette::HATCH));
}

#[test]
fn integers_and_floats_give_the_same_picture() {
    let grid = grid(&["..#."]);
    let ints = Picture::new(
        &grid,
        Subject::Field(Values::Int(&[-1, 0, UNREACHED, UNREACHED])),
    )
    .png()
    .unwrap();
    let floats = Picture::new(&grid, Subject::Field(Values::Float(&[-1.0, 0.0, INF, INF])))
        .png()
        .unwrap();
    assert_eq!(ints, floats);
}

#[test]
fn the_legend_lists_the_maps_bands_in_order() {
    let grid = Grid::open(1, 100).unwrap();
    let steps: Vec<i32> = (0..100).collect();
    let image = Image::from_png(
        &Picture::new(&grid, Subject::Field(Values::Int(&steps)))
            .png()
            .unwrap(),
    );
    let map = image.map();
    let mut bands = map.pixels[..map.width].to_vec();
    bands.dedup();
    assert_eq!(bands.len(), 10);
    let shows_bands = |row: &&[_]| {
        let mut colours = row.to_vec();
        colours.dedup();
        colours.retain(|colour| bands.contains(colour));
        colours == bands
    };
    let rows = image.pixels.chunks(image.width).filter(shows_bands).count();
    assert!(
        rows >= map.size().1 + 10,
        "the bar repeats the bands below the map"
    );
}

#[test]
fn a_route_marks_its_ends_and_broken_walls() {
    let grid = grid(&["..#..", "..#.."]);
    let map = map_of(Picture {
        route: &[(0, 0), (0, 1), (0, 2), (0, 3), (0, 4)],
        ..Picture::new(&grid, Subject::Map)
    });
    let cell = |cell| map.cell(&grid, cell);
    assert_eq!(
        cell((0, 0)).at(36, 36),
        palette::PAPER,
        "the start is a ring"
    );
    assert_eq!(cell((0, 1)).at(36, 36), palette::ROUTE);
    assert!(cell((0, 2)).has(palette::BREACH) && !cell((1, 2)).has(palette::BREACH));
    assert_eq!(cell((0, 4)).at(36, 36), palette::GOAL);
    assert!(!cell((1, 1)).has(palette::ROUTE));
}

#[test]
fn a_jump_is_dotted_and_breaks_nothing() {
    let grid = grid(&[".#.", ".#."]);
    let map = map_of(Picture {
        route: &[(0, 0), (1, 2)],
        jumps_taken: &[0],
        ..Picture::new(&grid, Subject::Map)
    });
    let inked = |x: &usize| (0..144).any(|y| map.at(*x, y) == palette::ROUTE);
    assert!((10..62).contains(&(72..144).filter(inked).count()));
    assert!(!map.has(palette::BREACH));
}

#[test]
fn with_no_route_the_start_and_goal_still_show() {
    let grid = grid(&[".#."]);
    let map = map_of(Picture {
        start: Some((0, 0)),
        goals: &[(0, 2)],
        ..Picture::new(&grid, Subject::Map)
    });
    assert!(
        map.cell(&grid, (0, 0)).has(palette::ROUTE) && map.cell(&grid, (0, 2)).has(palette::GOAL)
    );
    assert!(!map.cell(&grid, (0, 1)).has(palette::ROUTE));
}

#[test]
fn slack_is_blue_only_above_the_delay() {
    let grid = grid(&["........"]);
    let slack = [-5.0, 0.3, 0.1 + 0.2, 0.4, 9.0, INF, -INF, f64::NAN];
    let map = map_of(Picture::new(
        &grid,
        Subject::Slack {
            slack: &slack,
            delay: 0.3,
        },
    ));
    let ground = |col| map.cell(&grid, (0, col)).ground();
    assert!(
        (0..3).all(|col| is_warm(ground(col))),
        "a tie burns, with or without rounding"
    );
    assert!(is_blue(ground(3)) && is_blue(ground(4)));
    assert!(
        lightness(ground(0)) < lightness(ground(1)) && lightness(ground(4)) < lightness(ground(3))
    );
    assert_eq!(
        (ground(5), ground(7)),
        (palette::NEVER_BURNS, palette::MARGIN)
    );
    assert!(map.cell(&grid, (0, 6)).has(palette::HATCH));
}

#[test]
fn costs_no_data_and_clearance_each_have_a_tone() {
    let grid = Grid::from_costs(1, 6, &[1.0, 9.0, 1.0, INF, f64::NAN, INF]).unwrap();
    let seen = Grid::from_rows(&["..####"]).unwrap();
    let map = map_of(Picture {
        walkable: Some(&seen),
        ..Picture::new(&grid, Subject::Map)
    });
    let ground = |col| map.cell(&grid, (0, col)).ground();
    assert!(lightness(ground(0)) > lightness(ground(1)));
    assert_eq!(
        [2, 3, 4].map(ground),
        [palette::MARGIN, palette::WALL, palette::SOLID]
    );
}

#[test]
fn oblong_cells_are_drawn_oblong() {
    let mut grid = Grid::open(4, 4).unwrap();
    grid.set_cell_size(1.0, 2.0).unwrap();
    assert_eq!(map_of(Picture::new(&grid, Subject::Map)).size(), (288, 144));
}

#[test]
fn a_shrunk_map_keeps_a_thin_wall_and_a_lone_trapped_cell() {
    let grid = Grid::from_fn(150, 6000, |(_, col)| col != 3001).unwrap();
    let mut slack = vec![50.0; 150 * 6000];
    slack[75 * 6000 + 1001] = -1.0;
    let map = map_of(Picture::new(
        &grid,
        Subject::Slack {
            slack: &slack,
            delay: 0.0,
        },
    ));
    assert_eq!(map.size(), (1500, 38));
    assert!(is_warm(map.at(250, 19)) && is_blue(map.at(251, 19)));
    assert!(lightness(map.at(750, 5)) < lightness(map.at(749, 5)) * 4 / 5);
}

#[test]
fn thin_maps_stay_visible() {
    let steps: Vec<i32> = (0..70_000).collect();
    for (rows, cols, size) in [(1, 70_000, (1490, 32)), (70_000, 1, (32, 1490))] {
        let grid = Grid::open(rows, cols).unwrap();
        let map = map_of(Picture::new(&grid, Subject::Field(Values::Int(&steps))));
        assert_eq!(map.size(), size);
        assert!(lightness(map.pixels[0]) > 2 * lightness(map.pixels[map.pixels.len() - 1]));
    }
}

#[test]
fn a_crowd_of_sources_is_painted_cell_by_cell() {
    let grid = Grid::open(20, 100).unwrap();
    let sources: Vec<_> = (0..100).map(|col| (5, col)).collect();
    let map = map_of(Picture {
        sources: &sources,
        ..Picture::new(&grid, Subject::Map)
    });
    assert!(
        map.cell(&grid, (5, 7))
            .pixels
            .iter()
            .all(|&pixel| pixel == palette::BREACH)
    );
    assert!(!map.cell(&grid, (6, 7)).has(palette::BREACH));
}

#[test]
fn a_route_that_fills_the_map_is_painted_cell_by_cell() {
    let grid = Grid::open(110, 250).unwrap();
    let snake = |step: usize| {
        let (row, along) = (step / 240, step % 240);
        (5 + row, if row % 2 == 0 { 5 + along } else { 244 - along })
    };
    let cells: Vec<_> = (0..95 * 240).map(snake).collect();
    let map = map_of(Picture {
        route: &cells,
        ..Picture::new(&grid, Subject::Map)
    });
    assert_eq!(map.cell(&grid, (99, 100)).pixels, [palette::ROUTE; 16]);
    assert_eq!(map.cell(&grid, (100, 100)).pixels, [palette::FLOOR; 16]);
}

#[test]
fn a_long_title_wraps_and_leaves_the_map_alone() {
    let grid = grid(&[".#"]);
    let draw = |title: &str| {
        Image::from_png(
            &Picture {
                title,
                ..Picture::new(&grid, Subject::Map)
            }
            .png()
            .unwrap(),
        )
    };
    let bare = draw("");
    let short = draw("A title");
    let long = draw(&"wörds\n\x1b 地図 ".repeat(500));
    assert!(short.has(palette::INK) && short.size().1 > bare.size().1);
    assert_eq!(
        long.size().1 - bare.size().1,
        3 * (short.size().1 - bare.size().1)
    );
    assert!(long.map().pixels == bare.map().pixels);
}

#[test]
fn extreme_values_are_drawn_in_every_form() {
    let extremes = [
        0.0,
        5e-324,
        1e-300,
        -1.0,
        1e15,
        1e15 + 1.0,
        f64::MAX,
        f64::MIN,
        INF,
        -INF,
        f64::NAN,
    ];
    let grid = grid(&[".."]);
    for values in extremes.iter().flat_map(|&a| extremes.map(|b| [a, b])) {
        let costs = Grid::from_costs(1, 2, &values).unwrap_or_else(|_| grid.clone());
        let pictures = [
            Picture::new(&grid, Subject::Field(Values::Float(&values))),
            Picture::new(
                &grid,
                Subject::Slack {
                    slack: &values,
                    delay: 1.0,
                },
            ),
            Picture {
                start: Some((0, 0)),
                ..Picture::new(&grid, Subject::Escape(&values))
            },
            Picture::new(&costs, Subject::Map),
        ];
        for picture in pictures {
            assert!(
                picture
                    .terminal(80, 24, Colour::True)
                    .unwrap()
                    .contains('▀')
            );
            if values[0] == 0.0 {
                assert!(picture.png().unwrap().starts_with(b"\x89PNG"));
            }
        }
    }
}

#[test]
fn inputs_that_do_not_fit_the_map_are_errors() {
    let (grid, other) = (grid(&["..."]), grid(&[".", "."]));
    let route = [(0, 0), (0, 1)];
    for (picture, message) in [
        (
            Picture::new(&grid, Subject::Field(Values::Int(&[0]))),
            "1 values on a map of 1 × 3",
        ),
        (
            Picture::new(
                &grid,
                Subject::Slack {
                    slack: &[0.0; 4],
                    delay: 0.0,
                },
            ),
            "4 values",
        ),
        (
            Picture::new(
                &grid,
                Subject::Slack {
                    slack: &[0.0; 3],
                    delay: f64::NAN,
                },
            ),
            "`delay`",
        ),
        (
            Picture {
                fires: &[(1, 0)],
                ..Picture::new(&grid, Subject::Map)
            },
            "(1, 0)",
        ),
        (
            Picture {
                start: Some((0, 3)),
                ..Picture::new(&grid, Subject::Map)
            },
            "(0, 3)",
        ),
        (
            Picture {
                walkable: Some(&other),
                ..Picture::new(&grid, Subject::Map)
            },
            "another map",
        ),
        (
            Picture {
                route: &route,
                times: &[0.0],
                ..Picture::new(&grid, Subject::Escape(&[0.0; 3]))
            },
            "2 cells",
        ),
        (
            Picture {
                route: &route,
                times: &[1.0, 0.0],
                ..Picture::new(&grid, Subject::Escape(&[0.0; 3]))
            },
            "in order",
        ),
    ] {
        for error in [
            picture.png().err(),
            picture.gif().err(),
            picture.terminal(9, 9, Colour::None).err(),
        ] {
            assert!(error.unwrap().to_string().contains(message), "{message}");
        }
    }
}

#[test]
fn cells_past_a_limit_differ_from_sealed_ones() {
    let grid = grid(&["...#."]);
    let query = gridwave::Distance::new(&grid).sources([(0, 0)]);
    let (unlimited, field) = (query.run().unwrap(), query.limit(1.0).run().unwrap());
    let picture = Picture {
        reachable: Some(&unlimited),
        ..Picture::new(&grid, Subject::Field(field.values()))
    };
    let text = picture.terminal(80, 24, Colour::None).unwrap();
    assert!(
        text.starts_with("01>█-\n") && text.contains("> past the limit"),
        "{text}"
    );
    let map = map_of(picture);
    assert_eq!(map.cell(&grid, (0, 2)).ground(), palette::PAST_LIMIT);
    assert!(map.cell(&grid, (0, 4)).has(palette::HATCH));
}

#[test]
fn one_huge_slack_leaves_the_other_margins_as_they_are() {
    let grid = grid(&["...."]);
    let map = map_of(Picture::new(
        &grid,
        Subject::Slack {
            slack: &[-8.0, -1.0, 3.0, 1e30],
            delay: 0.0,
        },
    ));
    let [late, near, safe] = [0, 1, 2].map(|col| map.cell(&grid, (0, col)).ground());
    assert!(is_warm(late) && is_warm(near) && late != near && is_blue(safe));
}
