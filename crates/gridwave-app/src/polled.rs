//! Hands long lists of places to a query. Copying a huge mask's cells takes long enough to want stopping.

use gridwave_formats::progress::{CELLS_PER_POLL, Progress, poll};
use gridwave_formats::{Error, Result};

/// The items of a list, which end early if the caller asks to stop.
pub struct Polled<'a, T> {
    rest: std::slice::Iter<'a, T>,
    progress: Progress<'a>,
    stop: Option<Error>,
}

/// Has `build` take the items, and fails if they were cut short.
#[inline]
pub fn feed<'a, T, Q>(
    items: &'a [T],
    progress: Progress<'a>,
    build: impl FnOnce(&mut Polled<'a, T>) -> Q,
) -> Result<Q> {
    let (rest, stop) = (items.iter(), None);
    let mut polled = Polled {
        rest,
        progress,
        stop,
    };
    let query = build(&mut polled);
    polled.stop.map_or(Ok(query), Err)
}

impl<T: Copy> Iterator for Polled<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let item = *self.rest.next()?;
        if (self.rest.len() + 1).is_multiple_of(CELLS_PER_POLL)
            && let Err(stop) = poll(self.progress, 0.0)
        {
            (self.rest, self.stop) = ([].iter(), Some(stop));
        }
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;

    #[test]
    fn a_list_arrives_whole_or_is_an_error() {
        let items = vec![0_u8; CELLS_PER_POLL + 7];
        let count = |progress| feed(&items, progress, |items| items.count());
        assert_eq!(count(crate::UNWATCHED).unwrap(), items.len());
        let stopped = count(&|_| ControlFlow::Break(())).unwrap_err();
        assert_eq!(stopped.kind(), gridwave_formats::ErrorKind::Cancelled);
    }
}
