//! The cones that wait, by the least length of a route that follows them. Buckets would not do: among
//! small walls, thousands of routes differ by less than a cell, and each corner met out of order is met again.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::cone::Cone;
use crate::{Error, Result};

/// The bits of a key, which sort as it does, with its cone.
struct Entry(u64, Cone);

#[derive(Default)]
pub(super) struct Queue(BinaryHeap<Entry>);

impl Queue {
    pub fn add(&mut self, cone: Cone, key: f64) -> Result<()> {
        let bytes = self.0.len() * size_of::<Entry>();
        (self.0.try_reserve(1)).map_err(|_| Error::out_of_memory(bytes.saturating_mul(2)))?;
        self.0.push(Entry(key.to_bits(), cone));
        Ok(())
    }

    /// Takes the cone with the least key.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Cone, f64)> {
        let Entry(key, cone) = self.0.pop()?;
        Some((cone, f64::from_bits(key)))
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Entry {}
