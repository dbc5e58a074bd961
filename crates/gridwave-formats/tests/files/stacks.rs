//! Layers, voxel maps and links.

use gridwave::Link;
use gridwave_formats::{Input, Map, ReadOptions, Result, read_scenarios};

use crate::setters::Setters;
use crate::support::*;

fn layers(count: usize) -> ReadOptions {
    ReadOptions::default().layers(count)
}

fn input(text: &str) -> Input<'_> {
    let (bytes, name) = (text.as_bytes(), "file");
    Input::Bytes { bytes, name }
}

/// Two layers of 2 x 3 cells, with a wall at (1, 0, 1).
fn floors() -> Map {
    read_with("...\n...\n.#.\n...", &layers(2)).unwrap()
}

#[test]
fn an_array_of_three_dimensions_is_a_stack_in_either_order() {
    let fortran = [1, 7, 3, 9, 5, 11, 2, 8, 4, 10, 6, 12];
    for (is_fortran, data) in [(false, (1..=12).collect()), (true, Vec::from(fortran))] {
        let map = read(npy("'|u1'", is_fortran, "(2, 3, 2)", &data)).unwrap();
        assert_eq!(*map.shape().sides(), [2, 3, 2]);
        assert_eq!(sketch(&map), "1 2/3 4/5 6/7 8/9 10/11 12");
    }
    let zero = npy("'|u1'", false, "(2, 1, 2)", &[1, 1, 1, 0]);
    assert_refused(read(&zero), "cell (1, 0, 1) holds 0");
    assert_refused(read_with(&zero, &layers(1)), "the file holds 2 layers");
    assert_refused(read(npy("'|u1'", false, "(0, 1, 2)", &[])), "no cells");
}

#[test]
fn rows_are_cut_into_layers_with_or_without_blank_lines() {
    for (text, expected) in [
        (".#\n..\n#.\n..", ".#/../#./.."),
        ("\n.#\n..\n\n\n#.\n..\n\n", ".#/../#./.."),
        ("12\n34\n\n56\n78", "1 2/3 4/5 6/7 8"),
        ("1,2,3\n\n4,5,6", "1 2 3/4 5 6"),
    ] {
        let map = read_with(text, &layers(2)).unwrap();
        assert_eq!((sketch(&map).as_str(), map.grid().layers()), (expected, 2));
        assert!(map.warnings().is_empty(), "{:?}", map.warnings());
    }
    assert_refused(read_with("..\n..\n..", &layers(2)), "can't cut 3 rows");
    assert_refused(read_with("..\n..\n\n..\n.", &layers(2)), "line 5");
    assert_refused(read_with("..", &layers(0)), "`layers`");
    assert_refused(read_with("..\n.~", &layers(2)), "cell (1, 0, 1)");
    assert_refused(read("1 2 3\n3 4 5\n\n5 6 7\n7 8 9"), "set `layers` to 2");
}

#[test]
fn a_stack_has_a_depth() {
    let deep = read_with("..\n..", &layers(2).voxel_size(3.0, 2.0, 1.0)).unwrap();
    let grid = deep.grid();
    assert_eq!((grid.cell_depth(), grid.cell_size()), (3.0, (2.0, 1.0)));
    let flat = layers(2).cell_size(2.0, 1.0);
    assert_refused(read_with("..\n..", &flat), "`cell_size` has two sides");
}

#[test]
fn x_y_and_z_are_the_column_the_row_and_the_layer() {
    let map = read("voxel 3 1 2\r\n2 0 0\r\n\r\n0 0 1\r\n").unwrap();
    assert_eq!(
        (&*map.shape().sides(), &*sketch(&map)),
        (&[2, 1, 3][..], "..#/#..")
    );
    let text = "version 1\n3d town.3dmap\n1 2 3 4 5 6 7.5 1.2\n";
    let [scenario] = &read_scenarios(input(text)).unwrap()[..] else {
        panic!()
    };
    assert_eq!(
        (&*scenario.start, &*scenario.goal),
        (&[3, 2, 1][..], &[6, 5, 4][..])
    );
    assert_eq!(
        (&*scenario.map, scenario.length, scenario.moves()),
        ("3d town.3dmap", 7.5, gridwave::Moves::TWENTY_SIX)
    );
    assert_refused(
        scenario.check_size(map.grid()),
        "line 3: cell (3, 2, 1) is off",
    );
}

#[test]
fn broken_voxel_files_are_refused_with_their_line() {
    for (text, words) in [
        ("voxel 2 2 2\n0 2 0", "line 2: the voxel 0 2 0 is outside"),
        ("voxel 2 2 2\n0 0 0\n1 1", "line 3: \"1 1\" is not a voxel"),
        ("voxel 2 0 2", "no cells"),
        ("voxel 9999999999 9999999999 9999999999", "`max_cells`"),
        ("rev_voxel 2 2 2\n1 1 1", "\"voxel X Y Z\""),
    ] {
        assert_refused(read(text), words);
    }
    let short = input("version 1\na.3dmap\n1 2 3 4 5 6");
    assert_refused(read_scenarios(short), "line 3: a voxel scenario has eight");
}

