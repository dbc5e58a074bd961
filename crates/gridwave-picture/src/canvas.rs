//! An opaque image to draw on: shapes by tiny-skia, and text in Noto Sans by ab_glyph.

use std::ops::Range;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use gridwave_formats::{Result, memory};
use tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, Path, Pixmap, PremultipliedColorU8, Stroke,
    StrokeDash, Transform,
};

use super::palette::{self, Rgb};

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(ttf_noto_sans::REGULAR).expect("the embedded font is valid")
});

/// `(x, y)` in pixels.
pub type Point = (f32, f32);

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// How to write text. `size` is the height of a line, in pixels.
#[derive(Clone, Copy)]
pub struct Pen {
    pub size: f32,
    pub colour: Rgb,
    pub align: Align,
}

impl Pen {
    pub fn ink(size: f32, align: Align) -> Self {
        Self {
            size,
            colour: palette::INK,
            align,
        }
    }

    pub fn coloured(self, colour: Rgb) -> Self {
        Self { colour, ..self }
    }
}

pub struct Canvas(Pixmap);

impl Canvas {
    /// A white canvas.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        let mut bytes = memory::with_capacity(4 * width * height)?;
        bytes.resize(4 * width * height, 255);
        Ok(Self::of(bytes, (width, height)))
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut bytes = memory::with_capacity(self.0.data().len())?;
        bytes.extend_from_slice(self.0.data());
        Ok(Self::of(bytes, self.size()))
    }

    fn of(bytes: Vec<u8>, (width, height): (usize, usize)) -> Self {
        let size = IntSize::from_wh(width as u32, height as u32);
        let pixmap = size.and_then(|size| Pixmap::from_vec(bytes, size));
        Self(pixmap.expect("a figure has margins, and a bounded size"))
    }

    pub fn size(&self) -> (usize, usize) {
        (self.0.width() as usize, self.0.height() as usize)
    }

    /// Each row's pixels, as red, green, blue and 255.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.0.data().chunks_exact(4 * self.size().0)
    }

    /// Fills whole pixels, which must be on the canvas.
    pub fn fill(&mut self, xs: Range<usize>, ys: Range<usize>, [red, green, blue]: Rgb) {
        let width = self.size().0;
        let pixel =
            PremultipliedColorU8::from_rgba(red, green, blue, 255).expect("the colour is opaque");
        let pixels = self.0.pixels_mut();
        let first = ys.start * width + xs.start..ys.start * width + xs.end;
        pixels[first.clone()].fill(pixel);
        for y in ys.skip(1) {
            pixels.copy_within(first.clone(), y * width + xs.start);
        }
    }

    /// Takes some pixels from a canvas of the same size.
    pub fn copy_from(&mut self, other: &Self, xs: Range<usize>, ys: Range<usize>) {
        let width = self.size().0;
        for bytes in ys.map(|y| 4 * (y * width + xs.start)..4 * (y * width + xs.end)) {
            self.0.data_mut()[bytes.clone()].copy_from_slice(&other.0.data()[bytes]);
        }
    }

    /// Sets one pixel, which must be on the canvas.
    pub fn set(&mut self, x: usize, y: usize, colour: Rgb) {
        let at = 4 * (y * self.size().0 + x);
        self.0.data_mut()[at..at + 3].copy_from_slice(&colour);
    }

    /// Draws slanting stripes, which tell an area apart without the help of colour.
    pub fn hatch(&mut self, xs: Range<usize>, ys: Range<usize>) {
        for y in ys {
            for x in xs.clone().filter(|&x| is_stripe(x, y)) {
                self.set(x, y, palette::HATCH);
            }
        }
    }

    pub fn fill_path(&mut self, path: &Path, colour: Rgb, transform: Transform) {
        self.0
            .fill_path(path, &paint(colour), FillRule::Winding, transform, None);
    }

    pub fn stroke(
        &mut self,
        path: &Path,
        colour: Rgb,
        width: f32,
        dash: Option<StrokeDash>,
        transform: Transform,
    ) {
        let stroke = Stroke {
            width,
            dash,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        self.0
            .stroke_path(path, &paint(colour), &stroke, transform, None);
    }

    /// Writes one line, with the middle of its digits at `y`.
    pub fn text(&mut self, text: &str, (x, y): Point, pen: Pen) {
        let font = FONT.as_scaled(pen.size);
        let mut left = match pen.align {
            Align::Left => x,
            Align::Centre => x - text_width(text, pen.size) / 2.0,
            Align::Right => x - text_width(text, pen.size),
        }
        .round();
        let baseline = (y + 0.26 * pen.size).round();
        for letter in text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = ab_glyph::point(left, baseline);
            left += font.h_advance(glyph.id);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|dx, dy, coverage| {
                    let pixel = (corner.x + dx as f32, corner.y + dy as f32);
                    self.blend(pixel, pen.colour, coverage);
                });
            }
        }
    }

    /// As [`text`](Self::text), with a white rim that sets it off from any ground.
    pub fn haloed_text(&mut self, text: &str, (x, y): Point, pen: Pen) {
        for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx as f32, dy as f32))) {
            self.text(text, (x + dx, y + dy), pen.coloured(palette::PAPER));
        }
        self.text(text, (x, y), pen);
    }

    /// A disc. A path would take ten times as long, and a crowd has thousands in every frame.
    pub fn dot(&mut self, (x, y): Point, radius: f32, colour: Rgb) {
        let span = |at: f32| (at - radius - 0.5).floor() as i32..=(at + radius).floor() as i32;
        for (row, col) in span(y).flat_map(|row| span(x).map(move |col| (row as f32, col as f32))) {
            let (dx, dy) = (col + 0.5 - x, row + 0.5 - y);
            // Two shades of edge look smooth, and leave room in a GIF's palette.
            match radius - (dx * dx + dy * dy).sqrt() {
                0.25.. => self.mix_in((col, row), colour, 255),
                -0.25.. => self.mix_in((col, row), colour, 128),
                _ => {}
            }
        }
    }

    fn blend(&mut self, pixel: Point, colour: Rgb, coverage: f32) {
        // Unhinted strokes look faint at their true coverage.
        let opacity = (255.0 * coverage.max(0.0).powf(0.8)).round() as u8;
        self.mix_in(pixel, colour, opacity);
    }

    fn mix_in(&mut self, (x, y): Point, colour: Rgb, opacity: u8) {
        let (width, height) = self.size();
        if (0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y) {
            let pixel = &mut self.0.data_mut()[4 * (y as usize * width + x as usize)..][..3];
            let mixed = palette::mix([pixel[0], pixel[1], pixel[2]], colour, opacity);
            pixel.copy_from_slice(&mixed);
        }
    }
}

pub fn is_stripe(x: usize, y: usize) -> bool {
    (x + y).is_multiple_of(6)
}

/// Makes a user's text safe to show. Control characters become spaces, and text longer than
/// `most` characters is cut short.
pub fn one_line(text: &str, most: usize) -> String {
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    let cut = text.chars().nth(most).map(|_| '…');
    text.chars().take(most).map(printable).chain(cut).collect()
}

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars()
        .map(|letter| font.h_advance(font.glyph_id(letter)))
        .sum()
}

/// The width of the widest of some texts, or 0.
pub fn widest(texts: impl Iterator<Item = impl AsRef<str>>, size: f32) -> f32 {
    texts.fold(0.0, |most, text| text_width(text.as_ref(), size).max(most))
}

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}
