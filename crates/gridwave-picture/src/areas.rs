//! Areas, such as catchments: tints that tell neighbours apart, and where their names go.

use std::cmp::Reverse;

use gridwave::Cell;
use gridwave_formats::{Result, memory};

use super::block::{Block, Ground};
use super::canvas::{Align, Canvas, Pen, Point, text_width};
use super::palette::TINTS;
use super::view::View;

const NAME: f32 = 19.0;
const LINE: f32 = 16.0;
const MOST_NAMES: usize = 200;
/// Where a name may stand by its mark, the best place first.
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

/// Gives each area a tint that no neighbour has, if one is free. `blocks` holds every panel.
pub fn tint(blocks: &mut [Block], view: View) -> Result<()> {
    let borders = borders(blocks, view)?;
    let mut tints: Vec<(i32, u8)> = Vec::new();
    let tint_of = |tints: &[(i32, u8)], label: i32| {
        let place = tints.binary_search_by_key(&label, |&(label, _)| label);
        place.ok().map(|place| tints[place].1)
    };
    for touching in borders.chunk_by(|a, b| a[0] == b[0]) {
        let mut uses = [0; TINTS];
        for tint in touching.iter().filter_map(|pair| tint_of(&tints, pair[1])) {
            uses[usize::from(tint)] += 1;
        }
        // Starting one further each time spreads the tints, so that few areas share one.
        let turn = (0..TINTS).map(|offset| (tints.len() + offset) % TINTS);
        let tint = turn.min_by_key(|&tint| uses[tint]).unwrap_or(0);
        memory::push(&mut tints, (touching[0][0], tint as u8))?;
    }
    for block in blocks {
        if let Ground::Area { label, tint } = &mut block.ground {
            *tint = tint_of(&tints, *label).unwrap_or(0);
        }
    }
    Ok(())
}

/// The pairs of areas that touch, sorted and with the higher label first. Each touches itself.
fn borders(blocks: &[Block], view: View) -> Result<Vec<[i32; 2]>> {
    let (width, mut pairs) = (view.x.blocks(), Vec::new());
    for panel in blocks.chunks(view.blocks()) {
        for (index, block) in panel.iter().enumerate() {
            let Some(label) = block.area() else { continue };
            let col = index % width;
            let below = index + width - col.min(1)..index + width + 1 + (width - 1 - col).min(1);
            for other in (index..index + 1 + (width - 1 - col).min(1)).chain(below) {
                if let Some(other) = panel.get(other).and_then(Block::area) {
                    let pair = [label.max(other), label.min(other)];
                    if !pairs[pairs.len().saturating_sub(3)..].contains(&pair) {
                        memory::push(&mut pairs, pair)?;
                    }
                }
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

/// The block of an area that is farthest from its edge.
#[derive(Clone, Copy)]
pub struct Heart {
    pub label: i32,
    pub block: (usize, usize),
    depth: u16,
}

/// The heart of each area of one panel, the deepest first.
pub fn hearts(blocks: &[Block], view: View) -> Result<Vec<Heart>> {
    let (width, mut depths) = (view.x.blocks(), memory::zeroed::<u16>(blocks.len())?);
    // One pass from each corner finds the steps to the nearest block of another kind.
    for backward in [false, true] {
        let turned = |index: usize| {
            if backward {
                blocks.len() - 1 - index
            } else {
                index
            }
        };
        for index in 0..blocks.len() {
            let here = turned(index);
            let before = [(index % width > 0, 1), (index >= width, width)].map(|(exists, step)| {
                let other = exists.then(|| turned(index - step));
                let inside = other.filter(|&other| blocks[other].area() == blocks[here].area());
                inside.map_or(0, |other| depths[other])
            });
            let depth = before[0].min(before[1]).saturating_add(1);
            depths[here] = if backward {
                depths[here].min(depth)
            } else {
                depth
            };
        }
    }
    let mut hearts: Vec<Heart> = Vec::new();
    for (index, (block, &depth)) in blocks.iter().zip(&depths).enumerate() {
        let Some(label) = block.area() else { continue };
        let block = (index / width, index % width);
        let heart = Heart {
            label,
            block,
            depth,
        };
        match hearts.last_mut() {
            Some(last) if last.label == label && last.depth >= depth => {}
            Some(last) if last.label == label => *last = heart,
            _ => memory::push(&mut hearts, heart)?,
        }
    }
    hearts.sort_unstable_by_key(|heart| (heart.label, Reverse(heart.depth), heart.block));
    hearts.dedup_by_key(|heart| heart.label);
    hearts.sort_unstable_by_key(|heart| (Reverse(heart.depth), heart.label));
    hearts.truncate(MOST_NAMES);
    Ok(hearts)
}

impl Heart {
    pub fn cell(self, View { x, y, .. }: View) -> Cell {
        (
            y.cells_of(self.block.0).start,
            x.cells_of(self.block.1).start,
        )
    }
}

/// Writes names within a panel, clear of each other and of its marks.
pub struct Namer {
    /// Each box is its centre, and half its width and height.
    panel: (Point, Point),
    taken: Vec<(Point, Point)>,
    radius: f32,
}

impl Namer {
    pub fn new((left, top): Point, view: View, marks: &[Point], radius: f32) -> Self {
        let half = (view.x.pixels as f32 / 2.0, view.y.pixels as f32 / 2.0);
        Self {
            panel: ((left + half.0, top + half.1), half),
            taken: marks.iter().map(|&at| (at, (radius, radius))).collect(),
            radius,
        }
    }

    /// A name goes beside its area's only source, or else at its heart, on one line or on two. If
    /// no such place is free, it is left out.
    pub fn write(&mut self, canvas: &mut Canvas, name: &str, source: Option<Point>, heart: Point) {
        let spaces = name.match_indices(' ').map(|(at, _)| at);
        let middle = spaces.min_by_key(|at| at.abs_diff(name.len() / 2));
        let halves = middle.map(|at| vec![&name[..at], &name[at + 1..]]);
        for lines in [vec![name]].into_iter().chain(halves) {
            let widths = lines.iter().map(|line| text_width(line, NAME));
            let half = (
                widths.fold(0.0, f32::max) / 2.0 + 2.0,
                LINE / 2.0 * lines.len() as f32,
            );
            if let Some((x, y)) = self.free_place(half, source, heart) {
                for (index, line) in lines.iter().enumerate() {
                    let y = y - half.1 + (index as f32 + 0.5) * LINE;
                    canvas.haloed_text(line, (x, y), Pen::ink(NAME, Align::Centre));
                }
                return self.taken.push(((x, y), half));
            }
        }
    }

    /// The best centre for a box of this half width and height.
    fn free_place(&self, half: Point, source: Option<Point>, heart: Point) -> Option<Point> {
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
        let places = source.into_iter().flat_map(around).chain([heart]);
        places
            .map(in_panel)
            .find(is_free)
            .filter(|_| half.0 <= room.0)
    }
}
