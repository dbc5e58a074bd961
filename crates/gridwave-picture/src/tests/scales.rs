use crate::numbers::{number, short_number};
use crate::palette::{COST, DISTANCE};
use crate::scale::Scale;
use crate::view::Axis;

fn labels(scale: &Scale, stride: usize) -> String {
    scale
        .labelled(stride)
        .map(|(_, edge)| number(edge))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn ticks_are_round() {
    assert_eq!(
        labels(&Scale::linear(0.0, 87.0, true, 10, DISTANCE), 2),
        "0 20 40 60 80"
    );
    assert_eq!(
        labels(&Scale::linear(0.0, 0.35, false, 5, DISTANCE), 1),
        "0 0.1 0.2 0.3 0.4"
    );
    assert_eq!(
        labels(&Scale::linear(0.0, 2.0, true, 18, DISTANCE), 1),
        "0 1 2 3"
    );
    assert_eq!(
        labels(&Scale::linear(-27.0, 33.0, true, 8, DISTANCE), 2),
        "−20 0 20 40"
    );
    assert_eq!(
        labels(&Scale::logarithmic(3.0, 3.0, 400.0, 18, COST), 1),
        "2 5 10 20 50 100 200 500"
    );
    assert_eq!(
        labels(&Scale::logarithmic(0.0, 1e-6, 1e6, 4, COST), 1),
        "0 1e−5 1 100000 1e10"
    );
    assert_eq!(
        labels(&Scale::diverging(Some(2.0), Some(250.0), true, 6), 1),
        "−3 −2 −1 0 100 200 300"
    );
    assert_eq!(
        labels(&Scale::diverging(Some(0.0), None, true, 6), 1),
        "−1 0"
    );
}

#[test]
fn every_value_lies_in_its_band() {
    let values = [
        -4e9, -17.5, -1.0, 0.0, 3e-7, 0.3, 1.0, 99.9, 100.0, 65_536.0, 7e20,
    ];
    for (index, &low) in values.iter().enumerate() {
        for &high in &values[index..] {
            let scale = Scale::linear(low, high, false, 10, DISTANCE);
            assert!(scale.colours.len() <= 10 && scale.edges.is_sorted_by(|a, b| a < b));
            for value in [low, (low + high) / 2.0, high] {
                let band = scale.band(value);
                assert!(
                    (scale.edges[band]..=scale.edges[band + 1]).contains(&value),
                    "{value} in {low}..{high}"
                );
            }
        }
    }
}

#[test]
fn numbers_in_cells_are_short() {
    let written = [0.0, -0.0, -4.0, 14.0 / 3.0, 1234.56, 2.5e12].map(short_number);
    assert_eq!(written, ["0", "0", "−4", "4.67", "1235", "2.5e12"]);
}

#[test]
fn blocks_share_out_every_cell_and_pixel_once() {
    for axis in (1..40).flat_map(|cells| (1..40).map(move |pixels| Axis { cells, pixels })) {
        let blocks = 0..axis.blocks();
        assert!(
            blocks
                .clone()
                .flat_map(|block| axis.cells_of(block))
                .eq(0..axis.cells)
        );
        assert!(
            blocks
                .clone()
                .flat_map(|block| axis.pixels_of(block))
                .eq(0..axis.pixels)
        );
        assert!(
            blocks
                .clone()
                .all(|block| !axis.pixels_of(block).is_empty())
        );
        assert!((0..axis.cells).all(|cell| axis.cells_of(axis.block_of(cell)).contains(&cell)));
    }
}

#[test]
fn only_skewed_values_get_graded_bands() {
    let graded = |value: fn(f64) -> f64, whole| {
        let sample: Vec<f64> = (0..=1000).map(|place| value(f64::from(place))).collect();
        Scale::graded(sample[0], &sample, whole, 18, DISTANCE).map(|scale| labels(&scale, 1))
    };
    assert_eq!(graded(|place| place, true), None);
    assert_eq!(
        graded(|place| place / (1.01 - place / 1000.0) / 4.0, false).unwrap(),
        "0 10 20 50 100 200 500 1000 2000 5000 10000"
    );
    let steps = |place: f64| {
        if place < 999.0 {
            (place / 50.0).floor()
        } else {
            1e6
        }
    };
    assert_eq!(graded(steps, true).unwrap(), "0 1 2 3 5 7 10 15");
}
