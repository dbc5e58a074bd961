//! Checks of a building, escapes from it, and their reports.

use serde_json::json;

use crate::building_files::{EXIT, HEAD, STAIR, building};
use crate::{Folder, run};

const ROOM: &str = "#######/#.#...E/#######";

#[test]
fn a_check_passes_or_fails_and_names_sealed_rooms() {
    let mut check = run(
        "egress - --max-travel 2 --people 26 --delay 10 --json",
        ROOM,
    )
    .json(1);
    let crowd = ["times_out", "run_times", "bottlenecks"];
    let [times, runs, necks] = crowd.map(|key| check.as_object_mut().unwrap().remove(key).unwrap());
    let time = check["time"].as_f64().unwrap();
    assert!(
        (time / (10.0 + 26.0 / (1.3 * 0.7)) - 1.0).abs() < 0.1,
        "{time}"
    );
    assert_eq!((times.as_array().unwrap().len(), runs), (26, json!([time])));
    assert_eq!(
        [&necks[0]["cell"], &necks[0]["kind"]],
        [&json!([1, 6]), &json!("exit")]
    );
    let exit =
        json!({"cell": [1, 6], "width": 1, "area": 4, "farthest": 3, "people": 26, "time": time});
    let expected = json!({
        "schema": 1, "farthest": 3, "farthest_cell": [1, 3], "route": [[1, 3], [1, 6]], "walk_time": 10.0 + 3.0 / 1.19,
        "area": 5, "area_sealed": 1, "area_outside": 0, "sealed_rooms": [{"cell": [1, 1], "area": 1}], "area_over": 1, "passed": false,
        "time": time, "people_sealed": 0, "doubts": [], "broken": [], "people_left_out": 0, "exits": [exit],
    });
    assert_eq!(check, expected);
    run("egress - --max-travel 3", ROOM).exits(1);
    let passed = run("egress - --max-travel 3 --sealed ignore", ROOM);
    assert!(
        passed
            .exits(0)
            .starts_with("Passes: no way out is longer than 3 m, but 1 m² in 1 room is sealed\n")
    );
    assert!(passed.stdout.contains("1 m² at (1, 1)"));
    assert!(
        run("egress - --cell-size 0.25", ROOM)
            .exits(0)
            .contains("Exit 1 is only 0.25 m wide")
    );
}

#[test]
fn an_exit_is_as_wide_as_its_door_and_a_narrow_failure_is_doubted() {
    let hut = "####./#..#./#..../#..#./####.";
    assert_eq!(
        run("egress - --exit line:0,4:4,4 --json", hut).json(0)["exits"][0]["width"],
        1
    );
    let close = run(
        "egress - --exit 0,0 --outside none --max-travel 4.13",
        "...../.....",
    );
    assert!(close.exits(1).contains("4.12 m, so the excess is within"));
}

#[test]
fn a_clearance_narrows_no_exit_but_may_shut_one() {
    let hall = "#EEEEE###/#.......#/#.......E/#.......#/#########";
    let check = run("egress - --clearance 1 --json", hall).json(0);
    assert_eq!(
        [&check["exits"][0]["width"], &check["exits"][1]["area"]],
        [5, 0]
    );
    assert!(
        run("egress - --clearance 1", hall)
            .exits(0)
            .contains("does not fit in exit 2")
    );
    run("egress - --clearance 9", hall).refuses(&["fits in no exit", "--clearance"]);
}

#[test]
fn what_a_check_cannot_do_is_refused_by_name() {
    let image = Folder::new().with("plan.pgm", "P2 3 1 255 255 255 255");
    image
        .run("egress plan.pgm --exit 0,0")
        .refuses(&["--cell-size"]);
    image
        .run("egress plan.pgm --exit 0,0 --cell-size 1")
        .refuses(&["leaks", "--outside"]);
    assert_eq!(
        image
            .run("egress plan.pgm --exit 0,0 --cell-size 1 --outside none --json")
            .json(0)["farthest"],
        2
    );
    for (flags, part) in [
        ("--flow 2", "--people"),
        ("--people -3", "--people"),
        ("--people lost.csv", "lost.csv"),
        ("--hex odd-r", "--hex"),
        ("--walk tobler", "--walk"),
        ("--corners one", "--corners"),
    ] {
        run(&format!("egress - {flags}"), ROOM).refuses(&[part]);
    }
    run("escape - --moves any", "S..").refuses(&["--moves", "16"]);
    run("escape - --people 5", "S..").refuses(&["--everyone"]);
    run("escape - --outside edge", "S..").refuses(&["--outside", "exits"]);
    run("escape - --fire 0,2=soon", "S..").refuses(&["soon"]);
    run("route - -o way.html", "S.G").refuses(&["way.html"]);
}

