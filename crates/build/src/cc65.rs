//! Linking as ld65 does: its configurations, its folders, and the headers that ca65's programs write themselves.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rasterline_dialects::Dialect;
use rasterline_dialects::ca65::{self, Target};
use rasterline_formats::elf::FileKind;
use rasterline_link::{Config, ConfigOptions, ConfiguredLink, Linked, OUTPUT_MARK, OutputFile, Report};
use rasterline_object::{Address, AddressSize, Block, Import, Object, Section};
use rasterline_source::{Diagnostic, FileId, Lint, Severity, built_in_path, portable};

use crate::assemble::Binaries;
use crate::host::has_extension;
use crate::link::select_objects;
use crate::{Built, Failure, Host, Output, Part, PartName, Placer, Plan, Result, read_text, target_library};

/// Where BASIC's program starts on the PET, the C64, the VIC-20 and Plus/4, an expanded VIC-20, and the C128.
const BASIC_STARTS: [Address; 5] = [0x0401, 0x0801, 0x1001, 0x1201, 0x1C01];

/// What ld65's flags choose.
#[derive(Clone, Debug, Default)]
pub struct Ld65Options {
    pub config: PathBuf,
    pub config_folders: Vec<PathBuf>,
    pub object_folders: Vec<PathBuf>,
    pub library_folders: Vec<PathBuf>,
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
        plan: &Plan,
        binaries: &Binaries,
        with_rows: bool,
        host: &dyn Host,
        built: &mut Built,
    ) -> Result<Linked> {
        let config: Config = read_config(&self.config, &self.config_folders, host, built)?;
        // An object that only imports makes the archives give up what the configuration and the flags ask for.
        let import = |name: &str| Import { name: name.to_owned(), address_size: AddressSize::Absolute, site: None };
        let wanted = config.imports().chain(self.forced_imports.iter().map(String::as_str));
        built.objects.insert(0, Object { imports: wanted.map(import).collect(), ..Object::default() });
        let assembled: Vec<Object> = std::mem::take(&mut built.objects);
        let mut objects: Vec<Object> = select_objects(assembled, binaries, with_rows, host, &mut built.sources)?;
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
            reports: plan.outputs.iter().filter_map(report).collect(),
            ..ConfigOptions::default()
        };
        let is_built_in = |name: &&PathBuf| find_object(name, &plan.placer, host).is_none();
        let libraries = plan.input_paths().filter(|name| target_library::named(name).is_some());
        let library: Option<Target> = libraries.filter(is_built_in).find_map(|name| target_library::named(name));
        Ok(link_by(&config, objects, library, options, built))
    }
}

fn link_by(
    config: &Config,
    mut objects: Vec<Object>,
    library: Option<Target>,
    mut options: ConfigOptions,
    built: &mut Built,
) -> Linked {
    if let Some(target) = library {
        let is_given = |name: &str| options.definitions.iter().any(|(given, _)| given == name);
        target_library::supply(&mut objects, target, |name| config.defines(name) || is_given(name));
        options.has_commodore_library = target.is_commodore();
    }
    let ConfiguredLink { mut linked, files, reports } = config.link(objects, &options, &built.sources);
    if let Some(target) = library {
        target_library::explain_missing(&mut linked.diagnostics, target);
    }
    // Only the stand-ins name the main file, and they write what ld65 would without a word.
    linked.diagnostics.extend(files.iter().filter(|_| options.output.is_none()).filter_map(lacking_load_address));
    let report = |(&report, text): (&Report, String)| Part { name: PartName::Report(report), bytes: text.into() };
    built.parts.extend(files.into_iter().map(part).chain(options.reports.iter().zip(reports).map(report)));
    linked
}

