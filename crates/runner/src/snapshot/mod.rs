//! Snapshots: what they hold, what they are named, and how they are compared with the stored ones.

mod file;
mod picture;
mod sid;
mod text;

use std::path::{Path, PathBuf};

use rasterline_rig::Model;
use rasterline_source::{Diagnostic, Loader};
use rustc_hash::FxHashSet;

use crate::syntax::{Test, Word};
pub use file::StoredName;
use file::text_difference;
pub use picture::Picture;
pub(crate) use sid::sid;
pub(crate) use text::{drawn, memory, registers, screen_text, sprites, vic};

/// The folder, beside a test file, that holds its snapshots.
pub const SNAPSHOT_FOLDER: &str = "snapshots";

const LONGEST_SLUG: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Text(String),
    Picture(Picture),
}

/// A snapshot as a case took it.
#[derive(Clone, Debug)]
pub(crate) struct Taken {
    pub name: Word,
    pub slug: String,
    pub content: Content,
}

/// A snapshot that is not the stored one.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The stored snapshot, or why it cannot be read; `None` if there is none.
    pub stored: Option<Result<Content, String>>,
    pub actual: Content,
    /// The file that would store `actual`.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct SnapshotResult {
    pub name: StoredName,
    pub mismatch: Option<Box<Mismatch>>,
    /// What was on the screen, if it is a picture that a report may show.
    #[cfg_attr(not(feature = "reports"), allow(dead_code, reason = "only the HTML report shows it"))]
    pub(crate) picture: Option<Picture>,
}

/// FNV-1a. It is part of file names, so it must never change.
fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The stretches of `text` that are letters, digits or in `signs`, with `glue` between them.
fn words_of(text: &str, signs: &str, glue: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric() && !signs.contains(character));
    words.filter(|word| !word.is_empty()).collect::<Vec<&str>>().join(glue)
}

/// `text` as part of a file name that any system accepts. What loses too much of it gets a digest.
pub(crate) fn slug(text: &str, needs_digest: bool) -> String {
    let plain: String = words_of(text, "", "-").to_ascii_lowercase();
    if needs_digest || plain.is_empty() || plain.len() > LONGEST_SLUG || !text.is_ascii() {
        return format!("{plain:.LONGEST_SLUG$}-{:08x}", digest(text)).trim_start_matches('-').to_owned();
    }
    plain
}

/// A name that a case uses again, as in a loop, is numbered from 2.
pub(crate) fn unused_slug(name: &str, earlier: &[Taken]) -> String {
    let first: String = slug(name, false);
    let numbered = (2..).map(|number: usize| format!("{first}-{number}"));
    let taken: FxHashSet<&str> = earlier.iter().map(|taken| taken.slug.as_str()).collect();
    std::iter::once(first.clone()).chain(numbered).find(|slug| !taken.contains(slug.as_str())).unwrap_or_default()
}

/// Whose snapshots these are.
pub(crate) struct Owner<'case> {
    pub file: &'case Path,
    pub test: &'case Test,
    pub model: Model,
    pub bindings: Vec<String>,
    pub keeps_pictures: bool,
}

impl Owner<'_> {
    /// `snapshots/FILE__TEST__NAME@pal,m=3.snap`.
    fn name(&self, taken: &Taken) -> StoredName {
        let exact: String = self.bindings.join(",");
        let mut values: String = words_of(&exact, "-=,", "_");
        if values.len() > LONGEST_SLUG || exact.contains('(') {
            values = format!("{values:.LONGEST_SLUG$}-{:08x}", digest(&exact));
        }
        let tags: Vec<&str> = [if self.model.is_c64() { self.model.name() } else { "" }, &values]
            .into_iter()
            .filter(|tag| !tag.is_empty())
            .collect();
        let stem: String = format!(
            "{}__{}__{}{}{}",
            self.file.file_stem().unwrap_or_default().to_string_lossy(),
            self.test.slug,
            taken.slug,
            if tags.is_empty() { "" } else { "@" },
            tags.join(",")
        );
        let folder: PathBuf = self.file.with_file_name(SNAPSHOT_FOLDER);
        StoredName { folder, stem, is_picture: matches!(taken.content, Content::Picture(_)) }
    }

    pub(crate) fn compare(&self, taken: &Taken, loader: &dyn Loader) -> SnapshotResult {
        let name: StoredName = self.name(taken);
        let stored: Option<Result<Content, String>> = name.read(&name.accepted(), loader);
        let mismatch: Option<Box<Mismatch>> = (!matches!(&stored, Some(Ok(content)) if *content == taken.content))
            .then(|| {
                let bytes: Vec<u8> = match &taken.content {
                    Content::Text(text) => {
                        file::write_text(self.file, &self.test.name.text, &taken.name.text, text).into_bytes()
                    }
                    Content::Picture(picture) => picture.to_png(),
                };
                Box::new(Mismatch { stored, actual: taken.content.clone(), bytes })
            });
        let picture: Option<Picture> = match &taken.content {
            Content::Picture(picture) if self.keeps_pictures || mismatch.is_some() => Some(picture.clone()),
            _ => None,
        };
        SnapshotResult { name, mismatch, picture }
    }
}

impl Mismatch {
    /// A picture of where two pictures differ.
    pub fn picture_of_difference(&self) -> Option<Picture> {
        match (&self.stored, &self.actual) {
            (Some(Ok(Content::Picture(stored))), Content::Picture(actual)) => Some(stored.difference(actual)),
            _ => None,
        }
    }

    /// The difference in words. For a new text, all of it.
    pub fn details(&self, name: &StoredName) -> String {
        match (&self.stored, &self.actual) {
            (Some(Ok(Content::Text(stored))), Content::Text(actual)) => text_difference(stored, actual),
            (_, Content::Text(actual)) => text_difference("", actual),
            (Some(Ok(Content::Picture(stored))), Content::Picture(actual)) => format!(
                "{}\nstored      {}\nnew         {}\ndifference  {}",
                stored.describe_difference(actual),
                name.accepted().display(),
                name.pending().display(),
                name.difference().display()
            ),
            (_, Content::Picture(_)) => format!("the new picture is {}", name.pending().display()),
        }
    }

    pub(crate) fn diagnostic(&self, name: &StoredName, title: &Word) -> Diagnostic {
        let message: String = match &self.stored {
            None => format!("the snapshot \"{}\" is missing", title.text),
            Some(Err(cause)) => format!("the stored snapshot \"{}\" cannot be read: {cause}", title.text),
            Some(Ok(_)) => format!("the snapshot \"{}\" has changed", title.text),
        };
        let note: String = match self.actual {
            Content::Text(_) => format!("{}\n{}", name.accepted().display(), self.details(name)),
            Content::Picture(_) => self.details(name),
        };
        Diagnostic::error(message)
            .at(title.span)
            .note(note)
            .help("if the new one is right, accept it with `rasterline review` or `--update`")
    }
}
