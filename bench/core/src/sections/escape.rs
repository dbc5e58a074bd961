//! Escape and slack on a floor plan.

use gridwave::{Cell, Escape};

use crate::maps::{Mask, generate};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::textbook::{Evacuation, Fire};
use crate::timing::duel;
use crate::{Result, agree};

pub fn run(options: &Options) -> Result<()> {
    let side = options.side(2048);
    let map = generate::rooms(side);
    let (grid, (fire, start)) = (map.grid()?, fire_and_walker(&map, side));
    let walker = || fire.light(Escape::new(&grid, start));
    let (mut textbook, mut table) = (Evacuation::new(&map, &fire), table(side));
    let (patience, cells) = (options.patience(1500), grid.open_count());

    let name = "one walker's route";
    if options.wants(name) {
        let baseline = || textbook.spread().escape(start);
        let (times, path, outcome) = duel(patience, baseline, || walker().run());
        agree::value(name, path.map(|path| path.cost), outcome?.time())?;
        table.row(name, times.per(cells));
    }

    let name = "one walker's time";
    if options.wants(name) {
        let baseline = || textbook.spread().escape(start);
        let (times, path, time) = duel(patience, baseline, || walker().time());
        agree::value(name, path.map(|path| path.cost), time?)?;
        table.row(name, times.per(cells));
    }

    let name = "the slack of every cell";
    if options.wants(name) {
        let baseline = || _ = textbook.spread().find_slack();
        let ours = || fire.light(Escape::everyone(&grid)).slack();
        let (times, (), slack) = duel(patience, baseline, ours);
        agree::slack(name, &textbook.slack_values(), slack?.values())?;
        table.row(name, times.per(cells));
    }

    let name = "the route with the slack of every cell";
    if options.wants(name) {
        let baseline = || textbook.spread().find_slack().escape(start);
        let (times, path, both) = duel(patience, baseline, || walker().run_with_slack());
        let (outcome, slack) = both?;
        agree::value(name, path.map(|path| path.cost), outcome.time())?;
        agree::slack(name, &textbook.slack_values(), slack.values())?;
        table.row(name, times.per(cells));
    }
    Ok(())
}

fn table(side: usize) -> Comparison {
    let method = format!(
        "A {side}² floor plan with an exit in each side, the walker in the middle, and one fire at \
         a third of the walker's speed. One thread; times are per open cell. The textbook spreads \
         the fire with a queue, walks with another, and finds the slack with a binary heap."
    );
    let rivals = ["textbook", "gridwave"];
    Comparison::new("Escape", &method, rivals, Unit::NanosPerCell)
}

fn fire_and_walker(map: &Mask, side: usize) -> (Fire, Cell) {
    let floor = map.largest_region();
    let (middle, last) = (side / 2, side - 1);
    let exits = [(0, middle), (middle, 0), (last, middle), (middle, last)];
    let fire = Fire {
        origin: floor.nearest((side * 3 / 8, side / 3)),
        pace: 3,
        exits: exits.map(|exit| floor.nearest(exit)).to_vec(),
    };
    (fire, floor.nearest((middle, middle)))
}
