//! Making and removing a map's links.

use super::Grid;
use crate::error::{LARGEST, short};
use crate::{Cell, Error, ErrorKind, Link, Result};

impl Grid {
    /// Adds a link between two open cells. Several may share a cell, or both.
    pub fn link(&mut self, link: Link) -> Result<()> {
        let layout = self.terrain().layout;
        self.check_open("link's start", link.from())?;
        self.check_open("link's end", link.to())?;
        let (from, to) = (|| layout.name(link.from()), || layout.name(link.to()));
        if link.from() == link.to() {
            let message = format!(
                "a link leads from {} to itself; give two different cells",
                from()
            );
            return Err(layout.blame(link.from(), Error::new(ErrorKind::Place, message)));
        }
        if !(0.0..=LARGEST).contains(&link.cost()) {
            let message = format!(
                "the link from {} to {} costs {}; give a number from 0 to {}",
                from(),
                to(),
                short(link.cost()),
                short(LARGEST)
            );
            return Err(layout.blame(link.from(), Error::new(ErrorKind::Cost, message)));
        }
        self.own_terrain()?.links.add(layout, link)
    }

    /// Removes every link between two cells of the map, whichever way it leads. Returns how many there were.
    pub fn unlink(&mut self, one: Cell, other: Cell) -> Result<usize> {
        self.check_on_map("link's start", one)?;
        self.check_on_map("link's end", other)?;
        let layout = self.terrain().layout;
        let numbers = self.terrain().links.between(layout, [one, other]);
        if !numbers.is_empty() {
            self.own_terrain()?.links.remove(layout, &numbers)?;
        }
        Ok(numbers.len())
    }

    /// The links, in the order in which they were made.
    pub fn links(&self) -> &[Link] {
        self.terrain().links.all()
    }
}
