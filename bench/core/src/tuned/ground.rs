//! What a cell holds, and what a move costs, for each job of the tuned Dijkstra's search.

pub trait Ground: Copy {
    const WALL: Self;
    /// Whether it pays to branch around the moves that lead to settled cells.
    const IS_SLOW_TO_PRICE: bool = false;

    fn cost(self) -> f64;

    /// The price of a move whose length on the flat is `run`, and which costs `friction` without slopes.
    fn price(self, to: Self, run: f64, friction: f64) -> f64;
}

impl Ground for f64 {
    const WALL: Self = f64::INFINITY;

    fn cost(self) -> f64 {
        self
    }

    fn price(self, _: Self, _: f64, friction: f64) -> f64 {
        friction
    }
}

/// A cost and a height, priced as GRASS's `r.walk` does.
#[derive(Clone, Copy)]
pub struct RWalk(pub f64, pub f64);

impl Ground for RWalk {
    const WALL: Self = Self(f64::INFINITY, 0.0);

    fn cost(self) -> f64 {
        self.0
    }

    #[inline(always)]
    fn price(self, to: Self, run: f64, friction: f64) -> f64 {
        let rise = to.1 - self.1;
        let kind = usize::from(rise >= -0.2125 * run) + usize::from(rise >= 0.0);
        0.72 * run + friction + rise * [-1.9998, 1.9998, 6.0][kind]
    }
}

/// A cost and a height, priced by Tobler's hiking function.
#[derive(Clone, Copy)]
pub struct Tobler(pub f64, pub f64);

impl Ground for Tobler {
    const WALL: Self = Self(f64::INFINITY, 0.0);
    const IS_SLOW_TO_PRICE: bool = true;

    fn cost(self) -> f64 {
        self.0
    }

    #[inline(always)]
    fn price(self, to: Self, run: f64, friction: f64) -> f64 {
        let slope = (to.1 - self.1) * (1.0 / run);
        0.6 * friction * (3.5 * (slope + 0.05).abs()).exp()
    }
}
