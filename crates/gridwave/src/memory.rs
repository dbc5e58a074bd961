//! Allocation that can fail, and that is cheap to touch.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};

use crate::{Error, Result};

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// `len` zeros. Pages that are never written cost nothing.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let mut items = bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| Error::out_of_memory(len.saturating_mul(size_of::<T>())))?;
    prefer_huge_pages(&mut items);
    Ok(items)
}

/// One zeroed item that is too large for the stack.
pub(crate) fn zeroed_box<T: Zeroable>() -> Result<Box<T>> {
    bytemuck::allocation::try_zeroed_box().map_err(|()| Error::out_of_memory(size_of::<T>()))
}

/// `len` copies of a value.
pub(crate) fn filled<T: Zeroable + Copy>(len: usize, value: T) -> Result<Vec<T>> {
    let mut items = zeroed(len)?;
    items.fill(value);
    Ok(items)
}

/// An empty list with room for `len` items, for a caller who writes them all in order and so needs no zeros.
pub(crate) fn with_room<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, len)?;
    prefer_huge_pages(items.spare_capacity_mut());
    Ok(items)
}

/// Makes room for `more` items.
#[cfg_attr(not(target_family = "wasm"), inline)]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    let len = items.len().saturating_add(more);
    let refusal = |_| Error::out_of_memory(len.saturating_mul(size_of::<T>()));
    items.try_reserve(more).map_err(refusal)
}

/// This is `Vec::push`, with an error in place of an abort.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    if items.len() == items.capacity() {
        grow(items)?;
    }
    items.push(item);
    Ok(())
}

#[cold]
fn grow<T>(items: &mut Vec<T>) -> Result<()> {
    reserve(items, 1)
}

/// This is `Vec::extend`, with an error in place of an abort.
#[inline]
pub(crate) fn extend<T>(items: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Result<()> {
    let mut more = more.into_iter();
    reserve(items, more.size_hint().0)?;
    more.try_for_each(|item| push(items, item))
}

/// This is `Iterator::collect`, with an error in place of an abort.
#[inline]
pub(crate) fn collect<T>(source: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    extend(&mut items, source).map(|()| items)
}

/// What a cache holds, which is made on first use. Never waiting while another thread makes it keeps this safe in a
/// forked child.
#[inline]
pub(crate) fn cached<T>(cache: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cache.get() {
        Some(held) => Ok(held),
        None => make().map(|made| cache.get_or_init(|| made)),
    }
}

/// Items gathered by a builder. Its methods cannot fail, so running out of memory is reported when the query
/// runs.
#[derive(Clone, Debug)]
pub(crate) struct ItemList<T>(Result<Arc<Vec<T>>>);

impl<T: Clone> ItemList<T> {
    pub fn new(items: impl IntoIterator<Item = T>) -> Self {
        Self(Ok(Arc::default())).and(items)
    }

    pub fn and(self, more: impl IntoIterator<Item = T>) -> Self {
        Self(self.0.and_then(|mut shared| {
            extend(Arc::make_mut(&mut shared), more)?;
            Ok(shared)
        }))
    }

    pub fn get(&self) -> Result<&Arc<Vec<T>>> {
        self.0.as_ref().map_err(Error::clone)
    }
}

/// A copy of `items`.
pub(crate) fn copied<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = with_room(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// Asks Linux to back an array with 2 MiB pages. It changes no contents, and does nothing on other systems.
///
/// Faulting in a large new array 4 KiB at a time takes longer than solving a field into it. The library
/// does this for its own arrays. Call it on a new one of yours before [`Distance::run_into`](crate::Distance::run_into).
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn prefer_huge_pages<T>(items: &mut [T]) {
    let start = items.as_mut_ptr().cast::<u8>();
    let skip = start.align_offset(HUGE_PAGE);
    let len = size_of_val(items).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range is page-aligned and lies inside `items`, which is borrowed exclusively.
        // MADV_HUGEPAGE changes neither contents nor access rights, and a refusal is harmless.
        unsafe { libc::madvise(start.wrapping_add(skip).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

/// Asks Linux to back an array with 2 MiB pages. On this system it does nothing.
#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages<T>(_: &mut [T]) {}

/// Zeroed items that start on a cache line, or on a huge page if they fill half of one. Asking the
/// allocator for that alignment would make it write every page.
#[derive(Debug, Default)]
pub(crate) struct Aligned<T> {
    words: Vec<u64>,
    first_word: usize,
    /// Being 32 bits lets the compiler see that the cast from words cannot fail.
    len: u32,
    item: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let alignment = if bytes < HUGE_PAGE / 2 { 64 } else { HUGE_PAGE };
        let words: Vec<u64> = zeroed((bytes.div_ceil(alignment) + 1) * (alignment / 8))?;
        let first_word = words.as_ptr().addr().wrapping_neg() % alignment / 8;
        Ok(Self {
            words,
            first_word,
            len: len.try_into().expect("tiles are numbered in 32 bits"),
            item: PhantomData,
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::zeroed(self.len())?;
        copy.copy_from_slice(self);
        Ok(copy)
    }
}

impl<T: Pod> std::ops::Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(
            &self.words[self.first_word..][..self.len as usize * (size_of::<T>() / 8)],
        )
    }
}

impl<T: Pod> std::ops::DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(
            &mut self.words[self.first_word..][..self.len as usize * (size_of::<T>() / 8)],
        )
    }
}
