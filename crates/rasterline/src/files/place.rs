//! What an output's path leads to.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix, is_separator};

use super::or_working_folder;

/// More links in a row than any system follows.
const MOST_LINKS: usize = 64;

pub(super) enum Place {
    /// Its real path, so that a link stays a link; and what is there now.
    File(PathBuf, Option<Metadata>),
    Stream(Stream),
}

/// What is written to, and never replaced.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    StandardOutput,
    StandardError,
    /// Another open file of this process, such as `/dev/fd/3`.
    Descriptor,
    /// Such as `/dev/null`, `NUL` or a pipe.
    Device,
}

impl Stream {
    /// A reader that has closed its pipe is not an error.
    pub(super) fn write(self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut stream: Box<dyn Write> = match self {
            Stream::StandardOutput => Box::new(io::stdout()),
            Stream::StandardError => Box::new(io::stderr()),
            Stream::Descriptor => Box::new(File::options().append(true).open(path)?),
            Stream::Device => Box::new(File::options().write(true).open(path)?),
        };
        match stream.write_all(bytes).and_then(|()| stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }
}

/// Folders that were made for outputs. Those that are still empty go when this is dropped.
#[derive(Default)]
pub(super) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn make(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = folder.ancestors().take_while(|path| !or_working_folder(path).exists()).collect();
        for path in missing.into_iter().rev() {
            match fs::create_dir(path) {
                Ok(()) => self.0.push(path.to_owned()),
                Err(_) if path.is_dir() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(super) fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Makes the folders on the way first, since only then does `build/../game.asm` show what it is.
pub(super) fn find(path: &Path, folders: &mut NewFolders) -> io::Result<Place> {
    if is_windows_device(path) {
        return Ok(Place::Stream(Stream::Device));
    }
    // `Path` takes `out/` and `out/.` for `out`.
    let written: &[u8] = path.as_os_str().as_encoded_bytes();
    if written.strip_suffix(b".").unwrap_or(written).last().is_some_and(|&last| is_separator(last.into())) {
        return Err(io::Error::other("that names a folder; add a name for the file"));
    }
    folders.make(path.parent().unwrap_or(path))?;
    // Links are followed one by one, to notice a descriptor on the way, and to reach a file that is yet to be made.
    let mut path: PathBuf = path.to_owned();
    for _ in 0..MOST_LINKS {
        let name: &std::ffi::OsStr = path.file_name().ok_or(io::ErrorKind::IsADirectory)?;
        let folder: PathBuf = real_path(or_working_folder(path.parent().unwrap_or(&path)))?;
        if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd")) {
            return Ok(Place::Stream(match name.to_str() {
                Some("1") => Stream::StandardOutput,
                Some("2") => Stream::StandardError,
                _ => Stream::Descriptor,
            }));
        }
        if path.is_symlink() {
            path = folder.join(fs::read_link(&path)?);
            continue;
        }
        return match fs::metadata(&path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if found.is_file() => Ok(Place::File(real_path(&path)?, Some(found))),
            Ok(_) => Ok(Place::Stream(Stream::Device)),
            // The name as it was given, for Windows drops a closing dot or space from it, but not from a real path.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Place::File(folder.join(std::path::absolute(&path)?.file_name().unwrap_or(name)), None))
            }
            Err(error) => Err(error),
        };
    }
    Err(io::Error::other("its links go round in a ring"))
}

/// Windows cannot name the real path on some RAM disks and shared folders.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| if path.exists() { std::path::absolute(path) } else { Err(error) })
}

/// Windows spells `NUL` and `CON` in full as `\\.\NUL` and `\\.\CON`, and its pipes begin likewise.
fn is_windows_device(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|full| match full.components().next() {
        Some(Component::Prefix(prefix)) => {
            matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
        }
        _ => false,
    })
}
