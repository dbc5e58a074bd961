//! A contestant's program: `contestant PROBLEM [MISTAKE]`. The tests compile it alone, with rustc.
//!
//! It shares no code with gridwave. Without a mistake it is the oracle for every answer. It also
//! checks each input against the problem's statement, and leaves a file if one is broken.

pub mod input;
mod search;
mod states;

use std::collections::HashSet;
use std::io::Read;

use input::Map;
use search::{NEVER, Search};

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let (problem, mistake) = (args[1].as_str(), args.get(2).map_or("", String::as_str));
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let Some(mut maps) = input::read(problem, &text) else {
        return complain(&text);
    };
    let (mut output, mut earlier_walls) = (String::new(), HashSet::new());
    for map in &mut maps {
        if !keeps_promises(problem, map) {
            return complain(&text);
        }
        match mistake {
            "swapped" => map.size.swap(1, 2),
            "small-arrays" => assert!(map.size[1] < 50, "index out of range"),
            "stale-walls" => add_walls(map, &mut earlier_walls),
            _ => {}
        }
        output += &answer(problem, &Search { map, mistake });
        output += "\n";
    }
    match mistake {
        "untidy" => print!(
            "\n {}",
            output.trim_end().replace(' ', " \t").replace('\n', " \r\n")
        ),
        _ => print!("{output}"),
    }
}

/// Acts as a global array that is not cleared between maps.
fn add_walls(map: &mut Map, earlier: &mut HashSet<[usize; 3]>) {
    for cell in map.find(b'.') {
        if earlier.contains(&map.position(cell)) {
            map.cells[cell] = b'#';
        }
    }
    earlier.extend(map.find(b'#').into_iter().map(|cell| map.position(cell)));
}

fn complain(input: &str) {
    std::fs::write("broken-promise", input).unwrap();
}

fn keeps_promises(problem: &str, map: &Map) -> bool {
    let count = |symbol| map.find(symbol).len();
    let corners = [map.cells[0], map.cells[map.cells.len() - 1]] == *b"..";
    match problem {
        "14940" => count(b'F') == 1,
        "7576" | "7569" => count(b'#') < map.cells.len(),
        "4179" | "5427" => count(b'S') == 1,
        "3055" | "6593" => count(b'S') == 1 && count(b'G') == 1,
        "2178" => corners && Search { map, mistake: "" }.route(0, 0) != NEVER,
        "16946" => true,
        "2234" => states::walls_agree(map) && Search { map, mistake: "" }.castle()[0] > 1,
        "6087" => count(b'F') == 2 && Search { map, mistake: "" }.mirrors() != NEVER,
        "1194" => count(b'0') == 1 && count(b'1') > 0,
        "4991" => count(b'S') == 1 && count(b'F') <= 10,
        "16954" => map.cells[56] == b'.',
        _ => corners,
    }
}

fn answer(problem: &str, search: &Search) -> String {
    let (map, mistake) = (search.map, search.mistake);
    let or = |number: usize, none: &str| match (number, mistake) {
        (NEVER, "zero-for-unreached") => "0".into(),
        (NEVER, _) => none.to_string(),
        _ => number.to_string(),
    };
    match problem {
        // This is what comes of looking for the goal only after a step.
        _ if mistake == "one-cell" && map.cells.len() == 1 => "-1".into(),
        "2178" => or(search.route(0, 0).saturating_add(1), "-1"),
        "2206" => or(search.route(1, 0).saturating_add(1), "-1"),
        "14442" => or(search.route(map.budget, 0).saturating_add(1), "-1"),
        "1600" => or(search.route(0, map.budget), "-1"),
        "2234" => search.castle().map(|number| number.to_string()).join("\n"),
        "6087" => or(search.mirrors(), "-1"),
        "1194" => or(search.keys(), "-1"),
        "4991" => or(search.tour(), "-1"),
        "16954" => u8::from(search.outlives_the_walls()).to_string(),
        "1261" => search.fewest_breaks().to_string(),
        "4179" | "5427" => or(search.race().saturating_add(1), "IMPOSSIBLE"),
        "3055" => or(search.race(), "KAKTUS"),
        "6593" => match or(search.route(0, 0), "").as_str() {
            "" => "Trapped!".into(),
            minutes => format!("Escaped in {minutes} minute(s)."),
        },
        "7576" | "7569" => {
            let days = search.spread().into_iter().zip(&map.cells);
            let days = days.filter(|day| *day.1 != b'#').map(|day| day.0);
            or(days.max().unwrap(), "-1")
        }
        "14940" => {
            let steps = search.spread();
            table(map, " ", |cell| match map.cells[cell] {
                b'#' => "0".into(),
                _ => or(steps[cell], "-1"),
            })
        }
        _ => {
            let rooms = search.rooms();
            let modulus = if mistake == "no-remainder" { NEVER } else { 10 };
            table(map, "", |cell| (rooms[cell] % modulus).to_string())
        }
    }
}

fn table(map: &Map, between: &str, word: impl Fn(usize) -> String) -> String {
    let words: Vec<_> = (0..map.cells.len()).map(word).collect();
    let rows = words.chunks(map.size[2]).map(|row| row.join(between));
    rows.collect::<Vec<_>>().join("\n")
}
