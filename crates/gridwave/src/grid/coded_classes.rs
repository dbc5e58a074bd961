//! Classes for a map that holds a byte for each cell, as a text does.

use super::Grid;
use crate::Result;
use crate::graph::Classes;
use crate::memory::{collect, with_room};

impl Grid {
    /// As [`Grid::set_classes`], and several times as quick: each cell has a code, and `classes` says what each code stands for.
    pub fn set_coded_classes(&mut self, codes: &[u8], classes: &[i64; 256]) -> Result<()> {
        (self.terrain().layout).check_len(codes.len(), |error| error.then("the array of codes"))?;
        let mut cells = with_room(codes.len())?;
        cells.extend(codes.iter().map(|&code| u16::from(code) + 1));
        let values = collect([Self::NO_CLASS].into_iter().chain(classes.iter().copied()))?;
        self.own_terrain()?.classes = Some(Classes { cells, values });
        Ok(())
    }
}
