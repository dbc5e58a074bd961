//! The files that a command writes. All are checked before the work starts.

use std::io::Write;
use std::path::{Path, PathBuf};

use gridwave_io::OutputFormat::{self, Asc, Csv, GeoTiff, Gif, Npy, Png, Txt};
use gridwave_picture::Picture;

use crate::error::{Result, bail};
use crate::load::is_stdin;

/// The formats that one flag can write.
pub type Formats = &'static [OutputFormat];

pub const RASTERS: Formats = &[Npy, Csv, Txt, Asc, GeoTiff];
pub const RASTERS_AND_PICTURES: Formats = &[Npy, Csv, Txt, Asc, GeoTiff, Png, Gif];
pub const LISTS_AND_PICTURES: Formats = &[Npy, Csv, Txt, Png, Gif];
pub const PICTURES: Formats = &[Png, Gif];

pub struct Output {
    pub path: PathBuf,
    pub format: OutputFormat,
}

pub struct Outputs {
    /// The files of `-o`.
    pub files: Vec<Output>,
    /// Every file to write, with its flag.
    claimed: Vec<(&'static str, PathBuf)>,
    /// The files that must not be overwritten.
    pub inputs: Vec<PathBuf>,
}

impl Outputs {
    pub fn plan(paths: &[PathBuf], formats: Formats, input: &Path) -> Result<Self> {
        // Standard input may be redirected from the very file that -o names.
        let input = if is_stdin(input) {
            Path::new("/dev/stdin")
        } else {
            input
        };
        let mut outputs = Outputs {
            files: Vec::new(),
            claimed: Vec::new(),
            inputs: vec![input.into()],
        };
        for path in paths {
            let format = outputs.claim("-o", path, formats)?;
            outputs.files.push(Output {
                path: path.clone(),
                format,
            });
        }
        Ok(outputs)
    }

    /// Checks that `flag` can write `path`, and that nothing else does.
    pub fn claim(
        &mut self,
        flag: &'static str,
        path: &Path,
        formats: Formats,
    ) -> Result<OutputFormat> {
        let shown = path.display();
        let Some(format) = OutputFormat::of(path)
            .ok()
            .filter(|format| formats.contains(format))
        else {
            let extensions: Vec<_> = formats.iter().map(|&format| extension(format)).collect();
            bail!(
                "{flag} {shown}: the extension chooses the format, and here it can be {}",
                extensions.join(" ")
            );
        };
        gridwave_io::check_output(path, &self.inputs)?;
        if let Some((other, _)) = self
            .claimed
            .iter()
            .find(|(_, other)| resolved(other) == resolved(path))
        {
            bail!(
                "{flag} {shown}: {other} already writes this file; give each output a name of its own"
            );
        }
        self.claimed.push((flag, path.into()));
        Ok(format)
    }

    /// Guards the files that reading turned up, such as a ROS map's image.
    pub fn protect(&mut self, inputs: &[PathBuf]) -> Result<()> {
        self.inputs.extend_from_slice(inputs);
        for (_, path) in &self.claimed {
            gridwave_io::check_output(path, &self.inputs)?;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn has(&self, wanted: impl Fn(OutputFormat) -> bool) -> bool {
        self.files.iter().any(|file| wanted(file.format))
    }

    pub fn save_picture(&self, file: &Output, picture: &Picture) -> Result<()> {
        let bytes = if file.format == Gif {
            picture.gif()?
        } else {
            picture.png()?
        };
        Ok(gridwave_io::write_atomically(
            &file.path,
            &self.inputs,
            |out| out.write_all(&bytes),
        )?)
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

/// One spelling for all the names of a file, which need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        let absolute = std::path::absolute(path).ok()?;
        Some(
            absolute
                .parent()?
                .canonicalize()
                .ok()?
                .join(absolute.file_name()?),
        )
    };
    path.canonicalize()
        .ok()
        .or_else(in_folder)
        .unwrap_or_else(|| path.into())
}
