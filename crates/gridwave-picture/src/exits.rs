//! The marks of exits. Exit cells that touch form one exit, and get one mark.

use gridwave::{Cell, Exit};
use gridwave_formats::{Result, memory};

use super::Picture;
use super::canvas::{Align, Canvas, Pen, Point, text_width};
use super::palette;

/// Where exits are drawn. This is empty on hexagons, where each exit cell gets its own mark.
pub struct ExitMarks {
    /// The middle cell of each exit, which gets the mark.
    pub middles: Vec<Cell>,
    /// The cells of the exits that are wider than one cell. They are painted under the mark.
    pub wide: Vec<Cell>,
}

impl ExitMarks {
    pub fn new(picture: &Picture) -> Result<Self> {
        let exits = match picture.moves.hex_layout() {
            None => picture.grid.group_exits(picture.exits)?,
            Some(_) => Vec::new(),
        };
        let wide = exits
            .iter()
            .map(Exit::cells)
            .filter(|cells| cells.len() > 1);
        Ok(Self {
            middles: memory::collect(exits.iter().map(Exit::cell))?,
            wide: memory::collect(wide.flatten().copied())?,
        })
    }
}

/// The mark of an exit, with its number in place of the arrow.
pub fn draw_numbered(canvas: &mut Canvas, number: usize, (x, y): Point, radius: f32) {
    let (text, size) = (number.to_string(), 2.0 * radius);
    let half_width = (text_width(&text, size) / 2.0 + 3.0).max(radius);
    for (rim, colour) in [(2.0, palette::PAPER), (0.0, palette::EXIT)] {
        let span = |at: f32, half: f32| (at - half - rim) as usize..(at + half + rim) as usize;
        canvas.fill(span(x, half_width), span(y, radius), colour);
    }
    let pen = Pen::ink(size, Align::Centre).coloured(palette::PAPER);
    canvas.text(&text, (x, y), pen);
}
