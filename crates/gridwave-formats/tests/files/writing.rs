//! The writers, and what they promise about the files already there.

use std::fs;
use std::io::{self, Write};
use std::ops::ControlFlow;

use gridwave::{Distance, Field, Grid, Moves};
use gridwave_formats::progress::UNWATCHED;
use gridwave_formats::{
    ErrorKind, Georef, Input, Layer, OutputFormat, Place, ReadOptions, check_output,
    output_warning, read_raster, save_route, write_atomically,
};

use crate::support::*;

/// `0 1 # -`, over `1 2 # -`.
fn steps() -> Field<'static> {
    Distance::new(&Grid::from_rows(&["..#.", "..#."]).unwrap())
        .sources([(0, 0)])
        .run()
        .unwrap()
}

fn saved(layer: &Layer, name: &str) -> Vec<u8> {
    let folder = Folder::new();
    layer.save(&folder.path(name), None, &[]).unwrap();
    fs::read(folder.path(name)).unwrap()
}

fn saved_text(layer: &Layer, name: &str) -> String {
    String::from_utf8(saved(layer, name)).unwrap()
}

fn read_back(layer: &Layer, name: &str) -> String {
    format!(
        "{:?}",
        read_raster(
            Input::Bytes {
                bytes: &saved(layer, name),
                name
            },
            None
        )
        .unwrap()
        .values
    )
}

#[test]
fn a_field_is_written_in_each_format() {
    let field = steps();
    let layer = Layer::field(&field);
    assert_eq!(saved_text(&layer, "a.txt"), "0 1 # -\n1 2 # -\n");
    assert_eq!(saved_text(&layer, "a.CSV"), "0,1,inf,inf\n1,2,inf,inf\n");
    assert_eq!(
        saved_text(&layer, "a.asc"),
        "ncols 4\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n0 1 -9999 -9999\n1 2 -9999 -9999\n"
    );
    let array = saved(&layer, "a.npy");
    assert!(String::from_utf8_lossy(&array).contains("'<i4'"));
    assert!(array.ends_with(&[1, 2, i32::MAX, i32::MAX].map(i32::to_le_bytes).concat()));
    for name in ["a.txt", "a.asc", "a.tif", "a.npy"] {
        assert_eq!(
            read_back(&layer, name),
            "[0.0, 1.0, NaN, NaN, 1.0, 2.0, NaN, NaN]",
            "{name}"
        );
    }
    assert_refused(OutputFormat::of("a.xlsx".as_ref()), ".npy, .csv");
}

#[test]
fn slack_keeps_every_bit_and_its_infinities() {
    let grid = Grid::from_rows(&["...", "#.."]).unwrap();
    let slack = [
        f64::INFINITY,
        0.1 + 0.2,
        -9999.0,
        f64::NAN,
        f64::NEG_INFINITY,
        3e9,
    ];
    let layer = Layer::slack(&grid, &slack).unwrap();
    for name in ["a.txt", "a.csv", "a.asc", "a.tif", "a.npy"] {
        assert_eq!(read_back(&layer, name), format!("{slack:?}"), "{name}");
    }
    let text = saved_text(&layer, "a.asc");
    assert!(
        text.contains("\n1e30 ") && text.contains(" -1e30 ") && !text.contains("inf"),
        "{text}"
    );
}

#[test]
fn no_data_steps_aside_for_a_real_value() {
    let field = Distance::new(&Grid::from_rows(&["..#"]).unwrap())
        .sources_with_starts([((0, 0), -10_000.0)])
        .run()
        .unwrap();
    for name in ["a.asc", "a.tif"] {
        assert_eq!(
            read_back(&Layer::field(&field), name),
            "[-10000.0, -9999.0, NaN]"
        );
    }
}

