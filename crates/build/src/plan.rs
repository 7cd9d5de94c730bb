//! What is to be built, as plain data.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rasterline_dialects::ca65::Target;
use rasterline_dialects::tass64::SourceFlags;
use rasterline_dialects::{Dialect, Setup};
use rasterline_isa::Cpu;
use rasterline_link::{Machine, Report};
use rasterline_object::Address;
use rasterline_source::{Level, Lint, LintLevels};

use crate::{Format, Ld65Options, Output, Profile, ProgramOutput, Start};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub subject: Subject,
    pub settings: Settings,
    /// A dialect as its own assembler's flags have set it up. It takes the place of [`Settings::dialect`].
    pub stand_in: Option<Arc<dyn Setup>>,
    /// How many folders above that of a [`Subject::Program`] are searched for the files that it names. Some dialects
    /// name files from the folder that their build runs in, which a test that loads the source cannot know.
    pub folders_above: usize,
    /// How a [`Subject::Program`] is built if it belongs to a project.
    pub profile: Profile,
    pub placer: Placer,
    /// Takes the place of the start that the sources, their BASIC line or the layout give.
    pub start: Option<Start>,
    /// Whose memory [`Placer::Usual`] hands out.
    pub machine: Machine,
    /// Another assembler's label file, whose labels the image gets too.
    pub label_file: Option<PathBuf>,
    /// The file of a disk image that is the program, if that is not the first.
    pub disk_file: Option<String>,
    /// Takes a program that rasterline has crunched as what it unpacks to.
    pub uncrunches: bool,
    /// Keeps symbols and rows in the image even if no output shows them.
    pub keeps_symbols: bool,
    /// Records where each name is defined and used, for an editor.
    pub wants_index: bool,
    /// In the order in which their files are listed.
    pub outputs: Vec<Output>,
}

/// What a build starts from.
#[derive(Clone, Debug)]
pub enum Subject {
    Inputs(Vec<Input>),
    /// A PRG, a CRT, a disk, an ELF file or a source. The first source of a project's program stands for that program.
    Program(PathBuf),
    /// A file whose bytes, but for the first few, load at `address`.
    Binary {
        path: PathBuf,
        address: Address,
        skipped: usize,
    },
}

#[derive(Clone, Debug)]
pub enum Input {
    /// A source, an ELF object or an archive, as its first bytes tell.
    File(PathBuf),
    /// Files that are assembled in order, as one source.
    Source(Vec<PathBuf>),
    /// A source that is in no file. It names other files as if it were at `path`.
    Text { path: PathBuf, text: String },
    /// An ELF object or an archive. An ELF executable, if it is the only input, is taken as it is.
    Object(PathBuf),
}

/// How to assemble, whatever the dialect.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Without one, each source's is detected.
    pub dialect: Option<Dialect>,
    /// 64tass's flags. With them that is the dialect, unless another is named.
    pub flags: Option<SourceFlags>,
    pub cpu: Option<Cpu>,
    pub definitions: Vec<(String, Definition)>,
    pub include_folders: Vec<PathBuf>,
    /// Where ca65 looks for binary files, if they are to be looked for in its order.
    pub binary_folders: Option<Vec<PathBuf>>,
    /// The machine of ca65's sources: their encoding and symbols, and the library that they are linked with.
    pub target: Option<Target>,
    /// Symbols to link even if nothing uses them.
    pub imports: Vec<String>,
    pub lints: LintLevels,
}

/// The value of a symbol that is defined from outside the source.
#[derive(Clone, Debug, PartialEq)]
pub enum Definition {
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Definition {
    /// A number in any assembler's notation: `12`, `$0c`, `&0c`, `0x0c`, `%1100`, `1.5`.
    pub fn number(text: &str) -> Option<Definition> {
        let (sign, magnitude): (i64, &str) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let prefixes: [(&str, u32); 6] = [("$", 16), ("&", 16), ("0x", 16), ("%", 2), ("0b", 2), ("", 10)];
        let integer = |(prefix, radix): (&str, u32)| u32::from_str_radix(magnitude.strip_prefix(prefix)?, radix).ok();
        match prefixes.into_iter().find_map(integer) {
            Some(value) => Some(Definition::Integer(sign * i64::from(value))),
            None => text.parse().ok().filter(|real: &f64| real.is_finite()).map(Definition::Real),
        }
    }
}

/// What gives the sections their addresses.
#[derive(Clone, Debug, Default)]
pub enum Placer {
    /// The default layout; or, for a program that ca65 would give a C64's header, ld65's configuration for that.
    #[default]
    Usual,
    /// The same, but a source with a cartridge's header is laid out for ROM.
    Cartridge,
    /// A layout file, or an ld65 configuration if its name ends in `.cfg`.
    File(PathBuf),
    Ld65(Ld65Options),
    /// Nothing: the build ends with the objects.
    Unlinked,
}

impl Default for Subject {
    fn default() -> Subject {
        Subject::Inputs(Vec::new())
    }
}

impl Plan {
    /// Links `inputs` in the usual way, and makes no file.
    pub fn of(inputs: impl IntoIterator<Item = Input>) -> Plan {
        Plan { subject: Subject::Inputs(inputs.into_iter().collect()), ..Plan::default() }
    }

