//! The files that a source saves itself: on the host, or on a BBC Micro's disc.

use std::path::Path;

use rasterline_formats::ssd::{self, Disc, DiscError, Label};
use rasterline_object::{Address, Block, Image, SavedFile};
use rasterline_source::Diagnostic;

use crate::{Error, Program, Result};

/// Those that are written when there is no disc. Of two with one name, the later replaces the earlier.
pub(crate) fn on_host(image: &Image) -> Vec<&SavedFile> {
    let mut names: std::collections::HashSet<&Option<String>> = std::collections::HashSet::new();
    let mut files: Vec<&SavedFile> =
        image.saved_files.iter().rev().filter(|file| !file.disc_only && names.insert(&file.name)).collect();
    files.reverse();
    files
}

/// The image of `disc` with the program's files added. One that has no name is called `default_name`.
pub(crate) fn on_disc(mut disc: Disc, program: &Program, default_name: &str) -> Result<Vec<u8>> {
    for file in &program.image.saved_files {
        disc.add(file.name.as_deref().unwrap_or(default_name), &file.bytes, file.load_address, file.execution_address)
            .map_err(|error| blame(program, file, error.to_string()))?;
    }
    Ok(disc.into_bytes())
}

/// An error at the statement that saves `file`.
pub(crate) fn blame(program: &Program, file: &SavedFile, message: String) -> Error {
    Error::in_sources(vec![Diagnostic::error(message).maybe_at(file.site)], program.sources.clone())
}

/// The disc that is to be written to `path`. If the source saves no file, the disc boots into the whole program.
pub(crate) fn new_disc(program: &Program, path: &Path) -> Result<Vec<u8>> {
    let name: String = ssd::name_like(&path.file_stem().unwrap_or_default().to_string_lossy());
    let failed = |error: DiscError| Error::input(format!("cannot make {}: {error}", path.display()));
    let whole: Option<Block> = program.image.flatten().filter(|_| program.image.saved_files.is_empty());
    let mut disc: Disc =
        Disc::new(&Label { boot_file: whole.is_some().then(|| name.clone()), ..Label::default() }).map_err(failed)?;
    if let Some(Block { address, bytes, .. }) = whole {
        let entry: Address = program.image.entry.unwrap_or(address);
        disc.add(&name, &bytes, address.into(), entry.into()).map_err(failed)?;
    }
    on_disc(disc, program, &name)
}
