//! A scene as text. In colour a character is two pixels, one above the other; without, it is one.

use gridwave_io::{Result, memory};

use super::legend::{self, Symbol};
use super::marks::{Mark, MarkedCells};
use super::palette::{self, Rgb};
use super::scale::{Scale, number};
use super::scene::{Block, Cover, Ground, Scene};
use super::timeline::{Moment, Timeline};
use super::view::View;
use super::{Picture, Subject};

const KEY_LINES: usize = 3;
/// One band for each digit.
const BANDS: usize = 10;
/// This bounds the memory of the glyphs and their escape codes.
const BYTES_PER_PIXEL: usize = 128;
const BURNT: char = '^';
const RESET: &str = "\x1b[0m";

/// The colours that a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// No escape codes at all.
    None,
    /// The 256 colours of xterm.
    Ansi256,
    /// 24-bit colour.
    True,
}

/// One character on screen. It has a foreground and background, or else the terminal's own.
#[derive(Clone, Copy)]
struct Glyph(char, Option<[Rgb; 2]>);

pub(super) fn draw(
    picture: &Picture,
    columns: usize,
    lines: usize,
    colour: Colour,
) -> Result<String> {
    let key_lines = KEY_LINES.min(lines / 2);
    let mut view = View::within(picture.grid, columns, 2 * (lines - key_lines));
    if colour == Colour::None {
        // A character is twice as tall as it is wide, but a map that fits keeps all its rows.
        let fits = view.x.pixels == view.x.cells && view.y.pixels <= lines - key_lines;
        view.y.pixels = if fits {
            view.y.pixels
        } else {
            view.y.pixels.div_ceil(2)
        };
    }
    let timeline = Timeline::new(picture);
    let moment = timeline.last();
    let scene = Scene::new(picture, view, BANDS, timeline.end())?;
    let places = MarkedCells::new(picture, &moment)?;
    memory::check_room(BYTES_PER_PIXEL * view.x.pixels * view.y.pixels)?;
    let figure = TextFigure {
        scene: &scene,
        places: &places,
        moment: &moment,
        colour,
    };

    let mut rows = figure.map();
    rows.extend(figure.key(columns).into_iter().take(key_lines));
    Ok(rows
        .iter()
        .map(|row| encode(&row[..row.len().min(columns)], colour))
        .collect())
}

struct TextFigure<'a> {
    scene: &'a Scene<'a>,
    places: &'a MarkedCells<'a>,
    moment: &'a Moment,
    colour: Colour,
}

