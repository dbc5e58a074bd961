//! Places, and the map's coordinates.

use gridwave::Cell;
use gridwave_formats::{Map, Place, ReadOptions, Result, Source};

use crate::support::*;

fn cells(map: &Map, place: &str) -> Result<Vec<Cell>> {
    Ok(map.resolve(&place.parse()?)?.cells)
}

#[test]
fn places_and_start_values_parse() {
    let value = |text: &str| Place::Value(text.into());
    for (text, place, start) in [
        ("3,4", Place::Cell((3, 4).into()), 0.0),
        ("(3, 4)=-10", Place::Cell((3, 4).into()), -10.0),
        ("xy:-1.5,2e3=0.5", Place::Xy(-1.5, 2000.0), 0.5),
        ("border=1", Place::Border, 1.0),
        ("@a=b.txt", Place::File("a=b.txt".into()), 0.0),
        ("@a.txt=2", Place::File("a.txt".into()), 2.0),
        ("@", value("@"), 0.0),
        ("@=3", value("@"), 3.0),
        ("=", value("="), 0.0),
        (",", value(","), 0.0),
        ("-1", value("-1"), 0.0),
        ("█", value("█"), 0.0),
    ] {
        assert_eq!(
            text.parse::<Source>().unwrap(),
            Source { place, start },
            "{text}"
        );
    }
    for (text, words) in [
        ("-1,2", "whole numbers from 0"),
        ("1.5,2", "xy:X,Y"),
        ("1,2,3,4", "not a cell"),
        ("xy:1", "not a point"),
        ("xy:nan,1", "not a point"),
        ("exit", "not a place"),
        ("", "not a place"),
        ("1,2=nan", "finite"),
        ("1,2=", "finite"),
    ] {
        assert_refused(text.parse::<Source>(), words);
    }
}

#[test]
fn values_and_the_border_pick_cells_in_row_order() {
    let map = read_with("#@#\n█.@\n###", &walls(&["#"])).unwrap();
    assert_eq!(cells(&map, "@").unwrap(), [(0, 1), (1, 2)]);
    assert_eq!(cells(&map, "█").unwrap(), [(1, 0)]);
    assert_eq!(cells(&map, "border").unwrap(), [(0, 1), (1, 2)]);
    assert_eq!(
        cells(&read("1 2 1\n2 1 1").unwrap(), "2.0").unwrap(),
        [(0, 1), (1, 0)]
    );
    assert_eq!(cells(&read("1 2.5 1").unwrap(), "2.5").unwrap(), [(0, 1)]);
    assert_refused(cells(&map, "G"), "no cell of the map holds \"G\"");
    assert_refused(cells(&map, "3,0"), "3 x 3");
    assert_refused(cells(&map, "xy:1,1"), "needs a map with coordinates");
    assert_refused(cells(&read("#").unwrap(), "border"), "is a wall");
}

#[test]
fn a_file_is_a_list_or_a_mask() {
    let folder = Folder::new();
    let map = read(asc(2, 3, "1 1 1\nnan 1 1")).unwrap();
    let from_file =
        |map: &Map, content: &[u8]| map.resolve(&Place::File(folder.file("places", content)));
    let mask = asc(2, 3, "NODATA_value 9\n9 7 0\n1 0 -1");
    for (content, is_mask) in [
        (&b"0,1\n1,2\n"[..], false),
        (b"\xef\xbb\xbf# exits\r\n0, 1\r\n\r\n1, 2", false),
        (b"Fire doors\n0 1\n1 2", false),
        (b"row,col,x,y\n0,1,115,215\n1,2,125,205", false),
        (b"0.0e+00 1.0e+00\n1.0e+00 2.0e+00", false),
        (b"Doors,\n,\n(0, 1)\n(1, 2)\n,", false),
        (b"xy:115,215\n1,2", false),
        (b"XY:115,215\n1,2", false),
        (b"[0, 1]\n[1, 2]", false),
        (b"0,1 # front door\n1,2  #back", false),
        (b"# inf 0\n0 # 1e3", true),
        (b"0,1,0\n1,0,1", true),
        (b"2 3\n010\n001", true),
        (b"P2 3 2 65535 0 1 0 0 0 65535", true),
        (mask.as_bytes(), true),
        (&npy("'|b1'", false, "(2, 3)", &[0, 1, 0, 1, 0, 1]), true),
    ] {
        let located = from_file(&map, content).unwrap();
        assert_eq!(
            (located.cells, located.is_mask),
            (vec![(0, 1), (1, 2)], is_mask)
        );
        assert_eq!(located.inputs, [folder.path("places")]);
    }
    for (content, words) in [
        ("", "lists no cell"),
        ("0,1\n5,5", "line 2: cell (5, 5) is off the map"),
        ("0,1\n1;x", "line 2"),
        ("n/a,1\n1,1", "line 1"),
        ("#REF!,1\n1,1", "line 1"),
        ("row,col\nabout 1,1\n1,1", "line 2"),
        ("x,y\n1,1", "doesn't put the row first"),
        ("lon,lat\n1,1", "doesn't put the row first"),
        ("x_px,y_px\n1,1", "doesn't put the row first"),
        ("Easting;Northing\n1;1", "doesn't put the row first"),
        ("border\n1,1", "could be a title or a place"),
        ("door A 0 1\n1 1", "could be a title or a place"),
        ("0 1 0\n0 x 0", "write one, or nan for no-data"),
        ("0 0 0\n1 0 0", "picks no open cell"),
        ("1 1 1", "the raster is 1 x 3"),
    ] {
        assert_refused(from_file(&map, content.as_bytes()), words);
    }
    assert_refused(
        from_file(&read("..\n..").unwrap(), b"0,1\n1,0"),
        "a list of cells or a raster",
    );
}

