//! Other people's files, from the folder in `GRIDWAVE_DATA`.

use std::path::PathBuf;

use gridwave::{Corners, Distance, Field, Moves};
use gridwave_formats::{
    Input, Inspection, Place, ReadOptions, inspect, read_raster, read_scenarios,
};

use crate::support::*;

fn data() -> Option<PathBuf> {
    let folder = std::env::var_os("GRIDWAVE_DATA")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    if folder.is_none() {
        skip("GRIDWAVE_DATA is not set");
    }
    folder
}

#[test]
fn every_file_opens_as_its_own_format() {
    let Some(data) = data() else { return };
    for folder in ["floorplans", "monsters", "movingai", "rasters", "ros"] {
        let paths: Vec<_> = data
            .join(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        assert!(!paths.is_empty(), "{folder}");
        for path in paths {
            let expected = match path.extension().unwrap().to_str().unwrap() {
                "out" => continue,
                "scen" => {
                    let scenario = &read_scenarios(Input::Path(&path)).unwrap()[0];
                    scenario
                        .check_size(
                            load(&scenario.find_map(&path).unwrap(), &ReadOptions::default())
                                .grid(),
                        )
                        .unwrap();
                    continue;
                }
                "in" => "chars",
                "map" => "movingai",
                "asc" => "asc",
                "tif" => "geotiff",
                "yaml" => "ros",
                _ => "image",
            };
            let format = match inspect(Input::Path(&path), &ReadOptions::default()).unwrap() {
                Inspection::Map(map) => map.format(),
                Inspection::Ambiguous(summary) => {
                    // These hold a 0 or a negative number that is not declared as no-data.
                    let need_flags = [
                        "cellmap7.tif",
                        "nodata_nan.asc",
                        "costdistancejs_sources.asc",
                        "costdistancejs_expected.asc",
                        "grass_expected_8.asc",
                    ];
                    assert!(
                        // The monsters' maps have letters that only a command's places give a meaning.
                        folder == "monsters" || need_flags.iter().any(|name| path.ends_with(name)),
                        "{}",
                        summary.reason
                    );
                    summary.format
                }
            };
            assert_eq!(format.name(), expected, "{path:?}");
        }
    }
}

#[test]
fn the_ros_test_map_has_its_published_walls() {
    let Some(data) = data() else { return };
    let bottom_first = "........../####..###./####..###./#........./#........./#.....##../#.....##../#.....##../#.....##../#.........";
    let expected = bottom_first.rsplit('/').collect::<Vec<_>>().join("/");
    for name in ["testmap.yaml", "testmap.png", "testmap.pgm"] {
        assert_eq!(
            sketch(&load(&data.join("ros").join(name), &ReadOptions::default())),
            expected,
            "{name}"
        );
    }
}

fn assert_close(field: &Field, expected: PathBuf, tolerance: f64) {
    let expected = read_raster(Input::Path(&expected), None).unwrap();
    for (index, &value) in expected.values.iter().enumerate() {
        let cell = (index / expected.cols, index % expected.cols);
        let agrees = field.get(cell).map_or(value.is_nan(), |found| {
            (-tolerance..tolerance).contains(&(found - value))
        });
        assert!(agrees, "{cell:?}: {:?} is not {value}", field.get(cell));
    }
}

#[test]
fn gis_examples_give_their_published_values() {
    let Some(rasters) = data().map(|data| data.join("rasters")) else {
        return;
    };
    let moves = Moves::EIGHT.corners(Corners::Always);

    let grass = load(&rasters.join("grass_cost.asc"), &ReadOptions::default());
    let field = Distance::new(grass.grid())
        .sources([(4, 5)])
        .moves(moves)
        .run()
        .unwrap();
    assert_close(&field, rasters.join("grass_expected_8.asc"), 0.5);

    let map = load(
        &rasters.join("costdistancejs_cost.asc"),
        &ReadOptions::default(),
    );
    let sources = map
        .resolve(&Place::File(rasters.join("costdistancejs_sources.asc")))
        .unwrap();
    let field = Distance::new(map.grid())
        .sources(sources.cells)
        .moves(moves)
        .run()
        .unwrap();
    assert_close(&field, rasters.join("costdistancejs_expected.asc"), 1e-5);
}
