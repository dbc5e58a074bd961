//! A report as one page of HTML, which needs no other file and no network.
//!
//! The template escapes every text that it is given, so no name or title can become markup.

mod inputs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gridwave::Cell;
use gridwave_formats::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(crate) use inputs::{inputs, lines};

use crate::text::named;
use crate::{Answer, Basemap, Medium, Progress, Style};

/// A table of a map with more exits or rooms than this lists only the first.
const MOST_ROWS: usize = 200;

/// The page may show its own pictures and style, and do nothing else.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(crate) struct Page {
    pub title: String,
    /// Whether the check is passed, if there is one.
    pub passed: Option<bool>,
    /// The first sentence is the verdict.
    pub findings: Vec<String>,
    pub tables: Vec<Table>,
    pub figures: Vec<Figure>,
    pub inputs: Vec<(&'static str, String)>,
    pub assumptions: Vec<String>,
    pub limits: Vec<String>,
}

pub(crate) struct Table {
    title: &'static str,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    more: usize,
}

impl Table {
    /// Each row gives its columns' headings and their texts. A column that has no text is left out.
    pub fn new<H: ToString, const N: usize>(
        title: &'static str,
        rows: impl ExactSizeIterator<Item = [(H, Option<String>); N]>,
    ) -> Self {
        let (more, mut headings) = (rows.len().saturating_sub(MOST_ROWS), Vec::new());
        let texts = |row: [(H, Option<String>); N]| {
            let filled = row
                .into_iter()
                .filter_map(|(heading, text)| Some((heading.to_string(), text?)));
            let texts;
            (headings, texts) = filled.unzip();
            texts
        };
        let rows = rows.take(MOST_ROWS).map(texts).collect();
        Table {
            title,
            headings,
            rows,
            more,
        }
    }

    fn markup(&self) -> Markup {
        html! {
            h2 { (self.title) }
            div.scroll { table.numbers {
                thead { tr { @for heading in &self.headings { th scope="col" { (heading) } } } }
                tbody { @for row in &self.rows { tr { @for text in row { td { (text) } } } } }
            } }
            @if self.more > 0 { p { "There are " (self.more) " more." } }
        }
    }
}

pub(crate) struct Figure {
    name: String,
    png: Vec<u8>,
}

impl Figure {
    pub fn new(name: &str, png: Vec<u8>) -> Self {
        let name = name.into();
        Figure { name, png }
    }
}

/// A figure for each floor, or one for all the layers of a volume.
pub(crate) fn figures(
    answer: &dyn Answer,
    subject: &str,
    is_volume: bool,
    style: &Style,
    progress: Progress,
) -> Result<Vec<Figure>> {
    let medium = if is_volume {
        Medium::Png
    } else {
        Medium::Figures
    };
    let figure = |(layer, png)| {
        let name = answer.map().floor_name(layer).filter(|_| !is_volume);
        Figure {
            name: name.map_or(subject.into(), |floor| format!("{subject}: {floor}")),
            png,
        }
    };
    let pictures = answer.pictures(medium, style, progress)?;
    Ok(pictures.into_iter().enumerate().map(figure).collect())
}

impl Basemap {
    /// What a layer is called, on a stack.
    pub(crate) fn floor_name(&self, layer: usize) -> Option<String> {
        let named = self
            .plan()
            .floors
            .get(layer)
            .map(|floor| floor.name.clone());
        named.or_else(|| self.grid.is_stack().then(|| format!("layer {layer}")))
    }

    /// A cell in a sentence, with its floor's name if it has one.
    pub(crate) fn name_of(&self, cell: Cell) -> String {
        let position = self.shape().position(cell);
        match self.plan().floors.get(self.grid.position(cell).0) {
            Some(floor) => format!("{position:?} on {}", named(&floor.name)),
            None => format!("{position:?}"),
        }
    }

    /// The two columns of a table that say where a cell is.
    pub(crate) fn columns_of(&self, cell: Cell) -> [Option<String>; 2] {
        let position = format!("{:?}", self.shape().position(cell));
        [self.floor_name(self.grid.position(cell).0), Some(position)]
    }
}

impl Page {
    pub fn html(&self, style: &Style) -> String {
        let title = style.title.as_ref().unwrap_or(&self.title);
        let class = match self.passed {
            Some(true) => "verdict passed",
            Some(false) => "verdict failed",
            None => "verdict",
        };
        let list = |items: &[String]| html! { ul { @for item in items { li { (item) "." } } } };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { main {
                    h1 { (title) }
                    section class=(class) {
                        @if let Some((verdict, rest)) = self.findings.split_first() {
                            p { (verdict) "." }
                            (list(rest))
                        }
                    }
                    @for table in self.tables.iter().filter(|table| !table.rows.is_empty()) { (table.markup()) }
                    @for figure in &self.figures {
                        figure {
                            figcaption { h2 { (figure.name) } }
                            img alt=(figure.name)
                                src={ "data:image/png;base64," (STANDARD.encode(&figure.png)) };
                        }
                    }
                    h2 { "Inputs" }
                    table.inputs { @for (name, value) in &self.inputs { tr { th scope="row" { (name) } td { (value) } } } }
                    h2 { "What the model assumes" }
                    (list(&self.assumptions))
                    h2 { "What it leaves out" }
                    (list(&self.limits))
                    footer { "Made by gridwave " (env!("CARGO_PKG_VERSION")) ". The model certifies no building." }
                } }
            }
        };
        page.into_string()
    }
}
