//! The public tests of evacuation models, by the IMO and RiMEA. Each gives its row of the table in the docs.

use gridwave::{Choice, Crowd, Egress, Grid, Group, Link, Passage, People};

use super::assert_within;
use super::plan::{Cut, Plan, Rect, USUAL, assert_walks, crowd, watch};

/// The seconds that so many people take through a width, by SFPE's rule.
pub fn by_hand(people: f64, width: f64) -> f64 {
    people / (1.3 * (width - 0.3))
}

fn imo_1() -> String {
    let plan = Plan::new(&[[0.0, 0.0, 40.0, 2.0]], &[[40.0, 0.0, 40.0, 2.0]], USUAL);
    let time = plan
        .crowd(&[Group::new(1).within([plan.cell(0.0, 1.0)]).speed(1.0, 1.0)])
        .time();
    assert_within(time, 40.0, 1e-6);
    format!("{time:.1} s")
}

fn imo_2_and_3() -> String {
    let [up, down] = [[(0, 0), (1, 0)], [(1, 0), (0, 0)]].map(|[start, exit]| {
        let mut floors = Grid::open(2, 1).unwrap();
        floors.set_floors(2).unwrap();
        floors
            .link(Link::new((0, 0), (1, 0), 10.0).width(2.0))
            .unwrap();
        let walker = [Group::new(1).within([start]).speed(1.0, 1.0)];
        crowd(
            Egress::new(&floors)
                .outside(&[])
                .exits([exit])
                .people(People::Groups(&walker)),
        )
        .time()
    });
    assert_within(up, 10.0 / 0.64, 1e-6);
    assert_within(down, 10.0 / 0.8, 1e-6);
    format!("{up:.1} s up, {down:.1} s down")
}

pub fn one_room(cut: Cut) -> Plan {
    Plan::new(
        &[[0.0, 0.0, 8.0, 5.0], [8.0, 2.0, 8.3, 3.0]],
        &[[8.3, 2.0, 8.3, 3.0]],
        cut,
    )
}

fn imo_4() -> String {
    let plan = one_room(USUAL);
    let query = plan.query().people(People::Evenly(100.0));
    let [time, whole] = [0.15, 0.0].map(|boundary| crowd(query.clone().boundary(boundary)).time());
    assert!(time >= by_hand(100.0, 1.0) - 1e-6 && whole >= 100.0 / 1.3 - 1e-6);
    assert_within(time, by_hand(100.0, 1.0), 0.03);
    assert_within(whole, 100.0 / 1.3, 0.03);
    format!("{time:.0} s; {whole:.0} s")
}

fn imo_5() -> String {
    let crowd = one_room(USUAL).crowd(&[Group::new(10).delay(10.0, 100.0)]);
    let (mut first, mut moved) = (Vec::new(), [f64::INFINITY; 10]);
    watch(&crowd, 0.05, |time, spots| {
        if first.is_empty() {
            first = spots.to_vec();
        }
        for spot in spots
            .iter()
            .filter(|spot| (spot.x, spot.y) != (first[spot.person].x, first[spot.person].y))
        {
            moved[spot.person] = moved[spot.person].min(time);
        }
    });
    for (person, moved) in crowd.persons().iter().zip(moved) {
        assert!((10.0..100.0).contains(&person.delay));
        assert!(
            (0.0..=0.05).contains(&(moved - person.delay)),
            "{person:?} moves at {moved}"
        );
    }
    "each sets off at their own time".into()
}

fn imo_6() -> String {
    let rooms = [[0.0, 0.0, 12.0, 2.0], [10.0, 0.0, 12.0, 12.0]];
    let plan = Plan::new(&rooms, &[[10.0, 12.0, 12.0, 12.0]], USUAL);
    let crowd = plan.crowd(&[plan.group(20, [0.0, 0.0, 4.0, 2.0])]);
    assert_walks(&plan.grid, &crowd, 0.05);
    assert_eq!(crowd.headcount().safe, 20.0);
    "no one does".into()
}

