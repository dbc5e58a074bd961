//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use super::scratch::Scratch;
use crate::error::{bail, path_name};
use crate::{Error, Result};

/// Checks that a path can be written, and is none of the inputs by any name or link.
pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let refuse = |kind, why: &str| Err(Error::io(path, "write", io::Error::new(kind, why)));
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => {
            refuse(io::ErrorKind::IsADirectory, "it is a folder; name a file")
        }
        Ok(found) if !found.is_file() => refuse(
            io::ErrorKind::InvalidInput,
            "it is not a regular file; name one",
        ),
        Ok(_) if is_input(path, inputs) => {
            bail!(
                Option,
                "{} is an input, and is never overwritten; choose another name",
                path_name(path)
            )
        }
        Ok(found) if found.permissions().readonly() => refuse(
            io::ErrorKind::PermissionDenied,
            "it is read-only; choose another name",
        ),
        Err(_) if !folder_of(path).is_dir() => refuse(
            io::ErrorKind::NotFound,
            "its folder doesn't exist; create that first",
        ),
        _ => check_folder(folder_of(&behind_links(path)))
            .map_err(|cause| Error::io(path, "write", cause)),
    }
}

#[cfg(target_os = "linux")]
fn check_folder(folder: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
}

#[cfg(not(target_os = "linux"))]
fn check_folder(folder: &Path) -> io::Result<()> {
    Scratch::create(folder).map(drop)
}

pub(super) fn is_input(path: &Path, inputs: &[PathBuf]) -> bool {
    // Comparing opens both files, which would wait for ever on a named pipe.
    let mut files = inputs.iter().filter(|input| input.is_file());
    path.is_file() && files.any(|input| same_file::is_same_file(input, path).unwrap_or(false))
}

/// Writes a file beside `path`, and renames it to `path` once it is complete and on disk.
///
/// A file that is replaced keeps its permissions, and a symbolic link stays a link.
pub fn write_atomically(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    Draft::write(path, inputs, write)?.publish()
}

/// A complete file that is not yet in place. Dropping it deletes it.
pub(super) struct Draft<'a> {
    path: &'a Path,
    target: PathBuf,
    scratch: Scratch,
}

impl<'a> Draft<'a> {
    pub fn write(
        path: &'a Path,
        inputs: &[PathBuf],
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<Draft<'a>> {
        check_output(path, inputs)?;
        let target = behind_links(path);
        let scratch = Scratch::create(folder_of(&target)).and_then(|scratch| {
            if let Ok(earlier) = fs::metadata(&target) {
                // Some file systems have no permissions to set.
                let _ = scratch.file().set_permissions(earlier.permissions());
            }
            let mut out = BufWriter::with_capacity(1 << 16, scratch.file());
            write(&mut out)?;
            out.into_inner()?.sync_data()?;
            Ok(scratch)
        });
        Ok(Draft {
            path,
            target,
            scratch: scratch.map_err(|cause| Error::io(path, "write", cause))?,
        })
    }

    pub fn publish(self) -> Result<()> {
        let renamed = self.scratch.rename(folder_of(&self.target), &self.target);
        renamed.map_err(|cause| Error::io(self.path, "write", cause))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Where a chain of links ends, even if no file is there yet.
fn behind_links(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 40;
    let follow = |link: &PathBuf| {
        fs::read_link(link)
            .ok()
            .map(|target| folder_of(link).join(target))
    };
    std::iter::successors(Some(path.to_owned()), follow)
        .take(LONGEST_CHAIN)
        .last()
        .unwrap_or_default()
}
