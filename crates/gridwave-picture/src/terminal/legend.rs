//! The lines below a picture in a terminal.

use gridwave_formats::Result;

use super::ansi::{Colour, Glyph, plain};
use super::{BURNT, TextFigure, digit};
use crate::canvas::one_line;
use crate::key::{self, Symbol};
use crate::numbers::number;
use crate::scale::Scale;
use crate::steps::StepKind;
use crate::view::View;
use crate::{FIRE, Subject, labels, palette};

impl TextFigure<'_> {
    pub(super) fn key(&self, columns: usize) -> Result<Vec<Vec<Glyph>>> {
        let mut entries = Vec::new();
        match (&self.scene.scale, &self.scene.picture.subject, self.colour) {
            (None, ..) | (_, Subject::Slack { .. }, Colour::None) => {}
            (_, Subject::Escape(_), Colour::None) => {
                let state = match self.scene.picture.hazard {
                    FIRE => "burnt",
                    _ => "reached",
                };
                let label = format!("{state} by time {}", self.snapshot.clock);
                entries.push(entry(Glyph(BURNT, None), &label));
            }
            (Some(scale), ..) => entries.push(self.bar(scale)),
        }
        for (symbol, label) in key::entries(self.scene, self.places) {
            // Text has no room for what lies between cells, or within one.
            if matches!(
                symbol,
                Symbol::Fence { .. } | Symbol::Heading | Symbol::Outline
            ) {
                continue;
            }
            // Text has no room for arcs, shadows, people or a second kind of badge.
            let is_arc = matches!(symbol, Symbol::Route(StepKind::Jump | StepKind::Link));
            if !is_arc
                && !matches!(
                    symbol,
                    Symbol::Shadow | Symbol::Person(_) | Symbol::Badge { dead_end: true }
                )
            {
                entries.push(entry(self.sample(symbol), &label));
            }
        }
        entries.extend((self.scene.panels.omissions()).map(|note| plain(&format!("({note})"))));
        let View { x, y, .. } = self.scene.view;
        if (x.pixels, y.pixels) != (x.cells, y.cells) {
            entries.push(plain(&format!("(scaled from {} × {})", y.cells, x.cells)));
        }
        entries.extend(self.areas()?);
        let mut lines: Vec<Vec<Glyph>> = Vec::new();
        for entry in entries {
            match lines.last_mut() {
                Some(line) if line.len() + 2 + entry.len() <= columns => {
                    line.extend([plain("  "), entry].concat())
                }
                _ => lines.push(entry),
            }
        }
        Ok(lines)
    }

    /// The look and the name of each area of the first panel, if no two look the same.
    fn areas(&self) -> Result<Vec<Vec<Glyph>>> {
        let Subject::Areas { name, .. } = self.scene.picture.subject else {
            return Ok(Vec::new());
        };
        let (view, blocks) = (self.scene.view, self.scene.blocks(0));
        let mut anchors = labels::anchors(blocks, view)?;
        labels::sort(&mut anchors, |anchor| (anchor.label, 0, anchor.block));
        let named = anchors.iter().map(|anchor| {
            let block = blocks[anchor.block.0 * view.x.blocks() + anchor.block.1];
            let bare = block.bare();
            let sample = match self.colour {
                Colour::None => Glyph(self.ground_letter(bare), None),
                _ => Glyph(' ', Some([self.scene.colour(bare, self.snapshot); 2])),
            };
            entry(sample, &one_line(&name(anchor.label), 24))
        });
        Ok(named.filter(|_| anchors.len() <= palette::TINTS).collect())
    }

    fn bar(&self, scale: &Scale) -> Vec<Glyph> {
        let (caption, last) = (key::caption(self.scene.picture), scale.colours.len() - 1);
        if self.colour == Colour::None {
            let meaning = |band: usize| {
                let ends @ [from, to] = [scale.edges[band], scale.edges[band + 1]];
                let span = match ends.map(f64::is_finite) {
                    [false, _] => format!("up to {}", number(to)),
                    [_, false] => format!("over {}", number(from)),
                    _ => format!("{} to {}", number(from), number(to)),
                };
                format!("{} is {span}", digit(band))
            };
            return plain(&match last {
                0 => format!("{caption}: {}", meaning(0)),
                _ => format!("{caption}: {} … {}", meaning(0), meaning(last)),
            });
        }
        let is_uneven = scale.edges[last + 1].is_infinite();
        let mut bar = plain(&format!("{caption}:"));
        for (index, &edge) in scale.edges.iter().enumerate() {
            if edge.is_finite() && (is_uneven || edge == 0.0 || index == 0 || index > last) {
                let space = if index > last { "" } else { " " };
                bar.extend(plain(&format!(" {}{space}", number(edge))));
            }
            if let Some(&colour) = scale.colours.get(index) {
                let width = if is_uneven { 1 } else { 2 };
                bar.extend(vec![Glyph(' ', Some([colour; 2])); width]);
            }
        }
        bar
    }
}

fn entry(sample: Glyph, label: &str) -> Vec<Glyph> {
    [vec![sample], plain(&format!(" {label}"))].concat()
}
