//! Pictures are decoded, and judged by their pixels.

mod animation;
mod scales;
mod stills;
mod text;

use std::io::Cursor;

use gridwave::{Cell, Grid};

use super::palette::{self, Rgb};

const INF: f64 = f64::INFINITY;

fn grid(rows: &[&str]) -> Grid {
    Grid::from_rows(rows).unwrap()
}

#[derive(Clone)]
struct Image {
    width: usize,
    pixels: Vec<Rgb>,
}

impl Image {
    fn from_png(bytes: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut data).unwrap().width as usize;
        Self {
            width,
            pixels: data.as_chunks().0.to_vec(),
        }
    }

    /// Every frame, as a viewer shows it.
    fn from_gif(bytes: &[u8]) -> Vec<Self> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(bytes).unwrap();
        let width = usize::from(decoder.width());
        let mut screen = Self {
            width,
            pixels: vec![[1, 2, 3]; width * usize::from(decoder.height())],
        };
        let mut frames = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
            for (index, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate()
            {
                if alpha > 0 {
                    screen.pixels[(top + index / across) * width + left + index % across] =
                        [red, green, blue];
                }
            }
            frames.push(screen.clone());
        }
        frames
    }

    fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.width + x]
    }

    /// The map, found by the frame around it.
    fn map(&self) -> Self {
        let corner = self
            .pixels
            .windows(32)
            .position(|run| run == [palette::RULE; 32])
            .unwrap();
        let (left, top) = (corner % self.width, corner / self.width);
        let width = self.pixels[corner..]
            .iter()
            .take_while(|&&pixel| pixel == palette::RULE)
            .count()
            - 2;
        let is_bottom = |&y: &usize| (left..left + width).all(|x| self.at(x, y) == palette::RULE);
        let bottom = (top + 1..).find(is_bottom).unwrap();
        let rows =
            (top + 1..bottom).flat_map(|y| &self.pixels[y * self.width + left + 1..][..width]);
        Self {
            width,
            pixels: rows.copied().collect(),
        }
    }

    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    /// One cell of an enlarged map.
    fn cell(&self, grid: &Grid, (row, col): Cell) -> Self {
        let (width, height) = (self.width / grid.cols(), self.size().1 / grid.rows());
        let rows = (row * height..(row + 1) * height)
            .flat_map(|y| &self.pixels[y * self.width + col * width..][..width]);
        Self {
            width,
            pixels: rows.copied().collect(),
        }
    }

    /// The colour of a cell away from its marks and number.
    fn ground(&self) -> Rgb {
        self.at(1, 1)
    }

    fn has(&self, colour: Rgb) -> bool {
        self.pixels.contains(&colour)
    }
}

fn lightness([red, green, blue]: Rgb) -> u32 {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)
}

fn is_warm([red, _, blue]: Rgb) -> bool {
    red > blue.saturating_add(40)
}

fn is_blue([red, _, blue]: Rgb) -> bool {
    blue > red.saturating_add(20)
}
