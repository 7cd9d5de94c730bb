//! The real host: bounded reads, the environment and the clock; and [`write`], through which every output goes.

mod authorship;
mod guard;
pub(crate) mod journal;
mod place;
mod printing;
mod replace;

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use chrono::{DateTime, Local};
use rasterline_asm::Time;
use rasterline_build::{Entry, Files, Host};
use rasterline_dialects::Font;
use rasterline_source::{DecodeError, Loader, MAX_FILE_SIZE};

use crate::{Error, Result};
#[cfg(feature = "cli")]
pub(crate) use guard::allow_replacing_sources;
use place::{NewFolders, Place, Stream};
#[cfg(feature = "cli")]
pub(crate) use printing::{check_printing, note_printing};
use replace::Replacement;
#[cfg(feature = "cli")]
pub(crate) use replace::{before_first_write, between_writes};

/// The machine that rasterline runs on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FileSystem;

impl Loader for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        journal::note_read(path);
        read_bounded(path)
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
        journal::note_look(path);
        let metadata: Metadata = fs::metadata(or_working_folder(path)).ok()?;
        Some(if metadata.is_dir() { Entry::Folder } else { Entry::File })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        journal::note_look(path);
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

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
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

/// Writes all of `files` or none. It refuses to replace any of `inputs`, anything else that the command has read,
/// another of its outputs, or a source that somebody wrote.
pub(crate) fn write(files: &Files, inputs: &[PathBuf]) -> Result<()> {
    write_sparing(files, &[inputs, &journal::files_read()].concat(), &journal::files_written())
}

/// The same for snapshots, which alone are read in order to be replaced.
pub(crate) fn write_snapshots(files: &Files) -> Result<()> {
    write_sparing(files, &[], &[])
}

fn write_sparing(files: &Files, inputs: &[PathBuf], earlier_outputs: &[PathBuf]) -> Result<()> {
    let mut folders = NewFolders::default();
    let mut replacements = Vec::<Replacement<'_>>::new();
    let mut streams = Vec::<(Stream, &Path, &[u8])>::new();
    for (path, bytes) in files.iter() {
        match place::find(path, &mut folders).map_err(|error| Error::file("write", path, error))? {
            Place::File(place, existing) => replacements.push(Replacement { path, place, existing, bytes }),
            Place::Stream(stream) => streams.push((stream, path, bytes)),
        }
    }
    guard::check(&replacements, inputs, earlier_outputs)?;
    // Streams come first: they cannot be undone, and one that waits for its reader must not hold up Ctrl-C.
    for (stream, path, bytes) in streams {
        stream.write(path, bytes).map_err(|error| Error::file("write", path, error))?;
    }
    replace::all(&replacements)?;
    folders.keep();
    replacements.iter().for_each(|written| journal::note_written(&written.place));
    Ok(())
}
