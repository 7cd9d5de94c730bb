//! Finding files in the folders that the user names.

use std::collections::HashSet;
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
    /// Each once, in the order of the paths and then by name.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) folders: Vec<PathBuf>,
}

/// The files among `paths`, and those under its folders that are `wanted`. Hidden entries and links to folders are
/// passed over.
pub(crate) fn find_files(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool + Copy) -> Result<Found> {
    let mut found = Found::default();
    for path in paths {
        let metadata: Metadata = fs::metadata(path).map_err(|error| Error::file("read", path, error))?;
        let short: &Path = path.strip_prefix(".").unwrap_or(path);
        if metadata.is_dir() { walk(short, wanted, &mut found)? } else { found.files.push(short.to_owned()) }
    }
    found.files = found.files.into_iter().map(portable).collect();
    if paths.len() > 1 {
        let mut seen = HashSet::<PathBuf>::new();
        found.files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    }
    Ok(found)
}

pub(crate) fn find_tests(paths: &[PathBuf]) -> Result<Found> {
    let is_test = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("t65"));
    let watched: Vec<PathBuf> = paths.to_vec();
    // If the search fails, as when a path is not there yet, it stands for that by finding the empty path.
    journal::note_search(move || find_files(&watched, is_test).map_or(vec![PathBuf::new()], |found| found.files));
    find_files(paths, is_test)
}

fn walk(folder: &Path, wanted: impl Fn(&Path) -> bool + Copy, found: &mut Found) -> Result<()> {
    let entries: io::Result<Vec<DirEntry>> = fs::read_dir(or_working_folder(folder)).and_then(Iterator::collect);
    let mut entries: Vec<DirEntry> = entries.map_err(|error| Error::file("read", folder, error))?;
    entries.sort_by_key(DirEntry::file_name);
    found.folders.push(or_working_folder(folder).to_owned());
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path: PathBuf = folder.join(entry.file_name());
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.files.extend(wanted(&path).then_some(path));
        } else if !SKIPPED_FOLDERS.iter().any(|skipped| entry.file_name() == *skipped) {
            walk(&path, wanted, found)?;
        }
    }
    Ok(())
}
