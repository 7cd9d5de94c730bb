//! The files that a source saves itself: on the host, or on a BBC Micro's disc.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rasterline_formats::ssd::{self, Disc, DiscError, Label};
use rasterline_object::{Address, Block, Image, SavedFile};
use rasterline_source::{Diagnostic, SourceMap, host_path};

use crate::{Built, Failure, Files, Result};

/// A disc image to save to.
#[derive(Clone, Debug)]
pub struct DiscOutput {
    pub path: PathBuf,
    /// The disc before anything has been saved.
    pub start: Disc,
}

/// A file that the source saves without a name is called `default_name`.
pub(super) fn add(
    default_name: Option<&str>,
    disc: Option<&DiscOutput>,
    built: &Built,
    files: &mut Files,
) -> Result<()> {
    if let (None, Some(file)) = (default_name, built.image.saved_files.iter().find(|file| file.name.is_none())) {
        return Err(blame(file, "this needs a file's name, here or with `-o`", &built.sources));
    }
    let default_name: &str = default_name.unwrap_or_default();
    if let Some(DiscOutput { path, start }) = disc {
        files.add(path, on_disc(start.clone(), &built.image, &built.sources, default_name)?);
        return Ok(());
    }
    for file in on_host(&built.image) {
        files.add(file.name.as_deref().map_or_else(|| default_name.into(), host_path), file.bytes.as_slice());
    }
    Ok(())
}

/// Those that are written when there is no disc. Of two with one name, the later replaces the earlier.
pub(super) fn on_host(image: &Image) -> Vec<&SavedFile> {
    let mut names = HashSet::<&Option<String>>::new();
    let mut files: Vec<&SavedFile> =
        image.saved_files.iter().rev().filter(|file| !file.disc_only && names.insert(&file.name)).collect();
    files.reverse();
    files
}

/// The image of `disc` with the program's files added.
fn on_disc(mut disc: Disc, image: &Image, sources: &SourceMap, default_name: &str) -> Result<Vec<u8>> {
    for file in &image.saved_files {
        disc.add(file.name.as_deref().unwrap_or(default_name), &file.bytes, file.load_address, file.execution_address)
            .map_err(|error| blame(file, &error.to_string(), sources))?;
    }
    Ok(disc.into_bytes())
}

/// An error at the statement that saves `file`.
fn blame(file: &SavedFile, message: &str, sources: &SourceMap) -> Failure {
    Failure::at(Diagnostic::error(message).maybe_at(file.site), sources)
}

/// The disc that is to be written to `path`. If the source saves no file, the disc boots into the whole program.
pub(super) fn new_disc(image: &Image, sources: &SourceMap, path: &Path) -> Result<Vec<u8>> {
    let name: String = ssd::name_like(&path.file_stem().unwrap_or_default().to_string_lossy());
    let failed = |error: DiscError| Failure::cannot("make", path, error);
    let whole: Option<Block> = image.flatten().filter(|_| image.saved_files.is_empty());
    let mut disc =
        Disc::new(&Label { boot_file: whole.is_some().then(|| name.clone()), ..Label::default() }).map_err(failed)?;
    if let Some(Block { address, bytes, .. }) = whole {
        let entry: Address = image.entry.unwrap_or(address);
        disc.add(&name, &bytes, address.into(), entry.into()).map_err(failed)?;
    }
    on_disc(disc, image, sources, &name)
}
