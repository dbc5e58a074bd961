//! Lays out and draws an image: the title, the map with its axes and marks, and the legend.

use std::ops::Range;

use gridwave::Cell;
use gridwave_io::Result;
use gridwave_io::progress::{CELLS_PER_POLL, poll};

use super::canvas::{Align, Canvas, Pen, Point, text_width};
use super::legend::{self, Legend};
use super::marks::{Line, Mark, MarkedCells, is_jump};
use super::palette::{self, mix};
use super::scale::{round_step, short_number};
use super::scene::{Ground, Scene};
use super::timeline::{Moment, Timeline, Walker};
use super::view::{Axis, View};
use super::{Picture, Subject};

const BANDS: usize = 18;
const MARGIN: f32 = 24.0;
const NARROWEST: f32 = 520.0;
const TITLE: f32 = 27.0;
const TITLE_LINES: usize = 3;
const AXIS_TEXT: f32 = 16.0;
/// Cells of this many pixels get grid lines, and their values written in them.
const RULED_CELL: f32 = 12.0;
const NUMBERED_CELL: f32 = 40.0;
/// More places of one kind than this are painted as cells, since marks would bury the map.
const MOST_MARKS: usize = 48;
/// A longer route is painted as cells too: stroking it anew for every frame would take minutes.
const LONGEST_LINE: usize = 20_000;

pub struct Figure<'a> {
    scene: Scene<'a>,
    legend: Legend,
    /// All that is the same at every moment.
    backdrop: Canvas,
    /// The top left corners of the map and the legend.
    map_at: Point,
    legend_at: Point,
}

impl<'a> Figure<'a> {
    pub fn new(picture: &'a Picture<'a>, view: View) -> Result<Self> {
        let timeline = Timeline::new(picture);
        let scene = Scene::new(picture, view, BANDS, timeline.end())?;
        let left = (MARGIN + 4.0 + text_width(&(view.y.cells - 1).to_string(), AXIS_TEXT)).round();
        let width = (view.x.pixels as f32).max(NARROWEST);
        let title = wrap(picture.title, width);
        let map_at = (left, MARGIN + title.len() as f32 * (TITLE + 3.0) + 20.0);
        let legend = Legend::new(&scene, &MarkedCells::new(picture, &timeline.last())?, width);
        let legend_at = (left, map_at.1 + view.y.pixels as f32 + 22.0);
        let height = legend_at.1 + legend.height + MARGIN / 2.0;

        let mut backdrop = Canvas::new((left + width + MARGIN + 4.0) as usize, height as usize)?;
        for (line, text) in title.iter().enumerate() {
            let pen = Pen {
                size: TITLE,
                colour: palette::INK,
                align: Align::Left,
            };
            backdrop.text(
                text,
                (left, MARGIN + 6.0 + line as f32 * (TITLE + 3.0)),
                pen,
            );
        }
        draw_axes(&mut backdrop, view, map_at);
        legend.draw(&mut backdrop, &scene, legend_at);
        Ok(Self {
            scene,
            legend,
            backdrop,
            map_at,
            legend_at,
        })
    }

    pub fn size(&self) -> (usize, usize) {
        self.backdrop.size()
    }

    pub fn draw(&self, moment: &Moment) -> Result<Canvas> {
        let places = MarkedCells::new(self.scene.picture, moment)?;
        let mut canvas = self.backdrop.try_clone()?;
        self.draw_ground(&mut canvas, moment);
        self.draw_places(&mut canvas, &places, moment)?;
        if let Subject::Escape { .. } = self.scene.picture.subject {
            self.draw_clock(&mut canvas, moment);
        } else if self.scene.view.cell_side() >= NUMBERED_CELL {
            self.draw_numbers(&mut canvas, moment);
        }
        Ok(canvas)
    }

    fn pixels_of(&self, row: usize, col: usize) -> (Range<usize>, Range<usize>) {
        let shift =
            |range: Range<usize>, by: f32| range.start + by as usize..range.end + by as usize;
        let View { x, y } = self.scene.view;
        (
            shift(x.pixels_of(col), self.map_at.0),
            shift(y.pixels_of(row), self.map_at.1),
        )
    }

    fn centre(&self, (row, col): Cell) -> Point {
        let View { x, y } = self.scene.view;
        (self.map_at.0 + x.centre(col), self.map_at.1 + y.centre(row))
    }

    fn draw_ground(&self, canvas: &mut Canvas, moment: &Moment) {
        let view = self.scene.view;
        let ruled = view.cell_side() >= RULED_CELL;
        for row in 0..view.y.blocks() {
            let mut col = 0;
            // Equal neighbours are painted at once, unless a grid line parts them.
            let blocks: Vec<_> = (0..view.x.blocks())
                .map(|col| self.scene.block(row, col, moment))
                .collect();
            for run in blocks.chunk_by(|a, b| !ruled && a == b) {
                let colour = self.scene.colour(run[0], moment);
                let (mut xs, mut ys) = self.pixels_of(row, col);
                col += run.len();
                xs.end = self.pixels_of(row, col - 1).0.end;
                if ruled && colour != palette::WALL {
                    canvas.fill(xs.clone(), ys.clone(), mix(colour, palette::WALL, 14));
                    (xs.end, ys.end) = (xs.end - 1, ys.end - 1);
                }
                canvas.fill(xs.clone(), ys.clone(), colour);
                if run[0].ground == Ground::CutOff && run[0].covers == [0; 3] {
                    canvas.hatch(xs, ys);
                }
            }
        }
    }

