use gridwave::{Grid, Values};
use gridwave_formats::Georef;

use super::{colourless, grid, image, is_blue, is_warm, lightness};
use crate::axes::{Axes, Tick};
use crate::scale_bar::ScaleBar;
use crate::view::{Shape, View};
use crate::{Picture, Subject, palette};

fn in_degrees(rows: usize, cols: usize, transform: [f64; 6]) -> Georef {
    let georef = Georef::from_transform(rows, cols, transform).unwrap();
    georef.with_wkt("GEOGCS[]".into())
}

fn view(picture: &Picture) -> View {
    Shape::of(picture).for_image((1, 1), [1100.0, 1500.0])
}

fn ticks(ticks: &[Tick]) -> Vec<String> {
    let tick = |(label, at): &Tick| format!("{} at {at:.0}", label.replace('\u{2009}', " "));
    ticks.iter().map(tick).collect()
}

fn bar(picture: &Picture) -> Option<(String, f32)> {
    ScaleBar::new(picture, view(picture)).map(|bar| (bar.label, bar.pixels))
}

#[test]
fn axes_and_scale_bar_follow_a_projected_map() {
    let grid = Grid::open(300, 600).unwrap();
    let transform = [497_000.0, 30.0, 0.0, 4_001_500.0, 0.0, -30.0];
    let georef = Georef::from_transform(300, 600, transform).unwrap();
    let picture = Picture {
        georef: Some(&georef),
        ..Picture::new(&grid, Subject::Map)
    };
    assert_eq!(bar(&picture), Some(("5000 map units".into(), 167.0)));
    let picture = Picture {
        length_unit: "m",
        ..picture
    };
    let axes = Axes::new(&picture, view(&picture));
    assert_eq!(
        ticks(&axes.top)[..2],
        ["500 000 m at 100", "505 000 m at 267"]
    );
    assert_eq!(
        ticks(&axes.left),
        ["3 995 000 m at 217", "4 000 000 m at 50"]
    );
    assert_eq!(bar(&picture), Some(("5 km".into(), 167.0)));
    assert!(image(&picture).size().1 > image(&Picture::new(&grid, Subject::Map)).size().1);
}

#[test]
fn a_map_in_degrees_has_true_proportions() {
    // At 60° a degree is 111,412 m of latitude, and 55,800 m of longitude.
    let grid = Grid::open(1000, 1000).unwrap();
    let georef = in_degrees(1000, 1000, [-2.0, 0.004, 0.0, -58.0, 0.0, -0.004]);
    let picture = Picture {
        georef: Some(&georef),
        ..Picture::new(&grid, Subject::Map)
    };
    assert_eq!(view(&picture).size(), (501, 1000));
    assert_eq!(bar(&picture), Some(("50 km at 60°S".into(), 112.0)));
    let axes = Axes::new(&picture, view(&picture));
    assert_eq!(
        ticks(&axes.top)[1..4],
        ["1°W at 125", "0° at 250", "1°E at 376"]
    );
    assert_eq!(ticks(&axes.left)[0], "62°S at 1000");
}

#[test]
fn a_world_from_0_to_360_is_labelled_east_and_west() {
    let grid = Grid::open(180, 360).unwrap();
    let georef = in_degrees(180, 360, [0.0, 1.0, 0.0, 90.0, 0.0, -1.0]);
    let picture = Picture {
        georef: Some(&georef),
        ..Picture::new(&grid, Subject::Map)
    };
    let axes = Axes::new(&picture, view(&picture));
    let labels: Vec<_> = axes.top.iter().map(|tick| &*tick.0).collect();
    assert_eq!(labels[3..6], ["135°E", "180°", "135°W"]);
    assert!(bar(&picture).unwrap().0.ends_with("km at the equator"));
}

#[test]
fn a_rotated_map_counts_cells_and_keeps_its_scale_bar() {
    let grid = Grid::open(10, 10).unwrap();
    let georef = Georef::from_transform(10, 10, [0.0, 0.3, 0.4, 0.0, 0.4, -0.3]).unwrap();
    let picture = Picture {
        georef: Some(&georef),
        length_unit: "m",
        ..Picture::new(&grid, Subject::Map)
    };
    assert_eq!(
        ticks(&Axes::new(&picture, view(&picture)).top)[1],
        "1 at 108"
    );
    assert_eq!(bar(&picture), Some(("1 m".into(), 144.0)));
    assert_eq!(bar(&Picture::new(&grid, Subject::Map)), None);
}