#[test]
fn directions_are_d8_codes_or_pairs() {
    let grid = Grid::from_rows(&["...#.", "...#.", "...#."]).unwrap();
    let field = Distance::new(&grid)
        .sources([(1, 1)])
        .moves(Moves::EIGHT)
        .run()
        .unwrap();
    let layer = Layer::directions(&field, UNWATCHED).unwrap();
    assert_eq!(
        saved_text(&layer, "a.txt"),
        "2 4 8 # -\n1 0 16 # -\n128 64 32 # -\n"
    );
    assert_eq!(read_back(&layer, "a.tif"), read_back(&layer, "a.txt"));
    let array = saved(&layer, "a.npy");
    assert!(String::from_utf8_lossy(&array).contains("(3, 5, 2"));
    assert!(array.ends_with(&[255, 1, 255, 0, 255, 255, 0, 0, 0, 0]));
    assert_eq!(
        saved_text(
            &Layer::labels(steps().grid(), steps().nearest().unwrap()),
            "a.csv"
        ),
        "0,0,-1,-1\n0,0,-1,-1\n"
    );
}

#[test]
fn an_asc_keeps_the_inputs_header_and_prj() {
    let folder = Folder::new();
    let header = "ncols 4\nnrows 2\nxllcorner 0.1\nyllcorner 0.3\ncellsize 0.7\n";
    folder.file("in.prj", UTM_33N);
    let map = load(
        &folder.file("in.asc", format!("{header}1 1 1 1 1 1 1 1")),
        &costs(),
    );
    Layer::field(&steps())
        .save(&folder.path("out.asc"), map.georef(), map.inputs())
        .unwrap();
    assert!(
        fs::read_to_string(folder.path("out.asc"))
            .unwrap()
            .starts_with(header)
    );
    assert_eq!(fs::read_to_string(folder.path("out.prj")).unwrap(), UTM_33N);
    assert_eq!(output_warning(&folder.path("out.asc"), map.georef()), None);
    assert_refused(
        Layer::field(&steps()).save(&folder.path("out.asc"), None, &[]),
        "not from this map",
    );
    let turned = load(
        &ros(&folder, "P2 4 2 1 1 1 1 1 1 1 1 1", "origin: [0, 0, 1]"),
        &ReadOptions::default(),
    );
    assert_refused(
        Layer::field(&steps()).save(&folder.path("turned.asc"), turned.georef(), &[]),
        "rotated",
    );
}

#[test]
fn a_saved_route_is_a_list_of_places() {
    let folder = Folder::new();
    let map = read(asc(2, 3, "1 1 1 1 1 1")).unwrap();
    let route = [(0, 0), (1, 2)];
    for (name, expected) in [
        ("a.csv", "row,col,x,y\n0,0,105,215\n1,2,125,205\n"),
        ("a.txt", "0,0\n1,2\n"),
    ] {
        save_route(
            &folder.path(name),
            &route,
            map.shape(),
            map.georef(),
            &[],
            UNWATCHED,
        )
        .unwrap();
        assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), expected);
        assert_eq!(
            map.resolve(&Place::File(folder.path(name))).unwrap().cells,
            route
        );
    }
    save_route(
        &folder.path("a.npy"),
        &route,
        map.shape(),
        None,
        &[],
        UNWATCHED,
    )
    .unwrap();
    assert_eq!(
        read_raster(Input::Path(&folder.path("a.npy")), None)
            .unwrap()
            .values,
        [0.0, 0.0, 1.0, 2.0]
    );
    save_route(
        &folder.path("none.npy"),
        &[],
        map.shape(),
        None,
        &[],
        UNWATCHED,
    )
    .unwrap();
    assert_refused(
        save_route(
            &folder.path("a.tif"),
            &route,
            map.shape(),
            None,
            &[],
            UNWATCHED,
        ),
        "can't hold a route",
    );
}

