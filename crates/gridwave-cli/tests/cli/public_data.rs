//! Other people's maps and published answers, from the folder in `GRIDWAVE_DATA`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::naive::Board;
use crate::terrain::raster;
use crate::{Folder, assert_close, cells, numbers, run_in, run_on_bytes};

fn data(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("GRIDWAVE_DATA").expect("GRIDWAVE_DATA is not set")).join(folder)
}

/// The names of a folder's files that end in `ending`; there must be some.
fn files(folder: &Path, ending: &str) -> Vec<String> {
    let names = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(ending)).collect();
    assert!(
        !names.is_empty(),
        "{} has no {ending} file",
        folder.display()
    );
    names
}

fn asc_values(path: &Path) -> Vec<f64> {
    let text = fs::read_to_string(path).unwrap();
    text.lines()
        .filter(|line| !line.starts_with(char::is_alphabetic))
        .flat_map(numbers)
        .collect()
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn monsters_have_their_official_answers() {
    let folder = data("monsters");
    for name in files(&folder, ".in") {
        let input = fs::read_to_string(folder.join(&name)).unwrap();
        let official = fs::read_to_string(folder.join(name.replace(".in", ".out"))).unwrap();
        let steps: Option<usize> = official
            .split_whitespace()
            .nth(1)
            .map(|steps| steps.parse().unwrap());

        let judged = run_on_bytes("judge 4179", input.replace('A', "J").replace('M', "F"));
        judged.prints(&steps.map_or("IMPOSSIBLE".into(), |steps| (steps + 1).to_string()));

        let fire = if input.contains('M') { "--fire M" } else { "" };
        let found = run_in(
            &folder,
            &format!("escape {name} --from A {fire} --json"),
            "",
        )
        .json(steps.is_none().into());
        let Some(steps) = steps else { continue };
        assert_eq!(found["time"], steps + 1, "{name}");

        let board = Board(input.split_whitespace().skip(2).map(Vec::from).collect());
        let (route, burns) = (cells(&found["route"]), board.steps_from(b'M'));
        assert_eq!(
            (route.len(), route[0]),
            (steps + 1, board.find(b'A')[0]),
            "{name}"
        );
        assert!(board.on_border(route[steps]), "{name}");
        assert!(
            route
                .windows(2)
                .all(|ends| ends[0].0.abs_diff(ends[1].0) + ends[0].1.abs_diff(ends[1].1) == 1),
            "{name}"
        );
        for (time, &cell) in route.iter().enumerate() {
            assert!(
                !board.is_wall(cell) && burns.get(&cell).is_none_or(|&fire| time < fire),
                "{name} at {cell:?}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn a_sample_of_every_scenario_file_matches() {
    let folder = data("movingai");
    for name in files(&folder, ".scen") {
        let text = fs::read_to_string(folder.join(&name)).unwrap();
        let lines: Vec<_> = text.lines().filter(|line| line.contains(".map")).collect();
        let sample: Vec<_> = lines
            .iter()
            .rev()
            .step_by(lines.len() / 25)
            .copied()
            .collect();
        let found = run_in(&folder, "scen - --json", sample.join("\n")).json(0);
        assert_eq!(
            (&found["matched"], &found["mismatched"]),
            (&sample.len().into(), &0.into()),
            "{name}"
        );
    }
    // This one has scenarios with no route.
    assert_eq!(
        run_in(&folder, "scen rmtst01.map.scen --json", "").json(0)["matched"],
        470
    );
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn the_grass_example_has_its_published_values() {
    let folder = data("rasters");
    let found = run_in(
        &folder,
        "distance grass_cost.asc --from 4,5 --cell-size 1 --moves 8 --corners always",
        "",
    );
    let rounded: Vec<_> = numbers(found.exits(0))
        .iter()
        .map(|cost| (cost + 0.5).floor())
        .collect();
    assert_eq!(rounded, asc_values(&folder.join("grass_expected_8.asc")));
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn the_costdistancejs_example_has_its_published_values() {
    let read =
        |name: &str| fs::read(data("rasters").join(format!("costdistancejs_{name}.asc"))).unwrap();
    let folder = Folder::new()
        .with("cost.asc", read("cost"))
        .with("sources.asc", read("sources"));
    folder
        .run("distance cost.asc --from @sources.asc --moves 8 --corners always -o field.asc")
        .exits(0);
    let expected = asc_values(&data("rasters/costdistancejs_expected.asc"));
    assert_close(&asc_values(&folder.path("field.asc")), &expected, 1e-5);
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn the_ros_test_map_has_its_published_walls() {
    let found = run_in(&data("ros"), "distance testmap.yaml --to border", "");
    let row = |line: &str| {
        line.split(' ')
            .map(|word| if word == "#" { '#' } else { '.' })
            .collect::<String>()
    };
    let bottom_first: Vec<_> = found.exits(0).lines().rev().map(row).collect();
    let published = "........../####..###./####..###./#........./#........./#.....##../#.....##../#.....##../#.....##../#.........";
    assert_eq!(bottom_first.join("/"), published);
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn info_describes_every_map() {
    for (folder, ending) in [
        ("movingai", ".map"),
        ("ros", ".yaml"),
        ("rasters", ""),
        ("floorplans", ""),
    ] {
        for name in files(&data(folder), ending) {
            let found = run_in(&data(folder), &format!("info {name} --json"), "").json(0);
            let count = |key: &str| found[key].as_u64().unwrap();
            assert!(
                found["values"].is_array()
                    || count("open") + count("walls") == count("rows") * count("cols"),
                "{name}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn voxel_routes_have_their_published_lengths() {
    for (name, count) in [("Simple.3dmap", 100), ("DA1.3dmap", 8)] {
        let map = data("voxels").join(name);
        let all = fs::read_to_string(map.with_extension("3dmap.3dscen")).unwrap();
        let sample: Vec<_> = all.lines().take(2 + count).collect();
        let folder = Folder::new().with("sample.3dscen", sample.join("\n"));
        let args = format!("scen sample.3dscen --map {} -o all.csv", map.display());
        folder.run(&args).exits(0);
        let table = folder.read("all.csv");
        let column = |index| -> Vec<f64> {
            let field = |line: &str| line.split(',').nth(index).unwrap().parse().unwrap();
            table.lines().skip(1).map(field).collect()
        };
        assert_eq!(column(7).len(), count);
        assert_close(&column(8), &column(7), 1e-6);
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn fields_on_real_terrain_are_those_of_grass() {
    let (folder, scratch) = (data("terrain"), Folder::new());
    let ours = scratch.path("ours.tif");
    for (theirs, args) in [
        ("r.cost-k", "window_cost.tif --moves 16 --cell-size 1"),
        ("r.walk", "window_dem.tif --moves 8 --walk r.walk"),
        ("r.walk-k", "window_dem.tif --moves 16 --walk r.walk"),
    ] {
        let command = format!(
            "distance {args} --corners always --from 60,80 -o {}",
            ours.display()
        );
        run_in(&folder, &command, "").exits(0);
        let (found, expected) = (
            raster(&ours),
            raster(&folder.join(format!("window_{theirs}.tif"))),
        );
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.into_iter().zip(expected) {
            let agree = (found - expected).abs() <= 1e-9 * expected;
            assert!(
                agree || (found.is_nan() && expected.is_nan()),
                "{theirs}: {found} is not {expected}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GRIDWAVE_DATA")]
fn each_city_of_cambodia_lies_in_its_own_catchment() {
    let (folder, scratch) = (data("terrain"), Folder::new());
    let (cities, nearest) = (
        folder.join("cambodia_cities.geojson"),
        scratch.path("city.tif"),
    );
    let places = "--to @cambodia_cities.geojson --id ID_HDC_G0";
    let command = format!(
        "distance cambodia_friction.tif {places} --json --nearest {}",
        nearest.display()
    );
    run_in(&folder, &command, "").json(0);
    let cities: serde_json::Value = serde_json::from_slice(&fs::read(cities).unwrap()).unwrap();
    let labels = raster(&nearest);
    for city in cities["features"].as_array().unwrap() {
        // The raster starts at 102 1/3 E and 14 83/120 N, with 120 cells to a degree.
        let degrees = |axis: usize| 120.0 * city["geometry"]["coordinates"][axis].as_f64().unwrap();
        let (row, col) = (
            (1763.0 - degrees(1)) as usize,
            (degrees(0) - 12280.0) as usize,
        );
        assert_eq!(city["properties"]["ID_HDC_G0"], labels[row * 636 + col]);
    }
}
