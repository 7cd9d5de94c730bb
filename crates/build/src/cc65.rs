//! Linking as ld65 does: its configurations, its folders, and the headers that ca65's programs write themselves.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rasterline_dialects::{Dialect, ca65};
use rasterline_link::{Config, ConfigOptions, ConfiguredLink, Linked, OUTPUT_MARK, OutputFile, Report};
use rasterline_object::{AddressSize, Block, Import, Object, Section};
use rasterline_source::{FileId, portable};

use crate::assemble::Binaries;
use crate::host::has_extension;
use crate::link::select_objects;
use crate::{Built, Failure, Host, Output, Part, PartName, Placer, Result, read_text};

const USUAL_CONFIG: &str = "c64-asm.cfg";

/// What ld65's flags choose.
#[derive(Clone, Debug, Default)]
pub struct Ld65Options {
    pub config: PathBuf,
    pub config_folders: Vec<PathBuf>,
    pub object_folders: Vec<PathBuf>,
    /// What `%O` stands for.
    pub output: String,
    /// What `%S` stands for.
    pub start_address: Option<u32>,
    pub definitions: Vec<(String, i64)>,
    /// Symbols to link even if nothing uses them.
    pub forced_imports: Vec<String>,
    /// Of two exports with one name the first is taken, and that is no error.
    pub first_export_wins: bool,
}

impl Ld65Options {
    pub(crate) fn link(
        &self,
        outputs: &[Output],
        binaries: &Binaries,
        host: &dyn Host,
        built: &mut Built,
    ) -> Result<Linked> {
        let config: Config = read_config(&self.config, &self.config_folders, host, built)?;
        // An object that only imports makes the archives give up what the configuration and the flags ask for.
        let import = |name: &str| Import { name: name.to_owned(), address_size: AddressSize::Absolute, site: None };
        let wanted = config.imports().chain(self.forced_imports.iter().map(String::as_str));
        built.objects.insert(0, Object { imports: wanted.map(import).collect(), ..Object::default() });
        let assembled: Vec<Object> = std::mem::take(&mut built.objects);
        let mut objects: Vec<Object> = select_objects(assembled, binaries, host, &mut built.sources)?;
        objects.remove(0);
        if self.first_export_wins {
            let mut seen = HashSet::<String>::new();
            for symbol in objects.iter_mut().flat_map(|object| &mut object.symbols).filter(|symbol| symbol.exported) {
                symbol.exported = seen.insert(symbol.name.clone());
            }
        }
        let report = |output: &Output| if let Output::Report(report, _) = output { Some(*report) } else { None };
        let without_size = |name: &String| name.rsplit(':').next().unwrap_or(name).to_owned();
        let options = ConfigOptions {
            output: Some(portable(&self.output).display().to_string()),
            start_address: self.start_address,
            definitions: self.definitions.clone(),
            forced_imports: self.forced_imports.iter().map(without_size).collect(),
            reports: outputs.iter().filter_map(report).collect(),
        };
        Ok(link_by(&config, objects, &options, built))
    }
}

fn link_by(config: &Config, objects: Vec<Object>, options: &ConfigOptions, built: &mut Built) -> Linked {
    let ConfiguredLink { linked, files, reports } = config.link(objects, options, &built.sources);
    let report = |(&report, text): (&Report, String)| Part { name: PartName::Report(report), bytes: text.into() };
    built.parts.extend(files.into_iter().map(part).chain(options.reports.iter().zip(reports).map(report)));
    linked
}

fn part(file: OutputFile) -> Part {
    let missing_header = file.missing_load_address();
    let name: PartName =
        if file.name == OUTPUT_MARK { PartName::Main { missing_header } } else { PartName::LaidOut(file.name) };
    Part { name, bytes: file.bytes }
}

/// The file as it is named, or else in the first of `folders` that has it.
fn find(name: &Path, folders: impl IntoIterator<Item = PathBuf>, host: &dyn Host) -> Option<PathBuf> {
    let in_folders = folders.into_iter().map(|folder| folder.join(name));
    std::iter::once(name.to_owned()).chain(in_folders).find(|path| host.entry(path).is_some())
}