fn imo_7() -> String {
    let plan = Plan::new(
        &[[0.0, 0.0, 60.0, 50.0]],
        &[[60.0, 0.0, 60.0, 50.0]],
        Cut(0.25, 0.0),
    );
    let crowd = plan.crowd(&[plan.group(50, [0.0, 0.0, 2.0, 50.0]).speed(0.97, 1.62)]);
    let mut worst = 0.0_f64;
    for person in crowd.persons() {
        assert!((0.97..1.62).contains(&person.speed));
        let speed = (60.125 - plan.centre(person.start)[0]) / person.time;
        worst = worst.max((speed / person.speed - 1.0).abs());
    }
    let speeds = || crowd.persons().iter().map(|person| person.speed);
    assert!(
        worst < 0.02 && speeds().any(|speed| speed < 1.1) && speeds().any(|speed| speed > 1.5),
        "{worst}"
    );
    format!("each is within {:.1}% of their own", 100.0 * worst)
}

pub fn counterflow(against: usize, cut: Cut) -> (Plan, [Group; 2]) {
    let [left, right] = [[0.0, 0.0, 10.0, 10.0], [20.0, 0.0, 30.0, 10.0]];
    let exits = [[30.0, 0.0, 30.0, 10.0], [0.0, 0.0, 0.0, 10.0]];
    let plan = Plan::new(&[left, [10.0, 4.0, 20.0, 6.0], right], &exits, cut);
    let people = [
        plan.group(100, left).exit(0),
        plan.group(against, right).exit(1),
    ];
    (plan, people)
}

fn imo_8() -> String {
    let times = [0, 10, 50, 100].map(|against| {
        let (plan, people) = counterflow(against, USUAL);
        plan.crowd(&people).exits()[0].time
    });
    assert!(times.is_sorted_by(|a, b| a < b), "{times:?}");
    times.map(|time| format!("{time:.0}")).join(", ") + " s"
}

pub fn hall(exits: usize, cut: Cut) -> Plan {
    let doors = [[7.0, -0.3], [22.0, -0.3], [7.0, 20.0], [22.0, 20.0]];
    let doors = doors[..exits].iter();
    let rooms = doors.clone().map(|&[x, y]| [x, y, x + 1.0, y + 0.3]);
    let lines = doors.map(|&[x, y]| [x, y + 0.1, x + 1.0, y + 0.1]);
    Plan::new(
        &Vec::from_iter(rooms.chain([[0.0, 0.0, 30.0, 20.0]])),
        &Vec::from_iter(lines),
        cut,
    )
}

fn imo_9() -> String {
    let [four, two] = [4, 2].map(|exits| hall(exits, USUAL).crowd(&[Group::new(1000)]).time());
    assert_within(four, by_hand(250.0, 1.0), 0.05);
    assert_within(two, by_hand(500.0, 1.0), 0.05);
    format!("{four:.0} and {two:.0} s")
}

fn imo_10() -> String {
    let (mut rooms, mut cabins) = (vec![[0.0, 5.2, 18.0, 6.4]], Vec::new());
    for left in (0..6).map(|at| 3.0 * f64::from(at)) {
        cabins.extend([0.0, 6.6].map(|top| [left, top, left + 2.8, top + 5.0]));
        rooms.push([left + 1.0, 5.0, left + 1.9, 6.6]);
    }
    rooms.extend(&cabins);
    let plan = Plan::new(
        &rooms,
        &[[18.0, 5.2, 18.0, 6.4], [0.0, 5.2, 0.0, 6.4]],
        USUAL,
    );
    let exit = |cabin: usize| usize::from(cabin < 4);
    let groups = (0..12).map(|at| {
        plan.group(2 - usize::from(at == 11), cabins[at])
            .exit(exit(at))
    });
    let crowd = plan.crowd(&Vec::from_iter(groups));
    let is_right = |person: &&gridwave::Person| person.exit == person.group.map(exit);
    assert_eq!(crowd.persons().iter().filter(is_right).count(), 23);
    "all 23 do".into()
}

