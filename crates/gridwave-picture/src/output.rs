//! Drawing a picture in each of its forms.

use gridwave_formats::{Result, progress::poll};

use super::{Colour, Picture, encode, figure::Figure, terminal, timeline::Timeline};

impl Picture<'_> {
    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.check()?;
        let timeline = Timeline::new(self);
        encode::png(&Figure::new(self, &timeline, false)?.draw(&timeline.last())?)
    }

    /// A PNG of each layer alone, all on one scale.
    pub fn figures(mut self) -> Result<Vec<Vec<u8>>> {
        self.check()?;
        let mut pngs = Vec::new();
        for layer in 0..self.grid.layers() {
            self.only_layer = Some(layer);
            let timeline = Timeline::new(&self);
            let figure = Figure::new(&self, &timeline, false)?;
            pngs.push(encode::png(&figure.draw(&timeline.last())?)?);
            self.range_of_all = Some(figure.scene.totals.range);
        }
        Ok(pngs)
    }

    /// The bytes of a GIF file: an animation for an escape or a wave, and one frame for the rest.
    pub fn gif(&self) -> Result<Vec<u8>> {
        self.check()?;
        let timeline = Timeline::new(self);
        let figure = Figure::new(self, &timeline, timeline.is_animated())?;
        let snapshots = timeline.snapshots(&figure.scene);
        let frames = snapshots.iter().enumerate().map(|(done, snapshot)| {
            poll(self.progress, done as f64 / snapshots.len() as f64)?;
            Ok((figure.draw(snapshot)?, snapshot.centiseconds))
        });
        encode::gif(figure.size(), frames)
    }

    /// Text that fits in `columns` × `lines`, its key included, and ends with a newline.
    pub fn terminal(&self, columns: usize, lines: usize, colour: Colour) -> Result<String> {
        self.check()?;
        terminal::draw(self, columns.max(1), lines.max(1), colour)
    }
}
