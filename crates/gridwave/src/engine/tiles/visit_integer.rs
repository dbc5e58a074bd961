//! One visit to a tile of 16-bit steps.

use std::cell::RefCell;
use std::thread::LocalKey;

use fearless_simd::Simd;

use super::queue::Buckets;
use super::{Band, Rule, Scratch, TileLane};
use crate::engine::kernel::integer::{Transposed, offers_across, settle_tile};
use crate::engine::kernel::{Lane, edge};
use crate::graph::{SIDE, Stencil, ones};

/// Up to this many tiles stay in the cache, so that fetching ahead would only cost time.
const CACHED_TILES: usize = 2048;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_WORK: u64 = 55;
const SWEEP_WORK: u64 = 22;

impl TileLane for u16 {
    type Queue = Buckets;
    type Workspace = Transposed;

    fn spare() -> &'static LocalKey<RefCell<Vec<Scratch<Self>>>> {
        thread_local!(static SPARE: RefCell<Vec<Scratch<u16>>> = const { RefCell::new(Vec::new()) });
        &SPARE
    }

    #[inline(always)]
    fn visit<S: Simd>(
        simd: S,
        band: &mut Band<u16>,
        rule: &Rule<u16>,
        tile: usize,
        space: &mut Transposed,
    ) -> u64 {
        let (terrain, metric, at) = (rule.graph.terrain, &rule.graph.metric, tile - band.first);
        debug_assert!(metric.stencil == Stencil::Four && metric.uniform().is_some());
        let (step, fire) = (metric.vertical.enter as u16, rule.fire_in(tile));
        let (block, fresh) = (
            &mut band.blocks[at],
            std::mem::take(&mut band.tiles[at].fresh),
        );
        let sweeps = settle_tile(simd, block, &terrain.walls[tile], step, fire, fresh, space);

        // Probing all four neighbours first leaves one unpredictable branch, not four.
        let (mut gains, mut least, mut gaining) = ([[0; SIDE]; 4], [0; 4], 0);
        let stride = terrain.layout.stride;
        let neighbours = [tile - stride, tile + stride, tile - 1, tile + 1];
        macro_rules! probe {
            ($($way:literal)*) => {$(
                let ((ours, _, _, theirs), next) = (edge::CROSSINGS[$way], neighbours[$way]);
                let (values, walls) = (&band.blocks[at][ours], &terrain.walls[next]);
                let offers = offers_across(simd, values, theirs, walls, step, rule.fire_in(next));
                gains[$way] = band.gains(simd, next, theirs, &offers);
                least[$way] = u16::least(simd, &gains[$way]);
                gaining |= u32::from(least[$way] < u16::NEVER) << $way;
            )*};
        }
        probe!(0 1 2 3);
        for way in ones(gaining).map(|way| way % 4) {
            let (next, side) = (neighbours[way], edge::CROSSINGS[way].3);
            if band.blocks.len() > CACHED_TILES {
                band.fetch(simd, rule, (2 * next).wrapping_sub(tile));
            }
            band.accept(simd, rule, next, side, &gains[way], least[way]);
        }
        VISIT_WORK + SWEEP_WORK * sweeps
    }
}
