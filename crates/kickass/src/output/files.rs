//! The files that a source makes: the default segment's, and those that it names.

use std::path::{Component, PathBuf};

use rasterline_asm::{Fallible, limits};
use rasterline_formats::d64::sequential::{Disk, Extent};
use rasterline_object::MEMORY_SIZE;
use rasterline_source::{Diagnostic, Site, host_path};

use super::Finisher;
use crate::StandIn;
use crate::run::{DiskRequest, Effect, FileRequest};
use crate::segments::{DEFAULT, Gatherer, Piece, flatten};

#[derive(Debug, Default)]
pub(super) struct OutputFile {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    /// What it loads. For a disk, that is its first program.
    pub(super) pieces: Vec<Piece>,
    /// It is a PRG or a binary file.
    pub(super) is_memory: bool,
    pub(super) is_binary: bool,
    pub(super) is_disk: bool,
    /// It holds the default segment, and the source does not name it.
    pub(super) is_default: bool,
    pub(super) site: Option<Site>,
}

impl OutputFile {
    /// A default segment that passes `$ffff` is left for the linker to refuse, since it has no other file to go to.
    pub(super) fn is_program(&self) -> bool {
        self.pieces.last().is_some_and(|last| self.is_default || last.end() <= MEMORY_SIZE.into())
    }

    pub(super) fn path(&self) -> PathBuf {
        host_path(&self.name)
    }

    pub(super) fn path_under(&self, flags: &StandIn) -> Fallible<PathBuf> {
        if let Some(chosen) = flags.output.as_ref().filter(|_| self.is_default) {
            return Ok(if flags.has_file_per_block { chosen.with_file_name(&self.name) } else { chosen.clone() });
        }
        let path: PathBuf = self.path();
        let deeper = |depth: usize, part: Component<'_>| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            _ => None,
        };
        if path.components().try_fold(0, deeper).is_none() && !flags.may_write_anywhere {
            let error =
                Diagnostic::error(format!("`{}` lies outside the output folder", self.name)).maybe_at(self.site);
            return Err(error.help("`-afo` allows that").into());
        }
        Ok(flags.folder.join(path))
    }
}

fn contents(pieces: &[Piece], has_address: bool) -> Fallible<Vec<u8>> {
    let address: [u8; 2] = (pieces.first().map_or(0, |first| first.start) as u16).to_le_bytes();
    Ok([&address[..if has_address { 2 } else { 0 }], &flatten(pieces)?].concat())
}

/// One file, or one for each name that a block has.
fn memory_files(model: OutputFile, pieces: Vec<Piece>, has_file_per_block: bool) -> Fallible<Vec<OutputFile>> {
    let mut groups = Vec::<(String, Vec<Piece>)>::new();
    if has_file_per_block {
        let (stem, extension): (&str, &str) = model.name.split_at(model.name.rfind('.').unwrap_or(model.name.len()));
        for piece in pieces {
            let name: String = format!("{stem}_{}{extension}", piece.name);
            match groups.iter_mut().find(|group| group.0 == name) {
                Some(group) => group.1.push(piece),
                None => groups.push((name, vec![piece])),
            }
        }
    } else {
        groups.push((model.name.clone(), pieces));
    }
    let file = |(name, pieces): (String, Vec<Piece>)| {
        let bytes: Vec<u8> = contents(&pieces, !model.is_binary).map_err(|error| error.maybe_at(model.site))?;
        Ok(OutputFile { name, bytes, pieces, is_memory: true, ..model })
    };
    groups.into_iter().map(file).collect()
}

