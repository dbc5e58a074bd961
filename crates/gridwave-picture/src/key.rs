//! The symbols that a picture uses, and their meanings.

use super::block::Cover;
use super::canvas::one_line;
use super::ground::SPOTTED_CELL;
use super::marks::Mark;
use super::numbers::number;
use super::palette::{self, Rgb};
use super::places::{Group, Places};
use super::scene::Scene;
use super::trail::{Leg, Step};
use super::{Picture, Subject};

#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    Mark(Mark),
    Route(Leg),
    /// The parts of a route that lie in other panels.
    Shadow,
    Badge {
        dead_end: bool,
    },
    NoGain,
    EnteredWall,
    Safe,
    Trapped,
    NeverBurns,
    PastLimit,
    CutOff,
    Cover(Cover),
}

impl Symbol {
    pub fn colour(self) -> Rgb {
        match self {
            Self::Mark(mark) => mark.colour(),
            Self::Route(_) => palette::ROUTE,
            Self::Shadow => palette::SHADOW,
            Self::Badge { .. } => palette::LINK,
            Self::NoGain => palette::NO_GAIN,
            Self::EnteredWall => palette::WALL,
            Self::Safe => palette::SAFE.at(0.5),
            Self::Trapped => palette::TRAPPED.at(0.5),
            Self::NeverBurns => palette::NEVER_BURNS,
            Self::PastLimit => palette::PAST_LIMIT,
            Self::CutOff => palette::CUT_OFF,
            Self::Cover(cover) => cover.colour(),
        }
    }
}

/// The symbols that occur in a scene, with their meanings.
pub fn entries(scene: &Scene, places: &Places) -> Vec<(Symbol, String)> {
    let covers = [
        (Cover::Wall, "wall"),
        (Cover::Solid, "solid or no data"),
        (Cover::Margin, "too near a wall"),
        (Cover::Erased, "drawn, but no wall"),
    ];
    let covers = covers.map(|(cover, label)| {
        (
            Symbol::Cover(cover),
            scene.census.covers[cover as usize],
            label,
        )
    });
    let all = grounds(scene)
        .into_iter()
        .chain(marks(scene, places))
        .chain(covers);
    let worded = |(symbol, count, label): Entry| match symbol {
        Symbol::Mark(Mark::Fire | Mark::Hazard) => (symbol, one_line(scene.picture.hazard, 24)),
        _ => (symbol, label.replace("{}", &count.to_string())),
    };
    let entries = all.filter(|&(_, count, _)| count > 0).map(worded);
    over_limit(scene).into_iter().chain(entries).collect()
}

/// The bands that a user chose have colours of their own.
fn over_limit(scene: &Scene) -> Option<(Symbol, String)> {
    let Picture {
        limit,
        levels,
        unit,
        ..
    } = *scene.picture;
    let (limit, (_, high)) = limit
        .zip(scene.census.range)
        .filter(|_| levels.is_empty())?;
    let label = format!("over {} {}", number(limit), one_line(unit, 40));
    (high > limit).then_some((Symbol::Trapped, label))
}

/// A symbol, how often it occurs, and its meaning, in which `{}` stands for that count.
type Entry = (Symbol, usize, &'static str);

fn grounds(scene: &Scene) -> Vec<Entry> {
    let census = &scene.census;
    match scene.picture.subject {
        // A building is counted in people and areas, and a number of cells would pass for one of those.
        Subject::Slack { .. } if scene.picture.inside.is_some() => vec![
            (Symbol::Safe, census.non_negative, "safe"),
            (Symbol::NeverBurns, census.never_burns, "safe at any delay"),
            (Symbol::Trapped, census.negative, "trapped"),
            (Symbol::CutOff, census.cut_off, "sealed in"),
        ],
        Subject::Slack { .. } => {
            let (safe, always) = match census.non_negative {
                0 => (0, "{} safe at any delay"),
                some => (some + census.never_burns, "{} of them at any delay"),
            };
            vec![
                (Symbol::Safe, safe, "{} safe"),
                (Symbol::NeverBurns, census.never_burns, always),
                (Symbol::Trapped, census.negative, "{} trapped"),
                (Symbol::CutOff, census.cut_off, "{} sealed in"),
            ]
        }
        Subject::Wave(wave) => {
            let is_spotted = scene.view.cell_side() >= SPOTTED_CELL;
            let no_gain = match wave.jumps {
                true => "no sooner than with fewer jumps",
                false => "no sooner than with fewer breaks",
            };
            vec![
                (Symbol::NoGain, census.no_gain, no_gain),
                (
                    Symbol::EnteredWall,
                    census.entered_walls * usize::from(is_spotted),
                    "wall that the wave enters",
                ),
            ]
        }
        _ if scene.picture.reachable.is_some() => vec![
            (Symbol::PastLimit, census.past_limit, "past the limit"),
            (Symbol::CutOff, census.cut_off, "sealed off"),
        ],
        _ if scene.picture.is_egress => vec![(Symbol::CutOff, census.cut_off, "sealed")],
        _ => vec![(Symbol::CutOff, census.cut_off, "unreached")],
    }
}

fn marks(scene: &Scene, places: &Places) -> Vec<Entry> {
    let mark = |group: Group| {
        let shown = group.spots(&scene.panels).take(1).count();
        let name = match group.mark {
            Mark::Start if scene.picture.is_egress => "farthest point",
            mark => mark.name(),
        };
        (Symbol::Mark(group.mark), shown, name)
    };
    let mut entries: Vec<_> = places.groups().map(mark).collect();
    entries.reverse();
    for (leg, label) in [
        (Leg::Walk, "route"),
        (Leg::Jump, "jump"),
        (Leg::Link, "link taken"),
    ] {
        let is_shown = |step: &Step| {
            let is_in_figure = |cell| scene.panels.find(step.stage, cell).is_some();
            scene.picture.only_layer.is_none() || (is_in_figure(step.from) && is_in_figure(step.to))
        };
        let count = places
            .steps()
            .filter(|step| step.leg == leg && is_shown(step))
            .count();
        entries.push((Symbol::Route(leg), count, label));
    }
    let shadow = usize::from(has_shadow(places));
    entries.push((Symbol::Shadow, shadow, "route in other panels"));
    for (dead_end, label) in [(false, "link"), (true, "end of a one-way link")] {
        let badges = scene.badges.lettered.iter();
        let count = badges.filter(|badge| badge.dead_end == dead_end).count();
        entries.push((Symbol::Badge { dead_end }, count, label));
    }
    entries
}

/// A route through voxels or stages falls into pieces, so each panel shows all of it faintly.
pub fn has_shadow(places: &Places) -> bool {
    let leaves_panel = |step: Step| step.leg == Leg::Climb || step.stage > 0;
    places.steps().any(leaves_panel)
}

/// The casing and core of a route's line. Blue would be lost on a blue scale.
pub fn line_colours(scene: &Scene) -> [Rgb; 2] {
    match scene.picture.subject {
        Subject::Field(_) | Subject::Wave(_) | Subject::Slack { .. } => {
            [palette::INK, palette::PAPER]
        }
        _ => [palette::PAPER, palette::ROUTE],
    }
}
