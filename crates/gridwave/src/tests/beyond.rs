//! Taking a random world off the flat map: to floors, voxels, hexagons, slopes, degrees and links.

use super::geometry::Shape;
use super::random::{Random, Variety};
use super::world::World;
use crate::{Corners, Hex, Link, Walk};

impl Random {
    /// Changes the moves and the size of a world that has no cells yet.
    pub fn reshape(&mut self, world: &mut World, variety: Variety) {
        let hex = Shape::Hexagons(self.pick(&[Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ]));
        let (six, voxels) = (Shape::Voxels(1), Shape::Voxels(self.whole(2..=3)));
        world.shape = match variety {
            Variety::Steps => self.pick(&[Shape::Squares, hex, six]),
            _ => self.pick(&[
                Shape::Squares,
                Shape::Squares,
                Shape::Squares,
                Shape::Knights,
                hex,
                six,
                voxels,
            ]),
        };
        let (height, corners) = (world.cell_size.0, world.corners.unwrap_or_default());
        (world.corners, world.diagonal) = match world.shape {
            Shape::Squares => (world.corners, world.diagonal),
            Shape::Knights => (Some(corners), None),
            Shape::Voxels(2..) => (Some(self.pick(&[Corners::Never, Corners::Always])), None),
            _ => (None, None),
        };
        if world.shape == hex {
            world.cell_size.1 = height;
        }
        if variety > Variety::Steps {
            world.depth = height * self.pick(&[1.0, 1.0, 0.5, 3.0]);
        }
        if matches!(world.shape, Shape::Voxels(_)) || self.chance(0.35) {
            let layers = self.pick(&[1, 2, 2, 3, 4, 7]);
            let any = world.rows.div_ceil(layers);
            let rows = self.pick(&[1, any, any, any, world.rows.min(16), world.rows.min(17)]);
            (world.layers, world.rows) = (Some(layers), layers * rows);
        }
    }

    /// Gives a world that has its cells links, and perhaps slopes or degrees.
    pub fn furnish(&mut self, world: &mut World, variety: Variety) {
        if variety > Variety::Steps && !matches!(world.shape, Shape::Voxels(_)) {
            let takes_degrees =
                world.layers.is_none() && world.diagonal.is_none() && world.has_even_squares();
            if takes_degrees && self.chance(0.3) {
                self.put_in_degrees(world);
            }
            if self.chance(0.35) {
                self.add_slopes(world);
            }
        }
        let (open, all) = (world.open_cells(), Vec::from_iter(world.cells()));
        let mut ends = self.some(&open, 1..=12);
        ends.extend(self.some(&all, 0..=2));
        let (are_mutual, are_whole) = (
            self.chance(0.3),
            variety == Variety::Steps || self.chance(0.5),
        );
        for _ in 0..self.pick(&[0, 1, 3, 8, 30]) {
            let (from, mut to) = (self.pick(&ends), self.pick(&ends));
            if self.chance(0.3) {
                // A stair, or a link beside a walk.
                let gap = self.pick(&[[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 1, 1]]);
                to = world.shifted(from, gap).unwrap_or(to);
            }
            let steep = if variety == Variety::Steps {
                40.0
            } else {
                self.pick(&[65_000.0, 70_000.0, 200_000.0])
            };
            let cost = match are_whole {
                true => self.pick(&[0.0, 0.0, 1.0, 1.0, 2.0, 5.0, 20.0, steep]),
                false => self.real(0.0, 10.0) * world.cell_size.0,
            };
            let link = Link::new(from, to, cost).one_way(!are_mutual && self.chance(0.4));
            world
                .links
                .extend((from != to).then(|| link.fire(are_mutual || self.chance(0.7))));
        }
    }

    pub fn put_in_degrees(&mut self, world: &mut World) {
        let side = self.pick(&[1e-5, 1e-3, 0.1]);
        let (height, width) = match world.cols >= 5 && self.chance(0.5) {
            true => (90.0 / world.rows as f64, 360.0 / world.cols as f64),
            false => (side, side * self.pick(&[1.0, 2.5])),
        };
        let (top, height) = self.pick(&[
            (90.0, height),
            (47.0, height),
            (0.0, height),
            (-90.0, -height),
        ]);
        world.surface.set_degrees(world.rows, (top, height, width));
        let mut grid = crate::Grid::open(world.rows, world.cols).unwrap();
        grid.set_degrees(top, height, width).unwrap();
        world.cell_size = grid.cell_size();
    }

    fn add_slopes(&mut self, world: &mut World) {
        let (side, roughness) = (
            world.cell_size.0.min(world.cell_size.1),
            self.pick(&[0.0, 0.1, 0.5]),
        );
        // Near a pole, columns are so close that heights may only differ by row.
        let across = if world
            .surface
            .degrees
            .is_some_and(|(top, ..)| top.abs() == 90.0)
        {
            0.0
        } else {
            1.0
        };
        let hill =
            |(row, col): crate::Cell| (row as f64 / 5.0).sin() * (across * col as f64 / 7.0).cos();
        let height = |cell| side * (2.0 * hill(cell) + across * self.real(0.0, roughness));
        world.surface.heights = world.cells().map(height).collect();
        world.surface.walk = self.pick(&[None, Some(Walk::Tobler), Some(Walk::RWalk)]);
        world.surface.max_slope =
            (world.surface.walk.is_none() || self.chance(0.3)).then(|| self.real(0.05, 0.6));
    }
}
