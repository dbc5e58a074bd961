//! The cells at which a route may bend, with the shortest way found to each.

use crate::Result;
use crate::memory::{push, zeroed};

const LEAST_SLOTS: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub point: [u16; 2],
    /// The number of the bend before this one. The start is number 0.
    pub parent: u32,
    /// The length of the way here, in cells. It becomes +∞ when a shorter one is found.
    pub length: f64,
}

pub(super) struct Bends {
    pub all: Vec<Bend>,
    /// A hash table of the latest bend in each cell, by its number plus 1.
    slots: Vec<u32>,
}

impl Bends {
    pub fn new(start: [u16; 2]) -> Result<Self> {
        let (all, slots) = (Vec::new(), zeroed(LEAST_SLOTS)?);
        let mut bends = Self { all, slots };
        let start = Bend {
            point: start,
            parent: 0,
            length: 0.0,
        };
        bends.add(bends.slot(start.point), start).map(|_| bends)
    }

    /// Where a cell is in the table, or would be.
    #[inline(always)]
    pub fn slot(&self, point: [u16; 2]) -> usize {
        let (last, cell) = (self.slots.len() - 1, bytemuck::cast::<_, u32>(point));
        let mut at = (u64::from(cell).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & last;
        while self.slots[at] != 0 && self.all[self.slots[at] as usize - 1].point != point {
            at = (at + 1) & last;
        }
        at
    }

    #[inline(always)]
    pub fn in_slot(&mut self, slot: usize) -> Option<&mut Bend> {
        self.all.get_mut(self.slots[slot].checked_sub(1)? as usize)
    }

    /// Returns the bend's number.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, bend: Bend) -> Result<u32> {
        push(&mut self.all, bend)?;
        self.slots[slot] = self.all.len() as u32;
        if 4 * self.all.len() > self.slots.len() {
            self.grow()?;
        }
        Ok(self.all.len() as u32 - 1)
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        self.slots = zeroed(self.slots.len().saturating_mul(4))?;
        for (bend, number) in self.all.iter().zip(1..) {
            let slot = self.slot(bend.point);
            self.slots[slot] = number;
        }
        Ok(())
    }
}
