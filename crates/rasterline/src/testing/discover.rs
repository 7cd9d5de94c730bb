//! Finding test files in the folders that the user names.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use rasterline_source::portable;

use crate::files::{journal, or_working_folder};
use crate::{Error, Result};

/// Folders that tools fill, often with copies of a project.
const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];

#[derive(Debug, Default)]
pub(crate) struct Found {
    /// Each once, in the order of the paths and then by name. Those behind links come after the others.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) folders: Vec<PathBuf>,
    /// The named folders that hold no test.
    pub(crate) empty: Vec<PathBuf>,
}

pub(super) fn is_test_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("t65"))
}

/// The files among `paths`, and the test files under its folders. Hidden entries are passed over.
pub(crate) fn find_tests(paths: &[PathBuf]) -> Result<Found> {
    let watched: Vec<PathBuf> = paths.to_vec();
    // If the search fails, as when a path is not there yet, it stands for that by finding the empty path.
    journal::note_search(move || search_all(&watched).map_or(vec![PathBuf::new()], |found| found.files));
    search_all(paths)
}

fn search_all(paths: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    for path in paths {
        let metadata: Metadata = fs::metadata(path).map_err(|error| Error::file("read", path, error))?;
        let short: &Path = path.strip_prefix(".").unwrap_or(path);
        let earlier: usize = found.files.len();
        if metadata.is_dir() {
            search(short, &mut found)?
        } else {
            found.files.push(short.to_owned())
        }
        found.empty.extend((found.files.len() == earlier).then(|| path.clone()));
    }
    found.files = found.files.into_iter().map(portable).collect();
    if paths.len() > 1 {
        let mut seen = HashSet::<PathBuf>::new();
        found.files.retain(|file| seen.insert(real_path(file)));
    }
    Ok(found)
}

fn real_path(path: &Path) -> PathBuf {
    or_working_folder(path).canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Searches `root`, and then the folders that links lead to, each once. A link back up to a folder above `root` is not
/// followed, since that would bring in its neighbours.
fn search(root: &Path, found: &mut Found) -> Result<()> {
    let mut seen: HashSet<PathBuf> = real_path(root).ancestors().skip(1).map(Path::to_owned).collect();
    let mut links = VecDeque::from([root.to_owned()]);
    while let Some(folder) = links.pop_front() {
        walk(&folder, &real_path(&folder), &mut seen, &mut links, found)?;
    }
    Ok(())
}

fn walk(
    folder: &Path,
    real: &Path,
    seen: &mut HashSet<PathBuf>,
    links: &mut VecDeque<PathBuf>,
    found: &mut Found,
) -> Result<()> {
    if !seen.insert(real.to_owned()) {
        return Ok(());
    }
    let entries: io::Result<Vec<DirEntry>> = fs::read_dir(or_working_folder(folder)).and_then(Iterator::collect);
    let mut entries: Vec<DirEntry> = entries.map_err(|error| Error::file("read", folder, error))?;
    entries.sort_by_cached_key(DirEntry::file_name);
    found.folders.push(or_working_folder(folder).to_owned());
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path: PathBuf = folder.join(entry.file_name());
        match entry.file_type() {
            _ if SKIPPED_FOLDERS.iter().any(|skipped| entry.file_name() == *skipped) => {}
            Ok(kind) if kind.is_dir() => walk(&path, &real.join(entry.file_name()), seen, links, found)?,
            Ok(kind) if kind.is_symlink() && path.is_dir() => links.push_back(path),
            _ => found.files.extend(is_test_file(&path).then_some(path)),
        }
    }
    Ok(())
}
