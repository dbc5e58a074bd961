//! Characters with colours, and the escape codes that show them.

use crate::palette::{self, Rgb};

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
pub struct Glyph(pub char, pub Option<[Rgb; 2]>);

pub fn plain(text: &str) -> Vec<Glyph> {
    text.chars().map(|letter| Glyph(letter, None)).collect()
}

/// One line, with an escape code wherever the colours change.
pub fn encode(glyphs: &[Glyph], colour: Colour) -> String {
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
