//! One visit to a tile: settling it, and offering its edges to the neighbours.

use fearless_simd::{prelude::*, u16x16};

use super::gate::{Before, Floor, LineGate, Ungated};
use super::open::settle_open;
use super::settle::{Turned, settle, settle_gated};
use super::{load, row_walls, sign_lanes};
use crate::engine::band::Band;
use crate::engine::lane::{edge, rows_of};
use crate::engine::{Gate, Lane, Line, Rule};
use crate::layout::{SIDE, ones};

/// The first and the last of a mark's rows or columns.
const BOTH_EDGES: u16 = 1 | 1 << (SIDE - 1);

/// Up to this many tiles stay in the cache, so that fetching ahead would only cost time.
const CACHED_TILES: usize = 2048;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_WORK: u64 = 55;
const SWEEP_WORK: u64 = 22;

/// See [`Lane::visit`].
#[inline(always)]
pub(super) fn visit<S: Simd>(
    simd: S,
    band: &mut Band<u16>,
    rule: &Rule<u16>,
    tile: usize,
    turned: &mut Turned,
) -> u64 {
    let step = u16x16::splat(simd, rule.metric.vertical.enter as u16);
    let walls = &rule.terrain.walls[tile];
    let mark = &mut band.marks[tile - band.first];
    let (rows, cols) = (
        std::mem::take(&mut mark.rows),
        std::mem::take(&mut mark.cols),
    );
    let block = &mut band.blocks[tile - band.first];
    let sweeps = match rule.fire_in(tile) {
        None if (load(simd, walls) | (rows & !BOTH_EDGES))
            .simd_eq(0)
            .all_true() =>
        {
            settle_open(simd, block, step, rows, cols);
            0
        }
        None => settle(
            simd,
            block,
            walls,
            step,
            turned,
            rows_of(u16::BLANK),
            Ungated,
        ),
        Some((fire, gate)) => settle_gated(simd, block, walls, step, turned, rows_of(fire), gate),
    };

    // Probing all four neighbours first leaves one unpredictable branch, not four.
    let (mut gains, mut least, mut gaining) = ([[0; SIDE]; 4], [0; 4], 0);
    let stride = rule.terrain.layout.stride;
    let neighbours = [tile - stride, tile + stride, tile - 1, tile + 1];
    macro_rules! probe {
            ($($crossing:literal)*) => {$(
                gains[$crossing] = probe::<S, $crossing>(simd, band, rule, tile, neighbours[$crossing], step);
                least[$crossing] = u16::least(simd, &gains[$crossing]);
                gaining |= u32::from(least[$crossing] < u16::NEVER) << $crossing;
            )*};
        }
    probe!(0 1 2 3);
    for crossing in ones(gaining).map(|crossing| crossing % 4) {
        let side = edge::CROSSINGS[crossing].3;
        if band.blocks.len() > CACHED_TILES {
            band.fetch(simd, rule, (2 * neighbours[crossing]).wrapping_sub(tile));
        }
        band.accept(
            simd,
            rule,
            neighbours[crossing],
            side,
            &gains[crossing],
            least[crossing],
        );
    }
    VISIT_WORK + SWEEP_WORK * sweeps
}

/// What `neighbour` would gain from `tile`, by one of [`edge::CROSSINGS`].
#[inline(always)]
fn probe<S: Simd, const CROSSING: usize>(
    simd: S,
    band: &Band<u16>,
    rule: &Rule<u16>,
    tile: usize,
    neighbour: usize,
    step: u16x16<S>,
) -> Line<u16> {
    let (ours, _, _, theirs) = edge::CROSSINGS[CROSSING];
    let walls = &rule.terrain.walls[neighbour];
    let blocked = match theirs {
        edge::LEFT => sign_lanes(load(simd, walls) << 15),
        edge::RIGHT => sign_lanes(load(simd, walls)),
        row => row_walls(simd, walls, row),
    };
    let offers = load(simd, &band.blocks[tile - band.first][ours]).saturating_add(blocked | step);
    let offers = match rule.fire_in(neighbour) {
        None => offers,
        Some((fire, Gate::Before { margin })) => {
            Before::new(simd, margin).apply(offers, &fire[theirs])
        }
        Some((fire, Gate::Floor { top })) => Floor::new(simd, top).apply(offers, &fire[theirs]),
    };
    band.gains(simd, neighbour, theirs, &offers.to_array())
}
