use gridwave::{Escape, Grid, Hex, Moves, UNREACHED, Values};

use super::{INF, colourless, grid};
use crate::{Colour, Picture, Subject};

fn without_codes(text: &str) -> String {
    let mut pieces = text.split('\x1b');
    let first = pieces.next().unwrap();
    std::iter::once(first)
        .chain(pieces.map(|piece| piece.split_once('m').unwrap().1))
        .collect()
}

#[test]
fn a_picture_and_its_key_fit_any_terminal() {
    for (rows, cols) in [(1, 1), (1, 7000), (7000, 1), (43, 79), (150, 200)] {
        let grid = Grid::open(rows, cols).unwrap();
        let steps: Vec<i32> = (0..(rows * cols) as i32).collect();
        let picture = Picture {
            start: Some((rows - 1, cols - 1)),
            ..Picture::new(&grid, Subject::Field(Values::Int(&steps)))
        };
        for (columns, lines) in [(80, 24), (200, 60), (7, 3), (1, 1)] {
            for colour in [Colour::None, Colour::Ansi256, Colour::True] {
                let text = without_codes(&picture.terminal(columns, lines, colour).unwrap());
                assert!(
                    text.ends_with('\n') && text.lines().count() <= lines,
                    "{text}"
                );
                assert!(
                    text.lines().all(|line| line.chars().count() <= columns),
                    "{text}"
                );
                assert!(text.contains('S'), "{text}");
            }
        }
    }
}

#[test]
fn panels_of_any_cells_fit_any_terminal() {
    for (layers, rows, cols) in [(2, 1, 1), (3, 9, 30), (7, 50, 3), (24, 4, 4), (300, 12, 90)] {
        let mut grid = Grid::open(layers * rows, cols).unwrap();
        grid.set_layers(layers).unwrap();
        for moves in [Moves::FOUR, Moves::hex(Hex::OddR), Moves::hex(Hex::EvenQ)] {
            let picture = Picture {
                hex: moves.hex_layout(),
                ..Picture::new(&grid, Subject::Map)
            };
            let picture = Picture {
                start: Some((layers * rows - 1, cols - 1)),
                ..picture
            };
            for (columns, lines) in [(80, 24), (200, 60), (30, 9), (7, 3), (1, 1)] {
                for colour in [Colour::None, Colour::True] {
                    let text = without_codes(&picture.terminal(columns, lines, colour).unwrap());
                    let fits = text.lines().all(|line| line.chars().count() <= columns);
                    assert!(fits && text.lines().count() <= lines, "{text}");
                    assert!(text.split("S start").any(|map| map.contains('S')), "{text}");
                }
            }
        }
    }
}

#[test]
fn a_colourless_field_is_digits() {
    let grid = grid(&["....#."]);
    let field = Picture::new(
        &grid,
        Subject::Field(Values::Int(&[0, 10, 20, 35, UNREACHED, UNREACHED])),
    );
    assert_eq!(
        colourless(Picture {
            sources: &[(0, 0)],
            unit: "m",
            ..field
        }),
        "@247█-\nDistance (m): 0 is 0 to 5 … 7 is 35 to 40  - unreached  @ source  █ wall\n"
    );
}

#[test]
fn a_shrunk_route_keeps_its_ends_and_its_broken_wall() {
    let grid = Grid::from_fn(10, 800, |(_, col)| col != 405).unwrap();
    let cells: Vec<_> = (0..800).map(|col| (0, col)).collect();
    let text = colourless(Picture {
        route: &cells,
        ..Picture::new(&grid, Subject::Map)
    });
    assert_eq!(
        text.lines().next().unwrap(),
        format!("S{}X{}G", "*".repeat(39), "*".repeat(38))
    );
    assert!(text.contains("(scaled from 10 × 800)"));
}

#[test]
fn a_colourless_escape_shows_what_has_burnt() {
    let grid = grid(&["......"]);
    let escape = Picture {
        fires: &[(0, 0)],
        ..Picture::new(&grid, Subject::Escape(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0]))
    };
    let text = colourless(Picture {
        route: &[(0, 4), (0, 5)],
        times: &[0.0, 1.0],
        ..escape
    });
    assert!(text.starts_with("F^  SE\n^ burnt by time 1"), "{text}");
}

#[test]
fn a_slack_key_counts_everyone() {
    let grid = grid(&["......"]);
    assert_eq!(
        colourless(Picture::new(
            &grid,
            Subject::Slack {
                slack: &[1.0, 2.0, 3.0, 4.0, INF, -INF],
                delay: 2.0
            }
        )),
        "!!++.-\n+ 3 safe  . 1 of them at any delay  ! 2 trapped  - 1 sealed in\n"
    );
}

#[test]
fn a_slack_picture_follows_the_librarys_verdicts() {
    // On so late a clock, the library takes a lead of 0.00001 for a tie.
    let (grid, delay) = (grid(&["..#."]), 1.7e9);
    let arrival = [1e-5, 50.0, INF, 1e10].map(|lead| delay + lead);
    let query = Escape::everyone(&grid).exits([(0, 1)]).arrival(&arrival);
    let slack = query.delay(delay).slack().unwrap();
    assert_eq!((slack.safe(), slack.trapped()), (1, 1));
    let text = colourless(Picture {
        verdicts: Some(&slack),
        ..Picture::new(
            &grid,
            Subject::Slack {
                slack: slack.values(),
                delay,
            },
        )
    });
    assert!(text.starts_with("!+█-\n+ 1 safe  ! 1 trapped"), "{text}");
}

#[test]
fn colour_codes_suit_the_terminal_and_end_with_each_line() {
    let grid = grid(&["#", "."]);
    let first_line = |colour| {
        Picture::new(&grid, Subject::Map)
            .terminal(80, 24, colour)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        first_line(Colour::True),
        "\x1b[38;2;38;43;54;48;2;247;246;242m▀\x1b[0m"
    );
    assert_eq!(
        first_line(Colour::Ansi256),
        "\x1b[38;5;236;48;5;255m▀\x1b[0m"
    );
}

#[test]
fn a_unit_cannot_carry_escape_codes() {
    let grid = grid(&["."]);
    assert!(
        !colourless(Picture {
            unit: "\x1b[2J",
            ..Picture::new(&grid, Subject::Field(Values::Int(&[0])))
        })
        .contains('\x1b')
    );
}