fn disk_file(
    request: &DiskRequest,
    name: String,
    gatherer: &mut Gatherer<'_, '_>,
    printed: &mut String,
) -> Fallible<OutputFile> {
    let mut disk: Disk = request.disk.clone();
    let mut first_program = Vec::<Piece>::new();
    for (file, (recipe, has_address)) in disk.files.iter_mut().zip(&request.contents) {
        let pieces: Vec<Piece> = gatherer.gather(recipe, &[])?.unwrap_or_default();
        file.bytes = contents(&pieces, *has_address && !pieces.is_empty())?;
        if first_program.is_empty() {
            first_program = pieces;
        }
    }
    let (bytes, extents): (Vec<u8>, Vec<Extent>) = disk.write().map_err(|cause| crate::error(cause.to_string()))?;
    if request.shows_files {
        printed.push_str(&format!("Info for disk '{}'\n", String::from_utf8_lossy(&disk.name)));
        for (file, Extent { track, sector, sectors }) in disk.files.iter().zip(extents) {
            printed.push_str(&format!(
                "  \"{}\", sectors={sectors}, startTS={track}:{sector}\n",
                String::from_utf8_lossy(&file.name)
            ));
        }
    }
    Ok(OutputFile {
        name,
        bytes,
        pieces: first_program,
        is_disk: true,
        site: Some(request.site),
        ..OutputFile::default()
    })
}

impl Finisher<'_, '_> {
    /// It also checks every segment, even one that goes nowhere.
    pub(super) fn files(&mut self) -> Fallible<Vec<OutputFile>> {
        let (stem, flags): (String, StandIn) = (self.stem(), self.world.settings.stand_in.clone().unwrap_or_default());
        let mut printed = String::new();
        let mut gatherer = Gatherer::new(&self.made.segments, &self.made.memory, self.world);
        for (id, _) in self.made.segments.named() {
            gatherer.segment(id)?;
        }
        let mut files = Vec::<OutputFile>::new();
        let pieces: Vec<Piece> = gatherer.segment(DEFAULT)?.unwrap_or_default().to_vec();
        if !pieces.is_empty() || self.made.segments.named().count() == 1 {
            let chosen: Option<String> =
                flags.output.as_ref().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
            let name: String =
                chosen.unwrap_or_else(|| format!("{stem}.{}", if flags.is_binary { "bin" } else { "prg" }));
            let model = OutputFile { name, is_binary: flags.is_binary, is_default: true, ..OutputFile::default() };
            files = memory_files(model, pieces, flags.has_file_per_block)?;
        }
        for effect in &self.effects {
            match effect {
                Effect::File(request) => {
                    let FileRequest { ref name, is_binary, has_file_per_block, ref recipe, site } = **request;
                    let model = OutputFile {
                        name: name.replace("%o", &stem),
                        is_binary,
                        site: Some(site),
                        ..OutputFile::default()
                    };
                    files.extend(memory_files(
                        model,
                        gatherer.gather(recipe, &[])?.unwrap_or_default(),
                        has_file_per_block,
                    )?);
                }
                Effect::Disk(request) => {
                    let blame = |error: Box<Diagnostic>| {
                        if error.primary.is_some() { error } else { error.at(request.site).into() }
                    };
                    files.push(
                        disk_file(request, request.name.replace("%o", &stem), &mut gatherer, &mut printed)
                            .map_err(blame)?,
                    );
                }
                Effect::Write { file, line, site } => {
                    match (files.iter_mut().rfind(|earlier| earlier.name == **file), line) {
                        (Some(earlier), Some(line)) => earlier.bytes.extend([line.as_bytes(), b"\n"].concat()),
                        (Some(earlier), None) => earlier.bytes.clear(),
                        (None, _) => files.push(OutputFile {
                            name: file.to_string(),
                            site: Some(*site),
                            ..OutputFile::default()
                        }),
                    }
                }
                _ => continue,
            }
            if files.len() > limits::CALL_DEPTH
                || files.iter().map(|file| file.bytes.len()).sum::<usize>() > limits::INPUT_SIZE
            {
                fail!(
                    "the source makes more than the limit of {} files or {} MB",
                    limits::CALL_DEPTH,
                    limits::INPUT_SIZE >> 20
                );
            }
        }
        self.world.printed.push_str(&printed);
        Ok(files)
    }
}