impl TextFigure<'_> {
    fn pixels_per_line(&self) -> usize {
        if self.colour == Colour::None { 1 } else { 2 }
    }

    /// A view for a terminal never enlarges, so its blocks are its pixels.
    fn map(&self) -> Vec<Vec<Glyph>> {
        let View { x, y } = self.scene.view;
        let pixel = |row, col| {
            let block = self.scene.block(row, col, self.moment);
            (
                self.ground_letter(block),
                self.scene.colour(block, self.moment),
            )
        };
        let mut pixels: Vec<Vec<_>> = (0..y.blocks())
            .map(|row| (0..x.blocks()).map(|col| pixel(row, col)).collect())
            .collect();
        for &(row, col) in self.places.walked {
            pixels[y.block_of(row)][x.block_of(col)] = (letter(Symbol::Route), self.route_colour());
        }
        let line = |rows: &[Vec<(char, Rgb)>]| {
            let glyph = |col: usize| match self.colour {
                Colour::None => Glyph(rows[0][col].0, None),
                _ => Glyph('▀', Some([rows[0][col].1, rows[rows.len() - 1][col].1])),
            };
            (0..x.blocks()).map(glyph).collect::<Vec<_>>()
        };
        let mut lines: Vec<_> = pixels.chunks(self.pixels_per_line()).map(line).collect();
        for (mark, cells) in self.places.groups() {
            for &(row, col) in cells {
                lines[y.block_of(row) / self.pixels_per_line()][x.block_of(col)] =
                    self.sample(Symbol::Mark(mark));
            }
        }
        lines
    }

    fn route_colour(&self) -> Rgb {
        legend::line_colours(self.scene)[1]
    }

    fn ground_letter(&self, block: Block) -> char {
        let [margin, solid, wall] = block.covers;
        if wall >= 160 {
            return letter(Symbol::Cover(Cover::Wall));
        }
        if solid >= 160 {
            return letter(Symbol::Cover(Cover::Solid));
        }
        match (block.ground, &self.scene.picture.subject, &self.scene.scale) {
            (Ground::Value(_), Subject::Escape { .. }, _) if wall < 64 => BURNT,
            (Ground::Value(spare), Subject::Slack { .. }, _) => letter(if spare < 0.0 {
                Symbol::Trapped
            } else {
                Symbol::Safe
            }),
            (Ground::Value(value), Subject::Map | Subject::Field(_), Some(scale)) => {
                digit(scale.band(value))
            }
            (Ground::NeverBurns, ..) => letter(Symbol::NeverBurns),
            (Ground::PastLimit, ..) => letter(Symbol::PastLimit),
            (Ground::CutOff, ..) => letter(Symbol::CutOff),
            _ if wall >= 64 => '▒',
            _ if wall >= 8 => '░',
            _ if margin >= 128 => letter(Symbol::Cover(Cover::Margin)),
            _ => ' ',
        }
    }

    /// How a symbol looks, on the map and in the key.
    fn sample(&self, symbol: Symbol) -> Glyph {
        let colour = if symbol == Symbol::Route {
            self.route_colour()
        } else {
            symbol.colour()
        };
        match symbol {
            _ if self.colour == Colour::None => Glyph(letter(symbol), None),
            Symbol::Mark(_) => Glyph(letter(symbol), Some([palette::legible_on(colour), colour])),
            _ => Glyph(' ', Some([colour; 2])),
        }
    }

    fn key(&self, columns: usize) -> Vec<Vec<Glyph>> {
        let entry = |sample, label: &str| [vec![sample], plain(&format!(" {label}"))].concat();
        let mut entries = Vec::new();
        match (&self.scene.scale, &self.scene.picture.subject, self.colour) {
            (None, ..) | (_, Subject::Slack { .. }, Colour::None) => {}
            (_, Subject::Escape { .. }, Colour::None) => {
                entries.push(entry(
                    Glyph(BURNT, None),
                    &format!("burnt by time {}", self.moment.clock),
                ));
            }
            (Some(scale), ..) => entries.push(self.bar(scale)),
        }
        for (symbol, label) in legend::key(self.scene, self.places) {
            if symbol != Symbol::Jump {
                entries.push(entry(self.sample(symbol), &label));
            }
        }
        let View { x, y } = self.scene.view;
        if (x.pixels, y.pixels) != (x.cells, y.cells) {
            entries.push(plain(&format!("(scaled from {} × {})", y.cells, x.cells)));
        }
        let mut lines: Vec<Vec<Glyph>> = Vec::new();
        for entry in entries {
            match lines.last_mut() {
                Some(line) if line.len() + 2 + entry.len() <= columns => {
                    line.extend([plain("  "), entry].concat())
                }
                _ => lines.push(entry),
            }
        }
        lines
    }

    fn bar(&self, scale: &Scale) -> Vec<Glyph> {
        let (caption, last) = (self.scene.caption(), scale.colours.len() - 1);
        if self.colour == Colour::None {
            let meaning = |band: usize| {
                let [from, to] = [band, band + 1].map(|edge| number(scale.edges[edge]));
                format!("{band} is {from} to {to}")
            };
            let rest = if last > 0 {
                format!(" … {}", meaning(last))
            } else {
                String::new()
            };
            return plain(&format!("{caption}: {}{rest}", meaning(0)));
        }
        let mut bar = plain(&format!("{caption}: {} ", number(scale.edges[0])));
        for (band, &colour) in scale.colours.iter().enumerate() {
            if band > 0 && scale.edges[band] == 0.0 {
                bar.extend(plain(" 0 "));
            }
            bar.extend([Glyph(' ', Some([colour; 2])); 2]);
        }
        bar.extend(plain(&format!(" {}", number(scale.edges[last + 1]))));
        bar
    }
}

fn letter(symbol: Symbol) -> char {
    match symbol {
        Symbol::Mark(Mark::Source) => '@',
        Symbol::Mark(Mark::Fire) => 'F',
        Symbol::Mark(Mark::Exit) => 'E',
        Symbol::Mark(Mark::Goal) => 'G',
        Symbol::Mark(Mark::Broken) => 'X',
        Symbol::Mark(Mark::Start | Mark::Walker | Mark::Caught) => 'S',
        Symbol::Route | Symbol::Jump => '*',
        Symbol::Safe => '+',
        Symbol::Trapped => '!',
        Symbol::NeverBurns => '.',
        Symbol::PastLimit => '>',
        Symbol::CutOff => '-',
        Symbol::Cover(Cover::Wall) => '█',
        Symbol::Cover(Cover::Solid) => '▓',
        Symbol::Cover(Cover::Margin) => ':',
    }
}

fn digit(band: usize) -> char {
    char::from(b'0' + band as u8)
}

fn plain(text: &str) -> Vec<Glyph> {
    text.chars().map(|letter| Glyph(letter, None)).collect()
}

/// One line, with an escape code wherever the colours change.
fn encode(glyphs: &[Glyph], colour: Colour) -> String {
    let code = |[red, green, blue]: Rgb| match colour {
        Colour::True => format!("2;{red};{green};{blue}"),
        _ => format!("5;{}", xterm_index([red, green, blue])),
    };
    let mut line = String::new();
    let mut current = None;
    for &Glyph(letter, colours) in glyphs {
        match colours {
            _ if colours == current => {}
            Some([fore, back]) => line += &format!("\x1b[38;{};48;{}m", code(fore), code(back)),
            None => line += RESET,
        }
        current = colours;
        line.push(letter);
    }
    if current.is_some() {
        line += RESET;
    }
    format!("{}\n", line.trim_end())
}

/// The nearest of xterm's 6 × 6 × 6 cube and 24 greys. Its first 16 colours vary with the theme.
fn xterm_index(colour: Rgb) -> u8 {
    let colour_of = |index: u8| match index - 16 {
        grey @ 216.. => [8 + 10 * (grey - 216); 3],
        cube => [cube / 36, cube / 6 % 6, cube % 6]
            .map(|level| if level == 0 { 0 } else { 55 + 40 * level }),
    };
    (16..=255)
        .min_by_key(|&index| palette::difference(colour_of(index), colour))
        .unwrap_or(16)
}
