//! Canvases as PNG and GIF files.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use gridwave_formats::{Error, Result, error, memory};

use super::canvas::Canvas;
use super::palette::{Rgb, difference};

/// The palette entry for a pixel that stays as it was in the frame before.
const UNCHANGED: u8 = 0;
const GIF_COLOURS: usize = 255;

/// The bytes of a file. Unlike a `Vec`, it fails if memory is refused.
#[derive(Default)]
struct Encoded(Vec<u8>);

impl Write for Encoded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The encoders abort if memory runs out, so check first. They collect their output in a `Vec`,
/// which briefly needs three times its size when it doubles.
fn check_room_to_compress(bytes: usize) -> Result<()> {
    memory::check_room(3 * bytes)
}

pub fn png(canvas: &Canvas) -> Result<Vec<u8>> {
    let (width, height) = canvas.size();
    let mut pixels = memory::with_capacity(3 * width * height)?;
    for pixel in canvas.rows().flat_map(|row| row.chunks_exact(4)) {
        pixels.extend_from_slice(&pixel[..3]);
    }
    check_room_to_compress(pixels.len())?;
    let mut bytes = Encoded::default();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    // Flat colours compress best when each row is compared with the one above.
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header().map_err(failed)?;
    writer.write_image_data(&pixels).map_err(failed)?;
    writer.finish().map_err(failed)?;
    Ok(bytes.0)
}

/// A GIF that is given one frame at a time, and holds only the last.
pub struct Gif {
    encoder: gif::Encoder<Encoded>,
    previous: Option<Canvas>,
}

impl Gif {
    pub fn new((width, height): (usize, usize), repeats: bool) -> Result<Self> {
        let encoder = gif::Encoder::new(Encoded::default(), width as u16, height as u16, &[]);
        let (mut encoder, previous) = (encoder.map_err(failed)?, None);
        if repeats {
            encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        }
        Ok(Self { encoder, previous })
    }

    /// `delay` is the frame's time on screen, in hundredths of a second.
    pub fn add(&mut self, canvas: Canvas, delay: u16) -> Result<()> {
        let frame = gif::Frame {
            delay,
            ..changes(self.previous.as_ref(), &canvas)?
        };
        check_room_to_compress(2 * frame.buffer.len())?;
        self.previous = Some(canvas);
        self.encoder.write_frame(&frame).map_err(failed)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.encoder.into_inner().map_err(failed)?.0)
    }
}

/// The sizes are valid and the file is in memory, so only memory can run out.
fn failed(cause: impl Display) -> Error {
    error!(
        OutOfMemory,
        "not enough memory to encode the picture ({cause}); free some"
    )
}

/// Changed pixels in a row, all of one colour.
struct Run {
    y: usize,
    xs: Range<usize>,
    colour: Rgb,
}

fn changed_runs(previous: Option<&Canvas>, canvas: &Canvas) -> Result<Vec<Run>> {
    let mut old_rows = previous.map(Canvas::rows);
    let mut runs: Vec<Run> = Vec::new();
    for (y, row) in canvas.rows().enumerate() {
        let old_row = old_rows.as_mut().and_then(Iterator::next);
        if old_row == Some(row) {
            continue;
        }
        for (x, pixel) in row.chunks_exact(4).enumerate() {
            if old_row.is_some_and(|old| &old[4 * x..4 * x + 4] == pixel) {
                continue;
            }
            let (xs, colour) = (x..x + 1, [pixel[0], pixel[1], pixel[2]]);
            match runs.last_mut() {
                Some(run) if (run.y, run.xs.end, run.colour) == (y, x, colour) => run.xs.end += 1,
                _ => memory::push(&mut runs, Run { y, xs, colour })?,
            }
        }
    }
    Ok(runs)
}

/// A frame that holds only the pixels that changed, which is what keeps an animation small.
fn changes(previous: Option<&Canvas>, canvas: &Canvas) -> Result<gif::Frame<'static>> {
    let runs = changed_runs(previous, canvas)?;
    let left = runs.iter().map(|run| run.xs.start).min().unwrap_or(0);
    let width = runs.iter().map(|run| run.xs.end).max().unwrap_or(1) - left;
    let top = runs.first().map_or(0, |run| run.y);
    let height = runs.last().map_or(0, |run| run.y) + 1 - top;

    let mut buffer = memory::with_capacity(width * height)?;
    buffer.resize(width * height, UNCHANGED);
    let colours = choose_colours(&runs);
    let mut entries = HashMap::new();
    for Run { y, xs, colour } in runs {
        let nearest = || (0..colours.len()).min_by_key(|&entry| difference(colours[entry], colour));
        let entry = *entries
            .entry(colour)
            .or_insert_with(|| nearest().map_or(UNCHANGED, |entry| entry as u8 + 1));
        buffer[(y - top) * width..][xs.start - left..xs.end - left].fill(entry);
    }
    Ok(gif::Frame {
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: height as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: previous.map(|_| UNCHANGED),
        palette: Some([&[0; 3], colours.as_flattened()].concat()),
        buffer: buffer.into(),
        ..gif::Frame::default()
    })
}

/// Picks a frame's palette: the commonest colours, then rarer ones that differ enough. A general
/// quantiser would shift the flat colours from frame to frame, and the walker would leave a smear.
fn choose_colours(runs: &[Run]) -> Vec<Rgb> {
    let mut areas: HashMap<Rgb, usize> = HashMap::new();
    for run in runs {
        *areas.entry(run.colour).or_default() += run.xs.len();
    }
    let mut by_area: Vec<_> = areas.into_iter().collect();
    by_area.sort_unstable_by_key(|&(colour, area)| (Reverse(area), colour));
    let colours = || by_area.iter().map(|&(colour, _)| colour);
    let mut chosen: Vec<Rgb> = colours().take(GIF_COLOURS / 3).collect();
    for apart in [24 * 24, 8 * 8, 0] {
        for colour in colours() {
            let differs = |&other: &Rgb| difference(colour, other) > apart;
            if chosen.len() < GIF_COLOURS && chosen.iter().all(differs) {
                chosen.push(colour);
            }
        }
    }
    chosen
}
