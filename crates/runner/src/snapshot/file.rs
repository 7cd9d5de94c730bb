//! Snapshots on disk: the files that each has, and insta's `.snap` format.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rasterline_rig::counted;
use rasterline_source::{Loader, decode, portable};
use similar::TextDiff;

use super::{Content, Picture};

/// The version of the text's layout, which each `.snap` file records.
const FORMAT: u32 = 1;
const DIFFERENCE_LINES_SHOWN: usize = 80;

/// The files that belong to one snapshot.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StoredName {
    pub(super) folder: PathBuf,
    pub(super) stem: String,
    pub(super) is_picture: bool,
}

impl StoredName {
    /// The snapshot to which a file of any of the three kinds belongs, if it is named as a test's snapshots are.
    pub fn of(path: &Path) -> Option<StoredName> {
        let name: &str = path.file_name()?.to_str()?;
        let endings: [&str; 5] = [".snap", ".snap.new", ".new.png", ".diff.png", ".png"];
        let (stem, ending): (&str, &str) =
            endings.into_iter().find_map(|ending| Some((name.strip_suffix(ending)?, ending)))?;
        let stored = StoredName {
            folder: path.parent()?.to_owned(),
            stem: stem.to_owned(),
            is_picture: ending.ends_with(".png"),
        };
        stored.parts().is_some().then_some(stored)
    }

    fn path(&self, text_ending: &str, picture_ending: &str) -> PathBuf {
        portable(self.folder.join(format!(
            "{}{}",
            self.stem,
            if self.is_picture { picture_ending } else { text_ending }
        )))
    }

    pub fn accepted(&self) -> PathBuf {
        self.path(".snap", ".png")
    }

    /// Where a new version waits to be accepted.
    pub fn pending(&self) -> PathBuf {
        self.path(".snap.new", ".new.png")
    }

    /// Where the picture of a difference goes.
    pub fn difference(&self) -> PathBuf {
        self.path(".snap.diff", ".diff.png")
    }

    /// The content of one of its files, or `None` if that does not exist.
    pub fn read(&self, path: &Path, loader: &dyn Loader) -> Option<Result<Content, String>> {
        match loader.read(path) {
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
                ) =>
            {
                None
            }
            Err(error) => Some(Err(error.to_string())),
            Ok(bytes) if self.is_picture => Some(Picture::from_png(&bytes).map(Content::Picture)),
            Ok(bytes) => Some(read_text(bytes).map(Content::Text)),
        }
    }
}

/// A YAML string, whatever is in it.
fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

pub(super) fn write_text(test_file: &Path, test: &str, name: &str, text: &str) -> String {
    let source: String = quoted(&test_file.file_name().unwrap_or_default().to_string_lossy());
    let description: String = quoted(test);
    let expression: String = quoted(name);
    format!(
        "---\nsource: {source}\ndescription: {description}\nexpression: {expression}\ninfo:\n  rasterline: {FORMAT}\n---\n{text}"
    )
}

/// The text without its header, and without what git or an editor may have done to its line ends.
fn read_text(bytes: Vec<u8>) -> Result<String, String> {
    let file = String::from_utf8_lossy(&decode(bytes).map_err(|cause| cause.to_string())?).into_owned();
    let (header, body): (&str, &str) = file
        .strip_prefix("---\n")
        .and_then(|rest| rest.split_once("\n---\n"))
        .ok_or("it has no header between `---` lines")?;
    let format: Option<u32> = header.lines().find_map(|line| line.trim().strip_prefix("rasterline: ")?.parse().ok());
    match format {
        Some(..=FORMAT) => Ok(body.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect()),
        Some(newer) => Err(format!("it is in format {newer}, from a newer rasterline")),
        None => Err("rasterline did not write it".to_owned()),
    }
}

/// The lines that went, after `-`, and those that came, after `+`, with a few around them.
pub(super) fn text_difference(old: &str, new: &str) -> String {
    let difference: String = TextDiff::from_lines(old, new).unified_diff().context_radius(2).to_string();
    let lines = difference.lines().skip(1).map(|line| if line.starts_with("@@") { " ..." } else { line.trim_end() });
    let mut shown: Vec<String> = lines.clone().take(DIFFERENCE_LINES_SHOWN).map(str::to_owned).collect();
    if let hidden @ 1.. = lines.count() - shown.len() {
        shown.push(format!(" ... and {}", counted(hidden as u64, "more line")));
    }
    shown.join("\n")
}
