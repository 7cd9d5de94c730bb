//! What the layout of this crate's source promises.

use std::fs;
use std::path::{Path, PathBuf};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// `Once` and `Twice` are also plain words, but code can reach them only through `Schedule` or the field of `Rules`.
fn names_a_schedule(line: &str) -> bool {
    let names =
        ["Schedule", ".schedule", "schedule:", "UntilStable", "until_stable", "WhileUndefined", "while_undefined"];
    names.iter().any(|name| line.contains(name)) && !line.starts_with("pub use rules::")
}

#[test]
fn only_passes_and_rules_name_a_schedule() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (allowed, others): (Vec<_>, Vec<_>) = files_under(&source)
        .into_iter()
        .filter(|path| fs::read_to_string(path).unwrap().lines().any(names_a_schedule))
        .partition(|path| path.starts_with(source.join("passes")) || *path == source.join("rules.rs"));
    assert!(allowed.contains(&source.join("rules.rs")), "the check no longer knows a schedule when it sees one");
    assert!(others.is_empty(), "{others:?} must report an event instead: see passes/events.rs");
}
