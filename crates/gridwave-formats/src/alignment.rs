//! How two rasters with the same cells line up, when one is turned, mirrored or larger.

/// Maps each cell of a map to the cell of a raster that lies on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alignment {
    /// The map's rows and columns.
    pub shape: (usize, usize),
    /// The raster's rows and columns.
    pub raster_shape: (usize, usize),
    /// Whether the raster's rows lie along the map's columns.
    pub is_transposed: bool,
    /// For the map's rows and then its columns: the raster's index at the first one, and the step to the next,
    /// which is 1 or -1. A raster of 5 rows that is upside down has `[(4, -1), (0, 1)]`.
    pub lines: [(usize, isize); 2],
}

impl Alignment {
    /// Maps the picture that viewers show to the stored one, by its Exif orientation.
    /// It is `None` if they are the same.
    pub(crate) fn of_exif(orientation: usize, rows: usize, cols: usize) -> Option<Alignment> {
        let is_transposed = orientation >= 5;
        let shape = if is_transposed {
            (cols, rows)
        } else {
            (rows, cols)
        };
        let line = |count: usize, is_reversed| if is_reversed { (count - 1, -1) } else { (0, 1) };
        (2..=8).contains(&orientation).then(|| Alignment {
            shape,
            raster_shape: (rows, cols),
            is_transposed,
            lines: [
                line(shape.0, matches!(orientation, 3 | 4 | 7 | 8)),
                line(shape.1, matches!(orientation, 2 | 3 | 6 | 7)),
            ],
        })
    }

    /// Whether the raster has exactly the map's cells, in the map's order.
    pub(crate) fn is_identity(&self) -> bool {
        !self.is_transposed && self.shape == self.raster_shape && self.lines == [(0, 1); 2]
    }

    /// The raster's row and column for a cell of the map. They may lie outside the raster.
    pub(crate) fn cell(&self, row: usize, col: usize) -> (usize, usize) {
        let along = |(first, step): (usize, isize), at: usize| {
            first.wrapping_add_signed(step * at as isize)
        };
        let (down, across) = (along(self.lines[0], row), along(self.lines[1], col));
        if self.is_transposed {
            (across, down)
        } else {
            (down, across)
        }
    }

    /// The raster's index for each of the map's cells, in row order.
    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        let (rows, cols) = self.shape;
        (0..rows * cols).map(move |index| {
            let (row, col) = self.cell(index / cols, index % cols);
            row * self.raster_shape.1 + col
        })
    }
}