fn imo_11() -> String {
    let room = [0.0, 0.0, 8.0, 5.0];
    let plan = Plan::new(&[room, [8.0, 1.5, 20.0, 3.5]], &[], USUAL);
    let (rows, cols) = (plan.grid.rows(), plan.grid.cols());
    let mut floors = Grid::from_fn(2 * rows, cols, |(row, col)| {
        plan.grid.is_open((row % rows, col))
    })
    .unwrap();
    floors.set_floors(2).unwrap();
    floors.set_cell_size(0.1, 0.1).unwrap();
    let upstairs = |(row, col)| (row + rows, col);
    let foot = plan.cell(19.9, 2.5);
    floors
        .link(Link::new(foot, upstairs(foot), 5.0).width(2.0))
        .unwrap();
    let exit = plan.cells([18.0, 1.5, 18.1, 3.5]).into_iter().map(upstairs);
    let people = [plan.group(150, room)];
    let crowd = crowd(
        Egress::new(&floors)
            .outside(&[])
            .exits(exit)
            .people(People::Groups(&people)),
    );
    let wait = |is_it: &dyn Fn(Passage, f64) -> bool| {
        let mut all = crowd.bottlenecks().iter();
        all.find(|found| is_it(found.kind, plan.centre(found.cell)[0]))
            .map_or(0.0, |found| found.longest_wait)
    };
    let door = wait(&|kind, x| kind == Passage::Narrowing && (7.5..9.0).contains(&x));
    let stair = wait(&|kind, _| kind == Passage::Stair(0));
    assert!(door > 10.0 && stair > 10.0, "{:?}", crowd.bottlenecks());
    // The first must walk to the stair, and the last up it and on to the exit.
    let hand = 150.0 / (0.8 * 1.01 * 1.7) + (12.0 + 5.0 / 0.64 + 1.9) / 1.19;
    assert_within(crowd.time(), hand, 0.05);
    format!(
        "{:.0} s, with waits of {door:.0} s at the door and {stair:.0} s at the stair",
        crowd.time()
    )
}

/// The mean speed in the middle of a corridor that is full of people, before its ends are felt there.
pub fn speed_at(density: f64, cut: Cut) -> f64 {
    let plan = Plan::new(&[[0.0, 0.0, 100.0, 4.0]], &[[100.0, 0.0, 100.0, 4.0]], cut);
    let crowd = plan.crowd(&[Group::new((400.0 * density) as usize)]);
    let (mut starts, mut sum, mut count) = (vec![0.0; crowd.persons().len()], 0.0, 0.0);
    let mut each = |time: f64, spots: &[gridwave::Spot]| {
        for spot in spots {
            let x = plan.point(spot.x, spot.y)[0];
            if time == 5.0 {
                starts[spot.person] = x;
            } else if time == 15.0 && (25.0..55.0).contains(&starts[spot.person]) {
                (sum, count) = (sum + (x - starts[spot.person]) / 10.0, count + 1.0);
            }
        }
        if time < 15.0 {
            std::ops::ControlFlow::Continue(())
        } else {
            std::ops::ControlFlow::Break(())
        }
    };
    crowd.replay(5.0, &mut each).unwrap();
    sum / count
}

fn rimea_4() -> String {
    let densities = [0.5, 1.0, 2.0, 3.0, 3.5];
    let speeds = densities.map(|density| speed_at(density, USUAL));
    for (speed, density) in speeds.iter().zip(densities) {
        let expected = f64::min(1.4 * (1.0 - 0.266 * density), 1.19);
        assert!((speed - expected).abs() < 0.08, "{speeds:?}");
    }
    speeds.map(|speed| format!("{speed:.2}")).join(", ") + " m/s"
}

fn rimea_11() -> String {
    let rooms = [
        [0.0, 0.0, 30.0, 20.0],
        [20.0, -0.3, 21.0, 0.0],
        [26.0, -0.3, 27.0, 0.0],
    ];
    let plan = Plan::new(
        &rooms,
        &[[20.0, -0.3, 21.0, -0.3], [26.0, -0.3, 27.0, -0.3]],
        USUAL,
    );
    let people = [plan.group(1000, [0.0, 0.0, 20.0, 20.0])];
    let crowd = crowd(
        plan.query()
            .people(People::Groups(&people))
            .choice(Choice::Quickest),
    );
    let [near, far] = [0, 1].map(|exit| crowd.exits()[exit].people);
    assert!(near > far && far > 100.0, "{near} and {far}");
    format!("{near} and {far}")
}

