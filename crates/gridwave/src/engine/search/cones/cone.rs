//! A fan of straight rays from one cell, which crosses the map a line at a time.

/// How far a ray moves along the lines for each one that it crosses, in fixed point. Fractions of
/// 16-bit numbers differ by hundreds of units, so slopes compare exactly, and adding 1 leaves out one ray.
pub(super) type Slope = i64;

const FRACTION_BITS: u32 = 40;
pub(super) const DIAGONAL: Slope = 1 << FRACTION_BITS;

/// This is more than a ray's place can be off by, and less than a ray can miss a centre by.
const DOUBT: i64 = 1 << 20;

/// The slope toward a place on a line. On the cone's first line, any but its own is beyond all rays.
#[inline(always)]
pub(super) fn slope(line: i64, place: i64) -> Slope {
    match line {
        0 => place * 2 * DIAGONAL,
        _ => place * DIAGONAL / line,
    }
}

/// Where a ray crosses a line.
#[inline(always)]
pub(super) fn place_of(slope: Slope, line: i64) -> f64 {
    (slope * line) as f64 / DIAGONAL as f64
}

#[inline(always)]
pub(super) fn length(along: f64, across: f64) -> f64 {
    (along * along + across * across).sqrt()
}

/// Lines and places count from the cone's bend. No ray is flatter than a diagonal, so a cone is never
/// much wider than it is long.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    /// The number of the bend that the rays start in.
    pub bend: u32,
    /// The last line that all its rays are known to reach.
    pub line: u16,
    /// This is 0 if it crosses rows, and 1 if it crosses columns.
    pub axis: u8,
    /// This is 1 if it heads down or right, and else -1.
    pub sign: i8,
    /// The first and the last ray.
    pub slopes: [Slope; 2],
}

impl Cone {
    /// The four that hold each ray from a bend once.
    pub fn all_around(bend: u32) -> [Self; 4] {
        [(0, -1), (0, 1), (1, -1), (1, 1)].map(|(axis, sign)| Self {
            bend,
            line: 0,
            axis,
            sign,
            slopes: [Slope::from(axis) - DIAGONAL, DIAGONAL - Slope::from(axis)],
        })
    }

    /// The rays that wrap around a wall on one `side`, from a corner that this cone touches. They lie
    /// between the wall's face and the ray that came, which stays with this cone. A turn of over 45° takes two cones.
    #[inline(always)]
    pub fn around(&self, bend: u32, [line, place]: [i64; 2], side: i64) -> (Self, Option<Self>) {
        let (axis, sign, ahead, aside) = match place * side >= 0 {
            true => (
                1 - self.axis,
                side,
                place.abs(),
                line * i64::from(self.sign),
            ),
            false => (self.axis, self.sign.into(), line, place),
        };
        let fan = |axis, sign: i64, [low, high]: [Slope; 2], way: i64| Self {
            bend,
            line: 0,
            axis,
            sign: sign as i8,
            slopes: if way > 0 { [low, high] } else { [-high, -low] },
        };
        if aside.abs() <= ahead {
            let slopes = [0, slope(ahead, aside.abs()) - 1];
            return (fan(axis, sign, slopes, aside), None);
        }
        let rest = [slope(aside.abs(), ahead) + 1, DIAGONAL - 1];
        (
            fan(axis, sign, [0, DIAGONAL], aside),
            Some(fan(1 - axis, aside.signum(), rest, sign)),
        )
    }

    /// The first and last place that the walker overlaps between a line and the next, and then those that they touch.
    #[inline(always)]
    pub fn places(&self, line: i64) -> [[i64; 2]; 2] {
        let [low, high] = self.slopes;
        let (left, right) = (low * line + low.min(0), high * line + high.max(0));
        [DOUBT, -DOUBT].map(|doubt| {
            [
                (left + doubt) >> FRACTION_BITS,
                ((right - doubt) >> FRACTION_BITS) + 1,
            ]
        })
    }

    /// The length of the shortest way to a cell that follows one of the rays as far as `line`.
    #[inline(always)]
    pub fn least_length(&self, line: i64, [to_line, to_place]: [i64; 2]) -> f64 {
        let (gone, left) = (line as f64, (to_line - line).abs() as f64);
        let [first, last] = self.slopes.map(|slope| place_of(slope, line));
        let place = (to_place as f64 * gone / (gone + left))
            .max(first)
            .min(last);
        length(gone, place) + length(left, to_place as f64 - place)
    }
}