    fn draw_places(
        &self,
        canvas: &mut Canvas,
        places: &MarkedCells,
        moment: &Moment,
    ) -> Result<()> {
        let side = self.scene.view.cell_side();
        let radius = (side * 0.2).clamp(9.5, 13.0);
        let crowded = |cells: &[Cell]| cells.len() > MOST_MARKS && side < 2.0 * radius;

        let walker = self.draw_route(canvas, places, moment);
        for (mark, cells) in places.groups() {
            for (index, &cell) in cells.iter().enumerate() {
                if (index + 1) % CELLS_PER_POLL == 0 {
                    poll(self.scene.picture.progress, 0.0)?;
                }
                if crowded(cells) {
                    self.paint_cell(canvas, cell, mark);
                } else {
                    mark.draw(canvas, self.centre(cell), radius);
                }
            }
        }
        if let Some(point) = walker {
            Mark::Walker.draw(canvas, point, radius);
        }
        Ok(())
    }

    /// Returns where the walker is, if it is on its way.
    fn draw_route(
        &self,
        canvas: &mut Canvas,
        places: &MarkedCells,
        moment: &Moment,
    ) -> Option<Point> {
        let route = self.scene.picture.route;
        let walker = match moment.walker {
            Some(Walker::Running(moves)) => {
                let [from, to] = [0, 1]
                    .map(|ahead| self.centre(route[(moves as usize + ahead).min(route.len() - 1)]));
                let share = moves.fract() as f32;
                Some((
                    from.0 + (to.0 - from.0) * share,
                    from.1 + (to.1 - from.1) * share,
                ))
            }
            _ => None,
        };
        let colours @ [_, core] = legend::line_colours(&self.scene);
        if route.len() > LONGEST_LINE {
            for &cell in places.walked {
                let (xs, ys) = self.pixels_around(cell);
                canvas.fill(xs, ys, core);
            }
            return walker;
        }
        let mut line = Line::from(self.centre(*places.walked.first()?));
        for step in places.walked.windows(2) {
            line.extend(self.centre(step[1]), is_jump(step[0], step[1]));
        }
        if let Some(point) = walker {
            line.extend(point, false);
        }
        let width = (self.scene.view.cell_side() * 0.3).clamp(3.0, 5.5);
        line.draw(canvas, width, colours);
        walker
    }

    fn pixels_around(&self, (row, col): Cell) -> (Range<usize>, Range<usize>) {
        let View { x, y } = self.scene.view;
        self.pixels_of(y.block_of(row), x.block_of(col))
    }

    fn paint_cell(&self, canvas: &mut Canvas, cell: Cell, mark: Mark) {
        let (xs, ys) = self.pixels_around(cell);
        let visible = |range: Range<usize>| {
            if range.len() < 3 {
                range.start - 1..range.end + 1
            } else {
                range
            }
        };
        canvas.fill(visible(xs), visible(ys), mark.colour());
    }

    fn draw_numbers(&self, canvas: &mut Canvas, moment: &Moment) {
        let View { x, y } = self.scene.view;
        for (row, col) in (0..y.blocks()).flat_map(|row| (0..x.blocks()).map(move |col| (row, col)))
        {
            let block = self.scene.block(row, col, moment);
            let Ground::Value(value) = block.ground else {
                continue;
            };
            let text = short_number(self.scene.shown(value));
            let (xs, ys) = self.pixels_of(row, col);
            let size = (xs.len() as f32 * 0.3)
                .max(17.0)
                .min((xs.len() as f32 - 8.0) / text_width(&text, 1.0));
            let colour = palette::legible_on(self.scene.colour(block, moment));
            let corner = (xs.end as f32 - 5.0, ys.end as f32 - 5.0 - 0.26 * size);
            canvas.text(
                &text,
                corner,
                Pen {
                    size,
                    colour,
                    align: Align::Right,
                },
            );
        }
    }

    fn draw_clock(&self, canvas: &mut Canvas, moment: &Moment) {
        let state = match moment.walker {
            None => "",
            Some(Walker::Waiting) => "waiting, ",
            Some(Walker::Running(_)) => "running, ",
            Some(Walker::Out) => "at the exit, ",
            Some(Walker::Trapped) => "trapped, ",
            Some(Walker::Caught) => "caught, ",
        };
        let pen = Pen {
            size: legend::TEXT,
            colour: palette::INK,
            align: Align::Right,
        };
        let corner = (self.legend_at.0 + self.legend.width, self.legend_at.1 + 8.0);
        canvas.text(&format!("{state}time {}", moment.clock), corner, pen);
        if let Some(scale) = &self.scene.scale {
            self.legend
                .draw_pointer(canvas, scale, moment.time, self.legend_at);
        }
    }
}

/// A frame, with column numbers above it and row numbers to its left.
fn draw_axes(canvas: &mut Canvas, View { x, y }: View, (left, top): Point) {
    let (x0, y0) = (left as usize, top as usize);
    canvas.fill(
        x0 - 1..x0 + x.pixels + 1,
        y0 - 1..y0 + y.pixels + 1,
        palette::RULE,
    );
    let ticks = |axis: Axis, spacing: f32| {
        let step = round_step(f64::from(spacing / axis.pixels_per_cell()).max(1.0));
        (0..axis.cells)
            .step_by(step as usize)
            .map(move |cell| (cell.to_string(), axis.centre(cell)))
    };
    let pen = |align| Pen {
        size: AXIS_TEXT,
        colour: palette::MUTED,
        align,
    };
    for (label, at) in ticks(x, 70.0) {
        let tick = x0 + at as usize;
        canvas.fill(tick..tick + 1, y0 - 4..y0, palette::RULE);
        canvas.text(&label, (left + at, top - 12.0), pen(Align::Centre));
    }
    for (label, at) in ticks(y, 60.0) {
        let tick = y0 + at as usize;
        canvas.fill(x0 - 4..x0, tick..tick + 1, palette::RULE);
        canvas.text(&label, (left - 7.0, top + at), pen(Align::Right));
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
