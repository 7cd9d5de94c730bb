//! What the layout of the top crate's source promises.

use std::fs;

use crate::support::repository;

fn names_cli(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default();
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == "cli")
}

#[test]
fn nothing_outside_cli_imports_from_it() {
    let source = repository("crates/rasterline/src");
    let mut unread = vec![source.clone()];
    let mut mentions = Vec::new();
    while let Some(path) = unread.pop() {
        if path.is_dir() {
            let entries = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
            unread.extend(entries.filter(|entry| *entry != source.join("cli")));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().filter(|line| names_cli(line) && !line.contains("feature = \"cli\""));
            mentions.extend(lines.map(|line| format!("{}: {line}", path.strip_prefix(&source).unwrap().display())));
        }
    }
    assert_eq!(mentions, ["lib.rs: mod cli;", "lib.rs: pub use cli::command_line;"]);
}
