//! The snapshots on disk: what a run writes, what it clears away, and what no test uses.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rasterline_build::Files;
use rasterline_rig::Model;
use rasterline_runner::{Family, NewVersion, Options, Results, SNAPSHOT_FOLDER, StoredName};
use rasterline_source::Loader;

use super::discover::is_test_file;
use crate::Error;
use crate::files::{self, FileSystem};

/// What one run has written.
#[derive(Debug, Default)]
pub(crate) struct Store {
    pub(super) written: BTreeSet<PathBuf>,
    /// The first snapshot that could not be written. The run goes on, so that its failures are still explained.
    pub(super) failure: Option<(PathBuf, Error)>,
}

impl Store {
    /// Puts a new version beside the stored one or, if it is accepted, in its place.
    pub(super) fn write(&mut self, NewVersion { name, bytes, is_accepted, difference }: &NewVersion) {
        let path: PathBuf = if *is_accepted { name.accepted() } else { name.pending() };
        let mut outputs = Files::default();
        outputs.add(&path, bytes.clone());
        difference.iter().for_each(|picture| outputs.add(name.difference(), picture.clone()));
        match files::write_snapshots(&outputs) {
            Ok(()) => self.written.extend(outputs.paths().map(Path::to_owned)),
            Err(error) => _ = self.failure.get_or_insert((path, error)),
        }
    }

    /// Removes the new versions that earlier runs left for the tests of this one, so that `review` cannot accept what
    /// an older build made.
    pub(super) fn clear_leftovers(&self, results: &Results, options: &Options) {
        let broken = results.broken_files.iter().map(|(path, _)| path);
        let whole_files: HashSet<Family> =
            results.complete_files.iter().chain(broken.clone()).flat_map(|file| Family::of_file(file)).collect();
        let mut whole_tests = HashMap::<Family, Vec<Option<Model>>>::new();
        for test in results.tests.iter().filter(|test| options.case.is_none() || test.is_cut_short) {
            Family::of_test(&test.file, &test.name)
                .for_each(|family| whole_tests.entry(family).or_default().push(test.model));
        }
        let taken: HashSet<&StoredName> = taken(results);
        for (path, name) in snapshot_files(folders_of(results.tests.iter().map(|test| &test.file).chain(broken))) {
            let mut models = whole_tests.get(&name.test_family()).into_iter().flatten();
            let has_run: bool = taken.contains(&name)
                || whole_files.contains(&name.file_family())
                || models.any(|model| model.is_none_or(|model| model == name.model()));
            if has_run && path != name.accepted() && !self.written.contains(&path) {
                // Where nothing can be removed, nothing can be accepted either.
                _ = fs::remove_file(path);
            }
        }
    }
}

fn taken(results: &Results) -> HashSet<&StoredName> {
    results.tests.iter().flat_map(|test| &test.snapshots).map(|snapshot| &snapshot.name).collect()
}

fn folders_of<'run>(test_files: impl IntoIterator<Item = &'run PathBuf>) -> BTreeSet<PathBuf> {
    test_files.into_iter().map(|file| file.with_file_name(SNAPSHOT_FOLDER)).collect()
}

fn files_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    FileSystem.list(&folder).into_iter().map(move |name| folder.join(name))
}

fn snapshot_files(folders: BTreeSet<PathBuf>) -> impl Iterator<Item = (PathBuf, StoredName)> {
    folders.into_iter().flat_map(files_in).filter_map(|path| StoredName::of(&path).map(|name| (path, name)))
}

/// The snapshots of these test files of which a new version waits.
#[cfg(feature = "cli")]
pub(crate) fn pending(test_files: &[PathBuf]) -> BTreeSet<StoredName> {
    let families: HashSet<Family> = test_files.iter().flat_map(|file| Family::of_file(file)).collect();
    let waiting = snapshot_files(folders_of(test_files)).filter(|(path, name)| *path == name.pending());
    waiting.map(|(_, name)| name).filter(|name| families.contains(&name.file_family())).collect()
}

/// Removes a snapshot's new version, if there is one.
#[cfg(feature = "cli")]
pub(crate) fn discard_pending(name: &StoredName) -> crate::Result<()> {
    [name.pending(), name.difference()].iter().try_for_each(|path| match fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Error::file("remove", path, error)),
        _ => Ok(()),
    })
}

/// The snapshot files that belong to a file which ran in full, or to one that is gone, and that no test took.
pub(super) fn unused(results: &Results, searched_folders: &[PathBuf]) -> Vec<PathBuf> {
    let taken: HashSet<&StoredName> = taken(results);
    let complete: HashSet<Family> = results.complete_files.iter().flat_map(|file| Family::of_file(file)).collect();
    let searched: BTreeSet<PathBuf> =
        searched_folders.iter().filter(|folder| folder.ends_with(SNAPSHOT_FOLDER)).cloned().collect();
    let neighbours = searched.iter().filter_map(|folder| folder.parent().map(Path::to_owned)).flat_map(files_in);
    let living: HashSet<Family> =
        neighbours.filter(|file| is_test_file(file)).flat_map(|file| Family::of_file(&file)).collect();
    let is_orphan = |path: &Path, name: &StoredName| {
        // insta keeps its own snapshots in folders of the same name.
        path.parent().is_some_and(|folder| searched.contains(folder))
            && !living.contains(&name.file_family())
            && matches!(name.read(path, &FileSystem), Some(Ok(_)))
    };
    let files = snapshot_files(&folders_of(&results.complete_files) | &searched);
    let spare = files.filter(|(_, name)| !taken.contains(name));
    spare
        .filter(|(path, name)| complete.contains(&name.file_family()) || is_orphan(path, name))
        .map(|(path, _)| path)
        .collect()
}
