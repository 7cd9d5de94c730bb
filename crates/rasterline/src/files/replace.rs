//! Replacing several files, all of them or none.
//!
//! Each is first written under a temporary name beside its place, and then all are renamed. If one cannot be, those
//! before it get their old bytes and times back.

use std::cell::OnceCell;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rasterline_build::Role;
use tempfile::{NamedTempFile, PathPersistError, TempPath};

use super::cannot_write;
use super::guard::clash;
use super::interruption::Postponement;
use crate::{Error, Result};

pub(super) struct Replacement<'a> {
    /// As the user wrote it.
    pub(super) path: &'a Path,
    pub(super) place: PathBuf,
    pub(super) existing: Option<Metadata>,
    pub(super) bytes: &'a [u8],
    pub(super) role: Role,
    /// What the file held when it was first looked at, if it was there.
    old: OnceCell<Option<Vec<u8>>>,
}

/// Whether a file could not be opened because another program has it open. Only Windows refuses that.
pub(crate) fn is_held(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

pub(super) fn all(outputs: &[Replacement<'_>], has_one_thread: bool) -> Result<()> {
    if outputs.is_empty() {
        return Ok(());
    }
    let _postponed = Postponement::begin(has_one_thread);
    let stage = |output: &Replacement<'_>| {
        let staged: Option<io::Result<TempPath>> = (!output.is_there()).then(|| output.stage(output.bytes));
        staged.transpose().map_err(|error| output.failed(error))
    };
    let staged: Vec<Option<TempPath>> = outputs.iter().map(stage).collect::<Result<_>>()?;
    let mut done = Vec::<(&Replacement<'_>, Option<&[u8]>)>::new();
    let outcome: Result<()> = outputs.iter().zip(staged).try_for_each(|(output, temporary)| {
        // Only the file system knows which new names are one, as `x.prg` and `X.PRG` are on some.
        if output.existing.is_none()
            && !done.is_empty()
            && output.place.exists()
            && let Some((other, _)) = done.iter().find(|(other, _)| output.is(&other.place))
        {
            return Err(clash(other.path, output.path));
        }
        let old: Option<&[u8]> = output.old_bytes().map_err(|error| output.failed(error))?;
        let placed: io::Result<()> = match temporary {
            Some(temporary) => output.put(temporary, output.bytes),
            None => output.touch().or_else(|_| output.put(output.stage(output.bytes)?, output.bytes)),
        };
        if placed.is_ok() || read_if_there(&output.place).is_ok_and(|now| now.as_deref() != old) {
            done.push((output, old));
        }
        placed.map_err(|error| output.failed(error))
    });
    let Err(error) = outcome else { return Ok(()) };
    let left: Vec<String> = done
        .into_iter()
        .filter(|(output, old)| output.undo(*old).is_err())
        .map(|(output, _)| output.path.display().to_string())
        .collect();
    Err(if left.is_empty() { error } else { Error::input(format!("{error}, nor restore {}", left.join(", "))) })
}

fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

impl<'a> Replacement<'a> {
    pub(super) fn new(
        path: &'a Path,
        place: PathBuf,
        existing: Option<Metadata>,
        bytes: &'a [u8],
        role: Role,
    ) -> Replacement<'a> {
        Replacement { path, place, existing, bytes, role, old: OnceCell::new() }
    }

    /// Whether `other` leads to the file that is at this place.
    pub(super) fn is(&self, other: &Path) -> bool {
        same_file::is_same_file(&self.place, other)
            .unwrap_or_else(|_| other.canonicalize().is_ok_and(|real| real == self.place))
    }

    /// Whether the file has its new bytes already.
    pub(super) fn is_there(&self) -> bool {
        self.old_bytes().is_ok_and(|old| old == Some(self.bytes))
    }

    pub(super) fn failed(&self, error: io::Error) -> Error {
        cannot_write(self.path, error)
    }

    pub(super) fn old_bytes(&self) -> io::Result<Option<&[u8]>> {
        if self.old.get().is_none() && self.existing.is_some() {
            let _ = self.old.set(read_if_there(&self.place)?);
        }
        Ok(self.old.get().and_then(Option::as_deref))
    }

    /// Gives a new time to a file that has its bytes already. A write takes it from the file system's own clock, which
    /// runs behind the system's, so the file cannot seem newer than what is made from it next.
    fn touch(&self) -> io::Result<()> {
        let first: &[u8] = self.bytes.get(..1).ok_or(io::ErrorKind::WriteZero)?;
        File::options().write(true).open(&self.place)?.write_all(first)
    }

    fn stage(&self, bytes: &[u8]) -> io::Result<TempPath> {
        let folder: &Path = self.place.parent().unwrap_or(&self.place);
        // Made by hand, since a temporary file's usual permissions are for its owner alone.
        let mut temporary: NamedTempFile = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        temporary.as_file_mut().write_all(bytes)?;
        // On Windows they say only that a file is read-only, and then it cannot be replaced.
        if let Some(existing) = self.existing.as_ref().filter(|_| cfg!(unix)) {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        Ok(temporary.into_temp_path())
    }

    /// Windows renames nothing over a file that is open, as a disk in an emulator is, but may let it be written to.
    fn put(&self, temporary: TempPath, bytes: &[u8]) -> io::Result<()> {
        let Err(PathPersistError { error, .. }) = temporary.persist(&self.place) else { return Ok(()) };
        if self.existing.is_none() {
            return Err(error);
        }
        let mut file = File::options().write(true).open(&self.place)?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)
    }

    fn undo(&self, old: Option<&[u8]>) -> io::Result<()> {
        let Some(old) = old else { return fs::remove_file(&self.place) };
        self.put(self.stage(old)?, old)?;
        // With a new time, make would take the old file for a fresh one.
        if let Some(time) = self.existing.as_ref().and_then(|existing| existing.modified().ok()) {
            let _ = File::options().write(true).open(&self.place).and_then(|file| file.set_modified(time));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    fn replacement(path: &Path) -> Replacement<'_> {
        Replacement::new(path, path.to_owned(), fs::metadata(path).ok(), b"new", Role::Program)
    }

    #[test]
    fn a_file_that_cannot_be_replaced_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        fs::write(&old, "old bytes").unwrap();
        File::options().write(true).open(&old).unwrap().set_modified(then).unwrap();
        let outputs = [replacement(&old), replacement(&new), replacement(&blocked)];
        fs::create_dir(&blocked).unwrap();

        assert!(all(&outputs, false).unwrap_err().to_string().contains("blocked"));
        assert_eq!(fs::read(&old).unwrap(), b"old bytes");
        assert_eq!(fs::metadata(&old).unwrap().modified().unwrap(), then);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_has_its_bytes_gets_a_new_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("same");
        fs::write(&path, "new").unwrap();
        let written = fs::metadata(&path).unwrap().modified().unwrap();
        File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        all(&[replacement(&path)], false).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert!(fs::metadata(&path).unwrap().modified().unwrap() >= written);
    }

    #[test]
    fn two_new_names_that_turn_out_to_be_one_file_leave_nothing() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();
        let [first, second] = ["x.prg", "sub/../x.prg"].map(|name| folder.path().join(name));
        let error = all(&[replacement(&first), replacement(&second)], false).unwrap_err();
        assert!(error.to_string().contains("are the same file"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
