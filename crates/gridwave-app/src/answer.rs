//! Drawing and saving, which work alike for every kind of result.

use std::io::Write;
use std::path::Path;

use gridwave_io::{OutputFormat, Result, write_atomically};
use gridwave_picture::{Colour, Picture};

use crate::{Basemap, Progress};

/// What a picture is drawn as.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Png,
    Gif,
    /// Text of at most so many columns and lines.
    Terminal((usize, usize), Colour),
}

impl Medium {
    pub(crate) fn render(self, picture: Picture, progress: Progress) -> Result<Vec<u8>> {
        let picture = picture.progress(progress);
        match self {
            Medium::Png => picture.png(),
            Medium::Gif => picture.gif(),
            Medium::Terminal((columns, lines), colour) => {
                Ok(picture.terminal(columns, lines, colour)?.into_bytes())
            }
        }
    }
}

/// A result, together with what was asked.
pub trait Answer: Sync {
    fn map(&self) -> &Basemap;

    fn draw(&self, medium: Medium, progress: Progress) -> Result<Vec<u8>>;

    /// Writes its numbers, in the format of the path's extension.
    fn save_data(&self, path: &Path, progress: Progress) -> Result<()>;

    /// Writes a picture or data, whole or not at all, and never over one of the map's inputs.
    fn save(&self, path: &Path, progress: Progress) -> Result<()> {
        let (format, inputs) = (OutputFormat::of(path)?, self.map().inputs());
        self.map().check_output(path)?;
        let bytes = match format {
            OutputFormat::Png => self.draw(Medium::Png, progress)?,
            OutputFormat::Gif => self.draw(Medium::Gif, progress)?,
            _ => return self.save_data(path, progress),
        };
        write_atomically(path, inputs, progress, |out| out.write_all(&bytes))
    }
}
