//! A table by the number of a tile or a cell, for what few of them have.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::{Error, Result};

pub(crate) type Sparse<T> = HashMap<u64, T, BuildHasherDefault<Spread>>;

/// Makes room for `more` entries.
pub(crate) fn reserve_entries<T>(table: &mut Sparse<T>, more: usize) -> Result<()> {
    let bytes = (table.len().saturating_add(more)).saturating_mul(size_of::<(u64, T)>());
    (table.try_reserve(more)).map_err(|_| Error::out_of_memory(bytes))
}

/// One multiplication spreads the numbers of a grid well enough, and is several times as quick as the standard hash.
#[derive(Default)]
pub(crate) struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, _: &[u8]) {
        unreachable!("every key is a u64")
    }

    #[inline(always)]
    fn write_u64(&mut self, key: u64) {
        self.0 = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 32
    }
}
