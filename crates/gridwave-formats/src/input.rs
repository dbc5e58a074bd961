//! Where bytes come from.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{escaped, path_name};
use crate::{Encoding, Error, Message, Result, decode_text, memory};

/// A file, or bytes that were read already.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// A file.
    Path(&'a Path),
    /// Bytes, such as those of standard input.
    Bytes {
        /// The content.
        bytes: &'a [u8],
        /// What messages call it.
        name: &'a str,
    },
}

impl<'a> Input<'a> {
    /// What messages call it.
    pub fn name(self) -> String {
        match self {
            Input::Path(path) => path_name(path),
            Input::Bytes { name, .. } => escaped(name),
        }
    }

    /// Starts each warning with its name.
    pub(crate) fn name_in(self, warnings: Vec<Message>) -> Vec<Message> {
        let named = |warning: Message| warning.within(self.name());
        warnings.into_iter().map(named).collect()
    }

    /// Reads it as text and parses that. An error in the text names the file.
    pub(crate) fn parse<T>(
        self,
        encoding: Encoding,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let parsed = decode_text(&self.bytes()?, encoding).and_then(|text| parse(&text));
        parsed.map_err(|error| error.in_file(self))
    }

    pub(crate) fn path(self) -> Option<&'a Path> {
        match self {
            Input::Path(path) => Some(path),
            Input::Bytes { .. } => None,
        }
    }

    /// The folder that paths in it start from.
    pub(crate) fn folder(self) -> &'a Path {
        self.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// The file's absolute path, or nothing for bytes.
    pub fn paths(self) -> Vec<PathBuf> {
        self.path().map(absolute).into_iter().collect()
    }

    pub(crate) fn bytes(self) -> Result<Cow<'a, [u8]>> {
        match self {
            Input::Path(path) => read_file(path).map(Cow::Owned),
            Input::Bytes { bytes, .. } => Ok(Cow::Borrowed(bytes)),
        }
    }
}

/// A path that names the same file after the working directory changes.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// A path with more at the end of its name, such as "a.tif.msk".
pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    OsString::from_iter([path.as_os_str(), ending.as_ref()]).into()
}

/// The extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// Reads a whole file. A refused allocation is an error.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        let size = file.metadata().map_or(0, |found| found.len());
        bytes.try_reserve_exact(size.try_into().unwrap_or(usize::MAX))?;
        gridwave::prefer_huge_pages(bytes.spare_capacity_mut());
        file.read_to_end(&mut bytes).map(|_| bytes)
    };
    read()
        .map_err(|cause| Error::io(path, "read", cause))
        .and_then(memory::check_room_after)
}

/// Reads all of standard input. A refused allocation is an error.
pub fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match io::stdin().lock().read_to_end(&mut bytes) {
        Ok(_) => memory::check_room_after(bytes),
        Err(cause) => Err(Error::io(Path::new("standard input"), "read", cause)),
    }
}

/// The first bytes of a large file, so that its header can be checked before the rest is loaded.
/// A small file gives `None`.
pub(crate) fn head_of_large_file(path: &Path) -> Option<Vec<u8>> {
    const LARGE: u64 = 16 << 20;
    const HEAD: u64 = 64 << 10;
    if path.metadata().ok()?.len() < LARGE {
        return None;
    }
    let mut head = Vec::new();
    let file = File::open(path).ok()?;
    file.take(HEAD).read_to_end(&mut head).ok()?;
    Some(head)
}
