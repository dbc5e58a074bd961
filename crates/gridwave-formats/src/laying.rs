//! How one raster lies over another whose cells are the same: turned, mirrored, or reaching beyond it.

/// Which cell of a layer lies on each cell of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Laying {
    /// The map's rows and columns.
    pub shape: (usize, usize),
    /// The layer's.
    pub layer_shape: (usize, usize),
    /// Whether the layer's rows lie along the map's columns.
    pub is_transposed: bool,
    /// Down the map and then across it: the layer's first row or column, and the step to the next, which is 1 or -1.
    pub lines: [(usize, isize); 2],
}

impl Laying {
    /// How a stored picture lies under the one that viewers show, unless they are the same.
    pub(crate) fn of_exif(orientation: usize, rows: usize, cols: usize) -> Option<Laying> {
        let is_transposed = orientation >= 5;
        let shape = if is_transposed {
            (cols, rows)
        } else {
            (rows, cols)
        };
        let line = |count: usize, is_reversed| if is_reversed { (count - 1, -1) } else { (0, 1) };
        (2..=8).contains(&orientation).then(|| Laying {
            shape,
            layer_shape: (rows, cols),
            is_transposed,
            lines: [
                line(shape.0, matches!(orientation, 3 | 4 | 7 | 8)),
                line(shape.1, matches!(orientation, 2 | 3 | 6 | 7)),
            ],
        })
    }

    /// Whether the layer has the map's cells, in the map's order.
    pub(crate) fn is_cell_by_cell(&self) -> bool {
        !self.is_transposed && self.shape == self.layer_shape && self.lines == [(0, 1); 2]
    }

    /// The layer's row and column under a cell of the map. They may lie off the layer.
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

    /// The place in the layer of each of the map's cells, in row order.
    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        let (rows, cols) = self.shape;
        (0..rows * cols).map(move |index| {
            let (row, col) = self.cell(index / cols, index % cols);
            row * self.layer_shape.1 + col
        })
    }
}
