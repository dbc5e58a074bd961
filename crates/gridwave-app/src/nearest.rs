//! Which source serves each cell.

use std::path::Path;

use gridwave::Field;
use gridwave_formats::{Layer, Result};
use gridwave_picture::{Picture, Subject};

use crate::{Answer, Basemap, DistanceRequest, Medium, Patches, Progress, Style};

pub struct NearestAnswer<'a> {
    pub request: &'a DistanceRequest,
    pub field: &'a Field<'a>,
    /// The sources in their groups. Without them, each cell is a source of its own.
    pub patches: Option<&'a Patches>,
}

impl Answer for NearestAnswer<'_> {
    fn map(&self) -> &Basemap {
        &self.request.map
    }

    fn pictures(&self, medium: Medium, style: &Style, progress: Progress) -> Result<Vec<Vec<u8>>> {
        let mut labels = self.field.with_progress(progress).nearest()?;
        self.patches
            .inspect(|patches| patches.renumber(&mut labels));
        let name = |label: i32| match self.patches {
            Some(patches) => patches.name(label as usize),
            None => label.to_string(),
        };
        let sources = self.request.source_cells()?;
        let (labels, name) = (&labels, &name);
        let mut picture = Picture::new(&self.map().grid, Subject::Areas { labels, name });
        picture.walkable = Some(self.field.grid());
        picture.sources = &sources;
        picture.title = "The nearest source";
        // Areas have no scale for levels and units to change.
        let style = Style {
            title: style.title.clone(),
            ..Style::default()
        };
        let moves = self.request.options.moves;
        medium.render(picture, self.map(), moves, &style, progress)
    }

    fn save_data(&self, path: &Path, progress: Progress) -> Result<()> {
        let mut labels = self.field.with_progress(progress).nearest()?;
        if let Some(patches) = self.patches {
            patches.identify(&mut labels)?;
        }
        self.map()
            .save(Layer::labels(self.field.grid(), labels), path, progress)
    }
}