pub fn two_necks(cut: Cut) -> (Plan, Crowd) {
    let first = [0.0, 0.0, 10.0, 10.0];
    let rooms = [
        first,
        [10.0, 4.5, 15.0, 5.5],
        [15.0, 0.0, 25.0, 10.0],
        [25.0, 4.5, 26.0, 5.5],
    ];
    let plan = Plan::new(&rooms, &[[26.0, 4.5, 26.0, 5.5]], cut);
    let crowd = plan.crowd(&[plan.group(150, first)]);
    (plan, crowd)
}

fn rimea_12() -> String {
    let (plan, crowd) = two_necks(USUAL);
    let longest = |is_first: bool| {
        let all = crowd.bottlenecks().iter();
        let own = all.filter(|found| (plan.centre(found.cell)[0] < 20.0) == is_first);
        own.map(|found| found.longest_wait).fold(0.0, f64::max)
    };
    let (first, second) = (longest(true), longest(false));
    assert!(first > 100.0 && second < 5.0, "{:?}", crowd.bottlenecks());
    assert_within(crowd.time(), by_hand(150.0, 1.0) + 16.0 / 1.19, 0.03);
    format!(
        "{:.0} s, with waits of {first:.0} and {second:.0} s",
        crowd.time()
    )
}

/// The time of 500 people in a corridor that is 6 m wide.
pub fn corridor(rooms: &[Rect], exit: Rect, cut: Cut) -> f64 {
    let plan = Plan::new(rooms, &[exit], cut);
    plan.crowd(&[plan.group(500, [0.0, 0.0, 20.0, 6.0])]).time()
}

pub fn corner(cut: Cut) -> f64 {
    corridor(
        &[[0.0, 0.0, 34.0, 6.0], [28.0, 0.0, 34.0, 34.0]],
        [28.0, 34.0, 34.0, 34.0],
        cut,
    )
}

fn rimea_15() -> String {
    let straight = |end| corridor(&[[0.0, 0.0, end, 6.0]], [end, 0.0, end, 6.0], USUAL);
    let (inside, corner, outside) = (straight(56.0), corner(USUAL), straight(68.0));
    assert!(
        inside < corner && corner < outside,
        "{inside}, {corner}, {outside}"
    );
    format!("{corner:.0} s, between {inside:.0} and {outside:.0} s")
}

/// Makes a test of each case, which also checks the last column of its row in the docs.
macro_rules! rows {
    ($($case:ident: $name:literal,)*) => {
        mod matches_the_docs {
            $(#[test] fn $case() { super::check_row($name, &super::$case()) })*
        }
    };
}

rows! {
    imo_1: "IMO 1",
    imo_2_and_3: "IMO 2, 3",
    imo_4: "IMO 4",
    imo_5: "IMO 5",
    imo_6: "IMO 6",
    imo_7: "IMO 7",
    imo_8: "IMO 8",
    imo_9: "IMO 9",
    imo_10: "IMO 10",
    imo_11: "IMO 11",
    rimea_4: "RiMEA 4",
    rimea_11: "RiMEA 11",
    rimea_12: "RiMEA 12",
    rimea_15: "RiMEA 15",
}

pub fn check_row(name: &str, found: &str) {
    static PAGE: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = PAGE.lock();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/crowds.md");
    let page = std::fs::read_to_string(path).unwrap();
    let row = page
        .lines()
        .find(|line| line.starts_with(&format!("| {name} |")))
        .unwrap();
    let (start, listed) = row.trim_end_matches(" |").rsplit_once(" | ").unwrap();
    match std::env::var_os("GRIDWAVE_UPDATE_DOCS") {
        Some(_) => {
            std::fs::write(path, page.replace(row, &format!("{start} | {found} |"))).unwrap()
        }
        None => assert_eq!(
            listed, found,
            "set GRIDWAVE_UPDATE_DOCS=1 to rewrite the page"
        ),
    }
}
