//! The legend below a map: a bar for the scale, and a key to everything else that is on the map.

use tiny_skia::Transform;

use super::Subject;
use super::canvas::{Align, Canvas, Pen, Point, text_width};
use super::marks::{Line, Mark, MarkedCells, is_jump, polygon};
use super::palette::{self, Rgb};
use super::scale::{Scale, number};
use super::scene::{Cover, Scene};

pub const TEXT: f32 = 21.0;
const KEY_LINE: f32 = 30.0;
const SYMBOL: f32 = 30.0;
const GAP: f32 = 18.0;
const BAR_TOP: f32 = 28.0;
const BAR_BOTTOM: f32 = 46.0;
const BAR_SECTION: f32 = 82.0;
const LONGEST_BAR: f32 = 720.0;
const WIDEST_BAND: f32 = 90.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    Mark(Mark),
    Route,
    Jump,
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
            Self::Route | Self::Jump => palette::ROUTE,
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
pub fn key(scene: &Scene, places: &MarkedCells) -> Vec<(Symbol, String)> {
    let census = &scene.census;
    let mut entries = Vec::new();
    let mut add = |symbol, count: usize, label: &str| {
        if count > 0 {
            entries.push((symbol, label.replace("{}", &count.to_string())));
        }
    };
    if let Subject::Slack { .. } = scene.picture.subject {
        let safe = census.non_negative + census.never_burns;
        if census.non_negative > 0 {
            add(Symbol::Safe, safe, "{} safe");
            add(
                Symbol::NeverBurns,
                census.never_burns,
                "{} of them at any delay",
            );
        } else {
            add(Symbol::NeverBurns, safe, "{} safe at any delay");
        }
        add(Symbol::Trapped, census.negative, "{} trapped");
        add(Symbol::CutOff, census.cut_off, "{} sealed in");
    } else if scene.picture.reachable.is_some() {
        add(Symbol::PastLimit, census.past_limit, "past the limit");
        add(Symbol::CutOff, census.cut_off, "sealed off");
    } else {
        add(Symbol::CutOff, census.cut_off, "unreached");
    }
    let groups: Vec<_> = places.groups().collect();
    for &(mark, cells) in groups.iter().rev() {
        add(Symbol::Mark(mark), cells.len(), mark.name());
    }
    let moves = places.walked.windows(2);
    let jumps = moves
        .clone()
        .filter(|step| is_jump(step[0], step[1]))
        .count();
    add(Symbol::Route, moves.len() - jumps, "route");
    add(Symbol::Jump, jumps, "jump");
    for (cover, label) in [
        (Cover::Wall, "wall"),
        (Cover::Solid, "solid or no data"),
        (Cover::Margin, "too near a wall"),
    ] {
        add(Symbol::Cover(cover), census.covers[cover as usize], label);
    }
    entries
}

/// The casing and core of a route's line. Blue would be lost on a blue scale.
pub fn line_colours(scene: &Scene) -> [Rgb; 2] {
    match scene.picture.subject {
        Subject::Field(_) | Subject::Slack { .. } => [palette::INK, palette::PAPER],
        Subject::Map | Subject::Escape { .. } => [palette::PAPER, palette::ROUTE],
    }
}

/// A legend laid out within a width. Its points are relative to its top left corner.
pub struct Legend {
    band_width: f32,
    entries: Vec<(Symbol, String, Point)>,
    pub width: f32,
    pub height: f32,
}