#[test]
fn extreme_coordinates_are_drawn() {
    let grid = Grid::open(2, 3).unwrap();
    for (origin, side) in [
        (1e15, 1e-3),
        (0.0, 1e-150),
        (-1e150, 1e150),
        (89.9999, 1e-9),
        (1e6, 400.0),
    ] {
        let transform = [origin, side, 0.0, origin, 0.0, side];
        let projected = Georef::from_transform(2, 3, transform).unwrap();
        for georef in [projected, in_degrees(2, 3, transform)] {
            assert!(
                image(&Picture {
                    georef: Some(&georef),
                    ..Picture::new(&grid, Subject::Map)
                })
                .map()
                .has(palette::FLOOR)
            );
        }
    }
}

#[test]
fn a_value_on_a_level_is_in_the_band_below() {
    let grid = grid(&["......"]);
    let field = || Picture {
        unit: "min",
        ..Picture::new(
            &grid,
            Subject::Field(Values::Int(&[0, 30, 31, 60, 61, 900])),
        )
    };
    let expected = "001122\nTravel time (min): 0 is 0 to 30 … 2 is over 60\n";
    assert_eq!(
        colourless(Picture {
            levels: &[30.0, 60.0],
            ..field()
        }),
        expected
    );
    assert_eq!(
        colourless(Picture {
            levels: &[0.0, 30.0, 60.0],
            ..field()
        }),
        expected
    );
    let named = colourless(Picture {
        levels: &[-5.0],
        quantity: "Detour",
        ..field()
    });
    assert_eq!(
        named,
        "111111\nDetour (min): 0 is up to −5 … 1 is over −5\n"
    );
}

#[test]
fn levels_never_move_the_line_between_safe_and_trapped() {
    let grid = grid(&["....."]);
    let map = image(&Picture {
        levels: &[5.0],
        ..Picture::new(
            &grid,
            Subject::Slack {
                slack: &[0.0, 2.0, 3.0, 7.0, 8.0],
                delay: 2.0,
            },
        )
    })
    .map();
    let [late, tie, near, level, far] =
        [0, 1, 2, 3, 4].map(|col| map.cell(&grid, (0, col)).ground());
    assert!(is_warm(late) && is_warm(tie) && is_blue(near));
    assert!(near == level && lightness(far) < lightness(level));
}

#[test]
fn bad_levels_are_refused_by_name() {
    let (grid, many) = (grid(&["."]), (0..31).map(f64::from).collect::<Vec<_>>());
    for (levels, message) in [
        (&[1.0, f64::NAN][..], "finite"),
        (&[5.0, 5.0], "5 follows 5"),
        (&many, "not 31"),
    ] {
        let error = Picture {
            levels,
            ..Picture::new(&grid, Subject::Map)
        }
        .png()
        .unwrap_err();
        assert!(error.to_string().contains(message) && error.options() == ["levels"]);
    }
}

#[test]
fn a_few_remote_cells_leave_the_bands_to_the_rest() {
    let grid = Grid::open(1, 1000).unwrap();
    let tones = |values: &[f64]| {
        let map = image(&Picture::new(&grid, Subject::Field(Values::Float(values)))).map();
        let mut tones = map.pixels[..990].to_vec();
        tones.dedup();
        tones.len()
    };
    for start in [0.0, -40.0, 12_345.6] {
        let mut values: Vec<f64> = (0..1000).map(|col| start + f64::from(col) * 0.31).collect();
        values[999] = 1e9;
        assert!(tones(&values) >= 8, "from {start}: {}", tones(&values));
    }
}

#[test]
fn a_slope_that_faces_the_top_left_is_lit() {
    let mut grid = Grid::open(1, 9).unwrap();
    let heights = [0.0, 1.0, 2.0, 3.0, 4.0, 3.0, 2.0, 1.0, f64::NAN];
    grid.set_elevation(&heights).unwrap();
    let map = image(&Picture::new(&grid, Subject::Map)).map();
    let [west, top, east] = [2, 4, 6].map(|col| lightness(map.cell(&grid, (0, col)).ground()));
    assert!(west > top && top > east);
}
