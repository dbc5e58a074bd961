//! The thresholds that choose between engine paths. Tests replace them, to force each path.

use fearless_simd::Level;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub level: Level,
    /// Whether jobs that fit 16-bit lanes use them.
    pub narrow_lanes: bool,
    /// Hands over to the queue or heap after this much work, wasteful or not.
    pub hand_over_at: Option<u64>,
    /// How much work comes before threads start, and how many cells must be left for them.
    pub threads_from: u64,
    /// The least height of a thread's band, in tiles.
    #[cfg_attr(not(feature = "threads"), allow(dead_code))]
    pub band_height: usize,
    /// How many bytes of layers a route keeps before it keeps checkpoints only.
    pub history_bytes: usize,
    /// Used when the query names no count.
    pub threads: Option<usize>,
}

impl Tuning {
    #[inline]
    fn measured() -> Self {
        Self {
            level: Level::new(),
            narrow_lanes: true,
            hand_over_at: None,
            threads_from: 500_000,
            band_height: 16,
            history_bytes: 48 << 20,
            threads: None,
        }
    }
}

#[cfg(not(test))]
#[inline]
pub(crate) fn get() -> Tuning {
    Tuning::measured()
}

#[cfg(test)]
pub(crate) use forced::{each, get};

#[cfg(test)]
mod forced {
    use std::cell::Cell;

    use super::{Level, Tuning};

    thread_local!(static FORCED: Cell<Option<Tuning>> = const { Cell::new(None) });

    pub(crate) fn get() -> Tuning {
        FORCED.get().unwrap_or_else(Tuning::measured)
    }

    /// Runs `check` once on each engine path, with the path's name.
    pub(crate) fn each(mut check: impl FnMut(&str)) {
        let usual = Tuning::measured();
        let tiles = Tuning {
            hand_over_at: Some(u64::MAX),
            ..usual
        };
        let bands = Tuning {
            threads: Some(3),
            threads_from: 0,
            band_height: 1,
            ..tiles
        };
        let mut paths = vec![
            ("default", usual),
            ("tiles only", tiles),
            (
                "queue or heap only",
                Tuning {
                    hand_over_at: Some(0),
                    ..usual
                },
            ),
            (
                "hand-over part-way",
                Tuning {
                    hand_over_at: Some(600),
                    ..usual
                },
            ),
            (
                "f64 lanes",
                Tuning {
                    narrow_lanes: false,
                    ..tiles
                },
            ),
            (
                "f64 lanes, late hand-over",
                Tuning {
                    narrow_lanes: false,
                    hand_over_at: Some(5000),
                    ..usual
                },
            ),
            ("bands", bands),
            (
                "bands, then hand-over",
                Tuning {
                    hand_over_at: Some(1500),
                    ..bands
                },
            ),
            (
                "checkpoints",
                Tuning {
                    history_bytes: 0,
                    ..usual
                },
            ),
        ];
        #[cfg(target_arch = "x86_64")]
        paths.extend(usual.level.as_sse2().map(|sse2| {
            (
                "SSE2",
                Tuning {
                    level: Level::Sse2(sse2),
                    ..tiles
                },
            )
        }));
        struct Restore;
        impl Drop for Restore {
            fn drop(&mut self) {
                FORCED.set(None);
            }
        }
        let _restore = Restore;
        for (name, tuning) in paths {
            FORCED.set(Some(tuning));
            check(name);
        }
    }
}
