//! Files as people write them, and their mistakes.

use gridwave::Edit;
use gridwave_formats::Georef;
use gridwave_vector::{Origin, Vectors};
use serde_json::{Value, json};

use crate::Site;

/// In UTM zone 11, where cell (1, 2) holds 118.0845 W, 34.3353 N.
fn hills() -> Site {
    Site::new(4, 4, [4e5, 100.0, 0.0, 38e5, 0.0, -100.0], "EPSG:32611")
}

fn collection(geometries: &[Value]) -> String {
    let feature = |(at, geometry)| json!({"type": "Feature", "geometry": geometry, "properties": {"n": at as f64 + 7.0}});
    let features: Vec<_> = geometries.iter().enumerate().map(feature).collect();
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

fn point(x: f64, y: f64) -> Value {
    json!({"type": "Point", "coordinates": [x, y]})
}

#[test]
fn every_spelling_of_a_point_gives_its_cell() {
    for text in [
        "lon,lat\n-118.0845,34.335\n",
        "Clinics\n\nname;Latitude;Longitude (deg)\r\n\"A; \"\"old\"\"\nwing\";34,335;-118,0845\r\n;;\r\n",
        "x\ty\n400250\t3799850\n",
        "name,X,Y\n# a remark\n#1,400250,3799850\n",
        "x,y,lon,lat\n0,0,-118.0845,34.335\n",
        r#"{"type": "Point", "coordinates": [-118.0845, 34.335, 900]}"#,
        "\u{1e}{\"type\": \"Feature\", \"geometry\": {\"type\": \"MultiPoint\", \"coordinates\": [[-118.0845, 34.335]]}}\n",
        r#"{"type": "Point", "coordinates": [400250, 3799850], "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32611"}}}"#,
    ] {
        assert_eq!(hills().cells(text), [(1, 2)], "{text}");
    }
}

#[test]
fn lists_of_cells_and_rasters_are_no_vectors() {
    for text in [
        "3,4\n",
        "row,col,x,y\n1,2,5,6\n",
        "# x,y\n3,4\n",
        "1,2\nx,y\n",
        "",
    ] {
        assert!(Vectors::parse(text, None).unwrap().is_none(), "{text}");
    }
}

#[test]
fn features_keep_their_order_their_ids_and_their_walls() {
    let mut site = Site::in_degrees(2, 3);
    site.grid.edit([((0, 1), Edit::Wall)]).unwrap();
    let line = json!({"type": "LineString", "coordinates": [[0.5, -0.5], [9.0, -0.5]]});
    let text = collection(&[point(1.5, -0.5), Value::Null, line]);
    let picks = site.pick(&text, Some("n")).unwrap();
    let ids: Vec<_> = picks
        .features
        .iter()
        .map(|picked| picked.id.as_deref())
        .collect();
    assert_eq!(ids, [Some("7"), Some("8"), Some("9")]);
    assert_eq!(picks.features[0].points, [(0, 1)]);
    assert_eq!(picks.features[2].covered, [(0, 0), (0, 2)]);
    assert!(picks.warnings[0].starts_with("feature 1 (\"8\") lies off the map or in walls"));

    let picks = site
        .pick("\nName,x,y\r\n\r\n\"a\nb\",0,0\r\nc,1,-1\r\n", Some("name"))
        .unwrap();
    let last = &picks.features[1];
    assert_eq!(
        (last.origin, last.id.as_deref()),
        (Origin::Line(6), Some("c"))
    );
}

#[test]
fn longitudes_may_be_a_turn_from_the_maps() {
    let site = Site::new(1, 4, [0.0, 90.0, 0.0, 10.0, 0.0, -10.0], "EPSG:4326");
    let ring = [[-80, 0], [80, 0], [80, 10], [-80, 10], [-80, 0]];
    assert_eq!(site.cells("lon,lat\n-100,5\n"), [(0, 2)]);
    assert_eq!(
        site.cells(&json!({"type": "Polygon", "coordinates": [ring]}).to_string()),
        [(0, 0), (0, 3)]
    );
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let good = point(-118.0845, 34.335);
    let second = |geometry| collection(&[good.clone(), geometry]);
    let swapped =
        json!({"type": "LineString", "coordinates": [[34.335, -118.0845], [34.3, -118.0]]});
    for (text, place, words) in [
        (
            second(point(34.335, -118.0845)),
            "feature 1",
            "latitude swapped",
        ),
        (second(swapped), "feature 1", "latitude swapped"),
        (
            second(point(-117.0, 34.0)),
            "feature 1",
            "runs from (-118.0871, 34.3329)",
        ),
        (
            second(point(400250.0, 3799850.0)),
            "feature 1",
            "map's own coordinates",
        ),
        (
            second(json!({"type": "Circle"})),
            "feature 1",
            "not GeoJSON",
        ),
        (
            second(json!({"type": "Point", "coordinates": [1]})),
            "feature 1",
            "two",
        ),
        (collection(&[Value::Null]), "feature 0", "no feature picks"),
        (collection(&[]), "", "has no feature"),
        ("{\n\"type\": }".into(), "line 2", "broken"),
        (r#"{"type": "Topology"}"#.into(), "", "ogr2ogr"),
        (
            r#"{"type": "Point", "coordinates": [1, 2], "crs": "EPSG:999999"}"#.into(),
            "",
            "EPSG:999999 is unknown",
        ),
        (
            "x,y\n-118.0845,34.335\n".into(),
            "line 2",
            "name the columns lon,lat",
        ),
        ("x,y\n3799850,400250\n".into(), "line 2", "x and y swapped"),
        (
            "lon,lat\n\n118.1 W,34\n".into(),
            "line 3",
            "\"118.1 W\" under \"lon\"",
        ),
        ("lon,lat\n-118,08,34,33\n".into(), "line 2", "4 fields"),
        ("lon,lat\n-118.0845,\n".into(), "line 2", "\"lat\" is empty"),
        (
            "lon,lat,name\n-118.0845,34.335,\"a\n1,2,b\n".into(),
            "line 2",
            "is not closed",
        ),
        ("lon,lat,lat\n1,2,3\n".into(), "", "two columns"),
        ("lon,lat\n".into(), "", "lists no point"),
    ] {
        let error = hills().pick(&text, None).unwrap_err().to_string();
        assert!(
            error.contains(place) && error.contains(words),
            "{text}: {error}"
        );
    }
    let error = hills().pick(&collection(&[good]), Some("m")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "feature 0: it has no property \"m\" for `id`; it has \"n\""
    );
}

#[test]
fn degrees_need_a_map_with_a_known_system() {
    let mut site = hills();
    site.georef = Georef::from_transform(4, 4, site.georef.transform()).unwrap();
    assert_eq!(site.cells("x,y\n400250,3799850\n"), [(1, 2)]);
    let error = |site: &Site| site.pick("lon,lat\n1,2\n", None).unwrap_err().to_string();
    assert!(error(&site).contains("names no coordinate system"));
    site.georef = site.georef.with_wkt("LOCAL_CS[\"Mine\"]".into());
    assert!(error(&site).contains("is unknown"), "{}", error(&site));
}

#[test]
fn a_shift_that_is_coarser_than_a_cell_is_refused() {
    let site = |side| {
        Site::new(
            4,
            4,
            [
                400_200.0 - 2.0 * side,
                side,
                0.0,
                3_799_600.0 + 2.0 * side,
                0.0,
                -side,
            ],
            "EPSG:26711",
        )
    };
    let text = "lon,lat\n-118.0845,34.335\n";
    assert!(site(1e3).pick(text, None).unwrap().warnings.is_empty());
    let error = site(1.0).pick(text, None).unwrap_err().to_string();
    assert!(error.contains("more than a cell"), "{error}");
}

#[test]
fn points_come_in_the_forms_that_spreadsheets_and_portals_write() {
    for text in [
        "id\tdecimalLatitude\tdecimalLongitude\n1\t-1.567\t2.321\n",
        "name,lat,lon\nA,\"-1,567\",\"2,3211\"\n",
        "name;lat;lon\nA;-1.567;2.321\n",
        "WKT,name\n\"POINT (2.3 -1.5)\",A\n",
        "name,geom\nA,SRID=4326;MULTIPOINT((2.3 -1.5))\n",
        "wkt\n\"POLYGON ((2.1 -1.1, 2.2 -1.1, 2.2 -1.2, 2.1 -1.1))\"\n",
    ] {
        assert_eq!(Site::in_degrees(3, 3).cells(text), [(1, 2)], "{text}");
    }
    assert_eq!(
        hills().cells("wkt\nPOINT (-118.0845 34.335)"),
        hills().cells("lon,lat\n-118.0845,34.335")
    );
    let stray = "name\tat\tlat\tlon\nA\t\"Old mill\t0\t0\nB\tquarry\t0\t1\nC\t\"Long ford\t0\t2\n";
    let error = Site::in_degrees(3, 3)
        .pick(stray, None)
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("line 2: a quote opens"), "{error}");
}

#[test]
fn a_cell_that_several_polygons_cover_may_go_to_the_first_alone() {
    let square =
        |left: u32| format!("\"POLYGON (({left} 0, 99 0, 99 -2, {left} -2, {left} 0))\"\n");
    let text = format!("wkt\n{}{}{}", square(70), square(5), square(60));
    let (site, vectors) = (
        Site::in_degrees(2, 100),
        gridwave_vector::Vectors::parse(&text, None)
            .unwrap()
            .unwrap(),
    );
    let picks = vectors
        .pick(
            &site.grid,
            Some(&site.georef),
            gridwave_vector::Overlaps::ToFirst,
        )
        .unwrap();
    let counts = picks.features.iter().map(|picked| picked.covered.len());
    assert_eq!(
        (Vec::from_iter(counts), picks.warnings.len()),
        (vec![58, 130, 0], 0)
    );
}