    /// The same plan, but that it makes `program` and then `reports`. The program is laid out by the file `layout`, or
    /// else as suits its format.
    #[must_use]
    pub fn making(
        self,
        program: ProgramOutput,
        layout: Option<PathBuf>,
        reports: impl IntoIterator<Item = Option<Output>>,
    ) -> Plan {
        let placer: Placer = match layout {
            Some(path) => Placer::File(path),
            None if program.chosen_format() == Some(Format::Crt) => Placer::Cartridge,
            None => Placer::Usual,
        };
        let outputs = std::iter::once(Output::Program(program)).chain(reports.into_iter().flatten());
        Plan { placer, outputs: outputs.collect(), ..self }
    }

    pub(crate) fn needs_debug_information(&self) -> bool {
        self.keeps_symbols
            || matches!(self.start, Some(Start::Label(_)))
            || self.outputs.iter().any(Output::needs_debug_information)
    }

    /// Whether it only makes those of ld65's files that say nothing of statements.
    pub(crate) fn is_plain_ld65_link(&self) -> bool {
        let is_plain = |output: &Output| {
            matches!(output, Output::LaidOut | Output::Report(Report::Map { .. } | Report::Labels, _))
        };
        matches!(self.placer, Placer::Ld65(_)) && !self.keeps_symbols && self.outputs.iter().all(is_plain)
    }

    pub(crate) fn program_output(&self) -> Option<&ProgramOutput> {
        self.outputs.iter().find_map(|output| if let Output::Program(program) = output { Some(program) } else { None })
    }

    /// The file that it names for its program.
    pub(crate) fn program_path(&self) -> Option<&Path> {
        self.program_output()?.path.as_deref()
    }

    /// The files that the subject names.
    pub(crate) fn input_paths(&self) -> impl Iterator<Item = &PathBuf> {
        let (inputs, program): (&[Input], Option<&PathBuf>) = match &self.subject {
            Subject::Inputs(inputs) => (inputs, None),
            Subject::Program(path) | Subject::Binary { path, .. } => (&[], Some(path)),
        };
        inputs.iter().flat_map(Input::paths).chain(program)
    }

    /// The file after which outputs are named when nothing else names them.
    pub fn first_path(&self) -> &Path {
        self.input_paths().next().map_or(Path::new(""), PathBuf::as_path)
    }
}

impl Input {
    fn paths(&self) -> &[PathBuf] {
        match self {
            Input::File(path) | Input::Text { path, .. } | Input::Object(path) => std::slice::from_ref(path),
            Input::Source(paths) => paths,
        }
    }
}

impl Settings {
    /// These settings, but for what `flags` choose.
    pub(crate) fn overridden_by(mut self, flags: &Settings) -> Settings {
        self.dialect = flags.dialect.or(self.dialect);
        self.flags = flags.flags.clone().or(self.flags);
        self.cpu = flags.cpu.or(self.cpu);
        self.target = flags.target.or(self.target);
        self.imports.extend_from_slice(&flags.imports);
        self.definitions.retain(|(name, _)| flags.definitions.iter().all(|(given, _)| given != name));
        self.definitions.extend_from_slice(&flags.definitions);
        self.include_folders.extend_from_slice(&flags.include_folders);
        if flags.lints != LintLevels::default() {
            self.lints = flags.lints;
        }
        self
    }
}

pub use rasterline_source::ALL_LINTS;

/// Gives each list of names its level.
pub fn lint_levels(lists: [(&[String], Level); 2]) -> LintLevels {
    let mut levels = LintLevels::default();
    Lint::ALL.into_iter().for_each(|lint| levels.set(lint, Level::of(lint.name(), lists)));
    levels
}
