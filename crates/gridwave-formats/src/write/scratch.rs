//! A temporary file that becomes an output in one step.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

/// Dropping it deletes it.
pub enum Scratch {
    /// A file with no name, which vanishes even if the process is killed.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    Named(NamedTempFile),
}

fn names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".gridwave-").suffix(".tmp");
    builder
}

impl Scratch {
    /// Either kind is opened as any new file is, so that the umask decides who may read it.
    pub fn create(folder: &Path) -> io::Result<Scratch> {
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder) {
            return Ok(Scratch::Unnamed(file));
        }
        names()
            .make_in(folder, |path| File::create_new(path))
            .map(Scratch::Named)
    }

    pub fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Scratch::Unnamed(file) => file,
            Scratch::Named(named) => named.as_file(),
        }
    }

    /// Replaces `target`, which lies in `folder`.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn rename(self, folder: &Path, target: &Path) -> io::Result<()> {
        let path = match self {
            // A hard link can't replace an existing file, so link it under a temporary name, and rename that.
            #[cfg(target_os = "linux")]
            Scratch::Unnamed(file) => names()
                .make_in(folder, |path| unnamed::link(&file, path))?
                .into_temp_path(),
            Scratch::Named(named) => named.into_temp_path(),
        };
        Ok(path.persist(target)?)
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    fn alias(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// Returns `None` if the file system lacks O_TMPFILE, or if /proc, which `link` needs, is not mounted.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        alias(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        let flags = AtFlags::SYMLINK_FOLLOW;
        Ok(rustix::fs::linkat(CWD, alias(file), CWD, path, flags)?)
    }
}
