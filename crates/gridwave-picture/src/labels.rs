//! Where the names of areas go.

use gridwave::Cell;
use gridwave_formats::{Result, memory};

use super::block::Block;
use super::canvas::{Align, Canvas, Pen, Point, widest};
use super::palette::PAPER;
use super::view::View;

const NAME: f32 = 19.0;
const LINE: f32 = 16.0;
const MOST_NAMES: usize = 200;
/// The positions around a mark where its name may go, best first.
const SIDES: [Point; 8] = [
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, -1.0),
    (0.0, 1.0),
    (0.7, -1.0),
    (0.7, 1.0),
    (-0.7, -1.0),
    (-0.7, 1.0),
];

/// Where an area's name goes: the block that is farthest from the area's edge.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub label: i32,
    pub block: (usize, usize),
    depth: u16,
}

/// The anchor of each area of one panel. Those farthest from an edge come first.
pub fn anchors(blocks: &[Block], view: View) -> Result<Vec<Anchor>> {
    let (width, mut depths) = (view.x.blocks(), memory::zeroed::<u16>(blocks.len())?);
    depths.fill(u16::MAX);
    // A two-pass distance transform finds each block's steps to the edge of its area.
    for backward in [false, true] {
        let in_order = |index: usize| [index, blocks.len() - 1 - index][usize::from(backward)];
        for index in 0..blocks.len() {
            let here = in_order(index);
            let before = [(index % width > 0, 1), (index >= width, width)].map(|(exists, step)| {
                let other = exists.then(|| in_order(index - step));
                let inside = other.filter(|&other| blocks[other].area() == blocks[here].area());
                inside.map_or(0, |other| depths[other])
            });
            let depth = before[0].min(before[1]).saturating_add(1);
            depths[here] = depths[here].min(depth);
        }
    }
    let mut anchors: Vec<Anchor> = Vec::new();
    for (index, (block, &depth)) in blocks.iter().zip(&depths).enumerate() {
        let Some(label) = block.area() else { continue };
        let block = (index / width, index % width);
        let anchor = Anchor {
            label,
            block,
            depth,
        };
        match anchors.last_mut() {
            Some(last) if last.label == label && last.depth >= depth => {}
            Some(last) if last.label == label => *last = anchor,
            _ => memory::push(&mut anchors, anchor)?,
        }
    }
    sort(&mut anchors, |a| (a.label, -i32::from(a.depth), a.block));
    anchors.dedup_by_key(|anchor| anchor.label);
    sort(&mut anchors, |a| (-i32::from(a.depth), a.label, a.block));
    anchors.truncate(MOST_NAMES);
    Ok(anchors)
}

/// The key is a function pointer, so that the sort is compiled once for all orders.
pub fn sort(anchors: &mut [Anchor], key: fn(&Anchor) -> (i32, i32, Cell)) {
    anchors.sort_unstable_by_key(key);
}

/// Writes names within a panel, clear of each other and of its marks.
pub struct Labeller {
    /// Each box is its centre, and half its width and height.
    panel: (Point, Point),
    taken: Vec<(Point, Point)>,
    radius: f32,
    /// Whether names get a plain ground, as they need among walls.
    pub has_plates: bool,
}

impl Labeller {
    pub fn new((left, top): Point, view: View, marks: &[Point], radius: f32) -> Self {
        let half = (view.x.pixels as f32 / 2.0, view.y.pixels as f32 / 2.0);
        Self {
            panel: ((left + half.0, top + half.1), half),
            taken: marks.iter().map(|&at| (at, (radius, radius))).collect(),
            radius,
            has_plates: false,
        }
    }

    /// A name goes beside its area's only source, or else at its anchor, on one line or on two. If
    /// no such place is free, it is left out.
    pub fn write(&mut self, canvas: &mut Canvas, name: &str, source: Option<Point>, anchor: Point) {
        let spaces = name.match_indices(' ').map(|(at, _)| at);
        let middle = spaces.min_by_key(|at| at.abs_diff(name.len() / 2));
        let halves = middle.map(|at| vec![&name[..at], &name[at + 1..]]);
        for lines in [vec![name]].into_iter().chain(halves) {
            let width = widest(lines.iter(), NAME);
            let half = (width / 2.0 + 2.0, LINE / 2.0 * lines.len() as f32);
            if let Some((x, y)) = self.free_place(half, source, anchor) {
                if self.has_plates {
                    let span =
                        |at: f32, half: f32| (at - half - 1.0) as usize..(at + half + 1.0) as usize;
                    canvas.fill(span(x, half.0), span(y, half.1), PAPER);
                }
                for (index, line) in lines.iter().enumerate() {
                    let y = y - half.1 + (index as f32 + 0.5) * LINE;
                    canvas.haloed_text(line, (x, y), Pen::ink(NAME, Align::Centre));
                }
                return self.taken.push(((x, y), half));
            }
        }
    }

    /// The best centre for a box of this half width and height.
    fn free_place(&self, half: Point, source: Option<Point>, anchor: Point) -> Option<Point> {
        let (dx, dy) = (half.0 + self.radius + 1.0, half.1 + self.radius + 1.0);
        let around = |(x, y): Point| SIDES.map(|(right, down)| (x + right * dx, y + down * dy));
        let (middle, room) = self.panel;
        let within = |at: f32, middle: f32, slack: f32| at.min(middle + slack).max(middle - slack);
        let in_panel = |(x, y): Point| {
            (
                within(x, middle.0, room.0 - half.0),
                within(y, middle.1, room.1 - half.1),
            )
        };
        let is_free = |at: &Point| {
            self.taken.iter().all(|(other, size)| {
                (at.0 - other.0).abs() >= half.0 + size.0
                    || (at.1 - other.1).abs() >= half.1 + size.1
            })
        };
        let places = source.into_iter().flat_map(around).chain([anchor]);
        places
            .map(in_panel)
            .find(is_free)
            .filter(|_| half.0 <= room.0)
    }
}
