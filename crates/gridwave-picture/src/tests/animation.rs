use gridwave::{Cell, Grid, Values};

use super::{INF, Image, grid, is_warm};
use crate::{Picture, Subject, palette};

const FIRE_TIMES: [f64; 6] = [0.0, 3.0, 6.0, 9.0, 12.0, 15.0];
const ROUTE: [Cell; 4] = [(0, 2), (0, 3), (0, 4), (0, 5)];

fn maps(picture: &Picture) -> Vec<Image> {
    Image::from_gif(&picture.gif().unwrap())
        .iter()
        .map(Image::map)
        .collect()
}

fn burning(map: &Image, grid: &Grid) -> usize {
    (0..grid.cols())
        .filter(|&col| is_warm(map.cell(grid, (0, col)).ground()))
        .count()
}

#[test]
fn the_fire_spreads_while_the_walker_waits_and_then_runs() {
    let grid = grid(&["......"]);
    let frames = maps(&Picture {
        route: &ROUTE,
        times: &[4.0, 5.0, 6.0, 7.0],
        ..Picture::new(&grid, Subject::Escape(&FIRE_TIMES))
    });
    let burnt: Vec<_> = frames.iter().map(|map| burning(map, &grid)).collect();
    let front = |map: &Image| {
        (0..map.width)
            .rfind(|&x| map.at(x, 36) == palette::ROUTE)
            .unwrap()
    };
    let fronts: Vec<_> = frames.iter().map(front).collect();
    assert!(burnt.is_sorted() && (burnt[0], burnt[burnt.len() - 1]) == (1, 3));

    let leaves = fronts.iter().position(|&x| x > fronts[0]).unwrap();
    assert_eq!(burnt[leaves - 1], 2, "the fire moves during the wait");
    assert!(fronts[..fronts.len() - 1].is_sorted() && fronts[fronts.len() - 1] / 72 == 5);
    assert!(
        fronts.iter().zip(&burnt).all(|(x, burnt)| x / 72 >= *burnt),
        "the walker is never in the fire"
    );
}

#[test]
fn the_last_frame_is_the_still_picture_and_the_file_is_small() {
    let grid = grid(&["......"]);
    let picture = Picture {
        route: &ROUTE,
        times: &[0.0, 1.0, 2.0, 3.0],
        fires: &[(0, 0)],
        ..Picture::new(&grid, Subject::Escape(&FIRE_TIMES))
    };
    let (gif, png) = (picture.gif().unwrap(), picture.png().unwrap());
    let frames = Image::from_gif(&gif);
    let pairs = frames[frames.len() - 1]
        .pixels
        .iter()
        .zip(Image::from_png(&png).pixels);
    assert!(
        pairs
            .map(|(&shown, exact)| palette::difference(shown, exact))
            .all(|error| error <= 24 * 24)
    );
    assert!(
        gif.len() < png.len() * frames.len() / 4,
        "frames hold only what changed"
    );
    assert!(gif == picture.gif().unwrap(), "the bytes are repeatable");
}

#[test]
fn with_no_escape_it_ends_when_the_fire_reaches_the_start() {
    let grid = grid(&["......"]);
    let frames = maps(&Picture {
        start: Some((0, 3)),
        ..Picture::new(&grid, Subject::Escape(&FIRE_TIMES))
    });
    let (last, earlier) = frames.split_last().unwrap();
    assert!(
        earlier
            .iter()
            .all(|map| map.has(palette::ROUTE) && burning(map, &grid) <= 3)
    );
    assert_eq!(burning(last, &grid), 4);
    assert!(last.cell(&grid, (0, 3)).has(palette::CAUGHT) && !last.has(palette::ROUTE));
}

#[test]
fn with_no_fire_the_walker_still_runs_and_breaks_walls_on_the_way() {
    let grid = grid(&["....#."]);
    let frames = maps(&Picture {
        route: &ROUTE,
        times: &[0.0, 1.0, 2.0, 3.0],
        ..Picture::new(&grid, Subject::Escape(&[INF; 6]))
    });
    let broken: Vec<_> = frames.iter().map(|map| map.has(palette::BREACH)).collect();
    assert!(!broken[frames.len() / 2] && broken[frames.len() - 1]);
    assert_eq!(burning(&frames[frames.len() - 1], &grid), 0);
}

#[test]
fn other_pictures_are_one_frame_with_their_exact_colours() {
    let grid = grid(&["..#"]);
    let field = Picture {
        sources: &[(0, 0)],
        ..Picture::new(&grid, Subject::Field(Values::Float(&[0.0, 1.5, INF])))
    };
    for picture in [
        field,
        Picture {
            start: Some((0, 0)),
            ..Picture::new(&grid, Subject::Escape(&[INF; 3]))
        },
    ] {
        let frames = maps(&picture);
        let still = Image::from_png(&picture.png().unwrap()).map();
        assert_eq!(frames.len(), 1);
        for cell in [(0, 0), (0, 1), (0, 2)] {
            assert_eq!(
                frames[0].cell(&grid, cell).ground(),
                still.cell(&grid, cell).ground()
            );
        }
    }
}

#[test]
fn an_animation_can_be_stopped_between_its_frames() {
    use std::ops::ControlFlow::{Break, Continue};
    let grid = grid(&["..."]);
    let halfway = |done| if done > 0.5 { Break(()) } else { Continue(()) };
    let picture = Picture {
        progress: &halfway,
        ..Picture::new(&grid, Subject::Escape(&[0.0, 1.0, 2.0]))
    };
    assert_eq!(
        picture.gif().unwrap_err().kind(),
        gridwave_formats::ErrorKind::Cancelled
    );
}
