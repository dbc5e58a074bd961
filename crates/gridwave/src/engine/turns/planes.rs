//! The planes and masks of the tiles that a wave over headings has met.

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;

use super::kernel::{PlaneLane, Step, transposed_bits};
use crate::Result;
use crate::engine::kernel::Lines;
use crate::engine::state::Footprint;
use crate::graph::{Bits, Graph, SIDE};
use crate::memory::{prefer_huge_pages, push, reserve, zeroed};

/// A wave has four or eight planes, so a byte has a bit for each.
pub(super) const MOST_PLANES: usize = 8;

const MOST_SPARE_BYTES: usize = 64 << 20;

/// Planes of any number type are made of these, so that one spare list serves all, and each row lies in whole cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Chunk([u64; 64]);

thread_local!(static SPARE: RefCell<Vec<Chunk>> = const { RefCell::new(Vec::new()) });

pub(crate) fn release_scratch() {
    SPARE.take();
}

pub(super) struct Tile {
    pub number: usize,
    /// Its key in the queue, or +∞ if it does not wait there.
    pub key: f64,
    /// The least that the way on from it can cost.
    pub onward: f64,
    /// A bit for each plane that was lowered since the tile's last visit.
    pub fresh: u8,
    /// For each plane, the cells in which the walker does not fit, and those that its move cannot enter. The latter are by
    /// columns if the move runs along the rows.
    pub blocked: [Bits; MOST_PLANES],
    pub barred: [Bits; MOST_PLANES],
}

pub(super) struct Planes {
    /// One more than the place of each of the map's tiles in `tiles`, or 0.
    places: Vec<u32>,
    pub tiles: Vec<Tile>,
    chunks: Vec<Chunk>,
    count: usize,
    /// Room for a footprint to work in.
    words: Vec<u64>,
}

impl Planes {
    /// `count` is the number of planes in a tile.
    pub fn new(graph: &Graph, count: usize, footprint: Option<&Footprint>) -> Result<Self> {
        Ok(Self {
            places: zeroed(graph.terrain.layout.tiles())?,
            tiles: Vec::new(),
            chunks: SPARE.try_with(RefCell::take).unwrap_or_default(),
            count,
            words: footprint.map_or(Ok(Vec::new()), Footprint::scratch)?,
        })
    }

    /// Makes room for a wave that will cover the map, which spares it the copies of growing.
    pub fn expect_all<T>(&mut self) -> Result<()> {
        let chunks = self
            .places
            .len()
            .saturating_mul(self.chunks_per_tile::<T>());
        if chunks > self.chunks.capacity() {
            self.chunks = Vec::new();
            reserve(&mut self.chunks, chunks)?;
            prefer_huge_pages(self.chunks.spare_capacity_mut());
        }
        reserve(&mut self.tiles, self.places.len())
    }

    #[inline(always)]
    fn chunks_per_tile<T>(&self) -> usize {
        self.count * (size_of::<Lines<T>>() / size_of::<Chunk>())
    }

    #[inline(always)]
    pub fn place(&self, tile: usize) -> Option<usize> {
        (self.places[tile] as usize).checked_sub(1)
    }

    /// The planes of the tile in a place.
    #[inline(always)]
    pub fn of<T: PlaneLane>(&self, place: usize) -> &[Lines<T>] {
        let each = self.chunks_per_tile::<T>();
        bytemuck::cast_slice(&self.chunks[place * each..][..each])
    }

    /// The tiles, and all their planes in the same order.
    #[inline(always)]
    pub fn split<T: PlaneLane>(&mut self) -> (&mut [Tile], &mut [Lines<T>]) {
        let used = self.tiles.len() * self.chunks_per_tile::<T>();
        (
            &mut self.tiles,
            bytemuck::cast_slice_mut(&mut self.chunks[..used]),
        )
    }

    /// Adds a real tile, in which nothing is reached, and returns its place.
    #[inline(always)]
    pub fn add<S: Simd, T: PlaneLane>(
        &mut self,
        simd: S,
        graph: &Graph,
        (number, onward): (usize, f64),
        steps: &[Step<T>],
        footprint: Option<&Footprint>,
    ) -> Result<usize> {
        // Chunks that an earlier wave left are kept, so that they are written only once.
        let (place, each) = (self.tiles.len(), self.chunks_per_tile::<T>());
        if let Some(more) = ((place + 1) * each).checked_sub(self.chunks.len()) {
            reserve(&mut self.chunks, more)?;
            self.chunks.resize((place + 1) * each, Chunk::zeroed());
        }
        bytemuck::cast_slice_mut(&mut self.chunks[place * each..][..each]).fill(T::NEVER);
        let mut blocked = [graph.terrain.walls[number]; MOST_PLANES];
        if let Some(footprint) = footprint {
            footprint.add_overlaps(graph.terrain, number, &mut self.words, &mut blocked);
        }
        let mut barred = blocked;
        for (barred, step) in barred.iter_mut().zip(steps) {
            if step.down == 0 {
                *barred = transposed_bits(simd, barred);
            } else if step.right != 0 {
                let passing = graph.passing(number, [-step.down, -step.right]);
                (0..SIDE).for_each(|row| barred[row] |= !passing[row]);
            }
        }
        let (key, fresh) = (f64::INFINITY, 0);
        push(
            &mut self.tiles,
            Tile {
                number,
                key,
                onward,
                fresh,
                blocked,
                barred,
            },
        )?;
        self.places[number] = self.tiles.len() as u32;
        Ok(place)
    }
}

impl Drop for Planes {
    fn drop(&mut self) {
        let _ = SPARE.try_with(|spare| {
            let (mut spare, room) = (spare.borrow_mut(), self.chunks.capacity());
            if room > spare.capacity() && room * size_of::<Chunk>() <= MOST_SPARE_BYTES {
                *spare = std::mem::take(&mut self.chunks);
            }
        });
    }
}
