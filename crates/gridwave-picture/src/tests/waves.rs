use gridwave::{Grid, Moves, RouteQuery, Values};

use super::{INF, Image, colourless, grid, image, with_route};
use crate::steps::{StepKind, steps};
use crate::{Picture, Subject, Wave, palette};

fn frames(picture: &Picture) -> Vec<Image> {
    Image::from_gif(&picture.gif().unwrap())
}

/// `f` is the front, `.` is not reached, `=` gains nothing, `#` is a wall, and `o` is anything else.
/// A wall shows the spot in it.
fn look(panel: &Image, grid: &Grid) -> String {
    let colour = |cell: Image| match cell.ground() {
        palette::WALL => cell.at(27, 27),
        ground => ground,
    };
    let letter = |col| match colour(panel.cell(grid, (0, col))) {
        palette::WAVE_FRONT => 'f',
        palette::FLOOR => '.',
        palette::NO_GAIN => '=',
        palette::WALL => '#',
        _ => 'o',
    };
    (0..grid.cols()).map(letter).collect()
}

#[test]
fn a_field_spreads_by_one_step_in_each_frame() {
    let grid = grid(&["....#"]);
    let picture = Picture {
        animated: true,
        ..Picture::new(
            &grid,
            Subject::Field(Values::Float(&[1.0, 0.0, 1.0, 2.0, INF])),
        )
    };
    let looks: Vec<_> = frames(&picture)
        .iter()
        .map(|frame| look(&frame.map(), &grid))
        .collect();
    assert_eq!(looks, [".f..#", "fof.#", "ooof#", "oooo#"]);
    assert_eq!(look(&image(&picture).map(), &grid), "oooo#");
}

#[test]
fn a_long_wave_has_few_frames_and_misses_no_cell() {
    let grid = Grid::open(1, 300).unwrap();
    let values: Vec<f64> = (0..300).map(|col| f64::from(col) * 0.7).collect();
    let frames = frames(&Picture {
        animated: true,
        ..Picture::new(&grid, Subject::Field(Values::Float(&values)))
    });
    let looks: Vec<_> = frames
        .iter()
        .map(|frame| look(&frame.map(), &grid))
        .collect();
    assert!((24..=97).contains(&looks.len()));
    let fronts: usize = looks.iter().map(|look| look.matches('f').count()).sum();
    assert_eq!((fronts, &looks[looks.len() - 1]), (300, &"o".repeat(300)));
}

#[test]
fn each_number_of_breaks_has_its_panel() {
    let grid = grid(&["..#.."]);
    let stages = vec![vec![0.0, 1.0, INF, INF, INF], vec![0.0, 1.0, 2.0, 3.0, 4.0]];
    let wave = Wave {
        stages,
        jumps: false,
    };
    let cells = [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4)];
    let picture = Picture {
        route: &cells,
        ..Picture::new(&grid, Subject::Wave(&wave))
    };
    let frames = frames(&picture);
    let both = |frame: &Image| {
        let looks: Vec<_> = frame
            .panels()
            .iter()
            .map(|panel| look(panel, &grid))
            .collect();
        looks.join(" ")
    };
    let expected = [
        "f.#.. =.#..",
        "of#.. ==#..",
        "oo#.. ==f..",
        "oo#.. ==of.",
        "oo#.. ==oof",
        "oo#.. ==ooo",
    ];
    assert_eq!(frames.iter().map(both).collect::<Vec<_>>(), expected);

    let broken = |frame: &Image| {
        frame
            .panels()
            .iter()
            .map(|panel| panel.has(palette::BREACH))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [broken(&frames[4]), broken(&frames[5])],
        [[false, false], [false, true]]
    );
    let text = colourless(picture);
    assert!(
        text.starts_with("0 breaks  1 break\nS*█ G     S=X*G\n"),
        "{text}"
    );
}

#[test]
fn a_wave_must_fit_its_map() {
    let grid = grid(&[".."]);
    for stages in [vec![], vec![vec![0.0; 2], vec![0.0]]] {
        let wave = Wave {
            stages,
            jumps: true,
        };
        let error = Picture::new(&grid, Subject::Wave(&wave)).gif().unwrap_err();
        assert!(error.to_string().contains("one for each cell"));
    }
}

#[test]
fn a_knights_step_on_foot_is_no_jump_and_spends_no_budget() {
    // Each of the three steps is a knight's, and only the middle one crosses the wall.
    let grid = grid(&["...#..."; 4]);
    let query = || {
        RouteQuery::new(&grid, (0, 0), (3, 6))
            .moves(Moves::SIXTEEN)
            .jumps(1)
    };
    let route = query().run().unwrap().unwrap();
    assert_eq!(route.cells(), [(0, 0), (1, 2), (2, 4), (3, 6)]);
    assert_eq!(route.jump_steps(), [1]);
    let wave = Wave {
        stages: query().stages(INF).unwrap(),
        jumps: true,
    };
    let picture = with_route(Picture::new(&grid, Subject::Wave(&wave)), &route);
    let found: Vec<_> = steps(&picture)
        .map(|step| (step.kind, step.level))
        .collect();
    assert!(
        found
            == [
                (StepKind::Walk, 0),
                (StepKind::Jump, 1),
                (StepKind::Walk, 1)
            ]
    );
    assert!(
        image(&picture).panels()[1]
            .cell(&grid, (3, 6))
            .has(palette::GOAL)
    );
}
