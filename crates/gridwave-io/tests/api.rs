//! The stable API, as another program uses it. The formats themselves are tested in gridwave-formats.

use gridwave_io::{ErrorKind, Format, Georef, Map, Marker, ReadOptions, Result, Unknown, load};

fn read(bytes: impl AsRef<[u8]>, options: ReadOptions) -> Result<Map> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map");
    std::fs::write(&path, bytes).unwrap();
    load(path, &options)
}

#[test]
fn a_character_map_keeps_its_letters() -> Result<()> {
    let options = ReadOptions::default().encoding("latin1".parse()?);
    let map = read(b"S\xa7G\n...", options.wall('§').cell_size(2.0, 3.0))?;
    assert_eq!(
        (map.format(), map.char_at((0, 1))),
        (Format::Chars, Some('§'))
    );
    assert_eq!(map.marked(Marker::Goal)?, [(0, 2)]);
    let grid = map.into_grid();
    assert_eq!((grid.open_count(), grid.cell_size()), (5, (2.0, 3.0)));
    Ok(())
}

#[test]
fn a_raster_keeps_its_coordinates_and_warnings() -> Result<()> {
    let text = "ncols 2\nnrows 1\nxllcorner 10\nyllcorner 20\ncellsize 5\n1 7\nend";
    let map = read(text, ReadOptions::default().format("asc".parse()?))?;
    assert_eq!(
        (map.format().name(), map.number_at((0, 1))),
        ("asc", Some(7.0))
    );
    assert!(map.warnings()[0].contains("is ignored"));

    let georef = map.georef().unwrap();
    assert_eq!(
        (georef.xy((0, 1)), georef.cell(11.0, 21.0)?),
        ((17.5, 22.5), (0, 0))
    );
    assert_eq!(georef.extent(), [10.0, 20.0, 20.0, 25.0]);
    let stored = r#"{"rows":1,"cols":2,"transform":[10.0,5.0,0.0,25.0,0.0,-5.0],"cell_size":[5.0,5.0],"crs":null}"#;
    assert_eq!(serde_json::to_string(georef).unwrap(), stored);
    assert_eq!(&serde_json::from_str::<Georef>(stored).unwrap(), georef);
    Ok(())
}

#[test]
fn an_error_knows_its_place_and_its_options() {
    let error = read("1 2 3\n4 0 6", ReadOptions::default()).unwrap_err();
    assert_eq!(
        (error.kind(), error.cell()),
        (ErrorKind::Ambiguous, Some((1, 1)))
    );
    assert!(error.file().unwrap().ends_with("map"));
    assert!(
        error
            .to_string_with(|name| format!("--{name}"))
            .contains("give --wall")
    );

    let error = read("..", ReadOptions::default().unknown(Unknown::Open)).unwrap_err();
    assert_eq!(error.options(), ["unknown"]);
}
