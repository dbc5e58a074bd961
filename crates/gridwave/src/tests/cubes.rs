//! A walker with a size among voxels.

use super::for_flat_cases;
use super::random::Random;
use crate::{Distance, ErrorKind, Grid, Moves};

#[test]
fn a_cube_fits_where_all_its_voxels_are_open() {
    let make = |random: &mut Random| {
        let shape = [7, 19, 19].map(|most| random.whole(1..=most));
        let walls = random.pick(&[0.0, 0.005, 0.03, 0.2]);
        let open = Vec::from_iter((0..shape.iter().product()).map(|_| !random.chance(walls)));
        let toggled = random.whole(0..=open.len() - 1);
        let moves = random.pick(&[Moves::SIX, Moves::EIGHTEEN, Moves::TWENTY_SIX]);
        (
            shape,
            open,
            random.pick(&[1, 2, 2, 3, 4, 20]),
            toggled,
            moves,
        )
    };
    for_flat_cases(
        200,
        0,
        make,
        |&([layers, rows, cols], ref open, side, toggled, moves)| {
            let (mut grid, mut open) = (
                Grid::from_mask(layers * rows, cols, open).unwrap(),
                open.clone(),
            );
            grid.set_layers(layers).unwrap();
            // The second round finds the first one's map in the cache.
            for _ in 0..2 {
                let fits = |index: usize| {
                    let corner = [index / cols / rows, index / cols % rows, index % cols];
                    (0..side * side * side).all(|part| {
                        let offset = [part / side / side, part / side % side, part % side];
                        let [layer, row, col] = [0, 1, 2].map(|axis| corner[axis] + offset[axis]);
                        layer < layers
                            && row < rows
                            && col < cols
                            && open[(layer * rows + row) * cols + col]
                    })
                };
                let expected = Vec::from_iter((0..open.len()).map(fits));
                let inflated = grid.with_moves(moves).with_size(side).unwrap();
                assert_eq!(inflated.to_mask().unwrap(), expected);

                let first = expected.iter().position(|&fits| fits);
                let source = first.map_or((0, 0), |index| (index / cols, index % cols));
                match Distance::new(&grid)
                    .moves(moves)
                    .size(side)
                    .sources([source])
                    .run()
                {
                    Ok(field) => assert_eq!(field.grid().to_mask().unwrap(), expected),
                    Err(error) => assert_eq!((error.kind(), first), (ErrorKind::Place, None)),
                }
                open[toggled] ^= true;
                grid.set_open((toggled / cols, toggled % cols), open[toggled])
                    .unwrap();
            }
        },
    );
}
