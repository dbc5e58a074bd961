//! The legend below a map: a bar for the scale, and a key to everything else that is on the map.

use tiny_skia::Transform;

use super::canvas::{Align, Canvas, Pen, Point, text_width, widest};
use super::ground::middle;
use super::key::{self, Symbol};
use super::line::Line;
use super::links::draw_badge;
use super::marks::polygon;
use super::numbers::grouped;
use super::overlay::rules::{draw_arrow, draw_fence, draw_outline};
use super::palette::{self, Rgb};
use super::places::Places;
use super::scale::Scale;
use super::scale_bar::ScaleBar;
use super::scene::Scene;
use super::steps::StepKind;

pub const TEXT: f32 = 21.0;
const LABEL: f32 = 19.0;
const KEY_LINE: f32 = 30.0;
const SYMBOL: f32 = 30.0;
const GAP: f32 = 18.0;
const BAR_TOP: f32 = 28.0;
const BAR_BOTTOM: f32 = 46.0;
const BAR_SECTION: f32 = 82.0;
const LONGEST_BAR: f32 = 720.0;
const WIDEST_BAND: f32 = 90.0;

/// What stands in the lines below the bar.
enum Item {
    Entry(Symbol, String),
    Note(String),
    ScaleBar(ScaleBar),
}

impl Item {
    fn width(&self) -> f32 {
        match self {
            Self::Entry(_, label) => SYMBOL + text_width(label, TEXT),
            Self::Note(note) => text_width(note, TEXT),
            Self::ScaleBar(bar) => bar.width(),
        }
    }
}

/// A legend laid out within a width. Its points are relative to its top left corner.
pub struct Legend {
    band_width: f32,
    items: Vec<(Item, Point)>,
    pub corner: Point,
    pub width: f32,
    pub height: f32,
}