/// The main file gets the load address that it lacks. A program may read any other as it is, so that only gets a warning.
fn lacking_load_address(file: &OutputFile) -> Option<Diagnostic> {
    let is_prg: bool = has_extension(Path::new(&file.name), "prg") && !file.bytes.is_empty();
    let address: Address = file.missing_load_address().filter(|_| is_prg)?;
    let warning = Diagnostic::new(Severity::Warning, format!("{} does not begin with its load address", file.name));
    Some(warning.help(format!("put an area with the word ${address:04x} in front of it, or give it another extension")))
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

/// Where the object or archive called `name` is; `None` for a target's library that is to be the built-in one. Only
/// ld65 has folders to look in.
pub(crate) fn find_object(name: &Path, placer: &Placer, host: &dyn Host) -> Option<PathBuf> {
    let Placer::Ld65(options) = placer else { return Some(name.to_owned()) };
    let named = |variable: &str| host.variable(variable).map(PathBuf::from);
    let mut folders: [Vec<PathBuf>; 2] = [
        options.object_folders.iter().cloned().chain(named("LD65_OBJ")).collect(),
        options.library_folders.iter().cloned().chain(named("LD65_LIB")).collect(),
    ];
    if has_extension(name, "lib") || has_extension(name, "a") {
        folders.reverse();
    }
    let found: Option<PathBuf> = find(name, folders.concat(), host);
    let is_of_cc65 = |path: &PathBuf| host.read(path).is_ok_and(|bytes| FileKind::of(&bytes) == Some(FileKind::Cc65));
    if target_library::named(name).is_some() && found.as_ref().is_none_or(is_of_cc65) {
        return None;
    }
    Some(found.unwrap_or_else(|| name.to_owned()))
}

/// Reads the user's configuration of that name; or else the built-in one; or else the one that came with cc65.
fn read_config(name: &Path, folders: &[PathBuf], host: &dyn Host, built: &mut Built) -> Result<Config> {
    let user_folders = folders.iter().cloned().chain(host.variable("LD65_CFG").map(PathBuf::from));
    let file: FileId = match (find(name, user_folders, host), name.to_str().and_then(Config::built_in)) {
        (None, Some(text)) => built.sources.add(built_in_path(&name.to_string_lossy()), text.into()),
        (found, _) => {
            let installed = || ca65::installed_folders("LD65_CFG", "cfg", &|variable| host.variable(variable), host);
            let path: PathBuf = found.or_else(|| find(name, installed(), host)).unwrap_or_else(|| name.to_owned());
            built.inputs.push(path.clone());
            read_text(&path, host, &mut built.sources)?
        }
    };
    Config::parse(built.sources.file(file)).map_err(|error| Failure::at(*error, &built.sources))
}

/// A target or an ld65 configuration says as much about a source as ca65's own extension does.
pub(crate) fn dialect_implied_by(plan: &Plan) -> Option<Dialect> {
    (plan.settings.target.is_some() || config_for(plan, &[]).is_some()).then_some(ca65::DIALECT)
}

/// A warning if the plan has a target that no source has heeded.
pub(crate) fn idle_target(plan: &Plan, objects: &[Object]) -> Option<Diagnostic> {
    let target: Target = plan.settings.target.filter(|_| for_ld65(objects).next().is_none())?;
    let message: String = format!("the target `{}` has no effect, since no source is in ca65's dialect", target.name());
    Some(Diagnostic::new(Severity::Warning, message))
}

/// The objects in which the name of a segment says how the program is to be linked.
fn for_ld65(objects: &[Object]) -> impl Iterator<Item = &Object> {
    objects.iter().filter(|object| object.is_for_ld65)
}

/// The configuration for programs in assembly on the plan's target, or else on the C64.
fn usual_config(plan: &Plan) -> PathBuf {
    format!("{}-asm.cfg", plan.settings.target.filter(|target| target.is_commodore()).map_or("c64", Target::name))
        .into()
}

/// The configuration for a link, if the plan names one; or, without a layout, if the program wants its headers.
pub(crate) fn config_for(plan: &Plan, objects: &[Object]) -> Option<PathBuf> {
    let is_header = |name: &str| matches!(name.trim_matches('_'), "LOADADDR" | "EXEHDR");
    let wants_header = |object: &Object| {
        object.sections.iter().any(|section| is_header(&section.name))
            || object.imports.iter().any(|import| is_header(&import.name))
            || plan.settings.imports.iter().any(|name| is_header(name))
    };
    match &plan.placer {
        Placer::File(path) => has_extension(path, "cfg").then(|| path.clone()),
        Placer::Ld65(options) => Some(options.config.clone()),
        _ => for_ld65(objects).any(wants_header).then(|| usual_config(plan)),
    }
}

/// Links by the configuration `name`. With the usual one, a load address that the source gives as a number says
/// where the program goes.
pub(crate) fn link(
    plan: &Plan,
    objects: Vec<Object>,
    name: &Path,
    host: &dyn Host,
    built: &mut Built,
) -> Result<Linked> {
    let config: Config = read_config(name, &[], host, built)?;
    let mut sections = objects.iter().flat_map(|object| &object.sections);
    let header: Option<&Section> =
        sections.find(|section| section.name == "LOADADDR" && section.fixups.is_empty() && name == usual_config(plan));
    let start_address: Option<u32> =
        header.and_then(|section| section.bytes.first_chunk()).map(|&word| u16::from_le_bytes(word).into());
    let options = ConfigOptions { start_address, ..ConfigOptions::default() };
    let mut linked: Linked = link_by(&config, objects, plan.settings.target, options, built);
    if config.has_segment("EXEHDR") {
        linked.diagnostics.extend(linked.image.blocks.first().and_then(lacking_basic_line));
    }
    Ok(linked)
}

/// A warning if `first` loads where BASIC's program is, and no `SYS` is near its start.
fn lacking_basic_line(first: &Block) -> Option<Diagnostic> {
    const SYS: u8 = 0x9E;
    const LONGEST_LINE: usize = 88;
    let has_line: bool = first.bytes.iter().take(LONGEST_LINE).skip(4).any(|&byte| byte == SYS);
    (BASIC_STARTS.contains(&first.address) && !has_line).then(|| {
        let message: String = format!("the program loads at ${:04x}, but has no BASIC line for RUN", first.address);
        Diagnostic::warning(Lint::NoBasicLine, message)
            .help("`--import __EXEHDR__` adds one, as does `import` in rasterline.toml")
    })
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
