//! The names of files, as reports give them.

use std::path::{Component, Path, PathBuf};

use rasterline_source::portable;

/// `path` without `.` and `folder/..`, so that one file has one name however it was reached.
pub fn tidy_path(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components().filter(|component| *component != Component::CurDir) {
        match (component, tidy.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) => _ = tidy.pop(),
            _ => tidy.push(component),
        }
    }
    portable(tidy)
}