#[test]
fn a_failed_write_leaves_the_earlier_file_whole() {
    let folder = Folder::new();
    let path = folder.file("out.csv", "earlier");
    let failed = write_atomically(&path, &[], UNWATCHED, |out| {
        out.write_all(&[b'x'; 1 << 20])?;
        // What a kill at this moment would leave.
        assert_eq!(fs::read(&path)?, b"earlier");
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_refused(failed, "can't write");
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(folder.names(), ["out.csv"]);
    assert_refused(
        check_output(&folder.path("gone/out.csv"), &[]),
        "folder doesn't exist",
    );
    assert_refused(check_output(&folder.path(""), &[]), "is a folder");
}

#[cfg(unix)]
#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = Folder::new();
    let inputs = [folder.file("map.csv", "1")];
    std::os::unix::fs::symlink("map.csv", folder.path("soft.csv")).unwrap();
    fs::hard_link(&inputs[0], folder.path("hard.csv")).unwrap();
    for name in ["map.csv", "./map.csv", "soft.csv", "hard.csv"] {
        assert_refused(
            Layer::field(&steps()).save(&folder.path(name), None, &inputs),
            "is an input",
        );
    }
    assert_eq!(fs::read(&inputs[0]).unwrap(), b"1");
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_as_after_a_plain_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    let write = |name| {
        write_atomically(&folder.path(name), &[], UNWATCHED, |out| {
            out.write_all(b"new")
        })
        .unwrap()
    };
    let earlier = folder.file("earlier", "old");
    write("fresh");
    assert_eq!(mode("fresh"), mode("earlier"));

    fs::set_permissions(&earlier, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("earlier", folder.path("link")).unwrap();
    write("link");
    assert_eq!(
        (mode("earlier"), fs::read(&earlier).unwrap()),
        (0o640, b"new".to_vec())
    );
    assert!(folder.path("link").is_symlink());
    assert_eq!(folder.names(), ["earlier", "fresh", "link"]);
}

#[test]
fn d8_codes_are_compass_points_however_the_map_lies() {
    let grid = Grid::open(3, 3).unwrap();
    let query = Distance::new(&grid).sources([(1, 1)]).moves(Moves::EIGHT);
    let (field, folder) = (query.run().unwrap(), Folder::new());
    for [a, b] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        for transform in [[0.0, a, 0.0, 0.0, 0.0, b], [0.0, 0.0, a, 0.0, b, 0.0]] {
            let json = format!(
                r#"{{"rows":3,"cols":3,"transform":{transform:?},"cell_size":[1,1],"crs":null}}"#
            );
            let (georef, path) = (Georef::from_json(&json).unwrap(), folder.path("a.tif"));
            Layer::directions(&field, UNWATCHED)
                .unwrap()
                .save(&path, Some(&georef), &[])
                .unwrap();
            let codes = read_raster(Input::Path(&path), None).unwrap().values;
            for index in (0..9).filter(|&index| index != 4) {
                let (from, to) = (georef.xy((index / 3, index % 3)), georef.xy((1, 1)));
                let clockwise = (from.1 - to.1).atan2(to.0 - from.0).to_degrees();
                let code = (clockwise / 45.0).round().rem_euclid(8.0).exp2();
                assert_eq!(codes[index], code, "cell {index} under {transform:?}");
            }
        }
    }
}

#[test]
fn a_save_that_is_stopped_at_any_point_leaves_the_earlier_file() {
    let field = steps();
    for name in ["a.npy", "a.csv", "a.txt", "a.asc", "a.tif"] {
        for stop_at in [0.0, 1.0] {
            let folder = Folder::new();
            let path = folder.file(name, "earlier");
            let stop = |done| match done == stop_at {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
            let saved = Layer::field(&field).progress(&stop).save(&path, None, &[]);
            assert_eq!(saved.unwrap_err().kind(), ErrorKind::Cancelled);
            assert_eq!(fs::read(&path).unwrap(), b"earlier");
            assert_eq!(folder.names(), [name]);
        }
    }
}
