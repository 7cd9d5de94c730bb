//! A dialect's files import each other in one direction, with the helpers below and the table of directives above.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::entries;
use crate::support::repository;

/// The first word of each path that follows `super::`, outside the file's own tests.
fn imports(source: &str) -> Vec<String> {
    let word = |text: &str| text.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect::<String>();
    let code = source.split("#[cfg(test)]").next().unwrap();
    let paths = code.split("super::").skip(1).flat_map(|after| match after.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![after],
    });
    paths.map(word).filter(|name| !name.is_empty()).collect()
}

/// What remains after taking away, again and again, the files that import nothing that remains.
fn tangled(mut files: BTreeMap<String, Vec<String>>) -> Vec<String> {
    let mut below = Vec::<String>::new();
    while let Some((name, _)) = files.iter().find(|(_, imports)| imports.iter().all(|name| below.contains(name))) {
        let name = name.clone();
        files.remove(&name);
        below.push(name);
    }
    files.into_keys().collect()
}

#[test]
fn no_dialect_has_a_ring_of_imports() {
    for folder in entries(&repository("crates/dialects/src")).filter(|path| path.is_dir()) {
        let sources = entries(&folder).filter(|path| path.extension() == Some("rs".as_ref()));
        let stem = |path: &Path| path.file_stem().unwrap().display().to_string();
        let tangled =
            tangled(sources.map(|path| (stem(&path), imports(&fs::read_to_string(&path).unwrap()))).collect());
        assert!(tangled.is_empty(), "in {}, {tangled:?} import a ring of files or an item of mod.rs", stem(&folder));
    }
}

#[test]
fn a_ring_is_found() {
    let files = [("a", "use super::{b, c};"), ("b", "super::a::run()"), ("c", "use std::fmt;")];
    assert_eq!(tangled(files.map(|(name, source)| (name.to_owned(), imports(source))).into()), ["a", "b"]);
}