#[test]
fn a_route_at_any_angle_has_legs() {
    let way = run("route - --moves any --json", "S..../...../...../....G").json(0);
    assert_eq!(
        (&way["cost"], &way["route"]),
        (&json!(5), &json!([[0, 0], [3, 4]]))
    );
    run("route - --moves any", "S..../....G")
        .prints("Route from (0, 0) to (1, 4): cost 4.12311 in 1 leg, at any angle/S**../..**G");
    let folder = Folder::new().with("map.txt", "S.#..\n....G\n");
    folder
        .run("route map.txt --moves any --animate -o wave.gif")
        .exits(0);
}

#[test]
fn fires_start_at_their_own_times_and_nothing_is_known_past_the_last() {
    let slack =
        |flags: &str| run(&format!("escape - --json {flags}"), "...S..E").json(0)["slack"].clone();
    assert_eq!(slack("--fire 0,0"), 3);
    assert_eq!(slack("--fire 0,0=10"), 13);
    assert_eq!(slack("--fire 0,0=10 --fire 0,6=7.5"), 4.5);
    assert_eq!(slack("--fire 0,0=10 --until 9"), 6);
    assert!(
        run("escape - --until 2", "...S..E")
            .exits(1)
            .contains("out by time 2")
    );
    run("escape - --fire 0,0=-3", "...S..E").refuses(&["--fire 0,0", "--delay"]);
    let flooded = run("escape - --fire 0,5 --hazard water", "...S..E");
    assert!(
        flooded
            .exits(1)
            .starts_with("No escape: the water cuts off")
    );
}

#[test]
fn an_escape_counts_the_people_inside() {
    let folder = building(&format!("{HEAD}{STAIR}{EXIT}"))
        .with("people.csv", "1,1,1,1,1,1,1,1\n".repeat(12));
    let count = folder
        .run("escape house.yaml --everyone --until 6 --people 32 --queues no --json")
        .json(0);
    assert_eq!(
        [&count["safe"], &count["trapped"], &count["sealed"]],
        [10, 6, 0]
    );
    assert_eq!(
        [
            &count["people_safe"],
            &count["people_trapped"],
            &count["people_sealed"]
        ],
        [20, 12, 0]
    );
    let crowd = folder
        .run("escape house.yaml --everyone --until 6 --people 32 --json")
        .json(0);
    assert!(crowd["people_trapped"].as_f64().unwrap() > 12.0, "{crowd}");
    let placed = folder
        .run("escape house.yaml --everyone --until 6 --people people.csv --queues no --json")
        .json(0);
    assert_eq!(
        [&placed["people_safe"], &placed["people_left_out"]],
        [10, 80]
    );
    assert_eq!(
        folder
            .run("escape house.yaml --everyone --outside none --json")
            .json(0)["sealed"],
        3
    );

    let open = run("escape - --everyone --people 8 --queues no --json", "F..E");
    assert_eq!(open.json(0)["people_safe"], 6);

    run("escape - --everyone --outside edge", "F..E").refuses(&["leaks"]);
}

#[test]
fn a_report_is_one_page_in_which_text_stays_text() {
    let head = HEAD.replace("name: first", "name: '<img src=x onerror=\"go()\">&'");
    let folder = building(&format!("{head}{STAIR}{EXIT}"));
    folder
        .run("egress house.yaml --max-travel 5 --people 9 --title </title><script> -o check.html")
        .exits(1);
    folder
        .run("escape house.yaml --from 1,1,1 --fire 1,1,3=40 --hazard <b>gas -o race.html")
        .exits(0);
    for (name, figures, parts) in [
        (
            "check.html",
            5,
            [
                "&lt;/title&gt;&lt;script&gt;",
                "Fails: ",
                "Clear after",
                "1.3 people a second",
            ],
        ),
        (
            "race.html",
            2,
            [
                "&lt;b&gt;gas",
                "Escaped at time",
                "Lost at",
                "(1, 1, 3), at time 40",
            ],
        ),
    ] {
        let page = folder.read(name);
        let shared = [
            "&lt;img src=x onerror=&quot;go()&quot;&gt;&amp;",
            "first.txt",
            "9.5",
            "certifies no building",
        ];
        assert!(
            parts.iter().chain(&shared).all(|part| page.contains(part)),
            "{name}"
        );
        assert_eq!(
            [
                page.matches("<img").count(),
                page.matches("src=\"data:image/png").count()
            ],
            [figures; 2]
        );
        let folder_name = folder.path("").display().to_string();
        assert!(
            ["<script", "<b>", "http:", "https:", &folder_name]
                .iter()
                .all(|part| !page.contains(part))
        );
    }
}