/// Where the object or archive called `name` is. Only ld65 has folders to look in.
pub(crate) fn find_object(name: &Path, placer: &Placer, host: &dyn Host) -> Result<PathBuf> {
    let Placer::Ld65(options) = placer else { return Ok(name.to_owned()) };
    let named = ["LD65_OBJ", "LD65_LIB"].into_iter().filter_map(|variable| host.variable(variable)).map(PathBuf::from);
    match find(name, options.object_folders.iter().cloned().chain(named), host) {
        None if name.extension().is_some_and(|extension| extension == "lib") => Err(Failure::Input {
            message: format!(
                "cannot find {}; if it is one of cc65's own libraries, those are not supported",
                name.display()
            ),
            help: Some(
                "an assembly program can usually do without: its load address and `-u __EXEHDR__` are built in".into(),
            ),
        }),
        found => Ok(found.unwrap_or_else(|| name.to_owned())),
    }
}

/// Reads the user's configuration of that name; or else the built-in one; or else the one that came with cc65.
fn read_config(name: &Path, folders: &[PathBuf], host: &dyn Host, built: &mut Built) -> Result<Config> {
    let user_folders = folders.iter().cloned().chain(host.variable("LD65_CFG").map(PathBuf::from));
    let file: FileId = match (find(name, user_folders, host), name.to_str().and_then(Config::built_in)) {
        (None, Some(text)) => built.sources.add(format!("<{}>", name.display()), text.into()),
        (found, _) => {
            let installed = || ca65::installed_folders("LD65_CFG", "cfg", &|variable| host.variable(variable), host);
            let path: PathBuf = found.or_else(|| find(name, installed(), host)).unwrap_or_else(|| name.to_owned());
            built.inputs.push(path.clone());
            read_text(&path, host, &mut built.sources)?
        }
    };
    Config::parse(built.sources.file(file)).map_err(|error| Failure::at(*error, &built.sources))
}

/// An ld65 configuration says as much about a source as ca65's own extension does.
pub(crate) fn dialect_implied_by(placer: &Placer) -> Option<Dialect> {
    config_for(placer, &[]).map(|_| ca65::DIALECT)
}

/// The objects in which the name of a segment says how the program is to be linked.
fn for_ld65(objects: &[Object]) -> impl Iterator<Item = &Object> {
    objects.iter().filter(|object| object.is_for_ld65)
}

/// The configuration for a link, if the plan names one; or, without a layout, if the program is written for the C64's.
pub(crate) fn config_for<'a>(placer: &'a Placer, objects: &[Object]) -> Option<&'a Path> {
    let is_header = |name: &str| matches!(name.trim_matches('_'), "LOADADDR" | "EXEHDR");
    let wants_header = |object: &Object| {
        object.sections.iter().any(|section| is_header(&section.name))
            || object.imports.iter().any(|import| is_header(&import.name))
    };
    match placer {
        Placer::File(path) => has_extension(path, "cfg").then_some(path),
        Placer::Ld65(options) => Some(&options.config),
        _ => for_ld65(objects).any(wants_header).then_some(Path::new(USUAL_CONFIG)),
    }
}

/// Links by the configuration `name`. With the usual one, a load address that the source gives as a number says
/// where the program goes.
pub(crate) fn link(objects: Vec<Object>, name: &Path, host: &dyn Host, built: &mut Built) -> Result<Linked> {
    let config: Config = read_config(name, &[], host, built)?;
    let mut sections = objects.iter().flat_map(|object| &object.sections);
    let header: Option<&Section> = sections
        .find(|section| section.name == "LOADADDR" && section.fixups.is_empty() && name == Path::new(USUAL_CONFIG));
    let start_address: Option<u32> =
        header.and_then(|section| section.bytes.first_chunk()).map(|&word| u16::from_le_bytes(word).into());
    Ok(link_by(&config, objects, &ConfigOptions { start_address, ..ConfigOptions::default() }, built))
}

/// A source for ld65's bare output may begin with its own load address. That is then the file, and no part of memory.
pub(crate) fn take_own_header(objects: &[Object], linked: &mut Linked) -> Option<Part> {
    let first: &Block = linked.image.blocks.first()?;
    let is_start = |section: &Section| section.name == "CODE" && section.address == Some(first.address);
    let whole: Option<Block> =
        for_ld65(objects).flat_map(|object| &object.sections).any(is_start).then(|| linked.image.flatten())?;
    let file: OutputFile = whole.map(OutputFile::flat).filter(OutputFile::has_load_address)?;
    linked.image.blocks = OutputFile::load_all([&file].into_iter());
    Some(part(file))
}
