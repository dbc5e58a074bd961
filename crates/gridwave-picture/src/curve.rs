//! The chart of how many people are still inside.

use gridwave_formats::Result;
use tiny_skia::Transform;

use super::canvas::{Align, Canvas, Pen, text_width};
use super::figure::{TITLE, wrap};
use super::marks::polyline;
use super::numbers::{grouped, round_step, tidy};
use super::palette::{self, Rgb, mix};
use super::{encode, legend};

/// The plot's size, and the room around it, in pixels.
const WIDTH: usize = 820;
const HEIGHT: usize = 340;
const LEFT: usize = 96;
const RIGHT: usize = 40;
const BELOW: usize = 76;
const TICK: f32 = 18.0;

/// The people who are inside from one time until the next count.
#[derive(Clone, Copy)]
pub struct Count {
    pub time: f64,
    pub inside: usize,
    /// How many of them are trapped.
    pub trapped: usize,
}

pub struct Curve<'a> {
    /// These are in order of time, from 0.
    pub counts: &'a [Count],
    pub title: &'a str,
    pub unit: &'a str,
}

/// An axis from 0 to a round number.
struct Axis {
    step: f64,
    steps: usize,
}

impl Axis {
    fn reaching(most: f64, least_step: f64) -> Self {
        let step = round_step((most / 9.0).max(least_step));
        let steps = ((most / step).ceil() as usize).max(1);
        Self { step, steps }
    }

    fn end(&self) -> f64 {
        self.step * self.steps as f64
    }

    /// Each tick's label, and its place among so many pixels.
    fn ticks(&self, pixels: usize) -> impl Iterator<Item = (String, usize)> {
        let label = |tick: usize| grouped(tidy(tick as f64 * self.step));
        (0..=self.steps).map(move |tick| (label(tick), tick * pixels / self.steps))
    }
}

impl Curve<'_> {
    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let title = wrap(self.title, (LEFT + WIDTH - 24) as f32);
        let bottom = 62 + 30 * title.len() + HEIGHT;
        let mut canvas = Canvas::new(LEFT + WIDTH + RIGHT, bottom + BELOW)?;
        for (line, text) in title.iter().enumerate() {
            let at = (24.0, 30.0 + 30.0 * line as f32);
            canvas.text(text, at, Pen::ink(TITLE, Align::Left));
        }
        let (first, last) = (self.counts.first(), self.counts.last());
        let times = Axis::reaching(last.map_or(0.0, |count| count.time), 0.1);
        let people = Axis::reaching(first.map_or(0.0, |count| count.inside as f64), 1.0);
        self.draw_axes(&mut canvas, bottom, &times, &people);

        let mut key_at = 24.0;
        let mut plot = |name: &str, colour, people_in: fn(&Count) -> usize| {
            let height = |column: usize| {
                let time = times.end() * column as f64 / WIDTH as f64;
                let passed =
                    &self.counts[..self.counts.partition_point(|count| count.time <= time)];
                passed.last().map_or(0, people_in) as f64 / people.end() * HEIGHT as f64
            };
            draw_area(&mut canvas, bottom, colour, &height);
            let (x, y) = (key_at as usize, bottom - HEIGHT - 30);
            canvas.fill(x..x + 20, y - 2..y + 2, colour);
            canvas.text(
                name,
                (key_at + 28.0, y as f32),
                Pen::ink(legend::TEXT, Align::Left),
            );
            key_at += text_width(name, legend::TEXT) + 52.0;
        };
        plot("People still inside", palette::ROUTE, |count| count.inside);
        if last.is_some_and(|count| count.trapped > 0) {
            plot("of whom trapped", palette::FLAME, |count| count.trapped);
        }
        encode::png(&canvas)
    }

    fn draw_axes(&self, canvas: &mut Canvas, bottom: usize, times: &Axis, people: &Axis) {
        let pen = |align| Pen::ink(TICK, align).coloured(palette::MUTED);
        for (label, up) in people.ticks(HEIGHT) {
            let y = bottom - up;
            canvas.fill(LEFT - 5..LEFT + WIDTH, y..y + 1, palette::CUT_OFF);
            canvas.text(&label, (LEFT as f32 - 10.0, y as f32), pen(Align::Right));
        }
        canvas.fill(LEFT..LEFT + WIDTH + 1, bottom..bottom + 1, palette::MUTED);
        for (label, along) in times.ticks(WIDTH) {
            let x = LEFT + along;
            canvas.fill(x..x + 1, bottom..bottom + 6, palette::MUTED);
            canvas.text(&label, (x as f32, bottom as f32 + 20.0), pen(Align::Centre));
        }
        let middle = ((LEFT + WIDTH / 2) as f32, bottom as f32 + 50.0);
        let caption = format!("Time ({})", super::canvas::one_line(self.unit, 40));
        canvas.text(&caption, middle, Pen::ink(legend::TEXT, Align::Centre));
    }
}

/// A line that is so many pixels high in each column, and a tint beneath it.
fn draw_area(canvas: &mut Canvas, bottom: usize, colour: Rgb, height: &dyn Fn(usize) -> f64) {
    let tint = mix(palette::PAPER, colour, 44);
    for column in (0..WIDTH).filter(|&column| height(column) >= 1.0) {
        let x = LEFT + column;
        canvas.fill(x..x + 1, bottom - height(column) as usize..bottom, tint);
    }
    let point = |column| {
        (
            (LEFT + column) as f32,
            bottom as f32 - height(column) as f32,
        )
    };
    if let Some(line) = polyline((0..=WIDTH).map(point)).finish() {
        canvas.stroke(&line, colour, 2.5, None, Transform::identity());
    }
}
