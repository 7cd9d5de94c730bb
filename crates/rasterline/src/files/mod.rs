//! The real host: bounded reads, the environment and the clock; and [`write`], through which every output goes.

mod guard;
mod interruption;
pub(crate) mod journal;
mod kinds;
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
pub(crate) use guard::{allow_replacing_any_kind, stand_in};
#[cfg(feature = "cli")]
pub(crate) use interruption::{before_first_write, between_writes};
use place::{NewFolders, Place, Stream};
#[cfg(feature = "cli")]
pub(crate) use printing::{check_printing, note_printing};
use replace::Replacement;
pub(crate) use replace::is_held;

/// The machine that rasterline runs on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FileSystem;

impl Loader for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        journal::note_look(path);
        read_bounded(path).map(|(bytes, length)| {
            journal::note_read(path, length);
            bytes
        })
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(or_working_folder(folder)).into_iter().flatten().flatten();
        let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
        names.sort();
        names
    }

    fn has_folder(&self, folder: &Path) -> bool {
        folder.is_dir()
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

/// Also gives the length that the file system claims for the file.
fn read_bounded(path: &Path) -> io::Result<(Vec<u8>, u64)> {
    let mut file = File::open(path)?;
    let length: u64 = file.metadata()?.len();
    // One byte spare, for the line end that decoding may add. `read_to_end` alone would take it in many small steps.
    let mut bytes: Vec<u8> = vec![0; length.min(MAX_FILE_SIZE as u64) as usize + 1];
    let count: usize = file.read(&mut bytes)?;
    bytes.truncate(count);
    if count == 0 || count as u64 != length {
        file.take((MAX_FILE_SIZE + 1 - count) as u64).read_to_end(&mut bytes)?;
    }
    if bytes.len() > MAX_FILE_SIZE {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, DecodeError::TooLarge));
    }
    Ok((bytes, length))
}

pub(crate) fn or_working_folder(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    rasterline_build::read(path, &FileSystem).map_err(Error::new)
}

/// What an output holds that is to grow. It does not count as an input, which the guard would spare.
#[cfg(feature = "cli")]
pub(crate) fn read_to_append(path: &Path) -> Result<Vec<u8>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    fs::read(path).map_err(|cause| Error::input(format!("cannot append to {}: {cause}", path.display())))
}

pub(crate) fn write_report(path: &Path, bytes: impl Into<Vec<u8>>, inputs: &[PathBuf]) -> Result<()> {
    let mut files = Files::default();
    files.add_report(path, bytes);
    write(&files, inputs)
}

/// Writes all of `files` or none. It refuses to replace any of `inputs`, anything else that the command has read,
/// another of its outputs, or a file of another kind.
pub(crate) fn write(files: &Files, inputs: &[PathBuf]) -> Result<()> {
    write_checked(files, Identical::Touch, |outputs| guard::check(outputs, inputs)).map(drop)
}

/// The same for a project's outputs, which `--watch` keeps up to date. Those that have their bytes already are left
/// alone, so that they wake no other watcher. Returns the paths of the rest.
#[cfg(feature = "cli")]
pub(crate) fn update<'a>(files: &'a Files, inputs: &[PathBuf]) -> Result<Vec<&'a Path>> {
    let written: Vec<&Path> = write_checked(files, Identical::Leave, |outputs| guard::check(outputs, inputs))?;
    let paths: Vec<PathBuf> = files.paths().map(Path::to_owned).collect();
    journal::note_search(move || paths.iter().filter(|path| path.exists()).cloned().collect());
    Ok(written)
}

/// The same for snapshots, which alone are read in order to be replaced.
pub(crate) fn write_snapshots(files: &Files) -> Result<()> {
    write_checked(files, Identical::Leave, |_| Ok(())).map(drop)
}

/// What becomes of a file that has its new bytes already.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Identical {
    /// It gets a new time, since make goes by that.
    Touch,
    Leave,
}

/// Returns the paths that were written to.
fn write_checked(
    files: &Files,
    identical: Identical,
    check: impl FnOnce(&[Replacement<'_>]) -> Result<()>,
) -> Result<Vec<&Path>> {
    let mut folders = NewFolders::default();
    let mut replacements = Vec::<Replacement<'_>>::new();
    let mut streams = Vec::<(Stream, &Path, &[u8])>::new();
    for (path, bytes, role) in files.with_roles() {
        match place::find(path, &mut folders).map_err(|error| cannot_write(path, error))? {
            Place::File(place, existing) => replacements.push(Replacement::new(path, place, existing, bytes, role)),
            Place::Stream(stream) => streams.push((stream, path, bytes)),
        }
    }
    check(&replacements)?;
    // Streams come first: they cannot be undone, and one that waits for its reader must not hold up Ctrl-C.
    for &(stream, path, bytes) in &streams {
        stream.write(path, bytes).map_err(|error| Error::file("write", path, error))?;
    }
    let (left, due): (Vec<Replacement<'_>>, Vec<Replacement<'_>>) =
        replacements.into_iter().partition(|output| identical == Identical::Leave && output.is_there());
    replace::all(&due, guard::is_stand_in())?;
    folders.keep();
    due.iter().chain(&left).for_each(|output| journal::note_written(&output.place));
    Ok(due.iter().map(|output| output.path).chain(streams.iter().map(|&(_, path, _)| path)).collect())
}

/// The error for a failed write. `--watch` tries again when the file's holder lets go, or a folder in its place is gone.
fn cannot_write(path: &Path, error: io::Error) -> Error {
    if is_held(&error) {
        let path: PathBuf = path.to_owned();
        journal::note_obstacle(move || {
            File::options().read(true).write(true).open(&path).is_err_and(|error| is_held(&error))
        });
    } else if error.kind() == io::ErrorKind::IsADirectory {
        let path: PathBuf = path.to_owned();
        journal::note_search(move || path.is_dir().then(|| path.clone()).into_iter().collect());
    }
    Error::file("write", path, error)
}
