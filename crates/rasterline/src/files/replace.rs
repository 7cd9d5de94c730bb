//! Replacing several files, all of them or none.
//!
//! Each is first written under a temporary name beside its place, and then all are renamed. If one cannot be, those
//! before it get their old bytes and times back.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};

use rasterline_build::Role;
use tempfile::{NamedTempFile, PathPersistError, TempPath};

use super::cannot_write;
use super::guard::clash;
use crate::{Error, Result};

/// Held for as long as there are temporary files.
static REPLACING: Mutex<()> = Mutex::new(());

static PREPARATION: OnceLock<fn()> = OnceLock::new();
static PREPARED: Once = Once::new();

pub(super) struct Replacement<'a> {
    /// As the user wrote it.
    pub(super) path: &'a Path,
    pub(super) place: PathBuf,
    pub(super) existing: Option<Metadata>,
    pub(super) bytes: &'a [u8],
    pub(super) role: Role,
}

/// Whether a file could not be opened because another program has it open. Only Windows refuses that.
pub(crate) fn is_held(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Waits until there are no temporary files. None is made while the result is held.
pub(crate) fn between_writes() -> MutexGuard<'static, ()> {
    REPLACING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has `prepare` called once, before the first temporary file is made.
pub(crate) fn before_first_write(prepare: fn()) {
    let _ = PREPARATION.set(prepare);
}

pub(super) fn all(outputs: &[Replacement<'_>]) -> Result<()> {
    if let Some(&prepare) = PREPARATION.get().filter(|_| !outputs.is_empty()) {
        PREPARED.call_once(prepare);
    }
    let _replacing: MutexGuard<'_, ()> = between_writes();
    let staged: Vec<TempPath> = outputs
        .iter()
        .map(|output| output.stage(output.bytes).map_err(|error| output.failed(error)))
        .collect::<Result<_>>()?;
    let mut done = Vec::<(&Replacement<'_>, Option<Vec<u8>>)>::new();
    let outcome: Result<()> = outputs.iter().zip(staged).try_for_each(|(output, temporary)| {
        // Only the file system knows which new names are one, as `x.prg` and `X.PRG` are on some.
        if output.existing.is_none()
            && output.place.exists()
            && let Some((other, _)) = done.iter().find(|(other, _)| output.is(&other.place))
        {
            return Err(clash(other.path, output.path));
        }
        let old: Option<Vec<u8>> = output.old_bytes().map_err(|error| output.failed(error))?;
        let placed: io::Result<()> = output.put(temporary, output.bytes);
        if placed.is_ok() || output.old_bytes().is_ok_and(|now| now != old) {
            done.push((output, old));
        }
        placed.map_err(|error| output.failed(error))
    });
    let Err(error) = outcome else { return Ok(()) };
    let left: Vec<String> = done
        .into_iter()
        .filter(|(output, old)| output.undo(old.as_deref()).is_err())
        .map(|(output, _)| output.path.display().to_string())
        .collect();
    Err(if left.is_empty() { error } else { Error::input(format!("{error}, nor restore {}", left.join(", "))) })
}

impl Replacement<'_> {
    /// Whether `other` leads to the file that is at this place.
    pub(super) fn is(&self, other: &Path) -> bool {
        same_file::is_same_file(&self.place, other)
            .unwrap_or_else(|_| other.canonicalize().is_ok_and(|real| real == self.place))
    }

    /// Whether the file has its new bytes already.
    pub(super) fn is_there(&self) -> bool {
        fs::read(&self.place).is_ok_and(|bytes| bytes == self.bytes)
    }

    pub(super) fn failed(&self, error: io::Error) -> Error {
        cannot_write(self.path, error)
    }

    fn old_bytes(&self) -> io::Result<Option<Vec<u8>>> {
        match fs::read(&self.place) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            result => result.map(Some),
        }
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
        Replacement {
            path,
            place: path.to_owned(),
            existing: fs::metadata(path).ok(),
            bytes: b"new",
            role: Role::Program,
        }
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

        assert!(all(&outputs).unwrap_err().to_string().contains("blocked"));
        assert_eq!(fs::read(&old).unwrap(), b"old bytes");
        assert_eq!(fs::metadata(&old).unwrap().modified().unwrap(), then);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn two_new_names_that_turn_out_to_be_one_file_leave_nothing() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();
        let [first, second] = ["x.prg", "sub/../x.prg"].map(|name| folder.path().join(name));
        let error = all(&[replacement(&first), replacement(&second)]).unwrap_err();
        assert!(error.to_string().contains("are the same file"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
