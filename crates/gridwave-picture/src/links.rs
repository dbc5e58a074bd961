//! The badges on the ends of links. Ends that are connected get the same letter, such as all the
//! landings of one stair.

use gridwave::{Cell, Grid, Link};
use gridwave_formats::{Result, memory};
use tiny_skia::Transform;

use super::canvas::{Align, Canvas, Pen, Point};
use super::marks::disc;
use super::palette;

/// Sorting more links than this into groups would be slow, and their letters would bury the map.
const MOST_LETTERED: usize = 400;
const LETTERS: usize = 26;

#[derive(Clone, Copy, PartialEq)]
pub struct Badge {
    pub cell: Cell,
    pub letter: char,
    /// Whether links arrive here but none leaves.
    pub dead_end: bool,
}

#[derive(Default)]
pub struct Badges {
    pub lettered: Vec<Badge>,
    /// The links to draw. Of several side by side, as on a wide stair, only the first is kept.
    pub distinct: Vec<Link>,
    /// The ends of all links, if there are too many for letters.
    pub unlettered: Vec<Cell>,
}

impl Badges {
    /// Two badges would overlap if their cells were within `reach` rows and columns.
    pub fn new(grid: &Grid, reach: usize) -> Result<Self> {
        let near = |a: Cell, b: Cell| {
            grid.position(a).0 == grid.position(b).0
                && a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) <= reach
        };
        let few = Some(grid.links()).filter(|links| links.len() <= MOST_LETTERED);
        match few.and_then(|links| Self::lettered(links, near)) {
            Some(badges) => Ok(badges),
            None => Ok(Self {
                unlettered: memory::collect(grid.links().iter().flat_map(ends))?,
                ..Self::default()
            }),
        }
    }

    fn lettered(links: &[Link], near: impl Fn(Cell, Cell) -> bool) -> Option<Self> {
        let beside = |a: &Link, b: &Link| near(a.from(), b.from()) && near(a.to(), b.to());
        let groups = groups(links, |a, b| {
            beside(a, b) || ends(a).iter().any(|end| ends(b).contains(end))
        });
        let mut badges = Self::default();
        for (link, group) in links.iter().zip(groups) {
            let letter = (group < LETTERS).then(|| char::from(b'a' + group as u8))?;
            for (cell, dead_end) in [(link.from(), false), (link.to(), link.is_one_way())] {
                let mut placed = badges.lettered.iter_mut();
                match placed.find(|badge| badge.letter == letter && near(badge.cell, cell)) {
                    Some(badge) => badge.dead_end &= dead_end,
                    None => badges.lettered.push(Badge {
                        cell,
                        letter,
                        dead_end,
                    }),
                }
            }
            if !badges.distinct.iter().any(|other| beside(link, other)) {
                badges.distinct.push(*link);
            }
        }
        Some(badges)
    }
}

fn ends(link: &Link) -> [Cell; 2] {
    [link.from(), link.to()]
}

/// The number of each link's connected component, where `joined` says which links are connected.
fn groups(links: &[Link], joined: impl Fn(&Link, &Link) -> bool) -> Vec<usize> {
    let (mut groups, mut count) = (vec![usize::MAX; links.len()], 0);
    while let Some(first) = groups.iter().position(|&group| group == usize::MAX) {
        groups[first] = count;
        let mut waiting = vec![first];
        while let Some(member) = waiting.pop() {
            for (other, group) in groups.iter_mut().enumerate() {
                if *group == usize::MAX && joined(&links[member], &links[other]) {
                    *group = count;
                    waiting.push(other);
                }
            }
        }
        count += 1;
    }
    groups
}

/// A disc with a letter. It is hollow at a dead end.
pub fn draw_badge(canvas: &mut Canvas, letter: char, dead_end: bool, (x, y): Point, radius: f32) {
    let place = Transform::from_scale(radius, radius).post_translate(x, y);
    canvas.fill_path(&disc(1.15), palette::PAPER, place);
    canvas.fill_path(&disc(1.0), palette::LINK, place);
    let mut colour = palette::PAPER;
    if dead_end {
        canvas.fill_path(&disc(0.82), palette::PAPER, place);
        colour = palette::LINK;
    }
    let pen = Pen::ink(1.9 * radius, Align::Centre).coloured(colour);
    canvas.text(&letter.to_ascii_uppercase().to_string(), (x, y), pen);
}
