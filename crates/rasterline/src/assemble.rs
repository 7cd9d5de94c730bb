//! From source files to objects, and on to a linked program.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rasterline_asm::{Assembly, Byproducts, Clock, Options, Time, Value};
use rasterline_dialects::{Job, Setup, ca65, detect, detect_favouring};
use rasterline_formats::crt::Cartridge;
use rasterline_formats::elf::{self, FileKind, SourceFinder};
use rasterline_isa::Cpu;
use rasterline_link::{Layout, Linked, Machine, OutputFile};
use rasterline_object::Object;
use rasterline_source::{Diagnostic, FileId, Level, Lint, LintLevels, SourceMap, decode};

use crate::files::{self, Disk};
use crate::{Error, Program, Result, cc65};

/// The syntax of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Dialect {
    /// rasterline's own, in the plain MOS style
    Classic,
    /// ACME 0.97
    Acme,
    /// BeebAsm 1.11
    #[value(name = "beebasm")]
    BeebAsm,
    /// CBM prg Studio
    #[value(name = "cbmprg")]
    CbmPrg,
    /// cc65's assembler
    Ca65,
}

impl Dialect {
    fn inner(self) -> rasterline_dialects::Dialect {
        match self {
            Dialect::Classic => rasterline_dialects::classic::DIALECT,
            Dialect::Acme => rasterline_dialects::acme::DIALECT,
            Dialect::BeebAsm => rasterline_dialects::beebasm::DIALECT,
            Dialect::CbmPrg => rasterline_dialects::cbmprg::DIALECT,
            Dialect::Ca65 => rasterline_dialects::ca65::DIALECT,
        }
    }
}

/// The value of a symbol that is defined from outside the source.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Definition {
    Integer(i64),
    Real(f64),
    Text(String),
}

/// Stands for every warning, where one could be named.
pub(crate) const ALL_LINTS: &str = "warnings";

/// Gives each list of names its level. A warning's own name outweighs `warnings`, and a later list an earlier one.
pub(crate) fn lint_levels(lists: [(&[String], Level); 2]) -> LintLevels {
    let mut levels: LintLevels = LintLevels::default();
    for lint in Lint::ALL {
        for name in [ALL_LINTS, lint.name()] {
            for (_, level) in lists.iter().filter(|(names, _)| names.iter().any(|given| given == name)) {
                levels.set(lint, *level);
            }
        }
    }
    levels
}

/// Assembles and links sources.
///
/// ```no_run
/// let program = rasterline::Assembler::new().define("LIVES", 3).assemble("game.asm")?;
/// program.write("game.prg")?;
/// # Ok::<(), rasterline::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assembler {
    pub(crate) dialect: Option<Dialect>,
    pub(crate) cpu: Option<Cpu>,
    pub(crate) definitions: Vec<(String, Definition)>,
    pub(crate) include_folders: Vec<PathBuf>,
    pub(crate) lints: LintLevels,
    pub(crate) layout: Layout,
    /// Takes the place of `layout`.
    pub(crate) layout_file: Option<PathBuf>,
    /// Without a layout file, a source with a cartridge's header is laid out for ROM.
    pub(crate) for_cartridge: bool,
    /// Keeps labels and rows, which listings, label files and tests need and a plain build does not.
    pub(crate) debug_information: bool,
}

/// Objects that are ready for the linker, with what is needed to talk about them.
#[derive(Debug, Default)]
pub(crate) struct Objects {
    pub(crate) objects: Vec<Object>,
    /// ELF objects and archives, which are read when all are known.
    pub(crate) binaries: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) sources: SourceMap,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) inputs: Vec<PathBuf>,
    /// What the sources want on standard output.
    pub(crate) printed: Vec<u8>,
    /// Files that a source asks for beside its program, such as a list of its symbols.
    pub(crate) side_files: Vec<(PathBuf, Vec<u8>)>,
}

impl Default for Assembler {
    fn default() -> Assembler {
        Assembler {
            dialect: None,
            cpu: None,
            definitions: Vec::new(),
            include_folders: Vec::new(),
            lints: LintLevels::default(),
            layout: Layout::default(),
            layout_file: None,
            for_cartridge: false,
            debug_information: true,
        }
    }
}

impl Assembler {
    pub fn new() -> Assembler {
        Assembler::default()
    }

