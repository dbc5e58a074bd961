//! Bands of colour between round numbers.

use super::numbers::{round_step, tidy};
use super::palette::{self, Ramp, Rgb};

/// Band `i` has `colours[i]`, and holds the values from `edges[i]` up to `edges[i + 1]`.
pub struct Scale {
    /// The outer two are infinite if their bands have no end.
    pub edges: Vec<f64>,
    pub colours: Vec<Rgb>,
    /// Whether a value on an edge belongs to the band below it.
    closed_above: bool,
}

/// The steps within a power of ten that graded bands may take, the finest first.
const GRADES: [&[f64]; 4] = [
    &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
    &[1.0, 2.0, 5.0],
    &[1.0, 3.0],
    &[1.0],
];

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
        let below = edges.partition_point(|&edge| edge <= least);
        edges.drain(..below.saturating_sub(1));
        edges[0] = if low > 0.0 { edges[0] } else { 0.0 };
        Self::coloured(edges, ramp)
    }

    /// Bands that widen as they rise from `low`, if most of the sorted `sample` would share the
    /// first few equal bands. The last has no end, and takes whatever lies far beyond the rest.
    pub fn graded(low: f64, sample: &[f64], whole: bool, most: usize, ramp: Ramp) -> Option<Self> {
        let rise = |share: f64| sample[((sample.len() - 1) as f64 * share) as usize] - low;
        if sample.len() < 100 || rise(0.75) > 0.25 * rise(1.0) {
            return None;
        }
        let far = rise(0.995);
        let near = rise(0.05).max(far * 1e-6).max(f64::from(u8::from(whole)));
        if !(near < far && near > 1e-9 * low.abs().max(1e-290) && far < 1e300) {
            return None;
        }
        let powers = near.log10().floor() as i32..=far.log10().floor() as i32;
        let first = 10f64.powi(*powers.start());
        let round = |rise: f64, unit: f64| tidy(tidy((low + rise) / unit).floor() * unit);
        let edges = GRADES.iter().map(|steps| {
            let mut edges = vec![round(0.0, first)];
            for decade in powers.clone().map(|power| 10f64.powi(power)) {
                let rises = steps
                    .iter()
                    .map(|step| step * decade)
                    .filter(|&rise| rise <= far);
                // No band is narrower than the first.
                edges.extend(rises.map(|rise| round(rise, first.max(decade / 2.0))));
            }
            edges.push(f64::INFINITY);
            edges.dedup_by(|next, last| next <= last);
            edges
        });
        let edges = edges.into_iter().find(|edges| edges.len() <= most + 1)?;
        (edges.len() > 3).then(|| Self::coloured(edges, ramp))
    }

    /// The user's bands. All are kept, with or without values, so that two pictures compare.
    pub fn chosen(levels: &[f64], low: f64, ramp: Ramp) -> Self {
        let first = match levels[0] {
            0.0 if low >= 0.0 => None,
            _ if low >= 0.0 && levels[0] > 0.0 => Some(0.0),
            _ => Some(f64::NEG_INFINITY),
        };
        let edges = first.iter().chain(levels).chain(&[f64::INFINITY]);
        Self {
            closed_above: true,
            ..Self::coloured(edges.copied().collect(), ramp)
        }
    }

    /// As [`diverging`](Self::diverging), with the user's bands on each side of 0.
    pub fn chosen_around_zero(levels: &[f64]) -> Self {
        let mut edges = [&[f64::NEG_INFINITY], levels, &[f64::INFINITY]].concat();
        edges.retain(|&edge| edge != 0.0);
        edges.insert(edges.partition_point(|&edge| edge < 0.0), 0.0);
        Self::two_sided(edges)
    }

    /// Orange below 0 and blue from 0 up. Each side has its own step, so neither is crowded out.
    /// `below` and `above` say how far the values reach from 0, if there are any on that side.
    pub fn diverging(below: Option<f64>, above: Option<f64>, whole: bool, most: usize) -> Self {
        let side = |reach: f64| round_edges(0.0, reach, whole, (most / 2).max(3));
        let below = below.map_or(vec![0.0], side);
        let above = above.map_or(vec![0.0], side);
        let below = below.iter().rev().map(|edge| 0.0 - edge);
        Self::two_sided(below.chain(above[1..].iter().copied()).collect())
    }

    /// Blue from 0 up to a limit, which is an edge, and orange from there to `high`.
    pub fn against_limit(limit: f64, high: f64, whole: bool, most: usize) -> Self {
        let mut edges = round_edges(0.0, high, whole, (most * 2 / 3).max(3));
        // An edge just beside the limit would make a band too thin to see.
        let (near, last) = (edges[1] / 3.0, edges[edges.len() - 1]);
        let stays = |edge: f64| match edge {
            0.0 => limit > 0.0,
            _ if edge > limit => high > limit && (edge == last || edge - limit > near),
            _ => limit - edge > near,
        };
        edges.retain(|&edge| stays(edge));
        let within = edges.partition_point(|&edge| edge < limit);
        edges.insert(within, limit);
        if edges.len() == 1 {
            edges.push(last);
        }
        let over = palette::TRAPPED.colours(edges.len() - 1 - within);
        Self {
            colours: palette::SAFE.colours(within).chain(over).collect(),
            edges,
            closed_above: true,
        }
    }

    fn two_sided(edges: Vec<f64>) -> Self {
        let trapped = edges.partition_point(|&edge| edge < 0.0);
        let mut colours: Vec<Rgb> = palette::TRAPPED.colours(trapped).collect();
        colours.reverse();
        colours.extend(palette::SAFE.colours(edges.len() - 1 - trapped));
        Self {
            edges,
            colours,
            closed_above: false,
        }
    }

    fn coloured(edges: Vec<f64>, ramp: Ramp) -> Self {
        Self {
            colours: ramp.colours(edges.len() - 1).collect(),
            edges,
            closed_above: false,
        }
    }

    pub fn band(&self, value: f64) -> usize {
        let is_passed = |&edge: &f64| edge < value || (edge == value && !self.closed_above);
        self.edges[1..self.colours.len()].partition_point(is_passed)
    }

    pub fn colour(&self, value: f64) -> Rgb {
        self.colours[self.band(value)]
    }

    /// How far along the legend a value lies, in bands.
    pub fn position(&self, value: f64) -> f32 {
        let band = self.band(value);
        let (from, to) = (self.edges[band], self.edges[band + 1]);
        let share = match to - from {
            f64::INFINITY => 0.5,
            width => ((value - from) / width).clamp(0.0, 1.0),
        };
        band as f32 + share as f32
    }

    /// `count` + 1 values from `low` to `high`, with equally many in each band.
    pub fn spread(&self, low: f64, high: f64, count: usize) -> Vec<f64> {
        let inner = self.edges.iter().filter(|&&edge| low < edge && edge < high);
        let stops: Vec<f64> = [low].iter().chain(inner).chain(&[high]).copied().collect();
        let value = |place: usize| {
            let along = (place * (stops.len() - 1)) as f64 / count as f64;
            let (band, share) = (along as usize, along.fract());
            stops[band] * (1.0 - share) + stops[band + 1] * share
        };
        (0..count).map(value).chain([high]).collect()
    }

    /// Every `stride`th edge, for labelling, chosen so that the roundest edge is among them.
    pub fn labelled(&self, stride: usize) -> impl Iterator<Item = (usize, f64)> {
        let digits = |edge: f64| match edge.abs() {
            0.0 => 0,
            f64::INFINITY => usize::MAX,
            size => format!("{size:e}").len(),
        };
        let roundest = (0..self.edges.len()).min_by_key(|&index| digits(self.edges[index]));
        let indices = (roundest.unwrap_or(0) % stride..self.edges.len()).step_by(stride);
        let edges = indices.map(|index| (index, self.edges[index]));
        edges.filter(|(_, edge)| edge.is_finite())
    }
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