impl Legend {
    /// With `has_clock`, the right of the first line is left free for the clock.
    pub fn new(scene: &Scene, places: &Places, corner: Point, width: f32, has_clock: bool) -> Self {
        let mut height = match scene.scale {
            Some(_) => BAR_SECTION,
            None if has_clock => KEY_LINE,
            None => 0.0,
        };
        let entries = key::entries(scene, places).into_iter();
        let all = (entries.map(|(symbol, label)| Item::Entry(symbol, label)))
            .chain(scene.panels.omissions().map(Item::Note))
            .chain(ScaleBar::new(scene.picture, scene.view).map(Item::ScaleBar));
        let (mut x, mut items) = (f32::INFINITY, Vec::new());
        for item in all {
            let length = item.width();
            if x + length > width {
                (x, height) = (0.0, height + KEY_LINE);
            }
            if let Item::ScaleBar(_) = item {
                x = (width - length).max(0.0).round();
            }
            items.push((item, (x, height - KEY_LINE / 2.0)));
            x += (length + GAP).round();
        }
        let scale = scene.scale.as_ref();
        Self {
            band_width: scale.map_or(0.0, |scale| band_width(scale, width)),
            items,
            corner,
            width,
            height,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, scene: &Scene) {
        let (left, top) = self.corner;
        let pen = Pen::ink(TEXT, Align::Left);
        if let Some(scale) = &scene.scale {
            canvas.text(&key::caption(scene.picture), (left, top + 8.0), pen);
            self.draw_bar(canvas, scale, (left, top));
        }
        for (item, (x, y)) in &self.items {
            let (x, y) = (left + x, top + y);
            match item {
                Item::Entry(symbol, label) => {
                    draw_symbol(canvas, *symbol, (x + 10.0, y), key::line_colours(scene));
                    canvas.text(label, (x + SYMBOL - 2.0, y), pen);
                }
                Item::Note(note) => canvas.text(note, (x, y), pen.coloured(palette::MUTED)),
                Item::ScaleBar(bar) => bar.draw(canvas, (x, y)),
            }
        }
    }

    /// Points at a value on the bar.
    pub fn draw_pointer(&self, canvas: &mut Canvas, scale: &Scale, value: f64) {
        let (left, top) = self.corner;
        let x = left + (scale.position(value) * self.band_width).round();
        let pointer = polygon([(-6.0, -7.0), (6.0, -7.0), (0.0, 4.0)]);
        let tip = Transform::from_translate(x, top + BAR_TOP);
        canvas.fill_path(&pointer, palette::INK, tip);
    }

    fn draw_bar(&self, canvas: &mut Canvas, scale: &Scale, (left, top): Point) {
        let x_of = |edge: usize| (left + edge as f32 * self.band_width) as usize;
        let (bar_top, bar_bottom) = ((top + BAR_TOP) as usize, (top + BAR_BOTTOM) as usize);
        for (band, &colour) in scale.colours.iter().enumerate() {
            canvas.fill(x_of(band)..x_of(band + 1), bar_top..bar_bottom, colour);
        }
        // An unbounded band is drawn with a pointed end.
        for (edge, outward) in [(0, -1.0), (scale.colours.len(), 1.0)] {
            if scale.edges[edge].is_infinite() {
                let corners = [
                    (1.0, -10.0),
                    (-13.0, -10.0),
                    (0.0, 0.0),
                    (-13.0, 10.0),
                    (1.0, 10.0),
                ];
                let notch = polygon(corners.map(|(x, y)| (x * outward, y)));
                let tip = Transform::from_translate(x_of(edge) as f32, (bar_top + 9) as f32);
                canvas.fill_path(&notch, palette::PAPER, tip);
            }
        }
        let pen = Pen::ink(LABEL, Align::Centre);
        let width_of = |edge: f64| text_width(&grouped(edge), LABEL);
        let stride = [1, 2, 5]
            .into_iter()
            .find(|&bands| bands as f32 * self.band_width > label_room(scale));
        for (index, edge) in scale.labelled(stride.unwrap_or(10)) {
            let x = x_of(index);
            canvas.fill(x..x + 1, bar_bottom..bar_bottom + 5, palette::MUTED);
            let half = width_of(edge) / 2.0 + 2.0;
            let on_canvas = (x as f32).min(canvas.size().0 as f32 - half).max(half);
            canvas.text(&grouped(edge), (on_canvas, top + BAR_BOTTOM + 16.0), pen);
        }
    }
}

fn label_room(scale: &Scale) -> f32 {
    let finite = scale.edges.iter().filter(|edge| edge.is_finite());
    widest(finite.map(|&edge| grouped(edge)), LABEL) + 12.0
}

/// A reader can't work out the edges of uneven bands, so their bar grows until each has a label.
fn band_width(scale: &Scale, width: f32) -> f32 {
    let bands = scale.colours.len() as f32;
    let mut wanted = (LONGEST_BAR / bands).min(WIDEST_BAND);
    if scale.edges.last().is_some_and(|edge| edge.is_infinite()) {
        wanted = wanted.max(label_room(scale) + 1.0);
    }
    wanted.min(width / bands).floor()
}

fn draw_symbol(canvas: &mut Canvas, symbol: Symbol, (x, y): Point, line_colours: [Rgb; 2]) {
    let sample = |kind| {
        let mut line = Line::default();
        line.add((x - 9.0, y), (x + 10.0, y), kind);
        line
    };
    match symbol {
        Symbol::Mark(mark) => mark.draw(canvas, (x, y), 9.5),
        Symbol::Person(_) => canvas.dot((x, y), 6.0, symbol.colour()),
        Symbol::Badge { dead_end } => draw_badge(canvas, 'a', dead_end, (x, y), 9.0),
        Symbol::Route(kind) => sample(kind).draw(canvas, 3.5, line_colours),
        Symbol::Fence { is_shut } => {
            draw_fence(canvas, [(x - 9.0, y), (x + 10.0, y)], is_shut, 4.0)
        }
        Symbol::Heading => draw_arrow(canvas, (x, y), (1.0, 0.0), 8.0, symbol.colour()),
        Symbol::Outline => draw_outline(
            canvas,
            [(-9.0, -5.0), (9.0, -5.0), (9.0, 5.0), (-9.0, 5.0)].map(|(dx, dy)| (x + dx, y + dy)),
        ),
        Symbol::Shadow => sample(StepKind::Walk).draw_faintly(canvas, symbol.colour()),
        _ => {
            let xs = x as usize - 10..x as usize + 10;
            let ys = y as usize - 8..y as usize + 8;
            canvas.fill(xs.clone(), ys.clone(), symbol.colour());
            if symbol == Symbol::CutOff {
                canvas.hatch(xs, ys);
            } else if symbol == Symbol::EnteredWall {
                canvas.fill(middle(xs), middle(ys), palette::DISTANCE.at(0.3));
            }
        }
    }
}