#[test]
fn places_on_a_stack_are_triples() {
    let (map, folder) = (floors(), Folder::new());
    let cells = |place: &str| Ok(map.resolve(&place.parse()?)?.cells);
    let listed =
        |text: &[u8]| -> Result<_> { cells(&format!("@{}", folder.file("a", text).display())) };
    assert_eq!(cells("(1, 1, 2)").unwrap(), [(3, 2)]);
    assert_refused(cells("1,2"), "write (layer, row, col), as in (0, 1, 2)");
    assert_refused(
        cells("0,2,0"),
        "(0, 2, 0) is off the map, which has 2 x 2 x 3",
    );
    let mut mask = [0; 12];
    (mask[1], mask[11]) = (1, 1);
    for file in [
        &b"0,0,1\n1,1,2"[..],
        b"Layer,Row,Col,name\n0,0,1,door\n1,1,2,stair",
        b"0 1 0\n0 0 0\n0 0 0\n0 0 1",
        &npy("'|b1'", false, "(2, 2, 3)", &mask),
    ] {
        assert_eq!(listed(file).unwrap(), [(0, 1), (3, 2)]);
    }
    assert_refused(listed(b"0,1\n1,1"), "line 1: cell (0, 1) has no layer");
    assert_refused(listed(b"row,col,layer\n0,1,1"), "has no layer");
    for header in ["x,y,z", "y,x,z", "layer,col,row", "row,layer,col"] {
        let list = format!("{header}\n0,1,1");
        assert_refused(listed(list.as_bytes()), "list cells as LAYER,ROW,COL");
    }
    assert_refused(
        listed(&npy("'|b1'", false, "(4, 1, 3)", &mask)),
        "the map is 2 x 2 x 3",
    );
    let flat = read("..").unwrap().resolve(&"0,0,1".parse().unwrap());
    assert_refused(flat, "the map is flat");
}

#[test]
fn columns_of_links_are_found_by_name() {
    let expected = [
        Link::new((0, 1), (3, 2), 2.5).one_way(true).fire(false),
        Link::new((2, 0), (1, 0), 0.0),
    ];
    for text in [
        "from_layer,from_row,from_col,to_layer,to_row,to_col,cost,one_way,fire\n0,0,1,1,1,2,2.5,1,0\n1,0,0,0,1,0,0",
        "Stairs\n\nCost;From Row;From Column;To Row;To Column;From Layer;To Layer;Fire;One-way\n2,5;0;1;1;2;0;1;FALSE;TRUE\n;;\n0;0;0;1;0;1;0;;no",
        "# from_row from_col to_row to_col cost from_layer to_layer one_way fire\n0 1 1 2 2.5e0 0 1 1.0 0.0\n# the cellar\n0 0 1 0 0 1 0 0 1",
    ] {
        let mut map = floors();
        map.add_link_table(input(text)).unwrap();
        assert_eq!(map.grid().links(), expected);
        assert!(map.warnings().is_empty());
    }
    let mut flat = read("..").unwrap();
    flat.add_link_table(input("0,0,0,1,3")).unwrap();
    let with = |heading, field| {
        format!("from_row,from_col,to_row,to_col,cost,{heading}\n0,0,0,1,3,{field}")
    };
    for (heading, field) in [("directed", "true"), ("open", "0"), ("direction", "up")] {
        assert_refused(flat.add_link_table(input(&with(heading, field))), heading);
    }
    flat.add_link_table(input(&with("remark", "cellar")))
        .unwrap();
    assert_eq!(flat.grid().links(), [Link::new((0, 0), (0, 1), 3.0); 2]);
    assert!(flat.warnings()[0].contains("\"remark\", so that is ignored"));
}

#[test]
fn a_bad_link_is_refused_with_its_line() {
    let header = "from_layer,from_row,from_col,to_layer,to_row,to_col,cost,one_way";
    for (row, words) in [
        ("0,0,0,1,0,1,1", "(1, 0, 1) is in a wall"),
        ("0,2,0,1,0,0,1", "(0, 2, 0) is off the map"),
        ("0,0,0,1,0,0,-1", "cost"),
        ("0,0,0,1,0,0,nan", "cost"),
        ("0,0,0,1,0,0,far", "cost must be a number, not \"far\""),
        ("0,0,0,1,0,0", "cost is empty"),
        ("0,0.5,0,1,0,0,1", "from_row must be a whole number"),
        (",0,0,1,0,0,1", "has no layer"),
        ("0,0,0,1,0,0,1,2", "one_way must be true"),
        ("0,0,0,1,0,0,1,5,1", "9 fields"),
    ] {
        let result = floors().add_link_table(input(&format!("{header}\n{row}")));
        assert_eq!(result.as_ref().unwrap_err().line(), Some(2));
        assert_refused(result, words);
    }
    for (text, words) in [
        (
            "from_row,from_col,to_row,to_col,cost\n0,0,1,1,1",
            "no from_layer",
        ),
        ("0,0,0,1,0,0,1", "no line names the columns"),
        ("cost,cost", "two columns are named cost"),
    ] {
        assert_refused(floors().add_link_table(input(text)), words);
    }
}
