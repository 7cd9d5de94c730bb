//! The snapshots on disk after a run: what is written, what is cleared away, and what no test uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rasterline_build::Files;
use rasterline_runner::{Mismatch, Results, SNAPSHOT_FOLDER, SnapshotResult, StoredName};
use rasterline_source::Loader;

use crate::files::{self, FileSystem};
use crate::{Error, Result};

fn snapshots(results: &Results) -> impl Iterator<Item = &SnapshotResult> {
    results.tests.iter().flat_map(|test| &test.snapshots)
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::file("remove", path, error)),
        _ => Ok(()),
    }
}

/// Removes a snapshot's new version, if there is one.
pub(crate) fn discard_pending(name: &StoredName) -> Result<()> {
    remove(&name.pending()).and_then(|()| remove(&name.difference()))
}

/// Puts each snapshot that differs beside the stored one or, with `update`, in its place. Returns those that it
/// updated. A new version left by an earlier run goes, so that it cannot be accepted by mistake.
pub(crate) fn store(results: &Results, update: bool) -> Result<Vec<PathBuf>> {
    let latest: BTreeMap<&StoredName, Option<&Mismatch>> =
        snapshots(results).map(|found| (&found.name, found.mismatch.as_deref())).collect();
    let mut outputs = Files::default();
    for (name, mismatch) in latest {
        discard_pending(name)?;
        let Some(mismatch) = mismatch else { continue };
        outputs.add(if update { name.accepted() } else { name.pending() }, mismatch.bytes.clone());
        if let Some(difference) = mismatch.picture_of_difference().filter(|_| !update) {
            outputs.add(name.difference(), difference.to_png());
        }
    }
    let updated: Vec<PathBuf> = outputs.paths().filter(|_| update).map(Path::to_owned).collect();
    files::write_snapshots(&outputs).map(|()| updated)
}

/// The snapshot files that belong to a file which ran in full, or to one that is gone, and that no test took.
pub(crate) fn unused(results: &Results, searched_folders: &[PathBuf]) -> Vec<PathBuf> {
    let used: BTreeSet<&StoredName> = snapshots(results).map(|snapshot| &snapshot.name).collect();
    let searched = searched_folders.iter().filter(|folder| folder.ends_with(SNAPSHOT_FOLDER)).cloned();
    let folders: BTreeSet<PathBuf> = results
        .complete_files
        .iter()
        .map(|file| file.with_file_name(SNAPSHOT_FOLDER))
        .chain(searched.clone())
        .collect();
    let is_unused = |path: &PathBuf| {
        let Some((owner, name)) = StoredName::of(path).and_then(|name| Some((name.test_file()?, name))) else {
            return false;
        };
        let is_orphan = || {
            // insta keeps its own snapshots in folders of the same name.
            searched.clone().any(|folder| path.starts_with(folder))
                && !owner.exists()
                && matches!(name.read(path, &FileSystem), Some(Ok(_)))
        };
        !used.contains(&name)
            && (results.complete_files.iter().any(|file| file.with_extension("t65") == owner) || is_orphan())
    };
    let files =
        folders.iter().flat_map(|folder| FileSystem.list(folder).into_iter().map(move |name| folder.join(name)));
    files.filter(is_unused).collect()
}
