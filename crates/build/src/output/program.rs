//! Which files a program is written to. The plan, the source and an ld65 configuration each have a say.

use std::path::{Path, PathBuf};

use rasterline_formats::flat;
use rasterline_link::OUTPUT_MARK;
use rasterline_object::{Address, Image};
use rasterline_source::host_path;

use super::{DiskContents, DiskEntry, Format, name_after, saved_files};
use crate::host::has_extension;
use crate::{Built, Failure, Files, Host, Part, PartName, Result};

#[derive(Clone, Debug, Default)]
pub struct ProgramOutput {
    /// Without one, the source names the file, or else it is named after the first input.
    pub path: Option<PathBuf>,
    /// Without one, the path's extension decides.
    pub format: Option<Format>,
    /// What follows the program on a D64.
    pub disk_files: Vec<DiskEntry>,
    /// Where the files that a source names go.
    pub folder: PathBuf,
}

impl ProgramOutput {
    pub(crate) fn chosen_format(&self) -> Option<Format> {
        self.format.or(self.path.as_deref().map(Format::of))
    }

    pub(super) fn add(&self, first_input: &Path, host: &dyn Host, built: &mut Built, files: &mut Files) -> Result<()> {
        if !self.disk_files.is_empty() && self.chosen_format() != Some(Format::D64) {
            let message: &str = "--disk-file needs a D64: give `--format d64`, or an output that ends in .d64";
            return Err(Failure::Usage(message.to_owned()));
        }
        match self.add_own_files(first_input, built, files) {
            Some((path, Format::D64)) => {
                let prg: Vec<u8> = Format::Prg.encode(&built.image, &built.sources, &path)?;
                let entries =
                    std::iter::once(DiskEntry::program(name_after(&path), prg)).chain(self.disk_files.clone());
                let disk = DiskContents { entries: entries.collect(), ..DiskContents::default() };
                files.add(&path, disk.encode(&path, files, host, &mut built.inputs)?);
            }
            Some((path, format)) => files.add(&path, format.encode(&built.image, &built.sources, &path)?),
            None => {}
        }
        for Part { name, bytes } in &built.parts {
            if let PartName::Asked(path) = name {
                files.add(self.folder.join(path), bytes.as_slice());
            }
        }
        Ok(())
    }

    /// Adds the files that the source or its configuration has made whole. Unless those are all, it returns the file
    /// that the image is still to go into.
    fn add_own_files(&self, first_input: &Path, built: &Built, files: &mut Files) -> Option<(PathBuf, Format)> {
        let image: &Image = &built.image;
        let named_by_source = |written: &str| self.folder.join(host_path(written));
        let path_for =
            |format: Format| self.path.clone().unwrap_or_else(|| first_input.with_extension(format.extension()));
        let only_fills_a_disc: bool =
            !image.saved_files.is_empty() && image.saved_files.iter().all(|file| file.disc_only);
        if self.chosen_format().map_or(only_fills_a_disc, |format| format == Format::Ssd) {
            return Some((path_for(Format::Ssd), Format::Ssd));
        }
        let mut is_written: bool =
            self.add_laid_out(&built.parts, &path_for(self.format.unwrap_or(Format::Prg)), files);
        for file in saved_files::on_host(image) {
            files.add(
                file.name.as_deref().map_or_else(|| path_for(Format::Raw), named_by_source),
                file.bytes.as_slice(),
            );
            is_written |= file.name.is_none() || self.chosen_format().is_none();
        }
        match (self.chosen_format(), image.output.as_ref()) {
            _ if is_written => None,
            (None, Some(named)) => {
                files.add(named_by_source(&named.path), flat::write(image, named.format));
                None
            }
            (Some(format), Some(named)) if self.path.is_none() => Some((named_by_source(&named.path), format)),
            (format, _) => Some((path_for(format.unwrap_or(Format::Prg)), format.unwrap_or(Format::Prg))),
        }
    }

    /// Adds the files of an ld65 configuration, and says whether that is all. The main one stays as it is unless its
    /// name or `--format` asks for something else.
    fn add_laid_out(&self, parts: &[Part], main_path: &Path, files: &mut Files) -> bool {
        let format: Format = self.format.unwrap_or(match Format::of(main_path) {
            Format::Prg if !has_extension(main_path, "prg") => Format::Raw,
            format => format,
        });
        let is_flat: bool = matches!(format, Format::Prg | Format::Raw);
        let mut has_bytes: bool = false;
        for Part { name, bytes } in parts {
            match name {
                PartName::LaidOut(name) => {
                    let path: PathBuf = self.folder.join(name.replace(OUTPUT_MARK, &main_path.to_string_lossy()));
                    files.add(path, bytes.as_slice());
                }
                PartName::Main { missing_header } if is_flat && !bytes.is_empty() => {
                    let header = missing_header.filter(|_| format == Format::Prg).map(Address::to_le_bytes);
                    files.add(main_path, [header.as_slice().as_flattened(), bytes].concat());
                }
                _ => continue,
            }
            has_bytes |= !bytes.is_empty();
        }
        has_bytes && is_flat
    }
}
