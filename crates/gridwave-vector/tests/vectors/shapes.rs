//! Lines and polygons to cells and back, against tests of one cell at a time.

use gridwave::{Cell, UNREACHED, Values};
use gridwave_formats::progress::UNWATCHED;
use serde_json::{Value, json};

use crate::{Site, awkward_sites};

type Point = [f64; 2];

fn random_path(rng: &mut fastrand::Rng, length: usize) -> Vec<Point> {
    let point = |_| [rng.f64() * 20.0 - 3.0, 3.0 - rng.f64() * 17.0];
    (0..length).map(point).collect()
}

fn side([ax, ay]: Point, [bx, by]: Point, [x, y]: Point) -> bool {
    (bx - ax) * (y - ay) > (by - ay) * (x - ax)
}

fn meet(a: Point, b: Point, c: Point, d: Point) -> bool {
    side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b)
}

fn crosses(a: Point, b: Point, (row, col): Cell) -> bool {
    let (x, y) = (col as f64, -(row as f64));
    let square = [
        [x, y],
        [x + 1.0, y],
        [x + 1.0, y - 1.0],
        [x, y - 1.0],
        [x, y],
    ];
    let starts_inside = a[0].floor() == x && a[1].ceil() == y;
    starts_inside || square.windows(2).any(|edge| meet(a, b, edge[0], edge[1]))
}

#[test]
fn a_line_picks_every_cell_that_it_crosses() {
    let (site, mut rng) = (Site::in_degrees(11, 14), fastrand::Rng::with_seed(1));
    for _ in 0..200 {
        let line = random_path(&mut rng, 3);
        let is_crossed = |&cell: &Cell| line.windows(2).any(|leg| crosses(leg[0], leg[1], cell));
        let text = json!({"type": "LineString", "coordinates": line}).to_string();
        assert_eq!(
            site.cells(&text),
            site.all_cells().filter(is_crossed).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_line_on_an_edge_or_through_a_corner_picks_no_cell_that_it_only_touches() {
    let cells = |line: [Point; 2]| {
        Site::in_degrees(2, 2)
            .cells(&json!({"type": "LineString", "coordinates": line}).to_string())
    };
    assert_eq!(cells([[0.0, 0.0], [2.0, -2.0]]), [(0, 0), (1, 1)]);
    assert_eq!(cells([[0.0, -1.0], [2.0, -1.0]]), [(1, 0), (1, 1)]);
    assert_eq!(cells([[2.0, 5.0], [2.0, -5.0]]), [(0, 1), (1, 1)]);
    assert_eq!(cells([[0.5, -0.5], [0.5, -0.5]]), [(0, 0)]);
}

#[test]
fn a_polygon_picks_the_cells_whose_centres_it_holds() {
    let (site, mut rng) = (Site::in_degrees(11, 14), fastrand::Rng::with_seed(2));
    for _ in 0..200 {
        let rings = [6, 3].map(|length| {
            let ring = random_path(&mut rng, length);
            [&ring[..], &ring[..1]].concat()
        });
        let is_held = |&(row, col): &Cell| {
            let centre = [col as f64 + 0.5, -0.5 - row as f64];
            let edges = rings.iter().flat_map(|ring| ring.windows(2));
            edges
                .filter(|edge| meet(centre, [99.0, 77.0], edge[0], edge[1]))
                .count()
                % 2
                == 1
        };
        let text = json!({"type": "Polygon", "coordinates": rings}).to_string();
        assert_eq!(
            site.cells(&text),
            site.all_cells().filter(is_held).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_level_holds_exactly_the_cells_within_it() {
    for (number, site) in awkward_sites().iter().enumerate() {
        for (seed, level) in [(1, 0.3), (2, 0.6), (3, 0.8), (4, 2.0)] {
            let (text, within) = site.noise_within(seed, level);
            assert_eq!(site.cells(&text), within, "site {number}, level {level}");
        }
    }
}

fn geometry(text: &str) -> Value {
    serde_json::from_str::<Value>(text).unwrap()["features"][0]["geometry"].take()
}

#[test]
fn an_outline_lies_where_the_field_meets_the_level_and_runs_anticlockwise() {
    let steps = Values::Int(&[UNREACHED, 0, 4]);
    let text = Site::in_degrees(1, 3).written(|out| out.add_levels(steps, &[1.0], UNWATCHED));
    let ring = json!([
        [1.75, -0.5],
        [1.5, 0.0],
        [1.0, -0.5],
        [1.5, -1.0],
        [1.75, -0.5]
    ]);
    assert_eq!(geometry(&text)["coordinates"], json!([[ring]]));
    assert!(text.contains(r#""properties":{"level":1.0}"#), "{text}");
}

#[test]
fn a_route_is_cut_where_it_crosses_the_antimeridian() {
    let site = Site::new(2, 360, [-180.0, 1.0, 0.0, 2.0, 0.0, -1.0], "EPSG:4326");
    let route = |cells: &[Cell]| {
        geometry(&site.written(|out| out.add_route(cells, 1.0, ["a", "b"].map(String::from))))
    };
    let parts = [[[179.5, 1.5], [180.0, 1.0]], [[-180.0, 1.0], [-179.5, 0.5]]];
    assert_eq!(
        route(&[(0, 359), (1, 0)]),
        json!({"type": "MultiLineString", "coordinates": parts})
    );
    assert_eq!(route(&[(0, 0), (0, 1)])["type"], "LineString");
    assert_eq!(route(&[(0, 0)])["type"], "Point");
}
