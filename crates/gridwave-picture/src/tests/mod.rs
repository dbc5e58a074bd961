//! Pictures are decoded, and judged by their pixels.

mod animation;
mod areas;
mod hexagons;
mod playground;
mod report;
mod scales;
mod stacks;
mod stills;
mod text;
mod waves;

use std::io::Cursor;

use gridwave::{Cell, Grid, Route};

use super::palette::{self, Rgb};
use super::{Colour, Picture};

const INF: f64 = f64::INFINITY;

fn grid(rows: &[&str]) -> Grid {
    Grid::from_rows(rows).unwrap()
}

fn stack(layers: usize, rows: &[&str]) -> Grid {
    let mut grid = grid(rows);
    grid.set_layers(layers).unwrap();
    grid
}

fn with_route<'a>(mut picture: Picture<'a>, route: &'a Route) -> Picture<'a> {
    picture.set_route(Some(route));
    picture
}

fn image(picture: &Picture) -> Image {
    Image::from_png(&picture.png().unwrap())
}

fn colourless(picture: Picture) -> String {
    picture.terminal(80, 24, Colour::None).unwrap()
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

    /// The first panel.
    fn map(&self) -> Self {
        self.panels().swap_remove(0)
    }

    /// Each panel, found by the frame around it.
    fn panels(&self) -> Vec<Self> {
        let is_rule =
            |x: usize, y: usize| self.pixels.get(y * self.width + x) == Some(&palette::RULE);
        let mut panels = Vec::new();
        for (corner, run) in self.pixels.windows(33).enumerate() {
            if run[0] == palette::RULE || run[1..] != [palette::RULE; 32] {
                continue;
            }
            let (left, top) = (corner % self.width + 1, corner / self.width);
            // An arc may cross the frame, and hide a little of it.
            let side = |is_rule: &dyn Fn(usize) -> bool| {
                (0..)
                    .take_while(|&along| (along..along + 12).any(is_rule))
                    .count()
                    .saturating_sub(2)
            };
            let height = side(&|down| is_rule(left, top + down));
            let width = side(&|right| is_rule(left + right, top));
            let rows = (top + 1..=top + height)
                .flat_map(|y| &self.pixels[y * self.width + left + 1..][..width]);
            // The frame's last line looks like a corner too, of something very low.
            if height >= 30 {
                let pixels = rows.copied().collect();
                panels.push(Self { width, pixels });
            }
        }
        panels
    }

    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    /// One cell of an enlarged map.
    fn cell(&self, grid: &Grid, (row, col): Cell) -> Self {
        let (width, height) = (self.width / grid.cols(), self.size().1 / grid.layer_rows());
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
