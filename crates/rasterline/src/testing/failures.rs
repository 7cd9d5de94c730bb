//! The pictures that failed tests leave in a folder beside their file.

use std::fs;
use std::path::{Path, PathBuf};

use rasterline_runner::{FAILURE_ENDING, FAILURE_FOLDER};
use rasterline_source::Loader;

use crate::files::FileSystem;

/// Removes a picture, and its folder with the last one. One that cannot be removed must not stop the tests.
pub(super) fn remove(picture: &Path) {
    if let (Ok(()), Some(folder)) = (fs::remove_file(picture), picture.parent()) {
        _ = fs::remove_dir(folder);
    }
}

/// Removes the pictures of `test_files`, and of the files beside them that are gone. Their tests may have new names.
pub(super) fn clear(test_files: &[PathBuf]) {
    for neighbours in test_files.chunk_by(|first, second| first.parent() == second.parent()) {
        let folder: PathBuf = neighbours[0].with_file_name(FAILURE_FOLDER);
        for name in FileSystem.list(&folder) {
            let picture: PathBuf = folder.join(name);
            let Some(owner) = owner_of(&picture) else { continue };
            if !owner.exists() || neighbours.iter().any(|file| file.file_name() == owner.file_name()) {
                remove(&picture);
            }
        }
    }
}

/// The test file that left `picture`, if it is named as such pictures are.
fn owner_of(picture: &Path) -> Option<PathBuf> {
    let (stem, _): (&str, &str) = picture.file_name()?.to_str()?.strip_suffix(FAILURE_ENDING)?.rsplit_once("__")?;
    Some(picture.parent()?.with_file_name(format!("{stem}.t65")))
}
