//! The runner's way to files, programs and ROMs.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rasterline_build::{Format, Plan, Subject};
use rasterline_dialects::Dialect;
use rasterline_link::Machine;
use rasterline_rig::{self as rig, Firmware, tidy_path};
use rasterline_runner::{Host, LoadRequest, Problem};
use rasterline_sim::{C64, Model};
use rasterline_source::{Diagnostic, Loader, SourceMap};

use crate::files::FileSystem;
use crate::roms::RomChoice;
use crate::{Assembler, Error, Program, Result};

/// How many folders above a source's own may be the one that its build runs in.
const FOLDERS_ABOVE: usize = 3;

/// Serves one run of the tests. Each program is assembled, and each model booted, at most once.
#[derive(Default)]
pub(crate) struct DiskHost {
    assembler: Assembler,
    roms: RomChoice,
    firmware: OnceLock<std::result::Result<Firmware, Box<Diagnostic>>>,
    booted: [OnceLock<std::result::Result<C64, Box<Diagnostic>>>; 2],
    loaded: Mutex<Loaded>,
    began: OnceLock<Instant>,
}

#[derive(Default)]
struct Loaded {
    programs: HashMap<LoadRequest, Arc<rig::Program>>,
    inputs: Vec<PathBuf>,
    warnings: Vec<Problem>,
}

/// An error as diagnostics, which the runner can place and report.
fn problem_of(error: &Error) -> Problem {
    let (diagnostics, sources): (Vec<Diagnostic>, SourceMap) = error.to_diagnostics();
    Problem { diagnostics, sources: Arc::new(sources) }
}

fn diagnostic_of(error: &Error) -> Box<Diagnostic> {
    let help: Option<String> = miette::Diagnostic::help(error).map(|help| help.to_string());
    Box::new(Diagnostic { help, ..Diagnostic::error(error.to_string()) })
}

impl From<Program> for rig::Program {
    fn from(program: Program) -> rig::Program {
        rig::Program::new(program.image, program.sources, program.cartridge.as_ref())
    }
}

impl DiskHost {
    pub(crate) fn new(assembler: Assembler, roms: RomChoice) -> DiskHost {
        DiskHost { assembler, roms, ..DiskHost::default() }
    }

    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every program file and source that was read.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.loaded().inputs.clone()
    }

    /// What the assembler had to say about the programs.
    pub(crate) fn take_warnings(&self) -> Vec<Problem> {
        std::mem::take(&mut self.loaded().warnings)
    }

    fn read_program(&self, request: &LoadRequest) -> Result<Program> {
        let dialect: Option<Dialect> = request.dialect.as_deref().map(dialect_named).transpose()?;
        let mut plan: Plan = self.assembler.plan(subject_of(request)?);
        plan.settings.dialect = dialect.or(plan.settings.dialect);
        plan.folders_above = FOLDERS_ABOVE;
        plan.label_file = request.labels.clone();
        if !request.is_for_c64 {
            plan.machine = Machine::Bare;
        }
        let program = Program::build(&plan)?;
        if program.cartridge.is_some() && !request.is_for_c64 {
            return Err(Error::input("a cartridge needs a C64"));
        }
        Ok(program)
    }
}

fn dialect_named(name: &str) -> Result<Dialect> {
    Dialect::named(name).ok_or_else(|| {
        let [others @ .., last] = Dialect::ALL.map(|dialect| dialect.name);
        let help: String = format!("the dialects are {} and {last}", others.join(", "));
        Error::input_with_help(format!("unknown dialect `{name}`"), help)
    })
}

fn subject_of(request: &LoadRequest) -> Result<Subject> {
    let path: PathBuf = request.path.clone();
    let has_extension = |wanted: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
    match (request.address, Format::of(&path)) {
        (Some(_), format) if matches!(format, Format::Elf | Format::Crt) || Dialect::of_extension(&path).is_some() => {
            Err(Error::input(format!("`at` places a binary, and {} says itself where it goes", path.display())))
        }
        // A PRG's own load address gives way.
        (Some(address), _) => Ok(Subject::Binary { skipped: if has_extension("prg") { 2 } else { 0 }, path, address }),
        (None, Format::Raw) => {
            let message: String = format!("{} does not say where it loads", path.display());
            Err(Error::input_with_help(message, "add `at $1000`; if it has a load address, name it .prg"))
        }
        (None, _) => Ok(Subject::Program(path)),
    }
}

impl Loader for DiskHost {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        FileSystem.read(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        FileSystem.list(folder)
    }
}

/// The short form of `path`, unless a link makes that another file.
fn shortened(path: &Path) -> PathBuf {
    let tidy: PathBuf = tidy_path(path);
    if tidy == path || tidy.canonicalize().ok() == path.canonicalize().ok() { tidy } else { path.to_owned() }
}

impl Host for DiskHost {
    fn load_program(&self, request: &LoadRequest) -> std::result::Result<Arc<rig::Program>, Problem> {
        let request = LoadRequest { path: shortened(&request.path), ..request.clone() };
        let mut loaded: MutexGuard<'_, Loaded> = self.loaded();
        if let Some(program) = loaded.programs.get(&request) {
            return Ok(Arc::clone(program));
        }
        loaded.inputs.extend(std::iter::once(&request.path).chain(&request.labels).cloned());
        let mut program: Program = self.read_program(&request).map_err(|error| {
            loaded.inputs.extend(error.files());
            problem_of(&error)
        })?;
        loaded.inputs.append(&mut program.inputs);
        if !program.warnings.is_empty() {
            loaded.warnings.push(Problem {
                diagnostics: std::mem::take(&mut program.warnings),
                sources: Arc::new(program.sources.clone()),
            });
        }
        Ok(Arc::clone(loaded.programs.entry(request).or_insert(Arc::new(program.into()))))
    }

    fn boot(&self, model: Model) -> std::result::Result<C64, Box<Diagnostic>> {
        let firmware =
            self.firmware.get_or_init(|| self.roms.load(&mut Vec::new()).map_err(|error| diagnostic_of(&error)));
        let firmware: &Firmware = firmware.as_ref().map_err(Box::clone)?;
        self.booted[model as usize].get_or_init(|| firmware.boot(model)).clone()
    }

    fn keep_picture(&self, path: &Path, png: &[u8]) -> std::result::Result<(), String> {
        crate::files::write_one(path, png, &[]).map_err(|error| diagnostic_of(&error).message)
    }

    fn discard_picture(&self, path: &Path) {
        super::failures::remove(path);
    }

    fn now(&self) -> Duration {
        self.began.get_or_init(Instant::now).elapsed()
    }

    fn cores(&self) -> NonZeroUsize {
        std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
    }
}
