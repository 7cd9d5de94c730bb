//! The files of a build that does not link.

use std::path::{Path, PathBuf};

use rasterline_formats::elf;
use rasterline_object::{Address, Image, ImageRow, Object, Row};

use crate::{Built, Failure, Files, Result};

pub(super) fn add<'a>(
    path: Option<&Path>,
    sources: impl Iterator<Item = &'a PathBuf>,
    built: &Built,
    files: &mut Files,
) -> Result<()> {
    for (source, object) in sources.zip(&built.objects) {
        let bytes: Vec<u8> =
            elf::write_object(object, &built.sources).map_err(|error| Failure::elf(source.display(), &error))?;
        files.add(path.map_or_else(|| source.with_extension("o"), Path::to_owned), bytes);
    }
    Ok(())
}

/// The objects' statements as if each segment began at 0.
pub(super) fn unlinked(objects: &[Object]) -> Image {
    let place = |object: &Object, row: &Row| {
        let bytes: &[u8] = &object.sections[row.section.index()].bytes;
        let address: Address = row.run_address.unwrap_or(row.offset as Address);
        ImageRow {
            run_address: address,
            load_address: address,
            size: row.size,
            bytes: bytes.iter().skip(row.offset as usize).take(row.size as usize).copied().collect(),
            kind: row.kind,
            bank: None,
            site: row.site,
        }
    };
    let rows = objects.iter().flat_map(|object| object.rows.iter().map(move |row| place(object, row)));
    Image { rows: rows.collect(), ..Image::default() }
}