    /// Takes every source to be in this dialect. Otherwise each one's is detected.
    #[must_use]
    pub fn dialect(self, dialect: Dialect) -> Assembler {
        Assembler { dialect: Some(dialect), ..self }
    }

    /// Defines a symbol before the first line, like `-D`.
    #[must_use]
    pub fn define(mut self, name: &str, value: i64) -> Assembler {
        self.definitions.push((name.to_owned(), Definition::Integer(value)));
        self
    }

    /// Adds a folder in which to look for included files, like `-I`.
    #[must_use]
    pub fn include_folder(mut self, folder: impl Into<PathBuf>) -> Assembler {
        self.include_folders.push(folder.into());
        self
    }

    /// Places segments as this layout file says, like `--layout`.
    #[must_use]
    pub fn layout(self, file: impl Into<PathBuf>) -> Assembler {
        Assembler { layout_file: Some(file.into()), ..self }
    }

    /// Assembles and links one source. It writes no file.
    pub fn assemble(&self, source: impl AsRef<Path>) -> Result<Program> {
        self.assemble_all([source])
    }

    /// Assembles each source on its own, and links them together. ELF objects and archives may be among them.
    pub fn assemble_all(&self, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Program> {
        let paths: Vec<PathBuf> = sources.into_iter().map(|source| source.as_ref().to_owned()).collect();
        self.link_files(&paths)?.checked()
    }

    /// Links the objects that `add` makes.
    pub(crate) fn build(&self, add: impl Fn(&Assembler, &mut Objects) -> Result<()>) -> Result<Program> {
        self.link(add)?.checked()
    }

    pub(crate) fn link_files(&self, paths: &[PathBuf]) -> Result<Program> {
        self.link(|assembler, objects| paths.iter().try_for_each(|path| assembler.add_file(objects, path)))
    }

    /// Like [`Assembler::build`], but the linker's errors wait for [`Program::checked`], so that a map can be made.
    pub(crate) fn link(&self, add: impl Fn(&Assembler, &mut Objects) -> Result<()>) -> Result<Program> {
        let mut objects: Objects = Objects::default();
        add(self, &mut objects)?;
        let Objects { mut objects, binaries, mut sources, mut diagnostics, mut inputs, printed, side_files } =
            objects.checked()?;
        if !binaries.is_empty() {
            objects = elf::select_objects(objects, &binaries, &mut SourceFinder::new(&Disk, &mut sources))
                .map_err(|failure| Error::elf(failure.name, &failure.error))?;
        }
        let config: Option<&Path> = cc65::config_for(self.layout_file.as_deref(), &objects);
        let layout: Layout = match &self.layout_file {
            _ if config.is_some() => Layout::default(),
            Some(path) => {
                let file: FileId = files::read_text(path, &mut sources)?;
                inputs.push(path.clone());
                Layout::parse(sources.file(file)).map_err(|error| Error::in_sources(vec![*error], sources.clone()))?
            }
            None if self.for_cartridge => Layout::for_cartridge(&objects),
            None => self.layout.clone(),
        };
        let (Linked { image, map, diagnostics: mut findings }, laid_out): (Linked, Vec<OutputFile>) = match config {
            Some(name) => cc65::link(objects, name, &mut sources, &mut inputs)?,
            None => {
                let mut linked: Linked = rasterline_link::link(&objects, &layout);
                let own_file: Option<OutputFile> = cc65::take_own_header(&objects, &mut linked);
                (linked, Vec::from_iter(own_file))
            }
        };
        self.lints.apply(&mut findings);
        if !findings.is_empty() && !self.debug_information {
            // With rows, the linker can blame the very statements.
            return Assembler { debug_information: true, ..self.clone() }.link(add);
        }
        diagnostics.append(&mut findings);
        let is_in_rom: bool = matches!(layout.machine, Machine::C64Cartridge | Machine::C64Ultimax);
        let cartridge: Option<Cartridge> = is_in_rom.then(|| Cartridge::from_image(&image).ok()).flatten();
        Ok(Program { image, map, cartridge, sources, warnings: diagnostics, inputs, printed, side_files, laid_out })
    }

    /// Reads a source and adds its object, or adds a file of objects.
    pub(crate) fn add_file(&self, objects: &mut Objects, path: &Path) -> Result<()> {
        let bytes: Vec<u8> = files::read(path)?;
        if FileKind::of(&bytes).is_some() {
            objects.add_binary(path, bytes);
            return Ok(());
        }
        let file: FileId = objects.add_source_bytes(path, bytes)?;
        self.add_source(objects, file)
    }

    /// Adds the object of a source that has been read, in the chosen or the detected dialect.
    pub(crate) fn add_source(&self, objects: &mut Objects, file: FileId) -> Result<()> {
        let source: &rasterline_source::SourceFile = objects.sources.file(file);
        // An ld65 configuration says as much as ca65's own extension does.
        let has_config: bool = cc65::config_for(self.layout_file.as_deref(), &[]).is_some();
        let dialect: rasterline_dialects::Dialect = match self.dialect {
            Some(dialect) => dialect.inner(),
            None if has_config => detect_favouring(ca65::DIALECT, source.text()),
            None => detect(source.path(), source.text()),
        };
        let earlier: usize = objects.diagnostics.len();
        self.add_with(objects, &dialect, &[file]);
        if self.dialect.is_none()
            && let Some(first) = objects.diagnostics[earlier..].iter_mut().find(|diagnostic| diagnostic.is_error())
        {
            first.notes.push(format!("the source was read as the `{dialect}` dialect; `--dialect` chooses another"));
        }
        Ok(())
    }

    /// Adds the one object that `files` make together. Errors are kept for [`Objects::checked`].
    pub(crate) fn add_with(&self, objects: &mut Objects, setup: &dyn Setup, files: &[FileId]) -> Byproducts {
        let mut assembly: Assembly = setup.assemble(Job {
            environment: &|name| std::env::var_os(name),
            stand_in_font: Some(crate::machine::character_rom),
            ..Job::new(files, &mut objects.sources, Rc::new(Disk), self.options())
        });
        objects.objects.extend(assembly.object);
        objects.diagnostics.append(&mut assembly.diagnostics);
        objects.inputs.append(&mut assembly.inputs);
        objects.printed.append(&mut assembly.printed);
        objects.side_files.append(&mut assembly.byproducts.files);
        assembly.byproducts
    }

    fn options(&self) -> Options {
        let value = |definition: &Definition| match definition {
            Definition::Integer(value) => Value::integer(*value),
            Definition::Real(value) => Value::Real(*value),
            Definition::Text(text) => Value::text(text.as_bytes()),
        };
        Options {
            cpu: self.cpu,
            definitions: self.definitions.iter().map(|(name, definition)| (name.clone(), value(definition))).collect(),
            include_folders: self.include_folders.clone(),
            debug_information: self.debug_information,
            lints: self.lints,
            clock: Clock::new(time),
            without_shortcut: std::env::var_os("RASTERLINE_NO_SHORTCUT").is_some(),
        }
    }
}

/// The local time, unless the convention for reproducible builds names another.
fn time() -> std::result::Result<Time, String> {
    let Some(given) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|given| !given.is_empty()) else {
        let now = chrono::Local::now();
        return Ok(Time { seconds: now.timestamp(), utc_offset: now.offset().local_minus_utc() });
    };
    let seconds: Option<i64> = given.to_str().and_then(|text| text.parse().ok());
    let malformed = || format!("SOURCE_DATE_EPOCH is `{}`, which is not a number of seconds", given.display());
    Ok(Time { seconds: seconds.ok_or_else(malformed)?, utc_offset: 0 })
}

impl Objects {
    pub(crate) fn read_source(&mut self, path: &Path) -> Result<FileId> {
        self.add_source_bytes(path, files::read(path)?)
    }

    /// Adds a source that has been read from `path`.
    pub(crate) fn add_source_bytes(&mut self, path: &Path, bytes: Vec<u8>) -> Result<FileId> {
        let text: Vec<u8> =
            decode(bytes).map_err(|cause| Error::input(format!("cannot assemble {}: {cause}", path.display())))?;
        self.inputs.push(path.to_owned());
        Ok(self.sources.add(path, text))
    }

    pub(crate) fn add_binary(&mut self, path: &Path, bytes: Vec<u8>) {
        self.inputs.push(path.to_owned());
        self.binaries.push((path.to_owned(), bytes));
    }

    /// An error if any source had one.
    pub(crate) fn checked(self) -> Result<Objects> {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Error::in_sources(self.diagnostics, self.sources));
        }
        Ok(self)
    }
}
