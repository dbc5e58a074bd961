//! Hash tables for small keys of whole numbers, such as cells.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use crate::{Error, Result};

pub(crate) type Table<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;

/// Hashes by one multiplication for each word. The standard hasher would take longer than the rest of a search.
#[derive(Clone, Copy, Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        let product = (self.0 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = product ^ product >> 32;
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    /// A float such as 3 has only its high bits set, so one more round is needed to spread those.
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26)
    }
}

/// The value for a key, which is added with the default if it is missing.
#[inline]
pub(crate) fn slot<K: Eq + Hash, V: Default>(table: &mut Table<K, V>, key: K) -> Result<&mut V> {
    reserve_entries(table, 1)?;
    Ok(table.entry(key).or_default())
}

/// Makes room for `more` entries.
#[inline]
pub(crate) fn reserve_entries<K: Eq + Hash, V>(table: &mut Table<K, V>, more: usize) -> Result<()> {
    let bytes = (table.len().saturating_add(more)).saturating_mul(2 * size_of::<(K, V)>());
    (table.try_reserve(more)).map_err(|_| Error::out_of_memory(bytes))
}
