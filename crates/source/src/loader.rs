//! Reading files without touching the file system: the host supplies a [`Loader`].

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::paths::{host_path, portable};

/// Where files come from: a disk, an editor's buffers, a test's memory.
pub trait Loader {
    /// The bytes of a file. A loader may stop after [`MAX_FILE_SIZE`](crate::MAX_FILE_SIZE) + 1 of them.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder; none if it cannot be listed. The empty path is the working folder.
    fn list(&self, folder: &Path) -> Vec<OsString>;

    fn has_folder(&self, folder: &Path) -> bool {
        !self.list(folder).is_empty()
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryLoader {
    pub fn with(mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> MemoryLoader {
        self.files.insert(path.into(), bytes.into());
        self
    }
}

impl Loader for MemoryLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let inside = self.files.keys().filter_map(|path| path.strip_prefix(folder).ok()?.iter().next());
        let mut names: Vec<OsString> = inside.map(OsString::from).collect();
        names.dedup();
        names
    }
}

/// A file that [`find_file`] read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The name was written in another letter case than the file has.
    pub wrong_case: bool,
}

/// Reads the file that a source calls `written` from the first of `folders` that has it. Backslashes separate folders.
/// Where no folder has it as written, a name in another letter case serves if exactly one matches.
pub fn find_file(loader: &dyn Loader, written: &str, folders: &[&Path]) -> io::Result<Found> {
    let relative: PathBuf = host_path(written);
    let read = |path: PathBuf, wrong_case: bool| match loader.read(&path) {
        Ok(bytes) => Some(Ok(Found { path: portable(path), bytes, wrong_case })),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => None,
        Err(error) => Some(Err(error)),
    };
    let as_written = folders.iter().filter_map(|folder| read(folder.join(&relative), false));
    let in_other_case = folders.iter().filter_map(|folder| read(match_case(loader, folder, &relative)?, true));
    as_written.chain(in_other_case).next().unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()))
}

/// The one path under `folder` that is `relative` in any letter case.
pub fn match_case(loader: &dyn Loader, folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path: PathBuf = folder.to_owned();
    for component in relative.components() {
        let Component::Normal(wanted) = component else {
            path.push(component);
            continue;
        };
        let mut names: Vec<OsString> = loader.list(&path);
        names.retain(|name| name.eq_ignore_ascii_case(wanted));
        match names.as_slice() {
            [only] => path.push(only),
            _ => path.push(names.iter().find(|name| *name == wanted)?),
        }
    }
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_find_their_one_match() {
        let loader = MemoryLoader::default().with("src/Gfx/Font.bin", "f").with("src/a.i", "").with("src/A.i", "");
        let found = find_file(&loader, r"gfx\FONT.BIN", &[Path::new("lib"), Path::new("src")]).unwrap();
        assert_eq!((found.path.as_path(), found.wrong_case), (Path::new("src/Gfx/Font.bin"), true));
        assert!(find_file(&loader, "a.I", &[Path::new("src")]).is_err());
    }
}
