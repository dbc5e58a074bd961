//! Bands of colour between round numbers.

use super::palette::{self, Ramp, Rgb};

/// Band `i` has `colours[i]`, and holds the values from `edges[i]` up to `edges[i + 1]`.
pub struct Scale {
    pub edges: Vec<f64>,
    pub colours: Vec<Rgb>,
}

impl Scale {
    /// At most `most` equal bands (3 or more) that cover `low..=high`.
    pub fn linear(low: f64, high: f64, whole: bool, most: usize, ramp: Ramp) -> Self {
        Self::coloured(round_edges(low, high, whole, most), ramp)
    }

    /// Bands that widen as they rise, for values that span orders of magnitude.
    /// `least` is the smallest value above 0; the first band stretches down to `low`.
    pub fn logarithmic(low: f64, least: f64, high: f64, most: usize, ramp: Ramp) -> Self {
        let (first, last) = (least.log10().floor(), high.log10().floor());
        let mut edges: Vec<f64> = if (last - first + 1.0) * 3.0 <= most as f64 {
            let decades = (first as i32..=last as i32 + 1).map(|power| 10f64.powi(power));
            decades
                .flat_map(|decade| [1.0, 2.0, 5.0].map(|digit| tidy(digit * decade)))
                .collect()
        } else {
            let powers = round_edges(first, last, true, most);
            powers
                .into_iter()
                .map(|power| tidy(10f64.powf(power)))
                .collect()
        };
        edges.truncate(edges.partition_point(|&edge| edge <= high) + 1);
        edges.drain(
            ..edges
                .partition_point(|&edge| edge <= least)
                .saturating_sub(1),
        );
        edges[0] = if low > 0.0 { edges[0] } else { 0.0 };
        Self::coloured(edges, ramp)
    }

    /// Orange below 0 and blue from 0 up. Each side has its own step, so neither is crowded out.
    /// `below` and `above` say how far the values reach from 0, if there are any on that side.
    pub fn diverging(below: Option<f64>, above: Option<f64>, whole: bool, most: usize) -> Self {
        let side = |reach: f64| round_edges(0.0, reach, whole, (most / 2).max(3));
        let (mut edges, mut colours) = (vec![0.0], Vec::new());
        if let Some(reach) = below {
            edges = side(reach).iter().rev().map(|edge| 0.0 - edge).collect();
            let pale_first: Vec<Rgb> = palette::TRAPPED.colours(edges.len() - 1).collect();
            colours.extend(pale_first.iter().rev());
        }
        if let Some(reach) = above {
            let above = side(reach);
            colours.extend(palette::SAFE.colours(above.len() - 1));
            edges.extend(&above[1..]);
        }
        Self { edges, colours }
    }

    fn coloured(edges: Vec<f64>, ramp: Ramp) -> Self {
        let colours = ramp.colours(edges.len() - 1).collect();
        Self { edges, colours }
    }

    pub fn band(&self, value: f64) -> usize {
        self.edges[1..self.colours.len()].partition_point(|&edge| edge <= value)
    }

    pub fn colour(&self, value: f64) -> Rgb {
        self.colours[self.band(value)]
    }

    /// How far along the legend a value lies, in bands.
    pub fn position(&self, value: f64) -> f32 {
        let band = self.band(value);
        let (from, to) = (self.edges[band], self.edges[band + 1]);
        band as f32 + ((value - from) / (to - from)).clamp(0.0, 1.0) as f32
    }

    /// The edges to label when labels must be `stride` bands apart: the set with the roundest one.
    pub fn labelled(&self, stride: usize) -> impl Iterator<Item = (usize, f64)> {
        let digits = |edge: f64| {
            if edge == 0.0 {
                0
            } else {
                format!("{:e}", edge.abs()).len()
            }
        };
        let roundest = (0..self.edges.len()).min_by_key(|&index| digits(self.edges[index]));
        self.edges
            .iter()
            .copied()
            .enumerate()
            .skip(roundest.unwrap_or(0) % stride)
            .step_by(stride)
    }
}

/// The least of 1, 2 and 5 times a power of ten that is `at_least`.
pub fn round_step(at_least: f64) -> f64 {
    let decade = 10f64.powf(at_least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade);
    steps
        .find(|&step| step >= at_least)
        .unwrap_or(10.0 * decade)
}

/// Multiples of a round step, from the last at or below `low` to the first above `high`.
fn round_edges(low: f64, high: f64, whole: bool, most: usize) -> Vec<f64> {
    let [low, high] = [low, high].map(|value| value.clamp(-1e306, 1e306));
    let finest = if whole || low == high { 1.0 } else { 1e-300 };
    // Steps finer than this would be lost in the rounding of the edges.
    let resolution = low.abs().max(high.abs()) * 1e-9;
    let mut step = round_step(((high - low) / most as f64).max(resolution).max(finest));
    loop {
        let [first, last] = [low, high].map(|value| (value / step).floor() as i64);
        if last - first < most as i64 {
            return (first..=last + 1)
                .map(|multiple| tidy(multiple as f64 * step))
                .collect();
        }
        step = round_step(step * 1.5);
    }
}

/// Drops the noise of binary fractions, so that 3 × 0.1 is 0.3.
fn tidy(value: f64) -> f64 {
    significant(value, 12)
}

fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A number as a reader would write it.
pub fn number(value: f64) -> String {
    let size = tidy(value.abs());
    let sign = if value < 0.0 { "−" } else { "" };
    if size == 0.0 || (1e-4..1e7).contains(&size) {
        format!("{sign}{size}")
    } else {
        format!("{sign}{size:e}").replace('-', "−")
    }
}

/// A number to three digits, or to a whole number if that is longer.
pub fn short_number(value: f64) -> String {
    number(if (100.0..1e7).contains(&value.abs()) {
        value.round()
    } else {
        significant(value, 3)
    })
}
