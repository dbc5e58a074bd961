//! The panels of a picture: one for each layer of a stack, at each budget level of a wave.

use std::ops::Range;

use gridwave::{Cell, Grid};
use gridwave_formats::counted;

use super::canvas::one_line;
use super::{Picture, Subject};

/// Up to this many panels, none is left out.
pub const MOST_PANELS: usize = 24;
/// With more panels than that, only this many are shown, so that each is large enough to read.
const SAMPLED_PANELS: usize = 12;

/// A panel, and a row and column within it.
pub type Spot = (usize, Cell);

pub struct Panels<'a> {
    picture: &'a Picture<'a>,
    /// The budget levels and layers that are shown, in rising order. Level k allows k breaks or jumps.
    pub budget_levels: Vec<usize>,
    layers: Vec<usize>,
}

impl<'a> Panels<'a> {
    /// There are at most `room` panels, and at least one.
    pub fn new(picture: &'a Picture<'a>, room: usize) -> Self {
        let room = room.clamp(1, MOST_PANELS);
        let budget_levels = sample(0..picture.budget_levels(), room, []);
        let (grid, room) = (picture.grid, room / budget_levels.len());
        let layers = if let Some(layer) = picture.only_layer {
            vec![layer]
        } else if grid.layers() <= room {
            (0..grid.layers()).collect()
        } else {
            sample(busy_layers(picture), room, notable_layers(picture))
        };
        Self {
            picture,
            budget_levels,
            layers,
        }
    }

    pub fn count(&self) -> usize {
        self.budget_levels.len() * self.layers.len()
    }

    /// Where a cell is shown at a budget level.
    pub fn find(&self, level: usize, cell: Cell) -> Option<Spot> {
        let (layer, row, col) = self.picture.grid.position(cell);
        let level = self.budget_levels.binary_search(&level).ok()?;
        let layer = self.layers.binary_search(&layer).ok()?;
        Some((level * self.layers.len() + layer, (row, col)))
    }

    /// As [`find`](Self::find), at every budget level.
    pub fn find_all(&self, cell: Cell) -> impl Iterator<Item = Spot> {
        (self.budget_levels.iter()).filter_map(move |&level| self.find(level, cell))
    }

    /// The numbers of columns and rows that give the largest `zoom`. If there are several layers
    /// and several budget levels, each row shows all layers at one level.
    pub fn arrange(&self, zoom: impl Fn(usize, usize) -> f64) -> (usize, usize) {
        let count = self.count();
        let choices = match (self.budget_levels.len(), self.layers.len()) {
            (2.., layers @ 2..) => layers..=layers,
            _ => 1..=count,
        };
        let tables = choices.map(|columns| (columns, count.div_ceil(columns)));
        // Gaps in the last row look like missing panels, so they count against a layout.
        let worth = |&(columns, rows): &(usize, usize)| {
            zoom(columns, rows) * count as f64 / (columns * rows) as f64
        };
        (tables.max_by(|a, b| worth(a).total_cmp(&worth(b)))).unwrap_or((1, 1))
    }

    fn heading(&self, level: usize, layer: usize) -> String {
        let layer = match self.picture.floors.get(layer) {
            // The report that shows a single layer writes its own heading.
            _ if self.picture.only_layer.is_some() => None,
            Some(floor) => Some(format!("{} (layer {layer})", one_line(&floor.name, 24))),
            None => (self.picture.grid.is_stack()).then(|| format!("layer {layer}")),
        };
        let level = match self.picture.subject {
            Subject::Wave(wave) if wave.stages.len() > 1 => {
                Some(counted(level, if wave.jumps { "jump" } else { "break" }))
            }
            _ => None,
        };
        let parts: Vec<_> = layer.into_iter().chain(level).collect();
        parts.join(", ")
    }

    /// The one panel of a flat map has an empty heading.
    pub fn headings(&self) -> impl Iterator<Item = String> {
        let layers = &self.layers;
        let row = move |&level| layers.iter().map(move |&layer| self.heading(level, layer));
        self.budget_levels.iter().flat_map(row)
    }

    /// Says what is left out, if anything is.
    pub fn omissions(&self) -> Option<String> {
        let all = self.picture.budget_levels() * self.picture.grid.layers();
        let noun = match self.picture.budget_levels() {
            1 => "layers",
            _ => "panels",
        };
        (self.count() < all && self.picture.only_layer.is_none())
            .then(|| format!("{} of {all} {noun}", self.count()))
    }
}

/// Picks at most `room` evenly spaced numbers from a range, in rising order. Each `notable` number
/// then replaces the nearest pick, until half of them have been replaced.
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
    range.filter(|number| chosen.contains(number)).collect()
}

/// The layers of the marks, and then of the ends of the route's links.
fn notable_layers(picture: &Picture) -> impl Iterator<Item = usize> {
    let route = picture.route;
    let ends = [picture.start_cell(), route.last().copied()];
    let places = [picture.sources, picture.fires, picture.goals, picture.exits];
    let places = places.into_iter().flatten().copied();
    let landings = picture.links_taken.iter().map(|&step| route[step + 1]);
    let cells = ends.into_iter().flatten().chain(places).chain(landings);
    cells.map(|cell| picture.grid.position(cell).0)
}

/// The layers worth showing: those that the route and the marks span. A plain map without a route
/// also keeps those that have both walls and open cells.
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