#[test]
fn the_y_axis_points_up() {
    let folder = Folder::new();
    let map = load(
        &ros(&folder, "P2 3 3 1  1 1 1  1 0 1  1 0 1", ""),
        &ReadOptions::default(),
    );
    let (start, goal) = (
        cells(&map, "xy:0.5,0.5").unwrap()[0],
        cells(&map, "xy:2.5,0.5").unwrap()[0],
    );
    assert_eq!((start, goal), ((2, 0), (2, 2)));
    assert_eq!(
        gridwave::Distance::new(map.grid())
            .sources([start])
            .run()
            .unwrap()
            .get(goal),
        Some(6.0)
    );
    assert_eq!(cells(&map, "xy:0,0").unwrap(), [(2, 0)]);
    assert_eq!(cells(&map, "xy:3,3").unwrap(), [(0, 2)]);
    assert_refused(cells(&map, "xy:-4,0.5"), "x from 0 to 3 and y from 0 to 3");
    assert_refused(cells(&map, "xy:-0.01,0.5"), "off the map");
}

#[test]
fn a_point_between_cells_does_not_depend_on_rounding() {
    let folder = Folder::new();
    let map = load(
        &ros(
            &folder,
            format!("P2 40 40 1{}", " 1".repeat(1600)),
            "resolution: 0.05",
        ),
        &ReadOptions::default(),
    );
    for step in 0..40 {
        let place = format!("xy:{0:.2},{0:.2}", step as f64 * 0.05);
        assert_eq!(cells(&map, &place).unwrap(), [(39 - step, step)], "{place}");
    }
}

#[test]
fn a_yaw_turns_the_map_about_its_bottom_left_corner() {
    let folder = Folder::new();
    let map = load(
        &ros(
            &folder,
            "P2 3 2 1 1 1 1 1 1 1",
            "origin: [2, 3, 1]\nresolution: 0.1",
        ),
        &ReadOptions::default(),
    );
    let georef = map.georef().unwrap();
    assert_eq!(map.grid().cell_size(), (0.1, 0.1));
    for cell @ (row, col) in [(0, 0), (0, 2), (1, 1)] {
        let (across, up) = (0.1 * (col as f64 + 0.5), 0.1 * (1.5 - row as f64));
        let (sin, cos) = 1_f64.sin_cos();
        let (x, y) = georef.xy(cell);
        assert!(
            (x - (2.0 + across * cos - up * sin)).hypot(y - (3.0 + across * sin + up * cos))
                < 1e-12
        );
        assert_eq!(georef.cell(x, y).unwrap(), cell);
    }
}

#[test]
fn a_listed_cell_remembers_its_line() {
    let folder = Folder::new();
    let list = Place::File(folder.file("list", "row,col\n0,0\n\n# the wall\n0,1\n0,1"));
    let located = read(".#.").unwrap().resolve(&list).unwrap();
    assert_eq!(
        (located.cells, located.lines),
        (vec![(0, 0), (0, 1), (0, 1)], vec![2, 5, 6])
    );
}
