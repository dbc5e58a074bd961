//! Lays out and draws an image: the title, the panels with their axes, and the legend.

use gridwave_formats::Result;

use super::axes::Axes;
use super::canvas::{Align, Canvas, Pen, Point, text_width};
use super::ground::Painter;
use super::legend::{self, Legend};
use super::overlay::Overlay;
use super::panels::{MOST_PANELS, Panels};
use super::places::Places;
use super::scene::{Detail, Scene};
use super::timeline::{Snapshot, Timeline, Walker};
use super::view::{Shape, View};
use super::{Picture, Subject};

const DETAIL: Detail = Detail {
    bands: 18,
    badge: 14.0,
};
const MARGIN: f32 = 24.0;
const NARROWEST: f32 = 520.0;
const TITLE: f32 = 27.0;
const TITLE_LINES: usize = 3;
const HEADING: f32 = 21.0;
/// The room above a panel for its ticks, and for its heading.
const TICK_ROOM: f32 = 20.0;
const HEADING_ROOM: f32 = 28.0;
const GUTTER: f32 = 22.0;

pub struct Figure<'a> {
    pub scene: Scene<'a>,
    painter: Painter,
    legend: Legend,
    /// The title, the axes and the legend, which are the same in every frame.
    backdrop: Canvas,
    /// The top left corners of the panels and the legend.
    corners: Vec<Point>,
    legend_at: Point,
    has_clock: bool,
}

/// The panels in columns and rows, and the view that they share.
fn arrange(picture: &Picture, panels: &Panels, animated: bool) -> ((usize, usize), View) {
    let shape = Shape::of(picture);
    let (across, down) = shape.extent;
    // Pages and screens have more room across than down.
    let table = panels
        .arrange(|columns, rows| (2.4 / (across * columns as f64)).min(1.0 / (down * rows as f64)));
    let sizes = match (animated, panels.count()) {
        (true, 1) => [900.0, 1100.0],
        (false, 1) => [1100.0, 1500.0],
        (true, _) => [1400.0, 1600.0],
        (false, _) => [1500.0, 2100.0],
    };
    (table, shape.for_image(table, sizes))
}

impl<'a> Figure<'a> {
    pub fn new(picture: &'a Picture<'a>, timeline: &Timeline, animated: bool) -> Result<Self> {
        let panels = Panels::new(picture, MOST_PANELS);
        let ((columns, rows), view) = arrange(picture, &panels, animated);
        let scene = Scene::new(picture, (panels, view), DETAIL, timeline.end())?;
        let axes = Axes::new(picture, view);

        let headings = scene
            .panels
            .headings()
            .map(|text| text_width(&text, HEADING));
        let heading = headings.fold(0.0, f32::max).ceil();
        let above = TICK_ROOM + if heading > 0.0 { HEADING_ROOM } else { 0.0 };
        let pitch = (
            (view.x.pixels as f32).max(heading) + GUTTER,
            above + view.y.pixels as f32 + GUTTER,
        );
        let left = (MARGIN + 4.0 + axes.indent).round();
        let width = (columns as f32 * pitch.0 - GUTTER).max(NARROWEST);
        let title = wrap(picture.title, width);
        let top = MARGIN + title.len() as f32 * (TITLE + 3.0);
        let corner = |index: usize| {
            let (column, row) = ((index % columns) as f32, (index / columns) as f32);
            (left + column * pitch.0, top + above + row * pitch.1)
        };

        let has_clock = animated || matches!(picture.subject, Subject::Escape { .. });
        let places = Places::new(picture, &scene.badges, &timeline.last())?;
        let legend = Legend::new(&scene, &places, width, has_clock);
        let legend_at = (left, top + rows as f32 * pitch.1);
        let height = legend_at.1 + legend.height + MARGIN / 2.0;
        let mut figure = Self {
            backdrop: Canvas::new((left + width + MARGIN + 4.0) as usize, height as usize)?,
            corners: (0..scene.panels.count()).map(corner).collect(),
            painter: Painter::new(view)?,
            scene,
            legend,
            legend_at,
            has_clock,
        };
        figure.draw_backdrop(&title, &axes);
        Ok(figure)
    }

    fn draw_backdrop(&mut self, title: &[String], axes: &Axes) {
        let (canvas, left) = (&mut self.backdrop, self.legend_at.0);
        for (line, text) in title.iter().enumerate() {
            let y = MARGIN + 6.0 + line as f32 * (TITLE + 3.0);
            canvas.text(text, (left, y), Pen::ink(TITLE, Align::Left));
        }
        for (heading, &(x, y)) in self.scene.panels.headings().zip(&self.corners) {
            let pen = Pen::ink(HEADING, Align::Left);
            canvas.text(&heading, (x, y - TICK_ROOM - HEADING / 2.0 - 2.0), pen);
            axes.draw(canvas, (x, y), x == left);
        }
        self.legend.draw(canvas, &self.scene, self.legend_at);
    }

    pub fn size(&self) -> (usize, usize) {
        self.backdrop.size()
    }

    pub fn draw(&self, snapshot: &Snapshot) -> Result<Canvas> {
        let mut canvas = self.backdrop.try_clone()?;
        for (panel, &corner) in self.corners.iter().enumerate() {
            (self.painter).paint(&mut canvas, &self.scene, (panel, corner), snapshot)?;
        }
        Overlay::new(&self.scene, &self.corners, snapshot)?.draw(&mut canvas)?;
        if self.has_clock {
            self.draw_clock(&mut canvas, snapshot);
        }
        Ok(canvas)
    }

    fn draw_clock(&self, canvas: &mut Canvas, snapshot: &Snapshot) {
        let state = match snapshot.walker {
            None => "",
            Some(Walker::Waiting) => "waiting, ",
            Some(Walker::Running(_)) => "running, ",
            Some(Walker::Out) => "at the exit, ",
            Some(Walker::Trapped) => "trapped, ",
            Some(Walker::Caught) => "caught, ",
        };
        let text = match self.scene.picture.subject {
            Subject::Escape { .. } => format!("{state}time {}", snapshot.clock),
            _ => format!("wave at {}", snapshot.clock),
        };
        let corner = (self.legend_at.0 + self.legend.width, self.legend_at.1 + 8.0);
        canvas.text(&text, corner, Pen::ink(legend::TEXT, Align::Right));
        if let Some(scale) = self
            .scene
            .scale
            .as_ref()
            .filter(|_| snapshot.time.is_finite())
        {
            self.legend
                .draw_pointer(canvas, scale, snapshot.time, self.legend_at);
        }
    }
}

/// Breaks a title into lines between words, and cuts short one that is far too long.
fn wrap(title: &str, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in title
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty())
    {
        let full = lines.len() == TITLE_LINES;
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}"), TITLE) <= width => {
                *line = format!("{line} {word}")
            }
            Some(line) if full => {
                line.push('…');
                break;
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
