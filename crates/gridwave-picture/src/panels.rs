//! The panels of a picture: one for each layer of a stack, at each stage of a wave.

use std::ops::Range;

use gridwave::{Cell, Grid};
use gridwave_formats::counted;

use super::canvas::one_line;
use super::{Picture, Subject};

/// Up to this many panels, none is left out.
pub const MOST_PANELS: usize = 24;
/// Once some must go, fewer and larger panels show more.
const SAMPLED_PANELS: usize = 12;

pub struct Panels<'a> {
    picture: &'a Picture<'a>,
    /// The stages and layers that are shown, in rising order. A stage is a number of breaks or jumps.
    pub stages: Vec<usize>,
    layers: Vec<usize>,
}

impl<'a> Panels<'a> {
    /// There are at most `room` panels, and at least one.
    pub fn new(picture: &'a Picture<'a>, room: usize) -> Self {
        let room = room.clamp(1, MOST_PANELS);
        let stages = sample(0..picture.stages(), room, []);
        let (grid, room) = (picture.grid, room / stages.len());
        let layers = if let Some(layer) = picture.only_layer {
            vec![layer]
        } else if grid.layers() <= room {
            (0..grid.layers()).collect()
        } else {
            sample(busy_layers(picture), room, notable_layers(picture))
        };
        Self {
            picture,
            stages,
            layers,
        }
    }

    pub fn count(&self) -> usize {
        self.stages.len() * self.layers.len()
    }

    /// The panel that shows a cell at a stage, and the cell's row and column in it.
    pub fn find(&self, stage: usize, cell: Cell) -> Option<(usize, Cell)> {
        let (layer, row, col) = self.picture.grid.position(cell);
        let stage = self.stages.binary_search(&stage).ok()?;
        let layer = self.layers.binary_search(&layer).ok()?;
        Some((stage * self.layers.len() + layer, (row, col)))
    }

    /// As [`find`](Self::find), at every stage.
    pub fn find_all(&self, cell: Cell) -> impl Iterator<Item = (usize, Cell)> {
        (self.stages.iter()).filter_map(move |&stage| self.find(stage, cell))
    }

    /// The columns and rows in which `zoom` is largest. With both, each row is a stage of all layers.
    pub fn arrange(&self, zoom: impl Fn(usize, usize) -> f64) -> (usize, usize) {
        let count = self.count();
        let choices = match (self.stages.len(), self.layers.len()) {
            (2.., layers @ 2..) => layers..=layers,
            _ => 1..=count,
        };
        let tables = choices.map(|columns| (columns, count.div_ceil(columns)));
        // Empty places look like missing panels, so they must earn a clearly larger zoom.
        let worth = |&(columns, rows): &(usize, usize)| {
            zoom(columns, rows) * count as f64 / (columns * rows) as f64
        };
        (tables.max_by(|a, b| worth(a).total_cmp(&worth(b)))).unwrap_or((1, 1))
    }

    fn heading(&self, stage: usize, layer: usize) -> String {
        let layer = match self.picture.floors.get(layer) {
            // A page has its own headings.
            _ if self.picture.only_layer.is_some() => None,
            Some(floor) => Some(format!("{} (layer {layer})", one_line(&floor.name, 24))),
            None => (self.picture.grid.is_stack()).then(|| format!("layer {layer}")),
        };
        let stage = match self.picture.subject {
            Subject::Wave(wave) if wave.stages.len() > 1 => {
                Some(counted(stage, if wave.jumps { "jump" } else { "break" }))
            }
            _ => None,
        };
        let parts: Vec<_> = layer.into_iter().chain(stage).collect();
        parts.join(", ")
    }

    /// The one panel of a flat map has an empty heading.
    pub fn headings(&self) -> impl Iterator<Item = String> {
        let row = move |&stage| {
            self.layers
                .iter()
                .map(move |&layer| self.heading(stage, layer))
        };
        self.stages.iter().flat_map(row)
    }

    /// Says what is left out, if anything is.
    pub fn omissions(&self) -> Option<String> {
        let all = self.picture.stages() * self.picture.grid.layers();
        let noun = match self.picture.stages() {
            1 => "layers",
            _ => "panels",
        };
        (self.count() < all && self.picture.only_layer.is_none())
            .then(|| format!("{} of {all} {noun}", self.count()))
    }
}

/// Evenly spaced numbers from a range. Each notable one, while half are left, replaces its nearest.
fn sample(
    range: Range<usize>,
    room: usize,
    notable: impl IntoIterator<Item = usize>,
) -> Vec<usize> {
    if range.len() <= room {
        return range.collect();
    }
    let count = room.min(SAMPLED_PANELS);
    let evenly = |place: usize| range.start + place * (range.len() - 1) / (count - 1).max(1);
    let (mut spare, mut chosen): (Vec<_>, _) = ((0..count).map(evenly).collect(), Vec::new());
    for number in notable {
        if chosen.len() == (count / 2).max(count.min(2)) {
            break;
        }
        if range.contains(&number) && !chosen.contains(&number) {
            let nearest = (0..spare.len()).min_by_key(|&place| spare[place].abs_diff(number));
            spare.remove(nearest.unwrap_or(0));
            chosen.push(number);
        }
    }
    chosen.append(&mut spare);
    chosen.sort_unstable();
    chosen
}

/// The layers of the marks, and then of the ends of the route's links.
fn notable_layers(picture: &Picture) -> impl Iterator<Item = usize> {
    let (route, grid) = (picture.route, picture.grid);
    let ends = picture
        .start_cell()
        .into_iter()
        .chain(route.last().copied());
    let places = [picture.sources, picture.fires, picture.goals, picture.exits];
    let landings = picture.links_taken.iter().map(|&step| route[step + 1]);
    (ends
        .chain(places.into_iter().flatten().copied())
        .chain(landings))
    .map(|cell| grid.position(cell).0)
}

/// The layers that a route spans. Without one, those that hold the marks and the shape of the map.
fn busy_layers(picture: &Picture) -> Range<usize> {
    let grid = picture.grid;
    let span = |layers: &mut dyn Iterator<Item = usize>| {
        let spans = layers.map(|layer| layer..layer + 1);
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    };
    let route = picture.route.iter().map(|&cell| grid.position(cell).0);
    let mut shaped = (0..grid.layers()).filter(|&layer| has_shape(grid, layer));
    let busy = match picture.subject {
        Subject::Map | Subject::Wave(_) if !picture.route.is_empty() => {
            span(&mut route.chain(notable_layers(picture)))
        }
        Subject::Map if !grid.has_costs() => {
            let ends = [shaped.next(), shaped.next_back()];
            span(&mut ends.into_iter().flatten().chain(notable_layers(picture)))
        }
        _ => None,
    };
    busy.unwrap_or(0..grid.layers())
}

/// Whether a layer has both walls and open cells.
fn has_shape(grid: &Grid, layer: usize) -> bool {
    let mut rows = layer * grid.layer_rows()..(layer + 1) * grid.layer_rows();
    let first = grid.is_open((rows.start, 0));
    rows.any(|row| (0..grid.cols()).any(|col| grid.is_open((row, col)) != first))
}
