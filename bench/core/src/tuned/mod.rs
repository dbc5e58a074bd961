//! The searches that a skilled engineer writes for one job. A rim of wall around the map saves every
//! test for its edge, and the buffers are kept between queries.

mod bfs;
mod dijkstra;
pub mod ground;
mod headings;
mod keys;

pub use bfs::Bfs;
pub use dijkstra::Dijkstra;
pub use headings::HeadingSearch;
pub use keys::KeySearch;

use gridwave::Cell;

use crate::maps::Map;

/// Where the cells of a map lie in an array with a rim around them.
#[derive(Clone, Copy)]
struct Padding {
    rows: usize,
    cols: usize,
    rim: usize,
}

impl Padding {
    fn around<T>(map: &Map<T>, rim: usize) -> Self {
        let (rows, cols) = (map.rows, map.cols);
        Self { rows, cols, rim }
    }

    fn stride(self) -> usize {
        self.cols + 2 * self.rim
    }

    fn index(self, (row, col): Cell) -> usize {
        (row + self.rim) * self.stride() + col + self.rim
    }

    /// The index of each of the map's cells, row by row.
    fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.rows).flat_map(move |row| self.index((row, 0))..self.index((row, self.cols)))
    }

    fn pad<T: Copy>(self, cells: impl Iterator<Item = T>, wall: T) -> Vec<T> {
        let len = (self.rows + 2 * self.rim) * self.stride();
        let mut padded = Vec::with_capacity(len);
        // The library has huge pages for its own arrays too.
        gridwave::prefer_huge_pages(padded.spare_capacity_mut());
        padded.resize(len, wall);
        for (index, cell) in self.indices().zip(cells) {
            padded[index] = cell;
        }
        padded
    }
}
