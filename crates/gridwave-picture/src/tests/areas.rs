use std::collections::HashSet;

use gridwave::Grid;

use super::{colourless, grid, image};
use crate::{Picture, Subject, palette};

fn number(label: i32) -> String {
    label.to_string()
}

#[test]
fn neighbours_differ_however_many_areas_there_are() {
    // Ten to a row would stack equal tints, if they were dealt in turn.
    let grid = Grid::open(10, 10).unwrap();
    let labels: Vec<i32> = (0..100).map(|index| index * 1000).collect();
    let map = image(&Picture::new(
        &grid,
        Subject::Areas {
            labels: &labels,
            name: &number,
        },
    ))
    .map();
    let tint = |row, col| map.cell(&grid, (row, col)).ground();
    for (row, col) in (0..9).flat_map(|row| (0..9).map(move |col| (row, col))) {
        let four =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(down, right)| tint(row + down, col + right));
        assert_eq!(HashSet::from(four).len(), 4, "at {row}, {col}");
    }
}

#[test]
fn an_area_has_a_border_and_its_name_in_its_widest_part() {
    let grid = grid(&["......", "......", "......"]);
    let labels = [7, 7, 7, 7, 7, 7, 2, 2, 2, 7, 7, 7, -1, 2, 2, 7, 7, 7];
    let map = image(&Picture::new(
        &grid,
        Subject::Areas {
            labels: &labels,
            name: &number,
        },
    ))
    .map();
    let cell = |cell| map.cell(&grid, cell);
    assert_eq!(cell((1, 2)).at(71, 5), palette::BORDER);
    assert!(!cell((0, 4)).has(palette::BORDER) && cell((2, 0)).has(palette::HATCH));
    let has_ink = |col| cell((1, col)).pixels.iter().any(|pixel| pixel[0] < 60);
    assert_eq!([3, 4, 5].map(has_ink), [false, true, false]);
}

#[test]
fn a_name_stands_by_its_only_source_and_within_the_map() {
    let (grid, labels) = (Grid::open(3, 9).unwrap(), [0; 27]);
    let name = |_| "Kampot".to_owned();
    let map = image(&Picture {
        sources: &[(2, 8)],
        ..Picture::new(
            &grid,
            Subject::Areas {
                labels: &labels,
                name: &name,
            },
        )
    })
    .map();
    let ink = (0..map.pixels.len()).filter(|&index| map.pixels[index][0] < 60);
    let xs: Vec<_> = ink.map(|index| index % map.width).collect();
    assert!(xs.len() > 40 && xs.iter().all(|x| (7 * 72..9 * 72).contains(x)));
}

#[test]
fn a_terminal_lists_names_as_plain_text() {
    let grid = grid(&["..#.."]);
    let name = |label| format!("clinic\x1b{label}");
    assert_eq!(
        colourless(Picture::new(
            &grid,
            Subject::Areas {
                labels: &[4, 4, -1, 9, 9],
                name: &name
            }
        )),
        "00█11\n█ wall  0 clinic 4  1 clinic 9\n"
    );
}
