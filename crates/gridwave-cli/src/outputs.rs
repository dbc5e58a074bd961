//! The files that a command writes. All are checked before the work starts.

use std::path::{Path, PathBuf};

use gridwave_app::{Answer, Basemap, Warn};
use gridwave_io::OutputFormat::{self, Asc, Csv, GeoTiff, Gif, Npy, Png, Txt};

use crate::error::{Result, bail};
use crate::load::guarded;
use crate::progress::ProgressBar;

/// The formats that one flag can write.
pub type Formats = &'static [OutputFormat];

pub const ARRAYS: Formats = &[Npy];
pub const RASTERS: Formats = &[Npy, Csv, Txt, Asc, GeoTiff];
pub const RASTERS_AND_PICTURES: Formats = &[Npy, Csv, Txt, Asc, GeoTiff, Png, Gif];
pub const LISTS_AND_PICTURES: Formats = &[Npy, Csv, Txt, Png, Gif];
pub const PICTURES: Formats = &[Png, Gif];

pub struct Outputs {
    /// Every file to write, with its flag.
    files: Vec<(&'static str, PathBuf)>,
    /// The files that must not be overwritten.
    pub inputs: Vec<PathBuf>,
}

impl Outputs {
    /// Checks the files of `-o`.
    pub fn plan(paths: &[PathBuf], formats: Formats, input: &Path) -> Result<Self> {
        let (files, inputs) = (Vec::new(), vec![guarded(input)]);
        let mut outputs = Outputs { files, inputs };
        for path in paths {
            outputs.claim("-o", path, formats)?;
        }
        Ok(outputs)
    }

    /// Checks that `flag` can write `path`, and that nothing else does.
    pub fn claim(&mut self, flag: &'static str, path: &Path, formats: Formats) -> Result<()> {
        let shown = path.display();
        if !OutputFormat::of(path).is_ok_and(|format| formats.contains(&format)) {
            let extensions: Vec<_> = formats.iter().map(|&format| extension(format)).collect();
            let extensions = extensions.join(" ");
            bail!(
                "{flag} {shown}: the extension chooses the format, and here it can be {extensions}"
            );
        }
        gridwave_io::check_output(path, &self.inputs)?;
        let mut earlier = self.files.iter();
        if let Some((other, _)) = earlier.find(|(_, other)| gridwave_io::same_output(other, path)) {
            bail!(
                "{flag} {shown}: {other} already writes this file; give each output a name of its own"
            );
        }
        self.files.push((flag, path.into()));
        Ok(())
    }

    /// Checks the files again, now that the map and all its inputs, such as a ROS map's image, are known.
    pub fn check_against(&mut self, map: &Basemap) -> Result<()> {
        self.inputs.extend_from_slice(map.inputs());
        Ok(self
            .files
            .iter()
            .try_for_each(|(_, path)| map.check_output(path))?)
    }

    /// Saves an answer to each file of `flag`.
    pub fn save(&self, flag: &str, answer: &dyn Answer, bar: &ProgressBar) -> Result<()> {
        for (_, path) in self.files.iter().filter(|file| file.0 == flag) {
            bar.stage("Writing");
            if let Some(warning) = gridwave_io::output_warning(path, answer.map().georef()) {
                bar.warn(&warning.into());
            }
            answer.save(path, &|done| bar.share(done))?;
        }
        Ok(())
    }
}

fn extension(format: OutputFormat) -> &'static str {
    match format {
        Npy => ".npy",
        Csv => ".csv",
        Txt => ".txt",
        Asc => ".asc",
        GeoTiff => ".tif",
        Png => ".png",
        Gif => ".gif",
    }
}