impl Legend {
    pub fn new(scene: &Scene, places: &MarkedCells, width: f32) -> Self {
        let bands = scene.scale.as_ref().map_or(1, |scale| scale.colours.len());
        let band_width = (width.min(LONGEST_BAR) / bands as f32)
            .min(WIDEST_BAND)
            .floor();
        let mut height = match (&scene.scale, &scene.picture.subject) {
            (Some(_), _) => BAR_SECTION,
            // With no fire there is no bar, but the clock still needs its line.
            (None, Subject::Escape { .. }) => KEY_LINE,
            (None, _) => 0.0,
        };
        let mut x = f32::INFINITY;
        let mut entries = Vec::new();
        for (symbol, label) in key(scene, places) {
            let length = SYMBOL + text_width(&label, TEXT);
            if x + length > width {
                (x, height) = (0.0, height + KEY_LINE);
            }
            entries.push((symbol, label, (x, height - KEY_LINE / 2.0)));
            x += (length + GAP).round();
        }
        Self {
            band_width,
            entries,
            width,
            height,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, scene: &Scene, (left, top): Point) {
        let pen = Pen {
            size: TEXT,
            colour: palette::INK,
            align: Align::Left,
        };
        if let Some(scale) = &scene.scale {
            canvas.text(&scene.caption(), (left, top + 8.0), pen);
            self.draw_bar(canvas, scale, (left, top));
        }
        for (symbol, label, (x, y)) in &self.entries {
            draw_symbol(
                canvas,
                *symbol,
                (left + x + 10.0, top + y),
                line_colours(scene),
            );
            canvas.text(label, (left + x + SYMBOL - 2.0, top + y), pen);
        }
    }

    /// Points at a value on the bar.
    pub fn draw_pointer(&self, canvas: &mut Canvas, scale: &Scale, value: f64, (left, top): Point) {
        let x = left + (scale.position(value) * self.band_width).round();
        let pointer = polygon([(-6.0, -7.0), (6.0, -7.0), (0.0, 4.0)]);
        canvas.fill_path(
            &pointer,
            palette::INK,
            Transform::from_translate(x, top + BAR_TOP),
        );
    }

    fn draw_bar(&self, canvas: &mut Canvas, scale: &Scale, (left, top): Point) {
        let x_of = |edge: usize| (left + edge as f32 * self.band_width) as usize;
        let (bar_top, bar_bottom) = ((top + BAR_TOP) as usize, (top + BAR_BOTTOM) as usize);
        for (band, &colour) in scale.colours.iter().enumerate() {
            canvas.fill(x_of(band)..x_of(band + 1), bar_top..bar_bottom, colour);
        }
        let pen = Pen {
            size: TEXT - 2.0,
            colour: palette::INK,
            align: Align::Centre,
        };
        let width_of = |edge: f64| text_width(&number(edge), pen.size);
        let widest = scale
            .edges
            .iter()
            .map(|&edge| width_of(edge))
            .fold(0.0, f32::max);
        let stride = [1, 2, 5]
            .into_iter()
            .find(|&bands| bands as f32 * self.band_width > widest + 12.0);
        for (index, edge) in scale.labelled(stride.unwrap_or(10)) {
            let x = x_of(index);
            canvas.fill(x..x + 1, bar_bottom..bar_bottom + 5, palette::MUTED);
            let half = width_of(edge) / 2.0 + 2.0;
            let on_canvas = (x as f32).min(canvas.size().0 as f32 - half).max(half);
            canvas.text(&number(edge), (on_canvas, top + BAR_BOTTOM + 16.0), pen);
        }
    }
}

fn draw_symbol(canvas: &mut Canvas, symbol: Symbol, (x, y): Point, line_colours: [Rgb; 2]) {
    match symbol {
        Symbol::Mark(mark) => mark.draw(canvas, (x, y), 9.5),
        Symbol::Route | Symbol::Jump => {
            let mut line = Line::from((x - 9.0, y));
            line.extend((x + 10.0, y), symbol == Symbol::Jump);
            line.draw(canvas, 3.5, line_colours);
        }
        _ => {
            let (xs, ys) = (
                x as usize - 10..x as usize + 10,
                y as usize - 8..y as usize + 8,
            );
            canvas.fill(xs.clone(), ys.clone(), symbol.colour());
            if symbol == Symbol::CutOff {
                canvas.hatch(xs, ys);
            }
        }
    }
}
