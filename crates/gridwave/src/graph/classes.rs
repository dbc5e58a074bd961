//! The class of each cell, such as its kind of ground, by which a query's table of costs prices it.

use crate::hashing::Table;
use crate::memory::{copied, with_room};
use crate::{Error, ErrorKind, Result};

/// The class of a cell that has none, and its number.
pub(crate) const NO_CLASS: i64 = i64::MIN;
pub(crate) const UNCLASSED: u16 = 0;

#[derive(Debug)]
pub(crate) struct Classes {
    /// Each cell's number in `values`, in row order.
    pub cells: Vec<u16>,
    /// The classes, in the order in which they first occur. The first is [`NO_CLASS`].
    pub values: Vec<i64>,
}

impl Classes {
    pub fn new(classes: &mut dyn ExactSizeIterator<Item = i64>) -> Result<Self> {
        let (mut cells, mut values) = (with_room(classes.len())?, vec![NO_CLASS]);
        let mut numbers = Table::from_iter([(NO_CLASS as u64, usize::from(UNCLASSED))]);
        let mut number_of = |class: i64| {
            let number = *numbers.entry(class as u64).or_insert_with(|| {
                values.push(class);
                values.len() - 1
            });
            let message = "the map has more than 65,535 classes; give it costs instead";
            u16::try_from(number).map_err(|_| Error::new(ErrorKind::Overflow, message))
        };
        // Most maps have a few classes that differ in their low byte, and so need no hash for each cell.
        let mut recent = [(NO_CLASS, UNCLASSED); 256];
        for class in classes {
            let known = &mut recent[class as u8 as usize];
            if known.0 != class {
                *known = (class, number_of(class)?);
            }
            cells.push(known.1);
        }
        Ok(Self { cells, values })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let (cells, values) = (copied(&self.cells)?, copied(&self.values)?);
        Ok(Self { cells, values })
    }
}
