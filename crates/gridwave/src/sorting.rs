//! Sorting, with a heapsort in WebAssembly, where each use of the standard sort adds 2 kB to the gzipped
//! module.
//!
//! `BinaryHeap`, or one shared sort of indices, would also be larger than the heapsort. Both must allocate too,
//! and would abort where the rest of the library returns an error.

/// Sorts items by a key. Those with equal keys end in any order.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    match cfg!(target_family = "wasm") {
        true => heapsort(items, |a, b| key(a) < key(b)),
        false => items.sort_unstable_by_key(key),
    }
}

pub(crate) fn sort<T: Ord + Copy>(items: &mut [T]) {
    sort_by_key(items, |&item| item);
}

/// The same for a few sorted runs, which a stable sort merges in linear time.
pub(crate) fn sort_runs<T: Ord + Copy>(items: &mut [T]) {
    match cfg!(target_family = "wasm") {
        true => sort(items),
        false => items.sort(),
    }
}

fn heapsort<T>(items: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    if items.is_sorted_by(|a, b| !is_less(b, a)) {
        return;
    }
    let len = items.len();
    // The first turns build the heap, and each of the rest moves its greatest item to the end.
    for turn in (0..len + len / 2).rev() {
        if turn < len {
            items.swap(0, turn);
        }
        let (heap, mut parent) = (&mut items[..turn.min(len)], turn.saturating_sub(len));
        while 2 * parent + 1 < heap.len() {
            let (left, right) = (2 * parent + 1, (2 * parent + 2).min(heap.len() - 1));
            let child = left + usize::from(is_less(&heap[left], &heap[right]));
            if !is_less(&heap[parent], &heap[child]) {
                break;
            }
            heap.swap(parent, child);
            parent = child;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_heapsort_matches_the_standard_sort() {
        for seed in 0..500 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut items: Vec<u8> = (0..seed / 4).map(|_| rng.u8(..50)).collect();
            let mut sorted = items.clone();
            sorted.sort();
            super::heapsort(&mut items, u8::lt);
            assert_eq!(items, sorted, "seed {seed}");
        }
    }
}
