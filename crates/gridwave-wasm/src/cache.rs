//! The maps and fields that the module holds for JavaScript.
//!
//! No finalizer runs during a long loop, so nothing here waits for one. The cache is bounded, and
//! JavaScript keeps the calls that made each object, to make it again if it has been dropped.

use std::cell::RefCell;
use std::sync::Arc;

use gridwave::Grid;

use crate::distance::Solved;
use crate::error::Result;

const MOST_OBJECTS: usize = 512;
const MOST_BYTES: usize = 128 << 20;

/// This many of the latest objects stay, however large they are.
const ALWAYS_KEPT: usize = 4;

/// Most fields are never asked for more than their values. Only so many of those stay, which lets
/// the next field reuse memory that is still in the processor's cache.
const UNASKED_FIELDS: usize = 2;

pub type Id = u64;

#[derive(Clone)]
pub(crate) enum Object {
    Grid(Grid),
    Field(Arc<Solved>),
}

impl Object {
    /// A rough size. A field's is that of its values and directions, and of a map of its own.
    fn bytes(&self) -> usize {
        let (grid, per_cell) = match self {
            Object::Grid(grid) => (grid, 1),
            Object::Field(solved) => (solved.field.grid(), 10),
        };
        let costs = if grid.has_costs() { 8 } else { 0 };
        (grid.rows() * grid.cols()).saturating_mul(per_cell + costs)
    }
}

struct Entry {
    id: Id,
    object: Object,
    last_use: u64,
}

#[derive(Default)]
struct Cache {
    /// These are in the order of their ids.
    entries: Vec<Entry>,
    unasked: Vec<Id>,
    bytes: usize,
    clock: u64,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub fn holds(id: Id) -> bool {
    CACHE.with_borrow(|cache| cache.find(id).is_some())
}

pub(crate) fn get(id: Id) -> Option<Object> {
    CACHE.with_borrow_mut(|cache| {
        cache.unasked.retain(|&other| other != id);
        cache.clock += 1;
        let at = cache.find(id)?;
        let entry = &mut cache.entries[at];
        entry.last_use = cache.clock;
        Some(entry.object.clone())
    })
}

/// Drops the field that the next one will displace, and returns it unless another is made from it.
pub(crate) fn make_room_for_field() -> Option<Solved> {
    CACHE.with_borrow_mut(|cache| {
        let oldest = (cache.unasked.len() >= UNASKED_FIELDS).then(|| cache.unasked.remove(0))?;
        match cache.remove(oldest)? {
            Object::Field(solved) => Arc::into_inner(solved),
            Object::Grid(_) => None,
        }
    })
}

pub(crate) fn keep(id: Id, object: Object) {
    CACHE.with_borrow_mut(|cache| {
        if let Object::Field(_) = object {
            cache.unasked.push(id);
        }
        cache.insert(id, object);
    });
}

/// Edits the map `old` in place. It is the map `new` from then on, unless the edit fails.
pub(crate) fn change<T>(old: Id, new: Id, edit: impl FnOnce(&mut Grid) -> Result<T>) -> Result<T> {
    CACHE.with_borrow_mut(|cache| {
        let Some(Object::Grid(mut grid)) = cache.remove(old) else {
            unreachable!("only a map that is held is edited");
        };
        let result = edit(&mut grid);
        cache.insert(if result.is_ok() { new } else { old }, Object::Grid(grid));
        result
    })
}

impl Cache {
    fn find(&self, id: Id) -> Option<usize> {
        (self.entries.binary_search_by_key(&id, |entry| entry.id)).ok()
    }

    fn insert(&mut self, id: Id, object: Object) {
        self.remove(id);
        self.clock += 1;
        self.bytes = self.bytes.saturating_add(object.bytes());
        let last_use = self.clock;
        let at = self.entries.partition_point(|entry| entry.id < id);
        self.entries.insert(
            at,
            Entry {
                id,
                object,
                last_use,
            },
        );
        while self.is_full() {
            let oldest = self.entries.iter().min_by_key(|entry| entry.last_use);
            self.remove(oldest.map_or(id, |oldest| oldest.id));
        }
    }

    fn is_full(&self) -> bool {
        let count = self.entries.len();
        count > MOST_OBJECTS || (count > ALWAYS_KEPT && self.bytes > MOST_BYTES)
    }

    fn remove(&mut self, id: Id) -> Option<Object> {
        let Entry { object, .. } = self.entries.remove(self.find(id)?);
        self.bytes = self.bytes.saturating_sub(object.bytes());
        Some(object)
    }
}
