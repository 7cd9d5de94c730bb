//! The real host: bounded reads, the environment and the clock; and files that are written whole or not at all.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use chrono::{DateTime, Local};
use rasterline_asm::Time;
use rasterline_build::{Entry, Files, Host};
use rasterline_dialects::Font;
use rasterline_source::{DecodeError, Loader, MAX_FILE_SIZE};
use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

/// The machine that rasterline runs on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FileSystem;

impl Loader for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let expected: u64 = file.metadata()?.len().min(MAX_FILE_SIZE as u64);
        // One byte spare, for the line end that decoding may add.
        let mut bytes = Vec::<u8>::with_capacity(expected as usize + 1);
        file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_FILE_SIZE {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, DecodeError::TooLarge));
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(or_working_folder(folder)).into_iter().flatten().flatten();
        let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
        names.sort();
        names
    }
}

impl Host for FileSystem {
    fn shared_loader(&self) -> Rc<dyn Loader> {
        Rc::new(FileSystem)
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let metadata: Metadata = fs::metadata(or_working_folder(path)).ok()?;
        Some(if metadata.is_dir() { Entry::Folder } else { Entry::File })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        or_working_folder(path).canonicalize().ok()
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
    }

    fn wall_clock(&self) -> fn() -> Time {
        || {
            let now: DateTime<Local> = Local::now();
            Time { seconds: now.timestamp(), utc_offset: now.offset().local_minus_utc() }
        }
    }

    fn stand_in_font(&self) -> Option<fn() -> Font> {
        Some(rasterline_firmware::character_rom)
    }
}

pub(crate) fn or_working_folder(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    rasterline_build::read(path, &FileSystem).map_err(Error::new)
}

pub(crate) fn write_one(path: &Path, bytes: impl Into<Vec<u8>>, inputs: &[PathBuf]) -> Result<()> {
    let mut files = Files::default();
    files.add(path, bytes);
    write(&files, inputs)
}

/// No file is replaced until all have been written beside their places. Refuses to write over any of
/// `inputs`, or two outputs to one place.
pub(crate) fn write(files: &Files, inputs: &[PathBuf]) -> Result<()> {
    let mut staged = Vec::<(Destination, &Path, &[u8])>::new();
    let mut places = HashSet::<PathBuf>::new();
    let protected =
        LazyCell::new(|| inputs.iter().filter_map(|input| input.canonicalize().ok()).collect::<HashSet<PathBuf>>());
    for (path, bytes) in files.iter() {
        let existing: Option<Metadata> = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            staged.push((Destination::Device, path, bytes));
            continue;
        }
        let failed = |error: io::Error| Error::file("write", path, error);
        let place: PathBuf = resolve(path).map_err(failed)?;
        if existing.is_some() && protected.contains(&place) {
            let message: String = format!("will not write over {}, which this command reads", path.display());
            return Err(Error::input_with_help(message, "give the output another name"));
        }
        if !places.insert(place.clone()) {
            return Err(Error::input(format!("two outputs are both named {}", path.display())));
        }
        let temporary: TempPath = stage(&place, bytes, existing).map_err(failed)?.into_temp_path();
        staged.push((Destination::File { temporary, place }, path, bytes));
    }
    for (destination, path, bytes) in staged {
        let written: io::Result<()> = match destination {
            Destination::Device => fs::write(path, bytes),
            Destination::File { temporary, place } => temporary.persist(place).map_err(|error| error.error),
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                return Err(Error::file("write", path, error));
            }
            _ => {}
        }
    }
    Ok(())
}

enum Destination {
    File {
        temporary: TempPath,
        place: PathBuf,
    },
    /// Such as `/dev/null` or a pipe, which must not be replaced.
    Device,
}

/// Follows links, so that a link stays one. Missing folders are made.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let folder: &Path = or_working_folder(path.parent().unwrap_or(path));
        let name: &std::ffi::OsStr = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        fs::create_dir_all(folder)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

fn stage(place: &Path, bytes: &[u8], existing: Option<Metadata>) -> io::Result<NamedTempFile> {
    if existing.as_ref().is_some_and(Metadata::is_dir) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Made by hand, since a temporary file's usual permissions are for its owner alone.
    let mut temporary: NamedTempFile =
        tempfile::Builder::new().make_in(place.parent().unwrap_or(place), |path| File::create_new(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(temporary)
}
