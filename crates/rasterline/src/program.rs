//! A program that is ready to be written out or run.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rasterline_formats::elf::{self, FileKind, SourceFinder};
use rasterline_formats::{crt, flat, labels};
use rasterline_link::{MemoryMap, OutputFile};
use rasterline_object::{Image, ImageSymbol, OutputFormat};
use rasterline_source::{Diagnostic, FileId, SourceMap};

use crate::files::{self, Disk, Outputs};
use crate::output::Format;
use crate::project::Project;
use crate::report::{self, MessageFormat};
use crate::{Assembler, Error, Result};

/// A linked program, with its labels and the sources that it came from.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) image: Image,
    /// Empty unless it has just been linked.
    pub(crate) map: MemoryMap,
    /// Set if it was read from a CRT file, or laid out for one. The image then holds the same ROMs.
    pub(crate) cartridge: Option<crt::Cartridge>,
    /// What the image's sites point into. Empty for a program read from a PRG file.
    pub(crate) sources: SourceMap,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Every file that was read to make it.
    pub(crate) inputs: Vec<PathBuf>,
    /// What its sources want on standard output.
    pub(crate) printed: Vec<u8>,
    /// Files that the sources ask for beside the program.
    pub(crate) side_files: Vec<(PathBuf, Vec<u8>)>,
    /// The files that an ld65 configuration makes of it.
    pub(crate) laid_out: Vec<OutputFile>,
}

impl Program {
    /// Reads a PRG, a CRT or an ELF executable, or assembles a source.
    pub fn load(path: impl AsRef<Path>) -> Result<Program> {
        load(path.as_ref())
    }

    /// Adds the labels in another assembler's label file, whose format is detected.
    pub fn with_labels(mut self, label_file: impl AsRef<Path>) -> Result<Program> {
        let file: FileId = files::read_text(label_file.as_ref(), &mut self.sources)?;
        match labels::read(self.sources.file(file)) {
            Ok(found) => self.image.symbols.extend(found.symbols),
            Err(error) => return Err(Error::in_sources(vec![*error], self.sources)),
        }
        self.inputs.push(label_file.as_ref().to_owned());
        Ok(self)
    }

    /// The bytes of its PRG file: the load address, then everything up to its last byte.
    pub fn to_prg(&self) -> Vec<u8> {
        flat::write(&self.image, OutputFormat::Prg)
    }

    /// Writes it in the format that the extension names, or else as a PRG; whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path: &Path = path.as_ref();
        let mut outputs: Outputs = Outputs::default();
        outputs.add(path, Format::of(path).encode(self, path)?);
        outputs.write(&self.inputs)
    }

    /// The value of a label or constant, by its name with its scopes: `main.loop`. `None` if there is no such symbol,
    /// or several that differ.
    pub fn symbol(&self, name: &str) -> Option<i64> {
        let named = self.image.symbols.iter().filter(|symbol| symbol.name == name);
        let best: &ImageSymbol = named.clone().min_by_key(|symbol| symbol.in_unnamed_scope)?;
        let mut rivals = named.filter(|symbol| symbol.in_unnamed_scope == best.in_unnamed_scope);
        rivals.all(|symbol| symbol.value == best.value).then_some(best.value)
    }

    /// Its warnings as the command prints them; empty if there are none.
    pub fn warnings(&self) -> String {
        report::render(&self.warnings, &self.sources, MessageFormat::Human, false)
    }

    /// Every file that was read to make it, for a build script's `rerun-if-changed` lines.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path)
    }

    /// An error if its link had one.
    pub(crate) fn checked(self) -> Result<Program> {
        if self.warnings.iter().any(Diagnostic::is_error) {
            return Err(Error::in_sources(self.warnings, self.sources));
        }
        Ok(self)
    }

    /// What was made of the file at `path`.
    pub(crate) fn read_from(path: &Path, image: std::result::Result<Image, impl Display>) -> Result<Program> {
        let image: Image = image.map_err(|error| Error::input(format!("cannot load {}: {error}", path.display())))?;
        Ok(Program { image, inputs: vec![path.to_owned()], ..Program::default() })
    }
}

/// Reads a program file, or assembles a source with its labels and rows. A project's program is assembled as the
/// project says.
pub(crate) fn load(path: &Path) -> Result<Program> {
    load_with(path, &Assembler::new())
}

/// The same, with a choice of how to assemble.
pub(crate) fn load_with(path: &Path, assembler: &Assembler) -> Result<Program> {
    let bytes: Vec<u8> = files::read(path)?;
    if crt::is_crt(&bytes) {
        let cartridge: std::result::Result<crt::Cartridge, crt::CartridgeError> = crt::Cartridge::read(&bytes);
        let image = cartridge.as_ref().map(|cartridge| Image { blocks: cartridge.blocks(), ..Image::default() });
        let program: Program = Program::read_from(path, image)?;
        return Ok(Program { cartridge: cartridge.ok(), ..program });
    }
    let has_extension = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let is_text = || rasterline_source::decode(bytes.clone()).is_ok();
    match FileKind::of(&bytes) {
        Some(FileKind::Executable) => read_executable(path, &bytes),
        Some(_) => assembler.assemble(path),
        None if has_extension("elf") => Program::read_from(path, Err("it is not an ELF file")),
        None if has_extension("crt") => Program::read_from(path, Err("it is not a CRT file")),
        None if has_extension("d64") || has_extension("ssd") => Program::read_from(
            path,
            Err("it is a disk image, and the simulator has no drive; give the program's own file"),
        ),
        None if !has_extension("prg") && (has_extension("asm") || is_text()) => {
            Project::assemble_program_of(path, assembler)?.map_or_else(|| assembler.assemble(path), Ok)
        }
        None => Program::read_from(path, flat::read_prg(&bytes)),
    }
}

/// With its symbols, and its lines where their sources can be found.
pub(crate) fn read_executable(path: &Path, bytes: &[u8]) -> Result<Program> {
    let mut sources: SourceMap = SourceMap::default();
    let mut finder: SourceFinder<'_> = SourceFinder::new(&Disk, &mut sources);
    finder.look_near(path);
    let image: Image = elf::read_executable(bytes, &mut finder).map_err(|error| Error::elf(path.display(), &error))?;
    Ok(Program { image, sources, inputs: vec![path.to_owned()], ..Program::default() })
}
