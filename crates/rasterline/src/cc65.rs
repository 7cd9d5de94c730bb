//! What sources and configurations written for cc65 expect of the host: its folders, and its output files.

use std::env;
use std::path::{Path, PathBuf};

use rasterline_link::{Config, ConfigOptions, ConfiguredLink, Linked, OutputFile};
use rasterline_object::{Block, Object, Section};
use rasterline_source::{FileId, SourceMap};

use crate::{Error, Result, files};

const USUAL_CONFIG: &str = "c64-asm.cfg";

/// The folder that `variable` names, and then `subfolder` of wherever cc65 is installed.
pub(crate) fn folders(variable: &str, subfolder: &str) -> Vec<PathBuf> {
    rasterline_dialects::ca65::installed_folders(variable, subfolder, &|name| env::var_os(name), &files::Disk)
}

/// The file as it is named, or else in the first of `folders` that has it.
pub(crate) fn find(name: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
    std::iter::once(name.to_owned()).chain(folders.iter().map(|folder| folder.join(name))).find(|path| path.exists())
}

/// Reads the user's configuration of that name; or else the built-in one; or else the one that came with cc65.
pub(crate) fn read_config(
    name: &Path,
    user_folders: &[PathBuf],
    sources: &mut SourceMap,
    inputs: &mut Vec<PathBuf>,
) -> Result<Config> {
    let user_folders: Vec<PathBuf> =
        user_folders.iter().cloned().chain(env::var_os("LD65_CFG").map(PathBuf::from)).collect();
    let file: FileId = match (find(name, &user_folders), name.to_str().and_then(Config::built_in)) {
        (None, Some(text)) => sources.add(format!("<{}>", name.display()), text.into()),
        (found, _) => {
            let path: PathBuf =
                found.or_else(|| find(name, &folders("LD65_CFG", "cfg"))).unwrap_or_else(|| name.to_owned());
            inputs.push(path.clone());
            files::read_text(&path, sources)?
        }
    };
    Config::parse(sources.file(file)).map_err(|error| Error::in_sources(vec![*error], sources.clone()))
}

/// The configuration for a link, if `layout` is one; or, without a layout, if the program is written for the C64's.
pub(crate) fn config_for<'a>(layout: Option<&'a Path>, objects: &[Object]) -> Option<&'a Path> {
    let is_header = |name: &str| matches!(name.trim_matches('_'), "LOADADDR" | "EXEHDR");
    let wants_header = |object: &Object| {
        object.sections.iter().any(|section| is_header(&section.name))
            || object.imports.iter().any(|import| is_header(&import.name))
    };
    match layout {
        Some(path) => path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cfg")).then_some(path),
        None => objects.iter().any(wants_header).then_some(Path::new(USUAL_CONFIG)),
    }
}

/// Links by the configuration `name`. With the usual one, a load address that the source gives as a number says
/// where the program goes.
pub(crate) fn link(
    objects: Vec<Object>,
    name: &Path,
    sources: &mut SourceMap,
    inputs: &mut Vec<PathBuf>,
) -> Result<(Linked, Vec<OutputFile>)> {
    let config: Config = read_config(name, &[], sources, inputs)?;
    let mut sections = objects.iter().flat_map(|object| &object.sections);
    let header: Option<&Section> = sections
        .find(|section| section.name == "LOADADDR" && section.fixups.is_empty() && name == Path::new(USUAL_CONFIG));
    let start_address: Option<u32> =
        header.and_then(|section| section.bytes.first_chunk()).map(|&word| u16::from_le_bytes(word).into());
    let ConfiguredLink { linked, files, .. }: ConfiguredLink =
        config.link(objects, &ConfigOptions { start_address, ..ConfigOptions::default() }, sources);
    Ok((linked, files))
}

/// A source for ld65's bare output may begin with its own load address. That is then the file, and no part of memory.
pub(crate) fn take_own_header(objects: &[Object], linked: &mut Linked) -> Option<OutputFile> {
    let first: &Block = linked.image.blocks.first()?;
    let is_start = |section: &Section| section.name == "CODE" && section.address == Some(first.address);
    let whole: Option<Block> =
        objects.iter().flat_map(|object| &object.sections).any(is_start).then(|| linked.image.flatten())?;
    let file: OutputFile = whole.map(OutputFile::flat).filter(OutputFile::has_load_address)?;
    linked.image.blocks = OutputFile::load_all([&file].into_iter());
    Some(file)
}
